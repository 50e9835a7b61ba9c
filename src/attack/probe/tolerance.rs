//! Every length that depends on the precision. All are relative to a point's [`size`].

use crate::text::{Message, say};

/// 1 + the largest coordinate: rounding grows with the coordinates, but the biases keep it from
/// vanishing at the origin.
pub(crate) fn size(values: &[f64]) -> f64 {
    1.0 + values.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()))
}

/// How far rounding can move the boundary of an f64 network: 2⁻⁵² times a few thousand for long
/// sums, and for pieces whose slope is a small difference of large terms.
const ROUNDING: f64 = 1e-12;
/// The roughest pieces stray this many times as far as the usual one that was looked at.
const ROUGHEST: f64 = 24.0;
/// The band that a claim leaves open is this many times the noise, which gives the copy's own error
/// some room. A few spots can make float32 look smoother than it is, hence the narrowest. Too many
/// inputs would lie in a band past the widest to call that a copy.
const BAND: f64 = 4.0;
const NARROWEST_BAND: f64 = 1.6e-5;
const WIDEST_BAND: f64 = 3e-3;
const LONGEST_SHORT_STRIDE: f64 = 0.1;

/// No stride is longer than this share of the point's size: beyond it, rounding grows as fast as
/// the stride does.
pub(crate) const LONGEST_STRIDE: f64 = 0.5;
/// A vector of about unit length is as good as zero below this: its direction is mostly rounding.
pub(crate) const NEGLIGIBLE: f64 = 1e-9;
/// A difference counts once it is this many times its estimated error.
pub(crate) const BEYOND_ERROR: f64 = 10.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tolerance {
    precision: f64,
    /// How far rounding moves this victim's boundary.
    noise: f64,
    /// How many times narrower than the precision brackets get.
    zeal: f64,
}

impl Tolerance {
    pub fn new(precision: f64) -> Self {
        // Half a unit in the last place: a narrower bracket would repeat its queries.
        Self { precision: precision.max(f64::EPSILON / 2.0), noise: ROUNDING, zeal: 1.0 }
    }

    /// For a victim whose boundary was seen to stray by `stray` from a straight line. Other pieces
    /// stray more than those that were looked at, and bisecting below it finds nothing.
    pub fn with_noise(self, stray: f64) -> Self {
        match stray > self.slack() {
            true => {
                Self { precision: self.precision.max(stray / 4.0), noise: ROUGHEST * stray, ..self }
            }
            false => self,
        }
    }

    /// For one whose answers are known to be right beyond `blur` of the boundary. That is a bound
    /// and no sample, so it needs less room than a stray does.
    pub fn with_blur(self, blur: f64) -> Self {
        self.with_noise(blur / 4.0)
    }

    /// Whether the boundary is known less well than verification looks at it.
    pub fn is_blurred(self) -> bool {
        self.slack() > 1e-8
    }

    /// Whether that is the victim's doing, and not the precision's.
    pub fn is_rough(self) -> bool {
        self.is_blurred() && self.noise > ROUNDING
    }

    /// How far from a rough boundary, to either side, a copy's labels can be vouched for. It has one
    /// digit. None if the boundary is not rough, or too rough for any claim.
    pub fn band(self) -> Option<f64> {
        let width = (BAND * self.noise).max(NARROWEST_BAND);
        let power = libm::exp10(-libm::floor(libm::log10(width)));
        Some(libm::ceil(width * power) / power)
            .filter(|&band| self.is_rough() && band <= WIDEST_BAND)
    }

    /// Whether it is too blurred for any copy to pass a test.
    pub fn is_hopeless(self) -> bool {
        self.is_blurred() && self.band().is_none()
    }

    /// A sentence on why it is blurred.
    pub fn blur(self) -> Message {
        match self.is_rough() {
            true => say!("stop.rough", roughness = format!("{:.0e}", self.noise / ROUGHEST)),
            false => say!("stop.coarse", precision = format!("{:e}", self.precision)),
        }
    }

    /// The width at which bisection stops.
    pub fn bracket(self) -> f64 {
        (self.precision / self.zeal).max(f64::EPSILON / 2.0)
    }

    /// For points that were not bisected themselves, but derived from some that were.
    pub fn coarser(self, factor: f64) -> Self {
        Self {
            precision: (self.precision * factor).min(self.precision.max(1e-6)),
            zeal: 1.0,
            ..self
        }
    }

    /// Brackets narrower by `gain`, unless the victim is too rough for that to find anything.
    pub fn finer(self, gain: f64) -> Self {
        Self { zeal: if self.noise > ROUNDING { 1.0 } else { gain.max(1.0) }, ..self }
    }

    /// A measured boundary point is no further than this from the true boundary.
    pub fn slack(self) -> f64 {
        1.5 * self.precision + self.noise
    }

    /// Halfway in bits between the slack and 1: long enough to measure a slope roughly, and short
    /// enough to stay on one piece.
    pub fn short(self) -> f64 {
        self.slack().sqrt()
    }

    /// The same as a stride, which at a coarse precision must still fit on a usual piece.
    pub fn short_stride(self) -> f64 {
        self.short().min(LONGEST_SHORT_STRIDE)
    }
}
