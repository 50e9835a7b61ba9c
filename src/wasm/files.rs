//! Other frameworks' formats, to and from `hardlabel/1`, which is all that the attacks' module knows.

use std::path::Path;

use js_sys::Uint8Array;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{from_js, to_js};
use crate::formats::{self, Format, LoadError, Loaded, NamedFile, Table};
use crate::network::Activation;
use crate::text::Message;

/// A model as our JSON, or why not. `lines` is the code that exports such a file, if any does.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Reading {
    #[serde(rename_all = "camelCase")]
    Read {
        name: String,
        notes: Vec<Message>,
        shape: String,
        queries: Option<u64>,
        json: String,
        names_activation: bool,
    },
    Refused {
        cause: Message,
        lines: Option<&'static str>,
    },
}

/// Reads one model and its data files, with an activation if it names none.
#[wasm_bindgen(js_name = readFiles)]
pub fn read_files(
    names: Vec<String>,
    contents: Vec<Uint8Array>,
    activation: Option<Ts<Activation>>,
) -> Result<Ts<Reading>, JsValue> {
    let contents: Vec<_> = contents.iter().map(Uint8Array::to_vec).collect();
    let files: Vec<_> =
        names.iter().zip(&contents).map(|(name, bytes)| NamedFile::new(name, bytes)).collect();
    let activation = activation.map(from_js).transpose()?;
    let given = |loaded: Loaded| {
        activation.into_iter().try_fold(loaded, |all, kind| all.with_activation(kind, None))
    };
    to_js(&match formats::load(&files).and_then(given) {
        Ok(loaded) => {
            let shape = loaded.network.shape();
            let json = formats::write(&loaded.network, Format::Json);
            Reading::Read {
                names_activation: loaded.names_activation || shape.hidden().is_empty(),
                name: loaded.name,
                notes: loaded.notes,
                shape: shape.to_string(),
                queries: crate::attack::likely_queries(&shape),
                json: String::from_utf8(json).expect("JSON is text"),
            }
        }
        Err(ref error @ LoadError::Export { lines, .. }) => {
            Reading::Refused { cause: error.message(), lines: Some(lines) }
        }
        Err(error) => Reading::Refused { cause: error.message(), lines: None },
    })
}

/// Rows of `inputs` numbers from a CSV, TSV or npy file.
#[wasm_bindgen(js_name = readRows)]
pub fn read_rows(bytes: &[u8], inputs: usize) -> Result<Ts<Table>, JsValue> {
    to_js(&formats::read_rows(bytes, inputs).map_err(JsError::from)?)
}

/// A `hardlabel/1` file in the format that the extension of `name` asks for.
#[wasm_bindgen]
pub fn convert(json: &[u8], name: &str) -> Result<Vec<u8>, JsError> {
    Ok(formats::write(&formats::read(json)?, Format::for_path(Path::new(name))?))
}
