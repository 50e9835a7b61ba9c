//! Fitting a wide copy to boundary points, and dropping the neurons that it does not need.

use itertools::Itertools;
use nalgebra::DVector;

use super::neurons::Anchors;
use super::points::Survey;
use crate::attack::event::{Change, Event};
use crate::attack::probe::{Crossing, Probe, size};
use crate::attack::walk::correction::Correction;
use crate::math::descent::{Damping, has_stalled};
use crate::math::random;
use crate::network::{Layer, Network, Shape};

/// Among flat pieces, a point further off than this share of its size does not pull on the copy, and
/// kinks call for some damping to the end.
const CAP: f64 = 0.1;
const LEAST_DAMPING: f64 = 1e-9;
/// A descent starts damped by the mean cost of a point, and by this at most.
const DAMPING: f64 = 1e-4;
/// See [`Correction::bends`] and [`Correction::decay`], which is this over the number of points.
const BENDS: usize = 5;
const DECAY: f64 = 6.0;
/// Shrinking to nothing must not pay. So the decay's exponent is this at most, and it waits until the
/// mean cost of a point is that low.
const MOST_DECAY: f64 = 4.0;
const CLOSE: f64 = 5e-4;
/// Steps of a descent: after an easy drop, for a choice or a wide copy, and for a thin one.
const FEW_STEPS: usize = 3;
const STEPS: usize = 14;
const MANY_STEPS: usize = 100;
/// A step that leaves this share of the cost is slow. One is shown once the cost has fallen to that.
const STALL: f64 = 0.97;
const NOTABLE: f64 = 0.1;
/// The last few neurons of a layer are not plainly idle, so as many choices get a descent each.
const CHOICES: usize = 3;
/// A fit that costs up to this many times another is as good, and a turn must leave less than this share.
const AS_GOOD: f64 = 2.0;
const TURN_GAIN: f64 = 0.9;
/// A copy that is this near to the points is exact. Descents aim this many times below its cost.
const EXACT: f64 = 1e-11;
const SPARE_DIGITS: f64 = 1e4;
/// Points beside a bend are off by some of the blur, which only a wide copy can follow. So a thin one
/// may miss every point by this share more.
const SCATTER: f64 = 0.25;
/// A layer keeps its function at so many random inputs, and at as many this far from the boundary.
const ANCHORS: usize = 200;
const ASIDE: f64 = 0.1;
/// The neurons that a layer gains when it grows.
const GROWTH: usize = 2;
/// Points of a batch that go into its event.
const SHOWN: usize = 200;

#[derive(Clone)]
pub(super) struct Fitted {
    pub network: Network,
    pub cost: f64,
}

fn cheapest(all: impl Iterator<Item = Fitted>) -> Option<Fitted> {
    all.min_by(|a, b| a.cost.total_cmp(&b.cost))
}

pub(super) struct Thinner {
    correction: Correction,
    anchors: Anchors,
    /// What the points may cost for a copy that has the victim's very boundary.
    floor: f64,
    most_work: u64,
    /// Whether the shapes that it thins to are only guesses.
    is_guessing: bool,
}

impl Thinner {
    pub fn new(most_work: u64, told: &Shape) -> Self {
        let least_damping = if told.is_smooth() { 0.0 } else { LEAST_DAMPING };
        let mut correction = Correction::new(Vec::new(), usize::MAX, least_damping);
        match told.is_smooth() {
            true => correction.bends = BENDS,
            false => correction.cap = CAP,
        }
        let (anchors, is_guessing) = (Anchors::default(), told.is_hidden());
        Self { correction, anchors, floor: 0.0, most_work, is_guessing }
    }

    pub fn take_in(&mut self, probe: &mut Probe, Survey { points, labelled, sides }: Survey) {
        // On the boundary itself the function is zero, which any neurons can give.
        let room = ANCHORS.saturating_sub(self.anchors.0.len() / 2);
        for (Crossing { at, .. }, asked) in points.iter().zip(labelled).take(room) {
            let aside = random::normals(&mut probe.rng, at.values.len());
            let aside = aside * (ASIDE * size(at.values.as_slice())) + &at.values;
            self.anchors.0.extend([aside, asked.at.values]);
        }
        for Crossing { at, .. } in &points {
            let scatter = SCATTER * probe.blur / size(at.values.as_slice());
            let off = if scatter > 0.0 { scatter } else { EXACT.max(probe.tolerance.slack()) };
            self.floor += off * off;
        }
        let shown = points.iter().take(SHOWN).map(|point| point.at.clone()).collect();
        probe.emit(Event::Points { points: shown, count: points.len() });
        self.correction.points.extend(points);
        self.correction.sides.extend(sides);
    }

    pub fn points(&self) -> usize {
        self.correction.points.len()
    }

    pub fn is_exact(&self, copy: &Fitted) -> bool {
        copy.cost <= self.floor
    }

    pub fn is_spent(&self, probe: &Probe) -> bool {
        self.correction.work > self.most_work || probe.is_cancelled()
    }

    /// Shows a network that has not been fitted as it is.
    pub fn start(&self, probe: &mut Probe, network: Network, change: Change) -> Fitted {
        let copy = Fitted { cost: self.correction.cost(&network), network };
        self.show(probe, &copy, change);
        copy
    }

    /// With fresh neurons in every layer, which may lead out of a local minimum.
    pub fn grow(&self, probe: &mut Probe, Fitted { mut network, .. }: Fitted) -> Fitted {
        for (depth, _) in itertools::iproduct!(0..network.layers.len() - 1, 0..GROWTH) {
            self.anchors.add_neuron(&mut network, depth, &mut probe.rng);
        }
        self.start(probe, network, Change::Grow)
    }

    /// Thins a `wide` copy to `shape`. Returns the thinnest copy on the way that has the points about
    /// as well as any, and the last.
    pub fn fit(&mut self, probe: &mut Probe, wide: Fitted, shape: &Shape) -> (Fitted, Fitted) {
        let mut thin = self.descend(probe, wide.network, STEPS, true);
        let (mut kept, mut least, floor) = (thin.clone(), thin.cost, self.floor);
        let is_as_good = |copy: &Fitted, least: f64| copy.cost <= AS_GOOD * least + floor;
        while !self.is_spent(probe) {
            let spare = thin.network.layers.iter().zip(shape.hidden());
            let spare = spare.map(|(layer, &width)| layer.outputs().saturating_sub(width));
            let widest = spare.enumerate().max_by_key(|&(_, spare)| spare);
            let Some((depth, spare @ 1..)) = widest else { break };
            let Some(thinner) = self.drop_one(probe, &thin, depth, spare > CHOICES) else { break };
            thin = thinner;
            self.show(probe, &thin, Change::Drop);
            least = least.min(thin.cost);
            if is_as_good(&thin, least) {
                kept = thin.clone();
            }
        }
        // A neuron that faces the wrong way needed others to cancel its linear term.
        while !is_as_good(&thin, least) && !self.is_spent(probe) {
            let Some(turned) = self.turn_one(probe, &thin) else { break };
            thin = turned;
            self.show(probe, &thin, Change::Descend);
        }
        let thin = self.descend(probe, thin.network, MANY_STEPS, true);
        match is_as_good(&thin, least) {
            true if self.is_guessing => (self.trim(probe, thin.clone()), thin),
            true => (thin.clone(), thin),
            false => (kept, thin),
        }
    }

    /// Goes on dropping neurons for as long as the copy stays exact.
    fn trim(&mut self, probe: &mut Probe, mut copy: Fitted) -> Fitted {
        for depth in (0..copy.network.layers.len() - 1).rev() {
            while self.is_exact(&copy)
                && copy.network.layers[depth].outputs() > 1
                && let Some(thinner) = self.drop_one(probe, &copy, depth, false)
                && let thinner = self.descend(probe, thinner.network, MANY_STEPS, false)
                && self.is_exact(&thinner)
            {
                copy = thinner;
                self.show(probe, &copy, Change::Drop);
            }
        }
        copy
    }

    fn show(&self, probe: &mut Probe, copy: &Fitted, change: Change) {
        let (done, total) = (self.correction.work.min(self.most_work), self.most_work);
        probe.emit(Event::Progress { done, total });
        probe.emit(refitted(&self.correction, &copy.network, copy.cost, change));
    }

    fn descend(
        &mut self,
        probe: &mut Probe,
        mut network: Network,
        steps: usize,
        is_shown: bool,
    ) -> Fitted {
        // Damping is the same for all parameters, so they must be of one size.
        for depth in 0..network.layers.len() {
            let Layer { weight, bias, .. } = &network.layers[depth];
            let rows =
                weight.row_iter().zip(bias).map(|(row, bias)| libm::hypot(row.norm(), *bias));
            let mut lengths = DVector::from_iterator(
                bias.len(),
                rows.map(|length| length.max(f64::MIN_POSITIVE)),
            );
            if depth + 1 == network.layers.len() {
                lengths.fill(lengths.max());
            }
            network.rescale(depth, &lengths);
        }
        let (count, mut shown) = (self.points() as f64, f64::MAX);
        let mean = self.correction.cost(&network) / count;
        let decay = (DECAY / count).min(MOST_DECAY / self.correction.bulk(&network));
        let decays = network.shape().is_smooth() && mean < CLOSE;
        self.correction.decay = if decays { decay } else { 0.0 };
        let damping = Damping::Adaptive(mean.min(DAMPING));
        let aim = if probe.blur > 0.0 { 0.0 } else { self.floor / SPARE_DIGITS };
        let goes_on = |this: &mut Correction, network: &mut Network, costs: &[f64]| {
            let cost = costs[costs.len() - 1];
            if is_shown && costs.len() > 1 && cost < NOTABLE * shown {
                probe.emit(refitted(this, network, this.cost(network), Change::Descend));
                shown = cost;
            }
            let is_spent = this.work > self.most_work || probe.is_cancelled();
            costs.len() <= steps && cost > aim && !has_stalled(costs, |_| STALL) && !is_spent
        };
        let cost = self.correction.descend(&mut network, damping, goes_on);
        let copy = Fitted { network, cost };
        if is_shown {
            self.show(probe, &copy, Change::Descend);
        }
        copy
    }

    /// Without the neuron that the others of its layer can best stand in for.
    fn drop_one(
        &mut self,
        probe: &mut Probe,
        Fitted { network, cost }: &Fitted,
        depth: usize,
        is_easy: bool,
    ) -> Option<Fitted> {
        let (layer, idlest) = (&network.layers[depth], self.anchors.idlest(network, depth)?);
        let (mut choices, floor) = (Vec::new(), self.floor);
        let rests = idlest
            .iter()
            .take(if is_easy { 1 } else { CHOICES })
            .map(|&idle| layer.select((0..layer.outputs()).filter(|&other| other != idle)));
        let mut rests = rests.collect_vec();
        // The neuron may have carried a linear term, which others can if they are turned.
        for index in (0..rests.len()).filter(|_| !is_easy) {
            let faced = self.anchors.faced(network, depth, rests[index].clone())?;
            rests.extend((faced != rests[index]).then_some(faced));
        }
        for rest in rests {
            let thinner = self.anchors.with_layer(network, depth, rest)?;
            let is_harmless = is_easy && self.correction.cost(&thinner) < AS_GOOD * cost;
            let steps = if is_easy { FEW_STEPS * usize::from(!is_harmless) } else { STEPS };
            choices.push(self.descend(probe, thinner, steps, false));
            if probe.blur == 0.0 && choices.iter().any(|choice| choice.cost <= floor) {
                break;
            }
        }
        cheapest(choices.into_iter())
    }

    /// With one neuron on its other side, if that helps. A bounded one gives the same either way.
    fn turn_one(&mut self, probe: &mut Probe, Fitted { network, cost }: &Fitted) -> Option<Fitted> {
        let hidden = &network.layers[..network.layers.len() - 1];
        let depths = hidden.iter().positions(|layer| !layer.activation.is_bounded());
        let neurons =
            depths.flat_map(|depth| (0..hidden[depth].outputs()).map(move |n| (depth, n)));
        let turned = neurons.filter_map(|(depth, neuron)| {
            let mut layer = hidden[depth].clone();
            layer.turn(neuron);
            let turned = self.anchors.with_layer(network, depth, layer)?;
            Some(self.descend(probe, turned, STEPS, false))
        });
        cheapest(turned).filter(|turned| turned.cost < TURN_GAIN * cost)
    }
}

fn refitted(correction: &Correction, network: &Network, cost: f64, change: Change) -> Event {
    let off = (cost / correction.points.len() as f64).sqrt();
    Event::Refitted { network: network.clone(), change, off }
}
