//! Fresh starts. With one hidden layer, each is the outcome of a search among loose models. With
//! more, some keep the early layers of a good run.

use rand::RngExt;

use super::descent::Descent;
use super::lines::Lines;
use super::model::Model;
use super::{Fit, PROMISING, STEPS, moves, pairing, signs};
use crate::math::random::{self, Rng};
use crate::network::Activation;

/// Covers of the corners that one start tries.
const PAIRINGS: usize = 8;
/// Hops from the best of them.
const LOOSE_HOPS: usize = 4;
/// Hops where there is no cover to start from.
const UNPAIRED_HOPS: usize = 24;
/// Choices of signs that are tried for an exact loose model.
const SIGNINGS: usize = 24;
/// The share of deep starts that inherit their early layers from the elite.
const HEIRS: f64 = 0.5;
/// The share of those that inherit every layer.
const WHOLE: f64 = 0.35;
/// Runs that the elite remembers.
const ELITE: usize = 4;

/// The best models of the best runs so far, by cost.
#[derive(Default)]
pub(super) struct Elite(Vec<(f64, Model)>);

impl Elite {
    pub fn admit(&mut self, cost: f64, model: Model) {
        self.0.insert(self.0.partition_point(|other| other.0 <= cost), (cost, model));
        self.0.truncate(ELITE);
    }
}

/// A model to descend from. A cost of `rough` is as good as zero.
pub(super) fn fresh(
    Fit { widths, activations, .. }: &Fit,
    elite: &Elite,
    descent: &mut Descent,
    lines: &Lines,
    rough: f64,
    rng: &mut Rng,
) -> Model {
    if widths.len() > 3 && !elite.0.is_empty() && rng.random_bool(HEIRS) {
        let mut model = elite.0[random::index(rng, elite.0.len())].1.clone();
        // Under the new run's emphasis, even the whole model is in no minimum.
        if !rng.random_bool(WHOLE) {
            let first = 1 + random::index(rng, model.depth() - 1);
            moves::scatter_from(&mut model, first, descent, lines, rng);
        }
        return model;
    }
    let scattered = moves::scatter(widths, descent, lines, rng);
    if scattered.depth() != 1 {
        return scattered.leaking(activations);
    }
    let mut best = Best { model: scattered.with_looseness(true), cost: f64::MAX, rough };
    for _ in 0..PAIRINGS {
        if !best.is_promising()
            && let Some(paired) = pairing::pair(lines, widths, rng, &mut descent.work)
        {
            best.offer(paired, descent);
        }
    }
    for _ in 0..if best.cost < f64::MAX { LOOSE_HOPS } else { UNPAIRED_HOPS } {
        if best.is_promising() {
            break;
        }
        let mut trial = best.model.clone();
        if best.cost < f64::MAX {
            moves::hop(&mut trial, descent, lines, rng);
        }
        best.offer(trial, descent);
    }
    tighten(&best, activations, descent)
}

struct Best {
    model: Model,
    cost: f64,
    rough: f64,
}

impl Best {
    fn is_promising(&self) -> bool {
        self.cost < PROMISING.max(self.rough)
    }

    fn offer(&mut self, mut trial: Model, descent: &mut Descent) {
        let cost = descent.descend(&mut trial, STEPS, self.rough, self.cost);
        if cost < self.cost {
            (self.model, self.cost) = (trial, cost);
        }
    }
}

/// The most hopeful model of the victim's shape that a loose one leads to.
fn tighten(loose: &Best, activations: &[Activation], descent: &mut Descent) -> Model {
    let count = if loose.is_promising() { SIGNINGS } else { 1 };
    let signed = signs::best_signs(&loose.model, count, &mut descent.work);
    let mut best = Best { model: signed[0].with_looseness(false), cost: f64::MAX, ..*loose };
    if activations == [Activation::LeakyRelu] {
        // Leaks take up the linear term whichever way the neurons face. Few ways need no negative one.
        best.model = best.model.leaking(activations);
        for signed in signed.iter().filter(|_| loose.is_promising()) {
            let mut trial = signed.with_looseness(false).leaking(activations);
            let cost = descent.descend(&mut trial, STEPS, loose.rough, f64::MAX);
            if cost <= loose.rough && trial.leaks[0].iter().all(|leak| (0.0..1.0).contains(leak)) {
                return trial;
            }
            if cost.max(loose.rough) < best.cost {
                (best.model, best.cost) = (trial, cost);
            }
        }
    } else if loose.is_promising() {
        // A neuron far out makes for ugly weights, so it comes after all signings.
        let absorbed = signs::absorb(&signed[0], descent.evidence.radius());
        // The best two signings differ in the weakest neuron.
        let evidence = descent.evidence;
        let merged = signed.iter().take(2).filter_map(|model| signs::merge(model, evidence));
        let dropped = signed.iter().map(|model| model.with_looseness(false));
        for trial in dropped.chain(absorbed).chain(merged) {
            if best.cost > best.rough {
                best.offer(trial, descent);
            }
        }
    }
    best.model
}
