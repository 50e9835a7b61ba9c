//! Rows of a victim's inputs, as programs print them, spreadsheets save them and people type them.

mod cell;
mod columns;
mod lines;
mod stream;

use serde::Serialize;

use super::npz::npy;
use super::tensor::{Decoder, MAX_VALUES};
use super::{Kind, LoadError, kind};
use crate::text::{Message, say};
pub use stream::Rows;

/// The largest file of rows that is read.
pub const MAX_ROWS_BYTES: u64 = 64 << 20;
/// A short row takes more memory than its numbers do, so rows have a limit of their own.
const MAX_ROWS: usize = 1_000_000;

/// Rows of inputs, and how they were read. Names and notes quote the file, so show them as text.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Table {
    /// A name for each input, or none if the file has no header.
    pub names: Vec<String>,
    /// At least one row, each with a finite number for each input.
    pub rows: Vec<Vec<f64>>,
    /// Sentences on what was read and what was left out.
    pub notes: Vec<Message>,
}

/// Why a file gives no rows. Lines count from 1. Messages quote the file, so show them as text.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
#[error("{}", self.message())]
pub enum RowsError {
    Empty,
    Limit { what: Message, limit: usize },
    Unrecognised,
    Line { line: u64, problem: Message },
    Array(Message),
}

impl RowsError {
    /// The cause, in no language yet.
    pub fn message(&self) -> Message {
        match self {
            Self::Empty => say!("rows.empty"),
            Self::Limit { what, limit } => say!("rows.limit", limit, what),
            Self::Unrecognised => say!("rows.unrecognised"),
            Self::Line { line, problem } => say!("rows.in-line", line, problem),
            Self::Array(cause) => say!("rows.array", cause),
        }
    }
}

/// The rows of `inputs` numbers in a CSV, TSV or npy file. Rows that lack a value are left out, with
/// a note.
///
/// ```
/// let table = hardlabel::formats::read_rows(b"mass;year;label\n1,5;1999;old\n", 2)?;
/// assert_eq!(table.names, ["mass", "year"]);
/// assert_eq!(table.rows, [[1.5, 1999.0]]);
/// # Ok::<(), hardlabel::formats::RowsError>(())
/// ```
pub fn read_rows(bytes: &[u8], inputs: usize) -> Result<Table, RowsError> {
    within(bytes.len(), MAX_ROWS_BYTES as usize, say!("limit.bytes"))?;
    let mut table = match kind(bytes) {
        _ if bytes.starts_with(npy::MAGIC) => from_array(bytes, inputs)?,
        Kind::Zip | Kind::Onnx | Kind::Refused(_) => return Err(RowsError::Unrecognised),
        _ => from_text(bytes, inputs)?,
    };
    let given = table.rows.len();
    table.rows.retain(|row| row.iter().all(|value| !value.is_nan()));
    let kept = table.rows.len();
    if kept == 0 {
        return Err(RowsError::Empty);
    }
    if kept < given {
        let lacking = given - kept;
        table.notes.push(say!("rows.lacking", lacking, given));
    }
    Ok(table)
}

/// A missing value is NaN, here and in an array.
fn from_text(bytes: &[u8], inputs: usize) -> Result<Table, RowsError> {
    let (mut reader, mut rows) = (Rows::new(bytes, inputs).with_gaps(), Vec::new());
    while let Some(row) = reader.next_row()? {
        admit(rows.len() + 1, inputs)?;
        rows.push(row);
    }
    Ok(Table { names: reader.names(), rows, notes: reader.take_notes() })
}

fn from_array(bytes: &[u8], inputs: usize) -> Result<Table, RowsError> {
    let array = npy::parse(bytes);
    let array = array.ok_or(RowsError::Array(say!("npz.no-header")))?;
    let size = |dims: &[usize]| dims.iter().fold(1, |size: usize, &dim| size.saturating_mul(dim));
    // A row may have a shape of its own, as a picture has.
    let rows = match array.dims[..] {
        [rows, ref row @ ..] if size(row) == inputs && inputs > 0 => rows,
        [length] if length == inputs && inputs > 0 => 1,
        ref dims => {
            let cause = say!("rows.array-shape", dims = format!("{dims:?}"), inputs);
            return Err(RowsError::Array(cause));
        }
    };
    admit(rows, inputs)?;
    let values = array.numbers("rows", &mut Decoder::default()).map_err(|error| match error {
        LoadError::Tensor { problem, .. } => RowsError::Array(problem),
        other => RowsError::Array(other.message()),
    })?;
    if let Some(value) = values.iter().find(|value| value.abs() > cell::LARGEST) {
        return Err(RowsError::Array(cell::too_large(&format!("{value:e}"))));
    }
    Ok(Table { rows: values.chunks(inputs).map(Vec::from).collect(), ..Table::default() })
}

fn admit(rows: usize, inputs: usize) -> Result<(), RowsError> {
    within(rows, MAX_ROWS, say!("limit.rows"))?;
    within(rows.saturating_mul(inputs), MAX_VALUES, say!("limit.numbers"))
}

fn within(found: usize, limit: usize, what: Message) -> Result<(), RowsError> {
    if found > limit { Err(RowsError::Limit { what, limit }) } else { Ok(()) }
}
