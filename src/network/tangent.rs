//! The plain pass through a network at one input, and its derivatives there.

use nalgebra::{DMatrix, DVector};

use super::labels::margin_terms;
use super::{Label, Layer, Network};

/// Which neurons are on, per hidden layer.
pub(crate) type Pattern = Vec<Vec<bool>>;

/// What hidden layers pass on for one input.
pub(crate) fn activations(hidden: &[Layer], input: &DVector<f64>) -> DVector<f64> {
    hidden.iter().fold(input.clone(), |input, layer| layer.activate(&layer.apply(&input)))
}

/// How each of those [`activations`] changes with the input, a row each.
pub(crate) fn jacobian(hidden: &[Layer], at: &DVector<f64>) -> DMatrix<f64> {
    let mut slopes = None;
    for (layer, values) in hidden.iter().zip(Tangent::new(hidden, at, None).values) {
        let mut next = slopes.map_or_else(|| layer.weight.clone(), |slopes| &layer.weight * slopes);
        for mut column in next.column_iter_mut() {
            for (neuron, slope) in column.iter_mut().enumerate() {
                *slope = layer.chain(neuron, values[neuron], *slope);
            }
        }
        slopes = Some(next);
    }
    slopes.unwrap_or_else(|| DMatrix::identity(at.len(), at.len()))
}

/// The derivatives of a sum of the last layer's values, with these `factors`: first by the inputs,
/// and then by each layer's values. `value(layer, neuron)` is where each activation's slope is taken.
pub(crate) fn effects(
    layers: &[Layer],
    value: impl Fn(usize, usize) -> f64,
    factors: DVector<f64>,
) -> Vec<DVector<f64>> {
    let mut effects = vec![factors];
    for (depth, layer) in layers.iter().enumerate().rev() {
        let mut earlier = layer.weight.tr_mul(&effects[0]);
        for (neuron, effect) in earlier.iter_mut().enumerate().filter(|_| depth > 0) {
            *effect = layers[depth - 1].chain(neuron, value(depth - 1, neuron), *effect);
        }
        effects.insert(0, earlier);
    }
    effects
}

/// A network near one input.
pub(crate) struct Tangent<'a> {
    layers: &'a [Layer],
    /// What each layer takes in.
    inputs: Vec<DVector<f64>>,
    /// Every layer's values before its activation. The last are the outputs.
    pub values: Vec<DVector<f64>>,
    /// Values that say in their place which neurons are on.
    held: Option<&'a [DVector<f64>]>,
}

/// A quantity at one input, with its [`effects`].
pub(crate) struct Sloped {
    pub value: f64,
    pub effects: Vec<DVector<f64>>,
}

impl Sloped {
    /// The derivatives by the inputs.
    pub fn gradient(&self) -> &DVector<f64> {
        &self.effects[0]
    }
}

impl Network {
    pub(crate) fn tangent(&self, at: &DVector<f64>) -> Tangent<'_> {
        Tangent::new(&self.layers, at, None)
    }

    /// Every layer's values before its activation. The last are the outputs.
    pub(crate) fn preactivations(&self, at: &DVector<f64>) -> Vec<DVector<f64>> {
        self.tangent(at).values
    }

    pub(crate) fn pattern(&self, at: &DVector<f64>) -> Pattern {
        let states = |values: &DVector<f64>| values.iter().map(|&value| value > 0.0).collect();
        self.preactivations(at)[..self.layers.len() - 1].iter().map(states).collect()
    }
}

impl<'a> Tangent<'a> {
    /// With `held` values from another input, it is the linear piece that they lie on, carried on to `at`.
    pub fn new(layers: &'a [Layer], at: &DVector<f64>, held: Option<&'a [DVector<f64>]>) -> Self {
        let (mut inputs, mut values) = (vec![at.clone()], Vec::with_capacity(layers.len()));
        for (depth, layer) in layers.iter().enumerate() {
            let own = layer.apply(&inputs[depth]);
            if depth + 1 < layers.len() {
                inputs.push(match held {
                    Some(held) if !layer.activation.is_smooth() => {
                        own.map_with_location(|row, _, own| layer.chain(row, held[depth][row], own))
                    }
                    _ => layer.activate(&own),
                });
            }
            values.push(own);
        }
        Self { layers, inputs, values, held }
    }

    pub fn outputs(&self) -> &[f64] {
        self.values[self.layers.len() - 1].as_slice()
    }

    /// By how much the first label beats the second.
    pub fn margin(&self, labels: (Label, Label)) -> Sloped {
        self.sum(self.layers.len() - 1, &margin_terms(self.outputs().len(), labels))
    }

    /// One neuron's value before its activation.
    pub fn neuron(&self, depth: usize, neuron: usize) -> Sloped {
        self.sum(depth, &[(neuron, 1.0)])
    }

    /// The derivatives of a margin, in the order of [`Network::parameters`].
    pub fn by_parameters(&self, margin: &Sloped) -> DVector<f64> {
        let mut derivatives = Vec::new();
        for (effects, inputs) in margin.effects[1..].iter().zip(&self.inputs) {
            derivatives.extend((effects * inputs.push(1.0).transpose()).iter());
        }
        DVector::from_vec(derivatives)
    }

    fn sum(&self, depth: usize, terms: &[(usize, f64)]) -> Sloped {
        let mut factors = DVector::zeros(self.values[depth].len());
        terms.iter().for_each(|&(neuron, factor)| factors[neuron] += factor);
        let (value, held) = (factors.dot(&self.values[depth]), self.held.unwrap_or(&self.values));
        let effects = effects(&self.layers[..=depth], |depth, neuron| held[depth][neuron], factors);
        Sloped { value, effects }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::{self, Stream};
    use crate::network::Activation;
    use crate::network::fixtures::{activated, balanced};

    #[test]
    fn derivatives_agree_with_differences() {
        let mut rng = random::seeded(0, Stream::Audit);
        let cases = [("3-1", (0, 1)), ("4-6-5-1", (1, 0)), ("3-7-6-4", (3, 1))];
        for ((shape, labels), activation) in itertools::iproduct!(cases, Activation::ALL) {
            let network = activated(shape, activation, 2);
            // A difference over a curve is off by its bend.
            let tolerance = if activation.is_smooth() { 1e-4 } else { 1e-8 };
            let [at, way] = [(); 2].map(|()| random::normals(&mut rng, network.shape().inputs()));
            let (tangent, near) = (network.tangent(&at), &at + &way * 1e-6);
            assert_eq!(tangent.outputs(), network.outputs(at.as_slice()));
            let margin = tangent.margin(labels);
            let slope = |moved: Tangent| (moved.margin(labels).value - margin.value) / 1e-6;
            assert!(
                (slope(network.tangent(&near)) - margin.gradient().dot(&way)).abs() < tolerance
            );

            for (index, derivative) in tangent.by_parameters(&margin).iter().enumerate() {
                let mut nudged = network.clone();
                *nudged.parameters_mut().nth(index).unwrap() += 1e-6;
                assert!((slope(nudged.tangent(&at)) - derivative).abs() < tolerance, "{shape}");
            }

            let hidden = &network.layers[..network.layers.len() - 1];
            let change = (activations(hidden, &near) - activations(hidden, &at)) / 1e-6;
            assert!((change - jacobian(hidden, &at) * way).amax() < tolerance, "{shape}");
        }
    }

    #[test]
    fn a_held_piece_stays_linear_however_far_it_is_carried() {
        let network = balanced("3-7-6-1", 2);
        let [at, far] = [0.3, -40.0].map(|value| DVector::repeat(3, value));
        let (here, held) = (network.tangent(&at).margin((1, 0)), network.preactivations(&at));
        let there = Tangent::new(&network.layers, &far, Some(&held)).margin((1, 0));
        assert_ne!(network.pattern(&at), network.pattern(&far));
        assert_eq!(there.effects, here.effects);
        assert!((there.value - here.value - here.gradient().dot(&(far - at))).abs() < 1e-10);
    }
}
