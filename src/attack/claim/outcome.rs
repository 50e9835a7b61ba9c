//! How a run ends.

use std::fmt;

use serde::Serialize;

use crate::attack::evidence::Doubt;
use crate::attack::verification::Verification;
use crate::network::Network;
use crate::oracle::range::InputRange;
use crate::text::Message;

/// The attacker's claim, from labels alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// The network is c·f for some c > 0, up to a term that all classes share, if the victim has
    /// the stated shape: it passed its tests, and no stage had a [`Doubt`].
    Equivalent,
    /// It passed its tests within its [`Scope`]; other weights may have the same boundary.
    SameLabels,
    /// The best network so far: wrong somewhere, not fully tested, or without a boundary.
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

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Stop {
    /// A network passed every test. Only this goes with a success.
    Done,
    /// The queries ran out.
    Budget,
    /// The victim showed no boundary to learn from where the attack looked.
    NoBoundary,
    /// The search would not finish for a victim of this size.
    TooLarge,
    /// The method cannot go on with this victim.
    Stuck,
    /// The victim's rounding, a defence or a coarse precision blurs the boundary too much for any claim.
    Rough,
    /// The victim's outputs tie on a whole region, or on rows of the data, and rounding picks the label.
    Tied,
    /// The caller ended it.
    Cancelled,
    /// The service ended it, as a watchdog does.
    CutOff,
}

/// Where a success is claimed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Region {
    /// On every input, if the victim has the stated shape.
    Everywhere,
    /// In the box that is the oracle's [domain](crate::Oracle::domain).
    Box,
    /// In the range of the settings.
    Range,
    /// Round the origin, and nowhere beyond [`Extraction::reach`]. Most tests are at inputs of about
    /// 0.3 to 11 in size.
    NearOrigin,
    /// There too, and round [`Extraction::home`], out to a few times its width.
    NearHome,
}

/// Where a success holds, and how finely that was tested.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Scope {
    /// Where it is claimed.
    pub region: Region,
    /// How many inputs were spread over the range, or round the origin, to find a missing part.
    pub tested: u64,
    /// They would miss a region that holds one in this many of such inputs one time in fifty.
    pub one_in: u64,
    /// For a victim that rounds: nothing is claimed for an input that is nearer to the boundary than
    /// this times its size, which is 1 + its largest coordinate. In a range, that is in coordinates
    /// in which each interval is 6 wide.
    pub band: Option<f64>,
}

/// How a copy did on the rows of the data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct RowScore {
    /// The rows that the victim was asked about: all that lie in its box, unless a budget was too small.
    pub count: u64,
    /// How many of those get the same label from the copy.
    pub agreeing: u64,
}

/// The result of a run. It serialises without its network.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Extraction {
    /// What the attacker may claim.
    pub outcome: Outcome,
    /// Why the run ended.
    pub stop: Stop,

    /// What came of the run, or why it stopped, in plain words.
    pub summary: Message,
    /// Sentences on the doubts, and on where the claim holds and how finely it was tested.
    pub caveats: Vec<Message>,
    /// Why the network may not be the victim's function. A success without any is `equivalent`.
    pub doubts: Vec<Doubt>,
    /// For a success: where it holds.
    pub scope: Option<Scope>,
    /// Every query of the run, verification included.
    pub queries: u64,
    /// How the network did on fresh queries, if it had any.
    pub verification: Option<Verification>,
    /// `same-labels` claims nothing for inputs with a coordinate beyond this. None with a range.
    pub reach: Option<f64>,
    /// Where the attack found the victim to live, if it was told no range and the origin would not do.
    pub home: Option<InputRange>,
    /// How the network did on the data, if there was any.
    pub rows: Option<RowScore>,
    /// The recovered network, unless the run failed. A stand-in has another shape than the victim.
    #[serde(skip)]
    pub network: Option<Network>,
}

/// The summary and then the caveats.
impl fmt::Display for Extraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.summary)?;
        self.caveats.iter().try_for_each(|caveat| write!(f, " {caveat}"))
    }
}
