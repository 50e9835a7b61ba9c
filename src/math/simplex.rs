//! One small linear programme: the point of a box that lies deepest inside some half-spaces.

use nalgebra::{DMatrix, DVector};

/// Entries below this are rounding: the rows come in with at most unit length.
const ZERO: f64 = 1e-11;

/// The greatest `min(slopes · v + offsets)`, up to 1, over `|v|∞ ≤ reach`, by the simplex method.
///
/// The answer is evaluated at the point that was found, so it never overstates.
pub(crate) fn deepest(slopes: &DMatrix<f64>, offsets: &DVector<f64>, reach: f64) -> f64 {
    let (count, width) = slopes.shape();
    // The unknowns are v + reach and depth − floor. All zero is then a feasible start.
    let at_corner = offsets - slopes.column_sum() * reach;
    let floor = at_corner.iter().fold(0.0, |floor: f64, &value| floor.min(value));
    let (goal, limit) = (count + width + 1, width + 1);
    let mut table = DMatrix::zeros(goal + 1, limit + 1);
    table.view_mut((0, 0), (count, width)).copy_from(&-slopes);
    for row in 0..count {
        (table[(row, width)], table[(row, limit)]) = (1.0, at_corner[row] - floor);
    }
    for unknown in 0..=width {
        table[(count + unknown, unknown)] = 1.0;
        table[(count + unknown, limit)] = if unknown < width { 2.0 * reach } else { 1.0 - floor };
    }
    table[(goal, width)] = -1.0;

    let mut free: Vec<usize> = (0..limit).collect();
    let mut basic: Vec<usize> = (limit..limit + goal).collect();
    for step in 0..40 * goal {
        // The steepest column is quick. Bland's rule takes over because it cannot cycle.
        let gain = |column: usize| table[(goal, column)];
        let columns = (0..limit).filter(|&column| gain(column) < -ZERO);
        let column = match step < 4 * goal {
            true => columns.min_by(|&a, &b| gain(a).total_cmp(&gain(b))),
            false => columns.min_by_key(|&column| free[column]),
        };
        let Some(column) = column else { break };
        let room = |row: usize| table[(row, limit)].max(0.0) / table[(row, column)];
        let rows = (0..goal).filter(|&row| table[(row, column)] > ZERO);
        let row = rows.min_by(|&a, &b| room(a).total_cmp(&room(b)).then(basic[a].cmp(&basic[b])));
        let Some(row) = row else { break };
        pivot(&mut table, row, column);
        std::mem::swap(&mut basic[row], &mut free[column]);
    }

    let mut point = DVector::from_element(width, -reach);
    for (row, &unknown) in basic.iter().enumerate().filter(|&(_, &unknown)| unknown < width) {
        point[unknown] = (table[(row, limit)] - reach).clamp(-reach, reach);
    }
    (slopes * point + offsets).iter().fold(1.0, |depth, &value| value.min(depth))
}

/// Exchanges the basic unknown of `row` with the free one of `column`.
fn pivot(table: &mut DMatrix<f64>, row: usize, column: usize) {
    let mut factors = table.column(column).into_owned();
    let pivot = std::mem::take(&mut factors[row]);
    table.column_mut(column).fill(0.0);
    table[(row, column)] = 1.0;
    for mut other in table.column_iter_mut() {
        other[row] /= pivot;
        other.axpy(-other[row], &factors, 1.0);
    }
}
