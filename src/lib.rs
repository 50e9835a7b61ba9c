//! Rebuild a neural network from nothing but its labels.
//!
//! Data flows one way: a [`Victim`] answers as an [`Oracle`], and [`extract`] sees that oracle,
//! a [`Shape`] and its [`Settings`], and nothing else.
//!
//! ```
//! use hardlabel::{Network, Outcome, Settings, Victim, audit, extract};
//!
//! let network = Network::random(&"16-6-1".parse()?, 1);
//! let run = extract(&mut Victim::new(&network), &network.shape(), &Settings::default())?;
//! println!("{} after {} queries. {}", run.outcome, run.queries, run.summary);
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
pub mod formats;
mod math;
mod network;
mod oracle;
mod teach;
#[cfg(test)]
mod tests;
pub mod text;
mod trial;
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports, reason = "for the page"))]
mod view;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use attack::{Attack, Progress, Settings, SettingsBuilder, SettingsError};
pub use attack::{Doubt, Extraction, Outcome, Region, RowScore, Scope, Stop, Verification};
pub use attack::{extract, extract_with_progress, likely_queries};
pub use audit::{Agreement, Audit, Diagnosis, ScaleAgreement, diagnose};
pub use audit::{Aspect, AuditError, BlindSpot, BlindSpotKind, Credit};
pub use audit::{audit, audit_run, credit_defences};
pub use network::{Activation, Label, Layer, Network, NetworkError, Shape};
pub use network::{DataSet, Samples, TrainError, Trainer};
pub use oracle::data::{Data, DataError};
pub use oracle::range::{InputRange, RangeError};
pub use oracle::victim::Victim;
pub use oracle::{CUT_OFF, Cancel, Oracle, Query, REFUSED, answer_text, oracle_from_fn};
pub use oracle::{Defence, Defences, DefencesError};
pub use teach::worksheet::{Worksheet, explain};
pub use teach::{ConditionsError, random_meeting_conditions};
pub use text::Message;
pub use trial::{Gain, Loss, TradeOff, Trial};
