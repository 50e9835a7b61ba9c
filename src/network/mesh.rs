//! Flat pieces for a picture of a smooth network, which has none of its own.
//!
//! A lattice covers the view. Each of its squares is cut into two triangles, or each cube into six
//! tetrahedra, on which the outputs are interpolated. So the boundary is a contour without cracks,
//! and everything that draws exact cells can draw it. A box with one label throughout stays whole.

use std::array::from_fn;

use super::cells::{Cut, Cutter, RegionsError};
use super::{Forward, Network, label_of};
use crate::math::polygon::{Affine, Convex};

/// What a smooth neuron costs, in multiplications.
const CURVE: usize = 30;
/// Multiplications for a whole lattice, of which a picture needs about a third.
const WORK: usize = 30_000_000;

/// The lattice points from the first to the second, both included.
type Block<const N: usize> = [[usize; N]; 2];
type Report<'a, S, const N: usize> =
    &'a mut dyn FnMut(&mut Cutter<N>, S, &[Affine<N>]) -> Result<(), RegionsError>;

pub(crate) struct Mesh<'a, const N: usize> {
    forward: Forward<'a>,
    /// The network's inputs, which are the first axes. It does not depend on the others.
    inputs: usize,
    /// Steps along each input.
    side: usize,
    corner: [f64; N],
    step: [f64; N],
    /// The outputs at each point, or nothing until they are needed.
    values: Vec<Vec<f64>>,
    /// Whether only the labels matter, and not the outputs.
    pub merges: bool,
}

impl<'a, const N: usize> Mesh<'a, N> {
    /// Between two corners, with `side` steps along each input, or fewer for a large network.
    pub fn new(network: &'a Network, [low, high]: [[f64; N]; 2], mut side: usize) -> Self {
        let shape = network.shape();
        let (inputs, cost) = (shape.inputs(), shape.parameters() + CURVE * shape.neurons());
        while side > 8 && side.pow(inputs as u32) > WORK / cost {
            side /= 2;
        }
        let step = from_fn(|axis| (high[axis] - low[axis]) / side as f64);
        let values = vec![Vec::new(); (side + 1).pow(inputs as u32)];
        Self {
            forward: Forward::new(network),
            inputs,
            side,
            corner: low,
            step,
            values,
            merges: true,
        }
    }

    /// Cuts `shape` into parts, and reports each with the outputs on it.
    pub fn cut<S: Convex<N>>(
        &mut self,
        cutter: &mut Cutter<N>,
        shape: S,
        report: Report<'_, S, N>,
    ) -> Result<(), RegionsError> {
        let top = from_fn(|axis| if axis < self.inputs { self.side } else { 0 });
        let mut parts = vec![(shape, [[0; N], top])];
        while let Some((shape, block @ [low, high])) = parts.pop() {
            let axis = (0..N).max_by_key(|&axis| high[axis] - low[axis]).unwrap_or(0);
            if high[axis] - low[axis] == 1 {
                self.simplices(cutter, shape, low, report)?;
            } else if self.merges && self.has_one_label(block) {
                let outputs = self.outputs(low).iter().map(|&value| Affine::constant(value));
                report(cutter, shape, &Vec::from_iter(outputs))?;
            } else {
                let mut middle = block;
                middle.iter_mut().for_each(|end| end[axis] = (low[axis] + high[axis]) / 2);
                let wall = self.along(axis, middle[0]);
                for (part, is_above) in halves(cutter, shape, &wall)? {
                    parts.push((part, if is_above { [middle[0], high] } else { [low, middle[1]] }));
                }
            }
        }
        Ok(())
    }

    /// Cuts a part of one box by the order of its coordinates there. A path from the lowest corner
    /// to the highest, which takes the axes in that order, has the corners of the simplex.
    fn simplices<S: Convex<N>>(
        &mut self,
        cutter: &mut Cutter<N>,
        shape: S,
        low: [usize; N],
        report: Report<'_, S, N>,
    ) -> Result<(), RegionsError> {
        let local: [_; N] = from_fn(|axis| self.along(axis, low));
        // Each part counts, for each axis, the axes that come before it.
        let mut parts = vec![(shape, [0; N])];
        for (a, b) in (0..self.inputs).flat_map(|a| (0..a).map(move |b| (a, b))) {
            for (shape, ranks) in std::mem::take(&mut parts) {
                for (part, is_ahead) in halves(cutter, shape, &local[a].plus(-1.0, &local[b]))? {
                    let later = if is_ahead { b } else { a };
                    parts.push((part, from_fn(|axis| ranks[axis] + usize::from(axis == later))));
                }
            }
        }
        for (shape, ranks) in parts {
            let (mut at, mut before) = (low, self.outputs(low).to_vec());
            let mut outputs = Vec::from_iter(before.iter().map(|&value| Affine::constant(value)));
            let inputs = self.inputs;
            for axis in (0..inputs).flat_map(|rank| (0..inputs).filter(move |&a| ranks[a] == rank))
            {
                at[axis] += 1;
                for ((output, old), &new) in
                    outputs.iter_mut().zip(&mut before).zip(self.outputs(at))
                {
                    *output = output.plus(new - std::mem::replace(old, new), &local[axis]);
                }
            }
            report(cutter, shape, &outputs)?;
        }
        Ok(())
    }

    /// The steps along an axis from a point of the lattice.
    fn along(&self, axis: usize, from: [usize; N]) -> Affine<N> {
        let start = self.corner[axis] / self.step[axis];
        Affine {
            slope: from_fn(|other| if other == axis { 1.0 / self.step[axis] } else { 0.0 }),
            constant: -start - from[axis] as f64,
            magnitude: 2.0 * (start.abs() + self.side as f64),
        }
    }

    fn outputs(&mut self, at: [usize; N]) -> &[f64] {
        let place =
            at[..self.inputs].iter().fold(0, |place, index| place * (self.side + 1) + index);
        if self.values[place].is_empty() {
            let input = (0..self.inputs)
                .map(|axis| (axis, self.corner[axis] + at[axis] as f64 * self.step[axis]));
            self.values[place] = self.forward.outputs(input).to_vec();
        }
        &self.values[place]
    }

    /// In a large box of a fine lattice, every other point speaks for its neighbours.
    fn has_one_label(&mut self, [low, high]: Block<N>) -> bool {
        let is_large = |axis: usize| self.inputs == 2 && (high[axis] - low[axis]).is_multiple_of(4);
        let strides: [_; N] = from_fn(|axis| 1 + usize::from(is_large(axis)));
        let (label, mut at) = (label_of(self.outputs(low)), low);
        while let Some(axis) = (0..N).find(|&axis| at[axis] < high[axis]) {
            at[..axis].copy_from_slice(&low[..axis]);
            at[axis] += strides[axis];
            if label_of(self.outputs(at)) != label {
                return false;
            }
        }
        true
    }
}

/// The parts of a shape on the two sides of a wall, each with whether its side is the positive one.
fn halves<S: Convex<N>, const N: usize>(
    cutter: &mut Cutter<N>,
    shape: S,
    wall: &Affine<N>,
) -> Result<Vec<(S, bool)>, RegionsError> {
    let (low, high) = shape.range(wall);
    Ok(match low < 0.0 && high > 0.0 {
        true => cutter.split(&shape, wall, Cut::Mesh)?.into_iter().zip([false, true]).collect(),
        false => vec![(shape, high > 0.0)],
    })
}

#[cfg(test)]
mod tests {
    use crate::math::polygon::{self, Convex, square};
    use crate::network::regions::{disagreement, regions};
    use crate::network::{Activation, Network, Shape};

    fn smooth(activation: Activation, text: &str) -> Network {
        Network::random(&text.parse::<Shape>().unwrap().with_activation(activation), 3)
    }

    #[test]
    fn a_contour_tiles_the_window_and_follows_the_boundary_without_gaps() {
        let kinds = Activation::ALL.into_iter().filter(|kind| kind.is_smooth());
        for (activation, shape) in itertools::iproduct!(kinds, ["2-4-1", "2-5-4-3"]) {
            let network = smooth(activation, shape);
            let drawn = regions(&network, square([0.3, 0.0], 3.5)).unwrap();
            let area: f64 = drawn.cells.iter().map(|cell| cell.shape.area()).sum();
            assert!((area - 49.0).abs() < 1e-9 && drawn.cells.len() < 6000);
            let ends = drawn.boundary.concat();
            assert!(ends.len() > 100);
            for &end @ [x, y] in &ends {
                let around = itertools::iproduct!([-0.02, 0.0, 0.02], [-0.02, 0.0, 0.02]);
                let mut labels = around.map(|(dx, dy)| network.label(&[x + dx, y + dy]));
                assert!(labels.any(|label| label != network.label(&end)), "{activation} {end:?}");
                let is_on_rim = (x - 0.3).abs().max(y.abs()) > 3.5 - 1e-9;
                let meeting = ends.iter().filter(|&&other| polygon::length([end, other]) < 1e-7);
                assert!(is_on_rim || meeting.count() > 1, "{activation} {shape} {end:?}");
            }
            let largest = drawn.cells.iter().filter(|cell| cell.shape.area() > 0.1);
            assert!(largest.clone().count() > 0);
            for cell in largest {
                assert!(cell.shape.vertices().all(|corner| network.label(&corner) == cell.label));
            }
        }
    }

    #[test]
    fn only_another_boundary_is_hatched() {
        let (network, window) = (smooth(Activation::Tanh, "2-4-1"), square([0.0, 0.0], 3.5));
        let mut other = network.clone();
        // The same labels from other scores.
        other.output_mut().activation = Activation::Sigmoid;
        other.layers.push(crate::Layer::new(&[[1.0]], &[-0.5]).unwrap());
        assert!(disagreement(&network, &other, window).unwrap().is_empty());
        other.output_mut().bias[0] = -0.6;
        let parts = disagreement(&network, &other, window).unwrap();
        assert!(parts.iter().map(|part| polygon::area(part)).sum::<f64>() > 0.1);
    }
}
