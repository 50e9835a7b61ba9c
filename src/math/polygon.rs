//! Convex polygons, and cutting them along lines.

pub(crate) type Vertex = [f64; 2];
pub(crate) type Segment = [Vertex; 2];
/// `[left, bottom, right, top]`.
pub(crate) type Window = [f64; 4];

/// The function `x · p[0] + y · p[1] + constant` of a point `p`, with a measure of its rounding.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Affine {
    pub x: f64,
    pub y: f64,
    pub constant: f64,
    /// The sum of the absolute terms that went into a value. Rounding errors scale with this, and
    /// not with the value, in which the terms may have cancelled.
    pub magnitude: f64,
}

impl Affine {
    /// Values within this share of the magnitude are zero: a few roundings in the coefficients
    /// and a few in the vertex.
    const ROUNDING: f64 = 4.0 * f64::EPSILON;

    pub fn constant(constant: f64) -> Self {
        Self { constant, magnitude: constant.abs(), ..Self::default() }
    }

    /// The two coordinates, for points in `window`.
    pub fn coordinates([left, bottom, right, top]: Window) -> [Self; 2] {
        [
            Self { x: 1.0, magnitude: left.abs().max(right.abs()), ..Self::default() },
            Self { y: 1.0, magnitude: bottom.abs().max(top.abs()), ..Self::default() },
        ]
    }

    /// `self + weight · other`.
    pub fn plus(self, weight: f64, other: &Self) -> Self {
        Self {
            x: self.x + weight * other.x,
            y: self.y + weight * other.y,
            constant: self.constant + weight * other.constant,
            magnitude: self.magnitude + weight.abs() * other.magnitude,
        }
    }

    /// The value at `point`, or zero where rounding hides its sign.
    pub fn at(&self, point: Vertex) -> f64 {
        let value = self.x * point[0] + self.y * point[1] + self.constant;
        if value.abs() > Self::ROUNDING * self.magnitude { value } else { 0.0 }
    }
}

/// Names the line on which an edge lies, and the side of it that the polygon is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Side {
    pub cut: u32,
    pub positive: bool,
}

/// A convex polygon, counter-clockwise. Each vertex comes with the side of the edge that leaves
/// it, which is none on the window's frame. Sides tell neighbours without any geometry.
#[derive(Clone, Debug)]
pub(crate) struct Polygon(Vec<(Vertex, Option<Side>)>);

impl Polygon {
    pub fn window([left, bottom, right, top]: Window) -> Self {
        let corners = [[left, bottom], [right, bottom], [right, top], [left, top]];
        Self(corners.map(|corner| (corner, None)).to_vec())
    }

    pub fn vertices(&self) -> impl ExactSizeIterator<Item = Vertex> + '_ {
        self.0.iter().map(|&(vertex, _)| vertex)
    }

    pub fn edges(&self) -> impl Iterator<Item = (Segment, Option<Side>)> + '_ {
        let ends = self.0[1..].iter().chain(&self.0[..1]);
        self.0.iter().zip(ends).map(|(&(start, side), &(end, _))| ([start, end], side))
    }

    /// The least and the greatest value of `function`.
    pub fn range(&self, function: &Affine) -> (f64, f64) {
        let values = self.vertices().map(|vertex| function.at(vertex));
        values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)))
    }

    /// The parts where `function` is negative and positive. It must take both signs, as
    /// [`Polygon::range`] tells. The new edges are the two sides of `cut`.
    pub fn split(&self, function: &Affine, cut: u32) -> [Self; 2] {
        [false, true].map(|positive| {
            let sign = if positive { 1.0 } else { -1.0 };
            let chord = Some(Side { cut, positive });
            let mut kept = Vec::with_capacity(self.0.len() + 1);
            for (edge, side) in self.edges() {
                let [from, to] = edge.map(|vertex| sign * function.at(vertex));
                if from >= 0.0 {
                    kept.push((edge[0], if from == 0.0 && to < 0.0 { chord } else { side }));
                }
                if opposite(from, to) {
                    kept.push((crossing(edge, from, to), if to < 0.0 { chord } else { side }));
                }
            }
            Self(kept)
        })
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
        // Measured from a vertex, so that a small polygon far from the origin keeps its digits.
        let [x, y] = self.0[0].0;
        let twice = |([p, q], _): (Segment, _)| (p[0] - x) * (q[1] - y) - (p[1] - y) * (q[0] - x);
        self.edges().map(twice).sum::<f64>() / 2.0
    }

    pub fn perimeter(&self) -> f64 {
        self.edges().map(|(edge, _)| length(edge)).sum()
    }
}

pub(crate) fn length([p, q]: Segment) -> f64 {
    libm::hypot(q[0] - p[0], q[1] - p[1])
}

/// Without a product, which could underflow.
fn opposite(a: f64, b: f64) -> bool {
    (a < 0.0 && b > 0.0) || (a > 0.0 && b < 0.0)
}

/// The zero between values `from` and `to`, stepping from the nearer end.
fn crossing([p, q]: Segment, from: f64, to: f64) -> Vertex {
    let (near, far, share) = match from.abs() <= to.abs() {
        true => (p, q, from / (from - to)),
        false => (q, p, to / (to - from)),
    };
    [0, 1].map(|axis| near[axis] + share * (far[axis] - near[axis]))
}

pub(crate) fn square([x, y]: Vertex, half: f64) -> Window {
    [x - half, y - half, x + half, y + half]
}
