//! Getting rid of the linear term that stands in for the last hidden layer's signs.
//!
//! The term rides on *carriers*: neurons whose bias is so large that they are always on. Turning
//! the right neurons round cancels it, unless the victim has always-on neurons of its own.

use nalgebra::{DMatrix, DVector};

use crate::attack::evidence::{Candidate, Doubt};
use crate::math::linalg::{find_subset, most_independent};
use crate::network::{Layer, Network};

/// A carrier's bias, for a unit row: far beyond any query, and still 36 bits above its rounding.
pub(super) const CARRIER_BIAS: f64 = 65_536.0;
/// Signs that no equation fixes are tried in every way, up to this many.
const MOST_FREE: usize = 20;
/// The least error that is allowed for in solving the flips.
const TOLERANCE: f64 = 1e-4;
/// Some hundred inputs settle the signs as well as a million do: so many per neuron, and a few
/// more.
const INPUTS_PER_NEURON: usize = 4;
const SPARE_INPUTS: usize = 16;
/// Whatever the noise, no more than this share of the largest term may be left, and a term is
/// independent of the others if this share of it is new.
pub(super) const MOST_NOISE: f64 = 0.2;
const CLEARLY_NEW: f64 = 0.01;
/// Solving magnifies the error, so a term's share may be this many times further from 0 or 1.
const MAGNIFICATION: f64 = 30.0;

/// The last two layers, from the hidden neurons and an output row each on those neurons, their
/// inputs and 1. The carriers follow the neurons.
pub(super) fn carry(hidden: &Layer, weights: &DMatrix<f64>) -> [Layer; 2] {
    let (neurons, inputs) = (hidden.outputs(), hidden.inputs());
    let linear = weights.columns(neurons, inputs);
    let carried: Vec<usize> =
        (0..weights.nrows()).filter(|&row| linear.row(row).norm() > 0.0).collect();
    let count = neurons + carried.len();
    let mut first = Layer::relu(
        hidden.weight.clone().resize_vertically(count, 0.0),
        hidden.bias.clone().resize_vertically(count, CARRIER_BIAS),
    );
    let mut second = Layer::relu(
        weights.columns(0, neurons).resize_horizontally(count, 0.0),
        weights.column(neurons + inputs).into_owned(),
    );
    for (carrier, row) in (neurons..).zip(carried) {
        let length = linear.row(row).norm();
        first.weight.set_row(carrier, &(linear.row(row) / length));
        second.weight[(row, carrier)] = length;
        second.bias[row] -= length * CARRIER_BIAS;
    }
    [first, second]
}

/// Rids a candidate of its carriers, and of that doubt, if it has some and [`cancel`] can.
pub(super) fn cancel_in(candidate: &mut Candidate, noise: f64) {
    let Candidate { network, doubts, .. } = candidate;
    doubts.retain(|doubt| {
        let &Doubt::LinearTerm { neurons } = doubt else { return true };
        let own = network.output().inputs() - neurons;
        cancel(network, own, noise).map(|cancelled| *network = cancelled).is_none()
    });
}

/// The same function without the carriers that follow the first `neurons` of the last hidden
/// layer, if some choice of signs cancels them. `noise` is the share of them that may be left.
pub(super) fn cancel(network: &Network, neurons: usize, noise: f64) -> Option<Network> {
    let [earlier @ .., hidden, output] = &network.layers[..] else { return None };
    let carriers = hidden.outputs() - neurons;
    let carried = output.weight.columns(neurons, carriers);
    let linear = carried * hidden.weight.rows(neurons, carriers);
    let mut bias = &output.bias + carried * hidden.bias.rows(neurons, carriers);
    let strong = strongest(&hidden.weight, INPUTS_PER_NEURON * neurons + SPARE_INPUTS);
    let flat = |matrix: DMatrix<f64>| DVector::from_column_slice(matrix.as_slice());
    let term =
        |j: usize| flat(output.weight.column(j) * hidden.weight.row(j).select_columns(&strong));
    let terms: Vec<_> = (0..neurons).map(term).collect();
    let flips = flips(&terms, &-flat(linear.select_columns(&strong)), noise.min(MOST_NOISE))?;
    let mut hidden = hidden.select(0..neurons);
    for neuron in (0..neurons).filter(|&neuron| flips[neuron]) {
        bias += output.weight.column(neuron) * hidden.bias[neuron];
        hidden.turn(neuron);
    }
    let output = Layer::relu(output.weight.columns(0, neurons).into_owned(), bias);
    Some(Network { layers: earlier.iter().cloned().chain([hidden, output]).collect() })
}

fn strongest(weight: &DMatrix<f64>, count: usize) -> Vec<usize> {
    let mut columns: Vec<_> =
        weight.column_iter().map(|column| column.norm_squared()).zip(0..).collect();
    columns.sort_by(|a, b| b.0.total_cmp(&a.0));
    columns.into_iter().take(count).map(|(_, column)| column).collect()
}

/// Which of `terms` add up to `target`.
fn flips(terms: &[DVector<f64>], target: &DVector<f64>, noise: f64) -> Option<Vec<bool>> {
    let tolerance = noise.max(TOLERANCE);
    let basic = most_independent(terms, terms.len(), tolerance.min(CLEARLY_NEW));
    let free: Vec<usize> = (0..terms.len()).filter(|term| !basic.contains(term)).collect();
    if basic.is_empty() || free.len() > MOST_FREE {
        return None;
    }
    let (q, r) =
        DMatrix::from_columns(&basic.iter().map(|&term| terms[term].clone()).collect::<Vec<_>>())
            .qr()
            .unpack();
    let solve = |vector: &DVector<f64>| r.solve_upper_triangular(&q.tr_mul(vector));
    // A free term that is flipped takes its shares off those of the basic ones.
    let shifts = free.iter().map(|&term| solve(&-&terms[term])).collect::<Option<Vec<_>>>()?;
    let scale = terms.iter().map(|term| term.norm()).fold(0.0, f64::max);
    find_subset(solve(target)?, &shifts, |chosen, shares| {
        let is_whole =
            |share: &f64| share.abs().min((share - 1.0).abs()) < MAGNIFICATION * tolerance;
        let mut flips = shares.iter().all(is_whole).then(|| vec![false; terms.len()])?;
        free.iter().zip(chosen).for_each(|(&term, &flip)| flips[term] = flip);
        basic.iter().zip(shares).for_each(|(&term, &share)| flips[term] = share > 0.5);
        let flipped = terms.iter().zip(&flips).filter(|(_, flip)| **flip);
        (flipped.fold(-target, |sum, (term, _)| sum + term).norm() < noise * scale).then_some(flips)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// relu(z) = relu(−z) + z, so turning every other neuron round leaves a linear term to carry.
    #[test]
    fn the_right_signs_cancel_the_term_and_an_always_on_neuron_does_not() {
        // With 6 neurons on 3 inputs, half of the signs are found by search.
        for shape in ["9-6-1", "3-6-1"] {
            let network = Network::random(&shape.parse().unwrap(), 1);
            let (mut hidden, output) = (network.layers[0].clone(), &network.layers[1]);
            let mut linear = DMatrix::zeros(1, hidden.inputs() + 1);
            linear[hidden.inputs()] = output.bias[0];
            for neuron in [0, 2, 4] {
                let row =
                    hidden.weight.row(neuron).insert_column(hidden.inputs(), hidden.bias[neuron]);
                linear += row * output.weight[neuron];
                hidden.turn(neuron);
            }
            let mut weights = DMatrix::from_iterator(
                1,
                6 + linear.len(),
                output.weight.iter().chain(&linear).copied(),
            );
            let cancelled = cancel(&Network { layers: carry(&hidden, &weights).into() }, 6, 1e-6);
            assert_eq!(cancelled.unwrap().layers[0], network.layers[0], "{shape}");
            weights[6] += 0.01;
            assert_eq!(cancel(&Network { layers: carry(&hidden, &weights).into() }, 6, 1e-6), None);
        }
    }
}
