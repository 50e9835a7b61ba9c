//! What can be said with the weights in hand. It runs beside an attack and never feeds it.

// Pictures and aligned weights are for the page alone.
#![cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]

mod align;
mod blind_spots;
mod bound;
mod compare;
mod credit;
mod defended;
mod diagnose;
mod draw;
mod fool;
mod generate;
mod home;
mod patterns;
mod simplex;

#[allow(unused_imports, reason = "a caller need not name what it only serialises")]
pub(crate) use {crate::network::regions::RegionsError, align::Aligned, draw::Regions};

pub(crate) use align::align;
pub use blind_spots::{BlindSpot, BlindSpotKind};
pub use compare::{Agreement, Audit, ScaleAgreement, audit};
pub use credit::{Aspect, Credit, compare_undefended, credit_defences};
pub use defended::{AuditError, audit_defended, audit_run};
pub use diagnose::{Diagnosis, diagnose};
pub(crate) use draw::{Aside, Clamped, Drawn, Gallery, Picture, Viewer, disagreement, regions};
pub(crate) use fool::fool;
pub use generate::{ConditionsError, random_meeting_conditions};

#[cfg(test)]
mod tests;
