//! Levenberg–Marquardt on the evidence.

use std::array::from_fn;

use super::evidence::{Demand, Evidence};
use super::model::{LANES, Lanes, Model, Pass, pack};
use super::system::{System, TILE};
use super::{PROMISING, work};
use crate::math::descent::{self, Damping, Problem};
use crate::network::labels::margin_terms;

/// A corner's distance from the nearest neuron counts this much beside a value of f.
const CORNER_WEIGHT: f64 = 0.3;
/// And so does a neuron's value at the end of an edge that it crosses.
const CROSSING_WEIGHT: f64 = 0.3;
/// A descent is dropped if this many more pairs of steps like its last would not be enough.
const HORIZON: usize = 14;
/// A descent ends after three steps in a row that leave this share of the cost.
const STALL: f64 = 0.93;
/// The same for a promising model, which often has to creep along a narrow valley first.
const LATE_STALL: f64 = 0.995;
/// Below this cost it is the valley's curve that limits a step, and no longer the kinks.
const CURVED: f64 = 1e-3;
/// The first step is damped by the cost, within these bounds.
const FIRST_DAMPING: (f64, f64) = (1e-15, 1e-2);
/// A neuron whose squared slope is below this is flat there, and near no corner.
const FLAT: f64 = 1e-6;

/// How far a fact is from holding, and the terms `(neuron, factor)` of one layer's values that
/// this changes with.
#[derive(Clone, Copy)]
pub(super) struct Residual {
    pub fact: usize,
    pub value: f64,
    pub layer: usize,
    pub terms: [(usize, f64); 2],
}

impl Residual {
    /// Of its terms, at the point in `lane`.
    fn sum(&self, pass: &Pass, lane: usize) -> f64 {
        self.terms
            .iter()
            .map(|&(neuron, factor)| factor * pass.values[self.layer][neuron][lane])
            .sum()
    }
}

pub(super) struct Descent<'a> {
    pub evidence: &'a Evidence,
    /// Corners and crossings guide the search, but are left out of the last digits.
    pub corners: bool,
    /// Multiplications so far, roughly.
    pub work: u64,
    /// No step is begun after this much work.
    pub limit: u64,
    /// Of the model last costed. Demands that are met with room to spare have none.
    pub residuals: Vec<Residual>,
    /// The facts' points, packed.
    pub points: Vec<Lanes>,
    /// Whether the cost is below [`CURVED`].
    is_curved: bool,
    /// The residuals that the system was set up for, less their terms, and their points.
    linear: Vec<Residual>,
    unmet: Vec<Lanes>,
    /// For tight and for loose models.
    passes: [Pass; 2],
    /// Each hidden neuron's squared slope.
    steepness: Vec<Lanes>,
    system: System,
    /// How much each fact counts while corners do.
    weights: Vec<f64>,
    /// Each hidden neuron's values, block by block.
    hidden: Vec<Lanes>,
}

impl<'a> Descent<'a> {
    pub fn new(evidence: &'a Evidence, widths: &[usize], limit: u64) -> Self {
        let mut points = Vec::new();
        pack(evidence.facts.iter().map(|fact| &fact.0), &mut points);
        Self {
            evidence,
            corners: true,
            is_curved: false,
            linear: Vec::new(),
            work: 0,
            limit,
            residuals: Vec::new(),
            points,
            unmet: Vec::new(),
            passes: [false, true].map(|loose| Model::zeros(widths, loose).pass()),
            steepness: vec![[0.0; LANES]; widths[1..widths.len() - 1].iter().sum()],
            system: System::default(),
            weights: vec![1.0; evidence.facts.len()],
            hidden: Vec::new(),
        }
    }

    /// Makes fine detail, which a fit could ignore at next to no cost, count more by this power.
    pub fn emphasise(&mut self, power: f64) {
        self.weights = self.evidence.fineness().map(|fine| libm::pow(fine, power)).collect();
        self.work += work::emphasis(self.weights.len(), self.evidence.edges.len());
    }

    pub fn cost(&mut self, model: &Model) -> f64 {
        self.residuals.clear();
        self.hidden.clear();
        let (pass, layer) = (&mut self.passes[usize::from(model.loose)], model.depth());
        let blocks = self.points.chunks_exact(model.columns(0));
        let block_work = work::costing(LANES, model.parameters.len());
        for (block, (points, facts)) in blocks.zip(self.evidence.facts.chunks(LANES)).enumerate() {
            model.evaluate(points, pass);
            self.work += block_work;
            if self.corners && facts.iter().any(|fact| matches!(fact.1, Demand::Corner)) {
                measure_steepness(model, pass, &mut self.steepness);
                self.work += block_work * model.widths[0] as u64;
            }
            pass.values[..layer].iter().for_each(|values| self.hidden.extend_from_slice(values));
            let outputs = &pass.values[layer][..];
            for (lane, (_, demand)) in facts.iter().enumerate() {
                let fact = block * LANES + lane;
                let lead = |a: usize, b: usize| {
                    let terms = margin_terms(outputs.len(), (a, b));
                    let value = terms.iter().map(|&(output, by)| by * outputs[output][lane]).sum();
                    Residual { fact, value, layer, terms }
                };
                match *demand {
                    Demand::Tie(a, b) => self.residuals.push(lead(a, b)),
                    Demand::Lead(label, margin) => {
                        for rival in (0..outputs.len().max(2)).filter(|&rival| rival != label) {
                            let lead = lead(label, rival);
                            if lead.value < margin {
                                self.residuals
                                    .push(Residual { value: lead.value - margin, ..lead });
                            }
                        }
                    }
                    Demand::Corner if self.corners => {
                        self.residuals.extend(nearest_neuron(pass, &self.steepness, fact));
                    }
                    Demand::Corner => {}
                }
            }
        }
        if self.corners {
            self.find_crossings(model);
        }
        let mut cost = 0.0;
        for residual in &mut self.residuals {
            let weight = if self.corners { self.weights[residual.fact] } else { 1.0 };
            residual.value *= weight;
            residual.terms.iter_mut().for_each(|term| term.1 *= weight);
            cost += residual.value * residual.value;
        }
        if cost.is_finite() { cost } else { f64::MAX }
    }

    /// A neuron that switches inside an edge would bend it, so it is pushed out by the nearer end.
    fn find_crossings(&mut self, model: &Model) {
        let count = self.steepness.len();
        for &(ends, _) in &self.evidence.edges {
            let mut index = 0;
            for layer in 0..model.depth() {
                for neuron in 0..model.widths[layer + 1] {
                    let value = |end: usize| self.hidden[end / LANES * count + index][end % LANES];
                    let (from, to) = (value(ends[0]), value(ends[1]));
                    if from * to < 0.0 {
                        let (fact, value) =
                            if from.abs() < to.abs() { (ends[0], from) } else { (ends[1], to) };
                        let terms = [(neuron, CROSSING_WEIGHT), (0, 0.0)];
                        self.residuals.push(Residual {
                            fact,
                            value: CROSSING_WEIGHT * value,
                            layer,
                            terms,
                        });
                    }
                    index += 1;
                }
            }
        }
        self.work += work::crossings(count, self.evidence.edges.len());
    }

    /// Descends until the cost is below `goal`, stalls, or falls too slowly to get below `bar`.
    /// Returns the cost.
    pub fn descend(&mut self, model: &mut Model, steps: usize, goal: f64, bar: f64) -> f64 {
        model.normalise();
        let cost = self.cost(model);
        let damping = Damping::Adaptive(cost.clamp(FIRST_DAMPING.0, FIRST_DAMPING.1));
        descent::descend(self, (model, cost), damping, |this, _, costs| {
            let (taken, cost) = (costs.len() - 1, costs[costs.len() - 1]);
            let pace = cost / taken.checked_sub(2).map_or(f64::MAX, |earlier| costs[earlier]);
            let outlook = (0..HORIZON).fold(cost, |cost, _| cost * pace);
            let stall = |cost| if cost < PROMISING { LATE_STALL } else { STALL };
            let is_hopeless = descent::has_stalled(costs, stall) || outlook > bar;
            this.is_curved = cost < CURVED;
            taken < steps && cost > goal && !is_hopeless && this.work <= this.limit
        })
    }

    /// Takes back what the curvature added to the residuals in the last step.
    fn correct(&mut self, trial: &mut Model) {
        let pass = &mut self.passes[usize::from(trial.loose)];
        let before = self.system.values.clone();
        let blocks = self.unmet.chunks_exact(trial.columns(0)).zip(self.linear.chunks(LANES));
        for (block, (points, residuals)) in blocks.enumerate() {
            trial.evaluate(points, pass);
            for (lane, residual) in residuals.iter().enumerate() {
                self.system.values[block * LANES + lane] =
                    residual.value + residual.sum(pass, lane);
            }
        }
        self.work += work::correction(self.linear.len(), trial.parameters.len());
        trial.moved(|unknowns| self.system.again(unknowns, &mut self.work));
        self.system.values = before;
    }
}

impl Problem for Descent<'_> {
    type Guess = Model;

    fn step(&mut self, model: &Model, trial: &mut Model, damping: f64) -> Option<f64> {
        trial.parameters.copy_from_slice(&model.parameters);
        trial.leaks.clone_from(&model.leaks);
        trial.moved(|unknowns| self.system.step(damping, unknowns, &mut self.work))?;
        if self.is_curved {
            self.correct(trial);
        }
        trial.normalise();
        Some(self.cost(trial))
    }

    /// The residuals must be those of `model`.
    fn linearise(&mut self, model: &Model) {
        let (system, pass) = (&mut self.system, &mut self.passes[usize::from(model.loose)]);
        let count = self.residuals.len().next_multiple_of(TILE);
        system.values.clear();
        self.linear.clear();
        system.values.extend(self.residuals.iter().map(|residual| residual.value));
        system.values.resize(count, 0.0);
        system.derivatives.resize(count * model.unknowns(), 0.0);
        pack(self.residuals.iter().map(|r| &self.evidence.facts[r.fact].0), &mut self.unmet);
        let blocks = self.unmet.chunks_exact(model.columns(0)).zip(self.residuals.chunks(LANES));
        for (block, (points, residuals)) in blocks.enumerate() {
            model.evaluate(points, pass);
            pass.effects.iter_mut().for_each(|effects| effects.fill([0.0; LANES]));
            for (lane, residual) in residuals.iter().enumerate() {
                self.linear.push(Residual {
                    value: residual.value - residual.sum(pass, lane),
                    ..*residual
                });
                for (neuron, factor) in residual.terms {
                    pass.effects[residual.layer][neuron][lane] += factor;
                }
            }
            model.backward(pass, &[]);
            let mut start = block * LANES;
            let mut store = |derivatives: Lanes| {
                let target = &mut system.derivatives[start..];
                target[..TILE].copy_from_slice(&derivatives[..TILE]);
                if residuals.len() > TILE {
                    target[TILE..LANES].copy_from_slice(&derivatives[TILE..]);
                }
                start += count;
            };
            for (effects, inputs) in pass.effects.iter().zip(&pass.inputs) {
                for effect in effects {
                    for input in inputs {
                        store(from_fn(|lane| effect[lane] * input[lane]));
                    }
                }
            }
            model.by_leaks(pass, store);
        }
        self.work += work::derivatives(count, model.parameters.len()) + system.prepare();
    }
}

fn measure_steepness(model: &Model, pass: &mut Pass, steepness: &mut [Lanes]) {
    steepness.fill([0.0; LANES]);
    for axis in 0..model.widths[0] {
        model.slopes(pass, axis);
        for (sum, slope) in steepness.iter_mut().zip(pass.effects.iter().flatten()) {
            *sum = from_fn(|lane| sum[lane] + slope[lane] * slope[lane]);
        }
    }
}

fn nearest_neuron(pass: &Pass, steepness: &[Lanes], fact: usize) -> Option<Residual> {
    let (lane, mut steepness) = (fact % LANES, steepness.iter());
    let (mut nearest, mut least) = (None, f64::MAX);
    for (layer, values) in pass.values.iter().enumerate() {
        for (neuron, (value, square)) in values.iter().zip(&mut steepness).enumerate() {
            let (value, square) = (value[lane], square[lane]);
            if square > FLAT && value * value < least * square {
                (nearest, least) = (Some((layer, neuron, value, square)), value * value / square);
            }
        }
    }
    nearest.map(|(layer, neuron, value, square)| {
        let factor = CORNER_WEIGHT / square.sqrt();
        Residual { fact, value: value * factor, layer, terms: [(neuron, factor), (0, 0.0)] }
    })
}
