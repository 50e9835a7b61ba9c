//! What rounding does to a victim's boundary: it roughens it, or on a region where the outputs tie
//! it picks the labels.

use nalgebra::DVector;

use super::sampler::LEAST_REACH;
use super::{Crossing, Line, Probe, size};
use crate::attack::geometry::Point;
use crate::attack::halt::Halt;
use crate::math::random;
use crate::network::Shape;
use crate::oracle::{OUTSIDE, Spent};

/// How far to step sideways, as a share of the size: thousands of float32 roundings, and still
/// seldom across a ridge.
const STEP: f64 = 3e-4;
/// The step to the other side is this share of it. Equal steps can land equally many roundings away,
/// which looks straight.
const GOLDEN: f64 = 0.618_033_988_749_895;
/// The steps to a point's neighbours. Two give the line of a flat boundary. Three give the parabola of a
/// curved one, and are so short that the curve leaves it by less than f64's rounding.
const FLAT: &[f64] = &[STEP, -GOLDEN * STEP];
const CURVED: &[f64] = &[SHORT_STEP, -GOLDEN * SHORT_STEP, -SHORT_STEP / GOLDEN];
const SHORT_STEP: f64 = 5e-6;
/// Rays that look for a boundary to measure, and spots on it that are enough.
const RAYS: usize = 24;
const SPOTS: usize = 9;
/// Ties are looked for this share of the size from a suspect point, clear of any rough boundary,
/// on segments so short that no network has several pieces there and float32 still has numbers.
const TIE_DISTANCE: f64 = 1e-2;
const TIE_SEGMENT: f64 = 1e-5;

impl Probe<'_> {
    /// Sets the tolerances by how rough the victim's boundary is. One straight spot shows an f64
    /// victim; otherwise the median of several is taken, since a ridge looks like noise too.
    pub(in crate::attack) fn calibrate(&mut self, shape: &Shape) -> Result<(), Halt> {
        let steps = if shape.is_smooth() { CURVED } else { FLAT };
        let (mut strays, slack) = (Vec::new(), self.tolerance.slack());
        for _ in 0..RAYS {
            let count = self.ray_axes();
            let axes = random::axes(&mut self.rng, self.width, count);
            let Some((crossing, across)) = self.quietly(|probe| probe.random_ray(&axes, false))?
            else {
                continue;
            };
            let stray = self.stray(&crossing, &across, steps)?;
            if stray.is_none_or(|stray| stray > slack.max(TIE_SEGMENT)) {
                self.rule_out_tie(&crossing.at)?;
            }
            strays.extend(stray);
            let straight = strays.iter().filter(|&&stray| stray <= slack).count();
            if strays.len() == SPOTS || 2 * straight > strays.len() || self.width == 1 {
                break;
            }
        }
        strays.sort_by(f64::total_cmp);
        if strays.len() > 2 {
            self.tolerance = self.tolerance.with_noise(strays[(strays.len() - 1) / 2]);
        }
        Ok(())
    }

    /// How far `crossing` strays from the course of its neighbours at these `steps`, relative to the size.
    /// `across` is a direction in which the label changes there. None where it cannot tell: a
    /// boundary that hangs on one input is straight in any arithmetic.
    fn stray(
        &mut self,
        crossing: &Crossing,
        across: &DVector<f64>,
        steps: &[f64],
    ) -> Result<Option<f64>, Spent> {
        let Point { axes, values } = &crossing.at;
        let size = size(values.as_slice());
        let across = across * (size / across.amax());
        let sideways = random::normals(&mut self.rng, across.len()) * size;
        let mut course = DVector::zeros(across.len());
        for &step in steps {
            let near = Point::new(axes, values + &sideways * step);
            let found = self.pinpoint(&near, &(&across * (16.0 * STEP)))?;
            let least = 8.0 * self.tolerance.bracket() * size;
            let shift = found.map(|found| found.at.values - values);
            let Some(shift) = shift.filter(|shift| shift.amin() > least) else { return Ok(None) };
            // Two queries confirm a straight boundary, where a second search would take forty.
            let expected = Point::new(axes, values - &shift * GOLDEN);
            if step == steps[0]
                && self.straddles(&expected, &(&across * (self.tolerance.slack() / 2.0)))?
            {
                return Ok(Some(0.0));
            }
            // Lagrange's weight of this neighbour.
            let others = steps.iter().filter(|&&other| other != step);
            course += shift * others.map(|other| other / (other - step)).product::<f64>();
        }
        // The point counts twice, as in a second difference.
        Ok(Some(2.0 * course.amax() / size))
    }

    /// Whether the labels at `at ± offset` differ.
    fn straddles(&mut self, at: &Point, offset: &DVector<f64>) -> Result<bool, Spent> {
        let line = Line::new(&at.axes, &at.values, offset);
        let labels = [self.label_on(&line, -1.0)?, self.label_on(&line, 1.0)?];
        Ok(labels[0] != labels[1] && !labels.contains(&OUTSIDE))
    }

    /// Halts if the labels flicker near `at`, where a claim would have to hold.
    pub(in crate::attack) fn rule_out_tie(&mut self, at: &Point) -> Result<(), Halt> {
        if !self.inputs(LEAST_REACH).holds(at.entries()) {
            return Ok(());
        }
        let (size, mut flickering) = (size(at.values.as_slice()), 0);
        for _ in 0..8 {
            let [aside, along] = [TIE_DISTANCE, TIE_SEGMENT]
                .map(|share| random::normals(&mut self.rng, at.axes.len()) * (share * size));
            let start = &at.values + aside;
            let line = Line::new(&at.axes, &start, &along);
            let labels = (0..12).map(|step| self.label_on(&line, f64::from(step) / 11.0));
            let labels = labels.collect::<Result<Vec<_>, _>>()?;
            flickering += usize::from(labels.chunk_by(|a, b| a == b).count() > 3);
        }
        if flickering >= 2 { Err(Halt::Tied) } else { Ok(()) }
    }
}
