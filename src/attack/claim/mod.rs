//! What a run may claim, from labels alone. This is the only place that makes an [`Outcome`].
//!
//! A stage that cannot vouch for its work adds a [`Doubt`] to its candidate, and one that
//! cannot go on returns a [`Halt`]. A candidate that passes its tests is `equivalent` if it has
//! no doubts, and `same-labels` if it has any.

mod outcome;
mod sentences;

pub use outcome::{Extraction, Outcome, Region, RowScore, Scope, Stop};

use super::evidence::{Best, Doubt, count_wrong};
use super::halt::Halt;
use super::probe::{Probe, Walls};
use crate::network::Shape;
use crate::oracle::range::InputRange;
use crate::text::Message;

/// What the sentences need beside the public fields.
struct Facts {
    shape: Shape,
    has_range: bool,
    place: Message,
    /// If the victim has a box: whether the tests covered all of it.
    covers_box: Option<bool>,
    traced: Option<f64>,
    seeds: u64,
    band: Option<f64>,
    /// Whether a defence, and not rounding, is what blurs the boundary.
    is_blurred: bool,
    contradicted: u64,
    wrong_ties: u64,
}

/// The result of a run, which is `Ok` if the best copy has passed its tests.
pub(super) fn conclude(
    probe: &Probe,
    shape: &Shape,
    home: Option<InputRange>,
    ending: Result<(), Halt>,
    best: Best,
) -> Extraction {
    let (copy, score) = best.copy.unzip();
    let halted = ending.err().map(|halt| sentences::stop(probe, shape, halt, score.as_ref()));
    let facts = Facts {
        shape: shape.clone(),
        has_range: probe.bounds.is_some(),
        place: sentences::place(probe),
        covers_box: probe.walls.as_ref().map(Walls::are_near),
        traced: copy.as_ref().and_then(|copy| copy.traced),
        seeds: copy.as_ref().map_or(0, |copy| copy.seeds),
        band: probe.tolerance.band(),
        is_blurred: probe.blur > 0.0,
        contradicted: score.as_ref().map_or(0, |score| score.contradicted),
        wrong_ties: score.as_ref().map_or(0, |score| score.wrong_ties),
    };
    let network = copy.as_ref().map(|copy| probe.restore(copy.network.clone()));
    let count = probe.rows.len() as u64;
    let agreeing = network.as_ref().map(|network| count - count_wrong(network, &probe.rows));
    let mut doubts = copy.as_ref().map_or(Vec::new(), |copy| copy.doubts.clone());
    if shape.is_hidden() {
        // These count against the shapes that the walk has guessed, and not against the victim's.
        doubts.retain(|doubt| {
            !matches!(doubt, Doubt::Unseen { .. } | Doubt::Directions { .. } | Doubt::FoundShape)
        });
        doubts.extend(copy.is_some().then_some(Doubt::FoundShape));
    }
    let outcome = match (&network, &halted) {
        (None, _) => Outcome::Failed,
        (_, Some(_)) => Outcome::Partial,
        _ if doubts.is_empty() => Outcome::Equivalent,
        _ => Outcome::SameLabels,
    };
    let (stop, summary) =
        halted.unwrap_or_else(|| (Stop::Done, sentences::success(outcome, &facts)));
    let verification = score.map(|score| score.verification()).filter(|tested| tested.spread > 0);
    let passed = verification.filter(|_| outcome.is_success());
    let mut run = Extraction {
        outcome,
        stop,
        summary,
        caveats: Vec::new(),
        doubts,
        scope: passed.map(|tested| scope(outcome, &facts, home.is_some(), tested.spread)),
        queries: probe.queries(),
        verification,
        reach: copy.as_ref().and_then(|copy| copy.reach),
        home,
        rows: agreeing.filter(|_| count > 0).map(|agreeing| RowScore { count, agreeing }),
        network,
    };
    run.caveats = sentences::caveats(&run, &facts);
    run
}

/// Where a success holds, after tests at `spread` random inputs.
fn scope(outcome: Outcome, facts: &Facts, has_home: bool, spread: u64) -> Scope {
    let region = match outcome {
        Outcome::Equivalent if facts.covers_box.is_some() => Region::Box,
        Outcome::Equivalent => Region::Everywhere,
        _ if facts.has_range => Region::Range,
        _ if facts.covers_box == Some(true) => Region::Box,
        _ if has_home => Region::NearHome,
        _ => Region::NearOrigin,
    };
    // n inputs all miss a share of 4/n with a chance of e⁻⁴. Two digits of that are enough.
    let tested = spread + facts.seeds;
    let step = 10u64.pow((tested / 4).max(10).ilog10() - 1);
    Scope { region, tested, one_in: tested / 4 / step * step, band: facts.band }
}
