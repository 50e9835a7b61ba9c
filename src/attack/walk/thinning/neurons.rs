//! Changing the neurons of a layer, so that the next layer gets about what it got.

use itertools::Itertools;
use nalgebra::{DMatrix, DVector};

use crate::attack::probe::size;
use crate::math::linalg::{MOST_TURNED, median, nearest_subsets};
use crate::math::order::Order;
use crate::math::random::{self, Rng};
use crate::network::tangent::activations;
use crate::network::{Layer, Network};

/// Keeps a refitted layer's weights small where the anchors leave them open.
const DAMPING: f64 = 1e-9;
/// A fresh neuron's usual value is of this size, at which a curve bends.
const FRESH: f64 = 1.5;

/// The inputs at which a network keeps its function.
#[derive(Default)]
pub(super) struct Anchors(pub Vec<DVector<f64>>);

impl Anchors {
    /// A layer's neurons, from the one that the others can best stand in for. This is the saliency of
    /// Hassibi and Stork's "optimal brain surgeon" (1993).
    pub fn idlest(&self, network: &Network, depth: usize) -> Option<Vec<usize>> {
        let inverse = gram(&self.features(&network.layers[..=depth])).cholesky()?.inverse();
        let next = &network.layers[depth + 1];
        let saliency =
            |&neuron: &usize| next.weight.column(neuron).norm_squared() / inverse[(neuron, neuron)];
        let mut neurons = Vec::from_iter(0..next.inputs());
        neurons.order_by(|a, b| saliency(a).total_cmp(&saliency(b)));
        Some(neurons)
    }

    /// With another hidden layer, and the next one set by least squares to give what it gave.
    pub fn with_layer(&self, network: &Network, depth: usize, layer: Layer) -> Option<Network> {
        let (mut changed, width) = (network.clone(), layer.outputs());
        changed.layers[depth] = layer;
        let solved = self.refit(network, depth, self.features(&changed.layers[..=depth]))?;
        changed.layers[depth + 1] = network.layers[depth + 1]
            .with(solved.columns(0, width).into_owned(), solved.column(width).into_owned());
        Some(changed)
    }

    /// A `layer` that is to replace the one at `depth`, with its neurons turned so that the next one
    /// lacks the least of a linear term. A turn adds one, as ReLU, SiLU and GELU have σ(z) = σ(−z) + z.
    pub fn faced(&self, network: &Network, depth: usize, mut layer: Layer) -> Option<Layer> {
        if layer.activation.is_bounded() {
            return Some(layer);
        }
        let (width, mut layers) = (layer.outputs(), network.layers[..depth].to_vec());
        let inputs = self.features(&layers);
        layers.push(layer.clone());
        let mut features = self.features(&layers).resize_vertically(width + inputs.nrows(), 0.0);
        features.rows_mut(width, inputs.nrows()).copy_from(&inputs);
        let solved = self.refit(network, depth, features)?;
        let flat = |matrix: DMatrix<f64>| DVector::from_column_slice(matrix.as_slice());
        let term = |neuron: usize| flat(solved.column(neuron) * layer.weight.row(neuron));
        let terms = Vec::from_iter((0..width.min(MOST_TURNED)).map(term));
        let linear = flat(solved.columns(width, layer.inputs()).into_owned());
        nearest_subsets(linear, &terms, 1).pop()?.into_iter().for_each(|neuron| layer.turn(neuron));
        Some(layer)
    }

    /// Gives a layer one more neuron, which passes through an anchor and has no say yet.
    pub fn add_neuron(&self, network: &mut Network, depth: usize, rng: &mut Rng) {
        let neuron = network.layers[depth].outputs();
        network.resize(depth, neuron + 1, 0.0);
        let weight = random::normals(rng, network.layers[depth].inputs());
        let value = |at| weight.dot(&activations(&network.layers[..depth], at));
        let values = Vec::from_iter(self.0.iter().map(value));
        let through = random::choose(rng, &values).copied().unwrap_or(0.0);
        let spread = median(values.iter().map(|value| (value - through).abs()));
        let gain = FRESH / spread.filter(|&spread| spread > DAMPING).unwrap_or(1.0);
        network.layers[depth].bias[neuron] = -through * gain;
        network.layers[depth].weight.set_row(neuron, &(weight * gain).transpose());
    }

    /// The weights on other `features` with which the layer after `depth` comes closest to what it gives.
    fn refit(
        &self,
        network: &Network,
        depth: usize,
        features: DMatrix<f64>,
    ) -> Option<DMatrix<f64>> {
        let next = &network.layers[depth + 1];
        let mut weights = next.weight.clone().insert_column(next.inputs(), 0.0);
        weights.set_column(next.inputs(), &next.bias);
        let wanted = (weights * self.features(&network.layers[..=depth])).transpose();
        Some(gram(&features).cholesky()?.solve(&(features * wanted)).transpose())
    }

    /// A column for each anchor: what these layers pass on and a 1, over its size.
    fn features(&self, hidden: &[Layer]) -> DMatrix<f64> {
        let column = |at: &DVector<f64>| activations(hidden, at).push(1.0) / size(at.as_slice());
        DMatrix::from_columns(&self.0.iter().map(column).collect_vec())
    }
}

fn gram(features: &DMatrix<f64>) -> DMatrix<f64> {
    let gram = features * features.transpose();
    DMatrix::identity(gram.nrows(), gram.ncols()) * (DAMPING * gram.trace()) + gram
}
