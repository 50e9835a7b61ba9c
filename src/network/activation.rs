//! What a hidden neuron does to its weighted sum. Every pass through a network asks here.

/// The function that follows a hidden layer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Activation {
    /// max(z, 0).
    #[default]
    Relu,
}

impl Activation {
    /// What a neuron gives for the weighted sum `value`.
    #[inline]
    pub fn apply<T: Copy + Default + PartialOrd>(self, value: T) -> T {
        match self {
            Self::Relu => self.chain(value, value),
        }
    }

    /// `factor` times the slope at `value`: one link of the chain rule.
    #[inline]
    pub fn chain<T: Copy + Default + PartialOrd>(self, value: T, factor: T) -> T {
        match self {
            Self::Relu if self.is_on(value) => factor,
            Self::Relu => T::default(),
        }
    }

    /// Whether the neuron gives anything but zero. A pass may skip one that does not.
    #[inline]
    pub fn is_on<T: Copy + Default + PartialOrd>(self, value: T) -> bool {
        match self {
            Self::Relu => value > T::default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relu_is_off_at_zero_and_below() {
        let values = [-2.0, 0.0, 1e-300, 3.0];
        assert_eq!(values.map(|z| Activation::Relu.apply(z)), [0.0, 0.0, 1e-300, 3.0]);
        assert_eq!(values.map(|z| Activation::Relu.chain(z, -5.0)), [0.0, 0.0, -5.0, -5.0]);
        assert_eq!(values.map(|z| Activation::Relu.is_on(z)), [false, false, true, true]);
    }
}
