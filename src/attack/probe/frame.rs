//! A few coordinates that stand for a slice of a wide input space.

use nalgebra::{DMatrix, DVector};

use crate::attack::event::Spatial;
use crate::attack::geometry::Point;
use crate::network::Network;

/// The inputs that are `basis · u` on `axes` and zero elsewhere. The columns of `basis` are
/// orthogonal and equally long.
#[derive(Clone)]
pub(crate) struct Frame {
    pub axes: Vec<u32>,
    pub basis: DMatrix<f64>,
    /// The width of the whole input.
    pub width: usize,
}

impl Frame {
    /// These inputs, scaled up so that a standard normal point moves the neurons as one of all does.
    pub fn on_axes(axes: Vec<u32>, width: usize) -> Self {
        let gain = (width as f64 / axes.len() as f64).sqrt();
        Self { basis: DMatrix::identity(axes.len(), axes.len()) * gain, axes, width }
    }

    pub fn dimensions(&self) -> usize {
        self.basis.ncols()
    }

    /// The length of each column.
    pub fn gain(&self) -> f64 {
        self.basis.column(0).norm()
    }

    /// Writes the values on the frame's axes of the point with these `(coordinate, value)`.
    pub fn place(&self, entries: impl Iterator<Item = (usize, f64)>, values: &mut [f64]) {
        values.fill(0.0);
        let height = self.axes.len();
        for (column, value) in entries {
            let column = &self.basis.as_slice()[column * height..][..height];
            values.iter_mut().zip(column).for_each(|(sum, entry)| *sum += entry * value);
        }
    }

    pub fn point(&self, local: &Point) -> Point {
        let mut values = DVector::zeros(self.axes.len());
        self.place(local.entries(), values.as_mut_slice());
        Point::new(&self.axes, values)
    }

    /// Rows of weights on the whole input that act on the slice as `rows` do on its coordinates,
    /// and are zero off it.
    pub fn embed(&self, rows: &DMatrix<f64>) -> DMatrix<f64> {
        let on_axes = rows * self.basis.transpose() / (self.gain() * self.gain());
        let mut whole = DMatrix::zeros(rows.nrows(), self.width);
        for (column, &axis) in on_axes.column_iter().zip(&self.axes) {
            whole.set_column(axis as usize, &column);
        }
        whole
    }

    pub fn network(&self, local: &Network) -> Network {
        let mut network = local.clone();
        network.layers[0].weight = self.embed(&local.layers[0].weight);
        network
    }

    /// Brings a part of an event to the input space. Networks stay in the frame's coordinates,
    /// since they say nothing yet of the other inputs.
    pub fn express(&self, part: Spatial<'_>) {
        if let Spatial::Point(point) | Spatial::Direction(point) = part {
            *point = self.point(point);
        }
    }
}
