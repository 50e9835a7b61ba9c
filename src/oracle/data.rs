//! Rows of ordinary inputs, such as the table that a victim was trained on.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::range::{InputRange, RangeError};
use crate::text::{Message, say};

/// The range reaches this many standard deviations past the outermost rows, so that it also holds
/// the inputs of their kind that the table happens to lack.
const BEYOND: f64 = 1.5;

/// Rows of inputs like those that the victim is used on. Clones share them.
///
/// ```
/// use hardlabel::{Data, Settings, extract, oracle_from_fn};
///
/// let rows = vec![vec![36.2], vec![37.1], vec![39.4]];
/// let settings = Settings::builder().data(Data::new(rows, vec!["temperature".into()])?).build()?;
/// let shape = "1-1".parse()?;
/// let run = extract(&mut oracle_from_fn(&shape, |x| usize::from(x[0] > 38.0)), &shape, &settings)?;
/// assert_eq!(run.rows.map(|rows| (rows.agreeing, rows.count)), Some((3, 3)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Columns", into = "Columns")]
pub struct Data {
    rows: Arc<[Vec<f64>]>,
    names: Vec<String>,
    range: InputRange,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(rename = "Data"))]
struct Columns {
    rows: Vec<Vec<f64>>,
    names: Vec<String>,
}

/// Why some rows are no data. Rows count from 1.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
#[error("{}", self.message())]
pub enum DataError {
    Empty,
    Ragged { row: usize, found: usize, first: usize },
    NotFinite(usize),
    Names { names: usize, columns: usize },
    Width { columns: usize, inputs: usize },
    Range(#[from] RangeError),
}

impl DataError {
    /// The cause, in no language yet.
    pub fn message(&self) -> Message {
        match self {
            Self::Empty => say!("data.empty"),
            Self::Ragged { row, found, first } => say!("data.ragged", row, found, first),
            Self::NotFinite(row) => say!("data.not-finite", row),
            Self::Names { names, columns } => say!("data.names", names, columns),
            Self::Width { columns, inputs } => say!("data.width", columns, inputs),
            Self::Range(cause) => say!("data.no-range", cause = cause.message()),
        }
    }
}

impl Data {
    /// From equally long rows, and a name for each column or none at all.
    pub fn new(rows: Vec<Vec<f64>>, names: Vec<String>) -> Result<Self, DataError> {
        let first = rows.first().ok_or(DataError::Empty)?.len();
        for (values, row) in rows.iter().zip(1..) {
            if values.len() != first {
                return Err(DataError::Ragged { row, found: values.len(), first });
            } else if !values.iter().all(|value| value.is_finite()) {
                return Err(DataError::NotFinite(row));
            }
        }
        if !names.is_empty() && names.len() != first {
            return Err(DataError::Names { names: names.len(), columns: first });
        }
        let spans = (0..first).map(|column| span(rows.iter().map(move |row| row[column])));
        let range = InputRange::around(spans)?;
        Ok(Self { rows: rows.into(), names, range })
    }

    /// The rows.
    pub fn rows(&self) -> &[Vec<f64>] {
        &self.rows
    }

    /// The name of each input. It is empty if the data has none.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// A range that holds every row, with some room round them.
    pub fn range(&self) -> &InputRange {
        &self.range
    }

    /// Whether it fits a network with this many inputs.
    pub fn check(&self, inputs: usize) -> Result<(), DataError> {
        match self.rows[0].len() {
            columns if columns == inputs => Ok(()),
            columns => Err(DataError::Width { columns, inputs }),
        }
    }
}

/// The middle of a column's interval and a sixth of its width, as [`InputRange::around`] takes them.
fn span(column: impl ExactSizeIterator<Item = f64> + Clone) -> (f64, f64) {
    let count = column.len() as f64;
    let mean = column.clone().sum::<f64>() / count;
    let squares = column.clone().map(|value| (value - mean) * (value - mean)).sum::<f64>();
    let (low, high) = column.fold((f64::MAX, f64::MIN), |(a, b), x| (a.min(x), b.max(x)));
    // A column that never varies still needs an interval.
    let deviation = if low < high { (squares / count).sqrt() } else { low.abs().max(1.0) / 4.0 };
    (0.5 * (low + high), (high - low + 2.0 * BEYOND * deviation) / 6.0)
}

impl TryFrom<Columns> for Data {
    type Error = DataError;

    fn try_from(Columns { rows, names }: Columns) -> Result<Self, DataError> {
        Self::new(rows, names)
    }
}

impl From<Data> for Columns {
    fn from(data: Data) -> Self {
        Self { rows: data.rows.to_vec(), names: data.names }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_range_holds_every_row_even_of_a_column_that_never_varies() {
        let rows = vec![vec![1970.0, 0.0, 1e9], vec![1982.0, 0.0, 1e9 + 1.0]];
        let data = Data::new(rows, Vec::new()).unwrap();
        let [years, zeros, stamps] = data.range().intervals() else { panic!("{data:?}") };
        assert_eq!((years, zeros), (&[1961.0, 1991.0], &[-0.38, 0.38]));
        assert!(stamps[0] < 1e9 && stamps[1] > 1e9 + 1.0);
    }

    #[test]
    fn bad_rows_are_refused_by_cause() {
        let error = |rows, names| Data::new(rows, names).unwrap_err().to_string();
        assert!(error(vec![], vec![]).contains("no rows"));
        assert!(error(vec![vec![1.0], vec![1.0, 2.0]], vec![]).contains("Row 2"));
        assert!(error(vec![vec![f64::NAN]], vec![]).contains("finite"));
        assert!(error(vec![vec![1.0]], vec!["a".into(), "b".into()]).contains("2 names"));
        assert!(error(vec![vec![1e20]], vec![]).contains("must lie within"));
    }
}
