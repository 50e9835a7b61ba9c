//! What the page draws: a plane of the victim with a run's events on it, its weights as pictures,
//! and networks in three dimensions.

mod clamp;
mod digits;
mod fold;
mod frame;
mod gallery;
mod layers;
mod panes;
mod picture;
pub(crate) mod raster;
pub(crate) mod solid;
pub(crate) mod striking;
#[cfg(test)]
mod tests;
mod viewer;
mod within;

pub(crate) use clamp::Clamped;
pub(crate) use gallery::Gallery;
pub(crate) use picture::{Drawn, Picture};
pub(crate) use viewer::{Annotations, Viewer};
