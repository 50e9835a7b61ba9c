//! The network that training starts from: the neurons that are known, and random ones beside them.

use nalgebra::{DMatrix, DVector};

use super::space::Space;
use crate::math::random::{self, Rng};
use crate::network::train::adam::BATCH;
use crate::network::{Layer, Network, Shape, USUAL_SLOPE};

/// A hidden layer gets this many more neurons than the victim's, as descent in the victim's own
/// shape mostly ends in a local minimum.
pub(super) const SPARE: usize = 16;
/// Layers after the known ones, at most. More learn no better, and each step costs more.
const DEPTH: usize = 3;

/// `known` are the first layers of the walk's slice, or some neurons of each. They become the
/// first rows of each layer.
pub(super) fn network(
    shape: &Shape,
    space: &Space,
    known: &[Layer],
    spare: usize,
    rng: &mut Rng,
) -> Network {
    // Each layer's inputs on a batch, a row per neuron, and last the biases' input.
    let mut batch = vec![[0.0; BATCH]; space.dimensions() + 1];
    space.deck(rng).deal(rng, &mut batch);
    let ones = DVector::from_fn(BATCH, |lane, _| f64::from(batch[space.dimensions()][lane]));
    let mut inputs = DMatrix::from_fn(space.dimensions(), BATCH, |i, lane| batch[i][lane].into());
    let (mut layers, mut sizes) = (Vec::new(), Vec::new());
    let hidden = &shape.hidden()[..shape.hidden().len().min(known.len().max(1) + DEPTH)];
    for (depth, &own) in hidden.iter().chain([&shape.outputs()]).enumerate() {
        let is_output = depth == hidden.len();
        let given = known.get(depth).map(|layer| match depth {
            0 => space.adopt(layer),
            _ => layer.clone(),
        });
        let count = given.as_ref().map_or(0, Layer::outputs);
        let width = if is_output { own } else { own.max(count) + spare };
        let spread = (inputs.nrows() as f64).sqrt().recip();
        let mut layer = Layer::relu(
            DMatrix::from_fn(width, inputs.nrows(), |_, _| spread * random::normal(rng)),
            random::normals(rng, width) * 0.5,
        );
        if !is_output {
            layer = layer.with_activation(shape.activations()[depth]);
            layer.slopes.fill(USUAL_SLOPE);
        }
        if let Some(known @ Layer { weight, bias, .. }) = &given {
            let slopes = layer.slopes.iter_mut().take(count).enumerate();
            slopes.for_each(|(neuron, slope)| *slope = known.leak(neuron));
            layer.weight.rows_mut(0, count).fill(0.0);
            for (column, weights) in weight.column_iter().enumerate() {
                let size = sizes.get(column).unwrap_or(&1.0);
                layer.weight.view_mut((0, column), (count, 1)).copy_from(&(weights * *size));
            }
            layer.bias.rows_mut(0, count).copy_from(bias);
        }
        // Every neuron's values get the same size, which is what Adam's one rate assumes.
        let mut values = &layer.weight * &inputs;
        values.ger(1.0, &layer.bias, &ones, 1.0);
        let wanted = if is_output { 0.1 } else { 1.0 } * (BATCH as f64).sqrt();
        sizes = values.row_iter().map(|row| (row.norm() / wanted).max(1e-6)).collect();
        for (row, &size) in sizes.iter().enumerate() {
            layer.weight.row_mut(row).unscale_mut(size);
            layer.bias[row] /= size;
            for (value, &one) in values.row_mut(row).iter_mut().zip(&ones) {
                // As in a packed pass, where only a curve needs to know an input's size.
                let one = if layer.activation.is_smooth() { one } else { 1.0 };
                *value = one * layer.fire(row, *value / size / one);
            }
        }
        inputs = values;
        layers.push(layer);
    }
    Network { layers }
}
