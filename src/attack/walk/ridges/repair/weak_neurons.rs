//! Neurons that bend a blurred boundary too little for any ridge to show them.
//!
//! A boundary point is known far better than a piece's tilt. So a network that is nearly right is
//! fitted to many such points, and gets one more neuron while that helps.

use super::Attempt;
use crate::attack::best::Best;
use crate::attack::claim::Doubt;
use crate::attack::probe::{Crossing, Probe};
use crate::attack::walk::polish;
use crate::attack::walk::ridges::unseen;
use crate::linalg::Damping;
use crate::network::{Network, Shape};
use crate::random::{self, Rng};

/// The work grows with the cube of the parameters.
const MOST_PARAMETERS: usize = 200;
/// The victim's boundary is looked for within this share of a segment of the network's.
const REACH: f64 = 0.02;
/// Random starts for one more neuron, and steps from each.
const STARTS: usize = 12;
const STEPS: usize = 30;

/// Refits the draft, which has one hidden layer. Gives it if it then has the boundary as well as the
/// blur allows.
pub(super) fn refit(probe: &mut Probe, shape: &Shape, best: &mut Best) -> Attempt {
    let Some(draft) = &mut best.draft else { return Ok(None) };
    let (parameters, width) = (draft.network.shape().parameters(), shape.hidden()[0]);
    let mut found = width;
    for doubt in &draft.doubts {
        if let Doubt::Unseen { missing, .. } = doubt {
            found -= missing;
        }
    }
    if found == 0 || parameters > MOST_PARAMETERS {
        return Ok(None);
    }
    let points = polish::boundary(probe, &draft.network, &[], 6 * parameters, REACH)?;
    if points.len() < 5 * parameters {
        return Ok(None);
    }
    let goal = points.len() as f64 * probe.tolerance.slack().powi(2);
    let (mut network, mut cost) = descend(draft.network.clone(), &points);
    while cost > goal {
        // Noise can pass for a neuron, which then has the weak one's place.
        let is_full = found == width;
        let room = if is_full { without_weakest(&network, width) } else { network.clone() };
        let mut trials = (0..STARTS).map(|_| descend(grown(&room, &mut probe.rng), &points));
        let Some(better) = trials.find(|trial| trial.1 < cost / 10.0) else { break };
        (network, cost) = better;
        found += usize::from(!is_full);
    }
    draft.network = network;
    draft.doubts.retain(|doubt| matches!(doubt, Doubt::LinearTerm { .. }));
    draft.doubts.extend(unseen(shape, &[found]).chain([Doubt::Fitted]));
    Ok((cost <= goal).then(|| draft.clone()))
}

/// Without the least weighty of its first `count` neurons.
fn without_weakest(network: &Network, count: usize) -> Network {
    let [mut hidden, mut output] = [0, 1].map(|layer| network.layers[layer].clone());
    let weight = |&j: &usize| output.weight.column(j).norm() * hidden.weight.row(j).norm();
    let weakest = (0..count).min_by(|a, b| weight(a).total_cmp(&weight(b))).unwrap_or(0);
    hidden.weight = hidden.weight.remove_row(weakest);
    hidden.bias = hidden.bias.remove_row(weakest);
    output.weight = output.weight.remove_column(weakest);
    Network { layers: vec![hidden, output] }
}

/// With a random first neuron that has no weight yet.
fn grown(network: &Network, rng: &mut Rng) -> Network {
    let [mut hidden, mut output] = [0, 1].map(|layer| network.layers[layer].clone());
    let row = random::normals(rng, hidden.inputs()).normalize();
    hidden.weight = hidden.weight.insert_row(0, 0.0);
    hidden.weight.set_row(0, &row.transpose());
    hidden.bias = hidden.bias.insert_row(0, 0.0);
    output.weight = output.weight.insert_column(0, 0.0);
    Network { layers: vec![hidden, output] }
}

/// Levenberg–Marquardt on the points' distances. Returns the sum of their squares too.
fn descend(mut network: Network, points: &[Crossing]) -> (Network, f64) {
    let cost_of = |network: &Network| polish::distances(network, points).map(|d| d * d).sum();
    let (mut cost, mut damping): (f64, _) = (cost_of(&network), Damping(1e-7));
    for _ in 0..STEPS {
        let mut trial = None;
        let lower = damping.step(cost, |damping| {
            trial = polish::step(&network, points, damping).map(|(moved, _)| moved);
            trial.as_ref().map(cost_of)
        });
        let Some(better) = lower.zip(trial) else { break };
        (cost, network) = better;
    }
    (network, cost)
}
