//! The tuned forward pass.
//!
//! Each sum adds its terms in the order of the inputs and then the bias, as a plain scalar loop
//! does. Working on several neurons at once, and skipping inputs that are zero,
//! leaves that order alone, so every output is the same number.

use super::{Layer, Network, label_of};
use crate::oracle::Label;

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
        self.finish()
    }

    pub fn label(&mut self, input: impl Iterator<Item = (usize, f64)> + Clone) -> Label {
        label_of(self.outputs(input))
    }

    /// The first layer's values before its ReLU.
    pub fn first(&mut self, input: impl Iterator<Item = (usize, f64)> + Clone) -> &[f64] {
        affine(&self.layers[0], input, &mut self.current);
        &self.current[..self.layers[0].outputs()]
    }

    /// The label for given values of the first layer before its ReLU.
    pub fn label_from(&mut self, first: impl Iterator<Item = f64>) -> Label {
        self.current.iter_mut().zip(first).for_each(|(slot, value)| *slot = value);
        label_of(self.finish())
    }

    fn finish(&mut self) -> &[f64] {
        for layer in &self.layers[1..] {
            // Packing the active neurons needs no branch, where testing each one would mispredict.
            let mut count = 0;
            for (neuron, &value) in self.current[..layer.inputs()].iter().enumerate() {
                self.active[count] = (neuron, value);
                count += usize::from(value > 0.0);
            }
            affine(layer, self.active[..count].iter().copied(), &mut self.next);
            std::mem::swap(&mut self.current, &mut self.next);
        }
        &self.current[..self.layers[self.layers.len() - 1].outputs()]
    }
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
    use crate::random::{self, Stream};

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
