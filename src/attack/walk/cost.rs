//! What a walk costs, from the shape alone. The constants are medians over random victims.

use super::lift::FEWEST_BITS;
use super::plane::ISLAND_NEURONS;
use super::slice::{few_inputs, most_rank};
use crate::attack::evidence::TRAINING_SHARE;
use crate::network::Shape;

/// A whole bisection, and the check of a copy without doubts.
const BISECTION: u64 = 50;
const CHECK: u64 = 1440;
/// Finding the directions that a victim responds to.
const SLICE: u64 = 4000;
/// Solving in a plane. Most of it is the search for islands, which too few neurons cannot close.
const PLANE: u64 = 8000;
const PLANE_WITHOUT_ISLANDS: u64 = 2000;
/// Tracing the boundary in a plane, for each neuron and each output.
const TRACE: u64 = 500;
/// Ridges: for any victim, and for each neuron and direction of a shallow and of a deep one.
const RIDGES: u64 = 2000;
const SHALLOW_NEURON: usize = 350;
const DEEP_NEURON: usize = 525;
/// Up to this many classes cost alike, and more in proportion.
const FEW_CLASSES: usize = 3;

/// Roughly how many queries the boundary walk takes, for the shapes on which the typical victim is
/// within a factor of three of that. On any other, the cost depends on how rarely some neuron
/// switches, which no shape tells.
pub fn likely_queries(shape: &Shape) -> Option<u64> {
    (shape.hidden().len() <= 1 && shape.is_relu() && !shape.is_hidden()).then(|| typical(shape))
}

/// The queries of a whole run on a typical victim.
pub(super) fn typical(shape: &Shape) -> u64 {
    let solving = match most_rank(shape) {
        ..=2 if shape.neurons() < ISLAND_NEURONS => PLANE_WITHOUT_ISLANDS,
        ..=2 => PLANE,
        _ => ridges(shape),
    };
    solving + BISECTION * lifted(shape) + CHECK
}

/// A budget below this is spent on training at once, since the walk would end with nothing.
pub(super) fn least(shape: &Shape) -> u64 {
    let solving = match most_rank(shape) {
        // The trace is a copy, long before the search for islands is over.
        ..=2 => (TRACE * (shape.neurons() + shape.outputs()) as u64).min(PLANE),
        // A share of the budget is held back.
        _ => ridges(shape) * TRAINING_SHARE / (TRAINING_SHARE - 1),
    };
    solving + FEWEST_BITS * lifted(shape)
}

/// Each neuron takes a few ridges, and each piece a bisection for every direction of the slice.
fn ridges(shape: &Shape) -> u64 {
    let (rank, is_deep) = (most_rank(shape), shape.hidden().len() > 1);
    let directions = if is_deep { rank } else { rank.min(few_inputs(shape)) };
    let each = if is_deep { DEEP_NEURON } else { SHALLOW_NEURON }
        * directions
        * shape.classes().max(FEW_CLASSES)
        / FEW_CLASSES;
    let slice = if shape.inputs() > directions { SLICE } else { 0 };
    RIDGES + slice + each as u64 * shape.neurons() as u64
}

/// The weights that the lift measures.
pub(super) fn lifted(shape: &Shape) -> u64 {
    if shape.inputs() > 2 { shape.inputs() as u64 * most_rank(shape) as u64 } else { 0 }
}
