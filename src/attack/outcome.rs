//! How a run ends.

use std::fmt;

use serde::Serialize;

use crate::network::Network;

/// The attacker's claim, from labels alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// The network is c·f for some c > 0: the way it was solved leaves no choice.
    Equivalent,
    /// The boundary is the same on fresh probes; other weights may fit it too.
    SameLabels,
    /// The best network so far, known to disagree somewhere or not fully verified.
    Partial,
    /// No network.
    Failed,
}

impl Outcome {
    /// Whether the network passed verification.
    pub fn is_success(self) -> bool {
        matches!(self, Self::Equivalent | Self::SameLabels)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Equivalent => "equivalent",
            Self::SameLabels => "same-labels",
            Self::Partial => "partial",
            Self::Failed => "failed",
        })
    }
}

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

/// The result of a run. It serialises without its network.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Extraction {
    /// What the attacker may claim.
    pub outcome: Outcome,
    /// Why, in plain sentences.
    pub reason: String,
    /// Every query of the run, verification included.
    pub queries: u64,
    /// The last verification, if there was a network to verify.
    pub verification: Option<Verification>,
    /// If the boundary was traced: nothing is claimed for inputs with a coordinate beyond this.
    pub reach: Option<f64>,
    /// The recovered network, unless the run failed. A stand-in has another shape than the victim.
    #[serde(skip)]
    pub network: Option<Network>,
}
