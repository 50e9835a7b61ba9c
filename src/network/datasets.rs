//! Classic data sets in the plane, all within ±3.

use std::f64::consts::{PI, TAU};

use rand::RngExt;
use serde::Deserialize;

use super::{Label, Samples};
use crate::math::random::{self, Stream};

const POINTS: usize = 400;

/// Points of two labels in the plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum DataSet {
    /// A disc inside a ring.
    Circle,
    /// Two half circles that hook into each other.
    Moons,
    /// Four squares, of which opposite ones share a label.
    Xor,
    /// Two arms that wind round each other.
    Spiral,
}

impl DataSet {
    /// 200 points of each label.
    pub fn samples(self, seed: u64) -> Samples {
        let mut samples = Samples::new(2);
        for (point, label) in self.points(seed) {
            samples.push(&point, label).expect("the points are small and have two values");
        }
        samples
    }

    pub(crate) fn points(self, seed: u64) -> Vec<([f64; 2], Label)> {
        let mut rng = random::seeded(seed, Stream::Samples);
        let polar = |radius: f64, angle| [radius * libm::cos(angle), radius * libm::sin(angle)];
        let point = |index| {
            let label = index % 2;
            let side = if label == 1 { 1.0 } else { -1.0 };
            let along = (index / 2) as f64 / (POINTS / 2) as f64;
            let [u, v]: [f64; 2] = [(); 2].map(|()| rng.random_range(0.0..1.0));
            let point = match self {
                Self::Circle if label == 1 => polar(1.3 * u.sqrt(), TAU * along),
                Self::Circle => polar(2.0 + 0.8 * u, TAU * along),
                Self::Moons => {
                    let [x, y] = polar(1.45 + 0.5 * u, PI * along);
                    [side * (x - 0.85), side * (y - 0.45)]
                }
                Self::Xor => {
                    let half = if along < 0.5 { 1.0 } else { -1.0 };
                    [half * (0.25 + 2.4 * u), half * side * (0.25 + 2.4 * v)]
                }
                Self::Spiral => {
                    let turned = (0.02 + 0.98 * along).sqrt();
                    polar(side * (2.7 * turned + 0.3 * u - 0.1), 1.25 * TAU * turned)
                }
            };
            (point, label)
        };
        (0..POINTS).map(point).collect()
    }
}
