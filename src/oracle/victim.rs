//! The oracle that holds a network.

use serde::{Deserialize, Serialize};

use super::range::InputRange;
use super::{Oracle, Query};
use crate::network::{Activation, Forward, Label, Layer, Network, label_of};

/// How a victim departs from the paper's assumptions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default)]
#[non_exhaustive]
pub struct Defences {
    /// Inputs, weights, products and sums are all rounded to float32. No attack is told.
    pub float32: bool,
    /// Each input is first moved into [-b, b]. That box is the victim's [`Oracle::domain`].
    pub clamp: Option<f64>,
}

impl Defences {
    /// Whether a victim can have these defences.
    pub fn check(&self) -> Result<(), DefencesError> {
        match self.clamp {
            Some(bound) if !(1e-3..=1e6).contains(&bound) => Err(DefencesError::Clamp(bound)),
            _ => Ok(()),
        }
    }
}

/// Why a victim cannot have its defences. Layers count from 1.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum DefencesError {
    #[error("the clamp must lie between 0.001 and 1000000, and {0:?} does not")]
    Clamp(f64),
    #[error("layer {0} has a weight or bias too large for float32")]
    Float32(usize),
}

/// Answers each query with the label of a network's forward pass.
pub struct Victim<'a> {
    arithmetic: Arithmetic<'a>,
    clamp: Option<f64>,
}

enum Arithmetic<'a> {
    Double(Forward<'a>),
    Single(Single),
}

impl<'a> Victim<'a> {
    /// An oracle for the true f64 forward pass of `network`.
    pub fn new(network: &'a Network) -> Self {
        Self { arithmetic: Arithmetic::Double(Forward::new(network)), clamp: None }
    }

    /// An oracle for `network` behind `defences`.
    pub fn defended(network: &'a Network, defences: Defences) -> Result<Self, DefencesError> {
        defences.check()?;
        let arithmetic = match defences.float32 {
            true => Arithmetic::Single(Single::new(network)?),
            false => Arithmetic::Double(Forward::new(network)),
        };
        Ok(Self { arithmetic, clamp: defences.clamp })
    }
}

impl Oracle for Victim<'_> {
    fn label(&mut self, query: Query<'_>) -> Label {
        let bound = self.clamp.unwrap_or(f64::INFINITY);
        let clamped = query.entries().map(move |(axis, x)| (axis, x.max(-bound).min(bound)));
        match &mut self.arithmetic {
            Arithmetic::Double(forward) if self.clamp.is_none() => forward.label(query.entries()),
            Arithmetic::Double(forward) => forward.label(clamped),
            Arithmetic::Single(single) => single.label(clamped),
        }
    }

    fn domain(&self) -> Option<InputRange> {
        self.clamp.and_then(|bound| InputRange::new(&[[-bound, bound]]).ok())
    }
}

/// The forward pass in float32. Each sum starts from its bias and follows the order of the inputs.
struct Single {
    /// Each layer's weights by column, its biases and its activation.
    layers: Vec<([Vec<f32>; 2], Activation)>,
    active: Vec<(usize, f32)>,
    sums: Vec<f32>,
    outputs: Vec<f64>,
}

impl Single {
    fn new(network: &Network) -> Result<Self, DefencesError> {
        let round = |(Layer { weight, bias, activation }, number): (&Layer, usize)| {
            let rounded = [weight.as_slice(), bias.as_slice()]
                .map(|values| values.iter().map(|&value| value as f32).collect::<Vec<_>>());
            let fits = rounded.iter().flatten().all(|value| value.is_finite());
            fits.then_some((rounded, *activation)).ok_or(DefencesError::Float32(number))
        };
        let layers = network.layers().iter().zip(1..).map(round).collect::<Result<_, _>>()?;
        Ok(Self { layers, active: Vec::new(), sums: Vec::new(), outputs: Vec::new() })
    }

    fn label(&mut self, input: impl Iterator<Item = (usize, f64)>) -> Label {
        self.active.clear();
        self.active.extend(input.map(|(axis, value)| (axis, value as f32)));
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
