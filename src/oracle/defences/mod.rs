//! What may stand between a client and a network. Each defence is an oracle that wraps an oracle.

mod clamp;
mod float32;

use std::mem::discriminant;

use serde::{Deserialize, Serialize};

use super::Oracle;
use crate::network::Network;
use crate::text::{Message, say};
use clamp::Clamp;
use float32::Float32;

/// One way in which a victim departs from the paper's assumptions.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Defence {
    /// Each input is first moved into [-b, b]. That box is the victim's [`Oracle::domain`].
    Clamp(f64),
    /// Inputs, weights, products and sums are all rounded to float32. No attack is told.
    Float32,
}

impl Defence {
    /// A few words for it, with its value.
    pub fn message(self) -> Message {
        match self {
            Self::Clamp(bound) => say!("defence.clamp", bound),
            Self::Float32 => say!("defence.float32"),
        }
    }

    fn check(self) -> Result<(), DefencesError> {
        match self {
            Self::Clamp(bound) => clamp::check(bound),
            Self::Float32 => Ok(()),
        }
    }

    /// Puts it in front of `inner`, which answers for `network`.
    pub(super) fn wrap<'a>(
        self,
        inner: Box<dyn Oracle + 'a>,
        network: &'a Network,
    ) -> Result<Box<dyn Oracle + 'a>, DefencesError> {
        self.check()?;
        Ok(match self {
            Self::Clamp(bound) => Box::new(Clamp::new(inner, bound)),
            // It changes the network's own arithmetic, so it stands last and replaces the network.
            Self::Float32 => Box::new(Float32::new(network)?),
        })
    }
}

/// A victim's defences, in order from the client to the network, and at most one of each kind.
///
/// ```
/// use hardlabel::{Defence, Defences};
///
/// let defences = Defences::default().with(Defence::Float32).with(Defence::Clamp(3.0));
/// assert!(defences.iter().eq([Defence::Clamp(3.0), Defence::Float32]));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[cfg_attr(target_arch = "wasm32", tsify(type = "{ float32?: boolean; clamp?: number }"))]
#[serde(from = "Switches", into = "Switches")]
pub struct Defences(Vec<Defence>);

impl Defences {
    /// These and one more, which stands behind them and replaces any other of its kind.
    #[must_use]
    pub fn with(mut self, defence: Defence) -> Self {
        self.0.retain(|other| discriminant(other) != discriminant(&defence));
        self.0.push(defence);
        self.0.sort_by_key(|&defence| defence == Defence::Float32);
        self
    }

    /// From the client to the network.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Defence> {
        self.0.iter().copied()
    }

    /// Whether the victim is bare.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether each value is within its limits.
    pub fn check(&self) -> Result<(), DefencesError> {
        self.iter().try_for_each(Defence::check)
    }

    /// The bound of the box, which pictures draw and the attack is told.
    pub(crate) fn clamp(&self) -> Option<f64> {
        self.iter().find_map(|defence| match defence {
            Defence::Clamp(bound) => Some(bound),
            _ => None,
        })
    }
}

impl FromIterator<Defence> for Defences {
    fn from_iter<I: IntoIterator<Item = Defence>>(defences: I) -> Self {
        defences.into_iter().fold(Self::default(), Self::with)
    }
}

/// The defences as the command's report and the page hold them.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Switches {
    float32: bool,
    clamp: Option<f64>,
}

impl From<Switches> for Defences {
    fn from(Switches { float32, clamp }: Switches) -> Self {
        clamp.map(Defence::Clamp).into_iter().chain(float32.then_some(Defence::Float32)).collect()
    }
}

impl From<Defences> for Switches {
    fn from(defences: Defences) -> Self {
        Self { float32: defences.0.contains(&Defence::Float32), clamp: defences.clamp() }
    }
}

/// Why a victim cannot have its defences. Layers count from 1.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
#[error("{}", self.message())]
pub enum DefencesError {
    Clamp(f64),
    Float32(usize),
}

impl DefencesError {
    /// The cause, in no language yet.
    pub fn message(&self) -> Message {
        match self {
            Self::Clamp(bound) => say!("defence.clamp-limits", bound = format!("{bound:?}")),
            Self::Float32(layer) => say!("defence.float32-overflow", layer),
        }
    }
}
