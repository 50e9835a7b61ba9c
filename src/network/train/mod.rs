//! Trains a victim on labelled inputs. One seed gives the same bits on every platform.
//!
//! - Loss: Cross-entropy. A single output competes with a constant zero.
//! - Steps: Adam on batches of 64, with slight weight decay and a rate that falls along a cosine.
//! - Start: Each neuron gets a random direction, and switches among the samples.
//! - Dead neurons: Placed anew every 100 steps, for the first two thirds of the run.
//! - Up to 16 inputs: Inputs are centred and scaled, which the first layer absorbs. Six starts get
//!   a short trial, and the best is run.
//! - Wider inputs: Stored without their zeros, to save memory. They should be of about size 1.

pub(crate) mod adam;
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, reason = "only the page paints"))]
pub(crate) mod painting;
mod samples;

use std::f64::consts::PI;

use itertools::Itertools;
use nalgebra::{DMatrix, DVector};

use super::packed::Packed;
use super::{Label, Network, Shape};
use crate::math::random::{self, Rng, Stream};
use crate::text::{Message, say};
use adam::{Adam, BATCH, Pace, Tuning};
pub use samples::Samples;

/// The MNIST victims that the page ships were trained so, and a seed must go on giving their bits.
const TUNING: Tuning<f64> = Tuning {
    memory: 0.99,
    epsilon: 1e-8,
    hopeless: f64::INFINITY,
    is_rate_relative: false,
    decays_biases: false,
};
/// Inputs up to this wide are centred and scaled. Wider ones keep their zeros, and so take little memory.
const NARROW: usize = 16;
/// Samples on which a neuron is placed, or found idle.
const POLLED_SAMPLES: usize = 256;
/// Idle neurons are revived this often, until the last third of the steps.
const REVIVE_EVERY: usize = 100;
/// Narrow networks end where their start leads them, so this many starts compete.
const STARTS: usize = 6;
/// Each start gets one step for this many of the real run.
const TRIAL_SHARE: usize = 10;
/// The peak rate and the weight decay for narrow inputs.
const NARROW_PACE: (f64, f64) = (0.04, 0.002);
/// A wide neuron has many weights that few samples reach. Decay clears them of their random start.
const WIDE_PACE: (f64, f64) = (0.004, 0.2);

/// Why a network cannot be trained on some samples.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
#[error("{}", self.message())]
pub enum TrainError {
    Width { found: usize, wanted: usize },
    Value(f64),
    Label { label: Label, classes: usize },
    OneLabel,
}

impl TrainError {
    /// The cause, in no language yet.
    pub fn message(&self) -> Message {
        match self {
            Self::Width { found, wanted } => say!("samples.width", found, wanted),
            Self::Value(value) => say!("samples.value", value = format!("{value:e}")),
            Self::Label { label, classes } => say!("samples.label", label, classes),
            Self::OneLabel => say!("samples.one-label"),
        }
    }
}

/// A network that learns one mini-batch at a time: Adam on the cross-entropy, at a falling rate.
pub struct Trainer {
    samples: Samples,
    /// The mean and spread that were taken out of narrow samples.
    frame: Option<(Vec<f64>, f64)>,
    adam: Adam<f64>,
    /// Those of the batch in `adam`.
    labels: [Label; BATCH],
    rng: Rng,
    taken: usize,
    steps: usize,
}

impl Trainer {
    /// Prepares a run of `steps` mini-batches of 64 samples.
    pub fn new(
        shape: &Shape,
        mut samples: Samples,
        steps: usize,
        seed: u64,
    ) -> Result<Self, TrainError> {
        let classes = shape.classes();
        if samples.width != shape.inputs() {
            return Err(TrainError::Width { found: samples.width, wanted: shape.inputs() });
        }
        if let Some(&label) = samples.labels.iter().find(|&&label| label >= classes) {
            return Err(TrainError::Label { label, classes });
        }
        if samples.labels.iter().all(|&label| label == samples.labels[0]) {
            return Err(TrainError::OneLabel);
        }
        let frame = (samples.width <= NARROW).then(|| samples.standardise());
        let mut rng = random::seeded(seed, Stream::Training);
        let mut model = Packed::of(&Network::gaussian(shape, &mut rng));
        model.is_bias_first = true;
        let (adam, labels) = (Adam::new(model, Vec::new(), TUNING), [0; BATCH]);
        let mut trainer = Self { samples, frame, adam, labels, rng, taken: 0, steps };
        trainer.start();
        if trainer.frame.is_some() {
            trainer.choose_start();
        }
        Ok(trainer)
    }

    /// Takes up to `count` more steps, and returns how many of the run are left.
    pub fn advance(&mut self, count: usize) -> usize {
        for _ in 0..count.min(self.steps - self.taken) {
            self.step();
        }
        self.steps - self.taken
    }

    /// The network as it is now.
    pub fn network(&self) -> Network {
        let network = self.adam.model.network();
        let Some((mean, spread)) = &self.frame else { return network };
        let basis = DMatrix::identity(mean.len(), mean.len()) / *spread;
        network.on_slice(&(DVector::from_column_slice(mean) / -*spread), &basis)
    }

    /// The share of the samples that it labels rightly.
    pub fn accuracy(&self) -> f64 {
        self.samples.accuracy(&self.adam.model.network())
    }

    fn step(&mut self) {
        let progress = self.taken as f64 / self.steps as f64;
        if self.taken % REVIVE_EVERY == REVIVE_EVERY - 1 && progress < 2.0 / 3.0 {
            self.revive();
        }
        self.deal();
        let (peak, decay) = if self.frame.is_some() { NARROW_PACE } else { WIDE_PACE };
        let rate = peak * (0.51 + 0.49 * libm::cos(PI * progress));
        self.adam.learn(&self.labels, Pace { rate, decay, gain: 1.0 });
        self.taken += 1;
    }

    /// Fills the batch with random samples.
    fn deal(&mut self) {
        let rows = self.adam.inputs();
        rows.fill([0.0; BATCH]);
        rows[self.samples.width] = [1.0; BATCH];
        for (lane, label) in self.labels.iter_mut().enumerate() {
            let index = random::index(&mut self.rng, self.samples.len());
            self.samples.input(index).for_each(|(axis, value)| rows[axis][lane] = value);
            *label = self.samples.labels[index];
        }
    }

    /// Fresh weights, with every neuron switching among the samples.
    fn start(&mut self) {
        let (widths, last) = (self.adam.model.widths.clone(), self.adam.model.depth());
        for depth in 0..last {
            (0..widths[depth + 1]).for_each(|row| self.place(depth, row));
        }
        let mut model = self.adam.model.clone();
        for (column, row) in itertools::iproduct!(0..=widths[last], 0..widths[last + 1]) {
            let is_bias = column == widths[last];
            model.row_mut(last, row)[column] =
                if is_bias { 0.0 } else { 0.05 * random::normal(&mut self.rng) };
        }
        (self.adam, self.taken) = (Adam::new(model, Vec::new(), TUNING), 0);
    }

    /// Gives each of several starts a short trial, and goes back to the one that did best.
    fn choose_start(&mut self) {
        let trial = self.steps / TRIAL_SHARE;
        let mut best = (f64::INFINITY, self.adam.model.clone(), self.rng.clone());
        for _ in 0..STARTS {
            let (model, rng, mut loss) = (self.adam.model.clone(), self.rng.clone(), 0.0);
            self.advance(trial - trial / 4);
            for _ in 0..trial / 4 {
                self.step();
                loss += self.adam.loss(&self.labels);
            }
            if loss < best.0 {
                best = (loss, model, rng);
            }
            self.start();
        }
        (_, self.adam.model, self.rng) = best;
    }

    /// By layer and neuron, its values on some random samples.
    fn poll(&mut self) -> Vec<Vec<Vec<f64>>> {
        let widths = &self.adam.model.widths[1..];
        let mut all: Vec<_> = widths.iter().map(|&width| vec![Vec::new(); width]).collect();
        for _ in 0..POLLED_SAMPLES / BATCH {
            self.deal();
            self.adam.forward();
            let batch = self.adam.pass.values.iter().flatten();
            all.iter_mut().flatten().zip(batch).for_each(|(values, more)| values.extend(more));
        }
        all
    }

    /// Gives a neuron a random direction, values of spread 1, and a switch among the samples.
    fn place(&mut self, depth: usize, row: usize) {
        let inputs = self.adam.model.widths[depth];
        let direction = random::normals(&mut self.rng, inputs);
        self.adam.model.row_mut(depth, row).copy_from_slice(direction.push(0.0).as_slice());
        let mut values = self.poll().swap_remove(depth).swap_remove(row);
        let mean = values.iter().sum::<f64>() / POLLED_SAMPLES as f64;
        let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
        let spread = (squares / POLLED_SAMPLES as f64).sqrt().max(0.1);
        let rank = POLLED_SAMPLES / 5 + random::index(&mut self.rng, POLLED_SAMPLES * 3 / 5);
        let switch = *values.select_nth_unstable_by(rank, f64::total_cmp).1;
        // Off the sample itself, which may be one of many alike.
        let placed = (direction / spread).push(0.01 - switch / spread);
        self.adam.model.row_mut(depth, row).copy_from_slice(placed.as_slice());
    }

    /// Places dead neurons anew. They start with no say, so nothing that was learned is lost.
    fn revive(&mut self) {
        let polled = self.poll();
        for depth in 0..self.adam.model.depth() {
            let is_dead = |values: &Vec<f64>| !values.iter().any(|&value| value > 0.0);
            for row in polled[depth].iter().positions(is_dead) {
                self.place(depth, row);
                for next in 0..polled[depth + 1].len() {
                    self.adam.model.row_mut(depth + 1, next)[row] = 0.0;
                }
            }
        }
    }
}
