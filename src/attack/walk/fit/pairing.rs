//! Reading one hidden layer off the corners of a boundary in the plane.
//!
//! Along an edge with line L, f is λL for an unknown λ > 0. At a corner on a neuron's line l it
//! jumps by λ′L′ − λL = αl, with one α for all of that neuron's corners. So sharing the corners
//! out among lines fixes ratios of the λ and α, and most ways of doing so contradict themselves.

use nalgebra::Vector3;
use rand::RngExt;

use super::lines::{Line, Lines};
use super::model::Model;
use super::moves::FAINT;
use super::work;
use crate::math::random::{self, Rng};

/// Ratios that agree to this share are the same.
const SAME_RATIO: f64 = 1e-4;
/// Lines that one search for a cover may try. On a convex boundary any two corners make a line, so
/// now and then a search gets many times as long.
const USUAL_TRIES: f64 = 200.0;
/// The longest search has those divided by this.
const RAREST: f64 = 0.004;
/// Draws of the free scales, of which the most consistent is kept.
const DRAWS: usize = 8;
/// Lines are tried by their number of corners, plus up to this much at random. A corner that is to
/// be on a line of its own comes after rows of three, and before any pair.
const JITTER: f64 = 0.8;
const ALONE_FIRST: f64 = 2.9;
/// The chance of that is drawn for each search, up to this. So many searches leave one neuron
/// spare.
const MOST_SOLITUDE: f64 = 0.8;
const SPARING: f64 = 0.3;
/// Lone neurons get their lines drawn so many times. One without a clear line passes by this
/// chance, since its gap may be too narrow for the fan.
const SETTLINGS: usize = 6;
const HIDDEN_GAP: f64 = 0.1;
/// The steepest edge of each group gets a slope up to this power of two.
const STEEPEST: f64 = 5.0;
/// Pairs of edges that a spare neuron tries to bridge, where they differ by more than rounding, and
/// then random lines that it tries.
const BRIDGES: usize = 8;
const LEAST_JUMP: f64 = 1e-6;
const RANDOM_LINES: usize = 12;

/// The edges' λ, each known up to a factor that it shares with its group.
#[derive(Clone)]
struct Scales(Vec<(usize, f64)>);

impl Scales {
    /// Demands λ(a) · `a_factor` = λ(b) · `b_factor`, and returns whether that can be.
    fn tie(&mut self, (a, a_factor): (usize, f64), (b, b_factor): (usize, f64)) -> bool {
        let ((kept, a_scale), (merged, b_scale)) = (self.0[a], self.0[b]);
        let ratio = a_scale * a_factor / (b_scale * b_factor);
        if kept == merged {
            return (ratio - 1.0).abs() < SAME_RATIO;
        }
        for member in self.0.iter_mut().filter(|member| member.0 == merged) {
            *member = (kept, member.1 * ratio);
        }
        ratio > 0.0 && ratio.is_finite()
    }

    /// Puts one neuron on `line` through `corners`, and returns whether that can be.
    fn place(&mut self, lines: &Lines, line: &Line, corners: &[usize]) -> bool {
        let mut first = None;
        corners.iter().all(|&corner| {
            let [a, b] = lines.corners[corner].edges;
            // f is continuous along the line, and bends by α across it.
            let along = line.cross(&lines.corners[corner].at);
            let [(a_along, a_across), (b_along, b_across)] =
                [a, b].map(|edge| lines.edges[edge].line).map(|l| (l.dot(&along), l.dot(line)));
            let bend = (b_across * a_along / b_along - a_across) * lines.side(b, line).signum();
            self.tie((a, a_along), (b, b_along))
                && self.tie(*first.get_or_insert((a, bend)), (a, bend))
        })
    }

    /// The change in f across a corner.
    fn jump(&self, lines: &Lines, corner: usize) -> Line {
        let [a, b] = lines.corners[corner].edges.map(|e| lines.edges[e].line * self.0[e].1);
        b - a
    }
}

/// A randomised depth-first search for lines that cover each corner once.
struct Cover<'a> {
    lines: &'a Lines,
    rng: &'a mut Rng,
    /// Corners in the order in which they are dealt with.
    order: Vec<usize>,
    /// For each neuron, one of its corners, and whether it has no other.
    neurons: Vec<(usize, bool)>,
    most_neurons: usize,
    /// The chance that a corner is first tried on a line of its own.
    solitude: f64,
    tries: usize,
    most_tries: usize,
}

impl Cover<'_> {
    fn extend(&mut self, covered: u64, scales: &Scales) -> Option<Scales> {
        let lines = self.lines;
        let is_open = |corner: &usize| covered >> corner & 1 == 0;
        let Some(corner) = self.order.iter().copied().find(is_open) else {
            return self.settle(scales);
        };
        let open = lines.chords.iter().filter(|chord| chord.corners.iter().all(is_open));
        let beyond_pairs: usize = open.clone().map(|chord| chord.corners.len() - 2).sum();
        let left = lines.corners.len() - covered.count_ones() as usize;
        if self.neurons.len() + left.saturating_sub(beyond_pairs).div_ceil(2).max(1)
            > self.most_neurons
        {
            return None;
        }
        let alone = if self.rng.random_bool(self.solitude) { ALONE_FIRST } else { 0.0 };
        let mut options = vec![(alone, None)];
        for chord in open.filter(|chord| chord.corners.contains(&corner)) {
            options.push((
                chord.corners.len() as f64 + JITTER * self.rng.random::<f64>(),
                Some(chord),
            ));
        }
        while let Some(best) =
            (0..options.len()).max_by(|&a, &b| options[a].0.total_cmp(&options[b].0))
        {
            let chord = options.swap_remove(best).1;
            self.tries += 1;
            if self.tries > self.most_tries {
                break;
            }
            let (mut scales, only) = (scales.clone(), [corner]);
            if chord.is_none_or(|chord| scales.place(lines, &chord.line, &chord.corners)) {
                let corners = chord.map_or(&only[..], |chord| &chord.corners);
                self.neurons.push((corner, chord.is_none()));
                let covered = corners.iter().fold(covered, |set, corner| set | 1 << corner);
                if let Some(scales) = self.extend(covered, &scales) {
                    return Some(scales);
                }
                self.neurons.pop();
            }
        }
        None
    }

    /// Draws lines for the neurons with one corner, such that they pass through no edge.
    fn settle(&mut self, scales: &Scales) -> Option<Scales> {
        let lines = self.lines;
        let mut lone: Vec<_> = self.neurons.iter().filter(|n| n.1).map(|n| n.0).collect();
        (0..SETTLINGS).find_map(|_| {
            self.tries += 1;
            shuffle(&mut lone, self.rng);
            let mut scales = scales.clone();
            let fits = lone.iter().all(|&corner| {
                let (fan, [a, b]) = (&lines.corners[corner].fan, lines.corners[corner].edges);
                if scales.0[a].0 == scales.0[b].0 {
                    return lines.is_clear(&scales.jump(lines, corner).normalize());
                }
                fan.is_empty() && self.rng.random_bool(HIDDEN_GAP)
                    || !fan.is_empty()
                        && scales.place(lines, &fan[random::index(self.rng, fan.len())], &[corner])
            });
            fits.then_some(scales)
        })
    }
}

fn shuffle(items: &mut [usize], rng: &mut Rng) {
    (1..items.len()).for_each(|last| items.swap(last, random::index(rng, last + 1)));
}

/// A loose model that bends as each connected part of the boundary does, if a short search finds
/// one. It is for a descent to make the parts agree.
pub(super) fn pair(
    lines: &Lines,
    widths: &[usize],
    rng: &mut Rng,
    work: &mut u64,
) -> Option<Model> {
    let (&[2, most_neurons, 1], count @ 1..) = (widths, lines.corners.len()) else { return None };
    let mut order: Vec<_> = (0..count).collect();
    order.rotate_left(random::index(rng, count));
    let in_a_row =
        |corner| lines.chords.iter().any(|c| c.corners.len() > 2 && c.corners.contains(corner));
    let (mut order, rest): (Vec<usize>, Vec<usize>) =
        order.iter().partition(|corner| in_a_row(*corner));
    order.extend(rest);
    let spared = usize::from(rng.random_bool(SPARING));
    let solitude = MOST_SOLITUDE * rng.random::<f64>();
    let most_tries = (USUAL_TRIES / rng.random_range(RAREST..1.0)) as usize;
    let mut cover = Cover {
        lines,
        rng,
        order,
        neurons: Vec::new(),
        most_neurons: most_neurons - spared,
        solitude,
        tries: 0,
        most_tries,
    };
    let scales = cover.extend(0, &Scales((0..lines.edges.len()).map(|edge| (edge, 1.0)).collect()));
    *work += work::cover(cover.tries, lines.chords.len());
    let (scales, neurons) = (scales?, cover.neurons);
    let mut draws = (0..DRAWS).map(|_| build(lines, widths, scales.clone(), &neurons, rng));
    *work += DRAWS as u64 * work::build(most_neurons, lines.edges.len());
    let first = draws.next()?;
    Some(draws.fold(first, |best, draw| if draw.0 < best.0 { draw } else { best }).1)
}

/// Draws the scales that are still free. Returns how much the parts of the boundary disagree on
/// the linear term, and the model.
fn build(
    lines: &Lines,
    widths: &[usize],
    mut scales: Scales,
    neurons: &[(usize, bool)],
    rng: &mut Rng,
) -> (f64, Model) {
    let count = scales.0.len();
    for group in 0..count {
        let members = scales.0.iter().filter(|member| member.0 == group);
        let factor = random::scale(rng, 0.0, STEEPEST) / members.fold(0.0, |most, m| m.1.max(most));
        scales.0.iter_mut().filter(|member| member.0 == group).for_each(|m| m.1 *= factor);
    }
    // The margins ask for a least slope, and this is safely above it.
    let least = scales.0.iter().fold(f64::MAX, |least, member| least.min(member.1));
    scales.0.iter_mut().for_each(|member| member.1 /= least);
    let mut model = Model::zeros(widths, true);
    // What the neurons so far leave of f along each edge.
    let mut rests: Vec<Line> = (0..count).map(|e| lines.edges[e].line * scales.0[e].1).collect();
    for neuron in 0..widths[1] {
        let (line, weight) = match neurons.get(neuron) {
            Some(&(corner, _)) => {
                let jump = scales.jump(lines, corner);
                (jump, lines.side(lines.corners[corner].edges[1], &jump).signum())
            }
            None => spare(lines, &rests, rng),
        };
        for edge in (0..count).filter(|&edge| lines.side(edge, &line) > 0.0) {
            rests[edge] -= line * weight;
        }
        model.row_mut(0, neuron).copy_from_slice(line.as_slice());
        model.row_mut(1, 0)[neuron] = weight;
    }
    let linear = rests.iter().sum::<Line>() / count as f64;
    model.row_mut(1, 0)[widths[1]..].copy_from_slice(linear.as_slice());
    let spread: f64 = rests.iter().map(|rest| (rest - linear).norm()).sum();
    (spread / scales.0.iter().map(|member| member.1).sum::<f64>(), model)
}

/// A neuron without corners, and its weight. At best it runs between two parts of the boundary
/// and makes up their difference.
fn spare(lines: &Lines, rests: &[Line], rng: &mut Rng) -> (Line, f64) {
    let bridge = (0..BRIDGES).find_map(|_| {
        let [a, b] = [(); 2].map(|()| random::index(rng, rests.len()));
        let jump = rests[b] - rests[a];
        let line = jump.try_normalize(LEAST_JUMP)?;
        let separates = lines.side(a, &line) * lines.side(b, &line) < 0.0 && lines.is_clear(&line);
        separates.then(|| (jump, lines.side(b, &line).signum()))
    });
    bridge.unwrap_or_else(|| {
        let mut draw = || Vector3::from_fn(|_, _| random::normal(rng)).normalize();
        let line = (0..RANDOM_LINES)
            .map(|_| draw())
            .find(|line| lines.is_clear(line))
            .unwrap_or_else(draw);
        (line, FAINT * random::normal(rng))
    })
}
