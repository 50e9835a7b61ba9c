//! Holding a candidate to the run's earlier answers, and finding how far out its claim holds.

use super::{Candidate, Doubt, Effort, Test};
use crate::attack::event::Asked;
use crate::attack::probe::Probe;
use crate::attack::probe::answers::contradictions;
use crate::attack::probe::sampler::{Inputs, LEAST_REACH};
use crate::oracle::Spent;

/// No bound on the claim comes within this many units of where the victim was found to live.
const HOME_REACH: f64 = 16.0;
/// No usual test input lies beyond this, so a larger bound would only mislead.
const MOST_REACH: f64 = 1024.0;
/// A network that was trained without a scaler has its neurons round the origin and its data far
/// out, where no label tells. So a copy with doubts is also tested out to here. That takes few
/// queries, since far from its biases a network looks the same at every size.
pub(in crate::attack) const FURTHEST: f64 = 1e6;
const FAR_TEST: Effort = Effort { spread: 96, pairs: 48 };

/// A wrong answer is a miss of `test` where the claim has to hold. Elsewhere it is a doubt, and the
/// end of the claim's reach.
pub(super) fn settle(
    probe: &mut Probe,
    test: &mut Test,
    candidate: &mut Candidate,
) -> Result<(), Spent> {
    let (network, band) = (&candidate.network, probe.tolerance.band());
    let rows = Vec::from_iter(probe.row_points());
    let rows = rows.iter().map(|row| (row.at.query(), row.label));
    contradictions(network, rows, band).for_each(|miss| contradict(test, miss));
    let earlier = contradictions(network, probe.answers.for_testing(network), band);
    let mut nearest = nearest_beyond(probe, test, earlier);

    let is_unbounded = probe.units().is_none() && probe.walls.is_none();
    if is_unbounded && nearest.is_none() && test.misses.is_empty() && !candidate.doubts.is_empty() {
        let mut far = Test::default();
        far.run(probe, network, FAR_TEST, Inputs::Far(FURTHEST))?;
        nearest = nearest_beyond(probe, test, far.misses.into_iter());
        candidate.reach = if nearest.is_none() { Some(FURTHEST) } else { candidate.reach };
    }
    if let Some(nearest) = nearest {
        candidate.doubts.push(Doubt::WrongBeyond);
        if probe.bounds.is_none() && candidate.reach.is_none_or(|reach| nearest <= reach) {
            candidate.reach = Some(power_below(nearest).min(MOST_REACH.max(least_reach(probe))));
        }
    }
    Ok(())
}

/// Gives `test` the misses where the claim has to hold, and returns the size of the smallest other.
fn nearest_beyond(
    probe: &Probe,
    test: &mut Test,
    misses: impl Iterator<Item = Asked>,
) -> Option<f64> {
    let least = least_reach(probe);
    let beyond = misses.filter_map(|miss| {
        let size = probe.input(&miss.at).values.amax();
        let is_needed = match probe.bounds {
            Some(bounds) => Inputs::Uniform(bounds).holds(miss.at.entries()),
            None => size <= least,
        };
        if is_needed {
            contradict(test, miss);
        }
        (!is_needed).then_some(size)
    });
    beyond.reduce(f64::min)
}

fn contradict(test: &mut Test, miss: Asked) {
    test.score.contradicted += 1;
    test.miss(miss);
}

/// In the victim's own inputs.
fn least_reach(probe: &Probe) -> f64 {
    let far = probe.home().map_or(0.0, |home| (home.origin.abs() + &home.unit * HOME_REACH).max());
    power_below(2.0 * far.max(LEAST_REACH))
}

/// The largest power of two that is less than `value`.
fn power_below(value: f64) -> f64 {
    libm::exp2(libm::ceil(libm::log2(value)) - 1.0)
}
