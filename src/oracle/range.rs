//! Where a victim's inputs live, and the change of variables that brings them round the origin.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use nalgebra::DVector;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{Oracle, Query};
use crate::math::random::Rng;
use crate::network::{Label, Network};
use crate::text::{Message, say};

/// Standard coordinates run from minus this to this, as standardised data does.
pub(crate) const HALF_WIDTH: f64 = 3.0;
/// With more inputs, a range that holds zero keeps it as its origin, so queries stay sparse.
const MOST_CENTRED: usize = 64;
/// Ends are no larger than this, and intervals no narrower than its inverse.
const LARGEST: f64 = 1e15;
/// An interval must be this share of its ends wide, or f64 has too few numbers in it to bisect.
const NARROWEST: f64 = 1e-6;

/// Where the inputs live: one interval for all of them, or one each.
///
/// ```
/// use hardlabel::InputRange;
///
/// let range: InputRange = "140:200, 40:110".parse()?;
/// assert_eq!(range, InputRange::new(&[[140.0, 200.0], [40.0, 110.0]])?);
/// assert!(range.check(2).is_ok() && range.check(3).is_err());
/// # Ok::<(), hardlabel::RangeError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(try_from = "Vec<[f64; 2]>")]
pub struct InputRange(Vec<[f64; 2]>);

/// Why some intervals are no range.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
#[error("{}", self.message())]
pub enum RangeError {
    Unreadable(String),
    Empty,
    Order(f64, f64),
    TooLarge(f64),
    TooNarrow(f64, f64),
    Count { intervals: usize, inputs: usize },
    Outside,
}

impl RangeError {
    /// The cause, in no language yet.
    pub fn message(&self) -> Message {
        match self {
            Self::Unreadable(text) => say!("range.unreadable", text),
            Self::Empty => say!("range.empty"),
            Self::Order(low, high) => say!("range.order", low, high),
            Self::TooLarge(end) => {
                say!("range.too-large", limit = format!("{LARGEST:e}"), end = format!("{end:e}"))
            }
            Self::TooNarrow(low, high) => say!("range.too-narrow", low, high),
            Self::Count { intervals, inputs } => say!("range.count", intervals, inputs),
            Self::Outside => say!("range.outside"),
        }
    }
}

impl InputRange {
    /// From `[low, high]` pairs.
    pub fn new(intervals: &[[f64; 2]]) -> Result<Self, RangeError> {
        for &[low, high] in intervals {
            if let Some(end) = [low, high].into_iter().find(|e| e.is_nan() || e.abs() > LARGEST) {
                return Err(RangeError::TooLarge(end));
            } else if low >= high {
                return Err(RangeError::Order(low, high));
            } else if high - low < (NARROWEST * low.abs().max(high.abs())).max(1.0 / LARGEST) {
                return Err(RangeError::TooNarrow(low, high));
            }
        }
        if intervals.is_empty() { Err(RangeError::Empty) } else { Ok(Self(intervals.to_vec())) }
    }

    /// Three standard deviations round each mean, from `(mean, deviation)` as a scaler has them.
    /// The ends are rounded outwards to numbers that a person would type.
    pub(crate) fn around(data: impl Iterator<Item = (f64, f64)>) -> Result<Self, RangeError> {
        let interval = |(mean, deviation): (f64, f64)| {
            let half = (HALF_WIDTH * deviation.abs()).max(NARROWEST * mean.abs());
            let power = libm::floor(libm::log10(half)) - 1.0;
            // Dividing by a whole number gives the f64 that its decimal reads as.
            let (up, down) = (libm::exp10(power.max(0.0)), libm::exp10((-power).max(0.0)));
            let steps = |end: f64| end * down / up;
            let ends = [libm::floor(steps(mean - half)), libm::ceil(steps(mean + half))];
            ends.map(|steps| steps * up / down + 0.0)
        };
        let intervals: Vec<_> = data.map(interval).collect();
        let count = if intervals.iter().all_equal() { 1 } else { intervals.len() };
        Self::new(&intervals[..count.min(intervals.len())])
    }

    /// The `[low, high]` pairs.
    pub fn intervals(&self) -> &[[f64; 2]] {
        &self.0
    }

    /// Whether it fits a network with this many inputs.
    pub fn check(&self, inputs: usize) -> Result<(), RangeError> {
        match self.0.len() {
            intervals if intervals == 1 || intervals == inputs => Ok(()),
            intervals => Err(RangeError::Count { intervals, inputs }),
        }
    }

    /// The interval of one input.
    pub(crate) fn interval(&self, axis: usize) -> [f64; 2] {
        self.0[if self.0.len() == 1 { 0 } else { axis }]
    }

    /// Whether a query lies in it, with the zeros that the query leaves out.
    pub(crate) fn holds(&self, query: Query<'_>) -> bool {
        let has = |[low, high]: [f64; 2], value: f64| (low..=high).contains(&value);
        let is_given = |axis: usize| self.0.len() == 1 || query.axes().contains(&(axis as u32));
        query.entries().all(|(axis, value)| has(self.interval(axis), value))
            && (0..self.0.len()).all(|axis| has(self.0[axis], 0.0) || is_given(axis))
    }

    /// The standard coordinates of a network with this many inputs.
    pub(crate) fn units(&self, inputs: usize) -> Result<Units, RangeError> {
        let holds_zero = self.0.iter().all(|&[low, high]| (low..=high).contains(&0.0));
        self.units_from(inputs, inputs > MOST_CENTRED && holds_zero)
    }

    /// The same with their origin in the middle, however many inputs there are.
    pub(crate) fn centred_units(&self, inputs: usize) -> Result<Units, RangeError> {
        self.units_from(inputs, false)
    }

    fn units_from(&self, inputs: usize, keeps_zero: bool) -> Result<Units, RangeError> {
        self.check(inputs)?;
        let ends = |axis: usize| self.interval(axis);
        let origin = DVector::from_fn(inputs, |axis, _| match ends(axis) {
            _ if keeps_zero => 0.0,
            [low, high] => 0.5 * (low + high),
        });
        let width = |axis: usize, _| (ends(axis)[1] - ends(axis)[0]) / (2.0 * HALF_WIDTH);
        let unit = DVector::from_fn(inputs, width);
        let bounds = |axis: usize| ends(axis).map(|end| (end - origin[axis]) / unit[axis]);
        Ok(Units { bounds: (0..inputs).map(bounds).collect(), origin, unit })
    }
}

impl TryFrom<Vec<[f64; 2]>> for InputRange {
    type Error = RangeError;

    fn try_from(intervals: Vec<[f64; 2]>) -> Result<Self, RangeError> {
        Self::new(&intervals)
    }
}

impl FromStr for InputRange {
    type Err = RangeError;

    /// Reads `LOW:HIGH`, or several with commas between them.
    fn from_str(text: &str) -> Result<Self, RangeError> {
        let number = |text: &str| text.trim().replace(['−', '–'], "-").parse::<f64>().ok();
        let interval = |part: &str| {
            let ends = part.split_once(':').and_then(|(a, b)| Some([number(a)?, number(b)?]));
            ends.ok_or_else(|| RangeError::Unreadable(part.trim().chars().take(40).collect()))
        };
        Self::new(&text.split(',').map(interval).collect::<Result<Vec<_>, _>>()?)
    }
}

impl fmt::Display for InputRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.iter().map(|[low, high]| format!("{low}:{high}")).join(","))
    }
}

/// Standard coordinates u, in which an input is `origin + unit · u` and each interval is 6 wide.
#[derive(Clone, Debug)]
pub(crate) struct Units {
    pub origin: DVector<f64>,
    pub unit: DVector<f64>,
    /// The range in those coordinates.
    pub bounds: Vec<[f64; 2]>,
}

impl Units {
    pub fn input(&self, standard: &DVector<f64>) -> DVector<f64> {
        standard.component_mul(&self.unit) + &self.origin
    }

    /// One input's `[origin, unit]`.
    pub fn axis(&self, input: usize) -> [f64; 2] {
        [self.origin[input], self.unit[input]]
    }

    /// Undoes [`Units::input`].
    pub fn standard(&self, input: Query<'_>) -> DVector<f64> {
        let mut offset = -&self.origin;
        input.entries().for_each(|(axis, value)| offset[axis] += value);
        offset.component_div(&self.unit)
    }

    pub fn holds(&self, standard: &DVector<f64>) -> bool {
        standard.iter().zip(&self.bounds).all(|(value, [low, high])| (low..=high).contains(&value))
    }

    /// An oracle's `domain` in these coordinates, less what rounding could carry past its walls.
    pub fn walls(&self, domain: &InputRange) -> Vec<[f64; 2]> {
        let walls = |(axis, (origin, unit)): (usize, (&f64, &f64))| {
            let [low, high] = domain.interval(axis);
            let rounding = 4.0 * f64::EPSILON * (origin.abs() + low.abs().max(high.abs()));
            [low + rounding, high - rounding].map(|wall| (wall - origin) / unit)
        };
        self.origin.iter().zip(&self.unit).enumerate().map(walls).collect()
    }

    /// The same coordinates, with only that part of the range which lies in `domain`.
    pub fn within(mut self, domain: Option<&InputRange>) -> Result<Self, RangeError> {
        let walls = domain.map_or(Vec::new(), |domain| self.walls(domain));
        for ([low, high], [least, most]) in self.bounds.iter_mut().zip(walls) {
            (*low, *high) = (low.max(least), high.min(most));
        }
        let is_left = self.bounds.iter().all(|[low, high]| low < high);
        is_left.then_some(self).ok_or(RangeError::Outside)
    }

    /// A uniform input of the range.
    pub fn draw(&self, rng: &mut Rng) -> DVector<f64> {
        let standard = self.bounds.iter().map(|&[low, high]| rng.random_range(low..=high));
        self.input(&DVector::from_iterator(self.bounds.len(), standard))
    }

    /// A network of the inputs, as one of the standard coordinates.
    pub fn standardise(&self, network: &Network) -> Network {
        let mut network = network.clone();
        let first = &mut network.layers[0];
        first.bias = first.apply(&self.origin);
        first.weight.column_iter_mut().zip(&self.unit).for_each(|(mut column, &u)| column *= u);
        network
    }

    /// Undoes [`Units::standardise`].
    pub fn restore(&self, mut network: Network) -> Network {
        let first = &mut network.layers[0];
        first.weight.column_iter_mut().zip(&self.unit).for_each(|(mut column, &u)| column /= u);
        first.bias -= &first.weight * &self.origin;
        network
    }

    /// `oracle`, asked in standard coordinates.
    pub fn oracle<'a>(&self, oracle: &'a mut dyn Oracle) -> impl Oracle + use<'a> {
        Standardised(Converter::new(self.clone()), oracle)
    }
}

/// Turns queries in standard coordinates into inputs, without allocating.
pub(crate) struct Converter {
    pub units: Units,
    is_sparse: bool,
    axes: Vec<u32>,
    values: Vec<f64>,
}

impl Converter {
    pub fn new(units: Units) -> Self {
        let (is_sparse, axes) = (units.origin.amax() == 0.0, 0..units.origin.len() as u32);
        Self { units, is_sparse, axes: axes.collect(), values: Vec::new() }
    }

    pub fn input<'a>(&'a mut self, query: Query<'a>) -> Query<'a> {
        let Units { origin, unit, .. } = &self.units;
        self.values.clear();
        if self.is_sparse {
            self.values.extend(query.entries().map(|(axis, value)| unit[axis] * value));
            return Query::new(query.axes(), &self.values);
        }
        self.values.extend_from_slice(origin.as_slice());
        query.entries().for_each(|(axis, value)| self.values[axis] += unit[axis] * value);
        Query::new(&self.axes, &self.values)
    }
}

struct Standardised<'a>(Converter, &'a mut dyn Oracle);

impl Oracle for Standardised<'_> {
    fn label(&mut self, query: Query<'_>) -> Label {
        self.1.label(self.0.input(query))
    }

    fn domain(&self) -> Option<InputRange> {
        self.1.domain().map(|domain| InputRange(self.0.units.walls(&domain)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_people_type_and_names_what_is_wrong() {
        for text in ["-1.5:2,0:1e3", " −1.5 : 2 , 0 : 1000 "] {
            assert_eq!(text.parse::<InputRange>().unwrap().to_string(), "-1.5:2,0:1000");
        }
        for (text, cause) in [
            ("", "LOW:HIGH"),
            ("0-255", "LOW:HIGH"),
            ("1,5:2,5", "commas only"),
            ("1,000:2,000", "commas only"),
            ("3:3", "lower number"),
            ("NaN:1", "must lie within"),
            ("0:inf", "must lie within"),
            ("1e9:1000000001", "too narrow"),
        ] {
            let message = text.parse::<InputRange>().unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }

    #[test]
    fn a_scaler_gives_round_numbers() {
        let range = InputRange::around([(170.3, 9.7), (0.0123, 0.0011)].into_iter()).unwrap();
        assert_eq!(range.to_string(), "141:200,0.009:0.0156");
    }

    #[test]
    fn wide_queries_stay_sparse_if_the_range_holds_zero() {
        struct Width;
        impl Oracle for Width {
            fn label(&mut self, query: Query<'_>) -> Label {
                query.entries().count()
            }
        }
        let widths = ["0:255", "1:255"].map(|text| {
            let units = text.parse::<InputRange>().unwrap().units(784).unwrap();
            units.oracle(&mut Width).label(Query::new(&[3, 9], &[1.0, 2.0]))
        });
        assert_eq!(widths, [2, 784]);
    }
}
