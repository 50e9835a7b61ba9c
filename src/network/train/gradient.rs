//! The gradient of the cross-entropy, and Adam (Kingma and Ba, 2015) to follow it.

use crate::network::{Label, Layer, Network};

const MOMENTUM: f64 = 0.9;
const MEMORY: f64 = 0.99;
const EPSILON: f64 = 1e-8;

/// One value per parameter.
fn zeros(network: &Network) -> Vec<Layer> {
    let zero = |layer: &Layer| Layer::relu(&layer.weight * 0.0, &layer.bias * 0.0);
    network.layers.iter().map(zero).collect()
}

/// `to += factor · column`.
fn add(to: &mut [f64], factor: f64, column: &[f64]) {
    to.iter_mut().zip(column).for_each(|(to, value)| *to += factor * value);
}

/// Sums gradients sample by sample, and then takes a step. A zero input or a neuron that is off
/// costs nothing.
pub(super) struct Adam {
    sum: Vec<Layer>,
    mean: Vec<Layer>,
    square: Vec<Layer>,
    /// The latest sample's values before each ReLU.
    values: Vec<Vec<f64>>,
    errors: Vec<Vec<f64>>,
    /// What is left of the zeros that `mean` and `square` began with.
    left: (f64, f64),
}

impl Adam {
    pub fn new(network: &Network) -> Self {
        let values: Vec<_> = network.layers.iter().map(|l| vec![0.0; l.outputs()]).collect();
        let [sum, mean, square] = [(); 3].map(|()| zeros(network));
        Self { sum, mean, square, errors: values.clone(), values, left: (1.0, 1.0) }
    }

    /// Every layer's values before its ReLU.
    pub fn forward(
        &mut self,
        network: &Network,
        input: impl Iterator<Item = (usize, f64)> + Clone,
    ) -> &[Vec<f64>] {
        for (depth, Layer { weight, bias, .. }) in network.layers.iter().enumerate() {
            let (before, after) = self.values.split_at_mut(depth);
            let values = &mut after[0];
            values.copy_from_slice(bias.as_slice());
            let take = |(axis, x)| add(values, x, &weight.as_slice()[axis * bias.len()..]);
            match before.last() {
                None => input.clone().for_each(take),
                Some(before) => active(before).for_each(take),
            }
        }
        &self.values
    }

    /// Adds one sample's gradient, and returns its loss.
    pub fn add(
        &mut self,
        network: &Network,
        input: impl Iterator<Item = (usize, f64)> + Clone,
        label: Label,
    ) -> f64 {
        self.forward(network, input.clone());
        let last = network.layers.len() - 1;
        let loss = cross_entropy(&self.values[last], label, &mut self.errors[last]);
        for depth in (0..=last).rev() {
            let (before, after) = self.errors.split_at_mut(depth);
            let (errors, Layer { weight, bias, .. }) = (&after[0], &mut self.sum[depth]);
            add(bias.as_mut_slice(), 1.0, errors);
            let take =
                |(axis, x)| add(&mut weight.as_mut_slice()[axis * errors.len()..], x, errors);
            let Some(before) = before.last_mut() else {
                input.for_each(take);
                break;
            };
            active(&self.values[depth - 1]).for_each(take);
            before.fill(0.0);
            for (axis, _) in active(&self.values[depth - 1]) {
                let column = &network.layers[depth].weight.as_slice()[axis * errors.len()..];
                before[axis] = column.iter().zip(errors).map(|(w, error)| w * error).sum();
            }
        }
        loss
    }

    /// Follows the gradients added since the last step. Weights also shrink by `rate · decay`.
    pub fn step(&mut self, network: &mut Network, rate: f64, decay: f64) {
        self.left = (self.left.0 * MOMENTUM, self.left.1 * MEMORY);
        let stride = rate * (1.0 - self.left.1).sqrt() / (1.0 - self.left.0);
        let update = |[values, sums, means, squares]: [&mut [f64]; 4], keep: f64| {
            for (value, sum, mean, square) in itertools::izip!(values, sums, means, squares) {
                // An input that is always zero would otherwise decay into slow subnormal numbers.
                let kept = if mean.abs() < 1e-100 { 0.0 } else { *mean };
                *mean = MOMENTUM * kept + (1.0 - MOMENTUM) * *sum;
                *square = (MEMORY * *square + (1.0 - MEMORY) * *sum * *sum).max(1e-100);
                *value = keep * *value - stride * *mean / (square.sqrt() + EPSILON);
                *sum = 0.0;
            }
        };
        for depth in 0..network.layers.len() {
            let mut all = [&mut network.layers, &mut self.sum, &mut self.mean, &mut self.square]
                .map(|layers| &mut layers[depth]);
            update(all.each_mut().map(|layer| layer.weight.as_mut_slice()), 1.0 - rate * decay);
            update(all.map(|layer| layer.bias.as_mut_slice()), 1.0);
        }
    }
}

pub(super) fn active(values: &[f64]) -> impl Iterator<Item = (usize, f64)> + Clone {
    values.iter().copied().enumerate().filter(|&(_, value)| value > 0.0)
}

/// The loss, with its gradient in `errors`. A single output competes with a constant zero.
fn cross_entropy(outputs: &[f64], label: Label, errors: &mut [f64]) -> f64 {
    let (rival, wanted) = match outputs.len() {
        1 => (0.0, (label == 1).then_some(0)),
        _ => (f64::NEG_INFINITY, Some(label)),
    };
    let top = outputs.iter().copied().fold(rival, f64::max);
    errors.iter_mut().zip(outputs).for_each(|(error, output)| *error = libm::exp(output - top));
    let total = errors.iter().sum::<f64>() + libm::exp(rival - top);
    errors.iter_mut().for_each(|error| *error /= total);
    if let Some(wanted) = wanted {
        errors[wanted] -= 1.0;
    }
    top + libm::log(total) - wanted.map_or(0.0, |wanted| outputs[wanted])
}
