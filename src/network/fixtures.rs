//! Networks for tests.

use crate::math::random::{self, Stream};
use crate::network::{Layer, Network};

/// Each row is a neuron's weights followed by its bias.
pub(crate) fn network(layers: &[&[&[f64]]]) -> Network {
    let layer = |rows: &&[&[f64]]| {
        let split = rows.iter().map(|row| (&row[..row.len() - 1], row[row.len() - 1]));
        let (weights, biases): (Vec<_>, Vec<_>) = split.unzip();
        Layer::new(&weights, &biases).unwrap()
    };
    Network::new(layers.iter().map(layer).collect()).unwrap()
}

pub(crate) fn gaussian(shape: &str, seed: u64) -> Network {
    Network::gaussian(&shape.parse().unwrap(), &mut random::seeded(seed, Stream::Victim))
}

pub(crate) fn balanced(shape: &str, seed: u64) -> Network {
    Network::random(&shape.parse().unwrap(), seed)
}
