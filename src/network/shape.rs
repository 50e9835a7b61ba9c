//! The widths of a network's layers, and the limits on them.

use std::fmt;
use std::str::FromStr;

use super::{Activation, Label, NetworkError};
use crate::text::{Message, ToValue, Value, say};

/// Layer widths from the input to the output, written like `2-4-1`. Always within the limits.
/// It also says each hidden layer's activation, which is ReLU unless it is given another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    widths: Vec<usize>,
    /// One for each hidden layer. Without any, one for the layers that may be added.
    activations: Vec<Activation>,
    is_hidden: bool,
}

impl Shape {
    /// The most inputs that a network may have.
    pub const MAX_INPUTS: usize = 1_000_000;
    /// The most neurons that a layer may have.
    pub const MAX_NEURONS: usize = 4096;
    /// The most layers of weights that a network may have.
    pub const MAX_LAYERS: usize = 16;
    /// The most weights and biases that a network may have.
    pub const MAX_PARAMETERS: usize = 2_500_000;

    /// Checks `widths` against the limits, before anything of that size is allocated.
    pub fn new(widths: &[usize]) -> Result<Self, NetworkError> {
        let within = |what, found: u64, limit: usize| match found > limit as u64 {
            true => Err(NetworkError::TooLarge { what, found, limit }),
            false => Ok(()),
        };
        if widths.len() < 2 {
            return Err(NetworkError::TooShort);
        }
        if widths.contains(&0) {
            return Err(NetworkError::EmptyLayer);
        }
        within(say!("unit.layers"), widths.len() as u64 - 1, Self::MAX_LAYERS)?;
        within(say!("unit.inputs"), widths[0] as u64, Self::MAX_INPUTS)?;
        for &width in &widths[1..] {
            within(say!("unit.neurons"), width as u64, Self::MAX_NEURONS)?;
        }
        within(say!("unit.parameters"), parameters(widths), Self::MAX_PARAMETERS)?;
        Ok(Self::unchecked(widths.to_vec()))
    }

    /// Every width, the input's first.
    pub fn widths(&self) -> &[usize] {
        &self.widths
    }

    /// The number of inputs, d₀ in the paper.
    pub fn inputs(&self) -> usize {
        self.widths[0]
    }

    /// The widths of the hidden layers. There are k of them in a k-deep network.
    pub fn hidden(&self) -> &[usize] {
        &self.widths[1..self.widths.len() - 1]
    }

    /// The activation of each hidden layer.
    pub fn activations(&self) -> &[Activation] {
        &self.activations[..self.hidden().len()]
    }

    /// The activation of the first hidden layer, or the one that it would have.
    pub fn activation(&self) -> Activation {
        self.activations[0]
    }

    /// The same widths, with this activation in every hidden layer.
    #[must_use]
    pub fn with_activation(mut self, activation: Activation) -> Self {
        self.activations.fill(activation);
        self
    }

    /// The same widths, with these activations from the first hidden layer on.
    #[must_use]
    pub fn with_activations(mut self, activations: impl IntoIterator<Item = Activation>) -> Self {
        self.activations.iter_mut().zip(activations).for_each(|(own, given)| *own = given);
        self
    }

    /// Whether any activation is a curve.
    pub fn is_smooth(&self) -> bool {
        self.activations.iter().any(|activation| activation.is_smooth())
    }

    /// Whether every activation is ReLU.
    pub fn is_relu(&self) -> bool {
        self.activations.iter().all(|&activation| activation == Activation::Relu)
    }

    /// The number of outputs.
    pub fn outputs(&self) -> usize {
        self.widths[self.widths.len() - 1]
    }

    /// The number of labels: two for one output, otherwise one per output.
    pub fn classes(&self) -> usize {
        self.outputs().max(2)
    }

    /// What sentences call a label.
    pub(crate) fn label_name(&self, label: Label) -> Message {
        match (self.outputs(), label) {
            (1, 0) => say!("label.no"),
            (1, _) => say!("label.yes"),
            _ => say!("label.class", label),
        }
    }

    /// The number of hidden neurons, n in the paper.
    pub fn neurons(&self) -> usize {
        self.hidden().iter().sum()
    }

    /// The number of weights and biases.
    pub fn parameters(&self) -> usize {
        parameters(&self.widths) as usize
    }

    /// The same layers on `inputs` inputs, which must be few.
    pub(crate) fn with_inputs(&self, inputs: usize) -> Self {
        Self { widths: [&[inputs], &self.widths[1..]].concat(), ..self.clone() }
    }

    /// The same inputs and outputs round other hidden layers, which must be small. Further layers
    /// get the last one's activation.
    pub(crate) fn with_hidden(&self, hidden: &[usize]) -> Self {
        Self::unchecked([&[self.inputs()], hidden, &[self.outputs()]].concat())
            .with_activation(self.activations[self.activations.len() - 1])
            .with_activations(self.activations.iter().copied())
    }

    /// What is left for an attack that is not told the hidden layers: the inputs, the outputs, and
    /// one activation. Of several it is the first smooth one, or else the one that leaks.
    pub(crate) fn concealed(&self) -> Self {
        let rank =
            |activation: &Activation| (!activation.is_smooth(), *activation == Activation::Relu);
        let activation = self.activations.iter().copied().min_by_key(rank).unwrap_or_default();
        Self { is_hidden: true, ..self.with_hidden(&[]).with_activation(activation) }
    }

    /// Whether there may be hidden layers of which this says nothing.
    pub(crate) fn is_hidden(&self) -> bool {
        self.is_hidden
    }

    /// For widths that come from a network that already exists.
    pub(crate) fn unchecked(widths: Vec<usize>) -> Self {
        Self {
            activations: vec![Activation::default(); widths.len().max(3) - 2],
            widths,
            is_hidden: false,
        }
    }
}

fn parameters(widths: &[usize]) -> u64 {
    widths.windows(2).map(|pair| (pair[0] as u64 + 1) * pair[1] as u64).sum()
}

impl FromStr for Shape {
    type Err = NetworkError;

    /// Takes the dashes and signs that people type or paste between widths.
    fn from_str(text: &str) -> Result<Self, NetworkError> {
        let unreadable = || NetworkError::Unreadable(text.chars().take(40).collect());
        let widths = text.split(['-', '–', '—', '−', 'x', '×']).map(|part| {
            let part = part.trim();
            if part.is_empty() || !part.bytes().all(|byte| byte.is_ascii_digit()) {
                return Err(unreadable());
            }
            part.parse::<u32>().map(|width| width as usize).map_err(|_| NetworkError::TooLarge {
                what: say!("unit.values"),
                found: part.parse().unwrap_or(u64::MAX),
                limit: Self::MAX_INPUTS,
            })
        });
        Self::new(&widths.collect::<Result<Vec<_>, _>>()?)
    }
}

impl ToValue for Shape {
    fn to_value(&self) -> Value {
        self.to_string().to_value()
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widths: Vec<_> = self.widths.iter().map(usize::to_string).collect();
        f.pad(&widths.join(if self.is_hidden { "-?-" } else { "-" }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_people_type() {
        for text in ["2-4-1", " 2 - 4 - 1 ", "2–4–1", "2x4x1"] {
            assert_eq!(text.parse::<Shape>().unwrap().to_string(), "2-4-1");
        }
    }

    #[test]
    fn activations_go_with_the_layers() {
        use Activation::{LeakyRelu, Tanh};
        let bare = "3-1".parse::<Shape>().unwrap().with_activation(Tanh);
        assert!(bare.activations().is_empty() && bare.is_smooth());
        let mixed = bare.with_hidden(&[4, 4]).with_activations([LeakyRelu]);
        assert_eq!(mixed.with_hidden(&[2, 2, 2]).activations(), [LeakyRelu, Tanh, Tanh]);
        assert_eq!(crate::Network::random(&mixed, 1).shape(), mixed);
        assert_eq!(crate::Network::constant(&mixed, 1).shape(), mixed);
    }

    #[test]
    fn names_the_cause_of_a_refusal() {
        for (text, cause) in [
            ("", "like 2-4-1"),
            ("2--1", "like 2-4-1"),
            ("2-1.5-1", "like 2-4-1"),
            ("2", "inputs and outputs"),
            ("2-0-1", "at least one"),
            ("2-5000-1", "neurons in a layer"),
            ("1000000-3-1", "parameters"),
            ("99999999999999999999999-1", "limit"),
        ] {
            let message = text.parse::<Shape>().unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
