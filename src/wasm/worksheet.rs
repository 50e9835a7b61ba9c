//! What the worksheet asks on the page's own thread: the visitor's guesses.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::to_js;
use crate::attack::event::Role;
use crate::teach::worksheet::{GuessSolver, Solved};

/// Solves guesses about the pieces of one run. It has nothing of the victim's weights but the
/// plane on which they are drawn.
#[wasm_bindgen]
pub struct Guesser(GuessSolver);

#[wasm_bindgen]
impl Guesser {
    /// From the `solver` of a report.
    #[wasm_bindgen(constructor)]
    pub fn new(solver: JsValue) -> Result<Guesser, JsValue> {
        Ok(Self(serde_wasm_bindgen::from_value(solver)?))
    }

    /// Throws a sentence if the guess gives no network.
    pub fn solve(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Role[]")] roles: JsValue,
    ) -> Result<Ts<Solved>, JsValue> {
        let roles: Vec<Role> = serde_wasm_bindgen::from_value(roles)?;
        to_js(&self.0.solve(&roles).map_err(|why| JsError::new(&why))?)
    }
}
