//! The attacks. They see an oracle, a shape, a range and their own seed, and nothing else.

mod answers;
mod best;
mod check;
mod claim;
pub(crate) mod event;
pub(crate) mod geometry;
mod learn;
pub(crate) mod paper;
mod probe;
mod sampler;
mod settings;
pub(crate) mod walk;

pub(crate) use answers::contradictions;
pub use claim::{Doubt, Extraction, Outcome, Region, Scope, Stop, Verification};
pub use settings::{Attack, Settings, SettingsBuilder, SettingsError};

use crate::network::Shape;
use crate::oracle::Oracle;
use best::Best;
use event::{Event, Sink};
use probe::Probe;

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

/// With a range, the events are in its standard coordinates, and the result is not.
pub(crate) fn extract_with_events(
    oracle: &mut dyn Oracle,
    shape: &Shape,
    settings: &Settings,
    sink: Sink<'_>,
) -> Result<Extraction, SettingsError> {
    settings.check()?;
    let domain = oracle.domain();
    domain.iter().try_for_each(|domain| domain.check(shape.inputs()))?;
    let Some(range) = &settings.range else { return run(oracle, shape, settings, None, sink) };
    let units = range.units(shape.inputs())?.within(domain.as_ref())?;
    let mut extraction =
        run(&mut units.oracle(oracle), shape, settings, Some(&units.bounds), sink)?;
    extraction.network = extraction.network.map(|network| units.restore(network));
    Ok(extraction)
}

fn run(
    oracle: &mut dyn Oracle,
    shape: &Shape,
    settings: &Settings,
    bounds: Option<&[[f64; 2]]>,
    sink: Sink<'_>,
) -> Result<Extraction, SettingsError> {
    let (mut probe, mut best) =
        (Probe::new(oracle, shape, settings, bounds, sink), Best::default());
    let ending = match settings.attack {
        Attack::Paper => paper::run(&mut probe, shape, &mut best),
        Attack::Walk => walk::run(&mut probe, shape, settings.patience, &mut best),
        Attack::Train => Err(learn::baseline(&mut probe, shape, settings.patience, &mut best)),
    };
    if ending.is_err() {
        // The paper's attack gives its solution or nothing, unless there was nothing to solve.
        if settings.attack != Attack::Paper || probe.answers.counts().count() == 1 {
            best.fall_back(&probe, shape);
        }
        best.settle(&mut probe);
    }
    match probe.stray_label() {
        Some(label) => Err(SettingsError::Label { label, classes: shape.classes() }),
        None => Ok(claim::conclude(&probe, shape, ending, best)),
    }
}
