//! Adam (Kingma and Ba, 2015) on the cross-entropy, a batch at a time. It trains victims in f64,
//! and the attack's copies in f32.

use std::array::from_fn;

use itertools::izip;

use crate::math::lanes::Real;
use crate::network::Label;
use crate::network::labels::scored_by;
use crate::network::packed::{Packed, Pass};

pub(crate) const BATCH: usize = 64;
/// β₁, the share of the running mean of a gradient that a step keeps.
const MOMENTUM: f64 = 0.9;

/// What stays the same throughout a run.
#[derive(Clone, Copy)]
pub(crate) struct Tuning<T> {
    /// β₂, the share of the running mean of a gradient's square that a step keeps.
    pub memory: T,
    /// Added to the root of that mean.
    pub epsilon: T,
    /// A label that trails by more than this has no probability worth its `exp`.
    pub hopeless: T,
    /// Whether the rate is a share of a usual weight, 1/√inputs, and not a length.
    pub is_rate_relative: bool,
    pub decays_biases: bool,
}

/// How to take one step.
#[derive(Clone, Copy)]
pub(crate) struct Pace<T> {
    pub rate: T,
    /// Weights shrink by this times the rate.
    pub decay: T,
    /// Scores are multiplied by this before the softmax.
    pub gain: T,
}

pub(crate) struct Adam<T> {
    pub model: Packed<T>,
    pub pass: Pass<T, BATCH>,
    /// See [`Packed::backward`]. These neurons are not trained.
    frozen: Vec<usize>,
    tuning: Tuning<T>,
    /// For each parameter: the two running means, and 1 if it decays or else 0.
    mean: Vec<T>,
    square: Vec<T>,
    decays: Vec<T>,
    gradient: Vec<T>,
    /// What is left of the zeros that the two means began with.
    left: (T, T),
}

impl<T: Real> Adam<T> {
    pub fn new(model: Packed<T>, frozen: Vec<usize>, tuning: Tuning<T>) -> Self {
        let (zeros, one) = (vec![T::default(); model.parameters.len()], T::of(1.0));
        let mut decays = Vec::new();
        for layer in 0..=model.depth() {
            let mut row = vec![one; model.columns(layer) - 1];
            row.push(T::of(tuning.decays_biases.into()));
            decays.extend(row.repeat(model.widths[layer + 1]));
        }
        let (pass, mean, square, gradient) = (model.pass(), zeros.clone(), zeros.clone(), zeros);
        Self { model, pass, frozen, tuning, mean, square, decays, gradient, left: (one, one) }
    }

    /// The batch: a row per coordinate, and then one for t.
    pub fn inputs(&mut self) -> &mut [[T; BATCH]] {
        &mut self.pass.inputs[0]
    }

    /// The outputs for the batch, a row each.
    pub fn forward(&mut self) -> &[[T; BATCH]] {
        self.model.forward(&mut self.pass);
        &self.pass.values[self.model.depth()]
    }

    /// One step on the batch.
    pub fn learn(&mut self, labels: &[Label; BATCH], Pace { rate, decay, gain }: Pace<T>) {
        self.forward();
        self.set_errors(labels, gain);
        self.model.backward(&mut self.pass, &self.frozen);
        let (Tuning { memory, epsilon, .. }, one, momentum) =
            (self.tuning, T::of(1.0), T::of(MOMENTUM));
        self.left = ((self.left.0 * momentum).flushed(), (self.left.1 * memory).flushed());
        let unbiased = rate * (one - self.left.1).sqrt() / (one - self.left.0);
        for (layer, (errors, inputs)) in self.pass.effects.iter().zip(&self.pass.inputs).enumerate()
        {
            let first = self.frozen.get(layer).copied().unwrap_or(0);
            let gradient = &mut self.gradient[..(errors.len() - first) * inputs.len()];
            for (slopes, error) in gradient.chunks_exact_mut(inputs.len()).zip(&errors[first..]) {
                T::dots(slopes, error, inputs);
            }
            let fan_in = if self.tuning.is_rate_relative { inputs.len() } else { 1 };
            let stride = unbiased / T::of(fan_in as f64).sqrt();
            let start = self.model.range(layer, first..errors.len()).start;
            let (weights, decays) = (&mut self.model.parameters[start..], &self.decays[start..]);
            let (means, squares) = (&mut self.mean[start..], &mut self.square[start..]);
            for (&slope, weight, &decays, mean, square) in
                izip!(&*gradient, weights, decays, means, squares)
            {
                let (slope, keep) = (slope.flushed(), one - rate * decay * decays);
                *mean = (momentum * *mean + (one - momentum) * slope).flushed();
                *square = (memory * *square + (one - memory) * slope * slope).larger(T::TINY);
                *weight = (keep * *weight - stride * *mean / (square.sqrt() + epsilon)).flushed();
            }
        }
    }

    /// The cross-entropy of the last batch that went forward, at a gain of 1.
    pub fn loss(&self, labels: &[Label; BATCH]) -> f64 {
        let scores = &self.pass.values[self.model.depth()];
        let loss = |(lane, &label): (usize, &Label)| {
            let mut all = vec![0.0; scores.len().max(2)];
            for (output, row) in scores.iter().enumerate() {
                all[scored_by(output, scores.len())] = row[lane].into();
            }
            let top = all.iter().copied().fold(f64::MIN, f64::max);
            top + libm::log(all.iter().map(|score| libm::exp(score - top)).sum()) - all[label]
        };
        labels.iter().enumerate().map(loss).sum()
    }

    /// The cross-entropy's derivatives by `gain` times the scores. A lone score competes with zero.
    fn set_errors(&mut self, labels: &[Label; BATCH], gain: T) {
        let Some((errors, hidden)) = self.pass.effects.split_last_mut() else { return };
        hidden.iter_mut().for_each(|effects| effects.fill([T::default(); BATCH]));
        let (scores, zero, one) = (&self.pass.values[hidden.len()], T::default(), T::of(1.0));
        let hopeless = zero - self.tuning.hopeless;
        let exp = |lead: T| match gain * lead {
            power if power == zero => one,
            power if power < hopeless => zero,
            power => power.exp(),
        };
        let rival = if scores.len() == 1 { zero } else { T::of(f32::MIN.into()) };
        let top = scores
            .iter()
            .fold([rival; BATCH], |top, row| from_fn(|lane| row[lane].larger(top[lane])));
        let mut total =
            if scores.len() == 1 { top.map(|top| exp(rival - top)) } else { [zero; BATCH] };
        for (error, row) in errors.iter_mut().zip(scores) {
            *error = from_fn(|lane| exp(row[lane] - top[lane]));
            total = from_fn(|lane| total[lane] + error[lane]);
        }
        for (output, error) in errors.iter_mut().enumerate() {
            let scored = scored_by(output, scores.len());
            let wanted = |lane: usize| if labels[lane] == scored { one } else { zero };
            *error = from_fn(|lane| error[lane] / total[lane] - wanted(lane));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::{self, Stream};
    use crate::network::fixtures::balanced;

    /// Adam's first step moves each parameter by the rate, against the sign of its gradient.
    #[test]
    fn a_step_follows_the_gradient_and_leaves_frozen_neurons_alone() {
        let (memory, epsilon, hopeless) = (0.99, 0.0, f64::INFINITY);
        let tuning =
            Tuning { memory, epsilon, hopeless, is_rate_relative: false, decays_biases: false };
        for shape in ["3-6-5-1", "4-7-6-3"] {
            let (mut network, mut rng) = (balanced(shape, 2), random::seeded(0, Stream::Audit));
            network.layers[1].weight.view_range_mut(..1, 2..).fill(0.0);
            let before = Packed::<f64>::of(&network);
            let [mut adam, mut nudged] =
                [(); 2].map(|()| Adam::new(before.clone(), vec![2, 1], tuning));
            adam.inputs().as_flattened_mut().fill_with(|| random::normal(&mut rng));
            nudged.inputs().copy_from_slice(adam.inputs());
            let labels = from_fn(|lane| lane % network.shape().classes());
            adam.learn(&labels, Pace { rate: 0.01, decay: 0.0, gain: 1.0 });
            for (index, value) in before.parameters.iter().enumerate() {
                nudged.model = before.clone();
                nudged.model.parameters[index] += 1e-6;
                nudged.forward();
                let slope = (nudged.loss(&labels) - adam.loss(&labels)) / 1e-6;
                let step = adam.model.parameters[index] - value;
                if before.range(0, 0..2).contains(&index) || before.range(1, 0..1).contains(&index)
                {
                    assert_eq!(step, 0.0);
                } else if slope.abs() > 1e-3 {
                    assert!((step + 0.01 * slope.signum()).abs() < 1e-9, "{shape} {index}");
                }
            }
        }
    }
}
