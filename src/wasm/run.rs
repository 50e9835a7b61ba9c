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
use crate::oracle::victim::{Defences, Victim};
use crate::oracle::{Cancel, CancelAfter};
use crate::teach::worksheet::{GuessSolver, Solved, Worksheet, WorksheetWriter};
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
    #[serde(default)]
    defences: Defences,
    /// Cancels the run after so many queries, to repeat one that the visitor cancelled there.
    #[tsify(optional)]
    cancel_after: Option<u64>,
}

impl Settings {
    pub(super) fn of(demo: &Demo) -> Self {
        let Demo { attack, precision, seed, max_queries, patience, defences, .. } = *demo;
        Self {
            attack,
            precision,
            seed,
            max_queries,
            patience: Some(patience),
            range: demo.range.clone(),
            data: None,
            digits: None,
            defences,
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
            defences,
            ..Demo::new(victim)
        }
    }

    /// By way of a link, so that the page and the command read settings alike.
    pub(super) fn split(self) -> (attack::Settings, Defences) {
        let data = self.data.clone();
        let demo = self.demo(Source::Example(String::new()));
        (attack::Settings { data, ..demo.settings() }, demo.defences)
    }

    /// The victim where the run will work. To find that, this may make the run's first queries.
    pub(super) fn picture(self, victim: &Network) -> Result<Picture, JsError> {
        let digits = self.digits.clone().unwrap_or_default();
        let (settings, defences) = self.split();
        let mut oracle = Victim::defended(victim, defences)?;
        Ok(match attack::working_units(&mut oracle, &victim.shape(), &settings)? {
            None => Picture::of(victim).with_digits(victim, &digits),
            units => Picture::within(victim, units),
        })
    }

    /// The same, with the victim as it answers this run.
    fn with_victim(
        self,
        victim: &Network,
    ) -> Result<(attack::Settings, Defences, CancelAfter<Victim<'_>>), JsError> {
        let (queries, cancel) = (self.cancel_after.unwrap_or(u64::MAX), Cancel::new());
        let (mut settings, defences) = self.split();
        settings.cancel = Some(cancel.clone());
        let oracle = Victim::defended(victim, defences)?;
        Ok((settings, defences, CancelAfter { oracle, queries, cancel }))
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
    let (settings, defences, mut oracle) = request.with_victim(victim)?;
    let mut writer = WorksheetWriter::new(victim, settings.attack, picture.clone());
    let mut viewer = Viewer::new(victim, picture);
    viewer.clamp = defences.clamp;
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
    let extraction =
        attack::extract_with_events(&mut oracle, &victim.shape(), &settings, &mut sink)
            .map_err(JsError::from)?;
    batches.flush();
    batches.status?;
    let audit = audited(victim, defences, &extraction, &settings)?;
    let found = extraction.network.as_ref().zip(audit).map(|(network, audit)| {
        let aligned = audit::align(victim, network);
        // In the victim's order, a neuron has the same colour in both panels.
        let ordered = aligned.as_ref().map_or(network, |aligned| &aligned.found);
        Found {
            json: String::from_utf8(formats::write(network, Format::Json)).expect("JSON is text"),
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

fn audited(
    victim: &Network,
    defences: Defences,
    run: &Extraction,
    settings: &attack::Settings,
) -> Result<Option<Audit>, JsError> {
    let settings = settings.after(run);
    let check = |network| audit::audit_run(victim, defences, network, &settings);
    Ok(run.network.as_ref().map(check).transpose()?)
}

/// Repeats a run, and compares it with one that has no defences.
pub(super) fn credits(victim: &Network, request: Settings) -> Result<Vec<Credit>, JsError> {
    let (settings, defences, mut oracle) = request.with_victim(victim)?;
    let run = attack::extract(&mut oracle, &victim.shape(), &settings)?;
    let audit = audited(victim, defences, &run, &settings)?;
    Ok(audit::compare_undefended(victim, &settings, (&run, audit.as_ref()), &mut |_| {})?)
}

/// Repeats a run, and gives its queries as CSV.
pub(super) fn log(victim: &Network, request: Settings) -> Result<Vec<u8>, JsError> {
    let ((settings, _, mut oracle), shape) = (request.with_victim(victim)?, victim.shape());
    let mut csv = Vec::new();
    let mut log = QueryLog::new(&mut oracle, shape.inputs(), &mut csv);
    attack::extract(&mut log, &shape, &settings)?;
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
