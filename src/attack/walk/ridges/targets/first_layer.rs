//! Drawing inputs by the values that they give the first layer.
//!
//! Random inputs switch on about half of it, all to a like degree. Later neurons that lean to one
//! side hardly ever switch there.

use nalgebra::{DMatrix, DVector};
use rand::RngExt;

use super::SCALES;
use crate::attack::probe::NEGLIGIBLE;
use crate::math::random::{self, Rng};
use crate::network::Layer;

/// Nearly dependent rows would send a point far beyond any input of interest.
const FARTHEST: f64 = 256.0;
/// A neuron that is to be on gets at least this share of a usual value, to keep clear of its
/// switch.
const CLEARLY_ON: f64 = 0.1;
/// A lopsided input has such a share of the neurons on, and the others only this far off.
const SHARES_ON: std::ops::Range<f64> = 0.1..0.7;
const JUST_OFF: f64 = -0.05;

pub(super) struct FirstLayer {
    layer: Layer,
    inverse: DMatrix<f64>,
}

impl FirstLayer {
    /// None if its neurons outnumber the inputs, which then cannot give them any values.
    pub fn new(layer: &Layer) -> Option<Self> {
        let layer = Some(layer.clone()).filter(|layer| layer.outputs() <= layer.inputs())?;
        Some(Self { inverse: layer.weight.clone().pseudo_inverse(NEGLIGIBLE).ok()?, layer })
    }

    /// The whole layer is on, which shows the most weights of the next.
    pub fn all_on(&self, rng: &mut Rng) -> DVector<f64> {
        self.draw(rng, |rng| CLEARLY_ON + random::normal(rng).powi(2))
    }

    /// A few neurons are on, and one or two of those outweigh the rest.
    pub fn lopsided(&self, rng: &mut Rng) -> DVector<f64> {
        let share = rng.random_range(SHARES_ON);
        self.draw(rng, |rng| {
            let value = random::normal(rng);
            value.abs() * value * value * if rng.random_bool(share) { 1.0 } else { JUST_OFF }
        })
    }

    fn draw(&self, rng: &mut Rng, value: impl Fn(&mut Rng) -> f64) -> DVector<f64> {
        let scale = random::scale(rng, SCALES.0, SCALES.1);
        let at = random::normals(rng, self.layer.inputs()) * scale;
        let wanted = DVector::from_fn(self.layer.outputs(), |_, _| scale * value(rng));
        let at = &self.inverse * (wanted - self.layer.apply(&at)) + at;
        &at * (FARTHEST / at.amax()).min(1.0)
    }
}
