//! Share links, to and from plain objects.

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::run::Settings;
use super::{from_js, to_js};
use crate::formats::link::{self, Demo, Source, View};
use crate::network::{Layer, Network, NetworkError};

/// All that a link holds.
#[derive(Serialize, Deserialize, Tsify)]
pub struct Linked {
    victim: LinkedVictim,
    settings: Settings,
    /// A share of the whole story.
    position: f64,
    view: View,
}

/// A victim as a link holds it.
#[derive(Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
enum LinkedVictim {
    Layers(Vec<Layer>),
    Example(String),
    Random { shape: String, seed: u32, conditions: bool },
}

impl LinkedVictim {
    fn check(self) -> Result<Source, NetworkError> {
        Ok(match self {
            Self::Layers(layers) => Source::Weights(Network::new(layers)?),
            Self::Example(name) => Source::Example(name),
            Self::Random { shape, seed, conditions } => {
                Source::Random { shape: shape.parse()?, seed, conditions }
            }
        })
    }
}

/// The fragment, without its `#`, that restores a demo.
#[wasm_bindgen(js_name = encodeLink)]
pub fn encode_link(linked: Ts<Linked>) -> Result<String, JsValue> {
    let Linked { victim, settings, position, view } = from_js(linked)?;
    let demo = Demo { position, view, ..settings.demo(victim.check().map_err(JsError::from)?) };
    Ok(link::encode(&demo).map_err(JsError::from)?)
}

/// The demo in a fragment or a whole address.
#[wasm_bindgen(js_name = decodeLink)]
pub fn decode_link(fragment: &str) -> Result<Ts<Linked>, JsValue> {
    let demo = link::decode(fragment).map_err(JsError::from)?;
    let settings = Settings::of(&demo);
    let victim = match demo.victim {
        Source::Weights(network) => LinkedVictim::Layers(network.layers),
        Source::Example(name) => LinkedVictim::Example(name),
        Source::Random { shape, seed, conditions } => {
            LinkedVictim::Random { shape: shape.to_string(), seed, conditions }
        }
    };
    to_js(&Linked { victim, settings, position: demo.position, view: demo.view })
}
