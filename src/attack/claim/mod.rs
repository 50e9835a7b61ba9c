//! What a run may claim, from labels alone. This is the only place that makes an [`Outcome`].
//!
//! A stage that cannot vouch for its work adds a [`Doubt`](super::Doubt) to its candidate, and one that
//! cannot go on returns a [`Halt`]. A candidate that passes its tests is `equivalent` if it has
//! no doubts, and `same-labels` if it has any.

mod outcome;
mod sentences;

pub use outcome::{Extraction, Outcome, Region, RowScore, Scope, Stop};

use super::evidence::{Best, count_wrong};
use super::halt::Halt;
use super::probe::{Probe, Walls};
use crate::network::Shape;
use crate::oracle::range::InputRange;

/// What the sentences need beside the public fields.
#[derive(Clone, Debug, PartialEq)]
struct Facts {
    shape: Shape,
    has_range: bool,
    place: &'static str,
    /// If the victim has a box: whether the tests covered all of it.
    covers_box: Option<bool>,
    traced: Option<f64>,
    seeds: u64,
    band: Option<f64>,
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
    let (stop, summary) = match ending {
        Ok(()) => (Stop::Done, String::new()),
        Err(halt) => sentences::stop(probe, shape, halt, score.as_ref()),
    };
    let facts = Facts {
        shape: shape.clone(),
        has_range: probe.bounds.is_some(),
        place: sentences::place(probe),
        covers_box: probe.walls.as_ref().map(Walls::are_near),
        traced: copy.as_ref().and_then(|copy| copy.traced),
        seeds: copy.as_ref().map_or(0, |copy| copy.seeds),
        band: probe.tolerance.band(),
        contradicted: score.as_ref().map_or(0, |score| score.contradicted),
        wrong_ties: score.as_ref().map_or(0, |score| score.wrong_ties),
    };
    let network = copy.as_ref().map(|copy| probe.restore(copy.network.clone()));
    let count = probe.rows.len() as u64;
    let agreeing = network.as_ref().map(|network| count - count_wrong(network, &probe.rows));
    let mut extraction = Extraction {
        outcome: Outcome::Failed,
        stop,
        reason: String::new(),
        summary,
        caveats: Vec::new(),
        doubts: copy.as_ref().map_or(Vec::new(), |copy| copy.doubts.clone()),
        scope: None,
        queries: probe.queries(),
        verification: score.map(|score| score.verification()).filter(|tested| tested.spread > 0),
        reach: copy.as_ref().and_then(|copy| copy.reach),
        home,
        rows: agreeing.filter(|_| count > 0).map(|agreeing| RowScore { count, agreeing }),
        network,
        facts,
    };
    extraction.decide();
    extraction
}

impl Extraction {
    /// Derives the outcome, its scope and its sentences from the stop and the doubts.
    fn decide(&mut self) {
        self.outcome = match (self.stop, &self.network) {
            (_, None) => Outcome::Failed,
            (Stop::Done, _) if self.doubts.is_empty() => Outcome::Equivalent,
            (Stop::Done, _) => Outcome::SameLabels,
            _ => Outcome::Partial,
        };
        self.scope = self.verification.filter(|_| self.outcome.is_success()).map(|verified| {
            let region = match self.outcome {
                Outcome::Equivalent if self.facts.covers_box.is_some() => Region::Box,
                Outcome::Equivalent => Region::Everywhere,
                _ if self.facts.has_range => Region::Range,
                _ if self.facts.covers_box == Some(true) => Region::Box,
                _ if self.home.is_some() => Region::NearHome,
                _ => Region::NearOrigin,
            };
            // n inputs all miss a share of 4/n with a chance of e⁻⁴. Two digits of that are enough.
            let tested = verified.spread + self.facts.seeds;
            let step = 10u64.pow((tested / 4).max(10).ilog10() - 1);
            Scope { region, tested, one_in: tested / 4 / step * step, band: self.facts.band }
        });
        if self.outcome.is_success() {
            self.summary = sentences::success(self);
        }
        self.caveats = sentences::caveats(self);
        self.reason = [std::slice::from_ref(&self.summary), &self.caveats].concat().join(" ");
    }
}
