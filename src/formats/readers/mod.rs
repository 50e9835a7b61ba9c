//! Networks as frameworks save them. Whatever could change the function is understood or refused.

mod export;
mod names;
mod npz;
pub(super) mod onnx;
mod order;
mod parts;
pub(super) mod rows;
pub(super) mod safetensors;
mod settings;
mod state_dict;
mod tensor;
mod tidy;

use itertools::Itertools;

use super::{FormatError, MAX_FILE_BYTES, excerpt, json, text};
use crate::network::{Network, NetworkError};

/// A file, with the name by which an ONNX model may refer to it.
#[derive(Clone, Copy, Debug)]
pub struct NamedFile<'a> {
    name: &'a str,
    bytes: &'a [u8],
}

impl<'a> NamedFile<'a> {
    /// The name plays no part in telling the format.
    pub fn new(name: &'a str, bytes: &'a [u8]) -> Self {
        Self { name, bytes }
    }
}

/// A network, and how it was read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Loaded {
    /// The network.
    pub network: Network,
    /// The name of the file that holds the model.
    pub name: String,
    /// Sentences on the format, the shape and the order of the layers, and on what was folded,
    /// dropped or assumed. They quote the file, so show them as text.
    pub notes: Vec<String>,
}

/// Why files give no network. Messages quote the file, so show them as text.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum LoadError {
    #[error("this is no model file: the formats are safetensors, ONNX, npz and JSON")]
    Unrecognised,
    #[error("this is {what}, which is not read. Export it with these lines:\n\n{lines}")]
    Export { what: &'static str, lines: &'static str },
    #[error("this is {what}, not a model. {advice}")]
    Other { what: &'static str, advice: &'static str },
    #[error("the file is damaged or cut short: {0}")]
    Damaged(String),
    #[error("the file is ambiguous: {0}")]
    Ambiguous(String),
    #[error("this cannot be read as a plain ReLU network: {0}")]
    Unsupported(String),
    #[error("the file is too large: the limit is {limit} {what}")]
    Limit { what: &'static str, limit: usize },
    #[error("tensor {name}: {problem}")]
    Tensor { name: String, problem: String },
    #[error("the weights are in the data file {0}, which must come with the model")]
    MissingData(String),
    #[error("the data file {0} lies outside the model's folder")]
    OutsideFolder(String),
    #[error("give one model and its data files at a time: {0} are not one model")]
    Several(String),
    #[error(transparent)]
    Format(#[from] FormatError),
    #[error(transparent)]
    Network(#[from] NetworkError),
}

type Result<T> = std::result::Result<T, LoadError>;
type Notes = Vec<String>;

enum Kind {
    Safetensors,
    Onnx,
    Zip,
    Text,
    Refused(LoadError),
}

fn kind(bytes: &[u8]) -> Kind {
    let is_text = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    match bytes {
        // The length of a safetensors header can start like any other format.
        [_, _, _, _, 0, 0, 0, 0, b'{', ..] => Kind::Safetensors,
        [0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Kind::Text,
        // The key of `ir_version`, which is the first field.
        [0x08, ..] => Kind::Onnx,
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Kind::Zip,
        [0x1f, 0x8b, 8, ..] => Kind::Refused(export::GZIP),
        [0xfd, b'7', b'z', b'X', b'Z', ..]
        | [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..]
        | [0x28, 0xb5, 0x2f, 0xfd, ..] => Kind::Refused(export::COMPRESSED),
        [0x89, b'H', b'D', b'F', ..] => Kind::Refused(export::HDF5),
        [0x80, 2, 0x8a, 0x0a, ..] => Kind::Refused(export::PYTORCH),
        [0x80, 2..=5, ..] => Kind::Refused(export::PICKLE),
        [0x93, b'N', b'U', b'M', b'P', b'Y', rest @ ..] => {
            let has_more = rest.windows(npz::npy::MAGIC.len()).any(|at| at == npz::npy::MAGIC);
            Kind::Refused(if has_more { export::NPY_SERIES } else { export::NPY })
        }
        [_, _, _, _, _, _, _, _, b'{', ..] if !bytes[..8].iter().all(is_text) => Kind::Safetensors,
        _ => Kind::Text,
    }
}

/// The data files that a model refers to, as paths that stay inside its folder. Only ONNX has any.
pub fn data_files(model: &[u8]) -> Result<Vec<String>> {
    match kind(model) {
        Kind::Onnx => onnx::data_files(model),
        _ => Ok(Vec::new()),
    }
}

/// The network in one model file of any format, given with its data files in any order.
pub fn load(files: &[NamedFile<'_>]) -> Result<Loaded> {
    if files.iter().map(|file| file.bytes.len() as u64).sum::<u64>() > MAX_FILE_BYTES {
        return Err(FormatError::TooLarge.into());
    }
    // In place of a data file, a pointer's letters would pass as weights.
    if files.iter().any(|file| file.bytes.starts_with(b"version https://git-lfs")) {
        return Err(export::LFS);
    }
    let mut data = files.to_vec();
    let model = data.remove(model_among(files)?);
    let mut notes = Notes::new();
    let (format, network) = match kind(model.bytes) {
        Kind::Safetensors => ("safetensors", safetensors::read(model.bytes, &mut notes)?),
        Kind::Onnx => ("ONNX", onnx::read(model.bytes, &data, &mut notes)?),
        Kind::Zip => ("npz", npz::read(model.bytes, &mut notes)?),
        Kind::Text => {
            let text = text(model.bytes);
            let named = |error| export::for_text(&text).unwrap_or(error);
            read_text(&text, &mut notes).map_err(named)?
        }
        Kind::Refused(error) => return Err(error),
    };
    let shape = network.shape();
    let parameters = shape.parameters();
    notes.insert(0, format!("Read as {format}: a {shape} network of {parameters} parameters."));
    Ok(Loaded { network, name: model.name.to_owned(), notes })
}

/// The place of the one file that is not a data file.
fn model_among(files: &[NamedFile<'_>]) -> Result<usize> {
    let several = || LoadError::Several(listed(files.iter().map(|file| file.name)));
    match files {
        [] => return Err(FormatError::Empty.into()),
        [_] => return Ok(0),
        _ => {}
    }
    // Raw weights can start like a model by chance, so an error here may mean nothing.
    let mut refusal = None;
    for (index, model) in files.iter().enumerate() {
        match data_files(model.bytes) {
            Ok(paths) if !paths.is_empty() => {
                let inexact = paths.iter().filter(|path| files.iter().all(|f| f.name != *path));
                let names = inexact.map(|path| onnx::file_name(path)).sorted();
                if let Some((name, _)) = names.tuple_windows().find(|(a, b)| a == b) {
                    let cause = format!("several of its data files are called {}", quoted(name));
                    return Err(LoadError::Ambiguous(cause));
                }
                let wanted = |name| paths.iter().any(|path| onnx::is_called(path, name));
                let whole = files.iter().enumerate().all(|(i, f)| i == index || wanted(f.name));
                let given = |path: &&String| files.iter().any(|f| onnx::is_called(path, f.name));
                return match paths.iter().find(|path| !given(path)) {
                    Some(path) => Err(LoadError::MissingData(quoted(path))),
                    None if whole => Ok(index),
                    None => Err(several()),
                };
            }
            Err(error @ LoadError::OutsideFolder(_)) => refusal = Some(error),
            _ => {}
        }
    }
    Err(refusal.unwrap_or_else(several))
}

fn read_text(text: &str, notes: &mut Notes) -> Result<(&'static str, Network)> {
    let error = match json::read(text.as_bytes()) {
        Ok(network) => return Ok(("hardlabel/1", network)),
        Err(error) => error,
    };
    let mut arrays = || Ok(("arrays in JSON", state_dict::read(text.as_bytes(), notes)?));
    match (text.trim_ascii_start().as_bytes(), &error) {
        (_, FormatError::TooManyNumbers(_)) => Err(error.into()),
        ([b'{', ..], _) if text.contains("\"format\"") => Err(error.into()),
        ([b'{', ..], _) => arrays(),
        ([b'[', rest @ ..], _) if matches!(rest.trim_ascii_start(), [b'{' | b'[', ..]) => arrays(),
        (_, FormatError::Unrecognised) => Err(LoadError::Unrecognised),
        _ => Err(error.into()),
    }
}

/// A name from a file, fit for a message.
fn quoted(name: &str) -> String {
    format!("\"{}\"", excerpt(name, 80))
}

fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let first = names.by_ref().take(16).map(quoted).join(", ");
    first + if names.next().is_some() { ", …" } else { "" }
}

/// Another library's error, which may quote the file.
fn damaged(cause: impl std::fmt::Display) -> LoadError {
    LoadError::Damaged(excerpt(&cause.to_string(), 200))
}

fn within(found: usize, limit: usize, what: &'static str) -> Result<()> {
    if found > limit { Err(LoadError::Limit { what, limit }) } else { Ok(()) }
}
