//! The attacks. They see an oracle, a shape and their own seed, and nothing else.

pub(crate) mod event;
pub(crate) mod geometry;
mod outcome;
mod paper;
mod probe;
mod settings;
mod verify;
mod walk;

pub use outcome::{Extraction, Outcome, Verification};
pub use settings::{Attack, Settings, SettingsError};

use crate::network::Shape;
use crate::oracle::{Oracle, Spent};
use event::{Event, Sink};
use probe::Probe;
use verify::{Best, Ending};

/// How far a run has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// What the attack is doing, in a few words.
    pub step: &'static str,
    /// The share of the current loop that is done, where its length is known.
    pub share: Option<f64>,
    /// Queries so far.
    pub queries: u64,
}

/// Rebuilds the network of the given shape behind `oracle`.
///
/// An attack that does not succeed is no error: its [`Extraction`] says why it stopped.
pub fn extract(
    oracle: &mut dyn Oracle,
    shape: &Shape,
    settings: &Settings,
) -> Result<Extraction, SettingsError> {
    extract_with_events(oracle, shape, settings, &mut |_, _| {})
}

/// Like [`extract`], and calls `report` now and then.
pub fn extract_with_progress(
    oracle: &mut dyn Oracle,
    shape: &Shape,
    settings: &Settings,
    report: &mut dyn FnMut(Progress),
) -> Result<Extraction, SettingsError> {
    let mut step = "starting";
    extract_with_events(oracle, shape, settings, &mut |queries, event| {
        let share = match event {
            Event::Step { step: next } => {
                step = next.describe();
                None
            }
            Event::Lifted { from, count, width, .. } => Some((from + count) as f64 / width as f64),
            Event::Progress { done, total } => Some(done as f64 / total.max(1) as f64),
            _ => return,
        };
        report(Progress { step, share, queries });
    })
}

pub(crate) fn extract_with_events(
    oracle: &mut dyn Oracle,
    shape: &Shape,
    settings: &Settings,
    sink: Sink<'_>,
) -> Result<Extraction, SettingsError> {
    settings.check()?;
    let mut probe = Probe::new(oracle, shape.inputs(), settings, sink);
    let mut best = Best::default();
    let ending = match settings.attack {
        Attack::Paper => paper::run(&mut probe, shape, &mut best),
        Attack::Walk => walk::run(&mut probe, shape, settings.patience, &mut best),
    };
    let (queries, budget) = (probe.queries(), probe.budget());
    let Ending { outcome, reason } = ending.unwrap_or_else(|Spent| {
        best.unfinished(format!("The budget of {budget} queries was too small to finish."))
    });
    let Best { network, verification, reach } = best;
    Ok(Extraction { outcome, reason, queries, verification, reach, network })
}
