//! Following a neuron from cell to cell, behind a layer whose signs are not known.
//!
//! That layer is *split*: each neuron gives two features, relu(z) and relu(−z). Whichever way it
//! faces, and whatever it leaks, the next layer is flat in those. A cell is where the same features
//! are on. They may outnumber the inputs, so a ridge shows its neuron only as a plane of the inputs.
//! But next door that plane differs by just the feature that has come on, and a ridge there both
//! gives that weight and confirms it.

use itertools::Itertools;
use nalgebra::{DMatrix, DVector};

use super::features::{View, features};
use super::neurons::{LEAST_SHARED, Neuron, support};
use super::survey::Survey;
use crate::attack::probe::size;
use crate::math::linalg::{Span, least_squares, most_independent};
use crate::network::Layer;
use crate::network::tangent::jacobian;

/// A feature's weight can be read where this share of its plane is new.
const LEAST_NEW: f64 = 1e-3;
/// A ridge that is measured worse than this says nothing.
const MOST_ERROR: f64 = 1e-4;
/// A ridge is tried as a start with so many of the latest that found no partner.
const PARTNERS: usize = 400;

/// A ridge, as equations on a row of weights.
struct Ridge {
    pieces: [usize; 2],
    /// The features in the middle of the two stretches that meet on it.
    sides: [DVector<f64>; 2],
    active: Vec<bool>,
    /// Active features that suffice for any plane here, and the two pieces as rows on those.
    basic: Vec<usize>,
    planes: [DVector<f64>; 2],
    /// Times a row: its slopes along the ridge, and its value there. Its neuron has zeros.
    equations: DMatrix<f64>,
    error: f64,
}

impl Ridge {
    fn new(known: &[Layer], survey: &Survey, view: &View, corner: usize) -> Option<Self> {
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
        for unit in &across {
            equations.ger(-1.0, unit, &equations.tr_mul(unit), 1.0);
        }
        let sides = stretches.map(|s| view.stretches[s][0].lerp(&view.stretches[s][1], 0.5));
        let active = values.iter().map(|&value| value != 0.0).collect();
        Some(Self { pieces, sides, active, basic, planes, equations, error })
    }

    /// The features here that are not `known`, if their weights leave `spare` equations over.
    fn news(&self, known: &[bool], spare: usize) -> Option<Vec<usize>> {
        let news = || (0..known.len()).filter(|&i| self.active[i] && !known[i]);
        (news().count() + spare + 2 <= self.basic.len()).then(|| news().collect())
    }

    /// The neuron in the span of this ridge's pieces that `other` lies on too.
    fn shared_with(&self, other: &Self, tolerance: f64) -> Option<Neuron> {
        let mut span = Span::default();
        for feature in other.news(&self.active, LEAST_SHARED - 2)? {
            span.extend(&other.equations.column(feature).into_owned(), LEAST_NEW).then_some(())?;
        }
        let [p, q] = self.planes.each_ref().map(|plane| span.rest(&(&other.equations * plane)));
        let (mix, left) = super::neurons::shortest_mix(&p, &q);
        let error = tolerance.max(self.error + other.error);
        let is_single = p.norm().max(q.norm()) > LEAST_NEW;
        let row = (&self.planes[0] * mix[0] + &self.planes[1] * mix[1]).normalize();
        let neuron = Neuron { row, known: self.active.clone(), error, is_guess: false };
        // Two ridges also share the plane of a piece that they both border.
        (is_single && left < error && neuron.crosses(&self.sides)).then_some(neuron)
    }
}

fn scattered(length: usize, places: &[usize], values: &DVector<f64>) -> DVector<f64> {
    let mut vector = DVector::zeros(length);
    places.iter().zip(values).for_each(|(&place, &value)| vector[place] = value);
    vector
}

/// A neuron as far as it has been followed.
#[derive(Clone)]
struct Trail {
    neuron: Neuron,
    members: Vec<usize>,
    /// The weights that move. Any other is zero, since these can make up for it.
    free: Vec<usize>,
}

impl Trail {
    /// The same with one more ridge and the weights of its `news`, if that ridge lies on it.
    fn with(&self, ridges: &[Ridge], index: usize, news: &[usize], tolerance: f64) -> Option<Self> {
        let ridge = &ridges[index];
        let (mut miss, mut row) = (&ridge.equations * &self.neuron.row, self.neuron.row.clone());
        if !news.is_empty() {
            let columns = ridge.equations.select_columns(news);
            let weights = least_squares(columns.clone(), &miss, LEAST_NEW)?;
            miss -= columns * &weights;
            row -= scattered(row.len(), news, &weights);
        }
        (miss.norm() < tolerance.max(2.0 * ridge.error + self.neuron.error)).then_some(())?;
        let mut longer = self.clone();
        longer.neuron.row = row.normalize();
        news.iter().for_each(|&feature| longer.neuron.known[feature] = true);
        longer.free.extend(news);
        longer.members.push(index);
        longer.neuron.crosses(&ridge.sides).then_some(longer)
    }

    /// One Gauss–Newton step on all its ridges' equations.
    fn refine(&mut self, ridges: &[Ridge]) {
        let members = || self.members.iter().map(|&member| &ridges[member]);
        let least = members().map(|ridge| ridge.error).fold(f64::MAX, f64::min);
        let Neuron { row, error, .. } = &mut self.neuron;
        let own = row.select_rows(&self.free);
        // The row's own length is free.
        let (mut gram, mut pull) = (&own * own.transpose(), DVector::zeros(own.len()));
        for ridge in members() {
            let (equations, weight) =
                (ridge.equations.select_columns(&self.free), least / ridge.error);
            gram += equations.tr_mul(&equations) * weight;
            pull += equations.tr_mul(&(&equations * &own)) * weight;
        }
        if let Some(factors) = gram.cholesky() {
            *row = scattered(row.len(), &self.free, &(own - factors.solve(&pull))).normalize();
            *error = least / factors.l_dirty().diagonal().min();
        }
    }
}

struct Search<'a> {
    view: &'a View,
    survey: &'a Survey,
    is_open: &'a [bool],
    tolerance: f64,
    ridges: Vec<Ridge>,
    is_taken: Vec<bool>,
}

impl Search<'_> {
    fn support(&self, trail: &mut Trail) -> Option<i64> {
        trail.refine(&self.ridges);
        support(&mut trail.neuron, self.view, self.survey, self.is_open)
    }

    /// Follows the neuron that two ridges share as far as the survey goes, nearest cells first.
    fn follow(&self, [first, second]: [usize; 2]) -> Option<(i64, Trail)> {
        let [a, b] = [first, second].map(|index| &self.ridges[index]);
        let neuron = a.shared_with(b, self.tolerance)?;
        let news = b.news(&neuron.known, 0)?;
        let start = Trail { neuron, members: vec![first], free: a.basic.clone() };
        let mut trail = start.with(&self.ridges, second, &news, self.tolerance)?;
        let mut score = self.support(&mut trail)?;
        let mut left = (0..self.ridges.len()).filter(|&index| !self.is_taken[index]).collect_vec();
        left.retain(|index| !trail.members.contains(index));
        loop {
            let news =
                |&index: &usize| Some((index, self.ridges[index].news(&trail.neuron.known, 1)?));
            let mut near = left.iter().filter_map(news).collect_vec();
            near.sort_by_key(|(_, news)| news.len());
            let known = trail.free.len();
            for (index, news) in near {
                // With more weights known, the test of a ridge that has failed is only stricter.
                left.retain(|&other| other != index);
                let Some(mut longer) = trail.with(&self.ridges, index, &news, self.tolerance)
                else {
                    continue;
                };
                if news.is_empty() {
                    trail = longer;
                // Where few neurons are on, any ridge passes. A wrong weight then crosses stretches.
                } else if let Some(better) = self.support(&mut longer).filter(|&new| new > score) {
                    (trail, score) = (longer, better);
                    break;
                }
            }
            if trail.free.len() == known {
                return Some((self.support(&mut trail)?, trail));
            }
        }
    }
}

/// The neurons that are flat in the features of the `known` layers, the best attested first.
pub(super) fn find(
    known: &[Layer],
    view: &View,
    survey: &Survey,
    is_open: &[bool],
    tolerance: f64,
) -> Vec<Neuron> {
    let pieces =
        |&corner: &usize| survey.ridge(&survey.corners[corner]).map(|[a, b]| [a.min(b), a.max(b)]);
    let distinct: std::collections::BTreeMap<_, _> = (0..is_open.len())
        .filter(|&corner| is_open[corner])
        .filter_map(|corner| Some((pieces(&corner)?, corner)))
        .collect();
    let ridges = distinct
        .into_values()
        .filter_map(|corner| Ridge::new(known, survey, view, corner))
        .collect_vec();
    let is_taken = vec![false; ridges.len()];
    let mut search = Search { view, survey, is_open, tolerance, ridges, is_taken };
    let (mut found, mut loners) = (Vec::<(i64, Neuron)>::new(), Vec::<usize>::new());
    for index in 0..search.ridges.len() {
        if search.is_taken[index] {
            continue;
        }
        let is_apart = |other: &usize| {
            let [a, b] = [index, *other].map(|index| search.ridges[index].pieces);
            !search.is_taken[*other] && !a.iter().any(|piece| b.contains(piece))
        };
        let mut partners = loners.iter().rev().take(PARTNERS).copied().filter(is_apart);
        match partners.find_map(|other| search.follow([other, index])) {
            Some((score, trail)) => {
                trail.members.iter().for_each(|&member| search.is_taken[member] = true);
                found.push((score, trail.neuron));
            }
            None => loners.push(index),
        }
    }
    found.sort_by_key(|&(score, _)| std::cmp::Reverse(score));
    found.into_iter().map(|(_, neuron)| neuron).collect()
}
