//! Which side of each neuron is on, for a hidden layer that is not the last.
//!
//! A piece's normal is a sum of the rows of the neurons that are on. Where the rows are
//! independent on the features that the piece shows, that sum tells on from off. Where they are
//! not, or the neurons leak, the layer is split, and the next one tells instead.

use std::cmp::Reverse;

use nalgebra::{DMatrix, DVector};

use super::features::View;
use super::neurons::Neuron;
use crate::attack::walk::linear_term::{is_turned, shares, with_shares};
use crate::math::linalg::{Span, axis, least_squares, most_independent};
use crate::network::{Activation, Layer};

/// A neuron's sign is settled once one side leads by this many pieces.
const LEAD: i32 = 3;
/// The next layer's weights may leave this share of themselves unexplained.
const NOISE: f64 = 1e-5;
/// Signs are searched for, so fewer equations than these would let wrong ones pass by chance.
const FEWEST_EQUATIONS: usize = 3;

/// Turns each neuron so that it is positive where it is on. Returns whether all are settled.
pub(super) fn orient(neurons: &mut [Neuron], view: &View, tolerance: f64) -> bool {
    let mut votes = vec![0i32; neurons.len()];
    let mut locals: Vec<_> = view.locals.iter().collect();
    locals.sort_by_cached_key(|local| Reverse(local.active.iter().filter(|&&on| on).count()));
    for local in locals {
        if votes.iter().all(|vote| vote.abs() >= LEAD) {
            break;
        }
        let Some(values) =
            neurons.iter().map(|neuron| neuron.value(&local.at)).collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        // Neurons that are known to be off make room for the others.
        let is_off = |j: usize| votes[j].abs() >= LEAD && f64::from(votes[j]) * values[j] < 0.0;
        let open: Vec<usize> = (0..neurons.len()).filter(|&j| !is_off(j)).collect();
        let on: Vec<usize> = (0..local.at.len() - 1)
            .filter(|&feature| {
                local.active[feature] && open.iter().all(|&j| neurons[j].known[feature])
            })
            .collect();
        let rows = DMatrix::from_fn(on.len(), open.len(), |i, j| neurons[open[j]].row[on[i]]);
        let normal: DVector<f64> = local.plane.select_rows(&on).normalize();
        let Some(shares) = least_squares(rows.clone(), &normal, 1e-5) else { continue };
        let zero = 10.0 * tolerance.max(local.error) * shares.amax();
        let has_zero = shares.iter().any(|share| share.abs() < zero);
        // A square system fits anything, so only a zero shows that the rows are the right ones.
        if (rows * &shares - normal).norm() > zero || (on.len() == open.len() && !has_zero) {
            continue;
        }
        // A neuron that switches on the piece itself has no side there.
        for (&j, share) in open.iter().zip(shares.iter()).filter(|(j, _)| values[**j].abs() > zero)
        {
            votes[j] += if (share.abs() > zero) == (values[j] > 0.0) { 1 } else { -1 };
        }
    }
    neurons
        .iter_mut()
        .zip(&votes)
        .filter(|(_, vote)| **vote < 0)
        .for_each(|(neuron, _)| neuron.row.neg_mut());
    !votes.is_empty() && votes.iter().all(|&vote| vote != 0)
}

/// Each neuron, and then each one turned round.
pub(super) fn split(layer: &Layer) -> Layer {
    let count = layer.outputs();
    let mut both = layer.select((0..count).chain(0..count));
    (count..2 * count).for_each(|neuron| both.turn(neuron));
    both
}

/// A neuron behind a split layer, as a sum of that layer's relu(z) and of a linear term.
struct Parts {
    /// The weights on relu(z), which are zero where only one side of z was seen.
    kinks: DVector<f64>,
    /// On the split layer's inputs, and then on 1.
    linear: DVector<f64>,
    /// The neurons of which only one side was seen, and whether that is the positive one.
    one_sided: Vec<(usize, bool)>,
}

impl Parts {
    /// `rows` has a column for each neuron of the layer, with its bias last.
    fn new(Neuron { row, known, .. }: &Neuron, rows: &DMatrix<f64>) -> Self {
        let count = rows.ncols();
        let has_both = |j: usize| known[j] && known[count + j];
        let kinks =
            DVector::from_fn(count, |j, _| f64::from(has_both(j)) * (row[j] + row[count + j]));
        let slope = |j: usize, _| if known[count + j] { -row[count + j] } else { row[j] };
        let mut linear = rows * DVector::from_fn(count, slope);
        linear[rows.nrows() - 1] += row[2 * count];
        let one_sided = (0..count).filter(|&j| !has_both(j)).map(|j| (j, known[j])).collect();
        Self { kinks, linear, one_sided }
    }
}

/// The layer that was `split`, with the signs and leaks that explain the linear terms of all `next`
/// neurons, and those neurons on its features. If one was seen in too few cells for that, the layer
/// stays split, and the others only gain the weights that the signs imply.
pub(super) fn from_next(
    split: &Layer,
    next: &mut [&mut Neuron],
    activation: Activation,
) -> Option<(Layer, Vec<Neuron>)> {
    let layer = split.select(0..split.outputs() / 2);
    let (count, inputs) = layer.weight.shape();
    let mut rows = layer.weight.transpose().insert_row(inputs, 0.0);
    rows.row_mut(inputs).tr_copy_from(&layer.bias);
    let weights = |j: usize| layer.weight.row(j).transpose();
    let parts: Vec<_> = next.iter().map(|neuron| Parts::new(neuron, &rows)).collect();

    // A neuron of which one side was seen can have any slope there, so it takes an equation away.
    let (mut terms, mut target, mut equations) = (vec![Vec::new(); count], Vec::new(), 0);
    for (Parts { kinks, linear, one_sided }, _) in
        parts.iter().zip(&*next).filter(|(_, neuron)| !neuron.is_guess)
    {
        let mut span = Span::default();
        one_sided.iter().for_each(|&(j, _)| _ = span.extend(&weights(j), NOISE));
        equations += inputs - span.len();
        terms
            .iter_mut()
            .zip(0..)
            .for_each(|(term, j)| term.extend(&(span.rest(&weights(j)) * kinks[j])));
        target.extend(&span.rest(&linear.rows(0, inputs).into_owned()));
    }
    let terms: Vec<_> = terms.into_iter().map(DVector::from_vec).collect();
    let is_told = terms.iter().all(|term| term.norm() > 100.0 * NOISE)
        && match activation {
            Activation::Relu => equations >= FEWEST_EQUATIONS,
            _ => most_independent(&terms, count, 100.0 * NOISE).len() == count,
        };
    let shares = shares(is_told.then_some(&terms)?, &DVector::from_vec(target), activation, NOISE)?;
    let (signed, factors) = with_shares(&layer, &shares, activation);

    let on_signed = |(neuron, parts): (&Neuron, &Parts)| {
        (!neuron.is_guess).then_some(())?;
        let mut row = DVector::from_fn(count, |j, _| parts.kinks[j] * factors[j]).push(0.0);
        let mut known = vec![true; count + 1];
        // What is left of the linear term is the one-sided neurons' doing, and the bias.
        let (mut places, mut columns) = (vec![count], vec![axis(inputs + 1, inputs)]);
        for &(j, is_positive) in &parts.one_sided {
            let is_on = is_positive != is_turned(shares[j]);
            let slope = if is_on { 1.0 } else { signed.leak(j) };
            known[j] = slope.abs() > NOISE;
            if known[j] {
                places.push(j);
                columns.push(rows.column(j) * if is_turned(shares[j]) { -slope } else { slope });
            }
        }
        let left =
            &parts.linear - &rows * DVector::from_fn(count, |j, _| parts.kinks[j] * shares[j]);
        let columns = DMatrix::from_columns(&columns);
        let solved = least_squares(columns.clone(), &left, NOISE)?;
        ((columns * &solved - left).norm() < NOISE).then_some(())?;
        places.iter().zip(&solved).for_each(|(&place, &weight)| row[place] = weight);
        Some(Neuron { row: row.normalize(), known, ..neuron.clone() })
    };
    let neurons: Vec<_> = next.iter().map(|neuron| &**neuron).zip(&parts).map(on_signed).collect();
    for (neuron, told) in next.iter_mut().zip(&neurons) {
        let Some(Neuron { row, known, .. }) = told else { continue };
        for j in 0..count {
            let [on, off] = if is_turned(shares[j]) { [count + j, j] } else { [j, count + j] };
            (neuron.row[on], neuron.row[off]) = (row[j], -signed.leak(j) * row[j]);
            neuron.known[on] = known[j];
            neuron.known[off] = true;
        }
        neuron.row[2 * count] = row[count];
        neuron.row.normalize_mut();
    }
    Some((signed, neurons.into_iter().collect::<Option<_>>()?))
}
