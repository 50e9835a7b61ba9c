//! Reading one layer's neurons off the ridges.
//!
//! Across a ridge the margin changes by a multiple of the neuron that switches, so that neuron
//! lies in the span of the two pieces. Two ridges of one neuron share this direction, and
//! unrelated ridges share none.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use nalgebra::{DMatrix, DVector};

use super::features::{View, masked};
use super::survey::{Stretch, Survey};
use crate::math::linalg::Span;
use crate::math::order::Order;

/// Two spans of two vectors each always meet in three dimensions, so a test needs four.
pub(super) const LEAST_SHARED: usize = 4;
/// Up to this many ridges, every pair is tried.
pub(super) const FEW_RIDGES: usize = 48;
/// A neuron's weights are averaged over at most this many ridges.
const MOST_RIDGES: usize = 40;
/// Pruned or rounded weights can give two classes the same weight on a neuron, which then never
/// bends the boundary between them. So only this many such crossings count against it.
const MOST_UNBENT: i64 = 2;

pub(super) struct Ridge {
    planes: [usize; 2],
    /// Two stretches that meet on it.
    pub stretches: [usize; 2],
    /// Orthonormal, and zero where `active` is not.
    pub basis: [DVector<f64>; 2],
    pub active: Vec<bool>,
    pub error: f64,
}

/// A neuron up to its sign.
#[derive(Clone)]
pub(super) struct Neuron {
    /// A unit vector: the weights, then the bias.
    pub row: DVector<f64>,
    /// The weights that some ridge has shown. The others are zero.
    pub known: Vec<bool>,
    /// An estimate of the error of `row`.
    pub error: f64,
    /// Whether any of it merely fits, and was not confirmed.
    pub is_guess: bool,
}

impl Neuron {
    pub fn is_whole(&self) -> bool {
        !self.is_guess && self.known.iter().all(|&known| known)
    }

    pub fn is_mostly_known(&self) -> bool {
        4 * self.known.iter().filter(|&&known| known).count() >= 3 * self.known.len()
    }

    /// Its value at these features, unless that needs a weight that is not known.
    pub fn value(&self, features: &DVector<f64>) -> Option<f64> {
        let is_known =
            features.iter().zip(&self.known).all(|(&value, &known)| known || value == 0.0);
        is_known.then(|| self.row.dot(features))
    }

    /// Whether it clearly switches between two points with these features.
    pub fn crosses(&self, ends: &[DVector<f64>; 2]) -> bool {
        let is_clear = |end: &DVector<f64>| {
            self.value(end)
                .is_some_and(|value| value.abs() > (1e-4 + 10.0 * self.error) * end.amax())
        };
        self.row.dot(&ends[0]) * self.row.dot(&ends[1]) < 0.0 && ends.iter().all(is_clear)
    }

    /// Whether it switches within `error` of a point with these features.
    pub fn passes(&self, features: &DVector<f64>, error: f64) -> bool {
        self.value(features)
            .is_some_and(|value| value.abs() <= error + self.error * features.amax())
    }
}

/// The neurons that are flat in the view's features, the best attested first. `is_open` tells the
/// corners that no earlier layer accounts for.
pub(super) fn find(view: &View, survey: &Survey, is_open: &[bool], tolerance: f64) -> Vec<Neuron> {
    let ridges = ridges(view, survey, is_open);
    let (mut groups, mut loners) = (Vec::<Group>::new(), Vec::<usize>::new());
    // Where the output is zero on a whole region, pieces lie on neurons and a ridge can be on two.
    let is_exclusive = ridges.len() > FEW_RIDGES;
    for (index, ridge) in ridges.iter().enumerate() {
        if !is_exclusive {
            groups.extend(
                (0..index).filter_map(|other| Group::pair(&ridges, [other, index], tolerance)),
            );
            continue;
        }
        if groups.iter_mut().any(|group| group.admit(index, ridge, tolerance)) {
            continue;
        }
        let paired = loners.iter().enumerate().find_map(|(place, &other)| {
            let group = Group::pair(&ridges, [other, index], tolerance)?;
            Some((place, group))
        });
        match paired {
            Some((place, group)) => {
                loners.swap_remove(place);
                groups.push(group);
            }
            None => loners.push(index),
        }
    }
    // A group that knows more weights can take in ridges that it shared too few with before, and
    // with them the other groups of its neuron. A ridge may be in a false group and its true one.
    groups.order_by_key(|group| Reverse(group.members.len()));
    let mut found: Vec<(i64, Neuron)> = Vec::new();
    let mut is_taken = vec![false; ridges.len()];
    for mut group in groups {
        let is_repeat = |neuron: &Neuron| {
            found.iter().any(|(_, other)| other.row.dot(&neuron.row).abs() > 1.0 - tolerance)
        };
        if is_repeat(&group.neuron)
            || group.members.iter().filter(|&&member| !is_taken[member]).count() < 2
        {
            continue;
        }
        for _ in 0..3 {
            group.refine(&ridges);
            let before = group.members.len();
            for (index, ridge) in ridges.iter().enumerate().filter(|&(index, _)| !is_taken[index]) {
                if !group.members.contains(&index) {
                    group.admit(index, ridge, tolerance);
                }
            }
            if group.members.len() == before {
                break;
            }
        }
        group.refine(&ridges);
        if let Some(score) =
            support(&mut group.neuron, view, survey, is_open).filter(|_| !is_repeat(&group.neuron))
        {
            group
                .members
                .iter()
                .for_each(|&member| is_taken[member] = is_exclusive && !group.neuron.is_guess);
            found.push((score, group.neuron));
        }
    }
    found.order_by_key(|&(score, _)| Reverse(score));
    found.into_iter().map(|(_, neuron)| neuron).collect()
}

/// The distinct ridges at the open corners.
pub(super) fn ridges(view: &View, survey: &Survey, is_open: &[bool]) -> Vec<Ridge> {
    let open = survey.corners.iter().zip(is_open).filter(|(_, is_open)| **is_open);
    let planes = open.filter_map(|(corner, _)| {
        let [a, b] = survey.ridge(corner)?.map(|piece| view.places[piece]);
        a.zip(b).filter(|(a, b)| a != b).map(|(a, b)| ([a.min(b), a.max(b)], corner.stretches))
    });
    let pairs: std::collections::BTreeMap<_, _> = planes.collect();
    let ridge = |(planes, stretches): ([usize; 2], _)| {
        let [a, b] = planes.map(|plane| &view.locals[plane]);
        let active: Vec<bool> = a.active.iter().zip(&b.active).map(|(&a, &b)| a && b).collect();
        let [u, v] = [a, b].map(|local| masked(&local.plane, &active));
        let (length, u) = (u.norm(), u.try_normalize(1e-9)?);
        let rest = &v - &u * u.dot(&v);
        let error = (a.error / length + b.error) / rest.norm();
        (error < 0.01).then(|| Ridge {
            planes,
            stretches,
            basis: [u, rest.normalize()],
            active,
            error,
        })
    };
    let mut ridges: Vec<_> = pairs.into_iter().filter_map(ridge).collect();
    // The most exact first, as they set the direction that the others are tested against.
    ridges.order_by(|a, b| a.error.total_cmp(&b.error));
    ridges
}

/// The corners on the neuron less three times the straight stretches that it crosses, if that
/// speaks for it. A neuron of this layer bends the boundary wherever it meets it, but one of a
/// later layer is flat only until the next neuron of this one.
pub(super) fn support(
    neuron: &mut Neuron,
    view: &View,
    survey: &Survey,
    is_open: &[bool],
) -> Option<i64> {
    let corners = view.corners.iter().zip(&survey.corners).zip(is_open);
    let on = corners.filter(|((at, corner), is_open)| **is_open && neuron.passes(at, corner.error));
    let on: Vec<_> = on.map(|((_, corner), _)| corner).collect();
    let pair = |&Stretch { labels: (a, b), .. }: &Stretch| (a.min(b), a.max(b));
    let bent: BTreeSet<_> = on.iter().map(|on| pair(&survey.stretches[on.stretches[0]])).collect();
    let mut crossed = [0; 2];
    for (ends, stretch) in view.stretches.iter().zip(&survey.stretches) {
        if neuron.crosses(ends) {
            crossed[usize::from(bent.contains(&pair(stretch)))] += 1;
        }
    }
    let crossed = crossed[0].min(MOST_UNBENT) + crossed[1];
    let along = on.iter().filter(|corner| {
        let holds = |end| neuron.passes(end, corner.error);
        corner.stretches.iter().any(|&stretch| view.stretches[stretch].iter().all(holds))
    });
    // Two ridges also share a direction if their pieces are parts of one plane. A neuron is a
    // piece only where the output is zero on a whole region, so this one is the least likely.
    let along = along.count();
    neuron.is_guess = 2 * along > on.len();
    let score = on.len() as i64 - 3 * crossed;
    match neuron.is_guess {
        true => (score >= 2 && crossed == 0).then_some(0),
        false => (score >= 2).then_some(score),
    }
}

/// The factors, one of them 1, of the shortest sum of two vectors, and its length.
pub(super) fn shortest_mix(p: &DVector<f64>, q: &DVector<f64>) -> ([f64; 2], f64) {
    let mix = match p.norm() > q.norm() {
        true => [-p.dot(q) / p.dot(p), 1.0],
        false => [1.0, -p.dot(q) / q.dot(q)],
    };
    (mix, (p * mix[0] + q * mix[1]).norm())
}

/// Ridges that share a direction.
struct Group {
    members: Vec<usize>,
    neuron: Neuron,
}

impl Group {
    fn pair(ridges: &[Ridge], members: [usize; 2], tolerance: f64) -> Option<Self> {
        let [a, b] = members.map(|member| &ridges[member]);
        let shared: Vec<usize> =
            (0..a.active.len()).filter(|&i| a.active[i] && b.active[i]).collect();
        if shared.len() < LEAST_SHARED || a.planes.iter().any(|plane| b.planes.contains(plane)) {
            return None;
        }
        let tolerance = tolerance.max(a.error + b.error);
        let mut span = Span::default();
        if !b.basis.iter().all(|vector| span.extend(&vector.select_rows(&shared), 1e-3)) {
            return None;
        }
        // The mix of a's two vectors with the least outside b's span.
        let [p, q] = [0, 1].map(|i| span.rest(&a.basis[i].select_rows(&shared)));
        let (mix, left) = shortest_mix(&p, &q);
        let row = (&a.basis[0] * mix[0] + &a.basis[1] * mix[1]).normalize();
        let is_single = p.norm().max(q.norm()) > 30.0 * tolerance;
        if !(is_single && left < tolerance * row.select_rows(&shared).norm()) {
            return None;
        }
        let neuron = Neuron { row, known: a.active.clone(), error: tolerance, is_guess: false };
        let mut group = Self { members: vec![members[0]], neuron };
        group.admit(members[1], b, tolerance).then_some(group)
    }

    /// Takes in a ridge whose span has the neuron, and the weights that only this ridge shows.
    fn admit(&mut self, index: usize, ridge: &Ridge, tolerance: f64) -> bool {
        let Neuron { row, known, .. } = &mut self.neuron;
        let [u, v] = &ridge.basis;
        let shared = || (0..row.len()).filter(|&i| known[i] && ridge.active[i]);
        let dot = |a: &DVector<f64>, b: &DVector<f64>| shared().map(|i| a[i] * b[i]).sum::<f64>();
        let (uu, uv, vv, ur, vr) = (dot(u, u), dot(u, v), dot(v, v), dot(u, row), dot(v, row));
        let determinant = uu * vv - uv * uv;
        if shared().count() < LEAST_SHARED - 1 || determinant < 1e-6 {
            return false;
        }
        let (a, b) = ((ur * vv - vr * uv) / determinant, (vr * uu - ur * uv) / determinant);
        let miss: f64 = shared().map(|i| a * u[i] + b * v[i] - row[i]).map(|gap| gap * gap).sum();
        let length = dot(row, row).sqrt();
        // An inexact ridge passes one equation too easily to be trusted with new weights.
        let is_weak = shared().count() < LEAST_SHARED && ridge.error > tolerance;
        if is_weak || length < 1e-3 || miss.sqrt() > length * tolerance.max(2.0 * ridge.error) {
            return false;
        }
        for i in (0..row.len()).filter(|&i| ridge.active[i]) {
            if !std::mem::replace(&mut known[i], true) {
                row[i] = a * u[i] + b * v[i];
            }
        }
        row.normalize_mut();
        self.members.push(index);
        true
    }

    /// One Gauss–Newton step on the parts of the row outside each member's span.
    fn refine(&mut self, ridges: &[Ridge]) {
        let Neuron { row, known, error, .. } = &mut self.neuron;
        let least =
            self.members.iter().map(|&member| ridges[member].error).fold(f64::MAX, f64::min);
        // The row's own length is free, and so are the weights that no ridge shows.
        let mut gram =
            DMatrix::from_diagonal(&DVector::from_fn(row.len(), |i, _| f64::from(!known[i])))
                + &*row * row.transpose();
        let (mut pull, mut seen) = (DVector::zeros(row.len()), vec![0; row.len()]);
        for ridge in self.members.iter().map(|&member| &ridges[member]) {
            if ridge.active.iter().zip(&seen).all(|(&active, &seen)| !active || seen >= MOST_RIDGES)
            {
                continue;
            }
            // Not quite the inverse variance: the errors are bounds, and some are far too wide.
            let weight = least / ridge.error;
            let mut rest = masked(row, &ridge.active);
            for vector in &ridge.basis {
                rest.axpy(-vector.dot(&rest), vector, 1.0);
                gram.ger(-weight, vector, vector, 1.0);
            }
            for i in (0..row.len()).filter(|&i| ridge.active[i]) {
                gram[(i, i)] += weight;
                seen[i] += 1;
            }
            pull.axpy(weight, &rest, 1.0);
        }
        if let Some(factors) = gram.cholesky() {
            *row = (&*row - factors.solve(&pull)).normalize();
            *error = least / factors.l_dirty().diagonal().min();
        }
    }
}
