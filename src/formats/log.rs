//! A run's queries as CSV.

use std::fmt::Write as _;
use std::io::{self, Write};

use crate::network::Label;
use crate::oracle::range::InputRange;
use crate::oracle::{Oracle, Query};

/// Passes queries on to an oracle, and writes each as a row `query,label,x0,x1,…` as it goes. Each
/// number gives its f64 back bit for bit.
pub struct QueryLog<'a, W> {
    oracle: &'a mut dyn Oracle,
    inputs: usize,
    writer: W,
    rows: u64,
    /// An oracle cannot fail, so the first error ends the log and waits for [`QueryLog::finish`].
    status: io::Result<()>,
}

impl<'a, W: Write> QueryLog<'a, W> {
    /// Writes the header for an oracle with this many inputs.
    pub fn new(oracle: &'a mut dyn Oracle, inputs: usize, mut writer: W) -> Self {
        let names: String = (0..inputs).map(|axis| format!(",x{axis}")).collect();
        let status = writeln!(writer, "query,label{names}");
        Self { oracle, inputs, writer, rows: 0, status }
    }

    /// Flushes the writer. Returns the number of rows, if every query was written.
    pub fn finish(mut self) -> io::Result<u64> {
        self.status?;
        self.writer.flush().map(|()| self.rows)
    }

    fn row(&self, query: Query<'_>, label: Label) -> String {
        let mut row = format!("{},{}", self.rows, crate::oracle::answer_text(label));
        let mut entries = query.entries().peekable();
        for axis in 0..self.inputs {
            match entries.next_if(|&(next, _)| next == axis) {
                Some((_, value)) => write!(row, ",{value:?}").expect("a String takes every write"),
                None => row.push_str(",0"),
            }
        }
        row + "\n"
    }
}

impl<W: Write> Oracle for QueryLog<'_, W> {
    fn label(&mut self, query: Query<'_>) -> Label {
        let label = self.oracle.label(query);
        self.rows += 1;
        if self.status.is_ok() {
            let row = self.row(query, label);
            self.status = self.writer.write_all(row.as_bytes());
        }
        label
    }

    fn domain(&self) -> Option<InputRange> {
        self.oracle.domain()
    }
}
