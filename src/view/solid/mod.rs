//! Networks in three dimensions, for the page: the landscape of two inputs, the boundary of three,
//! and the other networks that have a boundary.

pub(crate) mod ambiguity;
pub(crate) mod events;
pub(crate) mod relief;
pub(crate) mod tree;

#[cfg(test)]
mod tests;
