//! What the owner of a network knows of the boundary near an input.

use nalgebra::DVector;

use crate::math::random::{self, Rng, Stream};
use crate::network::labels::{label_of, rival};
use crate::network::{Label, Network};
use crate::oracle::Query;

/// Enough to cross a boundary despite rounding.
const JUST_PAST: f64 = 1.001;

/// An input, and the way to the boundary that the network's slope there points to.
pub(super) struct Nearby {
    pub at: DVector<f64>,
    /// Of length 1, from the lower of the two strongest labels to the higher. Zero where all is flat.
    pub normal: DVector<f64>,
    label: Label,
    rival: Label,
    /// How far the boundary is, if the slope stays as it is.
    distance: f64,
}

impl Nearby {
    pub fn new(network: &Network, query: Query<'_>) -> Self {
        let mut at = DVector::zeros(network.layers[0].inputs());
        query.entries().for_each(|(axis, value)| at[axis] = value);
        let tangent = network.tangent(&at);
        let label = label_of(tangent.outputs());
        let (rival, _) = rival(tangent.outputs(), label);
        let margin = tangent.margin((label.max(rival), label.min(rival)));
        let normal = margin.gradient().try_normalize(0.0).unwrap_or_else(|| &at * 0.0);
        Self { at, normal, label, rival, distance: margin.value.abs() / margin.gradient().norm() }
    }

    /// The other label, if a step of up to `width` towards the boundary crosses it. That is exact beside a
    /// flat piece. Near a bend it may miss a boundary, and it never finds one that is further away.
    pub fn across(&self, network: &Network, width: f64) -> Option<Label> {
        let side = if self.rival > self.label { 1.0 } else { -1.0 };
        // The whole step could pass right through a thin region.
        let steps = [(JUST_PAST * self.distance).min(width), width].into_iter();
        let mut labels =
            steps.map(|step| network.label((&self.at + &self.normal * (side * step)).as_slice()));
        labels.find(|&other| other != self.label)
    }
}

/// A defence's random numbers. They come from the weights, so a run repeats and no attack knows them.
pub(super) fn secret(network: &Network) -> Rng {
    let mix = |seed: u64, weight: &f64| seed.rotate_left(7) ^ weight.to_bits();
    random::seeded(network.output().weight.iter().fold(0, mix), Stream::Defence)
}
