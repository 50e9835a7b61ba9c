//! The plane of inputs that shows most of a network, and rays that find its boundary there.

use std::f64::consts::TAU;

use nalgebra::{DMatrix, DVector};
use serde::Serialize;

use super::{Forward, Network};
use crate::math::linalg::{Span, length, median};
use crate::math::polygon::Vertex;
use crate::math::random::{self, Stream};

/// With more neurons, corners are everywhere and finding them all is slow.
pub(crate) const MAX_NEURONS: usize = 64;
/// Multiplications spent on choosing a slice, and the most slices tried.
const WORK: usize = 50_000_000;
const SLICES: usize = 24;
const RAYS: u32 = 12;
/// Rays double in length from a sixteenth of a unit.
const DOUBLINGS: u32 = 20;
/// The most forward passes that [`flips`] makes.
const PROBES: usize = (RAYS * DOUBLINGS) as usize;

/// How much of the victim a plane shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    /// Two inputs.
    Whole,
    /// One input, from left to right.
    Line,
    /// The plane of the first layer's rows, on which alone the victim depends.
    Rows,
    /// One plane of many. Only the queries that lie in it can be drawn on it.
    Slice,
}

/// The network of the coordinates along the columns of `basis`.
pub(crate) fn restrict(network: &Network, basis: &DMatrix<f64>) -> Network {
    network.on_slice(&DVector::zeros(basis.nrows()), basis)
}

pub(crate) fn plane(victim: &Network) -> (Kind, DMatrix<f64>) {
    let weight = &victim.layers[0].weight;
    match weight.ncols() {
        1 => (Kind::Line, DMatrix::identity(1, 2)),
        2 => (Kind::Whole, DMatrix::identity(2, 2)),
        inputs => match Span::of_rows(weight, 3) {
            rows if rows.len() <= 2 => (Kind::Rows, rows.completed(inputs, 2)),
            _ => (Kind::Slice, slice(victim)),
        },
    }
}

/// Of a few planes within the first layer's rows, the one with boundary in the most directions.
fn slice(victim: &Network) -> DMatrix<f64> {
    let (first, mut rng) = (&victim.layers[0].weight, random::seeded(0, Stream::Audit));
    let later = victim.shape().parameters() - first.len();
    let tries = (WORK / (8 * first.len() + PROBES * later)).clamp(1, SLICES);
    // The output's slope with every neuron on is the likeliest way to a boundary that is rare.
    let mut slope = DVector::from_fn(victim.shape().outputs(), |class, _| f64::from(class == 0));
    victim.layers[1..].iter().rev().for_each(|layer| slope = layer.weight.tr_mul(&slope));
    let candidate = |attempt: usize| {
        let mut basis = Span::default();
        if attempt.is_multiple_of(2) {
            basis.add(&first.tr_mul(&slope));
        }
        for _ in basis.len()..2 {
            basis.add(&first.tr_mul(&random::normals(&mut rng, first.nrows())));
        }
        let basis = basis.completed(first.ncols(), 2);
        let flat = restrict(victim, &basis);
        (flips(&flat, unit(&flat)).len(), basis)
    };
    let best = (0..tries).map(candidate).min_by_key(|(flips, _)| std::cmp::Reverse(*flips));
    best.expect("at least one slice is tried").1
}

/// A length on which the network changes: the median distance of the first layer's lines from the
/// origin, or where that is tiny, the step that changes a neuron by a little.
pub(crate) fn unit(network: &Network) -> f64 {
    let first = &network.layers[0];
    let rows = first.weight.row_iter().map(|row| length(row.iter())).zip(first.bias());
    let lengths = (rows.filter(|&(length, _)| length > 0.0))
        .map(|(length, &bias)| if bias == 0.0 { 1.0 } else { bias.abs() } / length);
    median(lengths).map_or(1.0, |median| median.clamp(1e-60, 1e60))
}

/// For each ray from the origin on which the label changes, a point soon after the change.
pub(crate) fn flips(network: &Network, unit: f64) -> Vec<Vertex> {
    let mut forward = Forward::new(network);
    let mut label = |point: Vertex| forward.label(point.into_iter().enumerate());
    let home = label([0.0, 0.0]);
    let flip = |ray| {
        let (sin, cos) = libm::sincos(TAU * (f64::from(ray) + 0.3) / f64::from(RAYS));
        let radii = (0..DOUBLINGS).map(|step| unit * f64::from(1 << step) / 16.0);
        radii.map(|radius| [radius * cos, radius * sin]).find(|&point| label(point) != home)
    };
    (0..RAYS).filter_map(flip).collect()
}
