//! One stable sort for all lists. The standard library compiles its sort anew for each comparison,
//! which adds about 2.5 KB to the page's download every time.

use std::cmp::Ordering;

/// These give the very order of `sort_by` and `sort_by_cached_key`.
pub(crate) trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        for (a, b) in swaps(self.len(), &|a, b| compare(&self[a], &self[b])) {
            self.swap(a, b);
        }
    }

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let keys = Vec::from_iter(self.iter().map(key));
        for (a, b) in swaps(keys.len(), &|a, b| keys[a].cmp(&keys[b])) {
            self.swap(a, b);
        }
    }
}

/// The swaps that sort a list, whose items `compare` knows by their places.
#[inline(never)]
fn swaps(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let (mut sources, mut swaps) = (Vec::from_iter(0..length), Vec::new());
    sources.sort_by(|&a, &b| compare(a, b));
    for start in 0..length {
        // The item that was at the start travels round its cycle, and each swap settles one place.
        let mut place = start;
        while let source = std::mem::replace(&mut sources[place], place)
            && source != start
            && source != place
        {
            swaps.push((place, source));
            place = source;
        }
    }
    swaps
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::math::random::{self, Stream};

    #[test]
    fn ties_keep_their_order_as_in_the_standard_sort() {
        let mut rng = random::seeded(1, Stream::Audit);
        for length in 0..200 {
            let list = Vec::from_iter((0..length).map(|place| (rng.random_range(0..9u32), place)));
            let [mut wanted, mut by_comparison, mut by_key] = [(); 3].map(|()| list.clone());
            wanted.sort_by_key(|item| item.0);
            by_comparison.order_by(|a, b| a.0.cmp(&b.0));
            by_key.order_by_key(|item| item.0);
            assert_eq!((&by_comparison, &by_key), (&wanted, &wanted));
        }
    }
}
