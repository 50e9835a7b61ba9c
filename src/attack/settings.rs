//! What the user chooses about a run.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A method of extraction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Attack {
    /// The five steps of Chen et al. (ASIACRYPT 2024).
    Paper,
    /// The boundary walk, which needs none of the paper's conditions.
    #[default]
    Walk,
}

impl FromStr for Attack {
    type Err = SettingsError;

    fn from_str(name: &str) -> Result<Self, SettingsError> {
        match name {
            "paper" => Ok(Self::Paper),
            "walk" => Ok(Self::Walk),
            _ => Err(SettingsError::Attack(name.chars().take(40).collect())),
        }
    }
}

impl fmt::Display for Attack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Paper => "paper",
            Self::Walk => "walk",
        })
    }
}

/// How to attack. Start from [`Settings::default`] and set fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The method.
    pub attack: Attack,
    /// Bisection stops at a bracket this wide, relative to 1 + the point's largest coordinate, or
    /// where f64 has no number left in between. ε in section 6.1.
    pub precision: f64,
    /// Seeds the attack's own choices. The same seed gives the same run on every machine.
    pub seed: u64,
    /// The most queries that the run may make, verification included.
    pub max_queries: Option<u64>,
    /// How many searches, of a few seconds each, the walk may make in a plane for a network of the
    /// victim's shape. After the last it builds a wider stand-in. From 1 to 100.
    pub patience: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            attack: Attack::default(),
            precision: 1e-14,
            seed: 0,
            max_queries: None,
            patience: 8,
        }
    }
}

impl Settings {
    /// Whether a run can start with these settings.
    pub fn check(&self) -> Result<(), SettingsError> {
        if !(1e-18..=1e-2).contains(&self.precision) {
            return Err(SettingsError::Precision(self.precision));
        }
        if !(1..=100).contains(&self.patience) {
            return Err(SettingsError::Patience(self.patience));
        }
        Ok(())
    }
}

/// Why a run cannot start.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum SettingsError {
    #[error("there is no attack called \"{0}\": choose paper or walk")]
    Attack(String),
    #[error("the precision must lie between 1e-18 and 1e-2, and {0:e} does not")]
    Precision(f64),
    #[error("the patience must lie between 1 and 100, and {0} does not")]
    Patience(u32),
}
