//! What speaks for a candidate and what against it, and the best one so far.

mod best;
mod candidate;
pub(super) mod check;
mod reach;
mod ties;

pub(super) use best::{Best, TRAINING_SHARE};
pub(super) use candidate::Candidate;
pub use candidate::Doubt;
pub(super) use check::{Effort, Score, Test};
pub(super) use reach::FURTHEST;
pub(super) use ties::count_wrong;
