//! A network that stays in WebAssembly's memory.

use js_sys::Function;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::challenge::{self, Staged};
use super::copy::{self, Copy};
use super::defend::{self, Scored};
use super::run::{self, Report, Settings};
use super::{from_js, plain, shape_of, to_js};
use crate::audit::{self, Diagnosis};
use crate::network::{Activation, Network};
use crate::text::say;
use crate::view::{Drawn, Gallery, Picture};
use crate::{formats, teach};

/// What the page shows of a victim.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Portrait {
    /// The plane that is drawn, and the network on it.
    picture: Drawn,
    /// The first layer's weights as pictures, with more than two inputs.
    gallery: Option<Gallery>,
    /// With three inputs: the network in the coordinates of the events.
    solid: Option<Network>,
    /// With those and a range: each input's `[origin, unit]`, as a picture has them for two.
    solid_axes: Option<Vec<[f64; 2]>>,
}

/// A victim.
#[wasm_bindgen]
pub struct Model(Network);

#[wasm_bindgen]
impl Model {
    /// From its weights.
    #[wasm_bindgen(js_name = fromLayers)]
    pub fn from_layers(network: Ts<Network>) -> Result<Model, JsValue> {
        from_js(network).map(Self)
    }

    /// From a file's content. Its name is for messages only.
    pub fn read(bytes: &[u8], name: &str) -> Result<Model, JsError> {
        formats::read(bytes)
            .map(Self)
            .map_err(|error| say!("json.in-file", name, cause = error.message()).into())
    }

    /// The random victim that `seed` gives, among those that meet the paper's conditions or all.
    pub fn random(
        shape: &str,
        seed: u32,
        conditions: bool,
        activation: Option<Ts<Activation>>,
    ) -> Result<Model, JsValue> {
        let shape = shape_of(shape, activation)?;
        Ok(Self(match conditions {
            true => teach::random_meeting_conditions(&shape, seed.into()).map_err(JsError::from)?,
            false => Network::random(&shape, seed.into()),
        }))
    }

    /// Its weights.
    pub fn layers(&self) -> Result<Ts<Network>, JsValue> {
        to_js(&self.0)
    }

    /// The network as a `hardlabel/1` file.
    pub fn json(&self) -> Vec<u8> {
        formats::write(&self.0, formats::Format::Json)
    }

    /// Repeats the run of `extract`, and gives its queries as CSV.
    #[wasm_bindgen(js_name = queryLog)]
    pub fn query_log(&self, settings: Ts<Settings>) -> Result<Vec<u8>, JsValue> {
        Ok(run::log(&self.0, from_js(settings)?)?)
    }

    /// What the defences of that run changed, its budget among them. This takes two more runs.
    #[wasm_bindgen(unchecked_return_type = "Credit[]")]
    pub fn credits(&self, settings: Ts<Settings>) -> Result<JsValue, JsValue> {
        plain(&run::credits(&self.0, from_js(settings)?)?)
    }

    /// What those defences cost honest users, and leave to the better of two attacks.
    #[wasm_bindgen(js_name = tradeOff)]
    pub fn trade_off(&self, settings: Ts<Settings>) -> Result<Ts<Scored>, JsValue> {
        to_js(&defend::trade_off(&self.0, from_js(settings)?)?)
    }

    /// A picture of its answers behind these defences, a byte for each pixel.
    pub fn answers(
        &self,
        settings: Ts<Settings>,
        #[wasm_bindgen(unchecked_param_type = "Window")] window: JsValue,
        width: u32,
        height: u32,
    ) -> Result<Vec<u8>, JsValue> {
        let window = serde_wasm_bindgen::from_value(window)?;
        Ok(defend::answers(&self.0, from_js(settings)?, window, [width, height])?)
    }

    /// The widths, the input's first.
    #[wasm_bindgen(unchecked_return_type = "number[]")]
    pub fn shape(&self) -> Result<JsValue, JsValue> {
        plain(&self.0.shape().widths())
    }

    /// How it is drawn: where a run with these settings works, or else round the origin.
    pub fn portrait(&self, settings: Option<Ts<Settings>>) -> Result<Ts<Portrait>, JsValue> {
        let picture = match settings {
            Some(settings) => from_js(settings)?.picture(&self.0)?,
            None => Picture::within(&self.0, None),
        };
        let gallery = Gallery::of(&picture.standard(&self.0).layers[0]);
        let units = picture.units.as_ref().filter(|units| units.origin.len() == 3);
        to_js(&Portrait {
            solid_axes: units.map(|units| (0..3).map(|input| units.axis(input)).collect()),
            solid: (self.0.shape().inputs() == 3).then(|| picture.standard(&self.0).into_owned()),
            picture: Drawn { network: picture.network(&self.0), picture, clamped: None },
            gallery,
        })
    }

    /// How it is played as a challenge.
    pub fn stage(&self, settings: Ts<Settings>) -> Result<Ts<Staged>, JsValue> {
        to_js(&challenge::stage(&self.0, from_js(settings)?)?)
    }

    /// The label of one input.
    pub fn label(&self, input: &[f64]) -> Result<usize, JsError> {
        match input.len() == self.0.shape().inputs() {
            true => Ok(self.0.label(input)),
            false => Err(JsError::from(say!("core.input-width"))),
        }
    }

    /// The image, with pixels from 0 to 1, changed in a few of them so that its label changes.
    pub fn fool(&self, image: &[f64]) -> Result<Option<Vec<f64>>, JsError> {
        self.label(image)?;
        Ok(teach::fool::fool(&self.0, image))
    }

    /// Whether the paper's conditions hold.
    pub fn diagnose(&self) -> Result<Ts<Diagnosis>, JsValue> {
        to_js(&audit::diagnose(&self.0))
    }

    /// Attacks a two-input victim as far as the first copy.
    pub fn copy(&self, settings: Ts<Settings>) -> Result<Ts<Copy>, JsValue> {
        to_js(&copy::copy(&self.0, from_js(settings)?)?)
    }

    /// Attacks, and hands `on_batch` the events, on the picture's plane.
    pub fn extract(
        &self,
        settings: Ts<Settings>,
        #[wasm_bindgen(unchecked_param_type = "(events: Stamped[]) => void")] on_batch: &Function,
    ) -> Result<Ts<Report>, JsValue> {
        run::extract(&self.0, from_js(settings)?, on_batch)
    }
}
