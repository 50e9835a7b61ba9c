//! Which side of each neuron is on, for a hidden layer that is not the last.
//!
//! A piece's normal is a sum of the rows of the neurons that are on. Where the rows are
//! independent on the features that the piece shows, that sum tells on from off.

use std::cmp::Reverse;

use nalgebra::{DMatrix, DVector};

use super::features::View;
use super::neurons::Neuron;
use crate::math::linalg::least_squares;

/// A neuron's sign is settled once one side leads by this many pieces.
const LEAD: i32 = 3;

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
