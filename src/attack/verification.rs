//! The totals of a copy's test.

use serde::Serialize;

/// What fresh, counted queries said about a recovered network.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Verification {
    /// Random inputs at several scales.
    pub spread: u64,
    /// How many of those got the same label from both networks.
    pub spread_agreeing: u64,
    /// Inputs just to either side of the recovered boundary.
    pub near: u64,
    /// How many of those got the same label from both networks.
    pub near_agreeing: u64,
}
