//! Least squares on the distances of the victim's boundary points from a network's boundary.

use itertools::izip;
use nalgebra::{DMatrix, DVector};

use super::gauge::{Gauge, LANES};
use crate::attack::probe::Crossing;
use crate::math::descent::{self, Damping, Problem};
use crate::network::Network;
use crate::network::tangent::Sloped;

/// Points whose derivatives are held at a time.
const BATCH: usize = 32;
/// A further bend is tried if the last has left less than this share of the cost.
const BEND_GAIN: f64 = 0.7;
/// A point's distance takes as long as so many multiplications for each parameter.
const PASS: usize = 12;

pub(super) struct Correction {
    pub points: Vec<Crossing>,
    /// Inputs at which `plus` beats `minus`. Each counts as a point while it is on the wrong side.
    pub sides: Vec<Crossing>,
    /// So many parameters move, from the first on.
    free: usize,
    /// Damping is added to the diagonal, relative to its own and to a usual entry. What the points
    /// leave open stays as it is.
    least_damping: f64,
    system: System,
    /// The largest change of a parameter in the last step.
    pub stride: f64,
    /// A point that is further off lies on a part that the network lacks. It costs no more, and does not pull.
    pub cap: f64,
    /// After a step, up to so many more take back what the curvature added to the distances. The
    /// last digits of a fit lie along a narrow, bent valley, in which straight steps must be short.
    pub bends: usize,
    /// For a smooth network, all of whose parameters move: a descent takes the cost times
    /// exp(`decay` · [`Gauge::bulk`]). That keeps a loose fit tame, and does not move an exact one.
    pub decay: f64,
    /// Multiplications so far, roughly.
    pub work: u64,
}

/// The normal equations.
#[derive(Default)]
struct System {
    gram: DMatrix<f64>,
    pull: DVector<f64>,
    /// The decay's part of the pull is `spring` times the parameters, plus `tilt`.
    spring: DVector<f64>,
    tilt: DVector<f64>,
    /// For the bends: each point that pulls, with its derivatives.
    rows: Vec<(usize, DVector<f64>)>,
}

impl Correction {
    pub fn new(points: Vec<Crossing>, free: usize, least_damping: f64) -> Self {
        let (sides, system, bends, decay, work) = Default::default();
        let (stride, cap) = (f64::INFINITY, f64::INFINITY);
        Self { points, sides, free, least_damping, system, stride, cap, bends, decay, work }
    }

    /// How far each point is from the network's boundary, as a share of its size.
    pub fn distances(&self, network: &Network) -> impl Iterator<Item = f64> {
        self.offsets(network).0.into_iter().map(f64::abs)
    }

    /// The same with their signs. The sides come last. Also gives the factor of the decay.
    fn offsets(&self, network: &Network) -> (Vec<f64>, f64) {
        let (mut gauge, mut offsets) = (Gauge::new(network), Vec::new());
        self.points.chunks(LANES).for_each(|points| offsets.extend(gauge.offsets(points)));
        for sides in self.sides.chunks(LANES) {
            offsets.extend(gauge.offsets(sides).map(|offset| offset.min(0.0)));
        }
        (offsets, if self.decay > 0.0 { libm::exp(self.decay * gauge.bulk()) } else { 1.0 })
    }

    /// See [`Gauge::bulk`].
    pub fn bulk(&self, network: &Network) -> f64 {
        let mut gauge = Gauge::new(network);
        self.points.chunks(LANES).take(BATCH / LANES).for_each(|points| _ = gauge.offsets(points));
        gauge.bulk()
    }

    pub fn worst(&self, network: &Network) -> f64 {
        self.distances(network).fold(0.0, f64::max)
    }

    /// See [`descent::descend`]. Returns the cost without the decay.
    pub fn descend(
        &mut self,
        network: &mut Network,
        damping: Damping,
        goes_on: impl FnMut(&mut Self, &mut Network, &[f64]) -> bool,
    ) -> f64 {
        let (offsets, penalty) = self.offsets(network);
        let cost = self.sum(&offsets) * penalty;
        descent::descend(self, (network, cost), damping, goes_on);
        self.cost(network)
    }

    pub fn cost(&self, network: &Network) -> f64 {
        self.sum(&self.offsets(network).0)
    }

    fn sum(&self, offsets: &[f64]) -> f64 {
        let capped = offsets.iter().map(|&off| if off.abs() > self.cap { self.cap } else { off });
        capped.map(|distance| distance * distance).sum()
    }
}

impl Problem for Correction {
    type Guess = Network;

    fn linearise(&mut self, network: &Network) {
        let parameters = self.free.min(network.shape().parameters());
        let (mut gram, mut pull) =
            (DMatrix::<f64>::zeros(parameters, parameters), DVector::zeros(parameters));
        let (mut gauge, mut indices) = (Gauge::new(network), 0..);
        let count = self.points.len() + self.sides.len();
        self.work += (count * parameters * (parameters / 2 + 2 * PASS)) as u64;
        let (mut cost, mut kept) = (0.0, Vec::new());
        for batch in self.points.chunks(BATCH).chain(self.sides.chunks(BATCH)) {
            let mut rows = Vec::new();
            let all = batch.chunks(LANES).flat_map(|points| gauge.linearised(points));
            for ((distance, row), index) in all.zip(&mut indices) {
                let is_met = index >= self.points.len() && distance >= 0.0;
                cost += if is_met { 0.0 } else { self.sum(&[distance]) };
                if !is_met && (distance.abs() <= self.cap || distance.is_nan()) {
                    pull.axpy(distance, &row.rows(0, parameters), 1.0);
                    rows.push((index, row));
                }
            }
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
            kept.extend(rows.into_iter().filter(|_| self.bends > 0));
        }
        let (mut spring, mut tilt) = (DVector::zeros(parameters), DVector::zeros(parameters));
        if self.decay > 0.0 {
            [spring, tilt] = gauge.bulk_slopes().map(|part| part * (self.decay * cost));
            gram.set_diagonal(&(gram.diagonal() + &spring));
            pull += spring.component_mul(&network.parameters()) + &tilt;
        }
        self.system = System { gram, pull, spring, tilt, rows: kept };
    }

    fn step(&mut self, network: &Network, trial: &mut Network, damping: f64) -> Option<f64> {
        let usual: f64 =
            self.points.iter().map(|point| point.at.values.norm_squared().min(1.0)).sum();
        let System { gram, pull, spring, tilt, rows } = &self.system;
        let (mut gram, damping) = (gram.clone(), damping.max(self.least_damping));
        let brakes = gram.diagonal().map(|entry| damping * (entry + usual));
        gram.set_diagonal(&(gram.diagonal() + &brakes));
        let (factor, parameters) = (gram.cholesky()?, brakes.len());
        self.work += (parameters as u64).pow(3) / 3;
        let (mut step, mut least) = (factor.solve(pull), None);
        for bend in 0..=self.bends {
            let mut moved = network.clone();
            moved.parameters_mut().zip(&step).for_each(|(value, step)| *value -= step);
            let (offsets, penalty) = self.offsets(&moved);
            let (cost, at) = (self.sum(&offsets) * penalty, moved.parameters());
            self.work += (offsets.len() * parameters * PASS) as u64;
            let gain = least.map_or(0.0, |least| cost / least);
            if gain < 1.0 {
                (*trial, self.stride, least) = (moved, step.amax(), Some(cost));
            }
            if gain > BEND_GAIN || bend == self.bends {
                break;
            }
            let mut pull = spring.component_mul(&at) + tilt - brakes.component_mul(&step);
            for (index, row) in rows.iter().filter(|row| offsets[row.0].abs() <= self.cap) {
                pull.axpy(offsets[*index], &row.rows(0, parameters), 1.0);
            }
            step += factor.solve(&pull);
        }
        least
    }
}

/// The network's margin between the labels of `point`.
pub(super) fn margin(network: &Network, point: &Crossing) -> Sloped {
    network.tangent(&point.at.values).margin((point.plus, point.minus))
}
