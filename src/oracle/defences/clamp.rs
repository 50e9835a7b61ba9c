//! A service that moves each input into a box.

use crate::network::Label;
use crate::oracle::range::InputRange;
use crate::oracle::{Oracle, Query};

pub(super) struct Clamp<O> {
    inner: O,
    bound: f64,
    /// The last query's values, so that a query allocates nothing.
    values: Vec<f64>,
}

impl<O> Clamp<O> {
    pub fn new(inner: O, bound: f64) -> Self {
        Self { inner, bound, values: Vec::new() }
    }
}

impl<O: Oracle> Oracle for Clamp<O> {
    fn label(&mut self, query: Query<'_>) -> Label {
        self.values.clear();
        self.values.extend(query.values().iter().map(|x| x.clamp(-self.bound, self.bound)));
        self.inner.label(Query::new(query.axes(), &self.values))
    }

    fn domain(&self) -> Option<InputRange> {
        InputRange::new(&[[-self.bound, self.bound]]).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::oracle_from_fn;

    #[test]
    fn the_inner_oracle_sees_only_the_box() {
        let mut seen = Vec::new();
        let inner = oracle_from_fn(&"3-1".parse().unwrap(), |input| {
            seen.extend_from_slice(input);
            1
        });
        let mut clamp = Clamp::new(inner, 2.0);
        assert_eq!(clamp.label(Query::new(&[0, 2], &[-7.0, 1.5])), 1);
        assert_eq!(clamp.domain(), "-2:2".parse().ok());
        drop(clamp);
        assert_eq!(seen, [-2.0, 0.0, 1.5]);
    }
}
