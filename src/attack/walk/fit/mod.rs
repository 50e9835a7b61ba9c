//! Fitting a network of the victim's shape to a known boundary, by descent and hopping.
//!
//! Levenberg–Marquardt drives the margin to zero along each edge and to the right sign beside it,
//! pulls a neuron onto each corner, and pushes neurons out of edges.
//!
//! The fit works in a frame in which the corners spread alike in all directions, and each restart
//! gives fine detail another weight. Near a solution each step is followed by a second one that
//! takes back the curvature, since the last digits often lie along a narrow, bent valley.

mod descent;
mod evidence;

mod lines;
mod model;
mod moves;
mod pairing;
mod signs;
mod start;
mod system;
mod work;

use nalgebra::{DMatrix, DVector};
use rand::RngExt;

pub(super) use evidence::Evidence;

use crate::attack::event::{Event, Move};
use crate::attack::probe::Probe;
use crate::network::{Activation, Network, Shape};
use descent::Descent;
use lines::Lines;
use model::Model;

/// Of the Metropolis rule, on the logarithm of the cost.
const TEMPERATURE: f64 = 0.5;
/// Costs below this count as alike, so that a run can wander among near misses.
const FLOOR: f64 = 3e-6;
/// Each run stresses fine detail by a power up to this. No one power suits every boundary.
const MOST_EMPHASIS: f64 = 0.6;
/// Hops without progress before a fresh start.
const PATIENCE: usize = 60;
/// The same with one hidden layer, where fresh starts are far better informed.
const SHALLOW_PATIENCE: usize = 4;
/// Steps of one descent.
const STEPS: usize = 40;
/// Below this cost a network is polished, to see whether it is exact.
const PROMISING: f64 = 1e-7;
/// Hops that go into events, whether or not they lead anywhere.
const HOPS_SHOWN: usize = 12;
/// Later hops go into events if they beat the best cost by this factor.
const NOTABLE: f64 = 0.7;
/// A hop makes progress if it leaves this share of the best cost.
const PROGRESS: f64 = 0.9;
/// One hop in so many gives a sign of life.
const PULSE: usize = 128;
/// A descent that is under way may overrun its allowance by one part in so many, which lets it
/// finish unless its steps are very dear.
const OVERRUN: u64 = 8;
/// No fit is more exact than this, however fine the brackets.
const ROUNDING: f64 = 1e-14;
/// A polish has so many steps with the corners, where it creeps along a valley, and so many
/// without.
const CREEPING_STEPS: usize = 5 * STEPS;
const LAST_STEPS: usize = 60;
/// In the plane, corners are known well enough to tell a fit that cuts one: it keeps this share of
/// a rough cost.
const CUT_CORNER: f64 = 0.01;
/// The last steps aim this many times below the cost that would do.
const SPARE_DIGITS: f64 = 1e4;

/// A search that can be resumed when the evidence has grown.
pub(super) struct Fit {
    widths: Vec<usize>,
    /// Those of the hidden layers. Where it has none, they are ReLU.
    activations: Vec<Activation>,
    current: Option<Model>,
    /// The last hop that solved the evidence or was notable: its number, its network and its cost.
    pub best: Option<(usize, Network, f64)>,
    /// The multiplications that are left.
    pub budget: u64,
    /// For reports of progress: the multiplications so far, and the most that are planned.
    done: u64,
    total: u64,
    hops: usize,
    shown_cost: f64,
}

impl Fit {
    /// The caller may grant `budget` up to `times` times.
    pub fn new(widths: &[usize], budget: u64, times: u32) -> Self {
        let (widths, total) = (widths.to_vec(), budget * u64::from(times));
        let (activations, current, best, done, hops) = Default::default();
        Self { widths, activations, current, best, budget, done, total, hops, shown_cost: f64::MAX }
    }

    /// The same for a shape that may have leaky layers, whose leaks are then fitted too.
    pub fn of(shape: &Shape, budget: u64, times: u32) -> Self {
        Self {
            activations: shape.activations().to_vec(),
            ..Self::new(shape.widths(), budget, times)
        }
    }

    /// Forgets the current network, so that the search goes on from a fresh start.
    pub fn restart(&mut self) {
        self.current = None;
    }

    /// Hops until a network meets all the evidence, or `allowance` of the budget is used.
    pub fn solve(
        &mut self,
        probe: &mut Probe,
        evidence: &Evidence,
        allowance: u64,
    ) -> Option<Network> {
        let allowance = allowance.min(self.budget);
        let mut descent = Descent::new(evidence, &self.widths, allowance + allowance / OVERRUN);
        let found = self.search(probe, &mut descent, allowance);
        self.budget = self.budget.saturating_sub(descent.work);
        self.done += descent.work;
        found.map(|model| evidence.restore(&model.network()))
    }

    fn search(
        &mut self,
        probe: &mut Probe,
        descent: &mut Descent,
        allowance: u64,
    ) -> Option<Model> {
        // Corners are placed to about the short length, and lines to the slack.
        let (rough, exact) =
            (probe.tolerance.slack(), probe.tolerance.bracket().max(ROUNDING).powi(2));
        let exact = exact * descent.evidence.facts.len() as f64;
        let (mut cost, mut best, mut stale) = (f64::MAX, f64::MAX, 0);
        let lines = Lines::new(descent.evidence);
        descent.work += work::SEARCH;
        let patience = if self.widths.len() == 3 { SHALLOW_PATIENCE } else { PATIENCE };
        let mut elite = start::Elite::default();
        let mut leader = None;
        let mut resumed = self.current.is_some();
        while descent.work < allowance && !probe.is_cancelled() {
            let (mut trial, kind) = match self.current.clone() {
                Some(model) if std::mem::take(&mut resumed) => (model, Move::Descend),
                Some(mut model) if stale < patience && model.depth() > 0 => {
                    let kind = moves::hop(&mut model, descent, &lines, &mut probe.rng);
                    (model, kind)
                }
                _ => {
                    leader.take().into_iter().for_each(|model| elite.admit(best, model));
                    (cost, best, stale) = (f64::MAX, f64::MAX, 0);
                    descent.emphasise(MOST_EMPHASIS * probe.rng.random::<f64>());
                    (
                        start::fresh(self, &elite, descent, &lines, rough, &mut probe.rng),
                        Move::Scatter,
                    )
                }
            };
            let start = (self.hops < HOPS_SHOWN).then(|| shown(&trial, descent, probe));
            // Metropolis on the logarithm of the cost, drawn first so that a descent can give up.
            let bar = (cost + FLOOR) / libm::pow(probe.rng.random(), TEMPERATURE);
            let trial_cost = descent.descend(&mut trial, STEPS, rough, bar);
            self.hops += 1;
            let kept = trial_cost <= bar;
            stale = if trial_cost < PROGRESS * best { 0 } else { stale + 1 };
            if trial_cost < best {
                (best, leader) = (trial_cost, Some(trial.clone()));
            }
            let promising = trial_cost < PROMISING.max(rough);
            let polished = promising.then(|| polish(&trial, descent, rough, exact)).flatten();
            let (solved, trial) = (polished.is_some(), polished.unwrap_or(trial));
            if solved || start.is_some() || trial_cost < NOTABLE * self.shown_cost {
                let network = shown(&trial, descent, probe);
                if solved || trial_cost < self.shown_cost {
                    self.best = Some((self.hops, network.clone(), trial_cost));
                }
                self.shown_cost = if solved { f64::MAX } else { self.shown_cost.min(trial_cost) };
                probe.emit(Event::Hop {
                    hop: self.hops,
                    kind,
                    start,
                    network,
                    cost: trial_cost,
                    kept: kept || solved,
                });
            } else if self.hops.is_multiple_of(PULSE) {
                let done = self.total.min(self.done + descent.work);
                probe.emit(Event::Progress { done, total: self.total });
            }
            if kept || solved {
                (self.current, cost) = (Some(trial), trial_cost);
            }
            if solved {
                return self.current.clone();
            }
        }
        None
    }
}

/// A model as events hold it: in the probe's coordinates, though a line is fitted as a plane.
fn shown(model: &Model, descent: &Descent, probe: &Probe) -> Network {
    let network = descent.evidence.restore(&model.network());
    match probe.width {
        1 => network.on_slice(&DVector::zeros(2), &DMatrix::identity(2, 1)),
        _ => network,
    }
}

/// The model to the last digits, if it meets all the evidence.
fn polish(model: &Model, descent: &mut Descent, rough: f64, exact: f64) -> Option<Model> {
    let mut model = model.clone();
    let cost = descent.descend(&mut model, CREEPING_STEPS, rough * rough, f64::MAX);
    if descent.evidence.width() == 2 && cost > CUT_CORNER * rough {
        return None;
    }
    descent.corners = false;
    let cost = descent.descend(&mut model, LAST_STEPS, exact / SPARE_DIGITS, f64::MAX);
    descent.corners = true;
    (cost < exact.max(rough * rough)).then_some(model)
}
