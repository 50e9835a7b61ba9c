//! How the bent line of a later neuron becomes straight in the outputs of the layer before it.
//!
//! Each place p of a plane moves to two weighted sums of those outputs. One is the neuron's own, so
//! its line is exactly straight. The other is the sum that keeps the plane most as it was.
//!
//! Of up to 32 planes, the page shows the one on which the line bends most and the plane moves
//! least. A layer has no fold if no such line is bent and matches the victim's, or if over 48
//! neurons precede it.

use nalgebra::{DMatrix, DVector, Vector2};
use serde::Serialize;

use crate::math::linalg::least_squares;
use crate::math::polygon::{Segment, Vertex, Window};
use crate::network::regions::regions;
use crate::network::tangent::activations;
use crate::network::{Layer, Network};

/// Lines of the grid each way. The sums are fitted where they cross.
const GRID: usize = 11;
/// A line that strays less than this share of the window from straight would show nothing.
const LEAST_BEND: f64 = 0.02;

/// The corners of a path, each in the inputs and then in the outputs.
type Path = Vec<[Vertex; 2]>;

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Fold {
    #[cfg_attr(target_arch = "wasm32", tsify(type = "[Vertex, Vertex][][]"))]
    pub grid: Vec<Path>,
    /// Where each neuron of the known layers switches, in order.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "[Vertex, Vertex][][][]"))]
    pub creases: Vec<Vec<Path>>,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "[Vertex, Vertex][][]"))]
    pub line: Vec<Path>,
    /// Higher for a line that bends more, on a plane that moves less.
    #[serde(skip)]
    pub merit: f64,
}

impl Fold {
    /// For a network of two inputs whose one output is the neuron.
    pub fn of(network: &Network, window: Window) -> Option<Self> {
        let (neuron, known) = network.layers.split_last()?;
        let [left, bottom, right, top] = window;
        let drawn = regions(network, window).ok()?;
        let bend = bend(drawn.boundary.as_flattened()) / (right - left);
        let along =
            |low: f64, high: f64, step| low + (high - low) * step as f64 / (GRID - 1) as f64;
        let places: Vec<Vertex> = (0..GRID * GRID)
            .map(|index| [along(left, right, index % GRID), along(bottom, top, index / GRID)])
            .collect();
        let sums = Sums::fit(known, neuron, &places).filter(|_| bend > LEAST_BEND)?;
        let moves =
            places.iter().map(|&at| (Vector2::from(sums.at(at)) - Vector2::from(at)).norm());
        let moved = moves.sum::<f64>() / places.len() as f64 / (right - left);
        let path =
            |&ends: &Segment| kinks(known, ends).into_iter().map(|at| [at, sums.at(at)]).collect();
        let rules = (0..GRID).flat_map(|step| {
            let (x, y) = (along(left, right, step), along(bottom, top, step));
            [[[x, bottom], [x, top]], [[left, y], [right, y]]]
        });
        let creases = drawn.neurons.iter().map(|line| line.segments.iter().map(path).collect());
        Some(Self {
            grid: rules.map(|rule| path(&rule)).collect(),
            creases: creases.collect(),
            line: drawn.boundary.iter().map(path).collect(),
            merit: bend.min(0.2) - moved,
        })
    }
}

/// The two sums, as a layer on top of the known ones.
struct Sums<'a> {
    known: &'a [Layer],
    top: Layer,
}

impl<'a> Sums<'a> {
    fn fit(known: &'a [Layer], neuron: &Layer, places: &[Vertex]) -> Option<Self> {
        let outputs: Vec<_> = places.iter().map(|&at| outputs(known, at)).collect();
        let each =
            |value: &dyn Fn(usize) -> f64| DVector::from_fn(places.len(), |row, _| value(row));
        let flat = DMatrix::from_fn(places.len(), 3, |row, column| {
            *places[row].get(column).unwrap_or(&1.0)
        });
        let trend = least_squares(flat, &each(&|row| neuron.apply(&outputs[row])[0]), 0.0)?;
        let slope = Vector2::new(trend[0], trend[1]);
        let (normal, steepness) = (slope.try_normalize(0.0)?, slope.norm());
        let tangent = Vector2::new(-normal.y, normal.x);

        // A few faint rows keep outputs that are always off, or always on, from spoiling the fit.
        let width = neuron.inputs() + 1;
        let system =
            DMatrix::from_fn(places.len() + width, width, |row, column| match outputs.get(row) {
                Some(outputs) => *outputs.get(column).unwrap_or(&1.0),
                None => 1e-3 * f64::from(row - places.len() == column),
            });
        let wanted = each(&|row| tangent.dot(&Vector2::from(places[row])))
            .resize_vertically(system.nrows(), 0.0);
        let sum = least_squares(system, &wanted, 0.0)?;
        let weight = DMatrix::from_fn(2, width - 1, |axis, output| {
            normal[axis] * neuron.weight[output] / steepness + tangent[axis] * sum[output]
        });
        let bias = normal * (neuron.bias[0] - trend[2]) / steepness + tangent * sum[width - 1];
        Some(Self { known, top: Layer::relu(weight, DVector::from_column_slice(bias.as_slice())) })
    }

    fn at(&self, at: Vertex) -> Vertex {
        let sums = self.top.apply(&outputs(self.known, at));
        [sums[0], sums[1]]
    }
}

fn outputs(layers: &[Layer], at: Vertex) -> DVector<f64> {
    activations(layers, &DVector::from_column_slice(&at))
}

/// The ends of a segment, and in between them every place where a neuron switches.
fn kinks(layers: &[Layer], [from, to]: Segment) -> Vec<Vertex> {
    let at = |share: f64| [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]));
    let mut shares = vec![0.0, 1.0];
    for (depth, layer) in layers.iter().enumerate() {
        let values = |&share: &f64| layer.apply(&outputs(&layers[..depth], at(share)));
        let values: Vec<_> = shares.iter().map(values).collect();
        for index in 1..values.len() {
            let (low, high) = (shares[index - 1], shares[index]);
            let crossing =
                values[index - 1].iter().zip(&values[index]).filter(|(a, b)| *a * *b < 0.0);
            shares.extend(crossing.map(|(a, b)| low + (high - low) * a / (a - b)));
        }
        shares.sort_by(f64::total_cmp);
    }
    shares.into_iter().map(at).collect()
}

/// How far the points stray from the line through the two that are farthest apart, nearly.
fn bend(points: &[Vertex]) -> f64 {
    let points = || points.iter().map(|&point| Vector2::from(point));
    let farthest = |from: Vector2<f64>| {
        points().max_by(|a, b| (a - from).norm().total_cmp(&(b - from).norm()))
    };
    let Some(from) = points().next().and_then(farthest) else { return 0.0 };
    let way = farthest(from).and_then(|to| (to - from).try_normalize(0.0)).unwrap_or_default();
    points().map(|point| way.perp(&(point - from)).abs()).fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bent_line_becomes_straight() {
        let fold = |shape: &str, seed| {
            Fold::of(&Network::random(&shape.parse().unwrap(), seed), [-4.0, -4.0, 4.0, 4.0])
        };
        let folds = (0..20).flat_map(|seed| ["2-5-1", "2-6-4-1"].map(|shape| fold(shape, seed)));
        let folds: Vec<_> = folds.flatten().collect();
        assert!(folds.len() > 10);
        for Fold { line, .. } in folds {
            let [before, after] =
                [0, 1].map(|side| line.concat().iter().map(|ends| ends[side]).collect::<Vec<_>>());
            assert!(bend(&before) > 0.1 && bend(&after) < 1e-7);
        }
    }
}
