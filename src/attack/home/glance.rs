//! A few dozen queries that tell whether a victim lives round the origin.
//!
//! If it does, three things show on inputs of the usual size: each input moves the boundary, the
//! boundary bends, and it misses the origin. One that never shows is just the victim's nature. One
//! that shows only at a far larger or smaller size means that the inputs have other units.

use nalgebra::DVector;

use super::CLOSE;
use crate::attack::event::Asked;
use crate::attack::geometry::Point;
use crate::attack::halt::Halt;
use crate::attack::probe::sampler::Inputs;
use crate::attack::probe::{Bracket, Line, Probe};
use crate::math::linalg::axis;
use crate::math::random;
use crate::network::Shape;
use crate::oracle::{OUTSIDE, Spent};

/// Inputs that look for a second label, and boundary points at which the signs may show.
const DRAWS: usize = 160;
const CROSSINGS: usize = 5;
/// With more inputs than this, up to half may be of no use, like the rim of an image. A sample of
/// them is looked at.
pub(super) const FEW_INPUTS: usize = 64;
const SAMPLED_INPUTS: usize = 48;
/// The search that a glance saves is far dearer then, so the signs get more chances to show.
const WIDE_CROSSINGS: usize = 16;
/// An input is faint if it weighs this many times less than a typical one, for each input that
/// there is, so that chance seldom makes one. Among many inputs a third of this will do.
const FAINT: f64 = 16.0;
/// Boundary points are placed to this length, and a boundary that comes within the margin counts
/// as passing through. Both are far above float32's rounding.
const PRECISION: f64 = 1e-4;
const MARGIN: f64 = 0.02;
/// A bend counts as near within this distance.
const NEAR: f64 = 32.0;
/// How many times larger or smaller than usual the last look is.
const EXTREME: f64 = 1e9;
/// The pieces of a search that begins at size 1 are too coarse to show a victim below this size.
const SMALLEST_SEEN: f64 = 8e-3;

/// A boundary point, with a step of usual size that leads from the first label to the second.
struct Spot {
    at: DVector<f64>,
    across: DVector<f64>,
    labels: [usize; 2],
}

/// The size at which a search for the victim should begin, or None if the origin will do.
pub(super) fn first_unit(probe: &mut Probe, shape: &Shape) -> Result<Option<f64>, Spent> {
    let width = probe.width;
    let is_wide = width > FEW_INPUTS;
    let axes = random::axes(&mut probe.rng, width, if is_wide { SAMPLED_INPUTS } else { width });
    // A few inputs are so many times larger, to stand for all.
    let (count, gain) = (axes.len(), (width as f64 / axes.len() as f64).sqrt());
    let mut glance = Glance { probe, axes, drawn: Vec::new() };
    // A typical input has 1/√count of the normal.
    let (allowed, faintness) =
        if is_wide { (count / 2, FAINT / 3.0) } else { (0, FAINT * count as f64) };
    let margin = gain / (faintness * (count as f64).sqrt());
    let (mut faint, mut spots) = (Vec::from_iter(0..count), Vec::<Spot>::new());
    let is_flat = shape.hidden().is_empty();
    let (mut bends, mut misses_origin) = (is_flat || width == 1, is_flat);
    let mut awkward = Vec::new();
    let crossings = if is_wide { WIDE_CROSSINGS } else { CROSSINGS };
    for _ in 0..3 * crossings {
        let Some(spot) = glance.cross()?.filter(|_| spots.len() < crossings) else { break };
        if !glance.is_head_on(&spot, margin.max(MARGIN * gain))? {
            awkward.push(Point::new(&glance.axes, spot.at));
            continue;
        }
        if faint.len() > allowed {
            faint = glance.idle(&spot, faint, gain, margin)?;
        }
        misses_origin = misses_origin || !glance.is_cone(&spot, 0.5)?;
        if let Some(first) = spots.first() {
            bends = bends || !glance.is_straight(first, &spot, NEAR * gain)?;
        }
        if faint.len() <= allowed && bends && misses_origin {
            return Ok(None);
        }
        spots.push(spot);
    }
    // Where outputs tie on a region, no sign means anything. The attack will say so.
    for at in awkward.iter().take(CROSSINGS) {
        match glance.probe.rule_out_tie(at) {
            Err(Halt::Tied) => return Ok(None),
            Err(_) => return Err(Spent),
            Ok(()) => {}
        }
    }
    let [first, .., last] = &spots[..] else { return Ok(Some(1.0)) };
    if !misses_origin && !glance.is_cone(first, 1.0 / EXTREME)? {
        return glance.size_at_origin(first).map(Some);
    }
    let room = glance.probe.walls.as_ref().map_or(f64::MAX, |walls| walls.room(&first.at));
    let (expected, far) = (faint.len(), EXTREME.min(room / 2.0));
    let is_usual = (expected <= allowed
        || glance.idle(first, faint, far, MARGIN)?.len() + allowed >= expected)
        && (bends || glance.is_straight(first, last, far)?);
    Ok((!is_usual).then_some(1.0))
}

struct Glance<'a, 'b> {
    probe: &'a mut Probe<'b>,
    axes: Vec<u32>,
    drawn: Vec<Asked>,
}

impl Glance<'_, '_> {
    /// The boundary between a fresh input and the latest one with another label.
    fn cross(&mut self) -> Result<Option<Spot>, Spent> {
        while self.drawn.len() < DRAWS {
            let Probe { rng, width, .. } = self.probe;
            let at = Inputs::Gaussian(2.0 * NEAR).draw(rng, &self.axes, *width, 0);
            let at = self.probe.inside(at);
            let label = self.probe.label(&at)?;
            self.drawn.push(Asked { at: at.clone(), label });
            let Some(other) = self.drawn.iter().rfind(|other| other.label != label) else {
                continue;
            };
            let segment = &other.at.values - &at.values;
            let line = Line::new(&self.axes, &at.values, &segment);
            let wide = Bracket { near: (0.0, label), far: (1.0, other.label) };
            let narrow = self.probe.narrow(&line, wide, PRECISION / segment.amax())?;
            let across = segment.normalize() * (segment.len() as f64).sqrt();
            let at = line.at(narrow.middle()).values;
            return Ok(Some(Spot { at, across, labels: [label, narrow.far.1] }));
        }
        Ok(None)
    }

    /// Whether the boundary of `spot` passes within `margin` of `at`, as far as the box shows.
    fn passes(&mut self, spot: &Spot, at: DVector<f64>, margin: f64) -> Result<bool, Spent> {
        let mut has = |side: f64, label| {
            let beside = Point::new(&self.axes, &at + &spot.across * (side * margin));
            Ok([label, OUTSIDE].contains(&self.probe.label(&beside)?))
        };
        Ok(has(-1.0, spot.labels[0])? && has(1.0, spot.labels[1])?)
    }

    /// Whether the way across is not much flatter than a random one, and leads into no thin strip.
    /// Otherwise every input would seem to matter.
    fn is_head_on(&mut self, spot: &Spot, margin: f64) -> Result<bool, Spent> {
        let mut holds = true;
        for _ in 0..3 {
            let aside = random::normals(&mut self.probe.rng, spot.at.len()) * (margin / 2.0);
            holds = holds && self.passes(spot, &spot.at + aside, margin)?;
        }
        Ok(holds)
    }

    /// Those of `inputs` along which a step of `length` moves the boundary by less than `margin`.
    fn idle(
        &mut self,
        spot: &Spot,
        inputs: Vec<usize>,
        length: f64,
        margin: f64,
    ) -> Result<Vec<usize>, Spent> {
        let mut idle = Vec::new();
        for input in inputs {
            // Away from the origin is the way with fewer bends to be mistaken for a weight.
            let step = axis(spot.at.len(), input) * length.copysign(spot.at[input]);
            idle.extend(self.passes(spot, &spot.at + step, margin)?.then_some(input));
        }
        Ok(idle)
    }

    /// Whether the boundary leads straight to the origin, down to this share of the way. A wider margin
    /// could reach into a third label, and more inputs only bring a boundary nearer to the origin.
    fn is_cone(&mut self, spot: &Spot, share: f64) -> Result<bool, Spent> {
        self.passes(spot, &spot.at * share, MARGIN * share)
    }

    /// The size at which a boundary that seems to lead to the origin turns out to miss it, or 1 if
    /// the search can tell for itself.
    fn size_at_origin(&mut self, spot: &Spot) -> Result<f64, Spent> {
        let mut size = SMALLEST_SEEN;
        while CLOSE * size > 1.0 / EXTREME && self.is_cone(spot, CLOSE * size)? {
            size /= CLOSE;
        }
        Ok(if size < SMALLEST_SEEN { size } else { 1.0 })
    }

    /// Whether the boundary follows the line through two spots for this far to either side.
    fn is_straight(&mut self, first: &Spot, other: &Spot, distance: f64) -> Result<bool, Spent> {
        let Some(along) = (&other.at - &first.at).try_normalize(0.0) else { return Ok(true) };
        let (step, margin) = (along * distance, MARGIN * distance / NEAR);
        Ok(self.passes(first, &first.at + &step, margin)?
            && self.passes(first, &first.at - &step, margin)?)
    }
}
