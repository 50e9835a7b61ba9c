//! The best copy so far, which is the result if the run stops now. Nothing else keeps one.

use super::{Candidate, Doubt, Effort, Score, Test};
use crate::attack::event::{Asked, Method, Step};
use crate::attack::probe::Probe;
use crate::attack::probe::sampler::Labeller;
use crate::math::random;
use crate::network::{Forward, Network, Shape};

/// Queries that choose between two copies, and the multiplications that look for places to ask.
const DUEL_QUERIES: u64 = 40;
const DUEL_WORK: usize = 200_000_000;
const DUEL_DRAWS: usize = 50_000;

/// One query in so many of a budget is kept to measure the copy with, and one in so many more to
/// train a copy with, should the walk not finish.
const MEASURING_SHARE: u64 = 20;
pub(crate) const TRAINING_SHARE: u64 = 5;

/// Two quick tests of equally good copies may differ by this much.
const CHANCE: f64 = 0.01;

#[derive(Default)]
pub(crate) struct Best {
    /// The best network of all inputs, with how it did in its test.
    pub copy: Option<(Candidate, Score)>,
    /// The best unfinished network of the walk's slice. It needs a lift to become a copy.
    pub draft: Option<Candidate>,
    /// A copy that was trained and measured on the way, for a run that ends with nothing better.
    pub stopgap: Option<(Candidate, Score)>,
    /// If the copy was trained: how its forerunners did on inputs that they had not yet seen.
    forecasts: Score,
}

impl Best {
    /// Keeps a share of a budget for [`Best::measure`], or what that can use.
    pub fn reserve(probe: &mut Probe) {
        probe.hold_back(for_measuring(probe));
    }

    /// The same, and more to train a copy with, for as long as a walk has no good one.
    pub fn reserve_for_training(probe: &mut Probe) {
        probe.hold_back(for_measuring(probe) + probe.budget() / TRAINING_SHARE);
    }

    /// The queries that training may use, which leaves some for [`Best::challenge`].
    pub fn left_to_train(&self, probe: &Probe) -> u64 {
        probe.left() - self.copy.as_ref().map_or(0, |_| DUEL_QUERIES.min(probe.left() / 4))
    }

    /// Keeps a `trained` copy unless the one so far is right more often where the two differ.
    /// Asking only there tells apart two copies that random inputs would find equally good.
    pub fn challenge(&mut self, probe: &mut Probe, trained: Candidate, forecasts: Score) {
        if let Some((own, _)) = &self.copy {
            let networks = [&own.network, &trained.network];
            let work: usize = networks.iter().map(|network| network.shape().parameters()).sum();
            let (mut copies, mut wins) = (networks.map(Forward::new), [0, 0]);
            let (inputs, last) = (probe.inputs(f64::MAX), probe.queries() + DUEL_QUERIES);
            let axes = random::axes(&mut probe.rng, probe.width, probe.width);
            for index in 0..DUEL_DRAWS.min(DUEL_WORK / work) {
                let at = probe.draw(inputs, &axes, index);
                let labels = copies.each_mut().map(|copy| copy.label_at(&at));
                if labels[0] != labels[1] && probe.queries() < last {
                    let Ok(label) = probe.label(&at) else { break };
                    (0..2).for_each(|copy| wins[copy] += u32::from(labels[copy] == label));
                }
            }
            // A cancelled run asks nothing, and an untested draft is seldom the better one.
            if wins[0] > wins[1] || (wins[0] == wins[1] && !probe.is_cancelled()) {
                return;
            }
        }
        (self.copy, self.forecasts) = (Some((trained, Score::default())), forecasts);
    }

    /// Keeps `candidate` if it `has_passed`, or did no worse than the copy so far.
    pub fn offer(&mut self, candidate: Candidate, score: Score, has_passed: bool) {
        if has_passed || self.copy.as_ref().is_none_or(|(_, own)| rank(&score) >= rank(own)) {
            self.copy = Some((candidate, score));
        }
    }

    /// Keeps `draft` unless the one so far has fewer `faults`. The latest is often not the best.
    pub fn offer_draft(&mut self, draft: Candidate, faults: impl Fn(&Network) -> usize) {
        if self.draft.as_ref().is_none_or(|own| faults(&draft.network) <= faults(&own.network)) {
            self.draft = Some(draft);
        }
    }

    /// Whether some copy has had fresh queries.
    pub fn is_measured(&self) -> bool {
        self.copy.as_ref().is_some_and(|(_, score)| score.spread() > 0)
    }

    /// Whether the copy was right on all random inputs of a whole test, which training seldom is.
    pub fn is_flawless(&self) -> bool {
        self.copy.as_ref().is_some_and(|(_, score)| {
            score.spread() >= Effort::QUICK.spread && score.wrong.iter().all(|&wrong| wrong == 0)
        })
    }

    /// Tests the copy with what was reserved, if that has not been done. Returns some of the queries.
    pub fn measure(&mut self, probe: &mut Probe) -> Vec<Asked> {
        probe.hold_back(0);
        let Some((copy, score)) = self.copy.as_mut().filter(|(_, score)| score.spread() == 0)
        else {
            return Vec::new();
        };
        probe.step(Step::Verify);
        let inputs = probe.inputs(f64::MAX);
        let mut test = Test::default();
        // Should the budget end first, the queries until then count.
        let _ = test.run(probe, &copy.network, Effort::QUICK, inputs);
        test.announce(probe);
        *score = test.score;
        test.shown
    }

    /// Offers the commonest answer so far as a copy, if there is no other.
    pub fn fall_back(&mut self, probe: &Probe, shape: &Shape) {
        let commonest = probe.answers.counts().max_by_key(|&(_, count)| count);
        if let Some((label, _)) = commonest.filter(|_| self.copy.is_none()) {
            self.offer(Candidate::constant(shape, label), Score::default(), false);
        }
    }

    /// Finishes the copy of a run that did not succeed: it is measured, and unless it clearly
    /// beats a constant answer, it gives that answer. Its hidden layers stay either way.
    pub fn settle(&mut self, probe: &mut Probe) {
        self.measure(probe);
        let own = self.copy.as_ref().map(|(_, score)| score).filter(|_| self.is_measured());
        let own = rank(own.unwrap_or(&self.forecasts));
        if let Some(stopgap) = self.stopgap.take().filter(|(_, score)| rank(score) > own + CHANCE) {
            (self.copy, self.forecasts) = (Some(stopgap), Score::default());
        }
        let Some((copy, score)) = &mut self.copy else { return };
        let mut evidence = score.clone();
        // A small budget leaves a handful of queries to measure with, which is too few to decide.
        if evidence.spread() < Effort::QUICK.spread {
            evidence.add(&self.forecasts);
        }
        if evidence.spread() == 0 {
            let mut forward = Forward::new(&copy.network);
            for (query, label) in probe.answers.for_testing(&copy.network) {
                evidence.note(label, forward.label(query.entries()));
            }
        }
        let Score { asked, wrong, .. } = &evidence;
        let Some(commonest) = (0..asked.len()).max_by_key(|&label| asked[label]) else { return };
        // Only the inputs on which one of the two is right tell them apart.
        let losses = wrong[commonest] as f64;
        let wins =
            (evidence.verification().spread_agreeing + wrong[commonest] - asked[commonest]) as f64;
        if wins < losses + 2.0 * losses.sqrt() {
            copy.network.answer_always(commonest);
            copy.doubts.retain(|doubt| matches!(doubt, Doubt::Unseen { .. }));
            copy.doubts.push(Doubt::Constant);
            copy.method = Method::Constant;
            let asked = std::mem::take(score).asked;
            score.wrong =
                asked.iter().zip(0..).map(|(n, l)| n * u64::from(l != commonest)).collect();
            score.asked = asked;
        }
    }
}

fn for_measuring(probe: &Probe) -> u64 {
    let Effort { spread, pairs } = Effort::QUICK;
    (probe.budget() / MEASURING_SHARE).min(spread + 2 * pairs)
}

/// Agreement on random inputs counts most, and a copy that was never tested least.
fn rank(score: &Score) -> f64 {
    let tested = score.verification();
    let share = |part: u64, whole: u64| part as f64 / whole.max(1) as f64;
    share(tested.spread_agreeing, tested.spread)
        - 0.01 * share(tested.near - tested.near_agreeing, tested.near)
}
