//! What the page draws: a plane of the victim, exact regions on it, and its weights as pictures.

mod clamp;
mod digits;
mod fold;
mod gallery;
mod layers;
mod panes;
pub(super) mod picture;
mod regions;
pub(super) mod view;
mod viewer;
mod within;

pub(crate) use clamp::Clamped;
pub(crate) use gallery::Gallery;
pub(crate) use picture::{Drawn, Picture};
pub(crate) use regions::{Regions, disagreement, regions};
pub(crate) use viewer::{Aside, Viewer};
