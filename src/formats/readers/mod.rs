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
use crate::network::{Activation, Network, NetworkError};
use crate::text::{Message, say};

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
    pub notes: Vec<Message>,
    /// Whether the file says what follows its hidden layers. If not, ReLU is assumed.
    pub names_activation: bool,
}

impl Loaded {
    /// With this activation after every hidden layer, unless the file names another. A leaky ReLU
    /// may be given its `slope`.
    pub fn with_activation(mut self, activation: Activation, slope: Option<f64>) -> Result<Self> {
        let given = self.network.with_activation(activation, slope)?;
        let is_open = |note: &Message| {
            *note == settings::ASSUMED
                || (slope.is_some() && note.key() == "activation.assumed-slope")
        };
        let kinds = [&self.network, &given].map(Network::shape);
        let lacks_slope = self.notes.iter().any(is_open);
        if self.names_activation {
            if kinds[0] != kinds[1] || (slope.is_some() && !lacks_slope && given != self.network) {
                return Err(LoadError::OtherActivation(activations(&self.network)));
            }
            if !lacks_slope {
                return Ok(self);
            }
        }
        self.notes.retain(|note| !is_open(note) && note.key() != "activation.all");
        self.notes.push(say!("activation.given", activation));
        let assumed = given.layers[0].slopes().first().filter(|_| slope.is_none());
        self.notes.extend(assumed.map(|slope| say!("activation.assumed-slope", slope)));
        Ok(Self { network: given, ..self })
    }
}

/// The kinds of a network's hidden layers, each once.
fn activations(network: &Network) -> Vec<Message> {
    network.shape().activations().iter().dedup().map(|kind| kind.message()).collect()
}

/// Why files give no network. Messages quote the file, so show them as text.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
#[error("{}", self.message())]
pub enum LoadError {
    Unrecognised,
    #[error("{}\n\n{lines}", self.message())]
    Export {
        what: Message,
        lines: &'static str,
    },
    Other {
        what: Message,
        advice: Message,
    },
    Damaged(Message),
    Ambiguous(Message),
    Unsupported(Message),
    Limit {
        what: Message,
        limit: usize,
    },
    Tensor {
        name: String,
        problem: Message,
    },
    MissingData(String),
    OutsideFolder(String),
    Several(Vec<String>),
    OtherActivation(Vec<Message>),
    #[error(transparent)]
    Format(#[from] FormatError),
    #[error(transparent)]
    Network(#[from] NetworkError),
}

impl LoadError {
    /// The cause, in no language yet.
    pub fn message(&self) -> Message {
        match self {
            Self::Unrecognised => say!("file.unrecognised"),
            Self::Export { what, .. } => say!("file.export", what),
            Self::Other { what, advice } => say!("file.other", what, advice),
            Self::Damaged(cause) => say!("file.damaged", cause),
            Self::Ambiguous(cause) => say!("file.ambiguous", cause),
            Self::Unsupported(cause) => say!("file.unsupported", cause),
            Self::Limit { what, limit } => say!("file.limit", limit, what),
            Self::Tensor { name, problem } => say!("file.tensor", name, problem),
            Self::MissingData(name) => say!("file.missing-data", name),
            Self::OutsideFolder(name) => say!("file.outside-folder", name),
            Self::Several(names) => say!("file.several", names),
            Self::OtherActivation(named) => say!("activation.conflict", named),
            Self::Format(error) => error.message(),
            Self::Network(error) => error.message(),
        }
    }
}

type Result<T> = std::result::Result<T, LoadError>;
type Notes = Vec<Message>;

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
        Kind::Safetensors => {
            (say!("format.safetensors"), safetensors::read(model.bytes, &mut notes)?)
        }
        Kind::Onnx => (say!("format.onnx"), onnx::read(model.bytes, &data, &mut notes)?),
        Kind::Zip => (say!("format.npz"), npz::read(model.bytes, &mut notes)?),
        Kind::Text => {
            let text = text(model.bytes);
            let named = |error| export::for_text(&text).unwrap_or(error);
            read_text(&text, &mut notes).map_err(named)?
        }
        Kind::Refused(error) => return Err(error),
    };
    let shape = network.shape();
    let parameters = shape.parameters();
    notes.insert(0, say!("file.read", format, shape, parameters));
    if !shape.is_relu() {
        notes.insert(1, say!("activation.all", names = activations(&network)));
    }
    // Our own format need not name ReLU.
    let is_silent =
        format == say!("format.hardlabel") && !text(model.bytes).contains("\"activation\"");
    let names_activation = !is_silent && !notes.contains(&settings::ASSUMED);
    Ok(Loaded { network, name: model.name.to_owned(), notes, names_activation })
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
                    let cause = say!("file.twin-data-files", name = quoted(name));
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

fn read_text(text: &str, notes: &mut Notes) -> Result<(Message, Network)> {
    let error = match json::read(text.as_bytes()) {
        Ok(network) => return Ok((say!("format.hardlabel"), network)),
        Err(error) => error,
    };
    let mut arrays = || Ok((say!("format.json-arrays"), state_dict::read(text.as_bytes(), notes)?));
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

fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut names = names.into_iter();
    let first = names.by_ref().take(16).map(quoted).collect_vec();
    first.into_iter().chain(names.next().map(|_| "…".into())).collect()
}

/// Another library's error, which may quote the file.
fn unparsed(cause: impl std::fmt::Display) -> LoadError {
    LoadError::Damaged(say!("json.parser", report = excerpt(&cause.to_string(), 200)))
}

fn within(found: usize, limit: usize, what: Message) -> Result<()> {
    if found > limit { Err(LoadError::Limit { what, limit }) } else { Ok(()) }
}
