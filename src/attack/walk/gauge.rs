//! How far points are from a network's boundary: its margin there, over its slope.

use std::array::from_fn;

use nalgebra::DVector;

use crate::attack::probe::{Crossing, size};
use crate::math::lanes::Real;
use crate::network::Network;
use crate::network::labels::margin_terms;
use crate::network::packed::{Packed, Pass};

/// Points that are measured together.
pub(super) const LANES: usize = 8;
type Lanes = [f64; LANES];
/// A margin that is flatter than this counts as this steep, which keeps distances finite.
const LEAST_SLOPE: f64 = 1e-9;
/// Over this length a curve is as good as straight.
const STRAIGHT: f64 = 1e-5;
/// Where a curve levels off, margin over slope grows exponentially. So past this it counts by its logarithm.
const SOFT: f64 = 0.02;

pub(super) struct Gauge {
    model: Packed<f64>,
    pass: Pass<f64, LANES>,
    is_smooth: bool,
    /// Of the last pass: each point's margin, that margin's derivative by each input, and its slope.
    margins: Lanes,
    gradient: Vec<Lanes>,
    slopes: Lanes,
    /// Of all points so far: their number, the sum of their slopes' logarithms, and its derivatives.
    count: f64,
    steepness: f64,
    steepening: DVector<f64>,
}

impl Gauge {
    pub fn new(network: &Network) -> Self {
        let (model, zeros) = (Packed::of(network), [0.0; LANES]);
        let (pass, gradient) = (model.pass(), vec![zeros; model.widths[0]]);
        let is_smooth = model.activations.iter().any(|activation| activation.is_smooth());
        Self {
            count: 0.0,
            steepness: 0.0,
            steepening: DVector::zeros(model.parameters.len()),
            model,
            pass,
            is_smooth,
            margins: zeros,
            gradient,
            slopes: zeros,
        }
    }

    /// Each point's distance as a share of its size, and positive where its `plus` wins.
    pub fn offsets(&mut self, points: &[Crossing]) -> impl Iterator<Item = f64> + use<> {
        let units = self.enter(points);
        let offsets: Lanes = from_fn(|lane| self.soften(self.margins[lane] / units[lane]).0);
        offsets.into_iter().take(points.len())
    }

    /// The same, each with its derivatives in the order of [`Network::parameters`].
    pub fn linearised(&mut self, points: &[Crossing]) -> Vec<(f64, DVector<f64>)> {
        let (units, margins) = (self.enter(points), self.margins);
        // Shrinking the outputs must not seem to help, so they allow for the slope's change. That shows
        // a little way across a curve. Flat pieces are followed all the way to the boundary.
        let distances: Lanes = from_fn(|lane| margins[lane] / self.slopes[lane]);
        let moves = if self.is_smooth { [STRAIGHT; LANES] } else { distances };
        let (here, slopes) = (self.derivatives(), self.slopes);
        for (inputs, gradient) in self.pass.inputs[0].iter_mut().zip(&self.gradient) {
            *inputs = from_fn(|at| inputs[at] - gradient[at] * moves[at] / self.slopes[at]);
        }
        self.measure(points);
        let there = self.derivatives();
        for (sum, (a, b)) in self.steepening.iter_mut().zip(here.iter().zip(&there)) {
            *sum += (0..points.len())
                .map(|lane| (a[lane] - b[lane]) / (STRAIGHT * slopes[lane]))
                .sum::<f64>();
        }
        let linearised = |lane: usize| {
            let times = if self.is_smooth { distances[lane] / STRAIGHT } else { 1.0 };
            let (offset, pull) = self.soften(margins[lane] / units[lane]);
            let [from, to] = [1.0 - times, times].map(|share| share * pull / units[lane]);
            let row = here.iter().zip(&there).map(|(a, b)| from * a[lane] + to * b[lane]);
            (offset, DVector::from_vec(row.collect()))
        };
        (0..points.len()).map(linearised).collect()
    }

    /// What an offset counts as, and the derivative of that.
    fn soften(&self, offset: f64) -> (f64, f64) {
        match self.is_smooth {
            true => {
                (SOFT * libm::asinh(offset / SOFT), SOFT / (SOFT * SOFT + offset * offset).sqrt())
            }
            false => (offset, 1.0),
        }
    }

    /// The sum of the parameters' squares. The output layer's count as if the slope at the points
    /// were 1 in the geometric mean, since scaling the outputs moves no boundary.
    pub fn bulk(&self) -> f64 {
        let (first, factor, outputs) = self.output_bulk();
        squares(&self.model.parameters[..first]) + factor * outputs
    }

    /// After [`Gauge::linearised`] on a smooth network: half the derivatives of that, as a factor
    /// of each parameter, and a rest that comes of the slope's change.
    pub fn bulk_slopes(&self) -> [DVector<f64>; 2] {
        let (first, factor, outputs) = self.output_bulk();
        let factors = (0..self.steepening.len()).map(|at| if at < first { 1.0 } else { factor });
        [DVector::from_vec(factors.collect()), &self.steepening * (-factor * outputs / self.count)]
    }

    /// Where the output layer's parameters begin, what their squares count for, and the sum of those.
    fn output_bulk(&self) -> (usize, f64, f64) {
        let first = self.model.range(self.model.depth(), 0..0).start;
        let factor = libm::exp(-2.0 * self.steepness / self.count);
        (first, factor, squares(&self.model.parameters[first..]))
    }

    /// Measures at the points, and returns how much margin makes a distance of one size at each.
    fn enter(&mut self, points: &[Crossing]) -> Lanes {
        let at = |lane: usize| points[lane.min(points.len() - 1)].at.values.as_slice();
        for (axis, inputs) in self.pass.inputs[0].iter_mut().enumerate() {
            *inputs = from_fn(|lane| *at(lane).get(axis).unwrap_or(&1.0));
        }
        self.measure(points);
        self.count += points.len() as f64;
        self.steepness += libm::log(self.slopes[..points.len()].iter().product());
        from_fn(|lane| self.slopes[lane] * size(at(lane)))
    }

    fn measure(&mut self, points: &[Crossing]) {
        let Self { model, pass, .. } = self;
        model.forward(pass);
        pass.effects.iter_mut().for_each(|effects| effects.fill([0.0; LANES]));
        let (outputs, factors) = (&pass.values[model.depth()], &mut pass.effects[model.depth()]);
        self.margins = [0.0; LANES];
        for (lane, point) in points.iter().enumerate() {
            for (output, factor) in margin_terms(outputs.len(), (point.plus, point.minus)) {
                factors[output][lane] += factor;
                self.margins[lane] += factor * outputs[output][lane];
            }
        }
        model.backward(pass, &[]);
        let (mut squares, columns) = ([0.0; LANES], model.columns(0));
        for (axis, sum) in self.gradient.iter_mut().enumerate() {
            f64::combine(
                sum,
                model.parameters[axis..].iter().step_by(columns).zip(&pass.effects[0]),
            );
            squares = from_fn(|lane| squares[lane] + sum[lane] * sum[lane]);
        }
        self.slopes = squares.map(|square: f64| square.sqrt().max(LEAST_SLOPE));
    }

    /// Of the margins of the last pass, by each parameter.
    fn derivatives(&self) -> Vec<Lanes> {
        let mut all = Vec::with_capacity(self.model.parameters.len());
        for (effects, inputs) in self.pass.effects.iter().zip(&self.pass.inputs) {
            for input in inputs {
                all.extend(effects.iter().map(|effect| from_fn(|lane| effect[lane] * input[lane])));
            }
        }
        all
    }
}

fn squares(values: &[f64]) -> f64 {
    values.iter().map(|value| value * value).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::attack::geometry::Point;
    use crate::math::random::{self, Stream};
    use crate::network::Activation;
    use crate::network::fixtures::activated;

    #[test]
    fn derivatives_on_a_curve_agree_with_differences_far_from_the_boundary() {
        let mut rng = random::seeded(0, Stream::Audit);
        let network = activated("3-4-4-3", Activation::Gelu, 1);
        let points = [(); 5].map(|()| Point::dense(random::normals(&mut rng, 3)));
        let points = points.map(|at| Crossing { at, plus: 2, minus: 0 });
        let mut gauge = Gauge::new(&network);
        let linear = gauge.linearised(&points);
        let [factors, rest] = gauge.bulk_slopes();
        let bulk_slopes = 2.0 * (factors.component_mul(&network.parameters()) + rest);
        let is_near =
            |change: f64, slope: f64| (change / 1e-7 - slope).abs() < 1e-3 * (1.0 + slope.abs());
        for (index, &slope) in bulk_slopes.iter().enumerate() {
            let mut nudged = network.clone();
            *nudged.parameters_mut().nth(index).unwrap() += 1e-7;
            let mut moved = Gauge::new(&nudged);
            for (after, (before, row)) in moved.offsets(&points).zip(&linear) {
                assert!(is_near(after - before, row[index]), "{index}");
            }
            assert!(is_near(moved.bulk() - gauge.bulk(), slope), "{index}");
        }
    }
}
