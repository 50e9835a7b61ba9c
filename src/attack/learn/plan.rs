//! How training shares out its queries and its work.

use crate::network::Shape;

/// Multiplications for each unit of patience: a few seconds.
const WORK: f64 = 8e10;
/// What one input costs beside its multiplications, counted as such.
const OVERHEAD: f64 = 100.0;
/// And what a smooth neuron's value and slope cost.
const CURVE: f64 = 1000.0;
/// More queries than this for each of the victim's parameters make the copy no better.
const QUERIES_PER_PARAMETER: f64 = 2000.0;
/// An example that is trained on less often is not worth its query.
const FEWEST_VISITS: f64 = 3.0;
/// Each round ends with this many times the answers of the one before.
const GROWTH: f64 = 1.3;
const FIRST_QUERIES: f64 = 24.0;

/// How much to ask and to train. Queries are cheap without a budget, and work is with one.
pub(super) struct Plan {
    pub queries: u64,
    /// The work for each query, as examples that could be trained on, and the most that help.
    affordable: f64,
    most: f64,
}

impl Plan {
    pub fn new(victim: &Shape, student: &Shape, patience: f64, left: u64) -> Self {
        // A visit is a forward pass, and two passes back.
        let hidden = student.hidden().iter().zip(student.activations());
        let curves: usize =
            hidden.filter(|(_, kind)| kind.is_smooth()).map(|(width, _)| width).sum();
        let visit = 3.0 * (student.parameters() as f64 + OVERHEAD) + CURVE * curves as f64;
        let affordable = WORK * patience / visit;
        let useful = QUERIES_PER_PARAMETER * victim.parameters() as f64;
        let queries = left.min(useful.min(affordable / 2.0 / FEWEST_VISITS) as u64).max(1);
        // Past these, a copy only learns its examples by heart, and a large copy does so sooner.
        let most = (5e4 / (queries as f64).sqrt()).min(20.0 + 4e5 / student.parameters() as f64);
        Self { queries, affordable: affordable / queries as f64, most }
    }

    /// Choosing costs a forward pass for each input of the pool, and gets up to half the work.
    pub fn largest_pool(&self) -> f64 {
        (3.0 * self.most.min(self.affordable / 2.0)).max(1.0)
    }

    /// Examples that are trained on for each query, with the work that choosing leaves.
    pub fn visits(&self, pool: usize) -> f64 {
        self.most.min(self.affordable - pool as f64 / 3.0)
    }

    /// The queries of each round.
    pub fn rounds(&self) -> Vec<u64> {
        let totals = std::iter::successors(Some(self.queries), |&total| {
            Some((total as f64 / GROWTH) as u64).filter(|&earlier| earlier as f64 >= FIRST_QUERIES)
        });
        let totals: Vec<u64> = totals.chain([0]).collect();
        totals.windows(2).rev().map(|pair| pair[0] - pair[1]).collect()
    }
}
