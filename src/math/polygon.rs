//! Convex polygons, in the plane or in space, and cutting them.

use std::array::from_fn;

use serde::{Serialize, Serializer};

pub(crate) type Vertex = [f64; 2];
pub(crate) type Segment = [Vertex; 2];
/// `[left, bottom, right, top]`.
pub(crate) type Window = [f64; 4];

/// The function `slope · p + constant` of a point `p`, with a measure of its rounding.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Affine<const N: usize = 2> {
    pub slope: [f64; N],
    pub constant: f64,
    /// The sum of the absolute terms that went into a value. Rounding errors scale with this, and
    /// not with the value, in which the terms may have cancelled.
    pub magnitude: f64,
}

impl<const N: usize> Affine<N> {
    /// Values within this share of the magnitude are zero: a few roundings in the coefficients
    /// and a few in the vertex.
    const ROUNDING: f64 = 4.0 * f64::EPSILON;

    /// One whose values are taken as they come.
    pub fn exact(slope: [f64; N], constant: f64) -> Self {
        Self { slope, constant, magnitude: 0.0 }
    }

    pub fn constant(constant: f64) -> Self {
        Self { slope: [0.0; N], constant, magnitude: constant.abs() }
    }

    /// The coordinates, for points in which they are no larger than `sizes`.
    pub fn coordinates(sizes: [f64; N]) -> [Self; N] {
        let unit = |axis| from_fn(|other| f64::from(other == axis));
        from_fn(|axis| Self { slope: unit(axis), constant: 0.0, magnitude: sizes[axis] })
    }

    /// `self + weight · other`.
    pub fn plus(self, weight: f64, other: &Self) -> Self {
        Self {
            slope: from_fn(|axis| self.slope[axis] + weight * other.slope[axis]),
            constant: self.constant + weight * other.constant,
            magnitude: self.magnitude + weight.abs() * other.magnitude,
        }
    }

    /// The value at `point`, or zero where rounding hides its sign.
    pub fn at(&self, point: [f64; N]) -> f64 {
        let value = (0..N).map(|axis| self.slope[axis] * point[axis]).sum::<f64>() + self.constant;
        if value.abs() > Self::ROUNDING * self.magnitude { value } else { 0.0 }
    }
}

/// Names the line or plane on which an edge lies, and the side of it that a shape is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Side {
    pub cut: u32,
    pub positive: bool,
}

impl Side {
    /// Of a cut that needs no name.
    pub const POSITIVE: Self = Self { cut: u32::MAX, positive: true };

    pub fn sign(self) -> f64 {
        if self.positive { 1.0 } else { -1.0 }
    }
}

/// A convex shape in `N` dimensions that can be cut in two.
pub(crate) trait Convex<const N: usize>: Sized {
    fn vertices(&self) -> impl ExactSizeIterator<Item = [f64; N]>;

    /// What lies on one side of `function`, which must take both signs, as [`Convex::range`] tells.
    fn part(&self, function: &Affine<N>, side: Side) -> Self;

    /// The least and the greatest value of `function`.
    fn range(&self, function: &Affine<N>) -> (f64, f64) {
        let values = self.vertices().map(|vertex| function.at(vertex));
        values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)))
    }

    /// The parts where `function` is negative and positive, on the two sides of `cut`.
    fn split(&self, function: &Affine<N>, cut: u32) -> [Self; 2] {
        [false, true].map(|positive| self.part(function, Side { cut, positive }))
    }

    /// What lies on one side of any `function`, if anything does.
    fn clipped(self, function: &Affine<N>, side: Side) -> Option<Self> {
        let (low, high) = self.range(function);
        match if side.positive { (low, high) } else { (-high, -low) } {
            (0.0.., _) => Some(self),
            (_, ..=0.0) => None,
            _ => Some(self.part(function, side)),
        }
    }
}

/// A convex polygon, counter-clockwise. Each vertex comes with the side of the edge that leaves
/// it, which is none on the window's frame. Sides tell neighbours without any geometry.
#[derive(Clone, Debug)]
pub(crate) struct Polygon<const N: usize = 2>(pub Vec<([f64; N], Option<Side>)>);

impl<const N: usize> Convex<N> for Polygon<N> {
    fn vertices(&self) -> impl ExactSizeIterator<Item = [f64; N]> {
        self.0.iter().map(|&(vertex, _)| vertex)
    }

    fn part(&self, function: &Affine<N>, chord: Side) -> Self {
        let mut kept = Vec::with_capacity(self.0.len() + 1);
        for (edge, side) in self.edges() {
            let [from, to] = edge.map(|vertex| chord.sign() * function.at(vertex));
            if from >= 0.0 {
                kept.push((edge[0], if from == 0.0 && to < 0.0 { Some(chord) } else { side }));
            }
            if opposite(from, to) {
                kept.push((crossing(edge, from, to), if to < 0.0 { Some(chord) } else { side }));
            }
        }
        Self(kept)
    }
}

impl<const N: usize> Polygon<N> {
    pub fn edges(&self) -> impl Iterator<Item = ([[f64; N]; 2], Option<Side>)> {
        let ends = self.0[1..].iter().chain(&self.0[..1]);
        self.0.iter().zip(ends).map(|(&(start, side), &(end, _))| ([start, end], side))
    }
}

/// As its vertices.
impl Serialize for Polygon {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.vertices())
    }
}

impl Polygon {
    pub fn window([left, bottom, right, top]: Window) -> Self {
        let corners = [[left, bottom], [right, bottom], [right, top], [left, top]];
        Self(corners.map(|corner| (corner, None)).to_vec())
    }

    /// Where `function` stops being positive: a chord, or an edge on which it is zero. It is
    /// positive to the left.
    pub fn zero_segment(&self, function: &Affine) -> Option<Segment> {
        let (low, high) = self.range(function);
        if low > 0.0 || high <= 0.0 {
            return None;
        }
        let (mut leaves, mut enters) = (None, None);
        for (edge, _) in self.edges() {
            let [from, to] = edge.map(|vertex| function.at(vertex));
            match (from > 0.0, to > 0.0) {
                (true, false) => leaves = Some(crossing(edge, from, to)),
                (false, true) => enters = Some(crossing(edge, from, to)),
                _ => {}
            }
        }
        Some([leaves?, enters?]).filter(|[start, end]| start != end)
    }

    pub fn area(&self) -> f64 {
        area(&Vec::from_iter(self.vertices()))
    }

    pub fn perimeter(&self) -> f64 {
        self.edges().map(|(edge, _)| length(edge)).sum()
    }
}

pub(crate) fn length([p, q]: Segment) -> f64 {
    libm::hypot(q[0] - p[0], q[1] - p[1])
}

/// Of any outline. Positive if its corners run counter-clockwise.
pub(crate) fn area(corners: &[Vertex]) -> f64 {
    // Measured from a corner, so that a small polygon far from the origin keeps its digits.
    let twice = |pair: &[Vertex]| {
        let ([x, y], p, q) = (corners[0], pair[0], pair[1]);
        (p[0] - x) * (q[1] - y) - (p[1] - y) * (q[0] - x)
    };
    corners.windows(2).map(twice).sum::<f64>() / 2.0
}

/// The point of a segment that is nearest to another.
pub(crate) fn nearest([p, q]: Segment, [x, y]: Vertex) -> Vertex {
    let [dx, dy] = [q[0] - p[0], q[1] - p[1]];
    let share = ((x - p[0]) * dx + (y - p[1]) * dy) / (dx * dx + dy * dy).max(f64::MIN_POSITIVE);
    [p[0] + share.clamp(0.0, 1.0) * dx, p[1] + share.clamp(0.0, 1.0) * dy]
}

pub(crate) fn distance(segment: Segment, point: Vertex) -> f64 {
    length([nearest(segment, point), point])
}

/// Without a product, which could underflow.
fn opposite(a: f64, b: f64) -> bool {
    (a < 0.0 && b > 0.0) || (a > 0.0 && b < 0.0)
}

/// The zero between values `from` and `to`, stepping from the nearer end.
fn crossing<const N: usize>([p, q]: [[f64; N]; 2], from: f64, to: f64) -> [f64; N] {
    let (near, far, share) = match from.abs() <= to.abs() {
        true => (p, q, from / (from - to)),
        false => (q, p, to / (to - from)),
    };
    from_fn(|axis| near[axis] + share * (far[axis] - near[axis]))
}

pub(crate) fn square([x, y]: Vertex, half: f64) -> Window {
    [x - half, y - half, x + half, y + half]
}
