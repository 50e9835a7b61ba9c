//! Drawing inputs, and finding a copy's own boundary between them. None of this takes a query.

use nalgebra::DVector;
use rand::RngExt;

use crate::attack::geometry::Point;
use crate::math::random::{self, Rng};
use crate::network::{Forward, Label};

/// Inputs are drawn in pools of this many, and segments join two inputs of one pool.
pub(crate) const POOL: usize = 48;

/// A sparse input leaves the origin on this many axes.
pub(crate) const SPARSE_AXES: usize = 32;

/// An answer that a copy gets wrong further out than this, where only the rarest test inputs lie,
/// bounds the claim. A nearer one refutes it.
pub(crate) const LEAST_REACH: f64 = 64.0;

/// No usual scale is above this power of two.
const LARGEST_POWER: f64 = 7.0;

/// The scale of a pool's input number `index`: mostly 1/3 to 11, and for a few 1/64 to 128.
pub(crate) fn scale(rng: &mut Rng, index: usize) -> f64 {
    let (low, high) = if index % 6 == 5 { (-6.0, LARGEST_POWER) } else { (-1.5, 3.5) };
    random::scale(rng, low, high)
}

/// Where random inputs are drawn.
#[derive(Clone, Copy)]
pub(crate) enum Inputs<'a> {
    /// Gaussian at several scales, and within this reach.
    Gaussian(f64),
    /// Gaussian at scales far above those, and within this reach.
    Far(f64),
    /// Uniform, between these bounds for each input.
    Uniform(&'a [[f64; 2]]),
}

impl Inputs<'_> {
    /// A pool's input number `index`, which leaves the origin on `axes` of all `width`.
    pub fn draw(self, rng: &mut Rng, axes: &[u32], width: usize, index: usize) -> Point {
        let values = match self {
            Self::Gaussian(reach) => {
                // A few inputs are scaled up to stand for all. No draw lies seven deviations out.
                let gain = (width as f64 / axes.len() as f64).sqrt();
                gain * scale(rng, index).min(reach / 7.0) * random::normals(rng, axes.len())
            }
            Self::Far(reach) => {
                random::scale(rng, LARGEST_POWER, libm::log2(reach / 7.0))
                    * random::normals(rng, axes.len())
            }
            Self::Uniform(bounds) => DVector::from_fn(axes.len(), |slot, _| {
                let [low, high] = bounds[axes[slot] as usize];
                rng.random_range(low..=high)
            }),
        };
        Point::new(axes, values)
    }

    pub fn holds(self, mut entries: impl Iterator<Item = (usize, f64)>) -> bool {
        entries.all(|(axis, value)| match self {
            Self::Gaussian(reach) | Self::Far(reach) => value.abs() <= reach,
            Self::Uniform(bounds) => (bounds[axis][0]..=bounds[axis][1]).contains(&value),
        })
    }
}

/// A copy whose label depends on a few values that are linear in the input, so that bisecting a
/// segment costs nothing per coordinate.
pub(crate) trait Labeller {
    fn linear(&mut self, at: &Point) -> Vec<f64>;

    fn label_of(&mut self, linear: &[f64]) -> Label;

    /// The share of a segment at which `label` ends, to within `width`.
    fn crossing(&mut self, from: &[f64], to: &[f64], label: Label, width: f64) -> f64;

    fn label_at(&mut self, at: &Point) -> Label {
        let linear = self.linear(at);
        self.label_of(&linear)
    }
}

impl Labeller for Forward<'_> {
    fn linear(&mut self, at: &Point) -> Vec<f64> {
        self.first(at.entries()).to_vec()
    }

    fn label_of(&mut self, linear: &[f64]) -> Label {
        self.label_from(linear.iter().copied())
    }

    fn crossing(&mut self, from: &[f64], to: &[f64], label: Label, width: f64) -> f64 {
        let between = |share: f64| from.iter().zip(to).map(move |(a, b)| a + share * (b - a));
        crate::math::linalg::bisect(width, |share| self.label_from(between(share)) == label)
    }

    fn label_at(&mut self, at: &Point) -> Label {
        self.label(at.entries())
    }
}

/// An input with the copy's label.
pub(crate) struct Sample {
    pub at: Point,
    pub label: Label,
    linear: Vec<f64>,
}

/// Inputs on the same axes.
pub(crate) struct Pool(pub Vec<Sample>);

/// A point of the copy's boundary, and the segment that crossed it there.
pub(crate) struct Cut {
    pub at: Point,
    pub segment: DVector<f64>,
}

impl Pool {
    pub fn new(copy: &mut impl Labeller, points: impl IntoIterator<Item = Point>) -> Self {
        let sample = |at| {
            let linear = copy.linear(&at);
            Sample { label: copy.label_of(&linear), at, linear }
        };
        Self(points.into_iter().map(sample).collect())
    }

    /// The boundary on a random segment, to within `width` of it. None if the pool has one label.
    pub fn cut(&self, copy: &mut impl Labeller, rng: &mut Rng, width: f64) -> Option<Cut> {
        let from = random::choose(rng, &self.0)?;
        let others: Vec<_> = self.0.iter().filter(|other| other.label != from.label).collect();
        let to = random::choose(rng, &others)?;
        let share = copy.crossing(&from.linear, &to.linear, from.label, width);
        let segment = &to.at.values - &from.at.values;
        Some(Cut { at: Point::new(&from.at.axes, &from.at.values + &segment * share), segment })
    }
}

impl Cut {
    /// The inputs this share of the segment before and after the boundary.
    pub fn pair(&self, share: f64) -> [Point; 2] {
        [-share, share].map(|t| Point::new(&self.at.axes, &self.at.values + &self.segment * t))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Stream;
    use crate::network::Network;

    #[test]
    fn pairs_straddle_the_boundary_and_stay_in_the_range() {
        let mut rng = random::seeded(0, Stream::Attack);
        let network = Network::random(&"3-6-4".parse().unwrap(), 0);
        let (mut copy, bounds) = (Forward::new(&network), [[-3.0, 3.0], [0.0, 6.0], [-1.0, 5.0]]);
        for inputs in [Inputs::Gaussian(20.0), Inputs::Uniform(&bounds)] {
            let pool = (0..POOL).map(|index| inputs.draw(&mut rng, &[0, 1, 2], 3, index));
            let pool = Pool::new(&mut copy, pool);
            for _ in 0..100 {
                let [a, b] = pool.cut(&mut copy, &mut rng, 1e-9).unwrap().pair(1e-8);
                assert_ne!(copy.label_at(&a), copy.label_at(&b));
                assert!(inputs.holds(a.entries()) && (a.values - b.values).amax() < 1e-6);
            }
        }
    }

    #[test]
    fn a_pool_of_one_label_has_no_cut() {
        let network = Network::constant(&"2-2-1".parse().unwrap(), 1);
        let (mut copy, mut rng) = (Forward::new(&network), random::seeded(0, Stream::Attack));
        let pool = Pool::new(&mut copy, [1.0, -9.0].map(|x| Point::dense(DVector::repeat(2, x))));
        assert!(pool.cut(&mut copy, &mut rng, 1e-9).is_none());
    }
}
