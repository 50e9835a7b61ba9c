//! Networks for tests.

use crate::math::random::{self, Stream};
use crate::network::Network;

/// Each row is a neuron's weights followed by its bias.
pub(crate) fn network(layers: &[&[&[f64]]]) -> Network {
    Network::from_rows(layers).unwrap()
}

pub(crate) fn gaussian(shape: &str, seed: u64) -> Network {
    Network::gaussian(&shape.parse().unwrap(), &mut random::seeded(seed, Stream::Victim))
}

pub(crate) fn balanced(shape: &str, seed: u64) -> Network {
    Network::random(&shape.parse().unwrap(), seed)
}
