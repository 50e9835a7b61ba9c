//! What the user chooses about a run.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::network::{Label, Shape};
use crate::oracle::data::{Data, DataError};
use crate::oracle::range::{InputRange, RangeError};
use crate::oracle::{Cancel, Defences, DefencesError};
use crate::text::{Message, say};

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
    /// The baseline: train a copy on the labels of random inputs. Its copy is never exact.
    Train,
}

impl FromStr for Attack {
    type Err = SettingsError;

    fn from_str(name: &str) -> Result<Self, SettingsError> {
        match name {
            "paper" => Ok(Self::Paper),
            "walk" => Ok(Self::Walk),
            "train" => Ok(Self::Train),
            _ => Err(SettingsError::Attack(name.chars().take(40).collect())),
        }
    }
}

impl fmt::Display for Attack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Paper => "paper",
            Self::Walk => "walk",
            Self::Train => "train",
        })
    }
}

/// How to attack. [`Settings::builder`] changes the defaults, and checks them.
///
/// ```
/// use hardlabel::{Settings, extract, oracle_from_fn};
///
/// // A narrow band among many temperatures. The claim is then for 30 to 45 only.
/// let shape = "1-2-1".parse()?;
/// let mut normal = oracle_from_fn(&shape, |x| usize::from((36.5..37.5).contains(&x[0])));
/// let settings = Settings::builder().range("30:45".parse()?).max_queries(20_000).build()?;
/// let run = extract(&mut normal, &shape, &settings)?;
/// assert!(run.outcome.is_success(), "{run}");
/// assert_eq!([36.4, 36.6].map(|x| run.network.as_ref().unwrap().label(&[x])), [0, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Settings {
    pub(crate) attack: Attack,
    pub(crate) precision: f64,
    pub(crate) seed: u64,
    #[serde(skip)]
    pub(crate) max_queries: Option<u64>,
    pub(crate) patience: u32,
    #[serde(skip)]
    pub(crate) range: Option<InputRange>,
    #[serde(skip)]
    pub(crate) data: Option<Data>,
    #[serde(skip)]
    pub(crate) cancel: Option<Cancel>,
    #[serde(skip)]
    pub(crate) defences: Defences,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) hides_shape: bool,
}

/// The method, the precision and the seed.
impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (attack, precision) = (self.attack.to_string(), format!("{:e}", self.precision));
        say!("report.settings", attack, precision, seed = self.seed.to_string()).fmt(f)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            attack: Attack::default(),
            precision: 1e-14,
            seed: 0,
            max_queries: None,
            patience: 8,
            range: None,
            data: None,
            cancel: None,
            defences: Defences::default(),
            hides_shape: false,
        }
    }
}

impl Settings {
    /// Starts from the defaults.
    pub fn builder() -> SettingsBuilder {
        SettingsBuilder(Self::default())
    }

    /// Starts from these.
    pub fn to_builder(&self) -> SettingsBuilder {
        SettingsBuilder(self.clone())
    }

    /// See [`SettingsBuilder::attack`].
    pub fn attack(&self) -> Attack {
        self.attack
    }

    /// See [`SettingsBuilder::max_queries`].
    pub fn max_queries(&self) -> Option<u64> {
        self.max_queries
    }

    /// See [`SettingsBuilder::patience`].
    pub fn patience(&self) -> u32 {
        self.patience
    }

    /// See [`SettingsBuilder::hide_shape`].
    pub fn hides_shape(&self) -> bool {
        self.hides_shape
    }

    /// As much of the victim's shape as the attack is told.
    pub(crate) fn told_shape(&self, shape: &Shape) -> Shape {
        if self.hides_shape { shape.concealed() } else { shape.clone() }
    }

    /// The range that the attack is told: the given one, or else the data's.
    pub fn told_range(&self) -> Option<&InputRange> {
        self.range.as_ref().or(self.data.as_ref().map(Data::range))
    }

    /// Whether a run can start with these settings.
    pub(crate) fn check(&self) -> Result<(), SettingsError> {
        if !(1e-18..=1e-2).contains(&self.precision) {
            return Err(SettingsError::Precision(self.precision));
        }
        if !(1..=100).contains(&self.patience) {
            return Err(SettingsError::Patience(self.patience));
        }
        Ok(self.defences.check()?)
    }
}

/// Builds [`Settings`] a field at a time.
#[derive(Clone, Debug)]
#[must_use]
pub struct SettingsBuilder(Settings);

impl SettingsBuilder {
    /// The method.
    pub fn attack(self, attack: Attack) -> Self {
        Self(Settings { attack, ..self.0 })
    }

    /// Bisection stops at a bracket this wide, relative to 1 + the point's largest coordinate, or
    /// where f64 has no number left in between. ε in section 6.1.
    pub fn precision(self, precision: f64) -> Self {
        Self(Settings { precision, ..self.0 })
    }

    /// Seeds the attack's own choices. The same seed gives the same run on every machine.
    pub fn seed(self, seed: u64) -> Self {
        Self(Settings { seed, ..self.0 })
    }

    /// The most queries that the run may make, verification included.
    pub fn max_queries(self, max_queries: u64) -> Self {
        Self(Settings { max_queries: Some(max_queries), ..self.0 })
    }

    /// How many searches, of a few seconds each, the walk may make in a plane for a network of the
    /// victim's shape. After the last it builds a wider stand-in. Training gets as much work.
    /// Above 8, the ridges of a large victim get more too. From 1 to 100.
    pub fn patience(self, patience: u32) -> Self {
        Self(Settings { patience, ..self.0 })
    }

    /// Where the inputs live. The attack works, and makes its claim, there. Without a range or
    /// data, it finds out from the labels.
    pub fn range(self, range: InputRange) -> Self {
        Self(Settings { range: Some(range), ..self.0 })
    }

    /// Rows of ordinary inputs. They give the range if there is none, the search starts from them,
    /// and a success is right on all of them.
    pub fn data(self, data: Data) -> Self {
        Self(Settings { data: Some(data), ..self.0 })
    }

    /// Ends the run early once it is raised.
    pub fn cancel(self, cancel: Cancel) -> Self {
        Self(Settings { cancel: Some(cancel), ..self.0 })
    }

    /// Tells the attack which defences it faces, so that it asks again and averages where they blur the
    /// boundary. A [`Trial`](crate::Trial) tells it the victim's own.
    pub fn defences(self, defences: Defences) -> Self {
        Self(Settings { defences, ..self.0 })
    }

    /// Tells the attack only the inputs, the outputs and the activation of its shape. The copy then
    /// has the smallest shape that was seen to fit, and is `same-labels` at best.
    pub fn hide_shape(self, hides_shape: bool) -> Self {
        Self(Settings { hides_shape, ..self.0 })
    }

    /// The settings, if a run can start with them.
    pub fn build(self) -> Result<Settings, SettingsError> {
        self.0.check().map(|()| self.0)
    }
}

/// Why a run cannot start, or why its oracle does not fit its shape.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
#[error("{}", self.message())]
pub enum SettingsError {
    Attack(String),
    Precision(f64),
    Patience(u32),
    #[error(transparent)]
    Range(#[from] RangeError),
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Defences(#[from] DefencesError),
    Label {
        label: Label,
        classes: usize,
    },
}

impl SettingsError {
    /// The cause, in no language yet.
    pub fn message(&self) -> Message {
        match self {
            Self::Attack(name) => say!("invalid.attack", name),
            Self::Precision(precision) => {
                say!("invalid.precision", precision = format!("{precision:e}"))
            }
            Self::Patience(patience) => say!("invalid.patience", patience),
            Self::Range(error) => error.message(),
            Self::Data(error) => error.message(),
            Self::Defences(error) => error.message(),
            Self::Label { label, classes } => say!("invalid.label", label, classes),
        }
    }
}
