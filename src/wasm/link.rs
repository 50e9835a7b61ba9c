//! Share links, to and from plain objects.

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::run::Settings;
use super::{from_js, to_js};
use crate::formats::link::{self, Demo, Source, View};
use crate::network::{Activation, Layer, Network, NetworkError, Shape};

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
    Random {
        shape: String,
        seed: u32,
        conditions: bool,
        /// ReLU if absent.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        activation: Option<Activation>,
    },
}

impl LinkedVictim {
    fn check(self) -> Result<Source, NetworkError> {
        Ok(match self {
            Self::Layers(layers) => Source::Weights(Network::new(layers)?),
            Self::Example(name) => Source::Example(name),
            Self::Random { shape, seed, conditions, activation } => {
                let shape = shape.parse::<Shape>()?.with_activation(activation.unwrap_or_default());
                Source::Random { shape, seed, conditions }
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
        // The page draws one activation for all layers, so it takes a mix by its weights.
        Source::Random { shape, seed, .. }
            if shape != shape.clone().with_activation(shape.activation()) =>
        {
            LinkedVictim::Layers(Network::random(&shape, seed.into()).layers)
        }
        Source::Random { shape, seed, conditions } => {
            let activation = (!shape.is_relu()).then(|| shape.activation());
            LinkedVictim::Random { shape: shape.to_string(), seed, conditions, activation }
        }
    };
    to_js(&Linked { victim, settings, position: demo.position, view: demo.view })
}
