//! Undoes what labels cannot see: the order of neurons, their scales and the output's scale.
//!
//! | Activation | What leaves a neuron's effect alone |
//! |---|---|
//! | ReLU | A positive scale |
//! | Leaky ReLU | That, and a turn: leaky(z) with slope a is −a · leaky(−z) with slope 1/a |
//! | tanh | A turn: tanh(z) = −tanh(−z) |
//! | Sigmoid | A turn that shifts the next bias: σ(z) = 1 − σ(−z) |
//! | SiLU, GELU | Nothing |
//!
//! With all neurons on, each neuron and the output have slope ±1 along the first input. Where that
//! slope is under 10⁻⁹ of the row's length in either network, the row gets length 1 instead.
//! Neurons are matched greedily by their unit rows, the surest first, so the parameter error of two
//! unrelated networks is only an upper estimate.

use nalgebra::{DMatrix, DVector};
use serde::Serialize;

use crate::math::linalg::{axis, length};
use crate::math::order::Order;
use crate::math::random::{self, Stream};
use crate::network::{Activation, Layer, Network};

/// A slope below this share of its row's length is too small to scale by.
const FLAT: f64 = 1e-9;
/// Long rows are matched by this many random projections, which keep near rows near.
const SKETCH: usize = 16;

/// Two networks whose parameters can be compared one by one.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Aligned {
    pub victim: Network,
    pub found: Network,
}

/// Puts the neurons of `found` in the victim's order and both networks in the paper's scaling: with
/// all neurons on, each has slope ±1 along the first input. A neuron without such a slope gets a
/// row of length 1. Several outputs lose their first row, and share one scale.
pub(crate) fn align(victim: &Network, found: &Network) -> Option<Aligned> {
    Aligned::matched(victim, found).map(Aligned::in_paper_scaling)
}

impl Aligned {
    /// The same two functions, with hidden rows of length 1 where scale is free, in matching order
    /// and facing the same way.
    pub(super) fn matched(victim: &Network, found: &Network) -> Option<Self> {
        if victim.shape() != found.shape() {
            return None;
        }
        let (mut victim, mut found) = (victim.clone(), found.clone());
        for depth in 0..victim.layers.len() - 1 {
            for network in [&mut victim, &mut found] {
                network.rescale(depth, &sizes(&network.layers[depth]));
            }
            let order = matching(&victim.layers[depth], &found.layers[depth]);
            found.layers[depth] = found.layers[depth].select(order.iter().copied());
            found.layers[depth + 1].weight = found.layers[depth + 1].weight.select_columns(&order);
            for neuron in 0..order.len() {
                let [ours, theirs] = [&victim, &found].map(|network| &network.layers[depth]);
                let (weights, bias) = (theirs.weight.row(neuron), theirs.bias[neuron]);
                if ours.weight.row(neuron).dot(&weights) + ours.bias[neuron] * bias < 0.0 {
                    turn(&mut found, depth, neuron);
                }
            }
        }
        Some(Self { victim, found })
    }

    pub(super) fn in_paper_scaling(self) -> Self {
        let mut pair = [self.victim, self.found];
        let last = pair[0].layers.len() - 1;
        pair.iter_mut().for_each(|network| network.layers[last] = visible(&network.layers[last]));
        let axis = axis(pair[0].layers[0].inputs(), 0);
        let mut slopes = [axis.clone(), axis];
        for depth in 0..=last {
            slopes = [0, 1].map(|side| &pair[side].layers[depth].weight * &slopes[side]);
            let sizes = [0, 1].map(|side| sizes(&pair[side].layers[depth]));
            // The longest row of the victim speaks for all outputs.
            let longest = pair[0].layers[depth].weight.abs().column_sum().imax();
            let steep = |row: usize| (0..2).all(|i| slopes[i][row].abs() > FLAT * sizes[i][row]);
            let steep: Vec<bool> = (0..sizes[0].len()).map(steep).collect();
            for side in 0..2 {
                // One short output row must not blow the others up.
                let floor = 1e-30 * largest(&pair[side].layers[depth]);
                let factors = DVector::from_fn(sizes[side].len(), |row, _| {
                    let row = if depth == last { longest } else { row };
                    let factor =
                        if steep[row] { slopes[side][row].abs() } else { sizes[side][row] };
                    if depth == last { factor.max(floor) } else { factor }
                });
                if !pair[side].layers[depth].activation.is_smooth() {
                    pair[side].rescale(depth, &factors);
                    slopes[side].component_div_assign(&factors);
                }
            }
        }
        let [victim, found] = pair;
        Self { victim, found }
    }

    /// The largest difference between two corresponding parameters.
    pub(super) fn parameter_error(&self) -> f64 {
        let layers = self.victim.layers.iter().zip(&self.found.layers);
        let leaks = layers.map(|(ours, theirs)| (&ours.slopes - &theirs.slopes).amax());
        leaks.fold((self.victim.parameters() - self.found.parameters()).amax(), f64::max)
    }
}

/// What a neuron's output is multiplied by when it is turned, and what is then added, if it can be.
fn turning(layer: &Layer, neuron: usize) -> Option<(f64, f64)> {
    match layer.activation {
        Activation::LeakyRelu => {
            Some((-layer.slopes[neuron], 0.0)).filter(|(factor, _)| factor.abs() > FLAT)
        }
        Activation::Tanh => Some((-1.0, 0.0)),
        Activation::Sigmoid => Some((-1.0, 1.0)),
        Activation::Relu | Activation::Silu | Activation::Gelu => None,
    }
}

/// Negates a neuron's sum, if the next layer can make up for that.
fn turn(network: &mut Network, depth: usize, neuron: usize) {
    let [layer, next, ..] = &mut network.layers[depth..] else { return };
    let Some((factor, shift)) = turning(layer, neuron) else { return };
    layer.weight.row_mut(neuron).neg_mut();
    layer.bias[neuron] *= -1.0;
    layer.slopes.get_mut(neuron).into_iter().for_each(|slope| *slope = slope.recip());
    next.bias.axpy(shift, &next.weight.column(neuron), 1.0);
    next.weight.column_mut(neuron).scale_mut(factor);
}

/// An output layer without the row that all classes share, which no label shows.
pub(super) fn visible(output: &Layer) -> Layer {
    let Layer { weight, bias, .. } = output;
    match weight.shape() {
        (1, _) => output.clone(),
        (rows, columns) => Layer::relu(
            DMatrix::from_fn(rows, columns, |i, j| weight[(i, j)] - weight[(0, j)]),
            bias.add_scalar(-bias[0]),
        ),
    }
}

fn largest(layer: &Layer) -> f64 {
    layer.weight.amax().max(layer.bias.amax())
}

/// The length of each row. A row that is as good as zero goes by its bias, or else by 1.
fn sizes(layer: &Layer) -> DVector<f64> {
    DVector::from_fn(layer.outputs(), |row, _| {
        let (length, bias) = (length(layer.weight.row(row).iter()), layer.bias[row].abs());
        let size = if length > 1e-30 * bias { length } else { bias };
        if size > 0.0 { size } else { 1.0 }
    })
}

/// For each row of `victim`, a row of `found`. The surest rows choose first.
fn matching(victim: &Layer, found: &Layer) -> Vec<usize> {
    let [ours, theirs] = [victim, found].map(sketch);
    let nearest = |row: usize, taken: &[bool]| {
        let gap = |other: usize, sign: f64| -> f64 {
            ours[row].iter().zip(&theirs[other]).map(|(a, b)| (a - sign * b).abs()).sum()
        };
        let gaps = (0..theirs.len()).filter(|&other| !taken[other]).map(|other| {
            let turned = turning(found, other).map_or(f64::INFINITY, |_| gap(other, -1.0));
            (other, gap(other, 1.0).min(turned))
        });
        gaps.min_by(|a: &(usize, f64), b| a.1.total_cmp(&b.1)).expect("as many rows as choosers")
    };
    let mut taken = vec![false; ours.len()];
    let mut wishes: Vec<_> = (0..ours.len()).map(|row| (row, nearest(row, &taken))).collect();
    wishes.order_by(|(_, a), (_, b)| a.1.total_cmp(&b.1));
    let mut order = vec![0; ours.len()];
    for (row, (wish, _)) in wishes {
        order[row] = if taken[wish] { nearest(row, &taken).0 } else { wish };
        taken[order[row]] = true;
    }
    order
}

/// Each row with its bias, shortened where comparing all pairs in full would be slow.
fn sketch(layer: &Layer) -> Vec<Vec<f64>> {
    let mut short = layer.weight.clone();
    if layer.inputs().min(layer.outputs()) > SKETCH {
        let mut rng = random::seeded(0, Stream::Audit);
        short = &layer.weight
            * DMatrix::from_fn(layer.inputs(), SKETCH, |_, _| random::normal(&mut rng));
    }
    let rows = short.row_iter().zip(layer.bias());
    rows.map(|(row, bias)| row.iter().chain([bias]).copied().collect()).collect()
}
