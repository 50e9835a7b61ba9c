//! A service that rounds each input to a grid.

use crate::network::Label;
use crate::oracle::range::InputRange;
use crate::oracle::{Oracle, Query};

pub(super) struct Grid<O> {
    pub inner: O,
    pub step: f64,
}

impl<O: Oracle> Oracle for Grid<O> {
    fn label(&mut self, query: Query<'_>) -> Label {
        let round = |x: &f64| libm::round(x / self.step) * self.step;
        self.inner
            .label(Query::new(query.axes(), &Vec::from_iter(query.values().iter().map(round))))
    }

    fn domain(&self) -> Option<InputRange> {
        self.inner.domain()
    }
}
