//! A network that gives convex cells their labels, for when none of the victim's shape is found.

mod cover;
mod space;

use nalgebra::{DMatrix, DVector};

pub(super) use space::Covering;

use crate::attack::geometry::Plane;
use crate::math::polygon::Side;
use crate::network::cells::Cell;
use crate::network::labels::scored_by;
use crate::network::{Layer, Network, Shape};

/// A cell's neuron falls from 1 to 0 within 1/STEEPNESS of the cell. That is far inside the
/// verification's margin, and still a hundred times the rounding at coordinates of 1000.
const STEEPNESS: f64 = 1e10;

/// On a cell's side its neuron has already fallen by this much, so that a small change of the
/// output's bias can give ties there either label. Cells that meet still add up to more than 1.
const INSET: f64 = 0.3;

/// A neuron for being outside each side, a steep neuron for being inside each cell, and per label
/// their sum minus ½. Label 0 wins wherever no other does. The planes' normals are unit vectors.
pub(super) fn network(
    planes: &[Plane],
    cells: &[Cell<Vec<Side>>],
    outputs: usize,
) -> Option<Network> {
    let mut sides: Vec<Side> = cells.iter().flat_map(|cell| &cell.shape).copied().collect();
    sides.sort();
    sides.dedup();
    let inputs = planes.first()?.normal.len();
    Shape::new(&[inputs, sides.len(), cells.len(), outputs]).ok()?;
    let plane = |row: usize| &planes[sides[row].cut as usize];
    let sign = |row: usize| -sides[row].sign();
    let first = Layer::relu(
        DMatrix::from_fn(sides.len(), inputs, |row, i| sign(row) * plane(row).normal[i]),
        DVector::from_fn(sides.len(), |row, _| sign(row) * plane(row).offset + INSET / STEEPNESS),
    );
    let mut weight = DMatrix::zeros(cells.len(), sides.len());
    for (row, cell) in cells.iter().enumerate() {
        for side in &cell.shape {
            weight[(row, sides.binary_search(side).ok()?)] = -STEEPNESS;
        }
    }
    let second = Layer::relu(weight, DVector::from_element(cells.len(), 1.0));
    let label = |row: usize| scored_by(row, outputs);
    let third = Layer::relu(
        DMatrix::from_fn(outputs, cells.len(), |row, cell| {
            f64::from(cells[cell].label == label(row))
        }),
        DVector::from_fn(outputs, |row, _| if label(row) == 0 { 0.0 } else { -0.5 }),
    );
    Network::new(vec![first, second, third]).ok()
}
