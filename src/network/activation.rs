//! What a hidden neuron does to its weighted sum. Every pass through a network asks here.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::NetworkError;
use crate::math::lanes::Real;
use crate::text::{Message, ToValue, Value, say};

/// The normal density at zero, 1/√(2π).
const PEAK: f64 = FRAC_2_SQRT_PI * FRAC_1_SQRT_2 / 2.0;

/// The function that follows a hidden layer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Activation {
    /// max(z, 0).
    #[default]
    Relu,
    /// z above zero, and z times the neuron's own slope below. PReLU is the same.
    LeakyRelu,
    /// The hyperbolic tangent.
    Tanh,
    /// 1 / (1 + e⁻ᶻ).
    Sigmoid,
    /// z times its sigmoid, also called swish.
    Silu,
    /// z times the normal distribution function at z, by erf.
    Gelu,
}

impl Activation {
    /// Every activation.
    pub const ALL: [Self; 6] =
        [Self::Relu, Self::LeakyRelu, Self::Tanh, Self::Sigmoid, Self::Silu, Self::Gelu];

    /// What files and the command call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Relu => "relu",
            Self::LeakyRelu => "leaky-relu",
            Self::Tanh => "tanh",
            Self::Sigmoid => "sigmoid",
            Self::Silu => "silu",
            Self::Gelu => "gelu",
        }
    }

    /// What sentences call it.
    pub fn message(self) -> Message {
        match self {
            Self::Relu => say!("function.relu"),
            Self::LeakyRelu => say!("function.leaky-relu"),
            Self::Tanh => say!("function.tanh"),
            Self::Sigmoid => say!("function.sigmoid"),
            Self::Silu => say!("function.silu"),
            Self::Gelu => say!("function.gelu"),
        }
    }

    /// Whether it is a curve, and not two straight pieces.
    pub fn is_smooth(self) -> bool {
        !matches!(self, Self::Relu | Self::LeakyRelu)
    }

    /// Whether it levels off on both sides.
    pub(crate) fn is_bounded(self) -> bool {
        matches!(self, Self::Tanh | Self::Sigmoid)
    }

    /// What a neuron gives for the weighted sum `value`. Only a leaky one reads `leak`.
    #[inline]
    pub(crate) fn apply<T: Real>(self, value: T, leak: T) -> T {
        match self.is_smooth() {
            true => T::of(self.curve(value.into())),
            false => self.chain(value, leak, value),
        }
    }

    /// `factor` times the slope at `value`: one link of the chain rule.
    #[inline]
    pub(crate) fn chain<T: Real>(self, value: T, leak: T, factor: T) -> T {
        match self {
            Self::Relu | Self::LeakyRelu if value > T::default() => factor,
            Self::Relu => T::default(),
            Self::LeakyRelu => leak * factor,
            _ => T::of(self.slope(value.into())) * factor,
        }
    }

    fn curve(self, z: f64) -> f64 {
        match self {
            Self::Tanh => libm::tanh(z),
            Self::Sigmoid => sigmoid(z),
            Self::Silu => z * sigmoid(z),
            _ => z * normal_below(z),
        }
    }

    fn slope(self, z: f64) -> f64 {
        // From the tail, where 1 − sigmoid would round to zero.
        let bell = |z: f64| {
            let tail = sigmoid(-z.abs());
            tail * (1.0 - tail)
        };
        match self {
            Self::Tanh => 4.0 * bell(2.0 * z),
            Self::Sigmoid => bell(z),
            Self::Silu => sigmoid(z) + z * bell(z),
            _ => normal_below(z) + z * PEAK * libm::exp(-z * z / 2.0),
        }
    }
}

fn sigmoid(z: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-z))
}

fn normal_below(z: f64) -> f64 {
    (1.0 + libm::erf(z * FRAC_1_SQRT_2)) / 2.0
}

impl FromStr for Activation {
    type Err = NetworkError;

    fn from_str(text: &str) -> Result<Self, NetworkError> {
        let known = Self::ALL.into_iter().find(|activation| activation.name() == text);
        let shown = || text.chars().filter(|letter| !letter.is_control()).take(40).collect();
        known.ok_or_else(|| NetworkError::Activation(shown()))
    }
}

impl fmt::Display for Activation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl ToValue for Activation {
    fn to_value(&self) -> Value {
        self.message().to_value()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relu_is_off_at_zero_and_below() {
        let values = [-2.0, 0.0, 1e-300, 3.0];
        assert_eq!(values.map(|z| Activation::Relu.apply(z, 0.5)), [0.0, 0.0, 1e-300, 3.0]);
        assert_eq!(values.map(|z| Activation::Relu.chain(z, 0.5, -5.0)), [0.0, 0.0, -5.0, -5.0]);
    }

    #[test]
    fn values_are_those_of_the_tables() {
        let tables = [0.0, -0.25, -0.761594155956, 0.26894142137, -0.26894142137, -0.158655253931];
        for (activation, wanted) in Activation::ALL.into_iter().zip(tables) {
            assert!((activation.apply(-1.0_f64, 0.25) - wanted).abs() < 1e-11, "{activation}");
        }
    }

    #[test]
    fn slopes_agree_with_differences_and_stay_finite_far_out() {
        for activation in Activation::ALL {
            let at = |z: f64| (activation.apply(z, 0.25), activation.chain(z, 0.25, 1.0));
            for z in [-7.0, -0.4, 0.1, 2.5] {
                let difference = (at(z + 1e-6).0 - at(z - 1e-6).0) / 2e-6;
                assert!((difference - at(z).1).abs() < 1e-8, "{activation} at {z}");
            }
            assert!([-1e200, 1e200].map(at).iter().all(|far| (far.0 + far.1).is_finite()));
        }
    }

    #[test]
    fn names_are_read_back_and_others_refused() {
        for activation in Activation::ALL {
            assert_eq!(activation.to_string().parse(), Ok(activation));
            assert_eq!(serde_json::to_value(activation).unwrap(), activation.name());
        }
        let message = "mish".parse::<Activation>().unwrap_err().to_string();
        assert!(message.contains("mish") && message.contains("leaky-relu"), "{message}");
    }
}
