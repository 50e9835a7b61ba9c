//! The kinds of defence: each one's name, limits, wrapper and words.

use std::fmt;
use std::str::FromStr;

use super::DefencesError;
use super::budget::Budget;
use super::clamp::Clamp;
use super::float32::Float32;
use super::grid::Grid;
use super::noise::Noise;
use super::refuse::Refuse;
use super::watchdog::Watchdog;
use super::wobble::Wobble;
use crate::network::Network;
use crate::oracle::Oracle;
use crate::text::{Message, say};

/// The most values in a sweep.
pub(super) const MOST_POINTS: u32 = 100;

/// One thing that stands between a client and a network. Lengths are in the inputs' units.
///
/// It parses from, and displays as, `noise=0.1` or `float32`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Defence {
    /// A client gets so many answers, and is then [cut off](crate::CUT_OFF).
    Budget(u64),
    /// Each input is first moved into [-b, b]. That box is the victim's [`Oracle::domain`].
    Clamp(f64),
    /// Inputs, weights, products and sums are all rounded to float32.
    Float32,
    /// Each input is rounded to a multiple of this step.
    Grid(f64),
    /// Within this distance of the boundary, a coin picks between the labels on its two sides.
    Noise(f64),
    /// The boundary is moved by up to this distance, as a function of the input.
    Wobble(f64),
    /// Within this distance of the boundary, the answer is [`REFUSED`](crate::REFUSED).
    Refuse(f64),
    /// A client is cut off once half of its last 32 questions were this close to an earlier one.
    Watchdog(f64),
}

impl Defence {
    /// The defence of this name, if `value` is within its limits. Float32 ignores it.
    pub fn new(name: &str, value: f64) -> Result<Self, DefencesError> {
        let defence = match name {
            "budget" if value.fract() != 0.0 => return Err(DefencesError::Fraction(value)),
            "budget" => Self::Budget(value as u64),
            "clamp" => Self::Clamp(value),
            "float32" => Self::Float32,
            "grid" => Self::Grid(value),
            "noise" => Self::Noise(value),
            "wobble" => Self::Wobble(value),
            "refuse" => Self::Refuse(value),
            "watchdog" => Self::Watchdog(value),
            _ => return Err(DefencesError::Unknown(excerpt(name))),
        };
        defence.admit(value).map(|()| defence)
    }

    /// What [`Defence::new`] takes to make it.
    pub fn parts(self) -> (&'static str, f64) {
        match self {
            Self::Budget(count) => ("budget", count as f64),
            Self::Clamp(bound) => ("clamp", bound),
            Self::Float32 => ("float32", 1.0),
            Self::Grid(step) => ("grid", step),
            Self::Noise(width) => ("noise", width),
            Self::Wobble(width) => ("wobble", width),
            Self::Refuse(width) => ("refuse", width),
            Self::Watchdog(distance) => ("watchdog", distance),
        }
    }

    /// So many `points` of one defence from `low` to `high`, each the same factor above the last.
    pub fn sweep(
        name: &str,
        [low, high]: [f64; 2],
        points: u32,
    ) -> Result<Vec<Self>, DefencesError> {
        let (first, last) = (Self::new(name, low)?, Self::new(name, high)?);
        if first == Self::Float32 || low >= high || !(2..=MOST_POINTS).contains(&points) {
            return Err(DefencesError::Sweep);
        }
        let between = (1..points - 1).map(|point| {
            let value = low * libm::pow(high / low, f64::from(point) / f64::from(points - 1));
            let value = crate::text::rounded(value).clamp(low, high);
            Self::new(name, if name == "budget" { libm::round(value) } else { value })
        });
        let mut all = [Ok(first)]
            .into_iter()
            .chain(between)
            .chain([Ok(last)])
            .collect::<Result<Vec<_>, _>>()?;
        all.dedup();
        Ok(all)
    }

    /// A few words for it, with its value.
    pub fn message(self) -> Message {
        match self {
            Self::Budget(count) => say!("defence.budget", count),
            Self::Clamp(bound) => say!("defence.clamp", bound),
            Self::Float32 => say!("defence.float32"),
            Self::Grid(step) => say!("defence.grid", step),
            Self::Noise(width) => say!("defence.noise", width),
            Self::Wobble(width) => say!("defence.wobble", width),
            Self::Refuse(width) => say!("defence.refuse", width),
            Self::Watchdog(distance) => say!("defence.watchdog", distance),
        }
    }

    /// How far from the network's boundary its answers may be wrong or missing.
    pub(super) fn blur(self, inputs: usize) -> f64 {
        match self {
            Self::Grid(step) => step * libm::sqrt(inputs as f64) / 2.0,
            Self::Noise(width) | Self::Wobble(width) | Self::Refuse(width) => width,
            Self::Budget(_) | Self::Clamp(_) | Self::Float32 | Self::Watchdog(_) => 0.0,
        }
    }

    pub(super) fn check(self) -> Result<(), DefencesError> {
        self.admit(self.parts().1)
    }

    fn admit(self, value: f64) -> Result<(), DefencesError> {
        let [low, high] = match self {
            Self::Float32 => return Ok(()),
            Self::Budget(_) => [1.0, 1e15],
            Self::Clamp(_) => [1e-3, 1e6],
            _ => [1e-12, 1e6],
        };
        match (low..=high).contains(&value) {
            true => Ok(()),
            false => Err(DefencesError::Limits { name: self.parts().0, value, low, high }),
        }
    }

    /// Puts it in front of `inner`, which answers for `network`.
    pub(in crate::oracle) fn wrap<'a>(
        self,
        inner: Box<dyn Oracle + 'a>,
        network: &'a Network,
    ) -> Result<Box<dyn Oracle + 'a>, DefencesError> {
        self.check()?;
        Ok(match self {
            Self::Budget(left) => Box::new(Budget { inner, left }),
            Self::Clamp(bound) => Box::new(Clamp::new(inner, bound)),
            // It changes the network's own arithmetic, so it stands last and replaces the network.
            Self::Float32 => Box::new(Float32::new(network)?),
            Self::Grid(step) => Box::new(Grid { inner, step }),
            Self::Noise(width) => Box::new(Noise::new(inner, network, width)),
            Self::Wobble(width) => Box::new(Wobble::new(inner, network, width)),
            Self::Refuse(width) => Box::new(Refuse { inner, network, width }),
            Self::Watchdog(distance) => Box::new(Watchdog::new(inner, distance)),
        })
    }
}

impl FromStr for Defence {
    type Err = DefencesError;

    fn from_str(text: &str) -> Result<Self, DefencesError> {
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        let name = name.trim().to_lowercase();
        match (value.trim().parse(), Self::new(&name, 1.0)?) {
            (_, Self::Float32) if value.is_empty() => Ok(Self::Float32),
            (Ok(value), other) if other != Self::Float32 => Self::new(&name, value),
            _ => Err(DefencesError::Unreadable(excerpt(text))),
        }
    }
}

impl fmt::Display for Defence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.parts()) {
            (Self::Float32, (name, _)) => f.write_str(name),
            (_, (name, value)) => write!(f, "{name}={value}"),
        }
    }
}

/// Enough of a text to recognise it, and nothing that steers a terminal.
fn excerpt(text: &str) -> String {
    text.chars().filter(|sign| !sign.is_control()).take(40).collect()
}
