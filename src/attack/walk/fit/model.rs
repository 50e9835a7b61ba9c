//! The network that a fit moves, and what only a fit asks of it.

use std::array::from_fn;

use itertools::Itertools;
use nalgebra::DVector;

use crate::math::lanes::Real;
use crate::network::packed::{self, Packed};
use crate::network::{Activation, USUAL_SLOPE};

/// Points that go through a pass together, which keeps tiny layers in vector registers.
pub(super) const LANES: usize = 8;
pub(super) type Lanes = [f64; LANES];
pub(super) type Model = Packed<f64>;
pub(super) type Pass = packed::Pass<f64, LANES>;

/// A row that is shorter than this is as good as zero, and is not made longer.
const SHORTEST_ROW: f64 = 1e-30;

impl Model {
    /// The same rows, with weights from the input to later layers added as zeros or dropped.
    pub(super) fn with_looseness(&self, loose: bool) -> Self {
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

    /// The same rows, with a usual leak in each layer that is leaky by these `activations`.
    pub(super) fn leaking(mut self, activations: &[Activation]) -> Self {
        for layer in activations.iter().positions(|&own| own == Activation::LeakyRelu) {
            self.activations[layer] = Activation::LeakyRelu;
            self.leaks[layer] = vec![USUAL_SLOPE; self.widths[layer + 1]];
        }
        self
    }

    /// How many numbers a fit moves: the parameters, and after them the leaks.
    pub(super) fn unknowns(&self) -> usize {
        self.parameters.len() + self.leaks.iter().map(Vec::len).sum::<usize>()
    }

    /// Lets `change` move all of those.
    pub(super) fn moved<T>(&mut self, change: impl FnOnce(&mut [f64]) -> T) -> T {
        let count = self.parameters.len();
        self.parameters.extend(self.leaks.iter().flatten());
        let result = change(&mut self.parameters);
        let leaks = self.leaks.iter_mut().flatten();
        leaks.zip(self.parameters.drain(count..)).for_each(|(leak, moved)| *leak = moved);
        result
    }

    /// After both passes: the derivatives by each leak.
    pub(super) fn by_leaks(&self, pass: &Pass, mut visit: impl FnMut(Lanes)) {
        for (layer, leaks) in self.leaks.iter().enumerate() {
            for (neuron, values) in pass.values[layer].iter().enumerate().take(leaks.len()) {
                let weights = self.parameters[self.range(layer + 1, 0..0).start + neuron..].iter();
                let mut sum = [0.0; LANES];
                f64::combine(
                    &mut sum,
                    weights.step_by(self.columns(layer + 1)).zip(&pass.effects[layer + 1]),
                );
                visit(from_fn(|lane| sum[lane] * values[lane].min(0.0)));
            }
        }
    }

    /// Makes each hidden row a unit vector, and keeps the function.
    pub(super) fn normalise(&mut self) {
        for layer in 0..self.depth() {
            for neuron in 0..self.widths[layer + 1] {
                let row = self.row_mut(layer, neuron);
                let length = dot(row, row).sqrt().max(SHORTEST_ROW);
                let factor = 1.0 / length;
                row.iter_mut().for_each(|value| *value *= factor);
                (0..self.widths[layer + 2])
                    .for_each(|next| self.row_mut(layer + 1, next)[neuron] *= length);
            }
        }
    }

    /// The forward pass, for `points` that hold one coordinate after another.
    pub(super) fn evaluate(&self, points: &[Lanes], pass: &mut Pass) {
        pass.inputs[0].copy_from_slice(points);
        self.forward(pass);
    }

    /// After [`Model::evaluate`]: sets the hidden neurons' effects to their slopes along `axis`.
    pub(super) fn slopes(&self, pass: &mut Pass, axis: usize) {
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
                for (from, (&weight, (slope, value))) in row.iter().zip(earlier).enumerate() {
                    let leak = self.leak(layer - 1, from);
                    let passed = |lane: usize| {
                        if value[lane] > 0.0 { slope[lane] } else { leak * slope[lane] }
                    };
                    sum = from_fn(|lane| sum[lane] + weight * passed(lane));
                }
                *slope = sum;
            }
        }
    }
}

/// Points in the layout of [`Model::evaluate`], one block after another, padded with zeros.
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

pub(super) fn combine(weights: &[f64], inputs: &[Lanes]) -> Lanes {
    let mut sum = [0.0; LANES];
    f64::combine(&mut sum, weights.iter().zip(inputs));
    sum
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
