//! What the page needs to let a visitor defend a victim.
//!
//! Everything is drawn on the bare victim's plane, so that the picture stays put as a dial moves.

use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::run::Settings;
use crate::math::polygon::Window;
use crate::network::Network;
use crate::oracle::victim::Victim;
use crate::oracle::{Cancel, Defence, Oracle, Query, REFUSED};
use crate::trial::TradeOff;

/// No picture has more pixels along a side.
const LONGEST_SIDE: u32 = 1024;

/// A trade-off, with a picture of its copy.
#[derive(Serialize, Tsify)]
pub struct Scored {
    #[serde(flatten)]
    trade_off: TradeOff,
    /// The copy on the plane.
    #[tsify(optional)]
    drawn: Option<Network>,
}

pub(super) fn trade_off(victim: &Network, settings: Settings) -> Result<Scored, JsError> {
    let picture = settings.clone().bare().picture(victim)?;
    let trade_off = settings.trial(victim, &Cancel::new())?.trade_off(&mut |_| {})?;
    let drawn = trade_off.gain.network.as_ref().map(|copy| picture.network(copy));
    Ok(Scored { trade_off, drawn })
}

/// The victim's answers in a window of the plane, row by row from the top, with 255 for a refusal.
/// A budget and a watchdog depend on who asks, so they are left out.
pub(super) fn answers(
    victim: &Network,
    settings: Settings,
    [left, bottom, right, top]: Window,
    [width, height]: [u32; 2],
) -> Result<Vec<u8>, JsError> {
    let picture = settings.clone().bare().picture(victim)?;
    let trial = settings.trial(victim, &Cancel::new())?;
    let drawn = (trial.defences().iter())
        .filter(|defence| !matches!(defence, Defence::Budget(_) | Defence::Watchdog(_)));
    let mut oracle = Victim::defended(victim, drawn.collect())?;
    let axes = Vec::from_iter(0..victim.shape().inputs() as u32);
    let middles = |count: u32| {
        let count = count.min(LONGEST_SIDE);
        (0..count).map(move |pixel| (f64::from(pixel) + 0.5) / f64::from(count))
    };
    let pixels = itertools::iproduct!(middles(height), middles(width)).map(|(down, across)| {
        let at = picture.input([left + across * (right - left), top + down * (bottom - top)]);
        match oracle.label(Query::new(&axes, at.as_slice())) {
            REFUSED => u8::MAX,
            label => label as u8,
        }
    });
    Ok(pixels.collect())
}
