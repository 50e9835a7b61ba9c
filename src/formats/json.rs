//! `hardlabel/1`: `{"format": "hardlabel/1", "layers": [{"weight": [[…]], "bias": […]}, …]}`.
//! A hidden layer may also have an `"activation"`, and a leaky one a `"slope"`.

use serde::Deserialize;

use super::{FormatError, excerpt};
use crate::network::{Layer, Network, NetworkError, Shape, Slope};
use crate::text::say;

const FORMAT: &str = "hardlabel/1";
/// Room for the notes that a file may carry beside its layers.
const SPARE_VALUES: usize = 100_000;

#[derive(Deserialize)]
struct File {
    format: String,
    layers: Vec<Rows>,
}

/// An unknown key could change the function, so none is passed over.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a layer with \"weight\" and \"bias\"")]
struct Rows {
    weight: Vec<Vec<f64>>,
    bias: Vec<f64>,
    activation: Option<String>,
    slope: Option<Slope>,
}

pub(super) fn read(text: &[u8]) -> Result<Network, FormatError> {
    match text.trim_ascii_start() {
        [] => return Err(FormatError::Empty),
        [b'{', ..] => {}
        [b'/', b'/' | b'*', ..] | [b'#', ..] => {
            return Err(FormatError::Preamble(say!("json.comment")));
        }
        [b'`', b'`', b'`', ..] => return Err(FormatError::Preamble(say!("json.fence"))),
        _ => return Err(FormatError::Unrecognised),
    }
    // Commas part all values, so their count bounds what parsing can allocate.
    let most = Shape::MAX_PARAMETERS + SPARE_VALUES;
    if text.len() > 2 * most && text.iter().filter(|&&byte| byte == b',').count() > most {
        return Err(FormatError::TooManyNumbers(Shape::MAX_PARAMETERS));
    }
    let file: File = serde_json::from_slice(text).map_err(|error| explain(text, &error))?;
    if file.format != FORMAT {
        return Err(FormatError::Version(excerpt(&file.format, 40)));
    }
    let last = file.layers.len();
    let layers = file.layers.into_iter().zip(1..).map(|(rows, layer)| {
        let named = |problem| FormatError::Layer { layer, problem };
        if layer == last && rows.activation.is_some() {
            return Err(named(NetworkError::LastActivation));
        }
        let activation = rows.activation.map(|name| name.parse()).transpose().map_err(named)?;
        let plain = Layer::new(&rows.weight, &rows.bias).map_err(named)?;
        plain.described(activation, rows.slope).map_err(named)
    });
    Ok(Network::new(layers.collect::<Result<_, _>>()?)?)
}

/// One row of weights to a line, each number in the fewest digits that give its bits back.
pub(super) fn write(network: &Network) -> Vec<u8> {
    let mut text = Vec::with_capacity(24 * network.shape().parameters() + 256);
    let mut put = |before: &str, numbers: Option<&[f64]>| {
        text.extend_from_slice(before.as_bytes());
        if let Some(numbers) = numbers {
            serde_json::to_writer(&mut text, numbers).expect("a Vec takes every write");
        }
    };
    put(&format!("{{\n  \"format\": \"{FORMAT}\",\n  \"layers\": [\n"), None);
    for (index, layer) in network.layers().iter().enumerate() {
        put(if index == 0 { "    {\n" } else { ",\n    {\n" }, None);
        put("      \"weight\": [", None);
        for (index, row) in layer.rows().iter().enumerate() {
            put(if index == 0 { "\n        " } else { ",\n        " }, Some(row));
        }
        put("\n      ],\n      \"bias\": ", Some(layer.bias()));
        let (activation, slope) = layer.description();
        if let Some(activation) = activation {
            put(&format!(",\n      \"activation\": \"{activation}\""), None);
        }
        if let Some(slope) = slope {
            let slope = serde_json::to_string(&slope).expect("numbers can be written");
            put(&format!(",\n      \"slope\": {slope}"), None);
        }
        put("\n    }", None);
    }
    put("\n  ]\n}\n", None);
    text
}

/// The cause behind a parser's error, in the terms of a model file.
fn explain(text: &[u8], error: &serde_json::Error) -> FormatError {
    #[derive(Deserialize)]
    struct Header {
        format: Option<String>,
    }
    // Another format's layers need not look like ours, so its name is the better message.
    match serde_json::from_slice(text) {
        Ok(Header { format: None }) => return FormatError::Unrecognised,
        Ok(Header { format: Some(other) }) if other != FORMAT => {
            return FormatError::Version(excerpt(&other, 40));
        }
        _ => {}
    }
    locate(text, error)
}

/// A parser's error, with its place and in plain words.
pub(super) fn locate(text: &[u8], error: &serde_json::Error) -> FormatError {
    if error.is_eof() {
        return FormatError::Cut;
    }
    let (line, column, message) = (error.line(), error.column(), error.to_string());
    let problem = message.rsplit_once(" at line ").map_or(&*message, |(problem, _)| problem);
    let wanted_a_number = error.is_syntax() || problem.ends_with("f64");
    match word_at(text, line, column) {
        Some((column, word)) if wanted_a_number && is_not_finite(word) => {
            FormatError::NotFinite { line, column, text: excerpt(word, 40) }
        }
        _ => {
            let problem = problem.replace("f64", "a number").replace("a sequence", "a list");
            FormatError::Malformed {
                line,
                column,
                problem: say!("json.parser", report = excerpt(&problem, 160)),
            }
        }
    }
}

/// Python writes `NaN` and `Infinity`, and JavaScript writes `null` for both.
fn is_not_finite(word: &str) -> bool {
    word == "null" || word.parse::<f64>().is_ok_and(|value| !value.is_finite())
}

/// The number or bare word at which the parser stopped, and its first column.
fn word_at(text: &[u8], line: usize, column: usize) -> Option<(usize, &str)> {
    let line = text.split(|&byte| byte == b'\n').nth(line.checked_sub(1)?)?;
    let within = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
    let (before, after) = line.split_at_checked(column.checked_sub(1)?)?;
    let start = before.len() - before.iter().rev().take_while(within).count();
    let end = before.len() + after.iter().take_while(within).count();
    Some((start + 1, str::from_utf8(&line[start..end]).ok()?))
}
