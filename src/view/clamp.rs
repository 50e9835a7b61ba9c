//! How a victim that clamps its inputs to a box looks on a plane.

use nalgebra::{DMatrix, DVector};
use serde::Serialize;

use crate::math::polygon::{Affine, Convex, Polygon, Side, Vertex, square};
use crate::network::{Layer, Network};

/// Each input that varies on the plane adds two lines, and more would be too slow to draw.
const MAX_INPUTS: usize = 32;
/// The box is cut off this far out, in bounds, where a plane runs along it for ever.
const FAR: f64 = 1e4;

/// The box and the victim's true labels, on one plane.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Clamped {
    /// The part of the plane that lies in the box, which with a range may be empty.
    pub outline: Vec<Vertex>,
    /// The victim on the plane, behind one more layer that is the clamp. None if too wide.
    pub network: Option<Network>,
}

impl Clamped {
    /// On the plane whose point u is the input `basis · u`.
    pub fn on(victim: &Network, basis: &DMatrix<f64>, bound: f64) -> Self {
        Self::around(victim, &DVector::zeros(basis.nrows()), basis, bound)
    }

    /// On the plane whose point u is the input `origin + basis · u`.
    pub(super) fn around(
        victim: &Network,
        origin: &DVector<f64>,
        basis: &DMatrix<f64>,
        bound: f64,
    ) -> Self {
        let varies = |&axis: &usize| basis[(axis, 0)] != 0.0 || basis[(axis, 1)] != 0.0;
        let axes: Vec<usize> = (0..basis.nrows()).filter(varies).collect();
        let far = FAR * bound.max(1.0);
        let ([u, v], window) = (Affine::coordinates([far; 2]), square([0.0, 0.0], far));
        let mut walls = axes.iter().flat_map(|&axis| [(axis, 1.0), (axis, -1.0)]);
        let inside = walls.try_fold(Polygon::window(window), |inside, (axis, sign)| {
            let [across, up] = [0, 1].map(|column| sign * basis[(axis, column)]);
            let room = Affine::constant(bound + sign * origin[axis]).plus(across, &u).plus(up, &v);
            inside.clipped(&room, Side::POSITIVE)
        });
        let network =
            (axes.len() <= MAX_INPUTS).then(|| behind_clamp(victim, origin, basis, &axes, bound));
        Self { outline: inside.iter().flat_map(Polygon::vertices).collect(), network }
    }
}

/// A clamp is itself a ReLU layer: clamp(x) = relu(x + b) − relu(x − b) − b.
fn behind_clamp(
    victim: &Network,
    origin: &DVector<f64>,
    basis: &DMatrix<f64>,
    axes: &[usize],
    bound: f64,
) -> Network {
    let (first, width) = (&victim.layers[0], 2 * axes.len());
    let sign = |neuron: usize| if neuron.is_multiple_of(2) { 1.0 } else { -1.0 };
    let clamp = Layer::relu(
        DMatrix::from_fn(width, 2, |neuron, column| basis[(axes[neuron / 2], column)]),
        DVector::from_fn(width, |neuron, _| origin[axes[neuron / 2]] + sign(neuron) * bound),
    );
    let weight = |row, neuron: usize| sign(neuron) * first.weight[(row, axes[neuron / 2])];
    let mut least = origin.map(|value| value.clamp(-bound, bound));
    axes.iter().for_each(|&axis| least[axis] = -bound);
    let next = first.with(DMatrix::from_fn(first.outputs(), width, weight), first.apply(&least));
    Network { layers: [clamp, next].into_iter().chain(victim.layers[1..].to_vec()).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::{self, Stream};

    #[test]
    fn the_picture_is_the_clamped_victim_and_the_outline_lies_on_the_box() {
        let mut rng = random::seeded(0, Stream::Audit);
        let victim = Network::random(&"5-4-1".parse().unwrap(), 2);
        let basis = DMatrix::from_fn(5, 2, |row, _| f64::from(row != 3) * random::normal(&mut rng));
        let Clamped { outline, network } = Clamped::on(&victim, &basis, 0.7);
        assert!(outline.len() >= 4);
        for corner in outline {
            assert!(((&basis * DVector::from_vec(corner.to_vec())).amax() - 0.7).abs() < 1e-9);
        }
        for _ in 0..100 {
            let place = random::normals(&mut rng, 2);
            let input = (&basis * &place).map(|value| value.clamp(-0.7, 0.7));
            let drawn = network.as_ref().unwrap().outputs(place.as_slice());
            assert!((drawn[0] - victim.outputs(input.as_slice())[0]).abs() < 1e-12);
        }
    }
}
