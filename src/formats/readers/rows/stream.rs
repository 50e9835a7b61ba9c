//! The rows of a text, one at a time: titles and a header, and then numbers.

use std::io::BufRead;

use super::super::Notes;
use super::columns::{Columns, filled};
use super::lines::{self, Cells, Lines, Splitter};
use super::{RowsError, cell};
use crate::text::{Message, say};

/// Reads rows of a victim's inputs from text, and hands out each as soon as its line ends.
///
/// No row is passed over, so the n-th row handed out is the n-th of the table.
pub struct Rows<R> {
    lines: Lines<R>,
    splitter: Splitter,
    inputs: usize,
    /// Whether a missing value is NaN, and not an error.
    has_gaps: bool,
    header: Cells,
    /// Known from the first row on.
    columns: Option<Columns>,
    has_decimal_commas: bool,
    /// The fault of a line that was passed over, and counts if a row follows: an empty row, or
    /// numbers among words, which only a later header makes a title.
    doubt: Option<RowsError>,
    /// The fault of the last line of words, which counts if no row follows.
    words: Option<RowsError>,
    notes: Notes,
}

impl<R: BufRead> Rows<R> {
    /// A reader of rows of `inputs` numbers.
    pub fn new(input: R, inputs: usize) -> Self {
        Self {
            lines: Lines::new(input, inputs),
            splitter: Splitter::new(),
            inputs,
            has_gaps: false,
            header: Cells::default(),
            columns: None,
            has_decimal_commas: false,
            doubt: None,
            words: None,
            notes: Notes::new(),
        }
    }

    pub(super) fn with_gaps(self) -> Self {
        Self { has_gaps: true, ..self }
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.columns.as_ref().map_or_else(Vec::new, |columns| columns.names.clone())
    }

    /// Sentences on what was skipped or left out since the last call.
    pub fn take_notes(&mut self) -> Vec<Message> {
        std::mem::take(&mut self.notes)
    }

    /// The next row of finite numbers, or none at the end of the text.
    pub fn next_row(&mut self) -> Result<Option<Vec<f64>>, RowsError> {
        loop {
            let is_before_rows = self.columns.is_none();
            let line = if is_before_rows { self.lines.next_joined() } else { self.lines.next() };
            let Some(line) = line.map_err(|problem| self.fault(problem))? else {
                return self.end().map(|()| None);
            };
            let mut line = self.splitter.split(&line, self.header.separator == ',');
            if line.cells.is_empty() {
                continue;
            }
            if filled(&line.cells) == 0 {
                let fault = self.fault(say!("rows.empty-row"));
                self.doubt = self.doubt.take().or(Some(fault)).filter(|_| !self.has_gaps);
                continue;
            }
            self.unmix(&mut line.cells);
            if is_before_rows && !self.is_first_row(&line.cells) {
                self.pass_over(line);
                continue;
            }
            return match self.doubt.take() {
                Some(fault) => Err(fault),
                None => self.row(&line).map(Some).map_err(|problem| self.fault(problem)),
            };
        }
    }

    fn end(&mut self) -> Result<(), RowsError> {
        if let Some(fault) = self.words.take() {
            return Err(self.doubt.take().unwrap_or(fault));
        }
        if let Some(RowsError::Line { line, .. }) = self.doubt.take() {
            self.notes.push(say!("rows.empty-end", line));
        }
        Ok(())
    }

    fn fault(&self, problem: Message) -> RowsError {
        RowsError::Line { line: self.lines.number, problem }
    }

    /// Parts a row at all its separators, if only that gives the right number of numbers.
    fn unmix(&self, cells: &mut Vec<String>) {
        let width = self.columns.as_ref().map_or(self.inputs, Columns::width);
        let is_plain = || cells.len() == width && cells.iter().all(|cell| cell::is_number(cell));
        if cells.iter().any(|cell| cell.contains([' ', '\t']) || cell.ends_with(',')) && !is_plain()
        {
            let words = lines::words(cells);
            let is_whole = cells[..filled(cells)].iter().all(|cell| !cell.is_empty());
            if is_whole && words.len() == width && words.iter().all(|word| cell::is_number(word)) {
                *cells = words;
            }
        }
    }

    fn is_first_row(&self, cells: &[String]) -> bool {
        let is_value = |cell: &&String| cell::is_number(cell) || cell::is_missing(cell);
        let cells = &cells[..filled(cells)];
        let values = cells.iter().filter(is_value).count();
        let has_number = cells.iter().any(|cell| cell::is_number(cell));
        let is_row = values == cells.len() || has_number && values >= self.inputs;
        is_row && !self.is_numbering(cells)
    }

    /// pandas numbers the columns that have no names. Without its index in front, that could be a
    /// row: a sample of rows can spare it, and a list of answers cannot.
    fn is_numbering(&self, cells: &[String]) -> bool {
        let (has_index, inputs) = (cells[0].is_empty(), self.inputs);
        let mut numbers = cells.iter().skip(has_index.into()).zip(0..inputs);
        let is_first =
            self.header.cells.is_empty() && cells.len() >= inputs + usize::from(has_index);
        is_first
            && (has_index || self.has_gaps && inputs > 2)
            && numbers.all(|(cell, place)| *cell == place.to_string())
    }

    /// Takes a line above the rows for a title or the header.
    fn pass_over(&mut self, line: Cells) {
        let cells = &line.cells[..filled(&line.cells)];
        let problem = cells.iter().find_map(|cell| cell::number(cell, false).err());
        let fault = self.fault(problem.unwrap_or_else(|| say!("rows.only-header")));
        // Numbers with a currency or a unit are no names.
        let is_figure =
            |cell: &String| cell.contains(char::is_numeric) && !cell.contains(char::is_alphabetic);
        let has_number = cells.iter().any(|cell| cell::is_number(cell) || is_figure(cell))
            || cells.iter().all(|cell| cell.starts_with(char::is_numeric));
        let (is_wide, starts_with_figure) = (cells.len() >= self.inputs, !cell::is_text(&cells[0]));
        if is_wide && (!has_number || self.is_numbering(cells)) {
            (self.header, self.doubt) = (line, None);
        } else if has_number && (is_wide && line.separator != ' ' || starts_with_figure) {
            self.doubt.get_or_insert(fault.clone());
        }
        self.words = Some(fault);
    }

    fn row(&mut self, line: &Cells) -> Result<Vec<f64>, Message> {
        let columns = match &self.columns {
            Some(columns) => columns,
            None => self.start(line)?,
        };
        let cells = columns.inputs(&line.cells)?;
        if let [cell] = cells[..]
            && cell.starts_with('(')
            && self.header.cells.is_empty()
        {
            return Err(say!("rows.parentheses"));
        }
        let is_decimal = |cell: &&str| cell.contains(',') && cell::has_decimal_comma(cell);
        self.has_decimal_commas |= cells.iter().any(is_decimal);
        let value = |cell: &&str| match self.has_gaps && cell::is_missing(cell) {
            true => Ok(f64::NAN),
            false => cell::number(cell, self.has_decimal_commas),
        };
        cells.iter().map(value).collect()
    }

    /// Settles the columns, at the first row.
    fn start(&mut self, Cells { cells, separator }: &Cells) -> Result<&Columns, Message> {
        // Words parted by spaces are a header only if there is one for each column of such a row.
        let is_alike = *separator == ' ' && self.header.cells.len() == cells.len();
        if self.header.separator == ' ' && !is_alike {
            self.header = Cells::default();
        }
        if self.words.take().is_some() {
            let (line, is_named) = (self.lines.number, !self.header.cells.is_empty());
            self.notes.push(match is_named {
                true => say!("rows.below-header", line),
                false => say!("rows.below-title", line),
            });
        }
        let columns = Columns::choose(&self.header.cells, cells, self.inputs, &mut self.notes)?;
        Ok(self.columns.insert(columns))
    }
}
