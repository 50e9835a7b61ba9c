//! Where the next walks begin: at aims, at misses, and between random inputs.

mod aim;
mod first_layer;
mod hunt;

use itertools::Itertools;
use nalgebra::DVector;

pub(super) use hunt::hunt;

use super::layers::{Reading, Weight};
use super::repair::Repair;
use super::survey::{Start, Survey};
use crate::attack::event::Asked;
use crate::attack::geometry::Point;
use crate::attack::probe::{Crossing, Line, Probe, size};
use crate::math::random::{self, Rng};
use crate::network::Shape;
use crate::oracle::Spent;
use aim::Aim;
use first_layer::FirstLayer;

/// Random points drawn for one start, at most, per label.
const DRAWS: usize = 12;
/// So many walks start at misses for each label, and are aimed at each weight and each ridge.
const LEADS: usize = 3;
const AIMS_PER_WEIGHT: usize = 8;
const AIMS_PER_RIDGE: usize = 4;
/// A round follows so many ridges for each aim that it may take, and each up to so many times.
const FOLLOWED_PER_AIM: usize = 4;
const MOST_TRIES: usize = 12;
/// The corners that no neuron accounts for are few if they are less than one in so many.
const FEW_OPEN: usize = 5;
/// Walks start at sizes between these powers of two.
const SCALES: (f64, f64) = (-2.0, 4.0);
/// The boundary is taken to come this share as near to a start as its ray found it.
const NEAREST: f64 = 0.2;

#[derive(Default)]
pub(super) struct Targets {
    /// The weights of known neurons that no ridge has shown.
    pub weights: Vec<Weight>,
    /// The points that walks were started from, and a guess at their distance from the boundary.
    pub labelled: Vec<(Asked, f64)>,
    misses: Vec<Asked>,
    aims: Vec<Aim>,
    /// How often each corner's ridge has been followed.
    tries: Vec<usize>,
    first_layer: Option<FirstLayer>,
    count: usize,
}

/// How many misses of one test the next walks start at.
fn leads(shape: &Shape) -> usize {
    LEADS * shape.classes()
}

impl Targets {
    pub fn follow(&mut self, misses: &[Asked], shape: &Shape) {
        let step = misses.len().div_ceil(leads(shape)).max(1);
        self.misses.extend(misses.iter().step_by(step).cloned());
    }

    /// Aims up to `count` walks at weights that no ridge has shown, and half as many at the ridges
    /// that no neuron accounts for, once those are few.
    pub fn plan(
        &mut self,
        rng: &mut Rng,
        shape: &Shape,
        survey: &Survey,
        reading: &Reading,
        count: usize,
    ) {
        self.first_layer = reading.known.first().and_then(FirstLayer::new);
        if let Some(network) = reading
            .network
            .as_ref()
            .filter(|_| !self.weights.is_empty() && Repair::AimAtWeight.runs())
        {
            for _ in 0..(AIMS_PER_WEIGHT * self.weights.len()).min(count) {
                let weight = self.weights[random::index(rng, self.weights.len())];
                self.aims.extend(aim::aim(network, weight, survey, rng));
            }
        }
        if reading.is_followed {
            self.follow_ridges(rng, survey, reading, FOLLOWED_PER_AIM * count);
            // These walks are many, and each is after the next cell alone.
            return self.aims.iter_mut().for_each(|aim| aim.is_short = true);
        }
        let open: Vec<_> =
            survey.corners.iter().filter(|corner| !reading.explains(corner)).collect();
        let are_few = (1..survey.corners.len().div_ceil(FEW_OPEN)).contains(&open.len());
        if shape.hidden().len() > 1 && are_few && Repair::AlongRidge.runs() {
            for _ in 0..(AIMS_PER_RIDGE * open.len()).min(count / 2) {
                let corner = open[random::index(rng, open.len())];
                self.aims.extend(aim::along_ridge(survey, corner, &[], rng));
            }
        }
    }

    /// A neuron is followed from cell to cell, and random walks would take long to show every
    /// cell. So walks go to the ends of the ridges of unfinished neurons, the least tried first.
    fn follow_ridges(&mut self, rng: &mut Rng, survey: &Survey, reading: &Reading, count: usize) {
        let open = survey.corners.iter().positions(|corner| !reading.has_finished(corner));
        let ridges = survey.ridges(open).collect_vec();
        self.tries.resize(survey.corners.len(), 0);
        for _ in 0..count {
            let least = ridges.iter().min_by_key(|&&corner| self.tries[corner]);
            let Some(&corner) = least.filter(|&&corner| self.tries[corner] < MOST_TRIES) else {
                return;
            };
            self.tries[corner] += 1;
            self.aims.extend(aim::along_ridge(
                survey,
                &survey.corners[corner],
                &reading.known,
                rng,
            ));
        }
    }

    pub fn has_leads(&self) -> bool {
        !(self.misses.is_empty() && self.aims.is_empty())
    }

    /// A boundary point that was aimed at, or beside a miss, or between two random points.
    pub fn next(
        &mut self,
        probe: &mut Probe,
        shape: &Shape,
        survey: &Survey,
    ) -> Result<Option<Start>, Spent> {
        if let Some(aim) = self.aims.pop() {
            return start_at(probe, aim);
        }
        self.count += 1;
        if let Some(miss) = self.misses.pop() {
            let across = probe.nudge(&miss.at);
            let start = self.start_near(probe, miss, across)?;
            return Ok(start.map(|start| Start { is_miss: true, ..start }));
        }
        // Labels take turns, so that rare ones get their share.
        let wanted = self.count % shape.classes();
        let draw = self.drawer(&mut probe.rng, probe.width);
        let pair = pair(probe, shape.classes(), wanted, draw)?;
        if pair.as_ref().is_none_or(|[seed, _]| seed.label != wanted)
            && let Some(aim) =
                aim::where_met(survey, pair.as_ref().and(Some(wanted)), &mut probe.rng)
        {
            return start_at(probe, aim);
        }
        let Some([seed, other]) = pair else { return Ok(None) };
        let across = other.at.values - &seed.at.values;
        self.start_near(probe, seed, across)
    }

    /// Draws the inputs of one start. Half of the starts have the whole first layer on, a quarter
    /// are lopsided, and the rest lie anywhere.
    fn drawer(&self, rng: &mut Rng, width: usize) -> impl Fn(&mut Rng) -> DVector<f64> + use<'_> {
        let kind = random::index(rng, 4);
        move |rng| match (&self.first_layer, kind) {
            (Some(first), 0 | 1) => first.all_on(rng),
            (Some(first), 2) => first.lopsided(rng),
            _ => random::scale(rng, SCALES.0, SCALES.1) * random::normals(rng, width),
        }
    }

    /// Where the line from a `seed` meets the boundary.
    fn start_near(
        &mut self,
        probe: &mut Probe,
        seed: Asked,
        across: DVector<f64>,
    ) -> Result<Option<Start>, Spent> {
        let Some(crossing) = shoot(probe, &seed.at, &across)? else { return Ok(None) };
        let distance = NEAREST * (&crossing.at.values - &seed.at.values).norm();
        self.labelled.push((seed, distance));
        let mut along = random::normals(&mut probe.rng, probe.width);
        if probe.walls.is_some() {
            let far = 2.0 * size(crossing.at.values.as_slice());
            along = probe.step_inside(&crossing.at, along * far);
        }
        Ok(Some(Start { crossing, across, along, is_miss: false, is_short: false }))
    }
}

fn start_at(probe: &mut Probe, aim: Aim) -> Result<Option<Start>, Spent> {
    let Aim { at, across, along, is_short } = aim;
    let crossing = shoot(probe, &Point::dense(at), &across)?;
    Ok(crossing.map(|crossing| Start { crossing, across, along, is_miss: false, is_short }))
}

fn shoot(probe: &mut Probe, at: &Point, across: &DVector<f64>) -> Result<Option<Crossing>, Spent> {
    let line = Line::new(&at.axes, &at.values, across);
    Ok(probe.quietly(|probe| probe.shoot(&line, false))?.crossing)
}

/// Two random points with different labels, the first with `wanted` if that turns up.
fn pair(
    probe: &mut Probe,
    classes: usize,
    wanted: usize,
    draw: impl Fn(&mut Rng) -> DVector<f64>,
) -> Result<Option<[Asked; 2]>, Spent> {
    let mut drawn: Vec<Asked> = Vec::new();
    for _ in 0..DRAWS * classes {
        let at = draw(&mut probe.rng);
        drawn.extend(probe.asked(probe.dense_inside(at))?);
        if drawn.iter().any(|asked| asked.label == wanted)
            && drawn.iter().any(|asked| asked.label != wanted)
        {
            break;
        }
    }
    if drawn.is_empty() {
        return Ok(None);
    }
    let seed = drawn.swap_remove(drawn.iter().position(|asked| asked.label == wanted).unwrap_or(0));
    Ok(drawn.into_iter().find(|other| other.label != seed.label).map(|other| [seed, other]))
}
