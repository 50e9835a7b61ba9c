//! What a fitted network has to satisfy.
//!
//! Points are unit vectors (x, t) that stand for the input `centre + scale · frame · x / t`.
//! A ReLU network is linear along each of them, so far and near parts of the boundary weigh alike.

use nalgebra::{DMatrix, DVector};

use crate::math::linalg::median;
use crate::network::{Label, Network};

/// No hinge asks for more than this, so that points far from the boundary soon let go.
const WIDEST_MARGIN: f64 = 0.1;
/// The least slope of f across the boundary. It sets how much f counts beside the corners.
const SLOPE: f64 = 0.45;
/// Keeps corners that lie in a row from flattening the frame: its axes differ 14 times at most.
const ROUNDNESS: f64 = 0.005;
/// The fit's unit is this many times the corners' usual distance from their centre.
const UNIT: f64 = 1.5;
/// A fact is fine if its edge is shorter than the usual one, or than so many times its distance
/// from the boundary. None counts as finer than the finest.
const USUAL_EDGE: f64 = 0.2;
const EDGE_PER_DISTANCE: f64 = 4.0;
const FINEST: f64 = 300.0;
/// So many times as far out as the farthest fact is well beyond them all.
const BEYOND: f64 = 4.0;
/// An edge ends this share short of its corners, whose places are known less well than its line.
const INSET: f64 = 1e-3;
/// So few corners say too little of how the boundary spreads.
const FEW_CORNERS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Demand {
    /// The point is on the boundary between these labels.
    Tie(Label, Label),
    /// The point has this label, by at least this margin.
    Lead(Label, f64),
    /// Some neuron switches here.
    Corner,
}

#[derive(Clone)]
pub(in crate::attack::walk) struct Evidence {
    centre: DVector<f64>,
    scale: f64,
    /// It keeps areas, and comes with its inverse.
    frame: [DMatrix<f64>; 2],
    /// First-layer neurons that are known up to their sign, as unit rows.
    pub(super) neurons: Vec<DVector<f64>>,
    pub(super) facts: Vec<(DVector<f64>, Demand)>,
    /// The facts at the ends of each edge, and the labels to its left and right.
    pub(super) edges: Vec<([usize; 2], (Label, Label))>,
}

impl Evidence {
    /// Centred on the corners, which are what tells networks apart.
    pub fn new(width: usize, corners: &[DVector<f64>]) -> Self {
        let middle = |axis: usize| median(corners.iter().map(|corner| corner[axis]));
        let centre = DVector::from_fn(width, |axis, _| middle(axis).unwrap_or(0.0));
        let spread = median(corners.iter().map(|corner| (corner - &centre).norm()));
        let scale = (UNIT * spread.unwrap_or(0.0)).max(1.0);
        let frame = frame(width, corners.iter().map(|corner| (corner - &centre) / scale));
        let mut evidence = Self {
            centre,
            scale,
            frame,
            neurons: Vec::new(),
            facts: Vec::new(),
            edges: Vec::new(),
        };
        corners.iter().for_each(|corner| evidence.corner(corner));
        evidence
    }

    /// One more corner, which leaves the centre where it is. Corners come before other facts.
    pub fn corner(&mut self, at: &DVector<f64>) {
        debug_assert_eq!(self.corners().count(), self.facts.len());
        self.facts.push((self.unit(at), Demand::Corner));
    }

    pub(super) fn width(&self) -> usize {
        self.centre.len()
    }

    pub(super) fn corners(&self) -> impl Iterator<Item = &DVector<f64>> {
        self.facts.iter().filter(|fact| matches!(fact.1, Demand::Corner)).map(|fact| &fact.0)
    }

    /// Per fact, how many times finer than usual its margin or its shortest edge is.
    pub(super) fn fineness(&self) -> impl Iterator<Item = f64> {
        let ends = self.edges.iter().map(|edge| edge.0.map(|end| &self.facts[end].0));
        self.facts.iter().map(move |(point, demand)| {
            let size = match demand {
                Demand::Lead(_, margin) => EDGE_PER_DISTANCE * margin / SLOPE,
                _ => {
                    let own = ends.clone().filter(|ends| ends.contains(&point));
                    own.map(|[from, to]| from.metric_distance(to)).fold(1.0, f64::min)
                }
            };
            (USUAL_EDGE / size).clamp(1.0, FINEST)
        })
    }

    /// A bound on |x| / t that is well beyond every fact.
    pub(super) fn radius(&self) -> f64 {
        let least = self.facts.iter().fold(1.0, |least, fact| fact.0[self.width()].min(least));
        BEYOND / least
    }

    fn unit(&self, at: &DVector<f64>) -> DVector<f64> {
        (&self.frame[1] * (at - &self.centre) / self.scale).push(1.0).normalize()
    }

    /// The point that lies `share` of the way from `from` to `to` as the fit sees it, and the
    /// length that a unit has there.
    pub fn between(
        &self,
        from: &DVector<f64>,
        to: &DVector<f64>,
        share: f64,
    ) -> (DVector<f64>, f64) {
        let [a, b] = [from, to].map(|end| self.unit(end)[self.width()]);
        let at = from + (to - from) * (share * b / ((1.0 - share) * a + share * b));
        let unit = self.scale / self.unit(&at)[self.width()];
        (at, unit)
    }

    /// The segment is boundary between the two labels, and no neuron switches inside it.
    pub fn edge(&mut self, from: &DVector<f64>, to: &DVector<f64>, labels: (Label, Label)) {
        let [from, to] = [INSET, 1.0 - INSET].map(|share| self.between(from, to, share).0);
        self.whole_edge(&from, &to, labels);
    }

    /// As [`Evidence::edge`], for ends that are known as well as the line.
    pub fn whole_edge(&mut self, from: &DVector<f64>, to: &DVector<f64>, labels: (Label, Label)) {
        let tie = Demand::Tie(labels.0.max(labels.1), labels.0.min(labels.1));
        self.facts.push((self.unit(&self.between(from, to, 0.5).0), tie));
        let ends = [from, to].map(|end| {
            let fact = (self.unit(end), tie);
            self.facts.iter().position(|known| *known == fact).unwrap_or_else(|| {
                self.facts.push(fact);
                self.facts.len() - 1
            })
        });
        self.edges.push((ends, labels));
    }

    /// The point has `label`, and the boundary is about `distance` away.
    pub fn label(&mut self, at: &DVector<f64>, label: Label, distance: f64) {
        let unit = self.unit(at);
        let t = unit[self.width()];
        let margin = (distance / self.scale * t).min(t).min(WIDEST_MARGIN) * SLOPE;
        self.facts.push((unit, Demand::Lead(label, margin)));
    }

    /// Lets the outputs tie wherever they should give `label`.
    pub fn flatten(&mut self, label: Label) {
        for (_, demand) in &mut self.facts {
            if matches!(*demand, Demand::Lead(own, _) if own == label) {
                *demand = Demand::Lead(label, 0.0);
            }
        }
    }

    /// A neuron of the first layer switches where `weight · x + bias` is zero.
    pub fn neuron(&mut self, weight: &DVector<f64>, bias: f64) {
        let row = self.frame[0].tr_mul(weight) * self.scale;
        self.neurons.push(row.push(weight.dot(&self.centre) + bias).normalize());
    }

    /// A network of the inputs, from one of the centred and scaled inputs.
    pub(super) fn restore(&self, network: &Network) -> Network {
        let basis = &self.frame[1] / self.scale;
        network.on_slice(&(-&basis * &self.centre), &basis)
    }
}

/// In the plane, the frame in which these corners spread alike in all directions, and its inverse.
/// Across a long, thin boundary every neuron would be near every corner.
fn frame(width: usize, corners: impl ExactSizeIterator<Item = DVector<f64>>) -> [DMatrix<f64>; 2] {
    let identity = DMatrix::identity(width, width);
    let rounded = (width == 2 && corners.len() > FEW_CORNERS).then(|| {
        // Far corners count by their direction only.
        let moments = corners.map(|at| &at * at.transpose() / (1.0 + at.norm_squared()));
        let moments = moments.fold(DMatrix::zeros(2, 2), |sum, moment| sum + moment);
        let root = (&identity * (ROUNDNESS * moments.trace()) + moments).cholesky()?.unpack();
        let frame = &root / root.diagonal().product().sqrt();
        Some([frame.clone(), frame.solve_lower_triangular(&identity)?])
    });
    rounded.flatten().unwrap_or_else(|| [identity.clone(), identity])
}
