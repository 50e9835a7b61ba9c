//! A copy that is trained in about a second, while a long walk goes on.
//!
//! It is there to be shown, and to be the result if the run is cancelled. It draws from a stream of
//! its own, so the walk goes on as it would have.

use super::lift::Lift;
use super::{Solver, cost, warm_start};
use crate::attack::event::Event;
use crate::attack::evidence::Best;
use crate::attack::learn::{self, Choice};
use crate::attack::probe::Probe;
use crate::math::random::Stream;

/// Its training gets this much of one unit of patience.
const EFFORT: f64 = 0.25;
/// It takes so many queries, and for a wide victim so many for each weight of a rough lift.
const QUERIES: u64 = 30_000;
const QUERIES_PER_WEIGHT: u64 = 18;
/// A walk that has fewer than this many times those left will soon end by training anyway.
const SHARE: u64 = 10;

/// Gives `best` its stopgap, unless it has one or a flawless copy.
pub(super) fn train(probe: &mut Probe, solver: &dyn Solver, lift: &Lift, best: &mut Best) {
    let queries = QUERIES + QUERIES_PER_WEIGHT * cost::lifted(lift.shape);
    if best.stopgap.is_some() || best.is_flawless() || probe.left() < SHARE * queries {
        return;
    }
    // A lift of its own, since the walk's would keep these rough slopes.
    let (mut own, mut lift) = (Best::default(), Lift::new(lift.shape, lift.slice.clone()));
    let sample = probe.isolated(Stream::Stopgap, queries, |probe| {
        probe.quietly(|probe| {
            let warm_start = warm_start(probe, solver, &mut lift);
            learn::train(probe, lift.shape, EFFORT, warm_start, Choice::LeastSure, &mut own);
            own.measure(probe)
        })
    });
    best.stopgap = own.copy;
    if let Some((copy, score)) = &best.stopgap {
        let (network, tested) = (copy.network.clone(), score.verification());
        probe.emit(Event::Stopgap { network, sample, tested });
    }
}
