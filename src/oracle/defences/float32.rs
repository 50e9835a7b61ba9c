//! A network that computes in float32.

use super::DefencesError;
use crate::network::{Activation, Label, Layer, Network, label_of};
use crate::oracle::{Oracle, Query};

/// Each sum starts from its bias and follows the order of the inputs.
pub(super) struct Float32 {
    /// Each layer's weights by column, its biases, its slopes and its activation.
    layers: Vec<([Vec<f32>; 3], Activation)>,
    active: Vec<(usize, f32)>,
    sums: Vec<f32>,
    outputs: Vec<f64>,
}

impl Float32 {
    pub fn new(network: &Network) -> Result<Self, DefencesError> {
        let round = |(Layer { weight, bias, activation, slopes }, number): (&Layer, usize)| {
            let rounded = [weight.as_slice(), bias.as_slice(), slopes.as_slice()]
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
        for ([weight, bias, slopes], activation) in &self.layers {
            self.sums.clone_from(bias);
            for (column, value) in self.active.drain(..) {
                for (sum, weight) in self.sums.iter_mut().zip(&weight[column * bias.len()..]) {
                    *sum += weight * value;
                }
            }
            let leaks = slopes.iter().chain(std::iter::repeat(&0.0));
            let fired =
                self.sums.iter().zip(leaks).map(|(&sum, &leak)| activation.apply(sum, leak));
            self.active.extend(fired.enumerate().filter(|&(_, value)| value != 0.0));
        }
        self.outputs.clear();
        self.outputs.extend(self.sums.iter().copied().map(f64::from));
        label_of(&self.outputs)
    }
}
