//! Weights read off the places of corners.
//!
//! Where more features are on than the layer before has active neurons, a piece's normal cannot
//! tell them apart. A corner there still lies on its neuron, which fixes one weight.

use itertools::Itertools;
use nalgebra::DVector;

use super::Repair;
use crate::attack::walk::ridges::features::View;
use crate::attack::walk::ridges::neurons::Neuron;
use crate::attack::walk::ridges::survey::Survey;

/// Different corners that must agree on a weight.
const LEAST_AGREEING: usize = 4;
/// A corner with so little of the feature that it leaves the weight looser than this says nothing.
const LOOSEST: f64 = 1e-4;
/// A weight needs so many agreeing corners for each stretch that its neuron would cross.
const CORNERS_PER_CROSSING: usize = 10;
/// Claims whose errors are within this ratio are of one corner.
const SAME_CORNER: f64 = 1.001;

/// Gives the neurons each missing weight on which enough open corners agree.
pub fn complete(neurons: &mut [Neuron], view: &View, survey: &Survey, is_open: &[bool]) {
    let is_exact =
        |&index: &usize| is_open[index] && survey.ridge(&survey.corners[index]).is_some();
    let corners: Vec<_> = (0..is_open.len()).filter(is_exact).map(|i| &view.corners[i]).collect();
    let partial = neurons.iter_mut().filter(|n| !n.is_whole() && Repair::FromCorners.runs());
    partial.for_each(|neuron| add_weights(neuron, &corners, view));
}

fn add_weights(neuron: &mut Neuron, corners: &[&DVector<f64>], view: &View) {
    // One weight can make more corners tell of another.
    while let Some(better) =
        (0..neuron.row.len()).filter(|&i| !neuron.known[i]).find_map(|feature| {
            let mut trial = neuron.clone();
            trial.known[feature] = true;
            let telling =
                corners.iter().filter(|at| neuron.error * at.amax() < LOOSEST * at[feature]);
            let claims = telling.filter_map(|at| {
                Some((-trial.value(at)? / at[feature], neuron.error * at.amax() / at[feature]))
            });
            let (count, weight, error) = consensus(claims.collect())?;
            (trial.row[feature], trial.error) = (weight, error);
            trial.row.normalize_mut();
            let crossed =
                view.stretches.iter().filter(|ends| ends[0][feature] > 0.0 && trial.crosses(ends));
            (CORNERS_PER_CROSSING * crossed.count() < count).then_some(trial)
        })
    {
        Repair::FromCorners.wins(true);
        *neuron = better;
    }
}

/// Of `(value, error)` claims: how many the largest agreeing group has, and its most exact claim.
fn consensus(mut claims: Vec<(f64, f64)>) -> Option<(usize, f64, f64)> {
    claims.sort_by(|a, b| a.0.total_cmp(&b.0));
    let groups = claims.chunk_by(|a, b| b.0 - a.0 <= a.1 + b.1).map(|group| {
        // A walk round a closed loop meets one corner again.
        let mut errors: Vec<f64> = group.iter().map(|claim| claim.1).collect();
        errors.sort_by(f64::total_cmp);
        (errors.into_iter().dedup_by(|a, b| b / a < SAME_CORNER).count(), group)
    });
    let (count, group) = groups.max_by_key(|&(count, _)| count)?;
    let &(value, error) = group.iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
    (count >= LEAST_AGREEING).then_some((count, value, error))
}
