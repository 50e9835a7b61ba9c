//! What one cell holds.

use super::super::quoted;
use crate::text::{Message, say};

/// Beyond this, the values of a network could overflow.
pub const LARGEST: f64 = 1e100;
/// What NumPy, R, databases, the UCI repository and people write for no value.
const BLANKS: [&str; 9] = ["", "nan", "na", "n/a", "<na>", "null", "none", "?", "-"];
/// Spaces of three widths, and the Swiss apostrophe.
const GROUP_MARKS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// Whether the cell stands for no value. A spreadsheet's errors, such as `#N/A`, do.
pub fn is_missing(cell: &str) -> bool {
    is_error(cell) || BLANKS.iter().any(|blank| cell.eq_ignore_ascii_case(blank))
}

/// `#N/A`, `#DIV/0!`, `#NAME?` and their translations, of which German's `#NV` has no mark.
pub fn is_error(cell: &str) -> bool {
    let is_shouted = !cell.contains(|sign: char| sign.is_lowercase() || sign.is_whitespace());
    cell.starts_with('#') && is_shouted && (cell.contains(['/', '!', '?']) || cell == "#NV")
}

/// Whether the cell is written as a number, be it an ambiguous or an infinite one.
pub fn is_number(cell: &str) -> bool {
    let digits = signed(cell).replace([',', '.'], "");
    !is_missing(cell) && !cell.ends_with(',') && digits.parse::<f64>().is_ok()
}

/// Whether the cell is a word or a date, and so no number that was merely mistyped.
pub fn is_text(cell: &str) -> bool {
    let is_date = cell.split(['-', '/', ':']).filter(|part| !part.is_empty()).count() > 2;
    !is_missing(cell) && !is_number(cell) && (cell.starts_with(char::is_alphabetic) || is_date)
}

/// Whether the cell has a comma that can only be a decimal one.
pub fn has_decimal_comma(cell: &str) -> bool {
    let cell = signed(cell);
    cell.rfind(',') > cell.rfind('.') && is_number(&cell) && !is_grouped(&cell, ',')
}

/// The value of a cell. `decimal_comma` says that the file is known to write a half as `0,5`.
pub fn number(cell: &str, decimal_comma: bool) -> Result<f64, Message> {
    // What programs print needs no closer look.
    if let Some(value) = cell.parse().ok().filter(|x: &f64| !decimal_comma && x.abs() <= LARGEST) {
        return Ok(value);
    }
    let text = signed(cell);
    let doubtful = if decimal_comma { '.' } else { ',' };
    let (point, group) = if text.rfind(',') > text.rfind('.') { (',', '.') } else { ('.', ',') };
    let digits = match text.split_once(point) {
        Some((whole, rest)) if is_grouped(whole, group) => whole.replace(group, "") + "." + rest,
        Some((_, rest)) if rest.contains(point) && is_grouped(&text, point) => {
            text.replace(point, "")
        }
        Some(_) if is_grouped(&text, doubtful) => {
            let [small, large] = [".", ""].map(|sign| text.replace(doubtful, sign));
            let cell = quoted(cell);
            return Err(say!("rows.ambiguous-number", cell, small, large));
        }
        _ => text.replace(',', "."),
    };
    match digits.parse::<f64>() {
        _ if cell.is_empty() => Err(say!("rows.missing-number")),
        Ok(value) if value.abs() <= LARGEST => Ok(value),
        Ok(_) => Err(too_large(cell)),
        Err(_) => Err(say!("rows.not-a-number", cell = quoted(cell))),
    }
}

pub fn too_large(cell: &str) -> Message {
    say!("rows.not-finite", cell = quoted(cell), limit = format!("{LARGEST:e}"))
}

/// The cell with a plain minus, and with nothing left to decide but its points and commas.
fn signed(cell: &str) -> String {
    let text = cell.trim_matches(['[', ']']).replace(['−', '–'], "-");
    // pandas writes its indicator columns so.
    let truth = ["false", "true"].iter().position(|word| text.eq_ignore_ascii_case(word));
    let accounted = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
    let text = match (truth, accounted) {
        (Some(truth), _) => truth.to_string(),
        (_, Some(debt)) => format!("-{}", debt.trim()),
        _ => text,
    };
    let whole = text.split([',', '.']).next().unwrap_or_default();
    match GROUP_MARKS.into_iter().find(|&mark| is_grouped(whole, mark)) {
        Some(mark) => whole.replace(mark, "") + &text[whole.len()..],
        None => text,
    }
}

/// Whether this is a whole number with `mark` between its thousands.
fn is_grouped(text: &str, mark: char) -> bool {
    let Some((first, rest)) = text.trim_start_matches(['-', '+']).split_once(mark) else {
        return false;
    };
    let are_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let leads = (1..=3).contains(&first.len()) && are_digits(first) && !first.starts_with('0');
    leads && rest.split(mark).all(|group| group.len() == 3 && are_digits(group))
}
