//! What the page's own thread asks for: shapes, seeds and regions.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{from_js, plain, shape_of, to_js};
use crate::network::regions::Regions;
use crate::network::{Activation, Network, Shape, regions};
use crate::oracle::range::InputRange;
use crate::text::say;
use crate::view::{Clamped, raster, striking};

/// The widths in a shape such as `2-4-1`.
#[wasm_bindgen(js_name = parseShape, unchecked_return_type = "number[]")]
pub fn parse_shape(text: &str) -> Result<JsValue, JsValue> {
    plain(&text.parse::<Shape>().map_err(JsError::from)?.widths())
}

/// The range in a text such as `0:255`.
#[wasm_bindgen(js_name = parseRange)]
pub fn parse_range(text: &str) -> Result<Ts<InputRange>, JsValue> {
    to_js(&text.parse::<InputRange>().map_err(JsError::from)?)
}

/// A seed from the browser's own randomness.
#[wasm_bindgen(js_name = freshSeed)]
pub fn fresh_seed() -> Result<u32, JsError> {
    getrandom::u32().map_err(|error| say!("core.no-randomness", report = error.to_string()).into())
}

/// Of the seeds from `first` on, the one whose victim has the most boundary to show.
#[wasm_bindgen(js_name = strikingSeed)]
pub fn striking_seed(
    shape: &str,
    first: u32,
    activation: Option<Ts<Activation>>,
) -> Result<u32, JsValue> {
    Ok(striking::striking_seed(&shape_of(shape, activation)?, first))
}

/// The pixels of a drawn digit, from its strokes.
#[wasm_bindgen(js_name = digitPixels)]
pub fn digit_pixels(strokes: &[f64]) -> Vec<f64> {
    raster::digit_pixels(strokes)
}

/// The regions of a two-input network in a window.
#[wasm_bindgen]
pub fn regions(
    network: Ts<Network>,
    #[wasm_bindgen(unchecked_param_type = "Window")] window: JsValue,
) -> Result<Ts<Regions>, JsValue> {
    let window = serde_wasm_bindgen::from_value(window)?;
    to_js(&regions::regions(&from_js(network)?, window).map_err(JsError::from)?)
}

/// Where in the window two two-input networks give different labels.
#[wasm_bindgen(unchecked_return_type = "Vertex[][]")]
pub fn disagreement(
    a: Ts<Network>,
    b: Ts<Network>,
    #[wasm_bindgen(unchecked_param_type = "Window")] window: JsValue,
) -> Result<JsValue, JsValue> {
    let window = serde_wasm_bindgen::from_value(window)?;
    plain(&regions::disagreement(&from_js(a)?, &from_js(b)?, window).map_err(JsError::from)?)
}

/// A two-input network that clamps its inputs to ±`bound`, and that box.
#[wasm_bindgen]
pub fn clamped(network: Ts<Network>, bound: f64) -> Result<Ts<Clamped>, JsValue> {
    let network = from_js(network)?;
    if network.shape().inputs() != 2 {
        return Err(JsError::from(say!("core.two-inputs")).into());
    }
    to_js(&Clamped::on(&network, &nalgebra::DMatrix::identity(2, 2), bound))
}
