//! The attacks. They see an oracle, a shape and their settings, and nothing else.

mod claim;
pub(crate) mod event;
mod evidence;
pub(crate) mod geometry;
mod halt;
mod home;
mod learn;
pub(crate) mod measurements;
pub(crate) mod paper;
mod probe;
mod settings;
pub(crate) mod verification;
pub(crate) mod walk;

pub use claim::{Extraction, Outcome, Region, RowScore, Scope, Stop};
pub use evidence::Doubt;
pub(crate) use probe::answers::contradictions;
pub use settings::{Attack, Settings, SettingsBuilder, SettingsError};
pub use verification::Verification;
pub use walk::cost::likely_queries;

use crate::network::Shape;
use crate::oracle::Oracle;
use crate::oracle::range::{InputRange, Units};
use crate::text::{Message, say};
use event::{Event, Sink};
use evidence::Best;
use probe::Probe;

/// How far a run has come.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// What the attack is doing, in a few words.
    pub step: Message,
    /// The share of the current loop that is done, where its length is known.
    pub share: Option<f64>,
    /// Queries so far.
    pub queries: u64,
}

impl Settings {
    /// These settings, in the range that `run` found for itself if it was told none. They are the
    /// ones to judge its copy by.
    pub(crate) fn after(&self, run: &Extraction) -> Self {
        Self { range: self.range.clone().or(run.home.clone()), ..self.clone() }
    }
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
    let mut step = say!("step.starting");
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
        report(Progress { step: step.clone(), share, queries });
    })
}

/// The coordinates of a run with these settings: those of the range that it is told, or else of the
/// one that it finds. This makes the queries with which that run begins.
#[cfg(target_arch = "wasm32")]
pub(crate) fn working_units(
    oracle: &mut dyn Oracle,
    shape: &Shape,
    settings: &Settings,
) -> Result<Option<Units>, SettingsError> {
    if let Some(units) = told_units(oracle, shape, settings)? {
        return Ok(Some(units));
    }
    let (mut sink, shape) = (|_, _| {}, &settings.told_shape(shape));
    let mut probe = Probe::new(oracle, shape, settings, None, &mut sink);
    probe.expect_blur(settings.defences.blur(shape.inputs()));
    prepare(&mut probe, shape, settings);
    Ok(probe.units().cloned())
}

/// Where a run that is told no range finds the victim to live, unless that is round the origin.
pub(crate) fn find_home(
    oracle: &mut dyn Oracle,
    shape: &Shape,
    settings: &Settings,
) -> Option<InputRange> {
    let shape = &settings.told_shape(shape);
    home::find(
        &mut Probe::new(oracle, shape, settings, None, &mut |_, _| {}),
        shape,
        &settings.defences,
    )
}

/// The coordinates of the range that a run is told, if its settings fit the oracle and the shape.
pub(crate) fn told_units(
    oracle: &dyn Oracle,
    shape: &Shape,
    settings: &Settings,
) -> Result<Option<Units>, SettingsError> {
    settings.check()?;
    let (domain, inputs) = (oracle.domain(), shape.inputs());
    domain.iter().try_for_each(|domain| domain.check(inputs))?;
    settings.data.iter().try_for_each(|data| data.check(inputs))?;
    let units = settings.told_range().map(|range| range.units(inputs)?.within(domain.as_ref()));
    Ok(units.transpose()?)
}

/// The events are in the coordinates in which the run works, and the result is not.
pub(crate) fn extract_with_events(
    oracle: &mut dyn Oracle,
    shape: &Shape,
    settings: &Settings,
    sink: Sink<'_>,
) -> Result<Extraction, SettingsError> {
    let shape = &settings.told_shape(shape);
    let units = told_units(oracle, shape, settings)?;
    let bounds = units.as_ref().map(|units| &units.bounds[..]);
    let (mut probe, mut best) =
        (Probe::new(oracle, shape, settings, bounds, sink), Best::default());
    probe.move_to(units.clone());
    probe.expect_blur(settings.defences.blur(shape.inputs()));
    let home = prepare(&mut probe, shape, settings);
    let ending = match settings.attack {
        Attack::Paper if probe.is_too_blurred() => Err(halt::Halt::Rough),
        Attack::Paper => paper::run(&mut probe, shape, &mut best),
        Attack::Walk => walk::run(&mut probe, shape, settings, &mut best),
        Attack::Train => {
            probe.skip_refusals();
            Err(learn::baseline(&mut probe, shape, settings.patience, &mut best))
        }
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
        None => Ok(claim::conclude(&probe, shape, home, ending, best)),
    }
}

/// What comes before any attack: labels for the data, or without a range the search for where the
/// victim lives, which it returns. A shape that the attack will refuse gets no query.
fn prepare(probe: &mut Probe, shape: &Shape, settings: &Settings) -> Option<InputRange> {
    let is_taken = match settings.attack {
        Attack::Paper => paper::takes(shape),
        Attack::Walk => walk::refuse(shape).is_ok(),
        Attack::Train => true,
    };
    settings.data.iter().filter(|_| is_taken).for_each(|data| probe.label_rows(data));
    (is_taken && settings.told_range().is_none())
        .then(|| home::find(probe, shape, &settings.defences))?
}
