//! A neuron that is on along the whole boundary, so that no ridge shows it. Without it, its layer
//! has no signs and no later layer can be read.
//!
//! Every normal then has a part outside the span of the other rows. Where one of those is off, its
//! share of the normal comes from the missing row alone, in a fixed ratio to that part. The ratios
//! give the row, and the side on which each holds gives the other neuron's sign.

use nalgebra::{DMatrix, DVector};

use crate::attack::probe::size;
use crate::attack::walk::ridges::features::{Local, View};
use crate::attack::walk::ridges::neurons::Neuron;
use crate::math::linalg::{Span, axis};

/// Pieces that must agree on a ratio.
const LEAST_AGREEING: usize = 2;
/// The neuron is put this share of a size short of the boundary. Anywhere between there and its
/// true place gives the same labels.
const GAP: f64 = 1e-3;

/// A piece as one known neuron sees it.
struct Sight {
    value: f64,
    ratio: f64,
    error: f64,
}

/// The missing neuron, if the best attested `neurons` lack just one of the layer's `rank` directions
/// and it is on at every piece. Only those are then kept, turned to be positive where they are on.
pub fn find(neurons: &mut Vec<Neuron>, rank: usize, view: &View, tolerance: f64) -> Option<Neuron> {
    let width = neurons.first()?.row.len() - 1;
    let (known, mut span) = (neurons.get_mut(..rank - 1)?, Span::default());
    known.iter().all(|neuron| neuron.known.iter().all(|&is_known| is_known)).then_some(())?;
    for neuron in known.iter() {
        span.extend(&neuron.row.rows(0, width).normalize(), 1e-4).then_some(())?;
    }
    // Only a piece on which every feature is on has its whole normal.
    let locals = view.locals.iter().filter(|local| local.active.iter().all(|&is_on| is_on));
    let rest = |local: &Local| span.rest(&local.plane.rows(0, width).normalize()) / local.error;
    // With a row for every feature only one direction is left, and the axes give it exactly.
    let rests: Vec<_> = match rank == width {
        true => (0..width).map(|index| span.rest(&axis(width, index))).collect(),
        false => locals.clone().map(rest).collect(),
    };
    let outside =
        rests.into_iter().max_by(|a, b| a.norm().total_cmp(&b.norm()))?.try_normalize(0.0)?;
    let rows = DMatrix::from_fn(width, rank, |i, j| known.get(j).map_or(outside[i], |n| n.row[i]));
    let inverse = rows.clone().pseudo_inverse(1e-9).ok()?;
    let mut sights: Vec<Vec<Sight>> = known.iter().map(|_| Vec::new()).collect();
    for local in locals {
        let shares = &inverse * local.plane.rows(0, width).normalize();
        let part = shares[rank - 1];
        let error = 10.0 * tolerance.max(local.error) * shares.amax() / part.abs();
        if error > 0.5 && local.error < tolerance {
            return None;
        }
        for (j, sights) in sights.iter_mut().enumerate().filter(|_| error < 0.01) {
            let ratio = shares[j] / part;
            let (value, error) = (known[j].row.dot(&local.at), error * (1.0 + ratio.abs()));
            sights.push(Sight { value, ratio, error });
        }
    }
    let sides = sights.iter().map(|sights| off_side(sights)).collect::<Option<Vec<_>>>()?;
    let ratios = DVector::from_iterator(rank, sides.iter().map(|side| side.1).chain([1.0]));
    let row = just_short_of_the_boundary((rows * ratios).normalize(), view)?;
    let turned = known.iter_mut().zip(&sides).filter(|(_, side)| side.0 > 0.0);
    turned.for_each(|(neuron, _)| neuron.row.neg_mut());
    neurons.truncate(rank - 1);
    Some(Neuron { row, known: vec![true; width + 1], error: tolerance, is_guess: true })
}

/// The one side of a neuron on which the ratio is constant, and that ratio.
fn off_side(sights: &[Sight]) -> Option<(f64, f64)> {
    let constant = |side: f64| {
        let own = sights.iter().filter(|sight| side * sight.value > 1e-6);
        let best = own.clone().min_by(|a, b| a.error.total_cmp(&b.error))?;
        let agrees = |sight: &Sight| (sight.ratio - best.ratio).abs() <= sight.error + best.error;
        (own.clone().count() >= LEAST_AGREEING && own.clone().all(agrees))
            .then_some((side, best.ratio))
    };
    constant(1.0).xor(constant(-1.0))
}

/// The neuron with these weights, or their negatives, that is on at every corner and stretch.
fn just_short_of_the_boundary(weights: DVector<f64>, view: &View) -> Option<DVector<f64>> {
    let row = weights.push(0.0);
    let places = view.corners.iter().chain(view.stretches.iter().flatten());
    let by_value = |a: &&DVector<f64>, b: &&DVector<f64>| row.dot(a).total_cmp(&row.dot(b));
    let [low, high] = [places.clone().min_by(by_value)?, places.max_by(by_value)?];
    // The boundary runs out of sight on the side where the neuron is on.
    let (sign, end) = if row.dot(low) + row.dot(high) > 0.0 { (1.0, low) } else { (-1.0, high) };
    let bias = GAP * size(end.as_slice()).min(4.0) - sign * row.dot(end);
    Some((weights * sign).push(bias).normalize())
}
