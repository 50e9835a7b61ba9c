//! Points of a blurred boundary.
//!
//! Noise or refusal fills a band round the boundary, and a band has two edges. Each is as sharp as
//! the boundary was, and the boundary lies halfway between them.

use crate::attack::event::Asked;
use crate::attack::probe::sampler::LEAST_REACH;
use crate::attack::probe::{Crossing, Line, Probe};
use crate::math::random;
use crate::network::Label;
use crate::oracle::{OUTSIDE, Spent};

/// An edge is placed to this share of the blur.
const FINENESS: f64 = 1.0 / 16.0;
/// The far edge is looked for within 2⁴ blurs. A segment that stays in the band for longer grazes it.
const DOUBLINGS: usize = 4;
/// Random inputs for each point, before one label counts as too rare.
const DRAWS: usize = 24;

#[derive(Default)]
pub(super) struct Survey {
    pub points: Vec<Crossing>,
    /// The random inputs between which they were found.
    pub labelled: Vec<Asked>,
}

impl Survey {
    /// Up to `count` points, or as many as the queries allow. Their segments join random inputs, so
    /// they also show parts of the boundary that no copy has yet.
    pub fn take(probe: &mut Probe, count: usize, repeats: u64) -> Self {
        let mut survey = Self::default();
        let axes = random::axes(&mut probe.rng, probe.width, probe.width);
        for index in 0..DRAWS * count {
            let at = probe.draw(probe.inputs(LEAST_REACH), &axes, index);
            let Ok(asked) = probe.asked(at) else { break };
            let Some(asked) = asked else { continue };
            probe.pulse(survey.points.len(), count);
            if let Some(last) = survey.labelled.last().filter(|last| last.label != asked.label) {
                let Ok(point) = crossing(probe, last, &asked, repeats) else { break };
                survey.points.extend(point);
            }
            survey.labelled.push(asked);
            if survey.points.len() == count {
                break;
            }
        }
        survey
    }
}

/// The middle of the band in which the label of `from` ends, on the way to `to`.
fn crossing(
    probe: &mut Probe,
    from: &Asked,
    to: &Asked,
    repeats: u64,
) -> Result<Option<Crossing>, Spent> {
    let segment = &to.at.values - &from.at.values;
    let (line, blur) =
        (Line::new(&from.at.axes, &from.at.values, &segment), probe.blur / segment.norm());
    let mut ray = Ray { probe, line, repeats, width: FINENESS * blur };
    let near = ray.edge(from.label, 0.0, 1.0)?;
    for doubling in 1..=DOUBLINGS {
        let beyond = near + blur * f64::from(1 << doubling);
        let label = ray.probe.label_on(&line, beyond)?;
        if label != from.label && label != OUTSIDE && ray.has(label, beyond)? {
            let at = line.at((near + ray.edge(label, beyond, near)?) / 2.0);
            return Ok(Some(Crossing {
                at,
                plus: label.max(from.label),
                minus: label.min(from.label),
            }));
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
