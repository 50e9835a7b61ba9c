//! A network as one vector of parameters, with the passes that fitting needs.

use std::array::from_fn;
use std::ops::Range;

use nalgebra::{DMatrix, DVector};

use crate::network::{Layer, Network};

/// Points that go through a pass together, which keeps tiny layers in vector registers.
pub(super) const LANES: usize = 8;
pub(super) type Lanes = [f64; LANES];

/// Rows follow one another, layer by layer, each with its bias last. The bias multiplies the
/// point's last coordinate, t.
#[derive(Clone)]
pub(super) struct Model {
    pub widths: Vec<usize>,
    /// Whether later layers also take the input itself, just before t. Since relu(z) and relu(−z)
    /// differ by z, it then does not matter which way the first layer's neurons face.
    pub loose: bool,
    /// Where each layer's rows begin.
    starts: Vec<usize>,
    pub parameters: Vec<f64>,
}

/// The values at a few points, kept for the backward pass.
pub(super) struct Pass {
    /// What each layer takes in, with t last.
    pub inputs: Vec<Vec<Lanes>>,
    /// What each layer gives, before the ReLU.
    pub values: Vec<Vec<Lanes>>,
    /// Derivatives, by or of those values.
    pub effects: Vec<Vec<Lanes>>,
}

impl Model {
    pub fn zeros(widths: &[usize], loose: bool) -> Self {
        let mut model =
            Self { widths: widths.to_vec(), loose, starts: vec![0], parameters: Vec::new() };
        for (layer, outputs) in widths[1..].iter().enumerate() {
            model.starts.push(model.starts[layer] + model.columns(layer) * outputs);
        }
        model.parameters = vec![0.0; model.starts[widths.len() - 1]];
        model
    }

    /// The same rows, with weights from the input to later layers added as zeros or dropped.
    pub fn with_looseness(&self, loose: bool) -> Self {
        let mut model = Self::zeros(&self.widths, loose);
        for (layer, &inputs) in self.widths[..=self.depth()].iter().enumerate() {
            for neuron in 0..self.widths[layer + 1] {
                let (from, to) = (self.row(layer, neuron), model.row_mut(layer, neuron));
                to[..inputs].copy_from_slice(&from[..inputs]);
                to[to.len() - 1] = from[from.len() - 1];
            }
        }
        model
    }

    pub fn network(&self) -> Network {
        debug_assert!(!self.loose);
        let layer = |layer: usize| {
            let (inputs, outputs) = (self.widths[layer], self.widths[layer + 1]);
            Layer::relu(
                DMatrix::from_fn(outputs, inputs, |row, column| self.row(layer, row)[column]),
                DVector::from_fn(outputs, |row, _| self.row(layer, row)[inputs]),
            )
        };
        Network { layers: (0..=self.depth()).map(layer).collect() }
    }

    /// The number of hidden layers, which is also the index of the output layer.
    pub fn depth(&self) -> usize {
        self.widths.len() - 2
    }

    /// The length of a layer's rows.
    pub fn columns(&self, layer: usize) -> usize {
        self.widths[layer] + 1 + if self.loose && layer > 0 { self.widths[0] } else { 0 }
    }

    fn range(&self, layer: usize, neuron: usize) -> Range<usize> {
        let start = self.starts[layer] + neuron * self.columns(layer);
        start..start + self.columns(layer)
    }

    pub fn row(&self, layer: usize, neuron: usize) -> &[f64] {
        &self.parameters[self.range(layer, neuron)]
    }

    pub fn row_mut(&mut self, layer: usize, neuron: usize) -> &mut [f64] {
        let range = self.range(layer, neuron);
        &mut self.parameters[range]
    }

    /// Makes each hidden row a unit vector, and keeps the function.
    pub fn normalise(&mut self) {
        for layer in 0..self.depth() {
            for neuron in 0..self.widths[layer + 1] {
                let row = self.row_mut(layer, neuron);
                let length = dot(row, row).sqrt().max(1e-30);
                let factor = 1.0 / length;
                row.iter_mut().for_each(|value| *value *= factor);
                (0..self.widths[layer + 2])
                    .for_each(|next| self.row_mut(layer + 1, next)[neuron] *= length);
            }
        }
    }

    pub fn pass(&self) -> Pass {
        let zeros = |count: usize| vec![[0.0; LANES]; count];
        let values: Vec<_> = self.widths[1..].iter().map(|&width| zeros(width)).collect();
        let inputs = (0..=self.depth()).map(|layer| zeros(self.columns(layer))).collect();
        Pass { inputs, effects: values.clone(), values }
    }

    /// `points` holds one coordinate after another.
    pub fn forward(&self, points: &[Lanes], pass: &mut Pass) {
        pass.inputs[0].copy_from_slice(points);
        for layer in 0..=self.depth() {
            let (inputs, values) = (&pass.inputs[layer], &mut pass.values[layer]);
            let mut start = self.starts[layer];
            for value in values.iter_mut() {
                *value = combine(&self.parameters[start..], inputs);
                start += inputs.len();
            }
            if let Some(next) = pass.inputs.get_mut(layer + 1) {
                let (own, carried) = next.split_at_mut(values.len());
                own.iter_mut().zip(values).for_each(|(input, value)| *input = gate(value, value));
                carried.copy_from_slice(&points[points.len() - carried.len()..]);
            }
        }
    }

    /// After [`Model::forward`]: sets the hidden neurons' effects to their slopes along `axis`.
    pub fn slopes(&self, pass: &mut Pass, axis: usize) {
        for (neuron, slope) in pass.effects[0].iter_mut().enumerate() {
            *slope = [self.row(0, neuron)[axis]; LANES];
        }
        for layer in 1..self.depth() {
            let (before, after) = pass.effects.split_at_mut(layer);
            for (neuron, slope) in after[0].iter_mut().enumerate() {
                let row = self.row(layer, neuron);
                let mut sum =
                    [if self.loose { row[self.widths[layer] + axis] } else { 0.0 }; LANES];
                let earlier = before[layer - 1].iter().zip(&pass.values[layer - 1]);
                for (&weight, (slope, value)) in row.iter().zip(earlier) {
                    add(&mut sum, weight, &gate(slope, value));
                }
                *slope = sum;
            }
        }
    }

    /// After [`Model::forward`], with the effects set to the factors of a sum of values: makes
    /// them that sum's derivatives by each value.
    pub fn backward(&self, pass: &mut Pass) {
        for layer in (1..=self.depth()).rev() {
            let (before, after) = pass.effects.split_at_mut(layer);
            let earlier = before[layer - 1].iter_mut().zip(&pass.values[layer - 1]);
            for (neuron, (effect, value)) in earlier.enumerate() {
                let (mut sum, mut index) = ([0.0; LANES], self.starts[layer] + neuron);
                for later in &after[0] {
                    add(&mut sum, self.parameters[index], later);
                    index += pass.inputs[layer].len();
                }
                add(effect, 1.0, &gate(&sum, value));
            }
        }
    }
}

/// Points in the layout of [`Model::forward`], one block after another, padded with zeros.
pub(super) fn pack<'a>(points: impl Iterator<Item = &'a DVector<f64>>, blocks: &mut Vec<Lanes>) {
    blocks.clear();
    for (index, point) in points.enumerate() {
        let start = index / LANES * point.len();
        blocks.resize(start + point.len(), [0.0; LANES]);
        for (lanes, &value) in blocks[start..].iter_mut().zip(point.as_slice()) {
            lanes[index % LANES] = value;
        }
    }
}

fn add(sum: &mut Lanes, weight: f64, lanes: &Lanes) {
    *sum = from_fn(|lane| sum[lane] + weight * lanes[lane]);
}

pub(super) fn combine(weights: &[f64], inputs: &[Lanes]) -> Lanes {
    let mut sum = [0.0; LANES];
    weights.iter().zip(inputs).for_each(|(&weight, input)| add(&mut sum, weight, input));
    sum
}

/// `lanes` where `value` is positive, and zero elsewhere.
pub(super) fn gate(lanes: &Lanes, value: &Lanes) -> Lanes {
    from_fn(|lane| if value[lane] > 0.0 { lanes[lane] } else { 0.0 })
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
