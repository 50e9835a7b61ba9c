//! A service that stops a client whose questions lie too close together, after PRADA (Juuti et al.
//! 2019) and the stateful detection of Chen, Carlini and Wagner (2020).

use std::collections::VecDeque;

use itertools::{EitherOrBoth, Itertools};

use crate::math::linalg;
use crate::network::Label;
use crate::oracle::range::InputRange;
use crate::oracle::{CUT_OFF, Oracle, Query};

/// Each question is compared with so many earlier ones, or with as many as have these coordinates.
const REMEMBERED: usize = 1000;
const MOST_COORDINATES: usize = 4_000_000;
/// Anyone may ask a close question by chance, so it takes this many of the last 32.
const STRIKES: u32 = 16;

pub(super) struct Watchdog<O> {
    inner: O,
    distance: f64,
    /// With their lengths, which must be close too, and are far quicker to compare.
    earlier: VecDeque<(f64, Vec<(usize, f64)>)>,
    coordinates: usize,
    /// A bit for each recent question: whether it was close to an earlier one.
    recent: u32,
}

impl<O> Watchdog<O> {
    pub fn new(inner: O, distance: f64) -> Self {
        Self { inner, distance, earlier: VecDeque::new(), coordinates: 0, recent: 0 }
    }

    /// Most pairs are far apart after a few coordinates.
    fn are_close(&self, one: &[(usize, f64)], other: &[(usize, f64)]) -> bool {
        let gap =
            |pair: EitherOrBoth<&(usize, f64)>| pair.map_any(|a| a.1, |b| b.1).reduce(|a, b| a - b);
        let mut gaps = one.iter().merge_join_by(other, |a, b| a.0.cmp(&b.0)).map(gap);
        let within = |left: f64, gap: f64| Some(left - gap * gap).filter(|&left| left >= 0.0);
        gaps.try_fold(self.distance * self.distance, within).is_some()
    }
}

impl<O: Oracle> Oracle for Watchdog<O> {
    fn label(&mut self, query: Query<'_>) -> Label {
        if self.recent.count_ones() >= STRIKES {
            return CUT_OFF;
        }
        let input = Vec::from_iter(query.entries());
        let length = linalg::length(query.values().iter());
        let mut alike =
            self.earlier.iter().filter(|(own, _)| (own - length).abs() <= self.distance);
        let is_close = alike.any(|(_, other)| self.are_close(&input, other));
        self.recent = self.recent << 1 | u32::from(is_close);
        self.coordinates += input.len();
        self.earlier.push_front((length, input));
        while self.earlier.len() > REMEMBERED || self.coordinates > MOST_COORDINATES {
            self.coordinates -= self.earlier.pop_back().map_or(0, |(_, oldest)| oldest.len());
        }
        self.inner.label(query)
    }

    fn domain(&self) -> Option<InputRange> {
        self.inner.domain()
    }
}
