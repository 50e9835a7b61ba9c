//! Spans, rank and least squares.

use nalgebra::{DMatrix, DVector};

/// A vector is a combination of others if they leave less than this share of its length.
const DEPENDENT: f64 = 1e-10;

/// The Euclidean length, without overflow or underflow in the squares.
pub(crate) fn length<'a>(values: impl Iterator<Item = &'a f64> + Clone) -> f64 {
    let largest = values.clone().fold(0.0, |largest: f64, value| largest.max(value.abs()));
    if largest == 0.0 {
        return 0.0;
    }
    largest * values.map(|value| (value / largest) * (value / largest)).sum::<f64>().sqrt()
}

/// The unit vector along one of `width` axes.
pub(crate) fn axis(width: usize, axis: usize) -> DVector<f64> {
    DVector::from_fn(width, |index, _| f64::from(index == axis))
}

/// The middle value, or the higher of two.
pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

/// The share of a segment at which it stops being the `same` as at its start, to within `width`.
pub(crate) fn bisect(width: f64, mut same: impl FnMut(f64) -> bool) -> f64 {
    let (mut low, mut high) = (0.0, 1.0);
    while high - low > width {
        let middle = 0.5 * (low + high);
        *if same(middle) { &mut low } else { &mut high } = middle;
    }
    0.5 * (low + high)
}

/// An orthonormal basis that grows a vector at a time, by Gram–Schmidt.
#[derive(Clone, Default)]
pub(crate) struct Span(Vec<DVector<f64>>);

impl Span {
    /// The span of the rows of `matrix`, cut short at `most` dimensions.
    pub fn of_rows(matrix: &DMatrix<f64>, most: usize) -> Self {
        let mut span = Self::default();
        for row in matrix.row_iter() {
            if span.len() < most {
                span.add(&row.transpose());
            }
        }
        span
    }

    /// Picks up to `count` vectors, each the longest outside the span of those before, while that
    /// part is longer than the vector's `floor`. This is a pivoted QR. Also gives their indices.
    pub fn pivoted(
        vectors: &[DVector<f64>],
        count: usize,
        floor: impl Fn(&DVector<f64>) -> f64,
    ) -> (Self, Vec<usize>) {
        let (mut span, mut rests, mut picked) = (Self::default(), vectors.to_vec(), Vec::new());
        let floors: Vec<f64> = vectors.iter().map(floor).collect();
        while picked.len() < count {
            let lengths = rests.iter().map(|rest| rest.norm()).enumerate();
            let clear = lengths.filter(|&(index, length)| length > floors[index]);
            let Some((best, _)) = clear.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            if !span.extend(&rests[best], 0.0) {
                break;
            }
            let unit = &span.0[picked.len()];
            rests.iter_mut().for_each(|rest| rest.axpy(-unit.dot(rest), unit, 1.0));
            picked.push(best);
        }
        (span, picked)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// There must be one at least.
    pub fn columns(&self) -> DMatrix<f64> {
        DMatrix::from_columns(&self.0)
    }

    /// The basis as columns, filled up to `count` with axes of a space of `width` dimensions, and
    /// then with zeros.
    pub fn completed(mut self, width: usize, count: usize) -> DMatrix<f64> {
        for index in 0..width {
            if self.len() < count {
                self.add(&axis(width, index));
            }
        }
        self.0.resize(count, DVector::zeros(width));
        self.columns()
    }

    /// The part of `vector` outside the span.
    pub fn rest(&self, vector: &DVector<f64>) -> DVector<f64> {
        let mut rest = vector.clone();
        // Twice, because one pass loses orthogonality to a vector that is nearly in the span.
        for known in self.0.iter().chain(&self.0) {
            rest.axpy(-known.dot(&rest), known, 1.0);
        }
        rest
    }

    /// Adds `vector` if more than `least` of it lies outside the span.
    pub fn extend(&mut self, vector: &DVector<f64>, least: f64) -> bool {
        self.rest(vector).try_normalize(least).map(|new| self.0.push(new)).is_some()
    }

    /// Adds a vector of any size, unless it is in the span up to rounding.
    pub fn add(&mut self, vector: &DVector<f64>) -> bool {
        let length = length(vector.iter());
        length > 0.0 && self.extend(&(vector / length), DEPENDENT)
    }
}

/// The indices of [`Span::pivoted`], down to `least` of each vector's own length.
pub(crate) fn most_independent(vectors: &[DVector<f64>], count: usize, least: f64) -> Vec<usize> {
    Span::pivoted(vectors, count, |vector| least * vector.norm()).1
}

/// The x for which `matrix · x` is nearest to `target`. None unless the columns are independent,
/// by a share of `least` of the longest.
pub(crate) fn least_squares(
    matrix: DMatrix<f64>,
    target: &DVector<f64>,
    least: f64,
) -> Option<DVector<f64>> {
    if matrix.ncols() > matrix.nrows() || matrix.is_empty() {
        return None;
    }
    let (columns, mut target) = (matrix.ncols(), target.clone());
    let factors = matrix.qr();
    factors.q_tr_mul(&mut target);
    let triangle = factors.unpack_r();
    let pivots = triangle.diagonal().abs();
    triangle
        .solve_upper_triangular(&target.rows(0, columns))
        .filter(|_| pivots.min() > least * pivots.max())
}

/// The point that comes nearest to all the planes `rows · x + offsets = 0`, and their median
/// distance from it. Directions that the planes hardly fix stay near zero.
pub(crate) fn nearest_to_planes(
    mut rows: DMatrix<f64>,
    mut offsets: DVector<f64>,
) -> Option<(DVector<f64>, f64)> {
    for (mut row, offset) in rows.row_iter_mut().zip(&mut offsets) {
        let factor =
            Some(1.0 / length(row.clone_owned().iter())).filter(|factor| factor.is_finite());
        row *= factor.unwrap_or(0.0);
        *offset *= factor.unwrap_or(0.0);
    }
    // Repeated damped steps reach in full every direction that is fixed well, and few others.
    let damping = DMatrix::identity(rows.nrows(), rows.nrows()) * 1e-2;
    let factors = (&rows * rows.transpose() + damping).cholesky()?;
    let mut at = DVector::zeros(rows.ncols());
    for _ in 0..12 {
        at -= rows.tr_mul(&factors.solve(&(&rows * &at + &offsets)));
    }
    let misfit = median((rows * &at + offsets).iter().map(|value| value.abs()))?;
    Some((at, misfit)).filter(|(at, _)| at.iter().all(|x| x.abs() < 1e30))
}

/// The inverse of a square matrix, or the shortest right inverse of a wide one.
pub(crate) fn right_inverse(matrix: &DMatrix<f64>) -> Option<DMatrix<f64>> {
    let is_wide = !matrix.is_empty() && matrix.nrows() <= matrix.ncols();
    let (q, r) = is_wide.then(|| matrix.transpose().qr().unpack())?;
    Some(r.solve_upper_triangular(&q.transpose())?.transpose())
        .filter(|inverse| inverse.iter().all(|entry| entry.is_finite()))
}

/// All signs are tried for this many neurons where no equation narrows them down.
pub(crate) const MOST_TURNED: usize = 12;

/// Shows `visit` each subset of `terms`, with `start` plus its sum, until that gives a result. A
/// Gray code changes one term at a time. This is how signs are searched: turning a neuron round
/// adds a known linear term, since relu(z) = relu(−z) + z.
pub(crate) fn find_subset<T>(
    mut start: DVector<f64>,
    terms: &[DVector<f64>],
    mut visit: impl FnMut(&[bool], &DVector<f64>) -> Option<T>,
) -> Option<T> {
    let mut chosen = vec![false; terms.len()];
    (0..1u32 << terms.len()).find_map(|code| {
        if code > 0 {
            let changed = code.trailing_zeros() as usize;
            chosen[changed] ^= true;
            start.axpy(if chosen[changed] { 1.0 } else { -1.0 }, &terms[changed], 1.0);
        }
        visit(&chosen, &start)
    })
}

/// The `count` subsets of `terms` that bring `start` nearest to zero, the best first.
pub(crate) fn nearest_subsets(
    start: DVector<f64>,
    terms: &[DVector<f64>],
    count: usize,
) -> Vec<Vec<usize>> {
    let mut best: Vec<(f64, Vec<usize>)> = Vec::new();
    find_subset::<()>(start, terms, |chosen, rest| {
        let place = best.partition_point(|other| other.0 <= rest.norm_squared());
        if place < count {
            let members = (0..terms.len()).filter(|&term| chosen[term]).collect();
            best.insert(place, (rest.norm_squared(), members));
            best.truncate(count);
        }
        None
    });
    best.into_iter().map(|(_, members)| members).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn vectors<const N: usize>(rows: &[[f64; N]]) -> Vec<DVector<f64>> {
        rows.iter().map(|row| DVector::from_column_slice(row)).collect()
    }

    #[test]
    fn nearly_parallel_vectors_give_an_orthonormal_basis() {
        // Läuchli's vectors, on which one classical pass leaves an angle of 60°.
        let all = vectors(&[[1.0, 1e-8, 0.0, 0.0], [1.0, 0.0, 1e-8, 0.0], [1.0, 0.0, 0.0, 1e-8]]);
        let mut span = Span::default();
        assert!(all.iter().all(|vector| span.add(vector)));
        assert!(!span.add(&(&all[0] - &all[2] * 3.0)) && !span.add(&DVector::zeros(4)));
        assert!(span.completed(4, 4).is_orthogonal(1e-15));
    }

    #[test]
    fn rank_does_not_depend_on_size() {
        let matrix = DMatrix::from_row_slice(3, 2, &[1e-300, 0.0, -3e200, 0.0, 1e200, 1e200]);
        assert_eq!([1, 3].map(|most| Span::of_rows(&matrix, most).len()), [1, 2]);
    }

    #[test]
    fn pivoting_takes_the_longest_rest_first_and_stops_at_the_rank() {
        let all = vectors(&[[1.0, 0.0, 0.0], [3.0, 0.1, 0.0], [0.0, 0.5, 0.0], [1.0, 1e-9, 1e-9]]);
        assert_eq!(most_independent(&all, 4, 1e-6), [1, 2]);
        assert_eq!(most_independent(&all, 4, 1e-12), [1, 2, 3]);
    }

    #[test]
    fn least_squares_refuses_dependent_columns() {
        let target = DVector::from_column_slice(&[1.0, 2.0, 6.0]);
        let line = DMatrix::from_row_slice(3, 2, &[1.0, -1.0, 1.0, 0.0, 1.0, 1.0]);
        let solution = least_squares(line, &target, 1e-9).unwrap();
        assert!((solution - DVector::from_column_slice(&[3.0, 2.5])).amax() < 1e-14);
        let twins = DMatrix::from_row_slice(3, 2, &[1.0, 1.0, 1.0, 1.0, 1.0, 1.0 + 1e-12]);
        assert_eq!(least_squares(twins, &target, 1e-9), None);
    }

    #[test]
    fn a_right_inverse_needs_a_wide_matrix_of_full_rank() {
        let wide = DMatrix::from_row_slice(2, 3, &[1.0, 2.0, 3.0, 0.0, 1.0, -1.0]);
        assert!((&wide * right_inverse(&wide).unwrap()).is_identity(1e-14));
        assert_eq!(right_inverse(&wide.transpose()), None);
        assert_eq!(right_inverse(&DMatrix::zeros(2, 2)), None);
    }

    #[test]
    fn every_subset_is_visited_once_with_its_sum() {
        let mut sums = Vec::new();
        find_subset::<()>(DVector::zeros(1), &vectors(&[[1.0], [2.0], [4.0]]), |chosen, sum| {
            assert_eq!(chosen, [1, 2, 4].map(|bit| sum[0] as u8 & bit > 0));
            sums.push(sum[0] as u8);
            None
        });
        sums.sort();
        assert_eq!(sums, [0, 1, 2, 3, 4, 5, 6, 7]);
    }

    #[test]
    fn the_nearest_subsets_come_in_order() {
        let (start, terms) = (DVector::repeat(1, -5.2), vectors(&[[1.0], [2.0], [4.0]]));
        assert_eq!(nearest_subsets(start, &terms, 3), [vec![0, 2], vec![1, 2], vec![2]]);
    }
}
