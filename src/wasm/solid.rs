//! Pictures in three dimensions, and what labels leave open.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{from_js, plain, to_js};
use crate::math::polygon::{Affine, Convex, Polygon};
use crate::math::polyhedron::Polyhedron;
use crate::network::Network;
use crate::text::say;
use crate::view::solid::ambiguity::{self, Ambiguity};
use crate::view::solid::relief;
use crate::view::solid::tree::{self, Tree};

/// The landscape of two inputs round `x, y`, or the boundary of three, within ±`half`.
#[wasm_bindgen(js_name = solidOf)]
pub fn solid_of(
    network: Ts<Network>,
    x: f64,
    y: f64,
    half: f64,
    slice: Option<f64>,
) -> Result<Ts<Tree>, JsValue> {
    let network: Network = from_js(network)?;
    let mut tree = tree::tree(&network, [x, y, 0.0], half, slice).map_err(JsError::from)?;
    if network.shape().inputs() == 2 {
        relief::fit(&mut tree, half);
    }
    to_js(&tree)
}

/// The corners of the plane `[a, b, c, d]` within ±`half` of a centre.
#[wasm_bindgen(js_name = planeWithin, unchecked_return_type = "[number, number, number][]")]
pub fn plane_within(plane: &[f64], centre: &[f64], half: f64) -> Result<JsValue, JsValue> {
    let (&[a, b, c, d], &[x, y, z]) = (plane, centre) else {
        return Err(JsError::from(say!("core.plane-numbers")).into());
    };
    let outline = Polyhedron::cube([x, y, z], half).section(&Affine::exact([a, b, c], d), |_| true);
    plain(&Vec::from_iter(outline.iter().flat_map(Polygon::vertices)))
}

/// The networks near a two-input one that have its boundary, unless it is too large.
#[wasm_bindgen]
pub fn ambiguity(network: Ts<Network>) -> Result<Option<Ts<Ambiguity>>, JsValue> {
    ambiguity::ambiguity(&from_js(network)?).as_ref().map(to_js).transpose()
}
