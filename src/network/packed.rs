//! A network as one vector of parameters, and its passes over a batch of points. Fitting and
//! training both stand on this.
//!
//! A point has one more coordinate than the network has inputs: t, which the biases multiply. The
//! passes are homogeneous in both, so a caller may scale each point to make near and far count
//! alike. For that, a smooth neuron gives t·σ(z/t), and needs t above zero.

use std::array::from_fn;
use std::ops::Range;

use nalgebra::{DMatrix, DVector};

use super::{Activation, Layer, Network};
use crate::math::lanes::Real;

/// Rows follow one another, layer by layer, each with its bias last.
#[derive(Clone)]
pub(crate) struct Packed<T> {
    pub widths: Vec<usize>,
    pub activations: Vec<Activation>,
    /// Each layer's [`Layer::slopes`]. They are no parameters, and stay as they are.
    pub leaks: Vec<Vec<f64>>,
    /// Whether later layers also take the input itself, just before t. Since relu(z) and relu(−z)
    /// differ by z, it then does not matter which way the first layer's neurons face.
    pub loose: bool,
    /// Whether a sum begins with its bias. The order decides the last bit, and so what a seed gives.
    pub is_bias_first: bool,
    /// Where each layer's rows begin.
    starts: Vec<usize>,
    pub parameters: Vec<T>,
}

/// What the passes keep of `N` points: per layer, a row of `N` for each quantity.
pub(crate) struct Pass<T, const N: usize> {
    /// What each layer takes in, with t last. The caller fills the first.
    pub inputs: Vec<Vec<[T; N]>>,
    /// What each layer gives, before its activation.
    pub values: Vec<Vec<[T; N]>>,
    /// Derivatives, by or of those values.
    pub effects: Vec<Vec<[T; N]>>,
}

impl<T: Real> Packed<T> {
    pub fn zeros(widths: &[usize], loose: bool) -> Self {
        let mut model = Self {
            widths: widths.to_vec(),
            activations: vec![Activation::default(); widths.len() - 1],
            leaks: vec![Vec::new(); widths.len() - 1],
            loose,
            is_bias_first: false,
            starts: vec![0],
            parameters: Vec::new(),
        };
        for (layer, outputs) in widths[1..].iter().enumerate() {
            model.starts.push(model.starts[layer] + model.columns(layer) * outputs);
        }
        model.parameters = vec![T::default(); model.starts[widths.len() - 1]];
        model
    }

    pub fn of(network: &Network) -> Self {
        let mut parameters = Vec::new();
        for layer in &network.layers {
            for (row, bias) in layer.weight.row_iter().zip(layer.bias()) {
                parameters.extend(row.iter().chain([bias]).map(|&value| T::of(value)));
            }
        }
        let activations = network.layers.iter().map(|layer| layer.activation).collect();
        let leaks = network.layers.iter().map(|layer| layer.slopes().to_vec()).collect();
        Self { parameters, activations, leaks, ..Self::zeros(network.shape().widths(), false) }
    }

    pub fn network(&self) -> Network {
        debug_assert!(!self.loose);
        let layer = |(layer, &activation): (usize, &Activation)| {
            let (inputs, outputs) = (self.widths[layer], self.widths[layer + 1]);
            let entry = |row, column: usize| self.row(layer, row)[column].into();
            let bias = DVector::from_fn(outputs, |row, _| entry(row, inputs));
            let slopes = DVector::from_column_slice(&self.leaks[layer]);
            Layer { weight: DMatrix::from_fn(outputs, inputs, entry), bias, activation, slopes }
        };
        Network { layers: self.activations.iter().enumerate().map(layer).collect() }
    }

    /// The number of hidden layers, which is also the index of the output layer.
    pub fn depth(&self) -> usize {
        self.widths.len() - 2
    }

    /// The length of a layer's rows.
    pub fn columns(&self, layer: usize) -> usize {
        self.widths[layer] + 1 + if self.loose && layer > 0 { self.widths[0] } else { 0 }
    }

    /// Where these neurons' rows lie among the parameters.
    pub fn range(&self, layer: usize, neurons: Range<usize>) -> Range<usize> {
        let start = |neuron: usize| self.starts[layer] + neuron * self.columns(layer);
        start(neurons.start)..start(neurons.end)
    }

    pub fn row(&self, layer: usize, neuron: usize) -> &[T] {
        &self.parameters[self.range(layer, neuron..neuron + 1)]
    }

    pub fn row_mut(&mut self, layer: usize, neuron: usize) -> &mut [T] {
        let range = self.range(layer, neuron..neuron + 1);
        &mut self.parameters[range]
    }

    /// See [`Layer::leak`].
    pub fn leak(&self, layer: usize, neuron: usize) -> T {
        T::of(self.leaks[layer].get(neuron).copied().unwrap_or(0.0))
    }

    pub fn pass<const N: usize>(&self) -> Pass<T, N> {
        let zeros = |count: usize| vec![[T::default(); N]; count];
        let values: Vec<_> = self.widths[1..].iter().map(|&width| zeros(width)).collect();
        let inputs = (0..=self.depth()).map(|layer| zeros(self.columns(layer))).collect();
        Pass { inputs, effects: values.clone(), values }
    }

    /// Takes the points in the first `inputs` through all layers.
    pub fn forward<const N: usize>(&self, pass: &mut Pass<T, N>) {
        for (layer, values) in pass.values.iter_mut().enumerate() {
            let (before, after) = pass.inputs.split_at_mut(layer + 1);
            let (points, inputs, mut start) = (&before[0], &before[layer], self.starts[layer]);
            for value in values.iter_mut() {
                let terms = self.parameters[start..].iter().zip(inputs);
                match self.is_bias_first {
                    true => T::combine(
                        value,
                        terms.clone().rev().take(1).chain(terms.take(inputs.len() - 1)),
                    ),
                    false => T::combine(value, terms),
                }
                start += inputs.len();
            }
            let Some(next) = after.first_mut() else { return };
            let (own, carried) = next.split_at_mut(values.len());
            let (activation, ones) = (self.activations[layer], &points[points.len() - 1]);
            for (neuron, (own, values)) in own.iter_mut().zip(&*values).enumerate() {
                let leak = self.leak(layer, neuron);
                *own = match activation {
                    Activation::Relu => values.map(|z| Activation::Relu.apply(z, leak)),
                    Activation::LeakyRelu => values.map(|z| Activation::LeakyRelu.apply(z, leak)),
                    _ => from_fn(|lane| {
                        ones[lane] * activation.apply(values[lane] / ones[lane], leak)
                    }),
                };
            }
            carried.copy_from_slice(&points[points.len() - carried.len()..]);
        }
    }

    /// After [`Packed::forward`], with the effects set to the factors of a sum of values: makes
    /// them that sum's derivatives by each value. The first `frozen[k]` neurons of layer k must
    /// read only frozen ones, and are left out.
    pub fn backward<const N: usize>(&self, pass: &mut Pass<T, N>, frozen: &[usize]) {
        let first = |layer: usize| frozen.get(layer).copied().unwrap_or(0);
        let (mut sum, ones) = ([T::default(); N], &pass.inputs[0][self.widths[0]]);
        for layer in (1..=self.depth()).rev() {
            let (before, after) = pass.effects.split_at_mut(layer);
            let (later, activation) = (&after[0][first(layer)..], self.activations[layer - 1]);
            let rows = &self.parameters[self.range(layer, first(layer)..self.widths[layer + 1])];
            let (columns, values) = (self.columns(layer), &pass.values[layer - 1]);
            for (neuron, effect) in before[layer - 1].iter_mut().enumerate().skip(first(layer - 1))
            {
                let terms =
                    later.iter().enumerate().map(|(row, own)| (&rows[row * columns + neuron], own));
                T::combine(&mut sum, terms);
                let (values, leak) = (&values[neuron], self.leak(layer - 1, neuron));
                let link =
                    |by: Activation, lane: usize, z| effect[lane] + by.chain(z, leak, sum[lane]);
                *effect = match activation {
                    Activation::Relu => from_fn(|lane| link(Activation::Relu, lane, values[lane])),
                    Activation::LeakyRelu => {
                        from_fn(|lane| link(Activation::LeakyRelu, lane, values[lane]))
                    }
                    _ => from_fn(|lane| link(activation, lane, values[lane] / ones[lane])),
                };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::{self, Stream};
    use crate::network::fixtures::activated;

    fn agrees_with_the_plain_pass<T: Real>(is_bias_first: bool, tolerance: f64) {
        let mut rng = random::seeded(0, Stream::Audit);
        for (shape, kind) in itertools::iproduct!(["3-1", "2-5-1", "7-9-6-4"], Activation::ALL) {
            let model = Packed { is_bias_first, ..Packed::<T>::of(&activated(shape, kind, 1)) };
            let (network, mut pass) = (model.network(), model.pass::<64>());
            let points = [(); 64].map(|()| random::normals(&mut rng, model.widths[0]));
            // Each point is halved, with its t.
            for (axis, row) in pass.inputs[0].iter_mut().enumerate() {
                *row = points.each_ref().map(|point| T::of(point.push(1.0)[axis] / 2.0));
            }
            pass.effects[model.depth()][0] = [T::of(1.0); 64];
            model.forward(&mut pass);
            model.backward(&mut pass, &[]);
            for (lane, point) in points.iter().enumerate() {
                let tangent = network.tangent(point);
                let output = tangent.neuron(model.depth(), 0);
                let is_near = |rows: &[Vec<[T; 64]>], factor: f64, plain: &[DVector<f64>]| {
                    let mut pairs = rows.iter().flatten().zip(plain.iter().flatten());
                    pairs.all(|(row, plain)| (factor * row[lane].into() - plain).abs() < tolerance)
                };
                assert!(is_near(&pass.values, 2.0, &tangent.values), "{shape}");
                assert!(is_near(&pass.effects, 1.0, &output.effects[1..]), "{shape}");
            }
        }
    }

    #[test]
    fn values_and_derivatives_are_those_of_the_plain_pass() {
        agrees_with_the_plain_pass::<f32>(false, 1e-5);
        agrees_with_the_plain_pass::<f64>(false, 1e-14);
        agrees_with_the_plain_pass::<f64>(true, 1e-14);
    }
}
