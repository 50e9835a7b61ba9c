//! The attack's slice, whose coordinates its networks take until the lift.

use nalgebra::{DMatrix, DVector};

use super::frame;
use super::picture::Picture;
use crate::attack::geometry::Point;
use crate::math::linalg::{Span, axis};
use crate::network::Network;
use crate::network::plane::{Kind, restrict};
use crate::text::say;

pub(super) struct Within {
    axes: Vec<u32>,
    basis: DMatrix<f64>,
    /// From the inputs on `axes` to the slice's coordinates.
    pub inverse: DMatrix<f64>,
    /// From the victim's own picture to those coordinates, if that shows all of them.
    entry: Option<DMatrix<f64>>,
    /// The victim in those coordinates.
    pub victim: Network,
}

impl Within {
    /// `home` is the victim's own picture, if that shows the whole network.
    pub fn new(victim: &Network, home: Option<&Picture>, axes: &[u32], rows: &[Vec<f64>]) -> Self {
        let basis = DMatrix::from_fn(rows.len(), rows[0].len(), |row, column| rows[row][column]);
        let indices: Vec<usize> = axes.iter().map(|&axis| axis as usize).collect();
        let (first, mut victim) = (&victim.layers[0].weight, victim.clone());
        victim.layers[0].weight = first.select_columns(&indices) * &basis;
        let home = home.filter(|_| Span::of_rows(first, 3).len() == basis.ncols());
        let entry = home.and_then(|home| invert(&home.basis.select_rows(&indices).tr_mul(&basis)));
        let inverse = basis.transpose() / basis.column(0).norm_squared();
        Self { axes: axes.to_vec(), basis, inverse, entry, victim }
    }

    pub fn dimensions(&self) -> usize {
        self.basis.ncols()
    }

    /// The length of one of its units.
    pub fn gain(&self) -> f64 {
        self.basis.column(0).norm()
    }

    pub fn input(&self, local: &DVector<f64>) -> Point {
        Point::new(&self.axes, &self.basis * local)
    }

    /// Whether the victim's own picture swaps the slice's left and right.
    pub fn is_mirrored(&self) -> bool {
        self.entry.as_ref().is_some_and(|m| m.nrows() == 2 && m[0] * m[3] < m[1] * m[2])
    }

    /// A slice of one or two dimensions is its own plane, unless `home` shows it.
    pub fn plane(&self, home: &Picture) -> Option<Picture> {
        let (dimensions, inputs) = (self.dimensions(), home.basis.nrows());
        if dimensions > 2 || self.entry.is_some() {
            return None;
        }
        let ways = [0, dimensions - 1].map(|way| home.dense(&self.input(&axis(dimensions, way))));
        let words = say!("plane.working", inputs);
        let mut plane = home.through(DVector::zeros(inputs), ways, words);
        if dimensions == 1 {
            plane.basis.fill_column(1, 0.0);
        }
        plane.window = frame::frame(&self.cut(&self.victim, &plane), false);
        Some(plane)
    }

    /// A network of the slice's coordinates, on a picture's plane.
    pub fn cut(&self, network: &Network, picture: &Picture) -> Network {
        match &self.entry {
            Some(entry) if picture.kind == Kind::Rows => restrict(network, entry),
            _ => picture.cut_from(network, &self.axes, &self.inverse),
        }
    }
}

/// Undoes a map from one or two coordinates to the picture's. With one, height means nothing.
fn invert(map: &DMatrix<f64>) -> Option<DMatrix<f64>> {
    let inverse = match *map.as_slice() {
        [a, _] => DMatrix::from_vec(1, 2, vec![1.0 / a, 0.0]),
        [a, c, b, d] => DMatrix::from_vec(2, 2, vec![d, -c, -b, a]) / (a * d - b * c),
        _ => return None,
    };
    inverse.iter().all(|entry| entry.is_finite()).then_some(inverse)
}
