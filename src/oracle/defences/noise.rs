//! A service that tosses a coin near the boundary.

use rand::RngExt;

use super::nearby::{Nearby, secret};
use crate::math::random::Rng;
use crate::network::{Label, Network};
use crate::oracle::range::InputRange;
use crate::oracle::{Oracle, Query, is_withheld};

pub(super) struct Noise<'a, O> {
    inner: O,
    network: &'a Network,
    width: f64,
    rng: Rng,
}

impl<'a, O> Noise<'a, O> {
    pub fn new(inner: O, network: &'a Network, width: f64) -> Self {
        Self { inner, network, width, rng: secret(network) }
    }
}

impl<O: Oracle> Oracle for Noise<'_, O> {
    fn label(&mut self, query: Query<'_>) -> Label {
        let label = self.inner.label(query);
        let other = Nearby::new(self.network, query).across(self.network, self.width);
        other.filter(|_| !is_withheld(label) && self.rng.random()).unwrap_or(label)
    }

    fn domain(&self) -> Option<InputRange> {
        self.inner.domain()
    }
}
