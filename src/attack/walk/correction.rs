//! Least squares on the distances of the victim's boundary points from a network's boundary.

use itertools::izip;
use nalgebra::{DMatrix, DVector};

use crate::attack::probe::{Crossing, size};
use crate::math::descent::{self, Damping, Problem};
use crate::network::Network;
use crate::network::tangent::Sloped;

/// Points whose derivatives are held at a time.
const BATCH: usize = 32;
/// A margin that is flatter than this counts as this steep, which keeps distances finite.
const LEAST_SLOPE: f64 = 1e-9;

pub(super) struct Correction {
    pub points: Vec<Crossing>,
    /// So many parameters move, from the first on.
    free: usize,
    /// Damping is added to the diagonal, relative to its own and to a usual entry. What the points
    /// leave open stays as it is.
    least_damping: f64,
    /// The normal equations.
    gram: DMatrix<f64>,
    pull: DVector<f64>,
    /// The largest change of a parameter in the last step.
    pub stride: f64,
    /// A point that is further off lies on a part that the network lacks. It costs no more, and does not pull.
    pub cap: f64,
}

impl Correction {
    pub fn new(points: Vec<Crossing>, free: usize, least_damping: f64) -> Self {
        let (gram, pull) = Default::default();
        Self { points, free, least_damping, gram, pull, stride: f64::INFINITY, cap: f64::INFINITY }
    }

    /// How far each point is from the network's boundary, as a share of its size.
    pub fn distances(&self, network: &Network) -> impl Iterator<Item = f64> {
        self.points.iter().map(|point| {
            let margin = margin(network, point);
            margin.value.abs() / unit(point, margin.gradient())
        })
    }

    pub fn worst(&self, network: &Network) -> f64 {
        self.distances(network).fold(0.0, f64::max)
    }

    /// See [`descent::descend`].
    pub fn descend(
        &mut self,
        network: &mut Network,
        damping: Damping,
        goes_on: impl FnMut(&mut Self, &mut Network, &[f64]) -> bool,
    ) -> f64 {
        let cost = self.cost(network);
        descent::descend(self, (network, cost), damping, goes_on)
    }

    pub fn cost(&self, network: &Network) -> f64 {
        let capped = self.distances(network).map(|off| if off > self.cap { self.cap } else { off });
        capped.map(|distance| distance * distance).sum()
    }
}

impl Problem for Correction {
    type Guess = Network;

    fn linearise(&mut self, network: &Network) {
        let parameters = self.free.min(network.shape().parameters());
        let (mut gram, mut pull) =
            (DMatrix::<f64>::zeros(parameters, parameters), DVector::zeros(parameters));
        for batch in self.points.chunks(BATCH) {
            let mut rows: Vec<_> = batch.iter().map(|point| linearised(network, point)).collect();
            rows.retain(|(distance, _)| distance.abs() <= self.cap || distance.is_nan());
            rows.iter()
                .for_each(|(distance, row)| pull.axpy(*distance, &row.rows(0, parameters), 1.0));
            // Only the lower triangle is read, and a neuron that is off adds nothing.
            for (index, column) in gram.as_mut_slice().chunks_exact_mut(parameters).enumerate() {
                let rows = rows.iter().map(|(_, row)| &row.as_slice()[index..parameters]);
                let rows: Vec<_> = rows.filter(|row| row[0] != 0.0).collect();
                // Four at a time, since loading and storing the sums costs more than the products.
                let (fours, rest) = rows.as_chunks();
                for [a, b, c, d] in fours {
                    for (sum, p, q, r, s) in izip!(&mut column[index..], *a, *b, *c, *d) {
                        *sum = *sum + a[0] * p + b[0] * q + c[0] * r + d[0] * s;
                    }
                }
                for row in rest {
                    izip!(&mut column[index..], *row)
                        .for_each(|(sum, value)| *sum += row[0] * value);
                }
            }
        }
        (self.gram, self.pull) = (gram, pull);
    }

    fn step(&mut self, network: &Network, trial: &mut Network, damping: f64) -> Option<f64> {
        let usual: f64 =
            self.points.iter().map(|point| point.at.values.norm_squared().min(1.0)).sum();
        let (mut gram, damping) = (self.gram.clone(), damping.max(self.least_damping));
        gram.set_diagonal(&gram.diagonal().map(|entry| entry + damping * (entry + usual)));
        let step = gram.cholesky()?.solve(&self.pull);
        (*trial, self.stride) = (network.clone(), step.amax());
        trial.parameters_mut().zip(&step).for_each(|(value, step)| *value -= step);
        Some(self.cost(trial))
    }
}

/// The network's margin between the labels of `point`.
pub(super) fn margin(network: &Network, point: &Crossing) -> Sloped {
    network.tangent(&point.at.values).margin((point.plus, point.minus))
}

/// How much margin makes a distance of one size.
fn unit(point: &Crossing, gradient: &DVector<f64>) -> f64 {
    (gradient.norm() * size(point.at.values.as_slice())).max(LEAST_SLOPE)
}

/// The point's distance with a sign, and the derivatives of that by the parameters.
fn linearised(network: &Network, point: &Crossing) -> (f64, DVector<f64>) {
    let here = margin(network, point);
    let (distance, gradient) = (here.value, here.gradient());
    // Taken on the network's own boundary: anywhere else, shrinking the outputs seems to help.
    let at = &point.at.values
        - gradient * (distance / gradient.norm_squared().max(LEAST_SLOPE * LEAST_SLOPE));
    let (tangent, unit) = (network.tangent(&at), unit(point, gradient));
    (distance / unit, tangent.by_parameters(&tangent.margin((point.plus, point.minus))) / unit)
}
