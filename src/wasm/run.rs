//! One run of an attack, with its events sent out in batches.

use js_sys::{Date, Function};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{plain, to_js};
use crate::attack::event::Event;
use crate::attack::{self, Attack, Extraction};
use crate::audit::{self, Aligned, Audit, Credit};
use crate::formats::link::{Demo, PAGE_PATIENCE, Source};
use crate::formats::{self, Format, QueryLog};
use crate::network::Network;
use crate::oracle::data::Data;
use crate::oracle::range::InputRange;
use crate::oracle::{Cancel, CancelAfter};
use crate::oracle::{Defences, Oracle};
use crate::teach::worksheet::{GuessSolver, Solved, Worksheet, WorksheetWriter};
use crate::trial::Trial;
use crate::view::solid::events::{InSpace, Placed};
use crate::view::{Annotations, Picture, Viewer};

/// The page lists no more weights of a first-layer neuron, so no more are copied to it.
const LISTED_INPUTS: usize = 4;
const BATCH_EVENTS: usize = 256;
/// Keeps the query counter moving. The clock decides when events leave, never what they are.
const BATCH_MILLISECONDS: f64 = 50.0;

/// How to attack, and how the victim answers.
#[derive(Clone, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    attack: Attack,
    precision: f64,
    seed: u32,
    #[tsify(optional)]
    max_queries: Option<u32>,
    /// Searches for a fit before a stand-in; one if absent.
    #[tsify(optional)]
    patience: Option<u32>,
    #[tsify(optional)]
    range: Option<InputRange>,
    /// No link holds these rows, only their range.
    #[tsify(optional)]
    data: Option<Data>,
    /// For a reader of digits that was trained on only some: those.
    #[tsify(optional)]
    digits: Option<Vec<usize>>,
    /// Whether the attack is told only the inputs, the outputs and the activation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    hide_shape: Option<bool>,
    #[serde(default)]
    defences: Defences,
    /// Cancels the run after so many queries, to repeat one that the visitor cancelled there.
    #[tsify(optional)]
    cancel_after: Option<u64>,
}

impl Settings {
    pub(super) fn of(demo: &Demo) -> Self {
        let Demo { attack, precision, seed, max_queries, patience, .. } = *demo;
        Self {
            attack,
            precision,
            seed,
            max_queries,
            patience: Some(patience),
            range: demo.range.clone(),
            data: None,
            digits: None,
            hide_shape: demo.hide_shape.then_some(true),
            defences: demo.defences.clone(),
            cancel_after: None,
        }
    }

    pub(super) fn demo(self, victim: Source) -> Demo {
        let Self { attack, precision, seed, max_queries, patience, range, defences, .. } = self;
        let range = range.or(self.data.map(|data| data.range().clone()));
        let patience = patience.unwrap_or(PAGE_PATIENCE);
        Demo {
            attack,
            precision,
            seed,
            max_queries,
            patience,
            range,
            hide_shape: self.hide_shape == Some(true),
            defences,
            ..Demo::new(victim)
        }
    }

    /// The same with no defence, and so with no budget.
    pub(super) fn bare(self) -> Self {
        Self { defences: Defences::default(), max_queries: None, ..self }
    }

    /// By way of a link, so that the page and the command read settings alike.
    pub(super) fn trial<'a>(
        self,
        victim: &'a Network,
        cancel: &Cancel,
    ) -> Result<Trial<'a>, JsError> {
        let (data, cancel) = (self.data.clone(), Some(cancel.clone()));
        let demo = self.demo(Source::Example(String::new()));
        let settings = attack::Settings { data, cancel, ..demo.settings() };
        Ok(Trial::new(victim, demo.defences, settings)?)
    }

    /// The victim where the run will work. To find that, this may make the run's first queries.
    pub(super) fn picture(self, victim: &Network) -> Result<Picture, JsError> {
        let digits = self.digits.clone().unwrap_or_default();
        let trial = self.trial(victim, &Cancel::new())?;
        Ok(match attack::working_units(&mut trial.oracle(), &victim.shape(), trial.settings())? {
            None => Picture::of(victim).with_digits(victim, &digits),
            units => Picture::within(victim, units),
        })
    }

    /// The trial, with an oracle that cancels it where the visitor did.
    fn replay(self, victim: &Network) -> Result<(Trial<'_>, impl Oracle), JsError> {
        let (queries, cancel) = (self.cancel_after.unwrap_or(u64::MAX), Cancel::new());
        let trial = self.trial(victim, &cancel)?;
        let oracle = trial.oracle();
        Ok((trial, CancelAfter { oracle, queries, cancel }))
    }
}

/// An event, and the count of queries when it happened.
#[derive(Serialize, Tsify)]
// An interface cannot extend a union.
#[tsify(type = "{ queries: number } & Event & Annotations & { solved?: Solved; solid?: Placed }")]
struct Stamped {
    queries: u64,
    #[serde(flatten)]
    event: Event,
    #[serde(flatten)]
    notes: Annotations,
    /// With a guess: what follows from it.
    #[serde(skip_serializing_if = "Option::is_none")]
    solved: Option<Solved>,
    /// With three inputs: the same event in space, so with one more number in each point and plane.
    #[serde(skip_serializing_if = "Option::is_none")]
    solid: Option<Placed>,
}

/// How a run ended.
#[derive(Serialize, Tsify)]
pub struct Report {
    #[serde(flatten)]
    extraction: Extraction,
    #[tsify(optional)]
    found: Option<Found>,
    /// Of the paper's attack, if it takes the victim.
    #[tsify(optional)]
    worksheet: Option<Worksheet>,
    /// What a `Guesser` needs, if the attack came as far as guessing.
    #[tsify(optional, type = "unknown")]
    solver: Option<GuessSolver>,
}

/// The recovered network, and how it compares with the victim.
#[derive(Serialize, Tsify)]
struct Found {
    /// The recovered network as a model file.
    json: String,
    /// Its widths.
    shape: Vec<usize>,
    /// The recovered network on the victim's plane.
    picture: Network,
    /// With three inputs: the same in space.
    solid: Option<Network>,
    /// Its first layer in the victim's gallery.
    pixels: Option<Vec<i8>>,
    audit: Audit,
    /// Their first layers are cut to the few inputs that the result lists.
    aligned: Option<Aligned>,
}

struct Batches<'a> {
    receiver: &'a Function,
    waiting: Vec<Stamped>,
    sent_at: f64,
    /// An attack cannot be stopped from its sink, so what the receiver throws waits for the end.
    status: Result<(), JsValue>,
}

impl Batches<'_> {
    fn push(&mut self, stamped: Stamped) {
        // A step may work for long before its next event, and the page should name it meanwhile.
        let urgent = matches!(stamped.event, Event::Step { .. });
        self.waiting.push(stamped);
        let late = Date::now() - self.sent_at >= BATCH_MILLISECONDS;
        if urgent || late || self.waiting.len() >= BATCH_EVENTS {
            self.flush();
        }
    }

    fn flush(&mut self) {
        if self.status.is_ok() && !self.waiting.is_empty() {
            let send = |batch| self.receiver.call1(&JsValue::UNDEFINED, &batch).map(drop);
            self.status = plain(&self.waiting).and_then(send);
        }
        self.waiting.clear();
        self.sent_at = Date::now();
    }
}

pub(super) fn extract(
    victim: &Network,
    request: Settings,
    receiver: &Function,
) -> Result<Ts<Report>, JsValue> {
    let picture = request.clone().picture(victim)?;
    let (trial, mut oracle) = request.replay(victim)?;
    let settings = trial.settings();
    let mut writer = WorksheetWriter::new(victim, settings, picture.clone());
    let mut viewer = Viewer::new(victim, picture);
    viewer.clamp = trial.defences().clamp();
    let mut clamped = viewer.clamped();
    let mut batches = Batches { receiver, waiting: Vec::new(), sent_at: 0.0, status: Ok(()) };
    let mut space =
        (victim.shape().inputs() == 3).then(|| InSpace::new(&viewer.picture.standard(victim)));
    let mut sink = |queries, mut event| {
        let solved = writer.as_mut().and_then(|writer| writer.hear(&event));
        let solid = space.as_mut().and_then(|space| {
            let guessed = solved.as_ref().map(|solved| viewer.picture.standard(&solved.network));
            space.place(&event, guessed.as_deref())
        });
        let mut notes = viewer.show(&mut event);
        notes.clamped = notes.clamped.or(clamped.take());
        batches.push(Stamped { queries, event, notes, solved, solid });
    };
    let extraction = attack::extract_with_events(&mut oracle, &victim.shape(), settings, &mut sink)
        .map_err(JsError::from)?;
    batches.flush();
    batches.status?;
    let audit = trial.audit(&extraction).map_err(JsError::from)?;
    let found = extraction.network.as_ref().zip(audit).map(|(network, audit)| {
        let aligned = audit::align(victim, network);
        // In the victim's order, a neuron has the same colour in both panels.
        let ordered = aligned.as_ref().map_or(network, |aligned| &aligned.found);
        Found {
            json: String::from_utf8(formats::write(network, Format::Json)).expect("JSON is text"),
            shape: network.shape().widths().to_vec(),
            picture: viewer.picture.network(ordered),
            solid: space.is_some().then(|| viewer.picture.standard(ordered).into_owned()),
            pixels: viewer.pixels(network),
            audit,
            aligned: aligned.map(listed),
        }
    });
    let (worksheet, solver) = writer.map(WorksheetWriter::finish).unzip();
    to_js(&Report { extraction, found, worksheet, solver: solver.flatten() })
}

/// Repeats a run, and compares it with one that has no defences.
pub(super) fn credits(victim: &Network, request: Settings) -> Result<Vec<Credit>, JsError> {
    let (trial, mut oracle) = request.replay(victim)?;
    let run = trial.attack_through(&mut oracle, &mut |_| {})?;
    Ok(trial.credits(&run, trial.audit(&run)?.as_ref(), &mut |_| {})?)
}

/// Repeats a run, and gives its queries as CSV.
pub(super) fn log(victim: &Network, request: Settings) -> Result<Vec<u8>, JsError> {
    let (trial, mut oracle) = request.replay(victim)?;
    let mut csv = Vec::new();
    let mut log = QueryLog::new(&mut oracle, victim.shape().inputs(), &mut csv);
    trial.attack_through(&mut log, &mut |_| {})?;
    log.finish()?;
    Ok(csv)
}

fn listed(mut aligned: Aligned) -> Aligned {
    for network in [&mut aligned.victim, &mut aligned.found] {
        let weight = &mut network.layers[0].weight;
        *weight = weight.columns(0, weight.ncols().min(LISTED_INPUTS)).into_owned();
    }
    aligned
}
