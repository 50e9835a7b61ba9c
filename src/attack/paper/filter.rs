//! Step 5: filter the candidates (section 6.3).

use super::biases::effects;
use super::weights::Candidate;
use crate::attack::event::Role;
use crate::attack::measurements::Flat;
use crate::network::{Forward, Label, Network};

/// Whether the candidate's signature has the measured pieces. As in the paper, a twentieth of them
/// may be missing.
pub(super) fn signature(network: &Network, flats: &[Flat], tolerance: f64) -> bool {
    missing(network, flats, tolerance).nth(flats.len() / 20).is_none()
}

/// The measured pieces that are not among the planes of the candidate's activation patterns.
pub(super) fn missing(
    network: &Network,
    flats: &[Flat],
    tolerance: f64,
) -> impl Iterator<Item = usize> {
    let length = network.layers[0].inputs() + 1;
    let planes = planes(network);
    let is_among = move |flat: &Flat| {
        planes.chunks_exact(length).any(|plane| {
            let pairs = || plane.iter().zip(flat.normal.iter());
            let factor: f64 = pairs().map(|(a, b)| a * b).sum();
            let close =
                |a: f64, b: f64| (a - factor * b).abs() < factor * tolerance * (1.0 + b.abs());
            pairs().all(|(&a, &b)| close(a, b)) && close(plane[length - 1], flat.offset)
        })
    };
    (0..flats.len()).filter(move |&piece| !is_among(&flats[piece]))
}

/// (Γ, B) for every pattern in which each layer has a neuron on, one after another.
fn planes(network: &Network) -> Vec<f64> {
    let output = network.output();
    let mut planes: Vec<f64> = output.weight.iter().chain(&output.bias).copied().collect();
    for layer in network.layers.iter().rev().skip(1) {
        let (neurons, length) = (layer.outputs(), layer.inputs() + 1);
        let mut next = Vec::with_capacity((planes.len() / (neurons + 1) * length) << neurons);
        for plane in planes.chunks_exact(neurons + 1) {
            let first = next.len();
            // Each pattern is an earlier one with one more neuron on.
            for mask in 1..1usize << neurons {
                let (neuron, rest) = (mask.trailing_zeros() as usize, mask & (mask - 1));
                for column in 0..length {
                    let is_offset = column == length - 1;
                    let own =
                        if is_offset { layer.bias[neuron] } else { layer.weight[(neuron, column)] };
                    let others = match rest {
                        0 if is_offset => plane[neurons],
                        0 => 0.0,
                        _ => next[first + (rest - 1) * length + column],
                    };
                    next.push(others + plane[neuron] * own);
                }
            }
        }
        planes = next;
    }
    planes
}

/// A piece on which a sign does not come out as guessed: that of its neuron's effect on the output,
/// or that of any neuron's value, which is the pattern that the piece was taken to have.
pub(super) fn contradicted(candidate: &Candidate, flats: &[Flat]) -> Option<usize> {
    let Candidate { network, roles } = candidate;
    let front = roles.last().and_then(|role| role.only).map(|(layer, _)| layer);
    let holds = |role: &Role| {
        let values = network.preactivations(&flats[role.piece].at);
        let as_guessed = role.pattern.iter().zip(&values).all(|(states, values)| {
            states.iter().zip(values.iter()).all(|(&on, &value)| on == (value > 0.0))
        });
        as_guessed
            && match role.only {
                Some((layer, neuron)) if Some(layer) == front => {
                    effects(network, &role.pattern)[0][neuron] * role.sign > 0.0
                }
                _ => true,
            }
    };
    roles.iter().rev().find(|role| !holds(role)).map(|role| role.piece)
}

/// N₂ of the prediction matching ratio, on queries that were already made.
pub(super) fn agreeing(network: &Network, labelled: &[(Vec<f64>, Label)]) -> usize {
    let mut forward = Forward::new(network);
    let agrees =
        |(at, label): &&(Vec<f64>, Label)| forward.label(at.iter().copied().enumerate()) == *label;
    labelled.iter().filter(agrees).count()
}
