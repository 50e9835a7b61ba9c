//! The tuned forward pass.
//!
//! Each sum adds its terms in the order of the inputs and then the bias, as a plain scalar loop
//! does. Working on several neurons at once, and skipping inputs that are zero,
//! leaves that order alone, so every output is the same number.

use std::ops::Range;

use super::{Activation, Label, Layer, Network, label_of};

/// Sums that [`sure_label`] keeps side by side.
const LANES: usize = 8;

/// Evaluates one network again and again without allocating.
pub(crate) struct Forward<'a> {
    layers: &'a [Layer],
    current: Vec<f64>,
    next: Vec<f64>,
    active: Vec<(usize, f64)>,
}

impl<'a> Forward<'a> {
    pub fn new(network: &'a Network) -> Self {
        let widest = network.layers.iter().map(Layer::outputs).max().unwrap_or(0);
        Self {
            layers: &network.layers,
            current: vec![0.0; widest],
            next: vec![0.0; widest],
            active: vec![(0, 0.0); widest],
        }
    }

    /// The outputs for an input given as `(axis, value)` in ascending order.
    pub fn outputs(&mut self, input: impl Iterator<Item = (usize, f64)> + Clone) -> &[f64] {
        affine(&self.layers[0], input, &mut self.current);
        self.through(1..self.layers.len())
    }

    pub fn label(&mut self, input: impl Iterator<Item = (usize, f64)> + Clone) -> Label {
        affine(&self.layers[0], input, &mut self.current);
        self.finish()
    }

    /// The first layer's values before its activation.
    pub fn first(&mut self, input: impl Iterator<Item = (usize, f64)> + Clone) -> &[f64] {
        affine(&self.layers[0], input, &mut self.current);
        &self.current[..self.layers[0].outputs()]
    }

    /// The label for given values of the first layer before its activation.
    pub fn label_from(&mut self, first: impl Iterator<Item = f64>) -> Label {
        self.current.iter_mut().zip(first).for_each(|(slot, value)| *slot = value);
        self.finish()
    }

    /// The outputs for the same.
    pub fn outputs_from(&mut self, first: &[f64]) -> &[f64] {
        self.current[..first.len()].copy_from_slice(first);
        self.through(1..self.layers.len())
    }

    /// The label, once `current` holds the first layer's values.
    fn finish(&mut self) -> Label {
        let (count, output) = (self.layers.len(), &self.layers[self.layers.len() - 1]);
        let is_long = count > 1 && output.outputs() == 1 && output.inputs() >= 4 * LANES;
        if !is_long || self.layers[count - 2].activation != Activation::Relu {
            return label_of(self.through(1..count));
        }
        let sure = sure_label(output, self.through(1..count - 1));
        sure.unwrap_or_else(|| label_of(self.through(count - 1..count)))
    }

    /// Takes `current` through these layers, and gives the last one's values before its activation.
    fn through(&mut self, layers: Range<usize>) -> &[f64] {
        let width = self.layers[layers.end - 1].outputs();
        for depth in layers {
            let (before, layer) = (&self.layers[depth - 1], &self.layers[depth]);
            let (values, mut count) = (&self.current[..layer.inputs()], 0);
            if before.activation == Activation::Relu {
                // Packing the active neurons needs no branch, where testing each would mispredict.
                for (neuron, &value) in values.iter().enumerate() {
                    self.active[count] = (neuron, value);
                    count += usize::from(value > 0.0);
                }
            } else {
                count = fire_all(before, values, &mut self.active);
            }
            affine(layer, self.active[..count].iter().copied(), &mut self.next);
            std::mem::swap(&mut self.current, &mut self.next);
        }
        &self.current[..width]
    }
}

/// Kept out of line, so that the pass through ReLU layers stays small.
#[inline(never)]
fn fire_all(layer: &Layer, values: &[f64], active: &mut [(usize, f64)]) -> usize {
    for (neuron, (slot, &value)) in active.iter_mut().zip(values).enumerate() {
        *slot = (neuron, layer.fire(neuron, value));
    }
    values.len()
}

/// A long sum in order waits for each addition. Side by side it is far quicker, and has the same
/// sign unless it is within the rounding of both: n·ε/2 of the terms' sizes each.
fn sure_label(output: &Layer, values: &[f64]) -> Option<Label> {
    let (mut sums, mut sizes) = ([0.0; LANES], [0.0; LANES]);
    let mut add = |weights: &[f64], values: &[f64]| {
        for (lane, (weight, &value)) in weights.iter().zip(values).enumerate() {
            let term = weight * Activation::Relu.apply(value, 0.0);
            sums[lane] += term;
            sizes[lane] += term.abs();
        }
    };
    let [weights, values] = [output.weight.as_slice(), values].map(<[f64]>::as_chunks::<LANES>);
    weights.0.iter().zip(values.0).for_each(|(weights, values)| add(weights, values));
    add(weights.1, values.1);
    let bias = output.bias[0];
    let (sum, size) = (sums.iter().sum::<f64>() + bias, sizes.iter().sum::<f64>() + bias.abs());
    let rounding = (output.inputs() + LANES) as f64 * f64::EPSILON * size;
    (sum.abs() > rounding).then_some(Label::from(sum > 0.0))
}

#[inline]
fn affine(layer: &Layer, input: impl Iterator<Item = (usize, f64)> + Clone, output: &mut [f64]) {
    let mut done = 0;
    while done < layer.outputs() {
        done += match layer.outputs() - done {
            16.. => block::<16>(layer, done, input.clone(), output),
            8.. => block::<8>(layer, done, input.clone(), output),
            4.. => block::<4>(layer, done, input.clone(), output),
            2.. => block::<2>(layer, done, input.clone(), output),
            _ => block::<1>(layer, done, input.clone(), output),
        };
    }
}

/// `N` neurons from `first` on. A fixed `N` keeps the sums in SIMD registers.
#[inline]
fn block<const N: usize>(
    layer: &Layer,
    first: usize,
    input: impl Iterator<Item = (usize, f64)>,
    output: &mut [f64],
) -> usize {
    let (weights, height) = (&layer.weight.as_slice()[first..], layer.outputs());
    let mut sums = [0.0; N];
    for (column, value) in input {
        let start = column * height;
        for (sum, weight) in sums.iter_mut().zip(&weights[start..start + N]) {
            *sum += weight * value;
        }
    }
    sums.iter_mut().zip(&layer.bias()[first..first + N]).for_each(|(sum, bias)| *sum += bias);
    output[first..first + N].copy_from_slice(&sums);
    N
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::{self, Stream};

    fn scalar(network: &Network, input: &[f64]) -> Vec<f64> {
        let mut values = input.to_vec();
        for (depth, layer) in network.layers().iter().enumerate() {
            let relu = |value: f64| if depth > 0 { value.max(0.0) } else { value };
            let sum = |(row, &bias): (&Vec<f64>, &f64)| {
                row.iter().zip(&values).fold(0.0, |sum, (w, &x)| sum + w * relu(x)) + bias
            };
            values = layer.rows().iter().zip(layer.bias()).map(sum).collect();
        }
        values
    }

    #[test]
    fn a_long_sum_has_the_scalar_loops_sign_down_to_the_last_bit() {
        let mut rng = random::seeded(2, Stream::Audit);
        for shape in ["3-67-1", "4-9-40-1"] {
            let network = Network::random(&shape.parse().unwrap(), 1);
            let (mut forward, mut crossed) = (Forward::new(&network), 0);
            for _ in 0..100 {
                let [mut near, mut far] =
                    [(); 2].map(|()| random::normals(&mut rng, network.shape().inputs()) * 3.0);
                let side = network.label(near.as_slice());
                crossed += usize::from(side != network.label(far.as_slice()));
                for _ in 0..60 {
                    let middle = near.lerp(&far, 0.5);
                    let label = label_of(&scalar(&network, middle.as_slice()));
                    assert_eq!(forward.label(middle.iter().copied().enumerate()), label);
                    *(if label == side { &mut near } else { &mut far }) = middle;
                }
            }
            assert!(crossed > 10, "{shape}");
        }
    }

    #[test]
    fn sparse_blocks_give_the_bits_of_a_dense_scalar_loop() {
        let mut rng = random::seeded(1, Stream::Audit);
        for shape in ["5-1", "2-2-1", "40-31-7-1", "9-47-16-3-10"] {
            let network = Network::random(&shape.parse().unwrap(), 3);
            let (width, mut forward) = (network.shape().inputs(), Forward::new(&network));
            for round in 0..200 {
                let axes = random::axes(&mut rng, width, round % (width + 1));
                let mut dense = vec![0.0; width];
                axes.iter().for_each(|&axis| dense[axis as usize] = random::normal(&mut rng));
                let sparse = axes.iter().map(|&axis| (axis as usize, dense[axis as usize]));
                let bits = |values: &[f64]| values.iter().map(|v| v.to_bits()).collect::<Vec<_>>();
                assert_eq!(bits(forward.outputs(sparse)), bits(&scalar(&network, &dense)));
            }
        }
    }
}
