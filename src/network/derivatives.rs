//! A network's derivatives, which are constant wherever the same neurons are on.

use nalgebra::DVector;

use super::labels::margin_terms;
use super::{Label, Layer, Network};

/// The derivatives of a sum of the last layer's values, with these `factors`: first by the inputs,
/// and then by each layer's values before their ReLU. `is_on(layer, neuron)` is the pattern.
pub(crate) fn effects(
    layers: &[Layer],
    is_on: impl Fn(usize, usize) -> bool,
    factors: DVector<f64>,
) -> Vec<DVector<f64>> {
    let mut effects = vec![factors];
    for (depth, layer) in layers.iter().enumerate().rev() {
        let mut earlier = layer.weight.tr_mul(&effects[0]);
        for neuron in (0..earlier.len()).filter(|&neuron| depth > 0 && !is_on(depth - 1, neuron)) {
            earlier[neuron] = 0.0;
        }
        effects.insert(0, earlier);
    }
    effects
}

/// A network near one input, where it is linear.
pub(crate) struct Tangent<'a> {
    layers: &'a [Layer],
    /// Every layer's values before its ReLU. The last are the outputs.
    pub values: Vec<DVector<f64>>,
}

/// A quantity at one input, with its [`effects`].
pub(crate) struct Sloped {
    pub value: f64,
    pub effects: Vec<DVector<f64>>,
}

impl Sloped {
    /// The derivatives by the inputs.
    pub fn gradient(&self) -> &DVector<f64> {
        &self.effects[0]
    }
}

impl Network {
    pub(crate) fn tangent(&self, at: &DVector<f64>) -> Tangent<'_> {
        Tangent { layers: &self.layers, values: self.preactivations(at) }
    }
}

impl Tangent<'_> {
    pub fn outputs(&self) -> &[f64] {
        self.values[self.layers.len() - 1].as_slice()
    }

    /// By how much the first label beats the second.
    pub fn margin(&self, labels: (Label, Label)) -> Sloped {
        self.sum(self.layers.len() - 1, &margin_terms(self.outputs().len(), labels))
    }

    /// One neuron's value before its ReLU.
    pub fn neuron(&self, depth: usize, neuron: usize) -> Sloped {
        self.sum(depth, &[(neuron, 1.0)])
    }

    fn sum(&self, depth: usize, terms: &[(usize, f64)]) -> Sloped {
        let mut factors = DVector::zeros(self.values[depth].len());
        terms.iter().for_each(|&(neuron, factor)| factors[neuron] += factor);
        let is_on = |depth: usize, neuron: usize| self.values[depth][neuron] > 0.0;
        let value = factors.dot(&self.values[depth]);
        Sloped { value, effects: effects(&self.layers[..=depth], is_on, factors) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::{self, Stream};

    #[test]
    fn they_agree_with_differences() {
        let mut rng = random::seeded(0, Stream::Audit);
        for (shape, labels) in [("3-1", (0, 1)), ("4-6-5-1", (1, 0)), ("3-7-6-4", (3, 1))] {
            let network = Network::random(&shape.parse().unwrap(), 2);
            let [at, way] = [(); 2].map(|()| random::normals(&mut rng, network.shape().inputs()));
            let margin = network.tangent(&at).margin(labels);
            let moved = network.tangent(&(&at + &way * 1e-6)).margin(labels).value;
            assert!(((moved - margin.value) / 1e-6 - margin.gradient().dot(&way)).abs() < 1e-8);
            // A bias moves the margin by its neuron's effect.
            for depth in 0..network.layers.len() {
                let mut nudged = network.clone();
                nudged.layers[depth].bias.add_scalar_mut(1e-6);
                let moved = nudged.tangent(&at).margin(labels).value;
                let effect = margin.effects[depth + 1].sum();
                assert!(((moved - margin.value) / 1e-6 - effect).abs() < 1e-8, "{shape}");
            }
        }
    }
}
