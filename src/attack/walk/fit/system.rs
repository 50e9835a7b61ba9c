//! Damped least squares for small dense systems, in buffers that are used again.
//!
//! A fit spends most of its time here, at sizes where a general library's overhead dominates.

use std::array::from_fn;

use super::work;

/// Rows of the Gram matrix and of its factor are worked on this many at a time.
pub(super) const TILE: usize = 4;

/// Minimises |Jᵀ·step − values|² + damping·|step|².
#[derive(Default)]
pub(super) struct System {
    /// J: per unknown, its derivative of each of the values. Their number is a multiple of [`TILE`].
    pub derivatives: Vec<f64>,
    pub values: Vec<f64>,
    /// The unknowns that matter. Those of a neuron that is off everywhere do not.
    live: Vec<usize>,
    /// The live part of J or its transpose, whichever has fewer rows. Both give the same step.
    rows: Vec<f64>,
    is_wide: bool,
    size: usize,
    gram: Vec<f64>,
    factor: Vec<f64>,
    solution: Vec<f64>,
}

impl System {
    /// Takes in new derivatives, and returns the work that it took.
    pub fn prepare(&mut self) -> u64 {
        let count = self.values.len().max(1);
        let all = self.derivatives.chunks_exact(count).enumerate();
        self.live.clear();
        self.live.extend(all.filter(|(_, row)| row.iter().any(|&v| v != 0.0)).map(|row| row.0));
        let unknowns = self.live.len().next_multiple_of(TILE).max(TILE);
        self.is_wide = unknowns > count;
        let (size, length) = (unknowns.min(self.values.len()), unknowns.max(count));
        self.size = size;
        self.rows.clear();
        self.rows.resize(size * length, 0.0);
        for (index, &unknown) in self.live.iter().enumerate() {
            let row = &self.derivatives[unknown * count..][..count];
            if self.is_wide {
                row.iter().enumerate().for_each(|(at, &v)| self.rows[at * length + index] = v);
            } else {
                self.rows[index * length..][..length].copy_from_slice(row);
            }
        }
        self.gram.resize(size * size, 0.0);
        let row = |index: usize| &self.rows[index * length..][..length];
        for first in (0..size).step_by(2) {
            for second in (0..first + 2).step_by(TILE) {
                let sums = products([row(first), row(first + 1)], from_fn(|k| row(second + k)));
                for (offset, sums) in sums.iter().enumerate() {
                    self.gram[(first + offset) * size + second..][..TILE].copy_from_slice(sums);
                }
            }
        }
        work::gram(size, length)
    }

    /// Cholesky's method, with the diagonal inverted. Fails if rounding swamps the damping.
    fn factorise(&mut self, damping: f64) -> Option<()> {
        let size = self.size;
        self.factor.clone_from(&self.gram);
        for first in (0..size).step_by(TILE) {
            let (done, rest) = self.factor.split_at_mut(first * size);
            let mut rows = rest.chunks_exact_mut(size);
            let mut tile: [&mut [f64]; TILE] = from_fn(|_| rows.next().unwrap_or_default());
            for (column, pivot) in done.chunks_exact(size).enumerate() {
                let even = column & !1;
                let [sums] = products([&pivot[..even]], from_fn(|k| &tile[k][..even]));
                for (row, sum) in tile.iter_mut().zip(sums) {
                    let odd = if even < column { row[even] * pivot[even] } else { 0.0 };
                    row[column] = (row[column] - sum - odd) * pivot[column];
                }
            }
            for own in 0..TILE {
                let column = first + own;
                let sums: [f64; TILE] = from_fn(|k| {
                    if k < own { 0.0 } else { dot(&tile[k][..column], &tile[own][..column]) }
                });
                let square = tile[own][column] + damping - sums[own];
                let inverse = (square > 0.0).then(|| 1.0 / square.sqrt())?;
                (own..TILE).for_each(|k| tile[k][column] = (tile[k][column] - sums[k]) * inverse);
                tile[own][column] = inverse;
            }
        }
        Some(())
    }

    /// Subtracts the step from `unknowns`.
    pub fn step(&mut self, damping: f64, unknowns: &mut [f64], work: &mut u64) -> Option<()> {
        *work += work::cholesky(self.size);
        self.factorise(damping)?;
        self.again(unknowns, work);
        Some(())
    }

    /// One more step, for new values, with the same derivatives and damping.
    pub fn again(&mut self, unknowns: &mut [f64], work: &mut u64) {
        let (size, count) = (self.size, self.values.len());
        *work += (2 * size * size + self.rows.len()) as u64;
        let solution = &mut self.solution;
        solution.clear();
        if self.is_wide {
            solution.extend(&self.values);
        } else {
            solution.extend(self.rows.chunks_exact(count).map(|row| dot(row, &self.values)));
        }
        for index in 0..size {
            let row = &self.factor[index * size..][..=index];
            solution[index] = (solution[index] - dot(&row[..index], solution)) * row[index];
        }
        for index in (0..size).rev() {
            let row = &self.factor[index * size..][..=index];
            let value = solution[index] * row[index];
            solution[..index].iter_mut().zip(row).for_each(|(sum, entry)| *sum -= value * entry);
            solution[index] = value;
        }
        for (index, &unknown) in self.live.iter().enumerate() {
            unknowns[unknown] -= match self.is_wide {
                true => dot(&self.derivatives[unknown * count..][..count], solution),
                false => solution[index],
            };
        }
    }
}

/// The product of `a` with the start of `b`, in an order that vectorises.
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<4>(), b[..a.len()].as_chunks::<4>());
    let mut sums = [0.0; 4];
    a.iter().zip(b).for_each(|(a, b)| sums = from_fn(|k| sums[k] + a[k] * b[k]));
    let rest: f64 = a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum();
    (sums[0] + sums[2]) + (sums[1] + sums[3]) + rest
}

/// The products of each of `left` with each of `right`, all of one even length.
fn products<const N: usize>(left: [&[f64]; N], right: [&[f64]; TILE]) -> [[f64; TILE]; N] {
    let (pairs, mut sums) = (pair_sums(left, right), [[0.0; TILE]; N]);
    for (sum, [even, odd]) in sums.as_flattened_mut().iter_mut().zip(pairs.as_flattened()) {
        *sum = even + odd;
    }
    sums
}

/// Apart from its caller, so that the compiler keeps each pair in one register.
#[inline(never)]
fn pair_sums<const N: usize>(left: [&[f64]; N], right: [&[f64]; TILE]) -> [[[f64; 2]; TILE]; N] {
    let count = left[0].len() / 2;
    let left: [_; N] = from_fn(|k| &left[k].as_chunks::<2>().0[..count]);
    let right: [_; TILE] = from_fn(|k| &right[k].as_chunks::<2>().0[..count]);
    let mut sums = [[[0.0; 2]; TILE]; N];
    for index in 0..count {
        for (sums, left) in sums.iter_mut().zip(left) {
            for (sum, right) in sums.iter_mut().zip(right) {
                sum[0] += left[index][0] * right[index][0];
                sum[1] += left[index][1] * right[index][1];
            }
        }
    }
    sums
}
