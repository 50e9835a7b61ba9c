//! Where a first-layer neuron can lie in the plane: on a line that meets the boundary at corners
//! only. Points and lines are both vectors (x, y, t), and meet where their product is zero.

use std::f64::consts::FRAC_PI_2;

use itertools::Itertools;
use nalgebra::Vector3;

use super::evidence::Evidence;

pub(super) type Line = Vector3<f64>;

/// A corner this near a line is on it. Three corners seldom line up so well by chance.
const ON_LINE: f64 = 1e-8;
/// Directions tried through each corner.
const FAN: usize = 48;
/// The search for lines is cubic in the corners, and no fit has come of more than these.
const MOST_CORNERS: usize = 64;
/// An edge's end is known less well, and is at a corner or on a line within this.
const AT_END: f64 = 10.0 * ON_LINE;
/// A gap narrower than this angle has no room for a line, and corners this near are one.
const NARROWEST_GAP: f64 = 1e-6;
const SAME_CORNER: f64 = 1e-12;

pub(super) struct Edge {
    pub ends: [Vector3<f64>; 2],
    /// Positive on the side of the greater label.
    pub line: Line,
}

pub(super) struct Corner {
    pub at: Vector3<f64>,
    pub edges: [usize; 2],
    /// Lines that meet the boundary here alone.
    pub fan: Vec<Line>,
}

/// A line through two or more corners.
pub(super) struct Chord {
    pub line: Line,
    pub corners: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Lines {
    pub edges: Vec<Edge>,
    pub corners: Vec<Corner>,
    pub chords: Vec<Chord>,
}

impl Lines {
    /// Empty unless the evidence is of a plane.
    pub fn new(evidence: &Evidence) -> Self {
        let mut lines = Self::default();
        if evidence.width() != 2 || evidence.corners().count() > MOST_CORNERS {
            return lines;
        }
        for (ends, (left, right)) in &evidence.edges {
            let ends = ends.map(|end| Vector3::from_column_slice(evidence.facts[end].0.as_slice()));
            let line = ends[0].cross(&ends[1]).normalize() * if left > right { 1.0 } else { -1.0 };
            lines.edges.push(Edge { ends, line });
        }
        for at in evidence.corners().map(|at| Vector3::from_column_slice(at.as_slice())) {
            let touches = |edge: &Edge| edge.ends.iter().any(|end| (end - at).norm() < AT_END);
            if let Some(edges) = lines.edges.iter().positions(touches).collect_array() {
                let [before, after] = edges.map(|edge: usize| lines.edges[edge].line);
                let fan = lines.fan(before, after);
                lines.corners.push(Corner { at, edges, fan });
            }
        }
        for first in 0..lines.corners.len() {
            for second in first + 1..lines.corners.len() {
                lines.chords.extend(lines.chord(first, second));
            }
        }
        lines
    }

    /// The clear lines between two edges' own: evenly spread ones, and one through each gap between
    /// the ends of other edges, however narrow.
    fn fan(&self, before: Line, after: Line) -> Vec<Line> {
        let ends = self.edges.iter().flat_map(|edge| edge.ends);
        let ends = ends.map(|end| libm::atan(end.dot(&after) / end.dot(&before)));
        let mut ends: Vec<_> = ends.filter(|&angle| angle > 0.0).chain([0.0, FRAC_PI_2]).collect();
        ends.sort_by(f64::total_cmp);
        let gaps = ends
            .windows(2)
            .filter(|gap| (NARROWEST_GAP..FRAC_PI_2 / FAN as f64).contains(&(gap[1] - gap[0])));
        let even = (0..FAN).map(|step| (step as f64 + 0.5) / FAN as f64 * FRAC_PI_2);
        let angles = even.chain(gaps.map(|gap| 0.5 * (gap[0] + gap[1])));
        let fan = angles.map(|a| (after * libm::cos(a) - before * libm::sin(a)).normalize());
        fan.filter(|line| self.is_clear(line)).collect()
    }

    fn chord(&self, first: usize, second: usize) -> Option<Chord> {
        let line =
            self.corners[first].at.cross(&self.corners[second].at).try_normalize(SAME_CORNER)?;
        let corners = self.corners.iter().positions(|corner| corner.at.dot(&line).abs() < ON_LINE);
        let corners: Vec<_> = corners.collect();
        let crosses = |&corner: &usize| {
            let [a, b] = self.corners[corner].edges.map(|edge| self.side(edge, &line));
            a * b < 0.0 && a.abs().min(b.abs()) > ON_LINE
        };
        (corners.starts_with(&[first, second])
            && corners.iter().all(crosses)
            && self.is_clear(&line))
        .then_some(Chord { line, corners })
    }

    /// Positive if the edge's middle is on the line's positive side.
    pub fn side(&self, edge: usize, line: &Line) -> f64 {
        line.dot(&(self.edges[edge].ends[0] + self.edges[edge].ends[1]))
    }

    /// Whether the line passes through no edge.
    pub fn is_clear(&self, line: &Line) -> bool {
        self.edges.iter().all(|edge| {
            let [a, b] = edge.ends.map(|end| end.dot(line));
            a * b >= 0.0 || a.abs().min(b.abs()) < AT_END
        })
    }
}
