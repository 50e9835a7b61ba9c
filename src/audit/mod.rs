//! What can be said with the weights in hand. It runs beside an attack and never feeds it.

mod align;
mod blind_spots;
mod bound;
mod compare;
mod credit;
mod defended;
pub(crate) mod diagnose;
pub(crate) mod patterns;
#[cfg(test)]
mod tests;

#[cfg(target_arch = "wasm32")]
pub(crate) use align::Aligned;
pub(crate) use align::align;
pub use blind_spots::{BlindSpot, BlindSpotKind};
pub(crate) use compare::SCALES;
pub use compare::{Agreement, Audit, ScaleAgreement, audit};
pub use credit::{Aspect, Credit, credit_defences};
pub use defended::{AuditError, audit_run};
pub use diagnose::{Diagnosis, diagnose};
