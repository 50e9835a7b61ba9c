//! Straight pieces of boundary, and the two neurons that three of them give away.

use itertools::Itertools;
use nalgebra::{Matrix2, Vector2};
use serde::Serialize;

use crate::math::polygon::{self, Vertex};
use crate::network::{Label, Layer, Network};

/// Lines that differ by less than this angle are parallel, as far as the tools can tell.
const PARALLEL: f64 = 0.03;

/// A piece of boundary.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Measured {
    pub at: Vertex,
    /// `[a, b, c]` with a² + b² = 1. The label is the higher one where a·x + b·y + c > 0.
    pub plane: [f64; 3],
    pub labels: [Label; 2],
    /// An earlier piece on the same line.
    pub twin: Option<usize>,
}

impl Measured {
    /// The higher label lies to the left, going from `at` to `to`.
    pub fn along(at: Vertex, to: Vertex, labels: [Label; 2]) -> Self {
        let normal = Vector2::new(at[1] - to[1], to[0] - at[0]).normalize();
        Self {
            at,
            plane: [normal.x, normal.y, -normal.dot(&Vector2::from(at))],
            labels,
            twin: None,
        }
    }

    /// The same piece with this label on its left, if it is one of its two.
    pub fn facing(&self, label: Label) -> Option<Self> {
        let [right, left] = self.labels;
        let turned = Self { plane: self.plane.map(|value| -value), labels: [left, right], ..*self };
        [*self, turned].into_iter().find(|piece| piece.labels[1] == label)
    }

    fn normal(&self) -> Vector2<f64> {
        Vector2::new(self.plane[0], self.plane[1])
    }

    /// How far along the piece a point lies.
    pub fn ahead(&self, point: Vertex) -> f64 {
        (Vector2::from(point) - Vector2::from(self.at)).perp(&self.normal())
    }

    pub fn is_in_line(&self, other: &Self) -> bool {
        let aside = self.normal().dot(&Vector2::from(other.at)) + self.plane[2];
        let apart = polygon::length([self.at, other.at]);
        (self.normal() - other.normal()).norm() < PARALLEL && aside.abs() < PARALLEL * (apart + 0.1)
    }

    pub fn crossing(&self, other: &Self) -> Option<Vertex> {
        let normals = Matrix2::from_columns(&[self.normal(), other.normal()]).transpose();
        let inverse = normals.try_inverse().filter(|_| normals.determinant().abs() > PARALLEL)?;
        Some((inverse * -Vector2::new(self.plane[2], other.plane[2])).into())
    }
}

/// The line through two boundary points. Which side says yes, they do not tell.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Ruled {
    pub through: [usize; 2],
    pub plane: [f64; 3],
}

/// Through the two points that lie furthest apart, whose errors tilt it least.
pub(crate) fn rule(points: &[Vertex]) -> Option<Ruled> {
    let pairs = (0..points.len()).flat_map(|to| (0..to).map(move |from| [from, to]));
    let apart = |pair: &[usize; 2]| polygon::length(pair.map(|index| points[index]));
    let through @ [from, to] = pairs.max_by(|a, b| apart(a).total_cmp(&apart(b)))?;
    Some(Ruled { through, plane: Measured::along(points[from], points[to], [0, 1]).plane })
}

/// ReLU(αA + c) + ReLU(βB + c) − c, whose boundary is A = 0, B = 0 and αA + βB + c = 0.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct TwoNeurons {
    /// α, β and c. With the right piece in the middle, all are positive.
    pub factors: [f64; 3],
    pub network: Network,
}

/// From the pieces on which only the first neuron is on, only the second, and both.
pub(crate) fn two_neurons([first, second, both]: [Measured; 3]) -> Option<TwoNeurons> {
    first.crossing(&second)?;
    let normals = Matrix2::from_columns(&[first.normal(), second.normal()]);
    let [alpha, beta] = (normals.try_inverse()? * both.normal()).into();
    let c = both.plane[2] - alpha * first.plane[2] - beta * second.plane[2];
    let [one, two] = [(alpha, first), (beta, second)].map(|(by, of)| of.plane.map(|v| by * v));
    let hidden = Layer::new(&[&one[..2], &two[..2]], &[one[2] + c, two[2] + c]).ok()?;
    let network = Network::new(vec![hidden, Layer::new(&[[1.0, 1.0]], &[-c]).ok()?]).ok()?;
    Some(TwoNeurons { factors: [alpha, beta, c], network })
}

/// The two pieces to go with that on which both neurons are on: those furthest from parallel.
pub(crate) fn outer(pieces: &[Measured], both: usize) -> Option<[usize; 2]> {
    let others = (0..pieces.len()).filter(|&piece| piece != both && pieces[piece].twin.is_none());
    let sine = |pair: &Vec<usize>| pieces[pair[0]].normal().perp(&pieces[pair[1]].normal()).abs();
    others.combinations(2).max_by(|a, b| sine(a).total_cmp(&sine(b)))?.try_into().ok()
}
