//! A run's queries as CSV.

use std::fmt::Write;

use crate::oracle::{Label, Oracle, Query};
use crate::range::InputRange;

/// Passes queries on to an oracle and writes each as a row `query,label,x0,x1,…`.
pub struct QueryLog<'a> {
    oracle: &'a mut dyn Oracle,
    inputs: usize,
    csv: String,
    rows: u64,
    full: bool,
}

impl<'a> QueryLog<'a> {
    /// The log ends with the last row that fits in this size. The run goes on.
    pub const MAX_BYTES: usize = 32 << 20;

    /// An empty log of an oracle with this many inputs.
    pub fn new(oracle: &'a mut dyn Oracle, inputs: usize) -> Self {
        let mut csv = String::from("query,label");
        csv.extend((0..inputs).map(|axis| format!(",x{axis}")));
        csv.push('\n');
        Self { oracle, inputs, csv, rows: 0, full: false }
    }

    /// The number of queries in the log, which are the run's first.
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// Whether every query so far is in the log.
    pub fn is_complete(&self) -> bool {
        !self.full
    }

    /// The log, with a header. Each number gives its f64 back bit for bit.
    pub fn into_csv(self) -> String {
        self.csv
    }

    fn row(&self, query: Query<'_>, label: Label) -> String {
        let mut row = format!("{},{label}", self.rows + 1);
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

impl Oracle for QueryLog<'_> {
    fn label(&mut self, query: Query<'_>) -> Label {
        let label = self.oracle.label(query);
        if !self.full {
            let row = self.row(query, label);
            self.full = self.csv.len() + row.len() > Self::MAX_BYTES;
            if !self.full {
                self.csv.push_str(&row);
                self.rows += 1;
            }
        }
        label
    }

    fn domain(&self) -> Option<InputRange> {
        self.oracle.domain()
    }
}
