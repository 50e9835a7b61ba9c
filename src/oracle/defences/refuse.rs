//! A service that gives no label near the boundary.

use super::nearby::Nearby;
use crate::network::{Label, Network};
use crate::oracle::range::InputRange;
use crate::oracle::{CUT_OFF, Oracle, Query, REFUSED};

pub(super) struct Refuse<'a, O> {
    pub inner: O,
    pub network: &'a Network,
    pub width: f64,
}

impl<O: Oracle> Oracle for Refuse<'_, O> {
    fn label(&mut self, query: Query<'_>) -> Label {
        let label = self.inner.label(query);
        let is_near = Nearby::new(self.network, query).across(self.network, self.width).is_some();
        if is_near && label != CUT_OFF { REFUSED } else { label }
    }

    fn domain(&self) -> Option<InputRange> {
        self.inner.domain()
    }
}
