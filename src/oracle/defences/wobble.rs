//! A service whose boundary ripples, the same way at every question.

use std::f64::consts::TAU;

use nalgebra::DVector;
use rand::RngExt;

use super::nearby::{Nearby, secret};
use crate::math::random;
use crate::network::{Label, Network};
use crate::oracle::range::InputRange;
use crate::oracle::{Oracle, Query};

/// The lengths of the waves, in widths. They are long enough that the boundary never folds over,
/// and out of step with each other, so that their sum does not repeat.
const WAVELENGTHS: [f64; 3] = [7.0, 11.0, 17.0];

pub(super) struct Wobble<'a, O> {
    inner: O,
    network: &'a Network,
    width: f64,
    /// Each wave's vector and phase.
    waves: [(DVector<f64>, f64); 3],
    axes: Vec<u32>,
}

impl<'a, O> Wobble<'a, O> {
    pub fn new(inner: O, network: &'a Network, width: f64) -> Self {
        let (inputs, mut rng) = (network.layers[0].inputs(), secret(network));
        let waves = WAVELENGTHS.map(|length| {
            let direction = random::normals(&mut rng, inputs).normalize();
            (direction * (TAU / (length * width)), rng.random_range(0.0..TAU))
        });
        Self { inner, network, width, waves, axes: (0..inputs as u32).collect() }
    }
}

impl<O: Oracle> Oracle for Wobble<'_, O> {
    fn label(&mut self, query: Query<'_>) -> Label {
        let Nearby { at, normal, .. } = Nearby::new(self.network, query);
        let heights = self.waves.iter().map(|(wave, phase)| libm::sin(wave.dot(&at) + phase));
        let shift = self.width * heights.sum::<f64>() / WAVELENGTHS.len() as f64;
        self.inner.label(Query::new(&self.axes, (at + normal * shift).as_slice()))
    }

    fn domain(&self) -> Option<InputRange> {
        self.inner.domain()
    }
}
