//! What one ridge says about its neuron's weights on the features of a split layer.

use itertools::Itertools;
use nalgebra::{DMatrix, DVector};

use crate::attack::probe::size;
use crate::attack::walk::ridges::features::features;
use crate::attack::walk::ridges::neurons::{LEAST_SHARED, Neuron, shortest_mix};
use crate::attack::walk::ridges::survey::Survey;
use crate::math::linalg::{Span, least_squares, most_independent};
use crate::network::Layer;
use crate::network::tangent::jacobian;

/// A feature's weight can be read where this share of its plane is new.
pub(super) const LEAST_NEW: f64 = 1e-3;
/// A ridge that is measured worse than this says nothing.
const MOST_ERROR: f64 = 1e-4;

/// A ridge, as equations on a row of weights.
pub(super) struct Ridge {
    pub pieces: [usize; 2],
    /// Times a row: its slope away from the ridge along each piece.
    sides: [DVector<f64>; 2],
    pub active: Vec<bool>,
    /// Active features that suffice for any plane here, and the two pieces as rows on those.
    pub basic: Vec<usize>,
    pub planes: [DVector<f64>; 2],
    /// Times a row: its slopes along the ridge, and its value there. Its neuron has zeros.
    pub equations: DMatrix<f64>,
    pub error: f64,
}

impl Ridge {
    pub fn new(known: &[Layer], survey: &Survey, corner: usize) -> Option<Self> {
        let (at, stretches) = (&survey.corners[corner].at, survey.corners[corner].stretches);
        let pieces = survey.ridge(&survey.corners[corner])?;
        let [a, b] = pieces.map(|piece| survey.pieces[piece].plane.normal.normalize().push(0.0));
        let rest = &b - &a * a.dot(&b);
        let error =
            pieces.iter().map(|&piece| survey.pieces[piece].error).sum::<f64>() / rest.norm();
        let across = [a.clone(), rest.try_normalize(0.0).filter(|_| error < MOST_ERROR)?];

        let values = features(known, at);
        let mut equations = jacobian(known, at).transpose().resize(at.len() + 1, values.len(), 0.0);
        equations.row_mut(at.len()).tr_copy_from(&(&values / size(at.as_slice())));
        let columns = equations.column_iter().map(|column| column.into_owned()).collect_vec();
        let basic = most_independent(&columns, at.len() + 1, LEAST_NEW);
        let row = |plane: &DVector<f64>| {
            let shares = least_squares(equations.select_columns(&basic), plane, 0.0)?;
            Some(scattered(values.len(), &basic, &shares))
        };
        let planes = [row(&across[0])?, row(&across[1])?];
        let sides = [(0, &across[1]), (1, &(&a - &b * a.dot(&b)).normalize())].map(|(i, away)| {
            let arm = (survey.stretches[stretches[i]].middle() - at).push(0.0);
            equations.tr_mul(away) * away.dot(&arm).signum()
        });
        for unit in &across {
            equations.ger(-1.0, unit, &equations.tr_mul(unit), 1.0);
        }
        let active = values.iter().map(|&value| value != 0.0).collect();
        Some(Self { pieces, sides, active, basic, planes, equations, error })
    }

    /// The features here that are not `known`, if their weights leave `spare` equations over. Two
    /// directions are across the ridge, and give none.
    pub fn news(&self, known: &[bool], spare: usize) -> Option<Vec<usize>> {
        let news = || (0..known.len()).filter(|&i| self.active[i] && !known[i]);
        (news().count() + spare + 2 <= self.basic.len()).then(|| news().collect())
    }

    /// The neuron in the span of this ridge's pieces that `other` lies on too.
    pub fn shared_with(&self, other: &Self, tolerance: f64) -> Option<Neuron> {
        let mut span = Span::default();
        for feature in other.news(&self.active, LEAST_SHARED - 2)? {
            span.extend(&other.equations.column(feature).into_owned(), LEAST_NEW).then_some(())?;
        }
        let [p, q] = self.planes.each_ref().map(|plane| span.rest(&(&other.equations * plane)));
        let (mix, left) = shortest_mix(&p, &q);
        let error = tolerance.max(self.error + other.error);
        let is_single = p.norm().max(q.norm()) > LEAST_NEW;
        let row = (&self.planes[0] * mix[0] + &self.planes[1] * mix[1]).normalize();
        (is_single && left < error && self.is_parted_by(&row)).then(|| self.neuron(row, error))
    }

    /// A neuron is on along one piece and off along the other. The plane of a piece holds the ridge
    /// too, as does a row that is zero in the whole cell, and both fail this.
    pub fn is_parted_by(&self, row: &DVector<f64>) -> bool {
        let [a, b] = self.sides.each_ref().map(|side| side.dot(row));
        -a * b > LEAST_NEW * (a * a + b * b + MOST_ERROR)
    }

    pub fn neuron(&self, row: DVector<f64>, error: f64) -> Neuron {
        Neuron { row, known: self.active.clone(), error, is_guess: false }
    }
}

pub(super) fn scattered(length: usize, places: &[usize], values: &DVector<f64>) -> DVector<f64> {
    let mut vector = DVector::zeros(length);
    places.iter().zip(values).for_each(|(&place, &value)| vector[place] = value);
    vector
}
