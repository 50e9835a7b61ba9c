//! A row of numbers, as programs print it, spreadsheets save it and people type it.

/// Beyond this, the values of a network could overflow.
const LARGEST: f64 = 1e100;

/// The fields of a line. There are none in an empty row or a comment.
///
/// Commas part the fields, unless something else does and each stands between two digits.
pub fn fields(line: &str) -> Vec<String> {
    let line = line.split('#').next().unwrap_or_default().replace("\",\"", ";");
    let line = line.replace(['\u{feff}', '"', '[', ']', '(', ')'], "").replace(['−', '–'], "-");
    let line = line.trim_end_matches(|sign: char| sign.is_whitespace() || ",;".contains(sign));
    let line = line.trim_start();
    let is_digit = |sign: char| sign.is_ascii_digit();
    let is_decimal =
        |(at, _)| line[..at].ends_with(is_digit) && line[at + 1..].starts_with(is_digit);
    let has_others = line.contains(|sign: char| sign.is_whitespace() || sign == ';');
    let parts: &[char] =
        if has_others && line.match_indices(',').all(is_decimal) { &[';'] } else { &[';', ','] };
    let words = |part: &str| match part.trim() {
        "" => vec![String::new()],
        _ => part.split_whitespace().map(String::from).collect(),
    };
    if line.is_empty() { Vec::new() } else { line.split(parts).flat_map(words).collect() }
}

/// Whether these are the names of columns.
pub fn is_header(fields: &[String]) -> bool {
    let is_name =
        |field: &String| field.starts_with(char::is_alphabetic) && field.parse::<f64>().is_err();
    fields.iter().all(is_name)
}

pub fn numbers(fields: &[String], inputs: usize) -> Result<Vec<f64>, String> {
    let values = fields.iter().map(|field| number(field)).collect::<Result<Vec<_>, _>>()?;
    match values.len() {
        given if given == inputs => Ok(values),
        given => Err(format!("the victim takes {inputs} numbers, and this row has {given}")),
    }
}

fn number(field: &str) -> Result<f64, String> {
    let shown: String = field.chars().take(40).collect();
    let digits = field.trim_start_matches(['-', '+']).split_once(',');
    let may_group = digits.is_some_and(|(whole, rest)| {
        whole.len() <= 3 && !whole.starts_with('0') && rest.len() == 3 && !rest.contains(['e', 'E'])
    });
    match field.replace(',', ".").parse::<f64>() {
        _ if field.is_empty() => Err("a number is missing between two separators".into()),
        Ok(_) if may_group => {
            let [small, large] = [".", ""].map(|sign| field.replace(',', sign));
            Err(format!("{shown:?} could mean {small} or {large}: write one of those"))
        }
        Ok(value) if value.abs() <= LARGEST => Ok(value),
        Ok(_) => Err(format!("{shown:?} is not a finite number within ±{LARGEST:e}")),
        Err(_) => Err(format!("{shown:?} is not a number")),
    }
}
