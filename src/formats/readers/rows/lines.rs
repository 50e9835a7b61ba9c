//! From bytes to lines, and from a line to its cells. Nothing is read beyond the line asked for.

use std::io::{BufRead, Cursor, SeekFrom};

use encoding_rs::{Decoder, UTF_8};

use super::cell;
use crate::text::{Message, say};

/// A line may be this long, and longer by this much for each input.
const LINE_BYTES: [usize; 2] = [1 << 16, 128];
/// Decoded at a time. Each line is cut from the front of these, so they are few.
const CHUNK_BYTES: usize = 256;
/// The most lines that one header is wrapped over.
const MAX_WRAPS: usize = 256;
/// No spreadsheet's error, such as `#DIV/0!`, is longer.
const MAX_ERROR_LETTERS: usize = 16;
/// The first that a line has parts its cells.
const SEPARATORS: [char; 4] = [';', '\t', ',', ' '];

/// The lines of a text in UTF-8, or in UTF-16 with a byte order mark.
pub struct Lines<R> {
    input: R,
    decoder: Decoder,
    /// Decoded, and not yet handed out.
    text: String,
    limit: usize,
    after_return: bool,
    /// That of the line last asked for.
    pub number: u64,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R, inputs: usize) -> Self {
        let limit = LINE_BYTES[1].saturating_mul(inputs).saturating_add(LINE_BYTES[0]);
        let (decoder, text) = (UTF_8.new_decoder(), String::new());
        Self { input, decoder, text, limit, after_return: false, number: 0 }
    }

    pub fn next(&mut self) -> Result<Option<String>, Message> {
        self.number += 1;
        let mut line = String::new();
        loop {
            if self.text.is_empty() && !self.decode()? {
                return Ok(Some(line).filter(|line| !line.is_empty()));
            }
            let end = self.text.find(['\r', '\n']);
            line.extend(self.text.drain(..end.unwrap_or(self.text.len())));
            self.admit(&line)?;
            if end.is_some() {
                let is_return = self.text.remove(0) == '\r';
                let follows_return = std::mem::replace(&mut self.after_return, is_return);
                if is_return || !follows_return || !line.is_empty() {
                    return Ok(Some(line));
                }
            }
        }
    }

    /// The same, with the lines that follow while a quoted cell is open, as a wrapped name is.
    pub fn next_joined(&mut self) -> Result<Option<String>, Message> {
        let Some(mut line) = self.next()? else { return Ok(None) };
        let is_open = |line: &str| {
            let before = line.rsplit_once('"').map(|(before, _)| before);
            let starts_cell =
                |before: &str| before.is_empty() || before.ends_with([',', ';', '\t']);
            line.matches('"').count() % 2 == 1 && before.is_some_and(starts_cell)
        };
        for _ in 0..MAX_WRAPS {
            if line.starts_with('#') || !is_open(&line) {
                return Ok(Some(line));
            }
            let Some(more) = self.next()? else { break };
            line = line + " " + &more;
            self.admit(&line)?;
        }
        Err(say!("rows.open-quote"))
    }

    fn admit(&self, line: &str) -> Result<(), Message> {
        let limit = self.limit;
        if line.len() > limit { Err(say!("rows.long-line", limit)) } else { Ok(()) }
    }

    /// Takes what the input has ready, and returns whether it had anything.
    fn decode(&mut self) -> Result<bool, Message> {
        let bytes = self
            .input
            .fill_buf()
            .map_err(|error| say!("rows.unreadable", report = error.to_string()))?;
        let bytes = &bytes[..bytes.len().min(CHUNK_BYTES)];
        self.text.reserve(self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let (_, taken, _) = self.decoder.decode_to_string(bytes, &mut self.text, false);
        self.input.consume(taken);
        Ok(taken > 0)
    }
}

/// A line's cells, trimmed, and what parted them.
#[derive(Default)]
pub struct Cells {
    pub cells: Vec<String>,
    pub separator: char,
}

/// Each line chooses its separator, so there is a CSV reader for each.
pub struct Splitter([csv::Reader<Cursor<Vec<u8>>>; SEPARATORS.len()]);

impl Splitter {
    pub fn new() -> Self {
        Self(SEPARATORS.map(|separator| {
            let mut builder = csv::ReaderBuilder::new();
            builder.delimiter(separator as u8).has_headers(false).flexible(true);
            builder.from_reader(Cursor::default())
        }))
    }

    /// An empty line and a comment have no cells. `has_commas` says that commas part the header.
    pub fn split(&mut self, line: &str, has_commas: bool) -> Cells {
        let line = bare(line);
        if line.trim().is_empty() && !line.contains('\t') || line.starts_with("```") {
            return Cells::default();
        }
        let unquoted = line.split('"').step_by(2).collect::<Vec<_>>().join("\"");
        let is_decimal = |(at, _)| is_between_digits(&unquoted, at);
        let has_decimals = unquoted.contains(' ') && unquoted.match_indices(',').all(is_decimal);
        let parts = |&separator: &char| match separator {
            '\t' => unquoted.trim().contains('\t'),
            ',' => unquoted.contains(',') && (has_commas || !has_decimals),
            _ => unquoted.trim().contains(separator),
        };
        // A lone cell may have empty ones beside it.
        let which = SEPARATORS.iter().position(parts).unwrap_or(1);
        let (reader, separator) = (&mut self.0[which], SEPARATORS[which]);
        *reader.get_mut() = Cursor::new(line.into_bytes());
        let mut record = csv::ByteRecord::new();
        let rewound = reader.seek_raw(SeekFrom::Start(0), csv::Position::new());
        rewound.and_then(|()| reader.read_byte_record(&mut record)).expect("memory can be read");
        let cells = record.iter().filter(|cell| separator != ' ' || !cell.is_empty());
        let trim = |cell| String::from_utf8_lossy(cell).trim().trim_matches('"').trim().to_owned();
        Cells { cells: cells.map(trim).collect(), separator }
    }
}

/// The numbers in cells that were typed with several separators, as in `1 2, 3`.
pub fn words(cells: &[String]) -> Vec<String> {
    let line = cells.join(" ");
    let parted = |(at, sign)| if sign == ',' && !is_between_digits(&line, at) { ' ' } else { sign };
    let line: String = line.char_indices().map(parted).collect();
    line.split_whitespace().map(String::from).collect()
}

fn is_between_digits(text: &str, at: usize) -> bool {
    let is_digit = |sign: char| sign.is_ascii_digit();
    text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit)
}

/// The line without its comment, and without the brackets of a list or a tuple.
fn bare(line: &str) -> String {
    let line = line.trim_start_matches('\u{feff}');
    let (mut is_quoted, mut has_letters, mut has_digits) = (false, false, false);
    let starts_comment = |&(at, sign): &(usize, char)| {
        is_quoted ^= sign == '"';
        has_letters |= sign.is_alphabetic();
        has_digits |= sign.is_numeric();
        // Among words, it is part of a name, as in `price,# of rooms`.
        let is_in_name = has_letters && !has_digits;
        let word = || {
            line[at..].chars().take(MAX_ERROR_LETTERS).take_while(|sign| !SEPARATORS.contains(sign))
        };
        sign == '#' && !is_quoted && !is_in_name && !cell::is_error(&word().collect::<String>())
    };
    let comment = line.char_indices().find(starts_comment).map(|(at, _)| at);
    let line = match comment.map(|at| &line[..at]) {
        Some(before) => before.trim_end(),
        None => line,
    };
    let item = line.trim().trim_end_matches(',');
    let list = item.trim_matches(['[', ']']);
    let tuple = list.strip_prefix('(').and_then(|list| list.strip_suffix(')'));
    match tuple.filter(|inner| !inner.contains(')') && inner.contains(SEPARATORS)) {
        Some(inner) => inner.trim().to_owned(),
        None if item.starts_with(['[', ']']) => list.replace(['[', ']'], "").trim().to_owned(),
        None => line.to_owned(),
    }
}
