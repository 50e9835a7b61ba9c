//! Random networks. A share link may hold only a seed, so what a seed gives must never change.

use nalgebra::{DMatrix, DVector};
use rand::RngExt;

use super::{Activation, Forward, Network, Shape, label_of};
use crate::math::random::{self, Rng, Stream};

/// Shapes with many classes and few neurons may never balance; the best draw is kept then.
const DRAWS: usize = 200;
const SAMPLES: usize = 500;
/// Multiplications spent on balancing, which bounds the wait for the largest shapes.
const WORK: u64 = 400_000_000;
/// Wide networks are sampled on this many inputs, scaled up to stand for all of them.
const SAMPLE_AXES: usize = 64;

impl Network {
    /// A random network in which no label is rare near the origin.
    ///
    /// With one or two inputs every parameter is standard normal. Wider networks are He-scaled,
    /// and their output biases are set to split Gaussian inputs between the labels.
    pub fn random(shape: &Shape, seed: u64) -> Self {
        let mut rng = random::seeded(seed, Stream::Victim);
        let draws = (WORK / (shape.parameters() * SAMPLES) as u64).min(DRAWS as u64);
        let mut best = draw(shape, &mut rng);
        for _ in 0..draws {
            if best.1 * shape.classes() * 5 >= SAMPLES {
                break;
            }
            let next = draw(shape, &mut rng);
            if next.1 > best.1 {
                best = next;
            }
        }
        best.0
    }

    /// Normal parameters, scaled as in [`Network::random`] but with no regard to the labels.
    pub(crate) fn gaussian(shape: &Shape, rng: &mut Rng) -> Self {
        let mut network = Self::of_shape(shape, |inputs, outputs| {
            let (weight, bias) = match shape.inputs() {
                ..=2 => (1.0, 1.0),
                _ => ((2.0 / inputs as f64).sqrt(), 0.3),
            };
            (
                DMatrix::from_fn(outputs, inputs, |_, _| weight * random::normal(rng)),
                random::normals(rng, outputs) * bias,
            )
        });
        // A sigmoid is a tanh of half its sum, and would hardly bend otherwise.
        for layer in
            network.layers.iter_mut().filter(|layer| layer.activation == Activation::Sigmoid)
        {
            layer.weight *= 2.0;
            layer.bias *= 2.0;
        }
        network
    }
}

/// One network, and how many samples got its rarest label.
fn draw(shape: &Shape, rng: &mut Rng) -> (Network, usize) {
    let mut network = Network::gaussian(shape, rng);
    let mut outputs = sample_outputs(&network, rng);
    if shape.inputs() > 2 {
        let rank = (rng.random_range(0.3..0.7) * SAMPLES as f64) as usize;
        let shift = DVector::from_fn(shape.outputs(), |class, _| {
            let mut values: Vec<f64> = outputs.iter().map(|output| output[class]).collect();
            *values.select_nth_unstable_by(rank, f64::total_cmp).1
        });
        // A quantile can be the value of a whole flat region, which must not land on zero.
        let shift = shift + random::normals(rng, shape.outputs()) * 0.01;
        outputs.iter_mut().for_each(|output| *output -= &shift);
        network.layers[shape.hidden().len()].bias -= shift;
    }
    let mut counts = vec![0; shape.classes()];
    outputs.iter().for_each(|output| counts[label_of(output.as_slice())] += 1);
    (network, counts.into_iter().min().unwrap_or(0))
}

fn sample_outputs(network: &Network, rng: &mut Rng) -> Vec<DVector<f64>> {
    let (width, mut forward) = (network.shape().inputs(), Forward::new(network));
    let sample = |_| {
        let axes = random::axes(rng, width, SAMPLE_AXES);
        let spread = if width <= 2 { 1.7 } else { (width as f64 / axes.len() as f64).sqrt() };
        let values = random::normals(rng, axes.len()) * spread;
        let input = axes.iter().map(|&axis| axis as usize).zip(values.iter().copied());
        DVector::from_column_slice(forward.outputs(input))
    };
    (0..SAMPLES).map(sample).collect()
}
