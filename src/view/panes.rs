//! The plane in which one search or walk happened, so that its answers lie on their own labels.
//!
//! The page says which plane it shows. Each step of a wide victim's attack gets one of these:
//!
//! - That of the first layer's rows: The first layer has rank one or two. It shows the whole
//!   network, so every question has a place on it, except under a clamp.
//! - One flat cut: of up to 24, the one with boundary in the most directions: Otherwise at the
//!   start, in verification and in the result, and while the paper's attack solves.
//! - The plane through three real digits: In place of that cut, if the victim has 784 inputs and no
//!   range, and tells some digits apart.
//! - The plane of the two inputs that show the most boundary, with the others in the middle of
//!   their range: In place of that cut, if the victim has a range, given or found, and up to 64
//!   inputs.
//! - The plane through a ray and the origin: For the first four rays that meet the boundary.
//! - The plane of two inputs: For a slope: the first four of the paper's attack, and one of the
//!   lift.
//! - The plane of a walk: For the first twelve walks. Up to four are played, and the one with the
//!   most corners stays while neurons are read.
//! - A plane through a ridge: Once for each later layer.

use nalgebra::DVector;

use super::frame;
use super::picture::Picture;
use crate::attack::event::Search;
use crate::attack::geometry::Point;
use crate::math::linalg::axis;
use crate::math::polygon;
use crate::text::say;

impl Picture {
    pub(super) fn dense(&self, point: &Point) -> DVector<f64> {
        point.filled(self.basis.nrows())
    }

    /// The plane through a ray and the origin. The ray runs across.
    pub(super) fn of_ray(&self, search: &Search) -> Self {
        let [start, direction] = [&search.start, &search.direction].map(|part| self.dense(part));
        let words = say!("plane.ray");
        let mut pane = self.through(start.clone(), [direction, start], words);
        pane.window = frame::around(&pane.reach(search), 1.5);
        pane
    }

    /// The plane of two inputs through `origin`, with their own values on its axes.
    pub(super) fn of_inputs(&self, mut origin: DVector<f64>, inputs: [u32; 2]) -> Self {
        let axes = inputs.map(|axis| axis as usize);
        axes.iter().for_each(|&axis| origin[axis] = 0.0);
        let [across, up] = axes.map(|axis| axis + 1);
        let words = say!("plane.inputs", across, up);
        let directions = axes.map(|index| axis(origin.len(), index));
        let mut pane = self.through(origin, directions, words);
        pane.inputs = Some(inputs);
        pane.axes = self.units.as_ref().map(|units| axes.map(|axis| units.axis(axis)).into());
        pane
    }

    /// The plane in which a slope was measured from `at`.
    pub(super) fn of_slope(&self, at: &Point, inputs: [u32; 2], search: &Search) -> Self {
        let mut pane = self.of_inputs(self.dense(at), inputs);
        pane.window = frame::around(&[pane.reach(search), vec![pane.place(at)]].concat(), 2.2);
        pane
    }

    /// The plane of a walk, whose start is in the middle.
    pub(super) fn of_sheet(&self, origin: &Point, across: &Point, along: &Point) -> Self {
        let (origin, directions) = (self.dense(origin), [across, along].map(|way| self.dense(way)));
        let half = directions[0].norm() + origin.norm() / 2.0;
        let words = say!("plane.walk");
        Self::framed(self.through(origin, directions, words), half)
    }

    pub(super) fn framed(mut self, half: f64) -> Self {
        self.window = polygon::square([0.0, 0.0], half);
        self
    }

    /// The places of a search's queries.
    fn reach(&self, Search { start, direction, probes }: &Search) -> Vec<[f64; 2]> {
        let ([x, y], way) = (self.place(start), self.way(direction));
        probes.iter().map(|(t, _)| [x + t * way[0], y + t * way[1]]).collect()
    }
}
