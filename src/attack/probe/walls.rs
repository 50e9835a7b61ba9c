//! The box that an oracle answers in. No query leaves it, and its walls are no part of the boundary.
//!
//! A point outside it is never asked: it counts as having no label, and costs no query. So a ray or
//! an edge simply ends at a wall, and a wall never passes for a ridge. Random inputs are mirrored
//! in the walls until they lie inside. A walk sets out towards another input of the box, where it
//! has most room.

use nalgebra::DVector;
use rand::RngExt;

use super::sampler::{Inputs, LEAST_REACH};
use super::{Frame, Line, Probe, RAY_AXES};
use crate::attack::geometry::Point;
use crate::oracle::range::InputRange;

/// A ray stops this share of its way short of a wall, which leaves room to look round its end.
const INSET: f64 = 1e-4;

/// The box, as an interval for each coordinate of a point.
#[derive(Clone)]
pub(crate) struct Walls(pub Vec<[f64; 2]>);

impl Walls {
    pub(super) fn new(domain: &InputRange, width: usize) -> Self {
        Self((0..width).map(|axis| domain.interval(axis)).collect())
    }

    /// Whether all of the box lies where a claim has to hold. A larger one is claimed only in part.
    pub fn are_near(&self) -> bool {
        self.0.iter().flatten().all(|wall| wall.abs() <= LEAST_REACH)
    }

    /// How far `at` is from the nearest wall. It is negative outside.
    pub fn room(&self, at: &DVector<f64>) -> f64 {
        let rooms = at.iter().zip(&self.0).map(|(x, [low, high])| (x - low).min(high - x));
        rooms.fold(f64::MAX, f64::min)
    }

    /// The walls in the coordinates of a frame, no two of which may move the same input.
    pub(super) fn in_frame(&self, frame: &Frame) -> Self {
        let start = vec![0.0; frame.axes.len()];
        let columns = frame.basis.as_slice().chunks(start.len());
        let line = |direction| Line { axes: &frame.axes, start: &start, direction };
        Self(columns.map(|direction| self.span(&line(direction))).collect())
    }

    /// The least and the largest `t` at which `line` is inside, if it starts there.
    pub(super) fn span(&self, line: &Line) -> [f64; 2] {
        let mut span = [f64::MIN, f64::MAX];
        for ((&axis, start), &speed) in line.axes.iter().zip(line.start).zip(line.direction) {
            if speed != 0.0 {
                let [a, b] = self.0[axis as usize].map(|wall| (wall - start) / speed);
                span = [span[0].max(a.min(b)), span[1].min(a.max(b))];
            }
        }
        span.map(|t| t * (1.0 - INSET))
    }
}

/// `value`, mirrored in the ends of an interval until it lies between them. A narrow spread of
/// values stays as it is, and a wide one becomes uniform.
pub(crate) fn mirror(value: f64, [low, high]: [f64; 2]) -> f64 {
    if (low..=high).contains(&value) {
        return value;
    }
    let width = high - low;
    (high - ((value - low).rem_euclid(2.0 * width) - width).abs()).max(low)
}

impl Probe<'_> {
    /// `at`, [mirrored](mirror) into the box if there is one.
    pub fn inside(&self, mut at: Point) -> Point {
        if let Some(Walls(walls)) = &self.walls {
            for (value, &axis) in at.values.iter_mut().zip(&at.axes) {
                *value = mirror(*value, walls[axis as usize]);
            }
        }
        at
    }

    /// The same for a point that is given on all axes.
    pub fn dense_inside(&self, values: DVector<f64>) -> Point {
        self.inside(Point::dense(values))
    }

    /// A step from `start` that ends in the box. A random one would soon meet a wall.
    pub fn step_inside(&self, start: &Point, step: DVector<f64>) -> DVector<f64> {
        if self.walls.is_none() {
            return step;
        }
        self.inside(Point::new(&start.axes, step + &start.values)).values - &start.values
    }

    /// A pool's input number `index`, on `axes`. Where the claim is for the box, half are uniform in it.
    pub(in crate::attack) fn draw(&mut self, inputs: Inputs, axes: &[u32], index: usize) -> Point {
        let inputs = match (&self.walls, inputs) {
            (Some(walls), Inputs::Gaussian(_)) if self.rng.random() && walls.are_near() => {
                Inputs::Uniform(&walls.0)
            }
            _ => inputs,
        };
        let at = inputs.draw(&mut self.rng, axes, self.width, index);
        self.inside(at)
    }

    /// How many inputs a random ray uses. In a box, a few cannot be scaled up to stand for all.
    pub fn ray_axes(&self) -> usize {
        if self.walls.is_some() { self.width } else { RAY_AXES }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mirroring_keeps_what_is_inside_and_reflects_the_rest() {
        let mirrored = [0.5, 3.5, -1.25, 8.0, -11.0].map(|value| mirror(value, [-1.0, 3.0]));
        assert_eq!(mirrored, [0.5, 2.5, -0.75, 0.0, 1.0]);
    }
}
