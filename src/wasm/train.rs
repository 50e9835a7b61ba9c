//! Training on a painting.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{from_js, to_js};
use crate::network::train::painting::{self, PaintingTrainer, Snapshot};
use crate::network::{Activation, DataSet};

/// A data set as a painting.
#[wasm_bindgen(js_name = dataSet)]
pub fn data_set(name: Ts<DataSet>) -> Result<Vec<u8>, JsValue> {
    from_js(name).map(painting::painted)
}

/// A victim that is learning a painting.
#[wasm_bindgen]
pub struct Training(PaintingTrainer);

#[wasm_bindgen]
impl Training {
    /// From the label of each cell.
    #[wasm_bindgen(constructor)]
    pub fn new(painting: &[u8], activation: Option<Ts<Activation>>) -> Result<Training, JsValue> {
        let activation = activation.map(from_js).transpose()?.unwrap_or_default();
        Ok(Self(PaintingTrainer::new(painting, activation).map_err(JsError::from)?))
    }

    /// Trains a little more.
    pub fn advance(&mut self) -> Result<Ts<Snapshot>, JsValue> {
        to_js(&self.0.advance().map_err(JsError::from)?)
    }
}
