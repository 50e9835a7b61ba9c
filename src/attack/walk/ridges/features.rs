//! The survey as the layers that are already known see it. Their outputs are the *features*, in
//! which the next layer's neurons are flat.

use nalgebra::DVector;

use super::survey::Survey;
use crate::attack::probe::{BEYOND_ERROR, Piece};
use crate::math::linalg::least_squares;
use crate::network::tangent::{activations, jacobian};
use crate::network::{Label, Layer};

/// Active features whose slopes are less independent than this cannot be told apart.
const LEAST_PIVOT: f64 = 1e-5;
/// A hair, as a share of the size: well above a piece's error, and well below its extent.
const HAIR: f64 = 1e-8;
/// A stretch is taken between these shares of it, since a known neuron switches right at its ends.
const INSIDE: [f64; 2] = [0.02, 0.98];

/// The features at a point, with a 1 appended for the bias.
pub(super) fn features(known: &[Layer], at: &DVector<f64>) -> DVector<f64> {
    activations(known, at).push(1.0)
}

/// A point a hair from the piece, where the neurons have the states that give it its slope. That
/// matters where the margin is zero on a whole region, whose edge is where a neuron comes on.
pub(super) fn beside(known: &[Layer], piece: &Piece) -> DVector<f64> {
    let at = &piece.crossing.at.values;
    let step = piece.plane.normal.normalize() * (HAIR * (1.0 + at.amax()));
    let is_flat = !known.is_empty()
        && features(known, &(at + &step)).iter().rev().skip(1).all(|&value| value == 0.0);
    if is_flat { at - step } else { at + step }
}

/// `vector` with zeros where `kept` is false.
pub(super) fn masked(vector: &DVector<f64>, kept: &[bool]) -> DVector<f64> {
    DVector::from_fn(vector.len(), |index, _| if kept[index] { vector[index] } else { 0.0 })
}

/// A piece as a plane in the space of the features and the bias.
pub(super) struct Local {
    /// A unit vector, zero on the features that are off.
    pub plane: DVector<f64>,
    /// The features that are on, of which alone the piece tells. The bias counts as one.
    pub active: Vec<bool>,
    pub at: DVector<f64>,
    pub error: f64,
    labels: (Label, Label),
}

impl Local {
    /// None where the features on the piece are more than its normal can tell apart, or do not
    /// account for it.
    fn new(known: &[Layer], piece: &Piece, tolerance: f64) -> Option<Self> {
        let (point, normal) = (&piece.crossing.at.values, piece.plane.normal.normalize());
        let at = features(known, point);
        let beside = beside(known, piece);
        let active: Vec<bool> = features(known, &beside)
            .iter()
            .map(|&value| known.is_empty() || value != 0.0)
            .collect();
        let (mut plane, mut error) = (normal.push(0.0), piece.error);
        if !known.is_empty() {
            let on: Vec<usize> = (0..at.len() - 1).filter(|&feature| active[feature]).collect();
            let slopes = jacobian(known, &beside).select_rows(&on).transpose();
            let shares = least_squares(slopes.clone(), &normal, LEAST_PIVOT)?;
            if (slopes * &shares - normal).norm() > tolerance.max(BEYOND_ERROR * error) {
                return None;
            }
            plane = DVector::zeros(at.len());
            on.iter().zip(shares.iter()).for_each(|(&feature, &share)| plane[feature] = share);
            error *= shares.norm().max(1.0);
        }
        plane[at.len() - 1] = -plane.dot(&at);
        let labels = (piece.crossing.plus, piece.crossing.minus);
        Some(Self { plane: plane.normalize(), active, at, error, labels })
    }

    /// Takes in `other` if it is the same plane. A plane goes on past the neurons of known layers,
    /// where other features are on, so its parts together show more of it than any one.
    fn absorb(&mut self, other: &Self) -> bool {
        let shared = || (0..self.plane.len()).filter(|&i| self.active[i] && other.active[i]);
        let bias = self.plane.len() - 1;
        let error = BEYOND_ERROR * (self.error + other.error);
        // One ratio can agree by accident where planes are many or inexact.
        let least = if bias > 6 || error > 1e-7 { 3 } else { 2 };
        let agrees = |i: usize| {
            (self.plane[i] * other.plane[bias] - other.plane[i] * self.plane[bias]).abs() <= error
        };
        if self.labels != other.labels || !shared().all(agrees) || shared().count() < least {
            return false;
        }
        let dot = |a: &Self, b: &Self| shared().map(|i| a.plane[i] * b.plane[i]).sum::<f64>();
        let (factor, length) = (dot(self, other) / dot(other, other), dot(other, other).sqrt());
        let is_parallel =
            shared().all(|i| (self.plane[i] - factor * other.plane[i]).abs() * length <= error);
        if !(factor > 0.0 && length > 1e3 * error && is_parallel) {
            return false;
        }
        for i in (0..=bias).filter(|&i| other.active[i]) {
            if !std::mem::replace(&mut self.active[i], true) {
                self.plane[i] = factor * other.plane[i];
                self.error = self.error.max(other.error * factor.max(1.0) / length);
            }
        }
        self.plane.normalize_mut();
        true
    }
}

pub(super) struct View {
    pub locals: Vec<Local>,
    /// Each piece's index among the `locals`.
    pub places: Vec<Option<usize>>,
    /// The features at each corner, and at both ends of each stretch.
    pub corners: Vec<DVector<f64>>,
    pub stretches: Vec<[DVector<f64>; 2]>,
}

impl View {
    pub fn new(known: &[Layer], survey: &Survey, tolerance: f64) -> Self {
        let ends =
            |from: &DVector<f64>, to| INSIDE.map(|share| features(known, &from.lerp(to, share)));
        let mut locals: Vec<_> =
            survey.pieces.iter().map(|piece| Local::new(known, piece, tolerance)).collect();
        let mut places: Vec<_> = (0..locals.len()).map(Some).collect();
        // Twice, since planes that have grown may now overlap. Without known layers nothing merges.
        for _ in 0..if known.is_empty() { 1 } else { 2 } {
            let mut kept = Vec::<Local>::new();
            let place = |local: Option<Local>| {
                let local = local?;
                let same = if known.is_empty() {
                    None
                } else {
                    kept.iter_mut().position(|other| other.absorb(&local))
                };
                same.or_else(|| {
                    kept.push(local);
                    Some(kept.len() - 1)
                })
            };
            let moved: Vec<_> = locals.into_iter().map(place).collect();
            places.iter_mut().for_each(|place| *place = place.and_then(|old| moved[old]));
            locals = kept.into_iter().map(Some).collect();
        }
        Self {
            locals: locals.into_iter().flatten().collect(),
            places,
            corners: survey.corners.iter().map(|corner| features(known, &corner.at)).collect(),
            stretches: survey
                .stretches
                .iter()
                .map(|stretch| ends(&stretch.from, &stretch.to))
                .collect(),
        }
    }
}
