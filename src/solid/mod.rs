//! Networks in three dimensions, for the page: the landscape of two inputs, the boundary of three,
//! and the other networks that have a boundary.

#![cfg_attr(not(target_arch = "wasm32"), allow(dead_code, reason = "only the page draws"))]

pub(crate) mod cell;
pub(crate) mod events;
pub(crate) mod open;
pub(crate) mod relief;
pub(crate) mod tree;

#[cfg(test)]
mod tests;
