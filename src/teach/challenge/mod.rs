//! The challenge: a person asks a hidden victim, hands in a copy, and is graded.

pub(crate) mod board;
pub(crate) mod game;
pub(crate) mod grade;
pub(crate) mod homework;
pub(crate) mod levels;
pub(crate) mod outline;
pub(crate) mod pieces;

#[cfg(test)]
mod tests;
