//! Points of a curved or blurred boundary.
//!
//! A sharp boundary is bisected. Noise or refusal fills a band round the boundary, and a band has two
//! edges. Each is found by bisection, and the boundary lies halfway between them.

use crate::attack::event::Asked;
use crate::attack::geometry::Point;
use crate::attack::probe::sampler::LEAST_REACH;
use crate::attack::probe::{Crossing, Line, Probe, size};
use crate::math::linalg::length;
use crate::math::random;
use crate::network::{Label, Network};
use crate::oracle::{OUTSIDE, Spent};

/// An edge is placed to this share of the blur.
const FINENESS: f64 = 1.0 / 16.0;
/// The far edge is looked for within 2⁴ blurs. A segment that stays in the band for longer grazes it.
const DOUBLINGS: usize = 4;
/// Random inputs for each point, before one label counts as too rare.
const DRAWS: usize = 24;
/// Far out, a curved boundary shows its neurons best. So every other run of so many inputs lies
/// further out, by these factors in turn.
const RUN: usize = 8;
const FURTHER: [f64; 4] = [1.7, 2.8, 4.8, 8.0];
const POINTS_PER_SIDE: usize = 10;
/// Searches that go into the events query by query.
const SHOWN: usize = 6;
/// A search from a miss begins with a step of this share of its size, and so ends at about its size.
const FIRST_STEP: f64 = 1e-3;

#[derive(Default)]
pub(super) struct Survey {
    pub points: Vec<Crossing>,
    /// The random inputs between which they were found.
    pub labelled: Vec<Asked>,
    /// Inputs off the boundary, where the victim gives `plus`. They tell a copy which side is which.
    pub sides: Vec<Crossing>,
}

impl Survey {
    /// Up to `count` points, or as many as leave `kept` queries. Their segments join random inputs, so
    /// they also show parts of the boundary that no copy has yet.
    pub fn take(probe: &mut Probe, count: usize, repeats: u64, kept: u64) -> Self {
        let mut survey = Self::default();
        let axes = random::axes(&mut probe.rng, probe.width, probe.width);
        let is_unbounded = probe.blur == 0.0 && probe.bounds.is_none() && probe.walls.is_none();
        for index in 0..DRAWS * count {
            let mut at = probe.draw(probe.inputs(LEAST_REACH), &axes, index);
            let run = index / RUN;
            if is_unbounded && run % 2 == 1 {
                at.values *= FURTHER[run / 2 % FURTHER.len()];
            }
            if probe.left() <= kept {
                break;
            }
            let Ok(asked) = probe.asked(at) else { break };
            let Some(asked) = asked else { continue };
            probe.pulse(survey.points.len(), count);
            if let Some(last) = survey.labelled.last().filter(|last| last.label != asked.label) {
                let segment = &asked.at.values - &last.at.values;
                let line = Line::new(&axes, &last.at.values, &segment);
                let point = match probe.blur > 0.0 {
                    true => crossing(probe, line, last.label, repeats),
                    false => shoot(probe, &line, survey.points.len() < SHOWN),
                };
                let Ok(point) = point else { break };
                survey.points.extend(point);
                if probe.blur == 0.0 && survey.points.len() > POINTS_PER_SIDE * survey.sides.len() {
                    let (at, plus, minus) = (asked.at.clone(), asked.label, last.label);
                    survey.sides.push(Crossing { at, plus, minus });
                }
            }
            survey.labelled.push(asked);
            if survey.points.len() == count {
                break;
            }
        }
        survey
    }

    /// The points that are nearest to the `misses` of a `copy`, as far as its slopes tell the way.
    pub fn near(probe: &mut Probe, copy: &Network, misses: Vec<Asked>) -> Self {
        let mut survey = Self::default();
        for Asked { at, label } in misses {
            let at = Point::dense(at.filled(probe.width));
            let side = Crossing { plus: label, minus: copy.label(at.values.as_slice()), at };
            let margin = copy.tangent(&side.at.values).margin((side.plus, side.minus));
            let Some(way) = margin.gradient().try_normalize(0.0) else { continue };
            let step = way * (-FIRST_STEP * size(side.at.values.as_slice()));
            let line = Line::new(&side.at.axes, &side.at.values, &step);
            let Ok(point) = shoot(probe, &line, false) else { break };
            let is_beside =
                |point: &Crossing| (&point.at.values - &side.at.values).norm() < step.norm();
            if !point.as_ref().is_some_and(is_beside) {
                survey.sides.push(side);
            }
            survey.points.extend(point);
        }
        survey
    }
}

/// The boundary on a line, where it is sharp.
fn shoot(probe: &mut Probe, line: &Line, is_shown: bool) -> Result<Option<Crossing>, Spent> {
    let shot = match is_shown {
        true => probe.shoot(line, true),
        false => probe.quietly(|probe| probe.shoot(line, false)),
    };
    Ok(shot?.crossing)
}

/// The middle of the band in which the label `from` ends, between 0 and 1 on the line.
fn crossing(
    probe: &mut Probe,
    line: Line,
    from: Label,
    repeats: u64,
) -> Result<Option<Crossing>, Spent> {
    let blur = probe.blur / length(line.direction.iter());
    let mut ray = Ray { probe, line, repeats, width: FINENESS * blur };
    let near = ray.edge(from, 0.0, 1.0)?;
    for doubling in 1..=DOUBLINGS {
        let beyond = near + blur * f64::from(1 << doubling);
        let label = ray.probe.label_on(&line, beyond)?;
        if label != from && label != OUTSIDE && ray.has(label, beyond)? {
            let at = line.at((near + ray.edge(label, beyond, near)?) / 2.0);
            return Ok(Some(Crossing { at, plus: label.max(from), minus: label.min(from) }));
        }
    }
    Ok(None)
}

struct Ray<'a, 'b> {
    probe: &'a mut Probe<'b>,
    line: Line<'a>,
    repeats: u64,
    width: f64,
}

impl Ray<'_, '_> {
    /// Whether the answer at `t` is `label` each time that it is asked.
    fn has(&mut self, label: Label, t: f64) -> Result<bool, Spent> {
        for _ in 0..self.repeats {
            if self.probe.label_on(&self.line, t)? != label {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Where `label`, which holds at `inside`, stops being certain on the way to `outside`.
    fn edge(&mut self, label: Label, mut inside: f64, mut outside: f64) -> Result<f64, Spent> {
        while (outside - inside).abs() > self.width.max(f64::EPSILON * inside.abs().max(1.0)) {
            let middle = (inside + outside) / 2.0;
            *if self.has(label, middle)? { &mut inside } else { &mut outside } = middle;
        }
        Ok((inside + outside) / 2.0)
    }
}
