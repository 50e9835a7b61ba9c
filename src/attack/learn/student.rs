//! The network that is being trained, in float32 and a batch at a time.
//!
//! A neuron's values on a batch lie side by side, so every inner loop runs in SIMD registers
//! whatever the widths are. Sums keep a fixed order, so a seed gives the same bits everywhere.
//!
//! A ReLU network is homogeneous in its input and the 1 that its biases multiply. Both are divided
//! by the input's size here, so that inputs near and far count alike.

use nalgebra::{DMatrix, DVector};
use wide::f32x4;

use crate::network::{Layer, Network};

pub(super) const BATCH: usize = 64;
/// One quantity, for each input of a batch.
pub(super) type Row = [f32; BATCH];

/// SIMD registers that hold sums at once.
const REGISTERS: usize = 8;
const MOMENTUM: f32 = 0.9;
const MEMORY: f32 = 0.995;
/// Smaller numbers are dropped before they can decay into slow subnormal ones.
const TINY: f32 = 1e-12;
/// A label that trails by more than this has no probability worth its `exp`.
const HOPELESS: f32 = -12.0;

/// How to take a step.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    /// Adam's rate, as a share of a usual weight.
    pub rate: f32,
    /// Weights shrink by this times the rate.
    pub decay: f32,
    /// Scores are multiplied by this before the softmax.
    pub gain: f32,
}

struct Dense {
    /// Row by row, each with its bias last.
    weights: Vec<f32>,
    /// Adam's running means of each gradient and of its square (Kingma and Ba, 2015).
    mean: Vec<f32>,
    square: Vec<f32>,
    /// So many rows at the start are known, and stay as they are.
    frozen: usize,
}

pub(super) struct Student {
    layers: Vec<Dense>,
    /// Each layer's inputs and then the scores, with the biases' input last.
    values: Vec<Vec<Row>>,
    /// The loss's derivatives by each layer's values before their ReLU.
    errors: Vec<Vec<Row>>,
    gradient: Vec<f32>,
    /// What is left of the zeros that Adam's means began with.
    left: (f32, f32),
}

impl Student {
    /// The first `frozen[k]` neurons of layer k read only frozen neurons, and are not trained.
    pub fn new(network: &Network, frozen: &[usize]) -> Self {
        let dense = |(depth, Layer { weight, bias, .. }): (usize, &Layer)| {
            let mut weights = Vec::new();
            for (row, bias) in weight.row_iter().zip(bias) {
                weights.extend(row.iter().chain([bias]).map(|&value| value as f32));
            }
            let (mean, square) = (vec![0.0; weights.len()], vec![0.0; weights.len()]);
            Dense { weights, mean, square, frozen: frozen.get(depth).copied().unwrap_or(0) }
        };
        let shape = network.shape();
        let rows = |count: usize| vec![[0.0; BATCH]; count];
        Self {
            layers: network.layers.iter().enumerate().map(dense).collect(),
            values: shape.widths().iter().map(|&width| rows(width + 1)).collect(),
            errors: shape.widths()[1..].iter().map(|&width| rows(width)).collect(),
            gradient: Vec::new(),
            left: (1.0, 1.0),
        }
    }

    pub fn network(&self) -> Network {
        let layer = |(dense, inputs): (&Dense, &Vec<Row>)| {
            let (stride, outputs) = (inputs.len(), dense.weights.len() / inputs.len());
            let entry = |row: usize, column: usize| f64::from(dense.weights[row * stride + column]);
            Layer::relu(
                DMatrix::from_fn(outputs, stride - 1, entry),
                DVector::from_fn(outputs, |row, _| entry(row, stride - 1)),
            )
        };
        Network { layers: self.layers.iter().zip(&self.values).map(layer).collect() }
    }

    pub fn parameters(&self) -> usize {
        self.layers.iter().map(|layer| layer.weights.len()).sum()
    }

    /// The batch: a row per coordinate, and then the biases' input.
    pub fn inputs(&mut self) -> &mut [Row] {
        &mut self.values[0]
    }

    fn forward(&mut self) {
        let ones = self.values[0][self.values[0].len() - 1];
        for (depth, Dense { weights, .. }) in self.layers.iter().enumerate() {
            let [inputs, outputs, later @ ..] = &mut self.values[depth..] else { return };
            let floor = if later.is_empty() { f32::MIN } else { 0.0 };
            for (output, row) in outputs.iter_mut().zip(weights.chunks_exact(inputs.len())) {
                combine(output, inputs, row.iter());
                output.iter_mut().for_each(|value| *value = larger(*value, floor));
            }
            outputs[weights.len() / inputs.len()] = ones;
        }
    }

    fn scores(&self) -> &[Row] {
        &self.values[self.layers.len()][..self.errors[self.layers.len() - 1].len()]
    }

    /// Each input's label, and by how much that beats the next best.
    pub fn predict(&mut self) -> ([u8; BATCH], Row) {
        self.forward();
        if let [only] = self.scores() {
            return (only.map(|score| u8::from(score > 0.0)), only.map(f32::abs));
        }
        let (mut labels, mut best, mut next) = ([0; BATCH], [f32::MIN; BATCH], [f32::MIN; BATCH]);
        for (scores, label) in self.scores().iter().zip(0..) {
            for (lane, &score) in scores.iter().enumerate() {
                let leads = score > best[lane];
                next[lane] = if leads { best[lane] } else { larger(score, next[lane]) };
                labels[lane] = if leads { label } else { labels[lane] };
                best[lane] = larger(score, best[lane]);
            }
        }
        (labels, std::array::from_fn(|lane| best[lane] - next[lane]))
    }

    /// One step of Adam on the batch's cross-entropy.
    pub fn learn(&mut self, labels: &[u8; BATCH], Pace { rate, decay, gain }: Pace) {
        self.forward();
        let last = self.layers.len() - 1;
        softmax_errors(&self.values[last + 1], labels, gain, &mut self.errors[last]);
        self.left = (flushed(self.left.0 * MOMENTUM), flushed(self.left.1 * MEMORY));
        let unbiased = rate * (1.0 - self.left.1).sqrt() / (1.0 - self.left.0);
        for depth in (0..=last).rev() {
            let (earlier, [errors, ..]) = self.errors.split_at_mut(depth) else { return };
            let (layer, inputs) = (&self.layers[depth], &self.values[depth]);
            let (errors, start) = (&errors[layer.frozen..], layer.frozen * inputs.len());
            if let Some(earlier) = earlier.last_mut() {
                let free = earlier.iter_mut().zip(inputs).enumerate();
                for (neuron, (error, values)) in free.skip(self.layers[depth - 1].frozen) {
                    let column = layer.weights[start + neuron..].iter().step_by(inputs.len());
                    combine(error, errors, column);
                    for (error, &value) in error.iter_mut().zip(values) {
                        *error = if value > 0.0 { *error } else { 0.0 };
                    }
                }
            }
            self.gradient.clear();
            for error in errors {
                self.gradient.extend(inputs.iter().map(|values| dot(error, values)));
            }
            let Dense { weights, mean, square, .. } = &mut self.layers[depth];
            let (stride, keep) = (unbiased / (inputs.len() as f32).sqrt(), 1.0 - rate * decay);
            let moments = mean[start..].iter_mut().zip(&mut square[start..]);
            for ((weight, &slope), (mean, square)) in
                weights[start..].iter_mut().zip(&self.gradient).zip(moments)
            {
                let slope = flushed(slope);
                *mean = flushed(MOMENTUM * *mean + (1.0 - MOMENTUM) * slope);
                *square = larger(MEMORY * *square + (1.0 - MEMORY) * slope * slope, TINY);
                *weight = flushed(keep * *weight - stride * *mean / square.sqrt());
            }
        }
    }
}

/// One instruction, where `f32::max` also has to care for NaN.
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

fn flushed(value: f32) -> f32 {
    if value.abs() < TINY { 0.0 } else { value }
}

fn quads(row: &Row) -> &[[f32; 4]] {
    row.as_chunks().0
}

/// `sum` = Σ factor · row.
fn combine<'a>(sum: &mut Row, rows: &[Row], factors: impl Iterator<Item = &'a f32> + Clone) {
    for (part, sum) in sum.as_chunks_mut::<4>().0.chunks_exact_mut(REGISTERS).enumerate() {
        let mut sums = [f32x4::ZERO; REGISTERS];
        for (row, &factor) in rows.iter().zip(factors.clone()) {
            let (quads, factor) = (&quads(row)[part * REGISTERS..], f32x4::splat(factor));
            for index in 0..REGISTERS {
                sums[index] += factor * f32x4::new(quads[index]);
            }
        }
        sum.copy_from_slice(&sums.map(f32x4::to_array));
    }
}

fn dot(a: &Row, b: &Row) -> f32 {
    let term = |index: usize| f32x4::new(quads(a)[index]) * f32x4::new(quads(b)[index]);
    let four = |at: usize| (term(at) + term(at + 1)) + (term(at + 2) + term(at + 3));
    // Not `reduce_add`, whose order depends on the platform.
    let [p, q, r, s] = ((four(0) + four(4)) + (four(8) + four(12))).to_array();
    (p + r) + (q + s)
}

/// The cross-entropy's derivatives by `gain` times the scores. A lone score competes with zero.
fn softmax_errors(scores: &[Row], labels: &[u8; BATCH], gain: f32, errors: &mut [Row]) {
    let (scores, is_lone) = (&scores[..errors.len()], errors.len() == 1);
    let exp = |lead: f32| match gain * lead {
        0.0 => 1.0,
        ..HOPELESS => 0.0,
        power => libm::expf(power),
    };
    for (lane, &label) in labels.iter().enumerate() {
        let rival = if is_lone { 0.0 } else { f32::MIN };
        let top = scores.iter().fold(rival, |top, row| larger(row[lane], top));
        let mut total = exp(rival - top);
        for (error, row) in errors.iter_mut().zip(scores) {
            error[lane] = exp(row[lane] - top);
            total += error[lane];
        }
        for (error, scored) in errors.iter_mut().zip(u8::from(is_lone)..) {
            error[lane] = error[lane] / total - f32::from(scored == label);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::{self, Stream};
    use crate::network::labels::{rival, scored_by};

    /// A student of `network` with a random batch, each of whose inputs has a size of 2.
    fn with_batch(network: &Network, frozen: &[usize]) -> (Student, Vec<Vec<f64>>) {
        let (mut student, mut rng) =
            (Student::new(network, frozen), random::seeded(0, Stream::Audit));
        let mut draw = |lane: usize| {
            let input = random::normals(&mut rng, network.shape().inputs());
            for (row, value) in student.inputs().iter_mut().zip(&input.push(1.0)) {
                row[lane] = (value / 2.0) as f32;
            }
            input.as_slice().to_vec()
        };
        let inputs = (0..BATCH).map(&mut draw).collect();
        (student, inputs)
    }

    #[test]
    fn labels_and_margins_are_those_of_the_network() {
        for shape in ["3-1", "2-5-1", "7-9-6-4"] {
            let network = Network::random(&shape.parse().unwrap(), 1);
            let (mut student, inputs) = with_batch(&network, &[]);
            let (labels, margins) = student.predict();
            for (lane, input) in inputs.iter().enumerate() {
                let label = student.network().label(input);
                assert_eq!(usize::from(labels[lane]), label);
                let margin = rival(&network.outputs(input), label).1;
                assert!((2.0 * f64::from(margins[lane]) - margin).abs() < 1e-4, "{shape}");
            }
        }
    }

    /// Adam's first step moves each weight by the rate, against the sign of its gradient.
    #[test]
    fn a_step_follows_the_gradient_and_leaves_frozen_neurons_alone() {
        for shape in ["3-6-5-1", "4-7-6-3"] {
            let mut network = Network::random(&shape.parse().unwrap(), 2);
            network.layers[1].weight.view_range_mut(..1, 2..).fill(0.0);
            let (mut student, inputs) = with_batch(&network, &[2, 1]);
            let (before, classes) = (student.network(), network.shape().classes());
            let labels: [u8; BATCH] = std::array::from_fn(|lane| (lane % classes) as u8);
            let loss = |network: &Network| -> f64 {
                let each = inputs.iter().zip(labels).map(|(input, label)| {
                    let (outputs, mut odds) = (network.outputs(input), vec![1.0; classes]);
                    for (output, score) in outputs.iter().enumerate() {
                        odds[scored_by(output, outputs.len())] = libm::exp(1.5 * score);
                    }
                    libm::log(odds.iter().sum::<f64>() / odds[usize::from(label)])
                });
                each.sum()
            };
            student.learn(&labels, Pace { rate: 0.01, decay: 0.0, gain: 3.0 });
            for (depth, frozen) in [2, 1, 0].into_iter().enumerate() {
                let moved = &student.network().layers[depth].weight - &before.layers[depth].weight;
                for (index, step) in moved.iter().enumerate() {
                    let (mut nudged, row, column) =
                        (before.clone(), index % moved.nrows(), index / moved.nrows());
                    nudged.layers[depth].weight[(row, column)] += 1e-6;
                    let slope = (loss(&nudged) - loss(&before)) / 1e-6;
                    match row < frozen {
                        true => assert_eq!(*step, 0.0),
                        false => assert!(slope.abs() < 1e-3 || step * slope < 0.0, "{shape}"),
                    }
                }
            }
        }
    }
}
