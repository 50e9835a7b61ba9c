//! The ridges that are known to lie on one neuron, and the weights that they give it.

use itertools::Itertools;
use nalgebra::{DMatrix, DVector};

use super::ridge::{LEAST_NEW, Ridge, scattered};
use crate::attack::walk::ridges::neurons::Neuron;
use crate::math::linalg::least_squares;

/// A neuron as far as it has been followed.
#[derive(Clone)]
pub(super) struct Trail {
    pub neuron: Neuron,
    pub members: Vec<usize>,
    /// The weights that move when it is refined, if any. Any other is zero, since these can make up
    /// for it.
    pub free: Vec<usize>,
}

impl Trail {
    /// The same with `more` ridges and the weights that they show, if they lie on it.
    pub fn with(&self, ridges: &[Ridge], more: &[usize], tolerance: f64) -> Option<Self> {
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
    pub fn refine(&mut self, ridges: &[Ridge]) {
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
