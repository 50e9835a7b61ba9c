//! A fully connected network.

mod activation;
pub(crate) mod cells;
mod datasets;
#[cfg(test)]
pub(crate) mod fixtures;
mod forward;
pub(crate) mod home;
pub(crate) mod labels;
mod layer;
pub(crate) mod mesh;
pub(crate) mod packed;
pub(crate) mod plane;
mod random;
pub(crate) mod regions;
mod shape;
pub(crate) mod tangent;
#[cfg(test)]
mod tests;
pub(crate) mod train;

use crate::text::{Message, say};
use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

pub use activation::Activation;
pub use datasets::DataSet;
pub(crate) use forward::Forward;
pub use labels::Label;
pub(crate) use labels::label_of;
pub use layer::Layer;
pub(crate) use layer::Slope;
pub use shape::Shape;
pub use train::{Samples, TrainError, Trainer};

/// Why a shape or a set of weights is no network that we can run. Layers count from 1.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
#[error("{}", self.message())]
pub enum NetworkError {
    Unreadable(String),
    TooShort,
    EmptyLayer,
    TooLarge { what: Message, found: u64, limit: usize },
    Ragged { first: usize, other: usize },
    Biases { rows: usize, biases: usize },
    Mismatch { layer: usize, takes: usize, given: usize },
    NotFinite { layer: usize, what: Message, value: f64 },
    Overflow { layer: usize },
    Activation(String),
    Slopes { rows: usize, slopes: usize },
    NotLeaky(Activation),
    LastActivation,
}

impl NetworkError {
    /// The cause, in no language yet.
    pub fn message(&self) -> Message {
        match self {
            Self::Unreadable(text) => say!("shape.unreadable", text),
            Self::TooShort => say!("network.too-short"),
            Self::EmptyLayer => say!("network.empty-layer"),
            Self::TooLarge { what, found, limit } => say!("network.too-large", found, what, limit),
            Self::Ragged { first, other } => say!("network.ragged", first, other),
            Self::Biases { rows, biases } => say!("network.biases", count = rows, biases),
            Self::Mismatch { layer, takes, given } => {
                say!("network.mismatch", layer, count = takes, given)
            }
            Self::NotFinite { layer, what, value } => {
                say!("network.not-finite", layer, what, value)
            }
            Self::Overflow { layer } => say!("network.overflow", layer),
            Self::Activation(name) => {
                say!(
                    "network.activation",
                    name,
                    known = Activation::ALL.map(Activation::name).to_vec()
                )
            }
            Self::Slopes { rows, slopes } => say!("network.slopes", rows, slopes),
            Self::NotLeaky(activation) => say!("network.not-leaky", activation),
            Self::LastActivation => say!("network.last-activation"),
        }
    }
}

/// Layers with an activation after every one but the last. Serialises as `{layers: [{weight, bias}]}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(try_from = "Unchecked")]
pub struct Network {
    /// Code that builds this by hand passes it through [`Network::new`] before it leaves the crate.
    pub(crate) layers: Vec<Layer>,
}

#[derive(Deserialize)]
struct Unchecked {
    layers: Vec<Layer>,
}

impl TryFrom<Unchecked> for Network {
    type Error = NetworkError;

    fn try_from(unchecked: Unchecked) -> Result<Self, NetworkError> {
        Self::new(unchecked.layers)
    }
}

/// No value may be able to pass this on inputs up to 1, which leaves room for far larger inputs
/// and for the squares that norms take.
const MAX_GAIN: f64 = 1e120;
/// The slope of a leaky layer that is made from a shape: large enough to see in a picture.
pub(crate) const USUAL_SLOPE: f64 = 0.1;

impl Network {
    /// Checks that the layers fit together, stay within the limits of [`Shape`] and are finite.
    /// The last layer's activation is never applied, and is dropped.
    pub fn new(mut layers: Vec<Layer>) -> Result<Self, NetworkError> {
        let output = layers.pop().ok_or(NetworkError::TooShort)?;
        layers.push(output.with_activation(Activation::default()));
        let mut given = layers[0].inputs();
        let mut gain = 1.0;
        for (Layer { weight, bias, slopes, .. }, layer) in layers.iter().zip(1..) {
            if weight.ncols() != given {
                return Err(NetworkError::Mismatch { layer, takes: weight.ncols(), given });
            }
            for (what, values) in [
                (say!("unit.weight"), weight.as_slice()),
                (say!("unit.bias"), bias.as_slice()),
                (say!("unit.slope"), slopes.as_slice()),
            ] {
                if let Some(&value) = values.iter().find(|value| !value.is_finite()) {
                    return Err(NetworkError::NotFinite { layer, what, value });
                }
            }
            // A sigmoid gives something for nothing, and a slope may be steep.
            let passed =
                if layer > 1 && layers[layer - 2].activation.is_bounded() { 1.0 } else { gain };
            gain = (passed * weight.amax() * given as f64 + bias.amax()) * slopes.amax().max(1.0);
            if gain > MAX_GAIN {
                return Err(NetworkError::Overflow { layer });
            }
            given = weight.nrows();
        }
        let network = Self { layers };
        Shape::new(network.shape().widths())?;
        Ok(network)
    }

    /// The same weights with this activation after every hidden layer. A leaky one gets `slope`,
    /// or else 0.01.
    pub fn with_activation(
        &self,
        activation: Activation,
        slope: Option<f64>,
    ) -> Result<Self, NetworkError> {
        let mut layers = self.layers.clone();
        for layer in &mut layers[..self.layers.len() - 1] {
            *layer = layer.clone().described(Some(activation), slope.map(Slope::Shared))?;
        }
        Self::new(layers)
    }

    /// The layers, from the input to the output.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// The widths of the layers, and their activations.
    pub fn shape(&self) -> Shape {
        let outputs = self.layers.iter().map(Layer::outputs);
        Shape::unchecked(std::iter::once(self.layers[0].inputs()).chain(outputs).collect())
            .with_activations(self.layers.iter().map(Layer::activation))
    }

    /// The outputs for one input.
    ///
    /// # Panics
    /// If `input` is not as wide as the network's input.
    pub fn outputs(&self, input: &[f64]) -> Vec<f64> {
        assert_eq!(input.len(), self.layers[0].inputs(), "the input has the wrong width");
        Forward::new(self).outputs(input.iter().copied().enumerate()).to_vec()
    }

    /// The label of one input. Panics like [`Network::outputs`].
    pub fn label(&self, input: &[f64]) -> Label {
        label_of(&self.outputs(input))
    }

    /// From rows that each end with their bias.
    #[cfg(any(target_arch = "wasm32", test))]
    pub(crate) fn from_rows<Row: AsRef<[f64]>>(layers: &[&[Row]]) -> Result<Self, NetworkError> {
        let layer = |rows: &&[Row]| {
            let split = rows.iter().filter_map(|row| row.as_ref().split_last());
            let (biases, weights): (Vec<f64>, Vec<&[f64]>) = split.unzip();
            Layer::new(&weights, &biases)
        };
        Self::new(layers.iter().map(layer).collect::<Result<_, _>>()?)
    }

    /// The network of this shape that gives `label` everywhere.
    pub(crate) fn constant(shape: &Shape, label: Label) -> Self {
        let mut network = Self::of_shape(shape, |inputs, outputs| {
            (DMatrix::zeros(outputs, inputs), DVector::zeros(outputs))
        });
        network.answer_always(label);
        network
    }

    /// With the weights and biases that `fill` gives for each layer's inputs and outputs.
    pub(crate) fn of_shape(
        shape: &Shape,
        mut fill: impl FnMut(usize, usize) -> (DMatrix<f64>, DVector<f64>),
    ) -> Self {
        let layer = |(depth, pair): (usize, &[usize])| {
            let (weight, bias) = fill(pair[0], pair[1]);
            let activation = shape.activations().get(depth).copied().unwrap_or_default();
            let mut layer = Layer::relu(weight, bias).with_activation(activation);
            layer.slopes.fill(USUAL_SLOPE);
            layer
        };
        Self { layers: shape.widths().windows(2).enumerate().map(layer).collect() }
    }

    /// Cuts the outputs off from the hidden layers, and lets `label` win.
    pub(crate) fn answer_always(&mut self, label: Label) {
        let Layer { weight, bias, .. } = self.output_mut();
        let wins = |output| labels::scored_by(output, weight.nrows()) == label;
        *bias = DVector::from_fn(bias.len(), |output, _| if wins(output) { 1.0 } else { -1.0 });
        weight.fill(0.0);
    }

    pub(crate) fn output(&self) -> &Layer {
        &self.layers[self.layers.len() - 1]
    }

    pub(crate) fn output_mut(&mut self) -> &mut Layer {
        self.layers.last_mut().expect("a network has a layer")
    }

    /// Layer by layer: the weights column by column, and then the biases.
    pub(crate) fn parameters(&self) -> DVector<f64> {
        let all = self.layers.iter().flat_map(|layer| layer.weight.iter().chain(&layer.bias));
        DVector::from_vec(all.copied().collect())
    }

    pub(crate) fn parameters_mut(&mut self) -> impl Iterator<Item = &mut f64> {
        self.layers.iter_mut().flat_map(|layer| layer.weight.iter_mut().chain(&mut layer.bias))
    }

    /// Cuts a hidden layer to `width`, or fills it up with neurons that have only this bias.
    pub(crate) fn resize(&mut self, depth: usize, width: usize, bias: f64) {
        let layer = &mut self.layers[depth];
        let weight = layer.weight.clone().resize_vertically(width, 0.0);
        *layer = layer.with(weight, layer.bias.clone().resize_vertically(width, bias));
        self.layers[depth + 1].weight.resize_horizontally_mut(width, 0.0);
    }

    /// Divides each neuron by its positive factor, and makes up for that in the next layer.
    /// Nothing could make up for it in a smooth layer, which is left as it is.
    pub(crate) fn rescale(&mut self, depth: usize, factors: &DVector<f64>) {
        let layer = &mut self.layers[depth];
        if layer.activation.is_smooth() {
            return;
        }
        let silent: Vec<bool> = (0..factors.len())
            .map(|i| layer.bias[i] == 0.0 && layer.weight.row(i).amax() == 0.0)
            .collect();
        layer.weight.column_iter_mut().for_each(|mut column| column.component_div_assign(factors));
        layer.bias.component_div_assign(factors);
        if let Some(next) = self.layers.get_mut(depth + 1) {
            for (neuron, mut column) in next.weight.column_iter_mut().enumerate() {
                // What leaves a neuron that is always zero has no meaning, and so no scale.
                column *= if silent[neuron] { 0.0 } else { factors[neuron] };
            }
        }
    }

    /// The network of the coordinates `u` for which the input is `origin + basis · u`.
    pub(crate) fn on_slice(&self, origin: &DVector<f64>, basis: &DMatrix<f64>) -> Self {
        let first = self.layers[0].on_slice(origin, basis);
        Self { layers: std::iter::once(first).chain(self.layers[1..].iter().cloned()).collect() }
    }
}
