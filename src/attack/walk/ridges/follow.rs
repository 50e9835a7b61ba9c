//! Following a neuron from cell to cell, behind a layer whose signs are not known.
//!
//! That layer is *split*: each neuron gives two features, relu(z) and relu(−z). Whichever way it
//! faces, and whatever it leaks, the next layer is flat in those. A cell is where the same features
//! are on. They may outnumber the inputs, so a ridge shows its neuron only as a plane of the inputs.
//! But next door that plane differs by just the feature that has come on, and a ridge there both
//! gives that weight and confirms it.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::f64::consts::PI;

use itertools::Itertools;
use nalgebra::{DMatrix, DVector};

use super::features::{View, features};
use super::neurons::{LEAST_SHARED, Neuron, support};
use super::signs;
use super::survey::Survey;
use crate::attack::probe::size;
use crate::math::linalg::{Span, least_squares, most_independent};
use crate::network::tangent::jacobian;
use crate::network::{Activation, Layer};

/// A feature's weight can be read where this share of its plane is new.
const LEAST_NEW: f64 = 1e-3;
/// A ridge that is measured worse than this says nothing.
const MOST_ERROR: f64 = 1e-4;
/// A ridge is tried as a start with so many of the latest that found no partner.
const PARTNERS: usize = 400;
/// A guess tries so many angles.
const TURNS: u32 = 8;

/// A ridge, as equations on a row of weights.
struct Ridge {
    pieces: [usize; 2],
    /// Times a row: its slope away from the ridge along each piece.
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
    fn new(known: &[Layer], survey: &Survey, corner: usize) -> Option<Self> {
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
        (is_single && left < error && self.is_parted_by(&row)).then(|| self.neuron(row, error))
    }

    /// A neuron is on along one piece and off along the other. The plane of a piece holds the ridge
    /// too, as does a row that is zero in the whole cell, and both fail this.
    fn is_parted_by(&self, row: &DVector<f64>) -> bool {
        let [a, b] = self.sides.each_ref().map(|side| side.dot(row));
        -a * b > LEAST_NEW * (a * a + b * b + MOST_ERROR)
    }

    fn neuron(&self, row: DVector<f64>, error: f64) -> Neuron {
        Neuron { row, known: self.active.clone(), error, is_guess: false }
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
    /// The weights that move when it is refined, if any. Any other is zero, since these can make up
    /// for it.
    free: Vec<usize>,
}

impl Trail {
    /// The same with `more` ridges and the weights that they show, if they lie on it.
    fn with(&self, ridges: &[Ridge], more: &[usize], tolerance: f64) -> Option<Self> {
        let Neuron { row, known, error, .. } = &self.neuron;
        let each = || more.iter().map(|&index| &ridges[index]);
        let news = (0..row.len()).filter(|&i| !known[i] && each().any(|ridge| ridge.active[i]));
        let (news, height) = (news.collect_vec(), ridges[more[0]].equations.nrows());
        let equations = DMatrix::from_fn(height * more.len(), row.len(), |i, j| {
            ridges[more[i / height]].equations[(i % height, j)]
        });
        let (mut misses, mut row) = (&equations * row, row.clone());
        if !news.is_empty() {
            let columns = equations.select_columns(&news);
            let weights = least_squares(columns.clone(), &misses, LEAST_NEW)?;
            misses -= &columns * &weights;
            row -= scattered(row.len(), &news, &weights);
            // With too many new weights, any neuron would have these ridges.
            let any =
                DVector::from_fn(row.len(), |i, _| f64::from(known[i]) * libm::cos((i * i) as f64));
            let any = equations * any;
            let left = &any - &columns * least_squares(columns.clone(), &any, LEAST_NEW)?;
            (left.norm() > LEAST_NEW).then_some(())?;
        }
        let errors: f64 = each().map(|ridge| 2.0 * ridge.error + error).sum();
        (misses.norm() < tolerance.max(errors) && each().all(|ridge| ridge.is_parted_by(&row)))
            .then_some(())?;
        let mut longer = self.clone();
        longer.neuron.row = row.normalize();
        news.iter().for_each(|&feature| longer.neuron.known[feature] = true);
        longer.free.extend(news.into_iter().filter(|_| !self.free.is_empty()));
        longer.members.extend(more);
        Some(longer)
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
        if let Some(factors) = gram.cholesky().filter(|_| !self.free.is_empty()) {
            *row = scattered(row.len(), &self.free, &(own - factors.solve(&pull))).normalize();
            *error = least / factors.l_dirty().diagonal().min();
        }
    }
}

pub(super) struct Search<'a> {
    view: &'a View,
    survey: &'a Survey,
    is_open: &'a [bool],
    tolerance: f64,
    ridges: Vec<Ridge>,
    is_taken: Vec<bool>,
}

impl<'a> Search<'a> {
    pub fn new(
        known: &[Layer],
        view: &'a View,
        survey: &'a Survey,
        is_open: &'a [bool],
        tolerance: f64,
    ) -> Self {
        let open = survey.ridges(|corner| is_open[corner]).into_iter();
        let ridges = open.filter_map(|corner| Ridge::new(known, survey, corner)).collect_vec();
        Self { view, survey, is_open, tolerance, is_taken: vec![false; ridges.len()], ridges }
    }

    /// The neurons behind the `split` layer. If they all allow it, also that layer with its signs,
    /// and they are then on its features.
    pub fn neurons(
        mut self,
        split: &Layer,
        activation: Activation,
        may_guess: bool,
    ) -> (Option<Layer>, Vec<Neuron>) {
        let mut trails = self.trails();
        let sign = |trails: &mut [Trail]| {
            // The signs rewrite the rows, which then have no fixed zeros to be refined against.
            trails.iter_mut().for_each(|trail| trail.free.clear());
            let mut neurons = trails.iter_mut().map(|trail| &mut trail.neuron).collect_vec();
            signs::from_next(split, &mut neurons, activation)
        };
        // Joined trails tell the signs, and the signs let more trails be joined.
        self.join(&mut trails);
        sign(&mut trails);
        self.join(&mut trails);
        trails.retain(|trail| may_guess || !trail.neuron.is_guess);
        match sign(&mut trails) {
            Some((signed, neurons)) => (Some(signed), neurons),
            None => (None, trails.into_iter().map(|trail| trail.neuron).collect()),
        }
    }

    /// First the trails that two ridges start, and then guesses for the ridges that are left.
    fn trails(&mut self) -> Vec<Trail> {
        let (mut trails, mut loners) = (Vec::new(), Vec::<usize>::new());
        for index in 0..self.ridges.len() {
            if self.is_taken[index] {
                continue;
            }
            let is_apart = |&other: &usize| {
                let [a, b] = [index, other].map(|index| self.ridges[index].pieces);
                !self.is_taken[other] && !a.iter().any(|piece| b.contains(piece))
            };
            let mut partners = loners.iter().rev().take(PARTNERS).copied().filter(is_apart);
            match partners.find_map(|other| self.pair([other, index])) {
                Some(trail) => trails.push(self.take(trail)),
                None => loners.push(index),
            }
        }
        for index in loners {
            if !self.is_taken[index] {
                trails.extend(self.guess(index));
            }
        }
        trails
    }

    fn take(&mut self, trail: Trail) -> Trail {
        trail.members.iter().for_each(|&member| self.is_taken[member] = true);
        trail
    }

    /// A neuron can meet the boundary in several places, and leave a trail in each.
    fn join(&self, trails: &mut Vec<Trail>) {
        trails.sort_by_key(|trail| (trail.neuron.is_guess, Reverse(trail.members.len())));
        let mut first = 0;
        while trails.get(first).is_some_and(|trail| !trail.neuron.is_guess) {
            let joined = (0..trails.len()).filter(|&other| other != first).find_map(|other| {
                let mut both =
                    trails[first].with(&self.ridges, &trails[other].members, self.tolerance)?;
                self.support(&mut both).map(|_| (other, both))
            });
            let Some((other, both)) = joined else {
                first += 1;
                continue;
            };
            trails[first] = both;
            trails.remove(other);
            first -= usize::from(other < first);
        }
    }

    fn support(&self, trail: &mut Trail) -> Option<i64> {
        trail.refine(&self.ridges);
        support(&mut trail.neuron, self.view, self.survey, self.is_open)
    }

    /// The trail of the neuron that two ridges share.
    fn pair(&self, [first, second]: [usize; 2]) -> Option<Trail> {
        let [a, b] = [first, second].map(|index| &self.ridges[index]);
        let neuron = a.shared_with(b, self.tolerance)?;
        let start = Trail { neuron, members: vec![first], free: a.basic.clone() };
        let mut trail = self.follow(start.with(&self.ridges, &[second], self.tolerance)?);
        self.support(&mut trail).map(|_| trail)
    }

    /// Where no other neuron crosses its ridges, a neuron can turn about them. This takes the middle
    /// one of the best turns.
    fn guess(&mut self, index: usize) -> Option<Trail> {
        let ridge = &self.ridges[index];
        let turns = (0..TURNS).filter_map(|turn| {
            let (sine, cosine) = libm::sincos(PI * (f64::from(turn) + 0.5) / f64::from(TURNS));
            let row = (&ridge.planes[0] * cosine + &ridge.planes[1] * sine).normalize();
            let neuron = ridge.is_parted_by(&row).then(|| ridge.neuron(row, ridge.error))?;
            Some(Trail { neuron, members: vec![index], free: Vec::new() })
        });
        let turns = turns.collect_vec();
        let chain = self.follow(turns.get(turns.len() / 2)?.clone());
        let mut chain = self.take(chain);
        let scored = turns.iter().filter_map(|start| {
            let mut trail = start.with(&self.ridges, &chain.members, self.tolerance)?;
            Some((self.support(&mut trail)?, trail.neuron))
        });
        let best = scored.max_set_by_key(|&(score, _)| score);
        chain.neuron = Neuron {
            is_guess: true,
            ..best.get(best.len() / 2).map_or(chain.neuron, |best| best.1.clone())
        };
        Some(chain)
    }

    /// Follows a neuron as far as the survey goes, nearest cells first.
    fn follow(&self, mut trail: Trail) -> Trail {
        let mut left = (0..self.ridges.len()).filter(|&index| !self.is_taken[index]).collect_vec();
        left.retain(|index| !trail.members.contains(index));
        'grown: loop {
            let news = |&index: &usize| {
                Some((self.ridges[index].news(&trail.neuron.known, 1)?.len(), index))
            };
            let near: BTreeSet<_> = left.iter().filter_map(news).collect();
            for (news, index) in near {
                // With more weights known, the test of a ridge that has failed is only stricter.
                left.retain(|&other| other != index);
                let Some(longer) = trail.with(&self.ridges, &[index], self.tolerance) else {
                    continue;
                };
                trail = longer;
                if news > 0 {
                    trail.refine(&self.ridges);
                    continue 'grown;
                }
            }
            return trail;
        }
    }
}
