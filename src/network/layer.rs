//! One layer of a network.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use super::{Activation, NetworkError};

/// The slope of a leaky layer that names none, as in PyTorch and ONNX.
const DEFAULT_SLOPE: f64 = 0.01;

/// One affine map, A⁽ⁱ⁾x + b⁽ⁱ⁾ in the paper, and the activation that follows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Rows", try_from = "Rows")]
pub struct Layer {
    /// Outputs × inputs, stored by column.
    pub(crate) weight: DMatrix<f64>,
    pub(crate) bias: DVector<f64>,
    /// It is applied on the way to a next layer, so a network's outputs go without.
    pub(crate) activation: Activation,
    /// Each neuron's slope below zero if the layer is leaky, and otherwise empty.
    pub(crate) slopes: DVector<f64>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(rename = "Layer"))]
struct Rows {
    weight: Vec<Vec<f64>>,
    bias: Vec<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    activation: Option<Activation>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    slope: Option<Slope>,
}

/// The slopes of a leaky layer, as they are written.
#[derive(Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(untagged, expecting = "\"slope\" must be a number or a list of numbers")]
pub(crate) enum Slope {
    Shared(f64),
    Each(Vec<f64>),
}

impl Layer {
    /// A layer from one row of weights and one bias per output.
    pub fn new(rows: &[impl AsRef<[f64]>], bias: &[f64]) -> Result<Self, NetworkError> {
        let first = rows.first().ok_or(NetworkError::EmptyLayer)?.as_ref().len();
        if let Some(other) = rows.iter().map(|row| row.as_ref().len()).find(|&n| n != first) {
            return Err(NetworkError::Ragged { first, other });
        }
        if rows.len() != bias.len() {
            return Err(NetworkError::Biases { rows: rows.len(), biases: bias.len() });
        }
        let weight = DMatrix::from_fn(rows.len(), first, |row, column| rows[row].as_ref()[column]);
        Ok(Self::relu(weight, DVector::from_column_slice(bias)))
    }

    pub(crate) fn relu(weight: DMatrix<f64>, bias: DVector<f64>) -> Self {
        Self { weight, bias, activation: Activation::Relu, slopes: DVector::zeros(0) }
    }

    /// The same weights with another activation. A layer that becomes leaky gets slopes of 0.01.
    #[must_use]
    pub fn with_activation(self, activation: Activation) -> Self {
        let count = if activation == Activation::LeakyRelu { self.outputs() } else { 0 };
        Self { activation, slopes: self.slopes.resize_vertically(count, DEFAULT_SLOPE), ..self }
    }

    /// The same weights as a leaky layer, with one slope for all neurons or one for each.
    pub fn with_slopes(self, slopes: &[f64]) -> Result<Self, NetworkError> {
        let slopes = match *slopes {
            [shared] => DVector::repeat(self.outputs(), shared),
            _ if slopes.len() == self.outputs() => DVector::from_column_slice(slopes),
            _ => return Err(NetworkError::Slopes { rows: self.outputs(), slopes: slopes.len() }),
        };
        Ok(Self { activation: Activation::LeakyRelu, slopes, ..self })
    }

    /// With what a file says of it.
    pub(crate) fn described(
        self,
        activation: Option<Activation>,
        slope: Option<Slope>,
    ) -> Result<Self, NetworkError> {
        match (activation.unwrap_or_default(), slope) {
            (activation, None) => Ok(self.with_activation(activation)),
            (Activation::LeakyRelu, Some(Slope::Shared(slope))) => self.with_slopes(&[slope]),
            (Activation::LeakyRelu, Some(Slope::Each(slopes))) => self.with_slopes(&slopes),
            (activation, Some(_)) => Err(NetworkError::NotLeaky(activation)),
        }
    }

    /// The opposite of [`Layer::described`].
    pub(crate) fn description(&self) -> (Option<Activation>, Option<Slope>) {
        let slope = self.slopes().first().map(|&first| {
            match self.slopes.iter().all(|slope| slope.to_bits() == first.to_bits()) {
                true => Slope::Shared(first),
                false => Slope::Each(self.slopes().to_vec()),
            }
        });
        (Some(self.activation).filter(|&activation| activation != Activation::Relu), slope)
    }

    /// Other weights, with the same activation. Further neurons get the first one's slope.
    pub(crate) fn with(&self, weight: DMatrix<f64>, bias: DVector<f64>) -> Self {
        let count = if self.activation == Activation::LeakyRelu { weight.nrows() } else { 0 };
        let slopes = self.slopes.clone().resize_vertically(count, self.leak(0));
        Self { weight, bias, activation: self.activation, slopes }
    }

    /// The weights, one row per output.
    pub fn rows(&self) -> Vec<Vec<f64>> {
        self.weight.row_iter().map(|row| row.iter().copied().collect()).collect()
    }

    /// The biases, one per output.
    pub fn bias(&self) -> &[f64] {
        self.bias.as_slice()
    }

    /// The function that follows, unless this is the last layer.
    pub fn activation(&self) -> Activation {
        self.activation
    }

    /// Each neuron's slope below zero if the layer is leaky, and otherwise nothing.
    pub fn slopes(&self) -> &[f64] {
        self.slopes.as_slice()
    }

    /// A neuron's slope below zero, which is 0 unless the layer is leaky.
    pub(crate) fn leak(&self, neuron: usize) -> f64 {
        self.slopes().get(neuron).copied().unwrap_or(0.0)
    }

    /// What a neuron passes on for the weighted sum `value`.
    pub(crate) fn fire(&self, neuron: usize, value: f64) -> f64 {
        self.activation.apply(value, self.leak(neuron))
    }

    /// `factor` times a neuron's slope at `value`.
    pub(crate) fn chain(&self, neuron: usize, value: f64, factor: f64) -> f64 {
        self.activation.chain(value, self.leak(neuron), factor)
    }

    pub(crate) fn inputs(&self) -> usize {
        self.weight.ncols()
    }

    pub(crate) fn outputs(&self) -> usize {
        self.weight.nrows()
    }

    /// The values before the activation.
    pub(crate) fn apply(&self, input: &DVector<f64>) -> DVector<f64> {
        &self.weight * input + &self.bias
    }

    /// What the next layer gets for these values.
    pub(crate) fn activate(&self, values: &DVector<f64>) -> DVector<f64> {
        values.map_with_location(|neuron, _, value| self.fire(neuron, value))
    }

    /// The layer of the coordinates `u` for which the input is `origin + basis · u`.
    pub(crate) fn on_slice(&self, origin: &DVector<f64>, basis: &DMatrix<f64>) -> Self {
        self.with(&self.weight * basis, self.apply(origin))
    }

    /// Only these neurons, in this order.
    pub(crate) fn select(&self, neurons: impl IntoIterator<Item = usize>) -> Self {
        let neurons = Vec::from_iter(neurons);
        let mut layer =
            self.with(self.weight.select_rows(&neurons), self.bias.select_rows(&neurons));
        layer.slopes.iter_mut().zip(neurons).for_each(|(slope, neuron)| *slope = self.leak(neuron));
        layer
    }

    /// Swaps the sides on which a neuron is on and off.
    pub(crate) fn turn(&mut self, neuron: usize) {
        self.weight.row_mut(neuron).neg_mut();
        self.bias[neuron] *= -1.0;
    }
}

impl From<Layer> for Rows {
    fn from(layer: Layer) -> Self {
        let (activation, slope) = layer.description();
        Self { weight: layer.rows(), bias: layer.bias().to_vec(), activation, slope }
    }
}

impl TryFrom<Rows> for Layer {
    type Error = NetworkError;

    fn try_from(rows: Rows) -> Result<Self, NetworkError> {
        Self::new(&rows.weight, &rows.bias)?.described(rows.activation, rows.slope)
    }
}
