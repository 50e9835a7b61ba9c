//! Trains a victim on labelled inputs. One seed gives the same bits on every platform.

mod gradient;
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, reason = "only the page paints"))]
pub(crate) mod painting;
mod samples;

use std::f64::consts::PI;

use nalgebra::{DMatrix, DVector};

use super::{Label, Network, Shape};
use crate::math::random::{self, Rng, Stream};
use crate::text::{Message, say};
use gradient::Adam;
pub use samples::Samples;

const BATCH: usize = 64;
/// Inputs up to this wide are centred and scaled. Wider ones keep their zeros, and so their speed.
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
    network: Network,
    adam: Adam,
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
        let network = Network::gaussian(shape, &mut rng);
        let adam = Adam::new(&network);
        let mut trainer = Self { samples, frame, network, adam, rng, taken: 0, steps };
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
        let Some((mean, spread)) = &self.frame else { return self.network.clone() };
        let basis = DMatrix::identity(mean.len(), mean.len()) / *spread;
        self.network.on_slice(&(DVector::from_column_slice(mean) / -*spread), &basis)
    }

    /// The share of the samples that it labels rightly.
    pub fn accuracy(&self) -> f64 {
        self.samples.accuracy(&self.network)
    }

    /// Returns the batch's loss.
    fn step(&mut self) -> f64 {
        let progress = self.taken as f64 / self.steps as f64;
        if self.taken % REVIVE_EVERY == REVIVE_EVERY - 1 && progress < 2.0 / 3.0 {
            self.revive();
        }
        let mut loss = 0.0;
        for _ in 0..BATCH {
            let index = random::index(&mut self.rng, self.samples.len());
            loss += self.learn(index);
        }
        let (peak, decay) = if self.frame.is_some() { NARROW_PACE } else { WIDE_PACE };
        let rate = peak * (0.51 + 0.49 * libm::cos(PI * progress));
        self.adam.step(&mut self.network, rate, decay);
        self.taken += 1;
        loss
    }

    fn learn(&mut self, index: usize) -> f64 {
        self.adam.add(&self.network, self.samples.input(index), self.samples.labels[index])
    }

    /// Fresh weights, with every neuron switching among the samples.
    fn start(&mut self) {
        let shape = self.network.shape();
        for (depth, &width) in shape.hidden().iter().enumerate() {
            (0..width).for_each(|row| self.place(depth, row));
        }
        let last = &mut self.network.layers[shape.hidden().len()];
        last.weight.apply(|weight| *weight = 0.05 * random::normal(&mut self.rng));
        last.bias.fill(0.0);
        (self.adam, self.taken) = (Adam::new(&self.network), 0);
    }

    /// Gives each of several starts a short trial, and goes back to the one that did best.
    fn choose_start(&mut self) {
        let trial = self.steps / TRIAL_SHARE;
        let mut best = (f64::INFINITY, self.network.clone(), self.rng.clone());
        for _ in 0..STARTS {
            let (network, rng) = (self.network.clone(), self.rng.clone());
            self.advance(trial - trial / 4);
            let loss: f64 = (0..trial / 4).map(|_| self.step()).sum();
            if loss < best.0 {
                best = (loss, network, rng);
            }
            self.start();
        }
        (_, self.network, self.rng) = best;
    }

    /// A neuron's value on each of some random samples.
    fn poll(&mut self, depth: usize, row: usize) -> Vec<f64> {
        let value = |_| {
            let index = random::index(&mut self.rng, self.samples.len());
            self.adam.forward(&self.network, self.samples.input(index))[depth][row]
        };
        (0..POLLED_SAMPLES).map(value).collect()
    }

    /// Gives a neuron a random direction, values of spread 1, and a switch among the samples.
    fn place(&mut self, depth: usize, row: usize) {
        let layer = &mut self.network.layers[depth];
        layer.weight.row_mut(row).apply(|weight| *weight = random::normal(&mut self.rng));
        layer.bias[row] = 0.0;
        let mut values = self.poll(depth, row);
        let mean = values.iter().sum::<f64>() / POLLED_SAMPLES as f64;
        let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
        let spread = (squares / POLLED_SAMPLES as f64).sqrt().max(0.1);
        let rank = POLLED_SAMPLES / 5 + random::index(&mut self.rng, POLLED_SAMPLES * 3 / 5);
        let switch = *values.select_nth_unstable_by(rank, f64::total_cmp).1;
        let layer = &mut self.network.layers[depth];
        layer.weight.row_mut(row).apply(|weight| *weight /= spread);
        // Off the sample itself, which may be one of many alike.
        layer.bias[row] = 0.01 - switch / spread;
    }

    /// Places dead neurons anew. They start with no say, so nothing that was learned is lost.
    fn revive(&mut self) {
        let mut alive: Vec<_> =
            self.network.shape().hidden().iter().map(|&width| vec![false; width]).collect();
        for _ in 0..POLLED_SAMPLES {
            let index = random::index(&mut self.rng, self.samples.len());
            let values = self.adam.forward(&self.network, self.samples.input(index));
            for (alive, values) in alive.iter_mut().zip(values) {
                gradient::active(values).for_each(|(row, _)| alive[row] = true);
            }
        }
        for (depth, alive) in alive.iter().enumerate() {
            for row in (0..alive.len()).filter(|&row| !alive[row]) {
                self.place(depth, row);
                self.network.layers[depth + 1].weight.column_mut(row).fill(0.0);
            }
        }
    }
}
