//! A service that answers only so many questions.

use crate::network::Label;
use crate::oracle::range::InputRange;
use crate::oracle::{CUT_OFF, Oracle, Query};

pub(super) struct Budget<O> {
    pub inner: O,
    pub left: u64,
}

impl<O: Oracle> Oracle for Budget<O> {
    fn label(&mut self, query: Query<'_>) -> Label {
        let Some(left) = self.left.checked_sub(1) else { return CUT_OFF };
        self.left = left;
        self.inner.label(query)
    }

    fn domain(&self) -> Option<InputRange> {
        self.inner.domain()
    }
}
