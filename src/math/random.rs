//! Seeded randomness that gives the same bits on every platform.

use nalgebra::DVector;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

pub(crate) type Rng = rand_chacha::ChaCha8Rng;

/// Who draws. Each has a stream of its own, so that an attack learns nothing from sharing a seed
/// with its victim.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Victim = 0,
    Attack = 1,
    Audit = 2,
    Training = 3,
    Samples = 4,
    Home = 5,
    Ties = 6,
    Stopgap = 7,
    Defence = 8,
    Honest = 9,
}

pub(crate) fn seeded(seed: u64, stream: Stream) -> Rng {
    let mut rng = Rng::seed_from_u64(seed);
    rng.set_stream(stream as u64);
    rng
}

/// Another stream of the same seed. Drawing from it leaves the draws of `rng` as they were.
pub(crate) fn fork(rng: &Rng, stream: Stream) -> Rng {
    let mut fork = rng.clone();
    fork.set_stream(stream as u64);
    fork
}

pub(crate) fn normal(rng: &mut Rng) -> f64 {
    rng.sample(StandardNormal)
}

pub(crate) fn normals(rng: &mut Rng, count: usize) -> DVector<f64> {
    DVector::from_fn(count, |_, _| normal(rng))
}

/// An index below `count`. Drawn as `u32`, because `usize` is narrower in WebAssembly.
pub(crate) fn index(rng: &mut Rng, count: usize) -> usize {
    rng.random_range(0..count as u32) as usize
}

pub(crate) fn choose<'a, T>(rng: &mut Rng, items: &'a [T]) -> Option<&'a T> {
    (!items.is_empty()).then(|| &items[index(rng, items.len())])
}

/// 2^u for u uniform in `low..high`.
pub(crate) fn scale(rng: &mut Rng, low: f64, high: f64) -> f64 {
    libm::exp2(rng.random_range(low..high))
}

/// `count` distinct axes below `width` in ascending order, or all of them if there are no more.
pub(crate) fn axes(rng: &mut Rng, width: usize, count: usize) -> Vec<u32> {
    if count >= width {
        return (0..width as u32).collect();
    }
    let mut chosen = std::collections::BTreeSet::new();
    while chosen.len() < count {
        chosen.insert(index(rng, width) as u32);
    }
    chosen.into_iter().collect()
}
