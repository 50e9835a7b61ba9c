//! The paper's scale and the victim's order. Both come from the audit, so that a neuron has the
//! same number and the same weights here as in the result.

use nalgebra::{DMatrix, DVector};
use serde::Serialize;

use super::listed;
use crate::audit::align;
use crate::math::linalg::length;
use crate::network::{Layer, Network};

/// One row of the victim's weights, as it is and in the paper's scale (Lemma 1).
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub(super) struct Conversion {
    pub weights: Vec<f64>,
    pub bias: f64,
    /// The row is divided by this, and each weight multiplied by that of the neuron it comes from.
    pub divisor: f64,
    pub scaled_weights: Vec<f64>,
    pub scaled_bias: f64,
}

/// The same function up to a positive factor, in the paper's scale.
pub(super) fn scaled(network: &Network) -> Network {
    align(network, network).expect("a network has its own shape").victim
}

pub(super) fn row(normal: &DVector<f64>, offset: f64) -> Layer {
    let weight = DMatrix::from_row_slice(1, normal.len(), normal.as_slice());
    Layer::relu(weight, DVector::from_element(1, offset))
}

/// (Γ, B) of a network without hidden layers, as Definition 13 scales it.
pub(super) fn normalized(plane: &Network) -> (DVector<f64>, f64) {
    let Layer { weight, bias, .. } = scaled(plane).layers.remove(0);
    (weight.row(0).transpose(), bias[0])
}

pub(super) fn conversions(victim: &Network) -> Vec<Conversion> {
    let mut conversions = Vec::new();
    let mut before = DVector::repeat(victim.layers[0].inputs(), 1.0);
    for (own, scaled) in victim.layers.iter().zip(&scaled(victim).layers) {
        let divisors = DVector::from_fn(own.outputs(), |j, _| {
            let weights = own.weight.row(j).transpose().component_mul(&before);
            let from = length(weights.iter().chain([&own.bias[j]]));
            let to = length(scaled.weight.row(j).iter().chain([&scaled.bias[j]]));
            if to > 0.0 { from / to } else { 1.0 }
        });
        conversions.extend((0..own.outputs()).map(|j| Conversion {
            weights: listed(own.weight.row(j)),
            bias: own.bias[j],
            divisor: divisors[j],
            scaled_weights: listed(scaled.weight.row(j)),
            scaled_bias: scaled.bias[j],
        }));
        before = divisors;
    }
    conversions
}

/// Each layer's values as a function of the input, where all earlier neurons are on. The weights
/// are C⁽ⁱ⁾ in section 5.2.
pub(super) fn all_on(network: &Network) -> Vec<Layer> {
    let mut maps = vec![network.layers[0].clone()];
    for layer in &network.layers[1..] {
        let Layer { weight, bias, .. } = &maps[maps.len() - 1];
        maps.push(layer.on_slice(bias, weight));
    }
    maps
}

/// For each layer and each of the victim's neurons, the neuron of `found` that the audit pairs
/// with it.
pub(super) fn orders(victim: &Network, found: &Network) -> Option<Vec<Vec<usize>>> {
    let order = |(sorted, own): (&Layer, &Layer)| {
        let mut free: Vec<usize> = (0..own.outputs()).collect();
        let twin = |row: usize| {
            let likeness = |j: usize| {
                let product =
                    sorted.weight.row(row).dot(&own.weight.row(j)) + sorted.bias[row] * own.bias[j];
                product / length(own.weight.row(j).iter().chain([&own.bias[j]]))
            };
            let place =
                (0..free.len()).max_by(|&a, &b| likeness(free[a]).total_cmp(&likeness(free[b])));
            Some(free.remove(place?))
        };
        (0..own.outputs()).map(twin).collect()
    };
    all_on(&align(victim, found)?.found).iter().zip(&all_on(found)).map(order).collect()
}
