//! Whether the boundary passes through the n+1 activation patterns of the paper's section 5.2.
//!
//! Networks here have one output, and take coordinates in their first layer's row space.
//!
//! This is decided by a linear programme per pattern, in the space of the first layer's rows. A
//! piece counts if it has a point within about ±1000 that is at least 10⁻⁶ from every neuron's
//! switch. When one neuron alone is on, all later layers depend on a single number, so their
//! possible states are listed exactly. A victim with more than 64 hidden neurons is not checked,
//! and is reported so.

use nalgebra::{DMatrix, DVector};

use crate::attack::paper;
use crate::math::linalg::{Span, length};
use crate::math::simplex;
use crate::network::tangent::Pattern;
use crate::network::{Layer, Network};

/// Stretches of one neuron's range that are followed through the later layers.
const MAX_STRETCHES: usize = 2000;
/// Patterns tried for one role.
const MAX_CROSSINGS: usize = 8;
/// Planes closer than this, relative to their distance from the origin, are the same.
const SAME_PLANE: f64 = 1e-9;

/// `(hidden layer, neuron)` for "only this neuron is on"; none for "all on".
pub(crate) type Role = Option<(usize, usize)>;

/// When a piece counts: it has a point within about `reach` of the origin, around which no neuron
/// switches within `radius`.
#[derive(Clone, Copy)]
pub(crate) struct Demand {
    pub reach: f64,
    pub radius: f64,
}

pub(crate) enum Flaw {
    Missing(Role),
    /// The piece exists but is smaller than the demand.
    Tiny(Role),
    SamePlane(Role, Role),
    /// The later layers have too many states to try.
    Undecided(Role),
}

struct Piece {
    pattern: Pattern,
    /// The plane's unit normal, followed by its offset.
    plane: DVector<f64>,
    radius: f64,
}

/// What is wrong with each role in turn, found lazily.
pub(crate) fn flaws(network: &Network, demand: Demand) -> impl Iterator<Item = Flaw> + '_ {
    let mut roles = Vec::from_iter(paper::needed(network.shape().hidden()));
    // "All on" comes first.
    roles.rotate_right(1);
    let mut taken: Vec<(Role, Piece)> = Vec::new();
    roles.into_iter().filter_map(move |role| {
        let (patterns, complete) = patterns(network, role);
        let mut flaw = Flaw::Missing(role);
        for piece in patterns.into_iter().filter_map(|on| piece(network, on, demand.reach)) {
            if piece.radius < demand.radius {
                flaw = Flaw::Tiny(role);
            } else if let Some((other, _)) = taken.iter().find(|(_, old)| old.hides(&piece)) {
                flaw = Flaw::SamePlane(*other, role);
            } else {
                taken.push((role, piece));
                return None;
            }
        }
        Some(if complete { flaw } else { Flaw::Undecided(role) })
    })
}

impl Piece {
    /// In a layer of one neuron two roles share a pattern, and that is no flaw.
    fn hides(&self, other: &Self) -> bool {
        let gap = (&self.plane - &other.plane).amax();
        self.pattern != other.pattern && gap < SAME_PLANE * self.plane.amax()
    }
}

/// The patterns in which the boundary could play `role`, and whether those are all.
fn patterns(network: &Network, role: Role) -> (Vec<Pattern>, bool) {
    let mut pattern = paper::pattern_of(network.shape().hidden(), role);
    let Some((layer, neuron)) = role else { return (vec![pattern], true) };
    pattern.truncate(layer + 1);

    // All that follows is a function of this one neuron's value t > 0. So the later layers take
    // few states, each on a stretch of t, where their values are `line · (t, 1)`.
    let line = DMatrix::from_fn(pattern[layer].len(), 2, |i, j| f64::from(i == neuron && j == 0));
    let (mut stretches, mut found) = (vec![(pattern, line, 0.0, f64::INFINITY)], Vec::new());
    for _ in 0..MAX_STRETCHES {
        let Some((pattern, line, low, high)) = stretches.pop() else { return (found, true) };
        let line = through(&network.layers[pattern.len()], &line);
        let zeros = line.row_iter().map(|row| -row[1] / row[0]);
        let mut ends: Vec<f64> = zeros.filter(|&zero| low < zero && zero < high).collect();
        if pattern.len() + 1 == network.layers.len() {
            found.extend(ends.first().map(|_| pattern));
            if found.len() == MAX_CROSSINGS {
                break;
            }
            continue;
        }
        ends.extend([low, high]);
        ends.sort_by(f64::total_cmp);
        ends.dedup();
        for pair in ends.windows(2) {
            let inside = ((pair[0] + pair[1]) / 2.0).min(2.0 * pair[0] + 1.0);
            let on: Vec<bool> = line.row_iter().map(|row| row[0] * inside + row[1] > 0.0).collect();
            let line = masked(line.clone(), &on);
            stretches.push(([&pattern[..], &[on]].concat(), line, pair[0], pair[1]));
        }
    }
    (found, false)
}

/// The boundary's piece in one pattern, if it has one within `reach`.
fn piece(network: &Network, pattern: Pattern, reach: f64) -> Option<Piece> {
    let width = network.layers[0].inputs();
    let mut map = DMatrix::identity(width, width + 1);
    let mut walls = Vec::new();
    for (layer, on) in network.layers.iter().zip(&pattern) {
        map = through(layer, &map);
        for (row, &on) in on.iter().enumerate() {
            match unit_plane(&map, row) {
                Some(wall) => walls.push(if on { wall } else { -wall }),
                None if on == (map[(row, width)] > 0.0) => {}
                None => return None,
            }
        }
        map = masked(map, on);
    }
    let plane = unit_plane(&through(&network.layers[pattern.len()], &map), 0)?;
    if plane[width].abs() > reach {
        return None;
    }
    // Coordinates within the plane, around its nearest point to the origin.
    let normal = plane.rows(0, width).into_owned();
    let frame = Span::of_rows(&DMatrix::from_row_slice(1, width, normal.as_slice()), 1)
        .completed(width, width);
    let walls = DMatrix::from_fn(walls.len(), width + 1, |row, column| walls[row][column]);
    let slopes = walls.columns(0, width) * frame;
    let offsets = walls.column(width) - slopes.column(0) * plane[width];
    // A wall beyond the box decides the same when it is moved nearer, and costs no digits.
    let far = 2.0 * reach * width as f64;
    let offsets = offsets.map(|offset| offset.clamp(-far, far));
    let radius = simplex::deepest(&slopes.remove_column(0), &offsets, reach);
    (radius > 0.0).then_some(Piece { pattern, plane, radius })
}

/// `layer` after an affine map whose last column is its constant.
fn through(layer: &Layer, map: &DMatrix<f64>) -> DMatrix<f64> {
    let mut result = &layer.weight * map;
    result.column_mut(map.ncols() - 1).axpy(1.0, &layer.bias, 1.0);
    result
}

fn masked(mut map: DMatrix<f64>, on: &[bool]) -> DMatrix<f64> {
    map.row_iter_mut().zip(on).filter(|(_, on)| !**on).for_each(|(mut row, _)| row.fill(0.0));
    map
}

/// A row of an affine map scaled to a signed distance, unless it is as good as constant.
fn unit_plane(map: &DMatrix<f64>, row: usize) -> Option<DVector<f64>> {
    let row = map.row(row).transpose();
    let slope = length(row.as_slice()[..row.len() - 1].iter());
    (slope > 1e-100 * row.amax()).then(|| row / slope)
}
