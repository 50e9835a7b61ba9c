//! What may stand between a client and a network. Each defence is an oracle that wraps an oracle.

mod budget;
mod clamp;
mod float32;
mod grid;
mod kinds;
mod nearby;
mod noise;
mod refuse;
#[cfg(test)]
mod tests;
mod watchdog;
mod wobble;

use std::fmt;
use std::mem::discriminant;

use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use kinds::Defence;

use crate::math::order::Order;
use crate::text::{Message, say};

/// A victim's defences, in order from the client to the network, and at most one of each kind.
///
/// ```
/// use hardlabel::{Defence, Defences};
///
/// let defences = Defences::default().with(Defence::Float32).with(Defence::Clamp(3.0));
/// assert!(defences.iter().eq([Defence::Clamp(3.0), Defence::Float32]));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Defences(Vec<Defence>);

impl Defences {
    /// These and one more, which stands behind them and replaces any other of its kind.
    #[must_use]
    pub fn with(mut self, defence: Defence) -> Self {
        self.0.retain(|other| discriminant(other) != discriminant(&defence));
        self.0.push(defence);
        self.0.order_by_key(|&defence| defence == Defence::Float32);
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

    /// How far from the network's boundary the answers may be wrong or missing.
    pub(crate) fn blur(&self, inputs: usize) -> f64 {
        self.iter().map(|defence| defence.blur(inputs)).sum()
    }

    /// Those that are part of the model, and so of what a copy should match. The rest only guard it.
    pub(crate) fn of_the_model(&self) -> Self {
        self.iter()
            .filter(|defence| matches!(defence, Defence::Clamp(_) | Defence::Float32))
            .collect()
    }

    pub(crate) fn budget(&self) -> Option<u64> {
        self.iter().find_map(|defence| match defence {
            Defence::Budget(count) => Some(count),
            _ => None,
        })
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

/// A defence's value in the command's report and in the page.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Dial {
    Switch(bool),
    Number(f64),
}

/// As `{"noise": 0.1, "float32": false, "clamp": null}`, in order. Those two are always there.
impl Serialize for Defences {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let dials = self.iter().filter(|&defence| defence != Defence::Float32).map(Defence::parts);
        let dials = dials.map(|(name, value)| (name, Some(Dial::Number(value))));
        let float32 = ("float32", Some(Dial::Switch(self.0.contains(&Defence::Float32))));
        let no_clamp = self.clamp().is_none().then_some(("clamp", None));
        serializer.collect_map(dials.chain([float32]).chain(no_clamp))
    }
}

impl<'de> Deserialize<'de> for Defences {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Defences {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("defences")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut dials: A) -> Result<Self, A::Error> {
        while let Some((name, dial)) = dials.next_entry::<String, Option<Dial>>()? {
            let value = match dial {
                None | Some(Dial::Switch(false)) => continue,
                Some(Dial::Switch(true)) => 1.0,
                Some(Dial::Number(value)) => value,
            };
            self = self.with(Defence::new(&name, value).map_err(A::Error::custom)?);
        }
        Ok(self)
    }
}

/// Why a victim cannot have its defences. Layers count from 1.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
#[error("{}", self.message())]
pub enum DefencesError {
    Unknown(String),
    Unreadable(String),
    Limits { name: &'static str, value: f64, low: f64, high: f64 },
    Fraction(f64),
    Sweep,
    Float32(usize),
}

impl DefencesError {
    /// The cause, in no language yet.
    pub fn message(&self) -> Message {
        match self {
            Self::Unknown(name) => say!("defence.unknown", name),
            Self::Unreadable(text) => say!("defence.unreadable", text),
            Self::Limits { name, value, low, high } => {
                let written = |number| format!("{number:?}").trim_end_matches(".0").to_owned();
                let [value, low, high] = [value, low, high].map(written);
                say!("defence.limits", name, low, high, value)
            }
            Self::Fraction(value) => say!("defence.fraction", value),
            Self::Sweep => say!("defence.sweep", most = kinds::MOST_POINTS),
            Self::Float32(layer) => say!("defence.float32-overflow", layer),
        }
    }
}
