//! What each part of a fit costs, counted in multiplications.
//!
//! A fit ends by this count and not by a clock, so that a seed gives one run. Beside the true
//! multiplications, each formula has round numbers that stand for the time of all else that it does.

/// Setting up a search, with the lines through its corners.
pub(super) const SEARCH: u64 = 100_000;

/// Weighing the facts anew.
pub(super) fn emphasis(facts: usize, edges: usize) -> u64 {
    (facts * (100 + 4 * edges)) as u64
}

/// A forward pass with its residuals.
pub(super) fn costing(points: usize, parameters: usize) -> u64 {
    (points * (parameters + 40)) as u64
}

/// Looking for neurons that switch inside an edge.
pub(super) fn crossings(neurons: usize, edges: usize) -> u64 {
    (4 * neurons * edges) as u64
}

/// A forward pass for residuals that are known.
pub(super) fn correction(points: usize, parameters: usize) -> u64 {
    (points * (parameters + 20)) as u64
}

/// Both passes, and the products of their values.
pub(super) fn derivatives(points: usize, parameters: usize) -> u64 {
    (points * (3 * parameters + 60)) as u64
}

pub(super) fn gram(size: usize, length: usize) -> u64 {
    (size * length * (size / 3 + 8)) as u64
}

pub(super) fn cholesky(size: usize) -> u64 {
    (size * size * (size / 8 + 6)) as u64
}

/// Finding the corner nearest to each residual.
pub(super) fn blame(corners: usize, residuals: usize) -> u64 {
    (20 * corners * residuals) as u64
}

/// Trying one place for a neuron.
pub(super) fn placement(values: usize) -> u64 {
    (values + 2000) as u64
}

/// The two forward passes of a layer that is refitted.
pub(super) fn refit(points: usize, parameters: usize) -> u64 {
    (3 * points * parameters + 8000) as u64
}

/// Searching for a cover of the corners.
pub(super) fn cover(tries: usize, chords: usize) -> u64 {
    (tries * (600 + 20 * chords) + 2000) as u64
}

/// Making a model of a cover.
pub(super) fn build(neurons: usize, edges: usize) -> u64 {
    (100 * neurons * edges) as u64
}

/// Trying every sign of so many neurons.
pub(super) fn signs(neurons: usize, next_width: usize) -> u64 {
    (150 * next_width as u64) << neurons
}
