//! What the page needs to let a visitor defend a victim.

use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::run::Settings;
use crate::network::Network;
use crate::oracle::victim::Victim;
use crate::oracle::{Cancel, Defence, Defences, Oracle, Query, REFUSED};
use crate::trial::TradeOff;

/// No picture has more pixels along a side.
const LONGEST_SIDE: u32 = 1024;

/// A trade-off, with its defences in words.
#[derive(Serialize, Tsify)]
pub struct Scored {
    #[serde(flatten)]
    trade_off: TradeOff,
    defences: Vec<crate::text::Message>,
}

pub(super) fn trade_off(victim: &Network, settings: Settings) -> Result<Scored, JsError> {
    let trial = settings.trial(victim, &Cancel::new())?;
    let defences = trial.defences().iter().map(Defence::message).collect();
    Ok(Scored { trade_off: trial.trade_off(&mut |_| {})?, defences })
}

/// The answers of a two-input victim in `[left, bottom, right, top]`, row by row from the top, with
/// 255 for a refusal. A budget and a watchdog depend on who asks, so they are left out.
pub(super) fn answers(
    victim: &Network,
    defences: &Defences,
    window: &[f64],
    [width, height]: [u32; 2],
) -> Result<Vec<u8>, JsError> {
    let (&[left, bottom, right, top], 2) = (window, victim.shape().inputs()) else {
        return Err(crate::text::say!("core.two-inputs").into());
    };
    let drawn = defences
        .iter()
        .filter(|defence| !matches!(defence, Defence::Budget(_) | Defence::Watchdog(_)));
    let mut oracle = Victim::defended(victim, drawn.collect())?;
    let middles = |count: u32| {
        let count = count.min(LONGEST_SIDE);
        (0..count).map(move |pixel| (f64::from(pixel) + 0.5) / f64::from(count))
    };
    let pixels = itertools::iproduct!(middles(height), middles(width)).map(|(down, across)| {
        let at = [left + across * (right - left), top + down * (bottom - top)];
        match oracle.label(Query::new(&[0, 1], &at)) {
            REFUSED => u8::MAX,
            label => label as u8,
        }
    });
    Ok(pixels.collect())
}

/// So many values of a defence from `low` to `high`, each the same factor above the last.
#[wasm_bindgen(js_name = dialValues)]
pub fn dial_values(name: &str, low: f64, high: f64, points: u32) -> Result<Vec<f64>, JsError> {
    Ok(Defence::sweep(name, [low, high], points)?.iter().map(|defence| defence.parts().1).collect())
}
