//! npz: a zip archive of NumPy arrays.

pub mod npy;
mod pickle;

use std::io::{Cursor, Read};

use itertools::Itertools;
use zip::ZipArchive;

use super::names::Token;
use super::order::{self, Dense, Orientation};
use super::settings::Settings;
use super::tensor::{Decoder, MAX_TENSORS, MAX_VALUES, Tensor, problem};
use super::{LoadError, Notes, Result, export, names, quoted, unparsed, within};
use crate::network::Network;
use crate::text::say;
use npy::Array;

const MAX_UNPACKED_BYTES: usize = 8 * MAX_VALUES;

pub fn read(bytes: &[u8], notes: &mut Notes) -> Result<Network> {
    check_directory(bytes)?;
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(unparsed)?;
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(unparsed)?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        match name.rsplit('/').next() {
            Some("data.pkl") => return Err(export::PYTORCH),
            Some("model.weights.h5") => return Err(export::KERAS),
            Some("_stable_baselines3_version" | "policy.pth") => {
                return Err(export::STABLE_BASELINES);
            }
            _ => entries.push((name, usize::try_from(entry.size()).unwrap_or(usize::MAX))),
        }
    }
    let total = entries.iter().fold(0, |total: usize, (_, size)| total.saturating_add(*size));
    within(total, MAX_UNPACKED_BYTES, say!("limit.unpacked-bytes"))?;

    let (mut decoder, mut arrays) = (Decoder::default(), Vec::new());
    for (index, (name, size)) in entries.iter().enumerate() {
        let stray = || problem(name, say!("npz.stray"));
        let name = name.strip_suffix(".npy").ok_or_else(stray)?;
        within(name.len(), names::MAX_NAME_BYTES, say!("limit.name-bytes"))?;
        // The stated size may be a lie. One byte more shows that, or else reaches the checksum.
        let mut content = Vec::new();
        let entry = archive.by_index(index).map_err(unparsed)?;
        entry.take(*size as u64 + 1).read_to_end(&mut content).map_err(unparsed)?;
        if content.len() != *size {
            return Err(LoadError::Damaged(say!("npz.wrong-size", name = quoted(name))));
        }
        arrays.push((name, npy::read(name, &content, &mut decoder)?));
        let tensors = arrays.iter().map(|(_, array)| array.tensors().len()).sum();
        within(tensors, MAX_TENSORS, say!("limit.tensors"))?;
    }
    arrays.sort_by_key(|(name, _)| *name);
    let mut settings = Settings::default();
    for (name, array) in arrays.extract_if(.., |(_, array)| matches!(array, Array::Text(_))) {
        if let Array::Text(text) = array {
            settings.add(name, &text)?;
        }
    }
    let network = match papers_layers(&arrays) {
        Some(layers) => order::network(layers, settings, notes)?,
        None => {
            let tensors = arrays.iter().flat_map(|(_, array)| array.tensors());
            names::network(tensors.cloned().collect(), settings, notes)?
        }
    };
    if arrays.iter().any(|(_, array)| matches!(array, Array::Objects(_))) {
        notes.push(say!("npz.pickled"));
    }
    decoder.note(notes);
    Ok(network)
}

/// The zip reader allocates for every entry that it finds or is promised, so both are counted first.
fn check_directory(bytes: &[u8]) -> Result<()> {
    let starts = |kind: [u8; 2]| {
        bytes.windows(4).positions(move |window| window == [b'P', b'K', kind[0], kind[1]])
    };
    within(starts([1, 2]).count(), MAX_TENSORS, say!("limit.entries"))?;
    within(starts([5, 6]).chain(starts([6, 6])).count(), 16, say!("limit.directories"))?;
    // A zip64 directory, which only its locator makes one, states its count at offsets 24 and 32.
    if starts([6, 7]).any(|at| bytes.get(at + 20..at + 24) == Some(b"PK\x05\x06")) {
        let counts = starts([6, 6]).flat_map(|at| [at + 24, at + 32]);
        for count in counts.filter_map(|at| bytes.get(at..)?.first_chunk()) {
            let count = usize::try_from(u64::from_le_bytes(*count)).unwrap_or(usize::MAX);
            within(count, MAX_TENSORS, say!("limit.entries"))?;
        }
    }
    Ok(())
}

/// The paper's files: one object array of weights and one of biases, which are columns.
fn papers_layers<'a>(arrays: &'a [(&str, Array)]) -> Option<Vec<Dense<'a>>> {
    let [("arr_0", Array::Objects(weights)), ("arr_1", Array::Objects(biases))] = arrays else {
        return None;
    };
    let layer = |(place, (weight, bias)): (usize, (&'a Tensor, &'a Tensor))| {
        let custom = match (&weight.dims[..], &bias.dims[..]) {
            ([_, _], [_, 1]) => Some(Orientation::OutputsFirst),
            ([_, _], [_] | [1, _]) => None,
            _ => return None,
        };
        Some(Dense { key: vec![Token::Number(place as u64)], weight, bias: Some(bias), custom })
    };
    let layers = weights.iter().zip(biases).enumerate().map(layer).collect::<Option<_>>();
    layers.filter(|_| weights.len() == biases.len())
}
