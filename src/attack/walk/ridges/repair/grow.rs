//! Neurons of the last hidden layer that bend a rough boundary too little, or too seldom, to be read.
//!
//! Rounding leaves a ridge only a few digits, but a boundary point has six. So the network is fitted
//! to such points, and a neuron that it lacks is fitted to what they still miss.

use itertools::Itertools;
use nalgebra::DVector;

use super::Attempt;
use crate::attack::event::Method;
use crate::attack::evidence::{Candidate, Doubt};
use crate::attack::probe::{Crossing, Probe};
use crate::attack::walk::correction::{Correction, margin};
use crate::attack::walk::linear_term::CARRIER_BIAS;
use crate::attack::walk::ridges::{Ridges, unseen};
use crate::attack::walk::{Solver, polish};
use crate::math::descent::{Damping, has_stalled};
use crate::math::random::{self, Rng};
use crate::network::Network;
use crate::network::tangent::activations;

/// Past this many parameters, the steps of all starts take more than a few seconds.
const MOST_PARAMETERS: usize = 400;
/// The network may still be far off, so the boundary is looked for within this share of a segment.
const REACH: f64 = 0.1;
/// New neurons that one try starts, and the steps from one start.
const STARTS: usize = 6;
const STEPS: usize = 25;
/// A deep network may get this many more neurons than its shape has, to stand in for rare ones.
const SPARE: usize = 4;
/// Steps end at one that leaves this share of the cost, and a neuron stays if it leaves less than that.
const STALL: f64 = 0.97;
const WORTHWHILE: f64 = 0.7;
/// Up to one point in so many is found beside a miss, and a new neuron starts at one of the worst
/// few.
const MISSES_SHARE: usize = 8;
const WORST: usize = 8;
/// A neuron that was not read is mostly a rare one, so it starts on at a share of the points
/// between these powers of two.
const SHARES_ON: (f64, f64) = (-6.0, -1.0);

pub(super) fn applies(walk: &Ridges, probe: &Probe) -> bool {
    let is_small = walk.shape.parameters() <= MOST_PARAMETERS;
    let has_last = walk.reading.neurons.len() == walk.shape.hidden().len();
    let is_right = walk.reading.fits && walk.survey.misses.is_empty();
    let is_open = has_last && !is_right && !walk.shape.hidden().is_empty();
    probe.tolerance.band().is_some() && is_small && is_open
}

/// A network that was fitted to boundary points, and the sum of their squared distances from it.
#[derive(Clone)]
pub struct Grown {
    network: Network,
    cost: f64,
    /// The neurons that follow the last hidden layer's own, and carry a linear term.
    carriers: usize,
}

/// Goes on from the reading or from the last try, whichever is nearer to fresh boundary points.
pub(super) fn grow(walk: &mut Ridges, probe: &mut Probe) -> Attempt {
    let Some(network) = walk.reading.network.clone() else { return Ok(None) };
    let count = 2 * polish::rough_points(walk.shape.parameters());
    let mut points = polish::boundary(probe, &network, &walk.sites(probe), count, REACH)?;
    for miss in walk.survey.misses.iter().rev().take(count / MISSES_SHARE) {
        points.extend(probe.quietly(|probe| probe.shoot_near(&miss.at))?);
    }
    let (last, slack) = (walk.shape.hidden().len() - 1, probe.tolerance.slack());
    let carriers = network.layers[last].outputs() - walk.reading.neurons[last].len();
    let mut correction = Correction::new(points, usize::MAX, slack * slack);
    let starts = walk.grown.take().into_iter().chain([Grown { network, cost: 0.0, carriers }]);
    let fitted = starts.map(|start| start.descend(&mut correction, slack));
    let best = fitted.min_by(|a, b| a.cost.total_cmp(&b.cost));
    let Some(mut best) = best.filter(|_| !correction.points.is_empty()) else { return Ok(None) };
    for _ in 0..STARTS {
        if correction.worst(&best.network) < slack || probe.is_cancelled() {
            break;
        }
        let mut trial = best.clone();
        trial.add_neuron(
            walk.shape.hidden()[last] + SPARE * last.min(1),
            &correction,
            &mut probe.rng,
        );
        let trial = trial.descend(&mut correction, slack);
        // Distances are the same with the labels the wrong way round.
        let normal =
            |grown: &Grown| margin(&grown.network, &correction.points[0]).effects.swap_remove(0);
        if trial.cost < WORTHWHILE * best.cost && normal(&trial).dot(&normal(&best)) > 0.0 {
            best = trial;
        }
    }
    walk.grown = Some(best.clone());
    if Some(correction.worst(&best.network)) > probe.tolerance.band() {
        return Ok(None);
    }
    let mut found = best.network.shape().hidden().to_vec();
    found[last] = (found[last] - best.carriers).min(walk.shape.hidden()[last]);
    let mut doubts: Vec<_> = unseen(&walk.shape, &found).chain([Doubt::Fitted]).collect();
    doubts.extend((best.carriers > 0).then_some(Doubt::LinearTerm { neurons: best.carriers }));
    Ok(Some(Candidate::new(best.network, Method::Fit, doubts)))
}

impl Grown {
    fn descend(mut self, correction: &mut Correction, slack: f64) -> Self {
        let damping = Damping::Adaptive(slack);
        self.cost = correction.descend(&mut self.network, damping, |_, network, costs| {
            let goes_on = costs.len() <= STEPS && !has_stalled(costs, |_| STALL);
            if goes_on {
                balance(network, self.carriers);
            }
            goes_on
        });
        self
    }

    /// Adds a neuron without weight to the last hidden layer, which is on round a badly missed point.
    /// If the layer has its `width`, that takes the place of the neuron that bends the boundary least.
    fn add_neuron(&mut self, width: usize, correction: &Correction, rng: &mut Rng) {
        let off: Vec<_> = correction.distances(&self.network).collect();
        let [earlier @ .., hidden, output] = &mut self.network.layers[..] else { return };
        let own = hidden.outputs() - self.carriers;
        let place = |point: &Crossing| activations(earlier, &point.at.values);
        let places: Vec<_> = correction.points.iter().map(place).collect();
        let bend = |neuron: usize| {
            let row = hidden.weight.row(neuron);
            let values = places.iter().map(|at| row.tr_dot(at) + hidden.bias[neuron]);
            let [on, off] =
                [1.0, -1.0].map(|side| values.clone().map(|z| (side * z).max(0.0)).sum());
            output.weight.column(neuron).norm() * f64::min(on, off)
        };
        let weakest = (0..own).min_by(|&a, &b| bend(a).total_cmp(&bend(b)));
        let slot = weakest.filter(|_| own >= width).unwrap_or_else(|| {
            hidden.weight = hidden.weight.clone().insert_row(0, 0.0);
            hidden.bias = hidden.bias.clone().insert_row(0, 0.0);
            output.weight = output.weight.clone().insert_column(0, 0.0);
            0
        });
        let missed: Vec<_> =
            (0..off.len()).k_largest_by(WORST, |&a, &b| off[a].total_cmp(&off[b])).collect();
        let unit = |at: &DVector<f64>| at / (1.0 + at.norm());
        let mean = places.iter().map(unit).sum::<DVector<f64>>() / places.len() as f64;
        let row = unit(&places[missed[random::index(rng, missed.len())]]) - mean;
        let on = (places.len() as f64 * random::scale(rng, SHARES_ON.0, SHARES_ON.1)) as usize + 1;
        let values = places.iter().map(|at| row.dot(at)).k_largest_by(on, f64::total_cmp);
        hidden.bias[slot] = -values.last().unwrap_or(0.0);
        hidden.weight.row_mut(slot).tr_copy_from(&row);
        output.weight.column_mut(slot).fill(0.0);
    }
}

/// Scales the last hidden neurons to unit outgoing weights, and keeps the function. The damping
/// would otherwise hold a weak neuron's row still.
fn balance(network: &mut Network, carriers: usize) {
    let [.., hidden, output] = &mut network.layers[..] else { return };
    for neuron in 0..hidden.outputs() {
        let length = output.weight.column_mut(neuron).try_normalize_mut(0.0).unwrap_or(1.0);
        hidden.weight.row_mut(neuron).scale_mut(length);
        hidden.bias[neuron] *= length;
        if neuron + carriers >= hidden.outputs() {
            output.bias += output.weight.column(neuron) * (hidden.bias[neuron] - CARRIER_BIAS);
            hidden.bias[neuron] = CARRIER_BIAS;
        }
    }
}
