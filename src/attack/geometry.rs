//! Points and planes of the input space.

use itertools::Itertools;
use nalgebra::DVector;
use serde::{Serialize, Serializer};

use crate::oracle::Query;

/// An input, by the coordinates that may differ from zero. Axes ascend.
///
/// It serialises as its values alone, so a wide one is projected on a picture's plane first.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Point {
    pub axes: Vec<u32>,
    pub values: DVector<f64>,
}

impl Point {
    pub fn new(axes: &[u32], values: DVector<f64>) -> Self {
        Self { axes: axes.to_vec(), values }
    }

    pub fn dense(values: DVector<f64>) -> Self {
        Self { axes: (0..values.len() as u32).collect(), values }
    }

    /// All `width` coordinates.
    pub fn filled(&self, width: usize) -> DVector<f64> {
        let mut all = DVector::zeros(width);
        self.entries().for_each(|(axis, value)| all[axis] = value);
        all
    }

    pub fn query(&self) -> Query<'_> {
        Query::new(&self.axes, self.values.as_slice())
    }

    pub fn entries(&self) -> impl Iterator<Item = (usize, f64)> + Clone {
        self.query().entries()
    }

    /// Halfway to `other`, on the axes of both.
    pub fn midpoint(&self, other: &Self) -> Self {
        let axes: Vec<u32> = self.axes.iter().merge(&other.axes).dedup().copied().collect();
        let on =
            |point: &Self, axis| point.axes.binary_search(axis).map_or(0.0, |i| point.values[i]);
        let values = axes.iter().map(|axis| 0.5 * (on(self, axis) + on(other, axis)));
        Self { values: DVector::from_iterator(axes.len(), values), axes }
    }

    /// The product with a vector that has every coordinate.
    pub fn dot(&self, dense: &[f64]) -> f64 {
        self.entries().map(|(axis, value)| dense[axis] * value).sum()
    }
}

impl Serialize for Point {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.values.as_slice().serialize(serializer)
    }
}

/// Where `normal · x + offset` is zero. With one output, "yes" is on the positive side.
///
/// It serialises as the normal's coordinates followed by the offset.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Plane {
    pub normal: DVector<f64>,
    pub offset: f64,
}

impl Plane {
    /// Its point nearest to `at`, which has every coordinate.
    pub fn nearest(&self, at: &DVector<f64>) -> DVector<f64> {
        at - &self.normal * (self.dense_value(at) / self.normal.norm_squared())
    }

    /// The point nearest to `at` on both planes. None if they are as good as parallel.
    pub fn nearest_with(&self, other: &Self, at: &DVector<f64>) -> Option<DVector<f64>> {
        let share = self.normal.dot(&other.normal) / self.normal.norm_squared();
        let within = Self {
            normal: &other.normal - &self.normal * share,
            offset: other.offset - self.offset * share,
        };
        (within.normal.norm() > 1e-9).then(|| within.nearest(&self.nearest(at)))
    }

    pub fn value(&self, at: &Point) -> f64 {
        at.dot(self.normal.as_slice()) + self.offset
    }

    pub fn dense_value(&self, at: &DVector<f64>) -> f64 {
        self.normal.dot(at) + self.offset
    }
}

impl Serialize for Plane {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.normal.iter().chain([&self.offset]))
    }
}
