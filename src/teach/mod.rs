//! For a learner: the paper's attack as a worksheet, a challenge to play, and victims and tricks
//! that make a point.

#[cfg(any(target_arch = "wasm32", test))]
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, reason = "only the page plays it"))]
pub(crate) mod challenge;
#[cfg(any(target_arch = "wasm32", test))]
pub(crate) mod fool;
mod generate;
pub(crate) mod worksheet;

pub use generate::{ConditionsError, random_meeting_conditions};
