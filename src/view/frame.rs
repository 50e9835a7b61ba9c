//! Chooses the part of a two-input network's plane that is worth showing.

use crate::math::linalg::length;
use crate::math::order::Order;
use crate::math::polygon::{Vertex, Window, nearest, square};
use crate::network::Network;
use crate::network::plane::{MAX_NEURONS, flips, unit};
use crate::network::regions::regions;

/// Half the side of the usual view, in units.
pub(super) const HALF: f64 = 3.5;
/// Corners are sought this far out, in units.
const REACH: f64 = 1000.0;
/// A square around the origin and the boundary's corners, but for stragglers. With `usual`, it is
/// ±3.5 whenever that does the job, so that the view seldom jumps between victims.
pub(super) fn frame(network: &Network, usual: bool) -> Window {
    let unit = Some(unit(network)).filter(|unit| !usual || !(1e-3..1e2).contains(unit));
    let unit = unit.unwrap_or(1.0);
    let distance = |point: &Vertex| point[0].abs().max(point[1].abs());
    if network.shape().is_smooth() {
        // A curve has no corners, so the view grows until it meets the boundary.
        let nearest = flips(network, unit).iter().map(distance).reduce(f64::min).unwrap_or(0.0);
        return square([0.0, 0.0], if nearest > 4.0 * unit { 1.5 * nearest } else { HALF * unit });
    }
    let mut marks = corners(network, REACH * unit);
    if marks.is_empty() {
        marks = flips(network, unit);
    }
    marks.order_by(|a, b| distance(a).total_cmp(&distance(b)));
    let typical = marks.get(marks.len().saturating_sub(1) / 2).map_or(0.0, distance);
    // Each of a few corners is worth some zooming out, unless that loses the usual view.
    let slack = if usual || marks.len() > 10 { 4.0 } else { 32.0 };
    marks.retain(|mark| distance(mark) <= slack * typical.max(unit));
    let farthest = marks.last().map_or(0.0, distance);
    if farthest <= 0.95 * HALF * unit {
        let tiny = farthest > 1e-6 * unit && farthest < 0.02 * unit;
        return square([0.0, 0.0], if tiny { 2.0 * farthest } else { HALF * unit });
    }
    marks.push([0.0, 0.0]);
    around_at_least(&marks, 1.5, HALF * unit)
}

/// A square `room` times as wide as it takes to hold the points.
pub(super) fn around(points: &[Vertex], room: f64) -> Window {
    around_at_least(points, room, 1e-6)
}

fn around_at_least(points: &[Vertex], room: f64, least: f64) -> Window {
    let [(left, right), (bottom, top)] = [0, 1].map(|axis| {
        let values = points.iter().map(|point| point[axis]);
        values.fold((f64::MAX, f64::MIN), |(low, high), value| (value.min(low), value.max(high)))
    });
    let half = room * (right - left).max(top - bottom) / 2.0;
    square([(left + right) / 2.0, (bottom + top) / 2.0], half.max(least))
}

/// The boundary's corners within `reach`, and its nearest point to the origin.
fn corners(network: &Network, reach: f64) -> Vec<Vertex> {
    if network.shape().neurons() > MAX_NEURONS {
        return Vec::new();
    }
    let boundary = regions(network, square([0.0, 0.0], reach)).map_or(Vec::new(), |r| r.boundary);
    let inside = |point: &Vertex| point.iter().all(|value| value.abs() < reach);
    let nearest = boundary.iter().map(|&segment| nearest(segment, [0.0, 0.0]));
    let nearest = nearest.min_by(|a, b| length(a.iter()).total_cmp(&length(b.iter())));
    boundary.iter().flatten().copied().filter(inside).chain(nearest).collect()
}
