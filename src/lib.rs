//! Rebuild a ReLU network from nothing but its labels.
//!
//! Data flows one way: a [`Victim`] answers as an [`Oracle`], and [`extract`] sees that oracle,
//! a [`Shape`] and its [`Settings`], and nothing else.
//!
//! ```
//! use hardlabel::{Network, Outcome, Settings, Victim, audit, extract};
//!
//! let network = Network::random(&"16-6-1".parse()?, 1);
//! let run = extract(&mut Victim::new(&network), &network.shape(), &Settings::default())?;
//! println!("{} after {} queries. {}", run.outcome, run.queries, run.reason);
//! assert_eq!(run.outcome, Outcome::Equivalent);
//!
//! // Only the victim's owner can compare the weights.
//! assert!(audit(&network, &run.network.unwrap(), 0).function_error < 1e-6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`oracle_from_fn`] puts a model of your own behind the wall, and [`Cancel`] ends a run early.

mod attack;
mod audit;
#[cfg(any(target_arch = "wasm32", test))]
mod challenge;
mod data;
pub mod formats;
mod linalg;
mod network;
mod oracle;
mod polygon;
mod random;
mod range;
mod solid;

#[cfg(test)]
mod tests;
mod victim;
#[cfg(target_arch = "wasm32")]
mod wasm;
mod words;
mod worksheet;

pub use attack::{Attack, Progress, Settings, SettingsBuilder, SettingsError};
pub use attack::{Doubt, Extraction, Outcome, Region, RowScore, Scope, Stop, Verification};
pub use attack::{extract, extract_with_progress};
pub use audit::{Agreement, Audit, ConditionsError, Diagnosis, ScaleAgreement};
pub use audit::{Aspect, AuditError, BlindSpot, BlindSpotKind, Credit};
pub use audit::{audit, audit_defended, audit_run, compare_undefended, credit_defences};
pub use audit::{diagnose, random_meeting_conditions};
pub use data::{Data, DataError};
pub use network::{DataSet, Samples, TrainError, Trainer};
pub use network::{Layer, Network, NetworkError, Shape};
pub use oracle::{Cancel, Label, Oracle, Query, oracle_from_fn};
pub use range::{InputRange, RangeError};
pub use victim::{Defences, DefencesError, Victim};
pub use worksheet::{Worksheet, explain};
