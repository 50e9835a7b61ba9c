//! Networks for tests.

use crate::math::random::{self, Stream};
use crate::network::{Activation, Network, Shape};

/// Each row is a neuron's weights followed by its bias.
pub(crate) fn network(layers: &[&[&[f64]]]) -> Network {
    Network::from_rows(layers).unwrap()
}

pub(crate) fn gaussian(shape: &str, seed: u64) -> Network {
    Network::gaussian(&shape.parse().unwrap(), &mut random::seeded(seed, Stream::Victim))
}

/// Leaky neurons each get a slope of their own, some of them negative or steep.
pub(crate) fn activated(shape: &str, activation: Activation, seed: u64) -> Network {
    let shape = shape.parse::<Shape>().unwrap().with_activation(activation);
    let mut network = Network::random(&shape, seed);
    let slopes = network.layers.iter_mut().flat_map(|layer| &mut layer.slopes);
    slopes.zip([0.1, -0.3, 0.0, 1.5, 0.25].iter().cycle()).for_each(|(slope, own)| *slope = *own);
    network
}

pub(crate) fn balanced(shape: &str, seed: u64) -> Network {
    Network::random(&shape.parse().unwrap(), seed)
}
