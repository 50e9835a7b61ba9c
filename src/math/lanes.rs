//! Arithmetic on one quantity at several points, which lie side by side in SIMD registers.
//!
//! Every sum keeps a fixed order, so a seed gives the same bits everywhere.

use std::array::from_fn;
use std::ops::{Add, Div, Mul, Sub};

use wide::f32x4;

/// `f32` or `f64`.
pub(crate) trait Real:
    Copy
    + Default
    + PartialOrd
    + Into<f64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
{
    /// Smaller numbers are dropped before they can decay into slow subnormal ones.
    const TINY: Self;

    fn of(value: f64) -> Self;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    fn exp(self) -> Self;

    /// Sets `sum` to Σ factor · row, in the order of the `terms`.
    fn combine<'a, const N: usize>(
        sum: &mut [Self; N],
        terms: impl Iterator<Item = (&'a Self, &'a [Self; N])> + Clone,
    ) where
        Self: 'a;

    /// Sets `products` to that of `row` with each of `others`.
    fn dots<const N: usize>(products: &mut [Self], row: &[Self; N], others: &[[Self; N]]);

    /// One instruction, where `max` also has to care for NaN.
    fn larger(self, other: Self) -> Self {
        if self > other { self } else { other }
    }

    fn flushed(self) -> Self {
        if self.abs() < Self::TINY { Self::default() } else { self }
    }
}

/// Sums that are kept at once: doubles, and registers of four singles. Lanes come in multiples.
const SUMS: usize = 8;

impl Real for f64 {
    const TINY: Self = 1e-100;

    fn of(value: f64) -> Self {
        value
    }

    fn abs(self) -> Self {
        self.abs()
    }

    fn sqrt(self) -> Self {
        self.sqrt()
    }

    fn exp(self) -> Self {
        libm::exp(self)
    }

    #[inline]
    fn combine<'a, const N: usize>(
        sum: &mut [Self; N],
        terms: impl Iterator<Item = (&'a Self, &'a [Self; N])> + Clone,
    ) {
        const { assert!(N.is_multiple_of(SUMS)) };
        for (part, sum) in sum.as_chunks_mut::<SUMS>().0.iter_mut().enumerate() {
            *sum = terms.clone().fold([0.0; SUMS], |sums, (factor, row)| {
                from_fn(|lane| sums[lane] + factor * row[part * SUMS + lane])
            });
        }
    }

    fn dots<const N: usize>(products: &mut [Self], row: &[Self; N], others: &[[Self; N]]) {
        // A sum in order waits for each addition, so several go side by side.
        for (products, others) in products.chunks_mut(SUMS).zip(others.chunks(SUMS)) {
            let others: [_; SUMS] = from_fn(|index| others.get(index).unwrap_or(row));
            let sums = (0..N).fold([0.0; SUMS], |sums, lane| {
                from_fn(|index| sums[index] + row[lane] * others[index][lane])
            });
            products.copy_from_slice(&sums[..products.len()]);
        }
    }
}

impl Real for f32 {
    const TINY: Self = 1e-12;

    fn of(value: f64) -> Self {
        value as f32
    }

    fn abs(self) -> Self {
        self.abs()
    }

    fn sqrt(self) -> Self {
        self.sqrt()
    }

    fn exp(self) -> Self {
        libm::expf(self)
    }

    #[inline]
    fn combine<'a, const N: usize>(
        sum: &mut [Self; N],
        terms: impl Iterator<Item = (&'a Self, &'a [Self; N])> + Clone,
    ) {
        const { assert!(N.is_multiple_of(4 * SUMS)) };
        for (part, sum) in sum.as_chunks_mut::<4>().0.chunks_exact_mut(SUMS).enumerate() {
            let mut sums = [f32x4::ZERO; SUMS];
            for (&factor, row) in terms.clone() {
                let (quads, factor) = (&row.as_chunks().0[part * SUMS..], f32x4::splat(factor));
                for index in 0..SUMS {
                    sums[index] += factor * f32x4::new(quads[index]);
                }
            }
            sum.copy_from_slice(&sums.map(f32x4::to_array));
        }
    }

    #[inline]
    fn dots<const N: usize>(products: &mut [Self], row: &[Self; N], others: &[[Self; N]]) {
        const { assert!(N == 64) };
        for (product, other) in products.iter_mut().zip(others) {
            let (a, b) = (row.as_chunks().0, other.as_chunks().0);
            let term = |index: usize| f32x4::new(a[index]) * f32x4::new(b[index]);
            let four = |at: usize| (term(at) + term(at + 1)) + (term(at + 2) + term(at + 3));
            // Not `reduce_add`, whose order depends on the platform.
            let [p, q, r, s] = ((four(0) + four(4)) + (four(8) + four(12))).to_array();
            *product = (p + r) + (q + s);
        }
    }
}
