//! Getting rid of the linear term that stands in for a hidden layer's signs and leaks.
//!
//! Any such neuron is a multiple of relu(z) + s·z. Its *share* s is 0 if it faces the right way, −1
//! if it does not, and anything else if it leaks. The term rides on *carriers*: neurons whose bias is
//! so large that they are always on. The right shares cancel it, unless the victim has always-on
//! neurons of its own.

use nalgebra::{DMatrix, DVector};

use crate::attack::evidence::{Candidate, Doubt};
use crate::math::linalg::{Span, find_subset, most_independent, right_inverse};
use crate::math::order::Order;
use crate::network::{Activation, Layer, Network};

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
pub(super) fn cancel_in(candidate: &mut Candidate, activation: Activation, noise: f64) {
    let Candidate { network, doubts, .. } = candidate;
    doubts.retain(|doubt| {
        let &Doubt::LinearTerm { neurons } = doubt else { return true };
        let own = network.output().inputs() - neurons;
        cancel(network, own, activation, noise).map(|cancelled| *network = cancelled).is_none()
    });
}

/// The same function without the carriers that follow the first `neurons` of the last hidden
/// layer, if some shares cancel them. `noise` is the share of them that may be left.
pub(super) fn cancel(
    network: &Network,
    neurons: usize,
    activation: Activation,
    noise: f64,
) -> Option<Network> {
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
    let target = flat(linear.select_columns(&strong));
    let shares = shares(&terms, &target, activation, noise.min(MOST_NOISE))?;
    let mut weight = output.weight.columns(0, neurons).into_owned();
    let (taken, factors) = with_shares(&hidden.select(0..neurons), &shares, activation);
    for (neuron, mut column) in weight.column_iter_mut().enumerate() {
        bias -= &column * (shares[neuron] * hidden.bias[neuron]);
        column *= factors[neuron];
    }
    let output = Layer::relu(weight, bias);
    Some(Network { layers: earlier.iter().cloned().chain([taken, output]).collect() })
}

/// Whether a neuron with this share is steeper on its other side, which is then the one that is on.
pub(super) fn is_turned(share: f64) -> bool {
    share < -0.5
}

/// The layer whose neurons, each times its factor, are relu(z) + share · z of the given ones.
pub(super) fn with_shares(
    layer: &Layer,
    shares: &[f64],
    activation: Activation,
) -> (Layer, Vec<f64>) {
    let (mut layer, mut factors) = (layer.clone().with_activation(activation), Vec::new());
    for (neuron, &share) in shares.iter().enumerate() {
        let [on, off] =
            if is_turned(share) { [-share, -1.0 - share] } else { [1.0 + share, share] };
        if is_turned(share) {
            layer.turn(neuron);
        }
        layer.slopes.get_mut(neuron).into_iter().for_each(|slope| *slope = off / on);
        factors.push(on);
    }
    (layer, factors)
}

/// Shares that this activation allows, and by which `terms` add up to `target` within `noise`.
pub(super) fn shares(
    terms: &[DVector<f64>],
    target: &DVector<f64>,
    activation: Activation,
    noise: f64,
) -> Option<Vec<f64>> {
    if activation == Activation::Relu {
        let flips = flips(terms, &-target, noise)?;
        return Some(flips.into_iter().map(|flip| -f64::from(flip)).collect());
    }
    // Where several leaks would do, these are the nearest to those of a ReLU that faces either way.
    let all = DMatrix::from_columns(terms.first().map(|_| terms)?);
    let rows = Vec::from_iter(all.row_iter().map(|row| row.transpose()));
    let telling = Span::pivoted(&rows, terms.len(), |_| noise * all.amax()).1;
    let inverse = right_inverse(&all.select_rows(&telling))?;
    let nearest = |to: DVector<f64>| &inverse * (target - &all * &to).select_rows(&telling) + to;
    let mut shares = DVector::repeat(terms.len(), -0.5);
    for _ in 0..terms.len() {
        shares = nearest(shares).map(|share| -f64::from(is_turned(share)));
    }
    let shares = nearest(shares);
    ((&all * &shares - target).norm() < noise * all.norm()).then(|| shares.data.into())
}

fn strongest(weight: &DMatrix<f64>, count: usize) -> Vec<usize> {
    let mut columns: Vec<_> =
        weight.column_iter().map(|column| column.norm_squared()).zip(0..).collect();
    columns.order_by(|a, b| b.0.total_cmp(&a.0));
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
            let cancelled = cancel(
                &Network { layers: carry(&hidden, &weights).into() },
                6,
                Activation::Relu,
                1e-6,
            );
            assert_eq!(cancelled.unwrap().layers[0], network.layers[0], "{shape}");
            weights[6] += 0.01;
            assert_eq!(
                cancel(
                    &Network { layers: carry(&hidden, &weights).into() },
                    6,
                    Activation::Relu,
                    1e-6
                ),
                None
            );
        }
    }
}
