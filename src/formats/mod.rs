//! Model files, rows of inputs and share links. A file is known by its content when it is read, and by its
//! extension when it is written.

mod json;
pub mod link;
mod log;
#[cfg(feature = "readers")]
mod readers;

use std::path::Path;

use crate::network::{Network, NetworkError};
use crate::text::{Message, say};
pub use log::QueryLog;
#[cfg(feature = "readers")]
pub use readers::rows::{MAX_ROWS_BYTES, Rows, RowsError, Table, read_rows};
#[cfg(feature = "readers")]
pub use readers::{LoadError, Loaded, NamedFile, data_files, load};

/// The largest file that is read. The largest network fits, however deeply its JSON is indented.
pub const MAX_FILE_BYTES: u64 = 128 << 20;

/// A way to store a network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `hardlabel/1`.
    Json,
    /// The f64 `state_dict` of a PyTorch `nn.Sequential` of `Linear` layers and their activations.
    #[cfg(feature = "readers")]
    Safetensors,
    /// `Gemm` and the activations in f64.
    #[cfg(feature = "readers")]
    Onnx,
}

impl Format {
    /// The format that the extension of `path` asks for.
    pub fn for_path(path: &Path) -> Result<Self, FormatError> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        match extension.to_ascii_lowercase().as_str() {
            "json" => Ok(Self::Json),
            #[cfg(feature = "readers")]
            "safetensors" => Ok(Self::Safetensors),
            #[cfg(feature = "readers")]
            "onnx" => Ok(Self::Onnx),
            _ => Err(FormatError::Extension),
        }
    }
}

/// Why a file cannot be read or written. Layers, lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
#[error("{}", self.message())]
pub enum FormatError {
    Empty,
    TooLarge,
    TooManyNumbers(usize),
    Unrecognised,
    Preamble(Message),
    Version(String),
    Cut,
    NotFinite {
        line: usize,
        column: usize,
        text: String,
    },
    Malformed {
        line: usize,
        column: usize,
        problem: Message,
    },
    Layer {
        layer: usize,
        problem: NetworkError,
    },
    #[error(transparent)]
    Network(#[from] NetworkError),
    Extension,
}

impl FormatError {
    /// The cause, in no language yet.
    pub fn message(&self) -> Message {
        match self {
            Self::Empty => say!("json.empty"),
            Self::TooLarge => say!("json.too-large", limit = MAX_FILE_BYTES >> 20),
            Self::TooManyNumbers(limit) => say!("json.too-many-numbers", limit),
            Self::Unrecognised => say!("json.unrecognised"),
            Self::Preamble(what) => say!("json.preamble", what),
            Self::Version(format) => say!("json.version", format),
            Self::Cut => say!("json.cut"),
            Self::NotFinite { line, column, text } => say!("json.not-finite", line, column, text),
            Self::Malformed { line, column, problem } => say!("json.at", line, column, problem),
            Self::Layer { layer, problem } => {
                say!("json.in-layer", layer, problem = problem.message())
            }
            Self::Network(error) => error.message(),
            Self::Extension => say!("json.extension"),
        }
    }
}

/// The network in a `hardlabel/1` file. `load` reads the other formats too.
pub fn read(bytes: &[u8]) -> Result<Network, FormatError> {
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(FormatError::TooLarge);
    }
    json::read(text(bytes).as_bytes())
}

/// Windows programs put a byte order mark first, and PowerShell's `>` writes UTF-16.
#[cfg(feature = "readers")]
fn text(bytes: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    // A newline that was appended to UTF-16 as a single byte is half a character.
    text.trim_end_matches(char::REPLACEMENT_CHARACTER).to_owned()
}

/// The decoder's tables would be a tenth of a first attack's download, so this reads UTF-8 alone.
#[cfg(not(feature = "readers"))]
fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').to_owned()
}

/// The file that holds `network`. Reading it gives the same network, bit for bit.
pub fn write(network: &Network, format: Format) -> Vec<u8> {
    match format {
        Format::Json => json::write(network),
        #[cfg(feature = "readers")]
        Format::Safetensors => readers::safetensors::write(network),
        #[cfg(feature = "readers")]
        Format::Onnx => readers::onnx::write(network),
    }
}

/// Enough of a text from a file or a link to recognise it, and nothing that steers a terminal.
fn excerpt(text: &str, length: usize) -> String {
    let visible = |c: char| if c.is_control() { '\u{fffd}' } else { c };
    let more = text.chars().nth(length).map(|_| '…');
    text.chars().take(length).map(visible).chain(more).collect()
}
