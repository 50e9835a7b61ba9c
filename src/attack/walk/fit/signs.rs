//! From a loose model to one of the victim's shape, by choosing which side of each neuron is on.

use nalgebra::DVector;

use super::evidence::Evidence;
use super::model::{Model, dot};
use super::work;
use crate::math::linalg::{MOST_TURNED, nearest_subsets};

/// Turns a first-layer neuron round and keeps the function, as relu(z) = relu(−z) + z.
fn turn(model: &mut Model, neuron: usize) {
    let (row, width) = (model.row(0, neuron).to_vec(), model.widths[1]);
    for next in 0..model.widths[2] {
        let next = model.row_mut(1, next);
        let weight = next[neuron];
        next[width..].iter_mut().zip(&row).for_each(|(sum, value)| *sum += weight * value);
    }
    model.row_mut(0, neuron).iter_mut().for_each(|value| *value = -*value);
}

/// The second layer's weights on the input itself.
fn remainder(model: &Model, next: usize) -> &[f64] {
    &model.row(1, next)[model.widths[1]..][..model.widths[0]]
}

/// The `count` equivalent loose models that lean least on the input itself, the best first.
pub(super) fn best_signs(loose: &Model, count: usize, work: &mut u64) -> Vec<Model> {
    let (turned, nexts) = (loose.widths[1].min(MOST_TURNED), 0..loose.widths[2]);
    let rests = |model: &Model| {
        DVector::from_vec(nexts.clone().flat_map(|next| remainder(model, next)).copied().collect())
    };
    let with_turned = |neurons: &[usize]| {
        let mut model = loose.clone();
        neurons.iter().for_each(|&neuron| turn(&mut model, neuron));
        model
    };
    let terms =
        Vec::from_iter((0..turned).map(|neuron| rests(&with_turned(&[neuron])) - rests(loose)));
    *work += work::signs(turned, loose.widths[2]);
    nearest_subsets(rests(loose), &terms, count)
        .iter()
        .map(|neurons| with_turned(neurons))
        .collect()
}

/// The neuron that counts least, for one output after one hidden layer.
fn weakest(loose: &Model) -> Option<usize> {
    let (&[_, width, 1], weights) = (&loose.widths[..], loose.row(1, 0)) else { return None };
    (0..width).min_by(|&a, &b| weights[a].abs().total_cmp(&weights[b].abs()))
}

/// In the plane, turns the weakest neuron about its corner until it has the linear term. That keeps
/// the function wherever it is on. Dropping the term would wipe out an edge where it is on alone.
pub(super) fn merge(loose: &Model, evidence: &Evidence) -> Option<Model> {
    let &[inputs @ 2, width, _] = &loose.widths[..] else { return None };
    let weakest = weakest(loose)?;
    let (mut model, weight) = (loose.with_looseness(false), loose.row(1, 0)[weakest]);
    let row = model.row_mut(0, weakest);
    let off = |corner: &DVector<f64>| dot(row, corner.as_slice()).abs();
    let corner = evidence.corners().min_by(|a, b| off(a).total_cmp(&off(b)))?;
    row.iter_mut().zip(remainder(loose, 0)).for_each(|(value, rest)| *value += rest / weight);
    let shift = dot(row, corner.as_slice()) / corner[inputs];
    row[inputs] -= shift;
    model.row_mut(1, 0)[width] += weight * shift;
    shift.is_finite().then_some(model)
}

/// For one output after one hidden layer: gives up the weakest neuron to carry the linear term,
/// on a line so far out that it is on wherever |x| < `radius` · t.
pub(super) fn absorb(loose: &Model, radius: f64) -> Option<Model> {
    let (weakest, inputs, width) = (weakest(loose)?, loose.widths[0], loose.widths[1]);
    let (mut model, rest) = (loose.with_looseness(false), remainder(loose, 0));
    let offset = radius * dot(rest, rest).sqrt();
    model.row_mut(0, weakest)[..inputs].copy_from_slice(rest);
    model.row_mut(0, weakest)[inputs] = offset;
    model.row_mut(1, 0)[weakest] = 1.0;
    model.row_mut(1, 0)[width] -= offset;
    Some(model)
}
