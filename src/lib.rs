//! Rebuild a ReLU network from nothing but its labels.
//!
//! Data flows one way: a [`Victim`] answers as an [`Oracle`], and [`extract`] sees that oracle,
//! a [`Shape`] and its own seed, and nothing else.

mod attack;
mod audit;
pub mod formats;
mod network;
mod oracle;
mod polygon;
mod random;

mod victim;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use attack::{Attack, Extraction, Outcome, Progress, Settings, SettingsError, Verification};
pub use attack::{extract, extract_with_progress};
pub use audit::{Agreement, Audit, ConditionsError, Diagnosis, ScaleAgreement};
pub use audit::{audit, audit_defended, diagnose, random_meeting_conditions};
pub use network::{DataSet, Samples, TrainError, Trainer};
pub use network::{Layer, Network, NetworkError, Shape};
pub use oracle::{Label, Oracle, Query};
pub use victim::{Defences, DefencesError, Victim};
