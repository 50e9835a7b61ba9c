//! Measuring one flat piece of the boundary: the 0-deep attack of section 5.1.
//!
//! The paper steps along the first axis and searches back along each of the others. We step along
//! each axis and search back along the one with the largest weight, so that any weight may be zero.

use std::f64::consts::FRAC_PI_2;

use nalgebra::DVector;

use super::search::Bracket;
use super::{Crossing, LONGEST_STRIDE, Line, Probe, size};
use crate::attack::event::{Asked, Event};
use crate::attack::geometry::{Plane, Point};
use crate::oracle::{OUTSIDE, Spent};

/// A piece of a wide victim shows this many of its slopes query by query.
const SLOPES_SHOWN: usize = 2;

/// A measured piece, (Γ, B) in the paper up to a positive factor.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    /// Its normal has one coordinate per measured axis, and is ±1 on the pivot.
    pub plane: Plane,
    pub crossing: Crossing,
    /// A bound on the error of each of the normal's coordinates.
    pub error: f64,
}

/// Where the search for the longest stride that stays on the piece begins.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Strides {
    /// Long, and shorter after each failure. `shown` records the first slopes in events.
    Long { shown: bool },
    /// So short that it hardly ever fails, and then lengthened. Cheaper where pieces are small.
    Short,
}

/// The first stride to try along one axis, and the longest.
#[derive(Clone, Copy)]
pub(crate) struct Stride {
    pub first: f64,
    pub longest: f64,
}

/// A boundary point with an axis along which to search back to its piece.
#[derive(Clone)]
pub(crate) struct Anchor {
    pub crossing: Crossing,
    pub pivot: u32,
    /// The sign of the pivot's weight.
    pub sign: f64,
}

/// After `stride` along an axis, the boundary lay `back` along the pivot.
#[derive(Clone, Copy)]
pub(crate) struct Slope {
    pub stride: f64,
    pub back: f64,
}

impl Slope {
    /// w[axis] / w[pivot].
    pub fn ratio(self) -> f64 {
        -self.back / self.stride
    }
}

/// The plane of an anchor's pivot and one other axis, with the buffers to query in it.
struct Track<'a> {
    anchor: &'a Anchor,
    axes: Vec<u32>,
    start: Vec<f64>,
    direction: Vec<f64>,
    slot: usize,
    home: f64,
    size: f64,
}

impl<'a> Track<'a> {
    fn new(anchor: &'a Anchor, axis: u32) -> Self {
        let at = &anchor.crossing.at;
        let (mut axes, mut start) = (at.axes.clone(), at.values.as_slice().to_vec());
        let slot = axes.binary_search(&axis).unwrap_or_else(|slot| {
            axes.insert(slot, axis);
            start.insert(slot, 0.0);
            slot
        });
        let direction = axes.iter().map(|&other| f64::from(other == anchor.pivot)).collect();
        Self { anchor, slot, home: start[slot], size: size(&start), axes, start, direction }
    }

    /// The line along the pivot, `stride` away from the anchor.
    fn line(&mut self, stride: f64) -> Line<'_> {
        self.start[self.slot] = self.home + stride;
        Line { axes: &self.axes, start: &self.start, direction: &self.direction }
    }
}

impl Probe<'_> {
    /// Measures the piece through `crossing` on `axes`, which include the point's own. Gives none
    /// where the point is too close to a ridge.
    pub fn measure(
        &mut self,
        crossing: &Crossing,
        axes: &[u32],
        strides: Strides,
    ) -> Result<Option<Piece>, Spent> {
        let shown = strides == Strides::Long { shown: true };
        let Some(anchor) = self.anchor(crossing, shown)? else { return Ok(None) };
        let size = size(crossing.at.values.as_slice());
        let longest = LONGEST_STRIDE * size;
        let mut first =
            if strides == Strides::Short { self.tolerance.short_stride() * size } else { longest };
        let mut shortest = f64::INFINITY;
        let mut normal = DVector::from_element(axes.len(), anchor.sign);
        let others = axes.iter().enumerate().filter(|&(_, &axis)| axis != anchor.pivot);
        for (count, (slot, &axis)) in others.enumerate() {
            self.pulse(slot, axes.len());
            let show = shown && count < SLOPES_SHOWN;
            // A slope that is shown is never lengthened, which would leave it out of the events.
            let strides = Stride { first, longest: if show { 0.0 } else { longest } };
            let Some(slope) = self.slope(&anchor, axis, strides, show)? else {
                return Ok(None);
            };
            normal[slot] *= slope.ratio();
            shortest = shortest.min(slope.stride.abs());
            // A stride that fails costs a whole search, and one that proves short costs little.
            first = first.min(shortest).max(self.tolerance.short() * size);
        }
        let weight = |axis: usize| axes.binary_search(&(axis as u32)).map_or(0.0, |i| normal[i]);
        let offset = -crossing.at.entries().map(|(axis, value)| weight(axis) * value).sum::<f64>();
        let error = self.tolerance.slack() * size / shortest.min(size);
        Ok(Some(Piece { plane: Plane { normal, offset }, crossing: anchor.crossing, error }))
    }

    /// Reads the sign of each weight from a short step to either side, then finds the largest by
    /// stepping up one axis and down another.
    pub fn anchor(&mut self, crossing: &Crossing, show: bool) -> Result<Option<Anchor>, Spent> {
        let step = self.tolerance.short() * size(crossing.at.values.as_slice());
        let mut probes = Vec::new();
        let mut ask = |probe: &mut Self, moves: &[(usize, f64)]| {
            let mut at = crossing.at.clone();
            moves.iter().for_each(|&(slot, sign)| at.values[slot] += sign * step);
            let label = probe.label(&at)?;
            if show && moves.len() == 1 && label != OUTSIDE {
                probes.push(Asked { at, label });
            }
            Ok(label)
        };
        let mut best: Option<(usize, f64)> = None;
        for slot in 0..crossing.at.axes.len() {
            let sign = match (ask(self, &[(slot, 1.0)])?, ask(self, &[(slot, -1.0)])?) {
                labels if labels == (crossing.plus, crossing.minus) => 1.0,
                labels if labels == (crossing.minus, crossing.plus) => -1.0,
                _ => continue,
            };
            best = match best {
                Some((old, up)) if ask(self, &[(slot, sign), (old, -up)])? != crossing.plus => best,
                _ => Some((slot, sign)),
            };
        }
        if show {
            self.emit(Event::Signs { at: crossing.at.clone(), probes });
        }
        let anchor = |(slot, sign): (usize, f64)| Anchor {
            crossing: crossing.clone(),
            pivot: crossing.at.axes[slot],
            sign,
        };
        Ok(best.map(anchor))
    }

    /// The slope along `axis`, from the longest stride that stays on the piece. A slope counts
    /// only once a second stride has confirmed that the boundary is straight.
    pub fn slope(
        &mut self,
        anchor: &Anchor,
        axis: u32,
        strides: Stride,
        show: bool,
    ) -> Result<Option<Slope>, Spent> {
        self.answers.are_slopes = true;
        let slope = self.search_slope(anchor, axis, strides, show);
        self.answers.are_slopes = false;
        slope
    }

    fn search_slope(
        &mut self,
        anchor: &Anchor,
        axis: u32,
        Stride { first, longest }: Stride,
        show: bool,
    ) -> Result<Option<Slope>, Spent> {
        let mut track = Track::new(anchor, axis);
        let slack = self.tolerance.slack() * track.size;
        let mut stride = first;
        while stride.abs() > 4.0 * slack {
            let (back, probes) = self.taped(show, |probe| probe.search_back(&mut track, stride))?;
            if let Some(back) = back {
                let slope = Slope { stride, back };
                if let Some(longer) = self.lengthen(&mut track, slope, longest)? {
                    return Ok(Some(longer));
                }
                let (halfway, checks) = self.taped(show, |probe| {
                    probe.straddle(&mut track, stride / 2.0, back / 2.0, slack)
                })?;
                if halfway.is_some() {
                    if show {
                        let line = track.line(stride / 2.0);
                        let asked = |(t, label)| Asked { at: line.at(t), label };
                        let checks = checks.into_iter().map(asked).collect();
                        let (at, pivot) = (anchor.crossing.at.clone(), anchor.pivot);
                        let (search, ratio) = (track.line(stride).search(probes), slope.ratio());
                        self.emit(Event::Slope { at, axis, pivot, stride, search, checks, ratio });
                    }
                    return Ok(Some(slope));
                }
            }
            // The other side may have more room.
            stride *= if stride > 0.0 { -1.0 } else { -0.25 };
        }
        Ok(None)
    }

    /// w[axis] / w[pivot] from exactly `bits` queries, each of which halves the range of its angle.
    pub fn rough_slope(&mut self, anchor: &Anchor, axis: u32, bits: u64) -> Result<f64, Spent> {
        let mut track = Track::new(anchor, axis);
        let radius = self.tolerance.short_stride() * track.size;
        let (mut angle, mut step) = (0.0, FRAC_PI_2);
        for _ in 0..bits {
            let (sin, cos) = libm::sincos(angle);
            let label = self.label_on(&track.line(radius * cos), -radius * sin)?;
            step /= 2.0;
            angle += if label == anchor.crossing.plus { anchor.sign } else { -anchor.sign } * step;
        }
        Ok(libm::tan(angle))
    }

    /// Whether the weight of `axis` is more than `share` of the pivot's.
    pub fn outweighs(&mut self, anchor: &Anchor, axis: u32, share: f64) -> Result<bool, Spent> {
        let mut track = Track::new(anchor, axis);
        let stride = self.tolerance.short_stride() * track.size;
        Ok(axis == anchor.pivot
            || self.straddle(&mut track, stride, 0.0, share * stride)?.is_none())
    }

    /// How far along the pivot the boundary lies after `stride`.
    fn search_back(&mut self, track: &mut Track, stride: f64) -> Result<Option<f64>, Spent> {
        let (Anchor { crossing, sign, .. }, size) = (track.anchor, track.size);
        let line = track.line(stride);
        let mut near = (0.0, self.label_on(&line, 0.0)?);
        let towards = if near.1 == crossing.plus { -sign } else { *sign };
        // The pivot has the largest weight of the point's own axes, so this mostly reaches.
        let mut length = 1.25 * stride.abs();
        while length < 8.0 * size && near.1 != OUTSIDE {
            let far = (towards * length, self.label_on(&line, towards * length)?);
            if far.1 != near.1 && far.1 != OUTSIDE {
                let width = self.tolerance.bracket() * size;
                return Ok(Some(self.narrow(&line, Bracket { near, far }, width)?.middle()));
            }
            (near, length) = (far, 4.0 * length);
        }
        Ok(None)
    }

    /// Repeats a slope with the longest stride at which its prediction holds. The bits that are
    /// already known are not searched for again.
    fn lengthen(
        &mut self,
        track: &mut Track,
        known: Slope,
        longest: f64,
    ) -> Result<Option<Slope>, Spent> {
        let mut length = longest / known.ratio().abs().max(1.0);
        while length >= 4.0 * known.stride.abs() {
            for stride in [length, -length] {
                let gain = stride / known.stride;
                let margin = self.tolerance.slack() * track.size * gain.abs();
                if let Some(bracket) = self.straddle(track, stride, known.back * gain, margin)? {
                    let width = self.tolerance.bracket() * track.size;
                    let back = self.narrow(&track.line(stride), bracket, width)?.middle();
                    return Ok(Some(Slope { stride, back }));
                }
            }
            length /= 4.0;
        }
        Ok(None)
    }

    /// The bracket `back ± margin` after `stride`, if the piece's two labels are at its ends.
    fn straddle(
        &mut self,
        track: &mut Track,
        stride: f64,
        back: f64,
        margin: f64,
    ) -> Result<Option<Bracket>, Spent> {
        let Anchor { crossing, sign, .. } = track.anchor;
        let line = track.line(stride);
        let (near, far) =
            ((back + sign * margin, crossing.plus), (back - sign * margin, crossing.minus));
        let holds =
            self.label_on(&line, near.0)? == near.1 && self.label_on(&line, far.0)? == far.1;
        Ok(holds.then_some(Bracket { near, far }))
    }
}

impl Piece {
    /// Whether the boundary point `at` lies on this piece's plane, as far as both are known.
    /// The piece must have been measured on axes 0, 1, 2 and so on.
    pub fn holds(&self, at: &Point, slack: f64) -> bool {
        let steepness: f64 = at.entries().map(|(axis, _)| self.plane.normal[axis].abs()).sum();
        let distance = at.values.lp_norm(1) + self.crossing.at.values.lp_norm(1);
        let own = slack * size(at.values.as_slice()) * steepness.max(1.0);
        self.plane.value(at).abs() <= own + self.error * distance
    }
}
