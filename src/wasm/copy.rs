//! An attack for a victim that is being drawn: no story and no audit, only the first copy.

use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::run::Settings;
use crate::attack::event::Event;
use crate::attack::geometry::Plane;
use crate::attack::{self, Stop};
use crate::network::Network;
use crate::text::Message;

use crate::oracle::Cancel;

/// A fitted curve that is off by this share of its size is within a pixel.
const UNSEEN: f64 = 1e-3;

/// What an attack made of a two-input victim.
#[derive(Serialize, Tsify)]
pub struct Copy {
    network: Option<Network>,
    /// Whether the network was built from the traced boundary or is half fitted, so that its neurons mean nothing.
    traced: bool,
    /// Whether the attack got that far without a fault.
    holds: bool,
    /// If not, why.
    why: Message,
    /// The pieces that the paper's attack measured.
    pieces: Vec<Plane>,
    queries: u64,
}

pub(super) fn copy(victim: &Network, settings: Settings) -> Result<Copy, JsError> {
    let (mut pieces, cancel) = (Vec::new(), Cancel::new());
    let trial = settings.trial(victim, &cancel)?;
    let mut sink = |_, event| match event {
        Event::Piece { plane, seen: 1, .. } => pieces.push(plane),
        Event::Copied { .. } => cancel.cancel(),
        Event::Refitted { off, .. } if off < UNSEEN => cancel.cancel(),
        _ => {}
    };
    let (mut oracle, settings) = (trial.oracle(), trial.settings());
    let run = attack::extract_with_events(&mut oracle, &victim.shape(), settings, &mut sink)?;
    // Draw shows the inputs themselves, and these pieces are in other coordinates.
    pieces.retain(|_| run.home.is_none());
    let traced = run.stop == Stop::Cancelled;
    let holds = traced || run.outcome.is_success();
    let diagnosis = (!holds).then(|| trial.diagnosis(&run)).flatten();
    let lack = diagnosis.filter(|all| !all.meets).and_then(|all| all.reasons.into_iter().next());
    let why = lack.unwrap_or(run.summary);
    Ok(Copy { network: run.network, traced, holds, why, pieces, queries: run.queries })
}
