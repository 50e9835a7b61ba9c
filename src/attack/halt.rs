//! How a stage of an attack gives up.

use crate::oracle::Spent;
use crate::text::Message;

/// Why a stage cannot go on. The sentences say what only that stage knows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Halt {
    Spent,
    NoBoundary,
    Rough,
    Tied,
    /// The copy is wrong only on so many rows of the data, which lie on the boundary itself.
    TiedRows(u64),
    TooLarge(Message),
    Stuck(Message),
}

impl From<Spent> for Halt {
    fn from(_: Spent) -> Self {
        Self::Spent
    }
}
