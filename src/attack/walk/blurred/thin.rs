//! Fitting a wide copy to boundary points, and dropping its neurons until it has the victim's shape.

use itertools::Itertools;
use nalgebra::{DMatrix, DVector};

use crate::attack::event::Asked;
use crate::attack::probe::{Crossing, Probe, size};
use crate::attack::walk::correction::Correction;
use crate::math::descent::{Damping, has_stalled};
use crate::math::random;
use crate::network::tangent::activations;
use crate::network::{Layer, Network, Shape};

/// A point further from the copy's boundary than this share of its size does not pull on it.
const CAP: f64 = 0.1;
/// The damping at the start of a descent and at the least, which is also that of a refitted layer.
const DAMPING: [f64; 2] = [1e-4, 1e-9];
/// Steps of a descent: after an easy drop, for a choice, and at the end. One that leaves this share is slow.
const STEPS: [usize; 3] = [3, 12, 24];
const STALL: f64 = 0.97;
/// The last few neurons of a layer are not plainly idle, so as many choices get a descent each.
const CHOICES: usize = 3;
/// A fit that costs up to this many times another is as good, and a turn must leave less than this share.
const AS_GOOD: f64 = 2.0;
const TURN_GAIN: f64 = 0.9;
/// Points beside a bend are off by some of the blur, which only a wide copy can follow. So a thin one
/// may miss every point by this share more.
const SCATTER: f64 = 0.25;
/// A layer keeps its function at so many random inputs, and at as many this far from the boundary.
const ANCHORS: usize = 200;
const ASIDE: f64 = 0.1;

/// A network of this shape that has the points about as well as the `wide` one can, or else that one.
pub(super) fn fit(
    probe: &mut Probe,
    wide: Network,
    shape: &Shape,
    points: Vec<Crossing>,
    labelled: &[Asked],
) -> Network {
    // On the boundary itself the function is zero, which any neurons can give.
    let mut aside = |Crossing { at, .. }: &Crossing| {
        random::normals(&mut probe.rng, at.values.len()) * (ASIDE * size(at.values.as_slice()))
            + &at.values
    };
    let mut anchors = points.iter().take(ANCHORS).map(&mut aside).collect_vec();
    anchors.extend(labelled.iter().take(ANCHORS).map(|asked| asked.at.values.clone()));
    let scatter =
        points.iter().map(|point| SCATTER * probe.blur / size(point.at.values.as_slice()));
    let scatter: f64 = scatter.map(|off| off * off).sum();
    let mut correction = Correction::new(points, usize::MAX, DAMPING[1]);
    correction.cap = CAP;
    let mut thinner = Thinner { correction, anchors };
    let wide = thinner.descend(wide, STEPS[1]);
    if wide.network.layers.len() != shape.widths().len() - 1 {
        return wide.network;
    }
    let mut thin = wide.clone();
    for (depth, &width) in shape.hidden().iter().enumerate().rev() {
        while thin.network.layers[depth].outputs() > width {
            let spare = thin.network.layers[depth].outputs() - width;
            match thinner.drop_one(&thin, depth, spare).filter(|_| !probe.is_cancelled()) {
                Some(thinner) => thin = thinner,
                None => return wide.network,
            }
        }
    }
    // A neuron that faces the wrong way needed others to cancel its linear term.
    while thin.cost > AS_GOOD * wide.cost && !probe.is_cancelled() {
        let Some(turned) = thinner.turn_one(&thin) else { break };
        thin = turned;
    }
    let thin = thinner.descend(thin.network, STEPS[2]);
    if thin.cost <= AS_GOOD * wide.cost + scatter { thin.network } else { wide.network }
}

#[derive(Clone)]
struct Fitted {
    network: Network,
    cost: f64,
}

fn cheapest(all: impl Iterator<Item = Fitted>) -> Option<Fitted> {
    all.min_by(|a, b| a.cost.total_cmp(&b.cost))
}

struct Thinner {
    correction: Correction,
    anchors: Vec<DVector<f64>>,
}

impl Thinner {
    fn descend(&mut self, mut network: Network, steps: usize) -> Fitted {
        // Damping is the same for all parameters, so they must be of one size.
        for depth in 0..network.layers.len() {
            let Layer { weight, bias, .. } = &network.layers[depth];
            let rows =
                weight.row_iter().zip(bias).map(|(row, bias)| libm::hypot(row.norm(), *bias));
            let mut lengths = DVector::from_iterator(
                bias.len(),
                rows.map(|length| length.max(f64::MIN_POSITIVE)),
            );
            if depth + 1 == network.layers.len() {
                lengths.fill(lengths.max());
            }
            network.rescale(depth, &lengths);
        }
        let goes_on = |_: &mut _, _: &mut _, costs: &[f64]| {
            costs.len() <= steps && !has_stalled(costs, |_| STALL)
        };
        let cost = self.correction.descend(&mut network, Damping::Adaptive(DAMPING[0]), goes_on);
        Fitted { network, cost }
    }

    /// Without the neuron that the others of its layer can best stand in for.
    fn drop_one(
        &mut self,
        Fitted { network, cost }: &Fitted,
        depth: usize,
        spare: usize,
    ) -> Option<Fitted> {
        // The saliency of Hassibi and Stork's "optimal brain surgeon" (1993).
        let inverse = gram(&self.features(&network.layers[..=depth])).cholesky()?.inverse();
        let saliency = |neuron: &usize| {
            network.layers[depth + 1].weight.column(*neuron).norm_squared()
                / inverse[(*neuron, *neuron)]
        };
        let neurons = 0..network.layers[depth].outputs();
        let idlest = neurons.clone().sorted_by(|a, b| saliency(a).total_cmp(&saliency(b)));
        let is_easy = spare > CHOICES;
        cheapest(idlest.take(if is_easy { 1 } else { CHOICES }).filter_map(|idle| {
            let rest = network.layers[depth].select(neurons.clone().filter(|&other| other != idle));
            let thinner = self.with_layer(network, depth, rest)?;
            let is_harmless = is_easy && self.correction.cost(&thinner) < AS_GOOD * cost;
            Some(self.descend(thinner, if is_harmless { 0 } else { STEPS[usize::from(!is_easy)] }))
        }))
    }

    /// With one neuron on its other side, if that helps.
    fn turn_one(&mut self, Fitted { network, cost }: &Fitted) -> Option<Fitted> {
        let widths = network.shape().hidden().to_vec();
        let neurons = widths
            .iter()
            .enumerate()
            .flat_map(|(depth, &width)| (0..width).map(move |n| (depth, n)));
        let turned = neurons.filter_map(|(depth, neuron)| {
            let mut layer = network.layers[depth].clone();
            layer.turn(neuron);
            Some(self.descend(self.with_layer(network, depth, layer)?, STEPS[1]))
        });
        cheapest(turned).filter(|turned| turned.cost < TURN_GAIN * cost)
    }

    /// With another hidden layer, and the next one set by least squares to give what it gave.
    fn with_layer(&self, network: &Network, depth: usize, layer: Layer) -> Option<Network> {
        let (next, width) = (&network.layers[depth + 1], layer.outputs());
        let mut weights = next.weight.clone().insert_column(next.inputs(), 0.0);
        weights.set_column(next.inputs(), &next.bias);
        let wanted = (weights * self.features(&network.layers[..=depth])).transpose();
        let mut changed = network.clone();
        changed.layers[depth] = layer;
        let features = self.features(&changed.layers[..=depth]);
        let solved = gram(&features).cholesky()?.solve(&(features * wanted)).transpose();
        changed.layers[depth + 1] =
            next.with(solved.columns(0, width).into_owned(), solved.column(width).into_owned());
        Some(changed)
    }

    /// A column for each anchor: what these layers pass on and a 1, over its size.
    fn features(&self, hidden: &[Layer]) -> DMatrix<f64> {
        let column = |at: &DVector<f64>| activations(hidden, at).push(1.0) / size(at.as_slice());
        DMatrix::from_columns(&self.anchors.iter().map(column).collect_vec())
    }
}

fn gram(features: &DMatrix<f64>) -> DMatrix<f64> {
    let gram = features * features.transpose();
    DMatrix::identity(gram.nrows(), gram.ncols()) * (DAMPING[1] * gram.trace()) + gram
}
