//! A network that computes in float32.

use super::DefencesError;
use crate::network::{Activation, Label, Layer, Network, label_of};
use crate::oracle::{Oracle, Query};

/// Each sum starts from its bias and follows the order of the inputs.
pub(super) struct Float32 {
    /// Each layer's weights by column, its biases and its activation.
    layers: Vec<([Vec<f32>; 2], Activation)>,
    active: Vec<(usize, f32)>,
    sums: Vec<f32>,
    outputs: Vec<f64>,
}

impl Float32 {
    pub fn new(network: &Network) -> Result<Self, DefencesError> {
        let round = |(Layer { weight, bias, activation }, number): (&Layer, usize)| {
            let rounded = [weight.as_slice(), bias.as_slice()]
                .map(|values| values.iter().map(|&value| value as f32).collect::<Vec<_>>());
            let fits = rounded.iter().flatten().all(|value| value.is_finite());
            fits.then_some((rounded, *activation)).ok_or(DefencesError::Float32(number))
        };
        let layers = network.layers().iter().zip(1..).map(round).collect::<Result<_, _>>()?;
        Ok(Self { layers, active: Vec::new(), sums: Vec::new(), outputs: Vec::new() })
    }
}

impl Oracle for Float32 {
    fn label(&mut self, query: Query<'_>) -> Label {
        self.active.clear();
        self.active.extend(query.entries().map(|(axis, value)| (axis, value as f32)));
        for ([weight, bias], activation) in &self.layers {
            self.sums.clone_from(bias);
            for (column, value) in self.active.drain(..) {
                for (sum, weight) in self.sums.iter_mut().zip(&weight[column * bias.len()..]) {
                    *sum += weight * value;
                }
            }
            let on = self.sums.iter().enumerate().filter(|&(_, &sum)| activation.is_on(sum));
            self.active.extend(on.map(|(neuron, &sum)| (neuron, activation.apply(sum))));
        }
        self.outputs.clear();
        self.outputs.extend(self.sums.iter().copied().map(f64::from));
        label_of(&self.outputs)
    }
}
