//! Choosing the few inputs on which a wide victim is solved, and finding how many directions of
//! them it responds to.
//!
//! The slice takes random inputs, skipping those with hardly any weight at one boundary point, such
//! as the corner pixels of an image. One hidden layer needs 8 of them, or 4 more than there are
//! classes. Deeper networks need a few more than their first layer has neurons. The normals of
//! random pieces then show how many directions the victim responds to, and the slice is cut down to
//! those. Up to 64 inputs, the third slice takes them all.
//!
//! In a box, a slice cannot scale a few inputs up to stand for all, so up to 64 inputs it takes
//! them all. With more, each of its coordinates moves a whole block of inputs, each of them up or
//! down at random. It has 24 more coordinates than the victim can have directions, and is not cut
//! down to those, since its own walls would then hide much of the box. The lift measures at sites
//! that are clear of the walls.

use itertools::Itertools;
use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::attack::event::{Asked, Event, Step};
use crate::attack::evidence::Doubt;
use crate::attack::probe::{Crossing, Frame, Piece, Probe, Strides};
use crate::math::linalg::Span;
use crate::math::random::{self, Rng};
use crate::network::Shape;
use crate::oracle::Spent;

/// Up to this many inputs, the last slice takes them all and needs no lift.
const WIDEST_WHOLE: usize = 64;
/// In a box a slice has this many more coordinates than the victim has directions. With fewer, its
/// own walls would hide much of what the victim does in the box.
const SPARE_BLOCKS: usize = 24;
/// Rays that look for a first boundary point, on a few inputs and then on all.
const RAYS: usize = 48;
const DENSE_RAYS: usize = 8;
/// An input is of use if its weight is at least this share of the pivot's.
const USEFUL: f64 = 0.1;

/// The share of a normal that makes a new direction, clearly and at all.
const CLEAR: f64 = 1e-3;
const FAINT: f64 = 1e-7;
/// Rays that show no new direction before the rank counts as found.
const PATIENCE: usize = 40;
const MOST_PATIENCE: usize = 2000;
/// Rays go into the events query by query until they have met this many pieces.
const SHOWN: usize = 4;
/// Measuring at a point with more inputs set than this would take longer than the lift.
const DENSEST: usize = 2048;
/// One hidden layer shows all its neurons on so many inputs, or on a few more than it has classes.
const FEW_INPUTS: usize = 8;
/// Spare inputs keep a first layer's rows well apart: so many, or one for every so many rows.
const SPARE_INPUTS: usize = 4;
/// A slice that would leave out no more inputs than this takes them too, and needs no lift.
const FEW_LEFT: usize = 2;
/// Without a shape, slices are made for these ranks in turn, until the normals do not fill one.
const GUESSED_RANKS: [usize; 5] = [10, 20, 40, 80, 160];
/// So many directions rule out the plane.
const BEYOND_PLANE: usize = 3;
/// A direction that is missed costs a whole lift, so a wide victim gets one more ray for every so
/// many inputs, and after a slice that failed this many times the rays.
const INPUTS_PER_RAY: usize = 8;
const SECOND_LOOK: usize = 8;
/// The first rays start beside a miss, if there is one.
const NEAR_RAYS: usize = 4;
/// A new direction must also be this many times its piece's error, unless it is plain at any error.
const ERRORS: f64 = 30.0;
const PLAIN: f64 = 0.3;

#[derive(Clone)]
pub(super) struct Slice {
    pub frame: Frame,
    /// Whether the frame has every direction that the victim responds to, as far as was seen.
    /// Otherwise the first layer has more neurons than the slice has inputs.
    pub is_whole: bool,
    /// Set if the shape leaves room for a direction that was not seen.
    pub doubt: Option<Doubt>,
}

impl Slice {
    /// All inputs, as they are.
    fn whole(width: usize) -> Self {
        let frame = Frame::on_axes((0..width as u32).collect(), width);
        Self { frame, is_whole: true, doubt: None }
    }

    /// For a box, in which a few inputs cannot be scaled up to stand for all. Each of at least
    /// `count` coordinates moves a whole block of inputs instead, each up or down at random.
    fn of_blocks(width: usize, count: usize, rng: &mut Rng) -> Self {
        let each = width / count;
        if width <= WIDEST_WHOLE || each < 2 {
            return Self::whole(width);
        }
        let (mut inputs, mut basis) =
            (Vec::from_iter(0..width), DMatrix::zeros(width, width / each));
        inputs.shuffle(rng);
        for (column, block) in inputs.chunks_exact(each).enumerate() {
            for &input in block {
                basis[(input, column)] = if rng.random() { 1.0 } else { -1.0 };
            }
        }
        let frame = Frame { axes: (0..width as u32).collect(), basis, width };
        Self { frame, is_whole: true, doubt: None }
    }

    fn announced(self, probe: &mut Probe) -> Self {
        probe.emit(Event::Slice { axes: self.frame.axes.clone(), basis: rows(&self.frame.basis) });
        self
    }
}

/// The most directions that a victim of this shape can respond to, or a first guess if it is hidden.
pub(super) fn most_rank(shape: &Shape) -> usize {
    let linear = if shape.is_hidden() { GUESSED_RANKS[0] } else { shape.classes() - 1 };
    shape.hidden().first().copied().unwrap_or(linear).min(shape.inputs())
}

/// See [`FEW_INPUTS`].
pub(super) fn few_inputs(shape: &Shape) -> usize {
    FEW_INPUTS.max(shape.classes() + SPARE_INPUTS)
}

/// The next slice. It takes in the axes of the `last` one, and more that matter near `misses`.
pub(super) fn choose(
    probe: &mut Probe,
    shape: &Shape,
    last: Option<&Slice>,
    misses: &[Asked],
    is_final: bool,
) -> Result<Slice, Spent> {
    let width = shape.inputs();
    if width <= 2 {
        return Ok(Slice::whole(width));
    }
    probe.step(Step::Slice);
    let mut fit = |shape: &Shape| for_shape(probe, shape, last, misses, is_final);
    if !shape.is_hidden() {
        return Ok(fit(shape)?.announced(probe));
    }
    // The guesses are deep, so that their slices have all directions. The last takes any rank.
    for rank in GUESSED_RANKS.into_iter().map(|rank| rank.min(width - 1)).dedup() {
        let slice = fit(&shape.with_hidden(&[rank, 1]))?;
        if slice.doubt.is_some() || slice.frame.dimensions() > rank {
            return Ok(Slice { doubt: Some(Doubt::FoundShape), ..slice }.announced(probe));
        }
    }
    let is_small = width <= GUESSED_RANKS[GUESSED_RANKS.len() - 1];
    let slice = fit(&shape.with_hidden(&[width, 1][..1 + usize::from(is_small)]))?;
    Ok(Slice { doubt: Some(Doubt::FoundShape), ..slice }.announced(probe))
}

fn for_shape(
    probe: &mut Probe,
    shape: &Shape,
    last: Option<&Slice>,
    misses: &[Asked],
    is_final: bool,
) -> Result<Slice, Spent> {
    let (width, rank) = (shape.inputs(), most_rank(shape));
    if let Some(walls) = &probe.walls {
        let wanted = last.map_or(rank + SPARE_BLOCKS, |last| 2 * last.frame.dimensions());
        // Every slice passes through the origin.
        let wanted = if walls.room(&DVector::zeros(width)) > 0.0 { wanted } else { width };
        return Ok(Slice::of_blocks(width, wanted, &mut probe.rng));
    }
    if is_final && width <= WIDEST_WHOLE {
        return Ok(Slice::whole(width));
    }
    let mut axes = last.map_or(Vec::new(), |last| last.frame.axes.clone());
    // Later layers need the whole first one.
    let few = few_inputs(shape);
    let wanted = if shape.hidden().len() == 1 && rank > few {
        few
    } else {
        rank + SPARE_INPUTS.max(rank / SPARE_INPUTS)
    };
    if axes.len() + wanted + FEW_LEFT >= width {
        axes = (0..width as u32).collect();
    } else {
        let near = misses.iter().find(|miss| miss.at.axes.len() <= DENSEST);
        let more = probe.quietly(|probe| useful_axes(probe, &axes, wanted, near))?;
        axes.extend(more);
        axes.sort();
    }
    let mut frame = Frame::on_axes(axes, width);
    let (count, gain) = (frame.axes.len(), frame.gain());
    // Where the rank may fill the slice, it is enough to rule out the plane.
    let enough = if rank >= count { BEYOND_PLANE.min(count) } else { rank };
    let patience = (PATIENCE + width / INPUTS_PER_RAY).min(MOST_PATIENCE)
        * if last.is_some() { SECOND_LOOK } else { 1 };
    let span = probe.within(&frame, |probe| directions(probe, enough, patience))?;
    let is_reduced = span.len() < enough || rank < count;
    if is_reduced && span.len() > 0 {
        frame.basis = span.columns() * gain;
    } else if is_reduced {
        frame.basis = frame.basis.columns(0, 2.min(count)).into_owned();
    }
    let is_whole = is_reduced || rank <= count;
    let doubt = Doubt::Directions { found: span.len(), most: rank };
    let doubt = (is_reduced && span.len() < rank).then_some(doubt);
    Ok(Slice { frame, is_whole, doubt })
}

fn rows(matrix: &DMatrix<f64>) -> Vec<Vec<f64>> {
    matrix.row_iter().map(|row| row.iter().copied().collect()).collect()
}

/// `count` axes outside `taken`, in random order, skipping those with hardly any weight at one
/// boundary point: the corner pixels of an image may have none at all.
fn useful_axes(
    probe: &mut Probe,
    taken: &[u32],
    count: usize,
    near: Option<&Asked>,
) -> Result<Vec<u32>, Spent> {
    let mut free: Vec<u32> =
        (0..probe.width as u32).filter(|axis| taken.binary_search(axis).is_err()).collect();
    free.shuffle(&mut probe.rng);
    let anchor = match any_crossing(probe, near)? {
        Some(crossing) => probe.anchor(&crossing, false)?,
        None => None,
    };
    let mut found = 0;
    if let Some(anchor) = anchor {
        for index in 0..free.len() {
            if found < count && probe.outweighs(&anchor, free[index], USEFUL)? {
                free.swap(found, index);
                found += 1;
            }
        }
    }
    free.truncate(count);
    Ok(free)
}

fn any_crossing(probe: &mut Probe, near: Option<&Asked>) -> Result<Option<Crossing>, Spent> {
    for ray in 0..RAYS + DENSE_RAYS {
        let count = if ray < RAYS { probe.ray_axes() } else { probe.width };
        let crossing = match near.filter(|_| ray < NEAR_RAYS) {
            Some(miss) => probe.shoot_near(&miss.at)?,
            None => {
                let axes = random::axes(&mut probe.rng, probe.width, count);
                probe.random_ray(&axes, false)?.map(|(crossing, _)| crossing)
            }
        };
        if crossing.is_some() {
            return Ok(crossing);
        }
    }
    Ok(None)
}

/// The span of the normals of random pieces, until it has `enough` dimensions or stops growing.
fn directions(probe: &mut Probe, enough: usize, patience: usize) -> Result<Span, Spent> {
    let axes: Vec<u32> = (0..probe.width as u32).collect();
    let extend = |span: &mut Span, piece: &Piece, least: f64| {
        span.extend(&piece.plane.normal.normalize(), (ERRORS * piece.error).clamp(least, PLAIN))
    };
    let (mut span, mut pieces, mut stale) = (Span::default(), Vec::<Piece>::new(), 0);
    while span.len() < enough && stale < patience {
        stale += 1;
        let Some((crossing, _)) = probe.random_ray(&axes, pieces.len() < SHOWN)? else { continue };
        if pieces.iter().any(|piece| piece.holds(&crossing.at, probe.tolerance.slack())) {
            continue;
        }
        let Some(piece) = probe.measure(&crossing, &axes, Strides::Short)? else { continue };
        if extend(&mut span, &piece, CLEAR) {
            stale = 0;
        }
        pieces.push(piece);
    }
    // A faint direction is partly error, and would make later ones look new. So those come last.
    for piece in &pieces {
        if span.len() < enough {
            extend(&mut span, piece, FAINT);
        }
    }
    Ok(span)
}
