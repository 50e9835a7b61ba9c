//! Step 4: recover the biases from f = 0 on each of the n+1 pieces (section 5.2).

use nalgebra::{DMatrix, DVector};

use crate::network::{Network, tangent};

/// How the output changes with each layer's values before the ReLU, under a fixed pattern. The
/// first is 𝒢⁽¹⁾ in the paper and the last is 1.
pub(crate) fn effects(network: &Network, pattern: &[Vec<bool>]) -> Vec<DVector<f64>> {
    let value = |layer: usize, neuron: usize| f64::from(pattern[layer][neuron]);
    tangent::effects(&network.layers, value, DVector::repeat(1, 1.0)).split_off(1)
}

/// One layer's share of the system: the offsets of the neurons that `weight` feeds into `tail`.
/// Neuron j's piece has offset `offsets[j]`, and the pattern `states[j]` in the later layers.
pub(super) fn solve(
    tail: &Network,
    weight: &DMatrix<f64>,
    offsets: impl Iterator<Item = f64>,
    states: &[&[Vec<bool>]],
) -> Option<DVector<f64>> {
    let count = weight.ncols();
    let (mut matrix, mut values) = (DMatrix::zeros(count, count), DVector::zeros(count));
    for (neuron, (offset, later)) in offsets.zip(states).enumerate() {
        let effects = effects(tail, later);
        let layers = effects.iter().zip(&tail.layers);
        let constant: f64 = layers.map(|(effect, layer)| effect.dot(&layer.bias)).sum();
        // Turning the other neurons off takes their offsets out of the all-on constant.
        matrix.set_row(neuron, &effects[0].tr_mul(weight));
        values[neuron] = constant - matrix[(neuron, neuron)] * offset;
        matrix[(neuron, neuron)] = 0.0;
    }
    matrix.lu().solve(&values).filter(|solution| solution.amax() < 1e12)
}
