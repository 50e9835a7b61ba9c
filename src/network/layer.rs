//! One layer of a network.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use super::{Activation, NetworkError};

/// One affine map, A⁽ⁱ⁾x + b⁽ⁱ⁾ in the paper, and the activation that follows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Rows", try_from = "Rows")]
pub struct Layer {
    /// Outputs × inputs, stored by column.
    pub(crate) weight: DMatrix<f64>,
    pub(crate) bias: DVector<f64>,
    /// It is applied on the way to a next layer, so a network's outputs go without.
    pub(crate) activation: Activation,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(rename = "Layer"))]
struct Rows {
    weight: Vec<Vec<f64>>,
    bias: Vec<f64>,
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
        Self { weight, bias, activation: Activation::Relu }
    }

    /// Other weights, with the same activation.
    pub(crate) fn with(&self, weight: DMatrix<f64>, bias: DVector<f64>) -> Self {
        Self { weight, bias, activation: self.activation }
    }

    /// The weights, one row per output.
    pub fn rows(&self) -> Vec<Vec<f64>> {
        self.weight.row_iter().map(|row| row.iter().copied().collect()).collect()
    }

    /// The biases, one per output.
    pub fn bias(&self) -> &[f64] {
        self.bias.as_slice()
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
        values.map(|value| self.activation.apply(value))
    }

    /// The layer of the coordinates `u` for which the input is `origin + basis · u`.
    pub(crate) fn on_slice(&self, origin: &DVector<f64>, basis: &DMatrix<f64>) -> Self {
        self.with(&self.weight * basis, self.apply(origin))
    }

    /// Only these neurons, in this order.
    pub(crate) fn select(&self, neurons: impl IntoIterator<Item = usize>) -> Self {
        let neurons = Vec::from_iter(neurons);
        self.with(self.weight.select_rows(&neurons), self.bias.select_rows(&neurons))
    }

    /// Swaps the sides on which a neuron is on and off.
    pub(crate) fn turn(&mut self, neuron: usize) {
        self.weight.row_mut(neuron).neg_mut();
        self.bias[neuron] *= -1.0;
    }
}

impl From<Layer> for Rows {
    fn from(layer: Layer) -> Self {
        Self { weight: layer.rows(), bias: layer.bias().to_vec() }
    }
}

impl TryFrom<Rows> for Layer {
    type Error = NetworkError;

    fn try_from(rows: Rows) -> Result<Self, NetworkError> {
        Self::new(&rows.weight, &rows.bias)
    }
}
