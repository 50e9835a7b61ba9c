//! Feeling the way along the boundary within a two-dimensional sheet of the input space.

use std::f64::consts::TAU;

use nalgebra::{DMatrix, DVector, Vector2};

use crate::attack::event::{Asked, Event};
use crate::attack::geometry::Point;
use crate::attack::halt::Halt;
use crate::attack::probe::{Bracket, Line, Probe};
use crate::network::Label;
use crate::oracle::{OUTSIDE, Spent};

/// A point of a sheet.
pub(super) type Spot = Vector2<f64>;

/// Steps grow by this factor. The line is known to a step's length, so the probes spread as much.
const GROWTH: f64 = 8.0;
/// Labels on the circle round a corner, besides the two that flank the edge that led there.
const CIRCLE: usize = 5;
/// They are turned by this share of their spacing, off the right angles that people draw.
const TURN: f64 = 0.1;
/// The circle is no larger than this share of the size, however coarse the precision.
const LARGEST_RADIUS: f64 = 0.02;
/// A probe on it keeps this many slacks from a known edge, and no more than this angle.
const GAP: f64 = 16.0;
const WIDEST_GAP: f64 = 0.2;
/// Several labels can lie between two probes, and so many are looked for.
const MOST_LABELS: usize = 4;
/// A stub's second point is searched for within one part in so many of the angle to the next edge,
/// and no more than this angle.
const FAN_PARTS: f64 = 3.0;
const WIDEST_FAN: f64 = 0.25;
/// An edge is bisected again once its flanks are this many slacks apart, down to this share of one.
const WIDEST_FLANKS: f64 = 8.0;
pub(super) const FINE: f64 = 0.25;
/// A point this share of its edge before a corner is surely on that edge, and on a long edge so is
/// one this share of the size before it. A short detour shows nearer.
const BEFORE: f64 = 0.1;
const BEFORE_LONG: f64 = 0.05;
const JUST_BEFORE: f64 = 0.01;
/// A corner is placed to this share of its circle's radius.
const CORNER_WIDTH: f64 = 1.0 / 64.0;
/// An end quarter of an edge is not well inside it.
pub(super) const INSET: f64 = 0.25;

/// The points `origin + basis · spot`. Its two columns are orthonormal, or the second is zero.
#[derive(Clone)]
pub(super) struct Sheet {
    axes: Vec<u32>,
    origin: DVector<f64>,
    basis: DMatrix<f64>,
}

impl Sheet {
    pub fn new(origin: DVector<f64>, basis: DMatrix<f64>) -> Self {
        Self { axes: (0..origin.len() as u32).collect(), origin, basis }
    }

    pub fn vector(&self, direction: Spot) -> DVector<f64> {
        self.basis.column(0) * direction.x + self.basis.column(1) * direction.y
    }

    pub fn place(&self, spot: Spot) -> DVector<f64> {
        self.vector(spot) + &self.origin
    }

    pub fn point(&self, spot: Spot) -> Point {
        Point::dense(self.place(spot))
    }

    /// What tolerances at `spot` are relative to.
    pub fn size(&self, spot: Spot) -> f64 {
        1.0 + self.origin.amax() + spot.amax()
    }
}

/// A straight stretch of boundary, with the labels to its left and right.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub from: Spot,
    pub to: Spot,
    pub left: Label,
    pub right: Label,
}

impl Edge {
    pub fn length(&self) -> f64 {
        (self.to - self.from).norm()
    }

    pub fn direction(&self) -> Spot {
        (self.to - self.from).normalize()
    }

    /// The unit vector to the left.
    pub fn normal(&self) -> Spot {
        left_of(self.direction())
    }

    /// The unit normal towards the higher label.
    pub fn rising(&self) -> Spot {
        self.normal() * if self.left > self.right { 1.0 } else { -1.0 }
    }

    pub fn reversed(&self) -> Self {
        Self { from: self.to, to: self.from, left: self.right, right: self.left }
    }

    pub fn distance(&self, spot: Spot) -> f64 {
        let along = self.direction().dot(&(spot - self.from)).clamp(0.0, self.length());
        (self.from + self.direction() * along - spot).norm()
    }

    /// The point nearest the origin that is well inside the edge: within its middle half, or
    /// further from the ends than from the origin.
    pub fn inner_spot(&self) -> Spot {
        self.nearest_inside(
            [self.from, self.to].map(|end| (INSET * self.length()).min(1.0 + end.amax())),
        )
    }

    /// The point nearest the origin that is so far from the start and from the end.
    pub fn nearest_inside(&self, [start, end]: [f64; 2]) -> Spot {
        let along = -self.direction().dot(&self.from);
        self.from + self.direction() * along.clamp(start, self.length() - end)
    }

    /// Whether both separate the same two labels.
    pub fn same_sides(&self, other: &Self) -> bool {
        [(self.left, self.right), (self.right, self.left)].contains(&(other.left, other.right))
    }
}

fn left_of(direction: Spot) -> Spot {
    Spot::new(-direction.y, direction.x)
}

/// An edge as far as it was walked.
pub(super) struct Walked {
    pub edge: Edge,
    /// Whether it ends in a corner or at a wall, and not at the limit of the walk.
    pub cornered: bool,
}

pub(super) struct Walker<'a, 'b> {
    pub probe: &'a mut Probe<'b>,
    pub sheet: &'a Sheet,
    /// The longest step, as a share of the size. In general position a piece is convex and any
    /// step is safe, but people draw separate pieces that line up.
    pub longest_step: f64,
    /// Bisection stops at this width, as a share of the size.
    pub width: f64,
    /// A bisected point is no further than this share of the size from the boundary.
    pub slack: f64,
    /// The probes since the last event, while they are being recorded.
    pub record: Option<Vec<Asked>>,
}

impl Walker<'_, '_> {
    /// The radius of the circle round a corner. Shorter edges go unnoticed.
    pub fn radius(&self, spot: Spot) -> f64 {
        (self.slack.sqrt() * self.sheet.size(spot)).min(LARGEST_RADIUS * self.sheet.size(spot))
    }

    pub fn label(&mut self, spot: Spot) -> Result<Label, Spent> {
        let at = self.sheet.point(spot);
        let label = self.probe.label(&at)?;
        if let Some(record) = self.record.as_mut().filter(|_| label != OUTSIDE) {
            record.push(Asked { at, label });
        }
        Ok(label)
    }

    /// Bisects between two spots of known, different labels, down to `width` times the size.
    /// Gives the boundary point next to the first spot's label, and the label beyond it.
    pub fn between(
        &mut self,
        (near, near_label): (Spot, Label),
        (far, far_label): (Spot, Label),
        width: f64,
    ) -> Result<(Spot, Label), Spent> {
        let (start, direction) = (self.sheet.place(near), self.sheet.vector(far - near));
        let line = Line::new(&self.sheet.axes, &start, &direction);
        let width = width * self.sheet.size(near).min(self.sheet.size(far)) / (far - near).norm();
        let bracket = Bracket { near: (0.0, near_label), far: (1.0, far_label) };
        let bracket = self.probe.narrow(&line, bracket, width)?;
        Ok((near + (far - near) * bracket.middle(), bracket.far.1))
    }

    /// The edges that leave `centre`, each as a stub of two boundary points. `back` points along
    /// the edge that led here, which is left out; without one, `hint` points off the boundary.
    /// There are none at a wall, where an edge simply ends.
    pub fn stubs(
        &mut self,
        centre: Spot,
        back: Option<Spot>,
        hint: Spot,
    ) -> Result<Vec<Edge>, Halt> {
        let radius = self.radius(centre);
        let gap = (GAP * self.slack * self.sheet.size(centre) / radius).min(WIDEST_GAP);
        let (zero, angles): (_, Vec<f64>) = match back {
            Some(back) => {
                let inner = (1..=CIRCLE).map(|i| TAU * (i as f64 + TURN) / (CIRCLE + 1) as f64);
                (back, [gap].into_iter().chain(inner).chain([TAU - gap]).collect())
            }
            None => {
                (hint, (0..=CIRCLE + 1).map(|i| TAU * i as f64 / (CIRCLE + 1) as f64).collect())
            }
        };
        let on_circle = |angle: f64| {
            centre + (zero * libm::cos(angle) + left_of(zero) * libm::sin(angle)) * radius
        };
        let mut crossings = Vec::new();
        let mut last = (on_circle(angles[0]), self.label(on_circle(angles[0]))?);
        for &angle in &angles[1..] {
            let next = (on_circle(angle), self.label(on_circle(angle))?);
            if last.1 == OUTSIDE || next.1 == OUTSIDE {
                return Ok(Vec::new());
            }
            for _ in 0..MOST_LABELS {
                if last.1 == next.1 {
                    break;
                }
                let (spot, beyond) = self.between(last, next, self.width)?;
                crossings.push((spot, beyond, last.1));
                last = (spot + (next.0 - spot).normalize() * gap * radius, beyond);
            }
            last = next;
        }
        // So many edges seldom meet in one point.
        if crossings.len() > 2 {
            self.probe.rule_out_tie(&self.sheet.point(centre))?;
        }
        let outwards = |spot: Spot| (spot - centre).normalize();
        let directions: Vec<_> = crossings.iter().map(|c| outwards(c.0)).chain(back).collect();
        let mut stubs = Vec::new();
        for (index, &(to, left, right)) in crossings.iter().enumerate() {
            // A second point halfway in, searched for in a fan that no other edge enters.
            let others = directions.iter().enumerate().filter(|&(other, _)| other != index);
            let fan = others
                .map(|(_, other)| (other - outwards(to)).norm() / FAN_PARTS)
                .fold(WIDEST_FAN, f64::min);
            let (halfway, across) = ((centre + to) / 2.0, left_of(to - centre) * (fan / 2.0));
            let sides = [(halfway + across, left), (halfway - across, right)];
            if self.label(sides[0].0)? == left && self.label(sides[1].0)? == right {
                let (from, _) = self.between(sides[0], sides[1], self.width)?;
                stubs.push(Edge { from, to, left, right });
            }
        }
        if let Some(probes) = self.record.as_mut().map(std::mem::take) {
            self.probe.emit(Event::Corner { at: self.sheet.point(centre), radius, probes });
        }
        Ok(stubs)
    }

    /// Follows `known` beyond its end, to a corner or a wall, or until a coordinate passes `reach`.
    pub fn follow(&mut self, mut known: Edge, reach: f64) -> Result<Walked, Spent> {
        let mut good = known.length();
        let bad = loop {
            let here = known.from + known.direction() * good;
            if here.amax() > reach && here.dot(&known.direction()) > 0.0 {
                break None;
            }
            let next =
                good + ((GROWTH - 1.0) * good).min(self.longest_step * self.sheet.size(here));
            if let Some(side) = self.failing_side(&known, next)? {
                break Some((next, side));
            }
            good = next;
            let sides = self.flanks(&known, good);
            if (sides[0].0 - sides[1].0).norm()
                > WIDEST_FLANKS * self.slack * self.sheet.size(sides[0].0)
            {
                known.to = self.between(sides[0], sides[1], self.width.max(FINE * self.slack))?.0;
            }
        };
        // The search for the corner would bury the steps in the picture.
        let steps = self.record.take();
        if let Some((bad, side)) = bad {
            good = self.find_corner(&known, good, bad, side)?;
        }
        // The last point is measured a little before the corner, where it is surely on this edge.
        let end = known.from + known.direction() * good;
        let before = good - (BEFORE * good).min(BEFORE_LONG * self.sheet.size(end));
        if self.width < FINE * self.slack && self.failing_side(&known, before)?.is_none() {
            let sides = self.flanks(&known, before);
            known.to = self.between(sides[0], sides[1], self.width)?.0;
        }
        self.record = steps;
        let edge = Edge { to: known.from + known.direction() * good, ..known };
        Ok(Walked { edge, cornered: bad.is_some() })
    }

    /// Reports an edge with the probes that followed it.
    pub fn announce(&mut self, edge: &Edge) {
        let probes = self.record.as_mut().map(std::mem::take).unwrap_or_default();
        let (from, to) = (self.sheet.point(edge.from), self.sheet.point(edge.to));
        self.probe.emit(Event::Edge { from, to, left: edge.left, right: edge.right, probes });
    }

    /// The last distance along `known` at which both flanks keep their labels.
    fn find_corner(
        &mut self,
        known: &Edge,
        start: f64,
        mut bad: f64,
        mut side: usize,
    ) -> Result<f64, Spent> {
        loop {
            // Past a corner one flank fails first, so the other need not be asked at every step.
            let mut good = start;
            while bad - good > self.radius(known.from + known.direction() * good) * CORNER_WIDTH {
                let middle = 0.5 * (good + bad);
                let (spot, label) = self.flanks(known, middle)[side];
                *if self.label(spot)? == label { &mut good } else { &mut bad } = middle;
            }
            // That may have found where the boundary comes back to the line, after leaving it on
            // the other side. A long, slight detour shows well before, and a short one just before.
            let reach = good - start;
            let close = self.radius(known.from + known.direction() * good).min(JUST_BEFORE * reach);
            let mut failure = None;
            for before in [good - BEFORE * reach, good - close] {
                if reach > 0.0 && failure.is_none() {
                    failure = self.failing_side(known, before)?.map(|side| (before, side));
                }
            }
            match failure {
                Some(failure) => (bad, side) = failure,
                None => return Ok(good),
            }
        }
    }

    fn failing_side(&mut self, known: &Edge, distance: f64) -> Result<Option<usize>, Spent> {
        for (side, (spot, label)) in self.flanks(known, distance).into_iter().enumerate() {
            if self.label(spot)? != label {
                return Ok(Some(side));
            }
        }
        Ok(None)
    }

    /// The spots to the left and right of the line of `known`, as far off as its error requires,
    /// with the labels that they have if the edge goes on that far.
    fn flanks(&self, known: &Edge, distance: f64) -> [(Spot, Label); 2] {
        let (share, spot) = (distance / known.length(), known.from + known.direction() * distance);
        let size = |spot| self.sheet.size(spot);
        let error =
            (size(known.from) * (1.0 - share).abs() + size(known.to) * share).max(size(spot));
        let offset = known.normal() * self.slack * error;
        [(spot + offset, known.left), (spot - offset, known.right)]
    }
}
