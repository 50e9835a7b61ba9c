//! Following a neuron from cell to cell, behind a layer whose signs are not known.
//!
//! That layer is *split*: each neuron gives two features, relu(z) and relu(−z). Whichever way it
//! faces, and whatever it leaks, the next layer is flat in those. A cell is where the same features
//! are on. They may outnumber the inputs, so a ridge shows its neuron only as a plane of the inputs.
//! But next door that plane differs by just the feature that has come on, and a ridge there both
//! gives that weight and confirms it.

mod ridge;
mod trail;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::f64::consts::PI;

use itertools::Itertools;

use super::features::View;
use super::neurons::{Neuron, support};
use super::signs;
use super::survey::Survey;
use crate::math::order::Order;
use crate::network::{Activation, Layer};
use ridge::Ridge;
use trail::Trail;

/// A ridge is tried as a start with so many of the latest that found no partner.
const PARTNERS: usize = 400;
/// A guess tries so many angles.
const TURNS: u32 = 8;

/// The ridges that no earlier layer accounts for, on their way to being neurons.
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
        let open = survey.ridges(is_open.iter().positions(|&is_open| is_open));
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
        let mut trails = self.trails(may_guess);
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
    fn trails(&mut self, may_guess: bool) -> Vec<Trail> {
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
                trails.extend(self.guess(index, may_guess));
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
        trails.order_by_key(|trail| (trail.neuron.is_guess, Reverse(trail.members.len())));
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
        let mut trail = start.with(&self.ridges, &[second], self.tolerance)?;
        let mut score = self.support(&mut trail)?;
        // Among many ridges, one passes by chance. Its wrong weights then cross stretches.
        let mut trail = self.follow(trail, |longer| {
            self.support(longer).filter(|&new| new > score).inspect(|&new| score = new).is_some()
        });
        self.support(&mut trail).map(|_| trail)
    }

    /// Where no other neuron crosses its ridges, a neuron can turn about them. This takes the middle
    /// one of the best turns, or any unless it `is_wanted` for more than joining to another trail.
    fn guess(&mut self, index: usize, is_wanted: bool) -> Option<Trail> {
        let ridge = &self.ridges[index];
        let turns = (0..TURNS).filter_map(|turn| {
            let (sine, cosine) = libm::sincos(PI * (f64::from(turn) + 0.5) / f64::from(TURNS));
            let row = (&ridge.planes[0] * cosine + &ridge.planes[1] * sine).normalize();
            let neuron = ridge.is_parted_by(&row).then(|| ridge.neuron(row, ridge.error))?;
            Some(Trail { neuron, members: vec![index], free: Vec::new() })
        });
        let turns = turns.collect_vec();
        let chain = self.follow(turns.get(turns.len() / 2)?.clone(), |_| true);
        let mut chain = self.take(chain);
        let scored = turns.iter().filter(|_| is_wanted).filter_map(|start| {
            let mut trail = start.with(&self.ridges, &chain.members, self.tolerance)?;
            Some((self.support(&mut trail)?, trail.neuron))
        });
        let best = scored.max_set_by_key(|&(score, _)| score);
        chain.neuron = best.get(best.len() / 2).map_or(chain.neuron, |best| best.1.clone());
        chain.neuron.is_guess = true;
        Some(chain)
    }

    /// Follows a neuron as far as the survey goes, nearest cells first. A step that adds weights
    /// must be `accepted`.
    fn follow(&self, mut trail: Trail, mut accepted: impl FnMut(&mut Trail) -> bool) -> Trail {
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
                let Some(mut longer) = trail.with(&self.ridges, &[index], self.tolerance) else {
                    continue;
                };
                if news == 0 {
                    trail = longer;
                } else if accepted(&mut longer) {
                    trail = longer;
                    continue 'grown;
                }
            }
            return trail;
        }
    }
}
