//! Neurons of the last hidden layer that too few ridges show to confirm them.
//!
//! One ridge leaves a neuron one angle of freedom. Another corner may fix it, and the straight
//! stretches, which it may not cross, bound it. Whether a guess was right shows in the output layer.

use std::cmp::Reverse;
use std::f64::consts::PI;

use itertools::Itertools;
use nalgebra::DVector;

use super::Attempt;
use crate::attack::evidence::Best;
use crate::attack::probe::Probe;
use crate::attack::walk::ridges::Ridges;
use crate::attack::walk::ridges::features::View;
use crate::attack::walk::ridges::layers::Trust;
use crate::attack::walk::ridges::neurons::{FEW_RIDGES, Neuron, Ridge, ridges};
use crate::attack::walk::ridges::survey::Survey;

/// Other corners that a ridge's neuron is tried through.
const CORNERS: usize = 48;
/// Ridges tried for each neuron, those that show most weights first.
const RIDGES: usize = 12;
/// The latest stretches that a guess is tested against.
const STRETCHES: usize = 1500;
/// Up to this many pieces, a walk that needs guesses measures all that it has met.
const FEW_PIECES: usize = 400;
/// A corner this near the ridge itself, as a share of its size, fixes no angle. Nor does a gap this
/// narrow leave one free.
const ON_RIDGE: f64 = 1e-4;
const NARROWEST_GAP: f64 = 1e-6;
/// A missing weight of a unit row is tried at unit · sinh(k · step), for k up to so many either
/// way: finely near zero, and out to ±8.
const TRIED: i32 = 6;
const TRIED_STEP: f64 = 0.7;
const TRIED_UNIT: f64 = 0.25;

/// Reads the layers again with guesses. Where a reading without them fits, it has zero for each
/// weight that no ridge shows, which is seldom the best guess.
pub(super) fn read(walk: &mut Ridges, probe: &mut Probe, best: &mut Best) -> Attempt {
    for corner in (0..walk.survey.corners.len()).rev() {
        if !walk.reading.fits && walk.survey.pieces.len() < FEW_PIECES {
            probe.quietly(|probe| walk.survey.measure_ridge(probe, corner))?;
        }
    }
    let guessed = walk.read(probe, Trust::Guesses);
    if walk.reading.fits && !guessed.fits {
        return Ok(None);
    }
    walk.reading = guessed;
    walk.offer_reading(best);
    if walk.reading.is_close { walk.polished(probe) } else { Ok(None) }
}

/// With few ridges, two can share a direction by accident.
pub fn prune(neurons: &mut Vec<Neuron>, view: &View) {
    if view.locals.len() <= FEW_RIDGES {
        neurons.retain(|neuron| !latest(view).any(|ends| neuron.crosses(ends)));
    }
}

/// Adds neurons through the open corners, up to `width` in all, and fills in weights that no ridge
/// has shown.
pub fn complete(
    neurons: &mut Vec<Neuron>,
    width: usize,
    view: &View,
    survey: &Survey,
    is_open: &[bool],
) {
    let mut is_open = is_open.to_vec();
    let mut done = 0;
    loop {
        for neuron in &mut neurons[done..] {
            for ((is_open, at), corner) in
                is_open.iter_mut().zip(&view.corners).zip(&survey.corners)
            {
                *is_open &= !neuron.passes(at, corner.error);
            }
            fill(neuron, view);
        }
        done = neurons.len();
        let mut ridges = if done < width { ridges(view, survey, &is_open) } else { return };
        ridges.sort_by_cached_key(|ridge| Reverse(ridge.active.iter().filter(|&&on| on).count()));
        let guesses =
            ridges.iter().take(RIDGES).filter_map(|ridge| through(ridge, view, survey, &is_open));
        let Some((_, neuron)) = guesses.max_by_key(|&(corners, _)| corners) else { return };
        neurons.push(neuron);
    }
}

/// The neuron in the ridge's span that has most open corners and crosses no stretch.
fn through(
    ridge: &Ridge,
    view: &View,
    survey: &Survey,
    is_open: &[bool],
) -> Option<(usize, Neuron)> {
    let [u, v] = &ridge.basis;
    let neuron = |a: f64, b: f64| {
        let row = (u * a + v * b).normalize();
        Neuron { row, known: ridge.active.clone(), error: ridge.error, is_guess: true }
    };
    let open = || (0..is_open.len()).filter(|&index| is_open[index]);
    let fixed = survey
        .ridges(open())
        .map(|index| &view.corners[index])
        .filter(|at| neuron(1.0, 0.0).value(at).is_some());
    let fixed = fixed
        .map(|at| (v.dot(at), -u.dot(at), at.amax()))
        .filter(|(a, b, size)| a.abs() + b.abs() > ON_RIDGE * size);
    let free = free_angles(ridge, &neuron(1.0, 0.0), view)
        .into_iter()
        .map(|angle| (libm::cos(angle), libm::sin(angle)));
    // It must part the ridge's two pieces, and not be one of them.
    let sides = ridge
        .stretches
        .map(|stretch| view.stretches[stretch][0].lerp(&view.stretches[stretch][1], 0.5));
    let is_possible =
        |guess: &Neuron| guess.crosses(&sides) && !latest(view).any(|ends| guess.crosses(ends));
    // Of guesses with as many corners the last one wins, which is the one with most room.
    let guesses = fixed
        .take(CORNERS)
        .map(|(a, b, _)| (a, b))
        .chain(free)
        .map(|(a, b)| neuron(a, b))
        .filter(is_possible);
    let corners = |guess: &Neuron| {
        open()
            .filter(|&index| guess.passes(&view.corners[index], survey.corners[index].error))
            .count()
    };
    guesses
        .map(|guess| (corners(&guess), guess))
        .max_by_key(|&(corners, _)| corners)
        .filter(|&(corners, _)| corners > 0)
}

fn latest(view: &View) -> impl Iterator<Item = &[DVector<f64>; 2]> {
    view.stretches.iter().rev().take(STRETCHES)
}

/// The middles of the ranges of angles at which no stretch is crossed, the widest last. `any` is
/// some neuron of the ridge's span.
fn free_angles(ridge: &Ridge, any: &Neuron, view: &View) -> Vec<f64> {
    let [u, v] = &ridge.basis;
    let mut barred = Vec::new();
    for ends in latest(view).filter(|ends| any.value(&ends[0]).is_some()) {
        // The neuron passes through a point at a right angle to that point's own.
        let [from, to] =
            [0, 1].map(|end| libm::atan2(v.dot(&ends[end]), u.dot(&ends[end])) + PI / 2.0);
        let turn = (to - from + PI).rem_euclid(2.0 * PI) - PI;
        let start = (from + turn.min(0.0)).rem_euclid(PI);
        barred.extend([-PI, 0.0, PI].map(|shift| (start + shift, start + shift + turn.abs())));
    }
    barred.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut gaps, mut reached) = (Vec::new(), f64::MIN);
    for (start, end) in barred {
        if start > reached + NARROWEST_GAP && (0.0..PI).contains(&reached) {
            gaps.push((start - reached, 0.5 * (start + reached)));
        }
        reached = reached.max(end);
    }
    gaps.sort_by(|a, b| a.0.total_cmp(&b.0));
    gaps.into_iter().map(|(_, middle)| middle).collect()
}

/// A weight is unknown where the neuron never switches while that feature is on. Each gets a value
/// that keeps it from switching there: the safest, if those have no bound on one side.
fn fill(neuron: &mut Neuron, view: &View) {
    let is_mostly_on =
        2 * view.corners.iter().filter(|at| neuron.row.dot(at) > 0.0).count() > view.corners.len();
    // Outwards from what is known: first the feature that is most often the only unknown one.
    let next = |known: &[bool]| {
        let mut counts = vec![0; known.len()];
        for [end, _] in latest(view) {
            let unknown = (0..known.len()).filter(|&i| !known[i] && end[i] > 0.0);
            unknown.exactly_one().into_iter().for_each(|feature| counts[feature] += 1);
        }
        (0..known.len()).rev().filter(|&i| !known[i]).max_by_key(|&feature| counts[feature])
    };
    while let Some(feature) = next(&neuron.known) {
        neuron.known[feature] = true;
        neuron.is_guess = true;
        let stretches = view.stretches.iter().rev().filter(|ends| ends[0][feature] > 0.0);
        let stretches: Vec<_> = stretches.take(STRETCHES).collect();
        // From the side that the neuron is seldom on to the other.
        let side = if is_mostly_on { 1.0 } else { -1.0 };
        let values = (-TRIED..=TRIED)
            .map(|power| side * libm::sinh(f64::from(power) * TRIED_STEP) * TRIED_UNIT);
        let mut trial = neuron.clone();
        let crossings = |value: f64| {
            trial.row[feature] = value;
            (stretches.iter().filter(|ends| trial.crosses(ends)).count(), value)
        };
        let counts: Vec<_> = values.map(crossings).collect();
        let best = counts.iter().min_set_by_key(|&&(count, _)| count);
        let is_unbounded = best.last().copied() == counts.last();
        neuron.row[feature] = best[if is_unbounded { best.len() - 1 } else { best.len() / 2 }].1;
    }
}
