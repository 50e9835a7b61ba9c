//! The numbers of an ONNX tensor: in typed fields, in raw bytes or in a data file.

use super::super::tensor::{Decoder, Element, problem};
use super::super::{LoadError, NamedFile, Result, quoted};
use super::proto;
use crate::text::say;

const EXTERNAL: i32 = 1;

// ONNX's `DataType` numbers.
pub const FLOAT: i64 = 1;
pub const INT64: i64 = 7;
pub const STRING: i64 = 8;
const BOOL: i64 = 9;

pub fn element(data_type: i64) -> Option<Element> {
    Some(match data_type {
        FLOAT => Element::F32,
        6 => Element::I32,
        INT64 => Element::I64,
        BOOL => Element::Bool,
        10 => Element::F16,
        11 => Element::F64,
        16 => Element::Bf16,
        _ => return None,
    })
}

/// Whether a type is an integer of any size, with or without a sign.
pub fn is_integer(data_type: i64) -> bool {
    matches!(data_type, 2..=7 | 12 | 13 | 21 | 22)
}

/// Whether a type can be a label and not a score.
pub fn is_discrete(data_type: i64) -> bool {
    is_integer(data_type) || matches!(data_type, STRING | BOOL)
}

/// What a `Cast` to this type makes of a number. Integers wrap round.
pub fn rounding(data_type: i64) -> Option<impl Fn(f64) -> f64> {
    let wrap: Option<fn(i64) -> f64> = match data_type {
        2 => Some(|whole| (whole as u8).into()),
        3 => Some(|whole| (whole as i8).into()),
        4 => Some(|whole| (whole as u16).into()),
        5 => Some(|whole| (whole as i16).into()),
        6 => Some(|whole| (whole as i32).into()),
        12 => Some(|whole| (whole as u32).into()),
        13 => Some(|whole| whole as u64 as f64),
        _ => None,
    };
    let element = element(data_type).or(wrap.map(|_| Element::I64))?;
    Some(move |value| wrap.map_or(element.round(value), |wrap| wrap(value as i64)))
}

/// Whether a type is a Boolean or an integer of 8 bits, which every float holds exactly.
pub fn is_byte(data_type: i64) -> bool {
    matches!(data_type, 2 | 3 | BOOL)
}

fn entry<'a>(tensor: &'a proto::Tensor, key: &str) -> Option<&'a str> {
    tensor.external_data.iter().rfind(|entry| entry.key == key).map(|entry| entry.value.as_str())
}

/// The path of a tensor's data file, if it has one.
pub fn location(tensor: &proto::Tensor) -> Result<Option<&str>> {
    if tensor.data_location != EXTERNAL {
        return Ok(None);
    }
    let path = entry(tensor, "location").filter(|path| !path.is_empty());
    let path = path.ok_or_else(|| problem(&tensor.name, say!("onnx.unnamed-data")))?;
    let climbs = path.split(['/', '\\']).any(|part| part == "..");
    match climbs || path.starts_with(['/', '\\']) || path.contains(':') {
        true => Err(LoadError::OutsideFolder(quoted(path))),
        false => Ok(Some(path)),
    }
}

/// Whether the file called `name` is the one at `path`. A browser gives no folder with a name.
pub fn is_called(path: &str, name: &str) -> bool {
    path == name || file_name(path) == name
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// A tensor's shape and its numbers.
pub fn decode(
    name: &str,
    tensor: &proto::Tensor,
    files: &[NamedFile<'_>],
    decoder: &mut Decoder,
) -> Result<(Vec<usize>, Vec<f64>)> {
    let element = element(tensor.data_type.into())
        .ok_or_else(|| problem(name, say!("onnx.tensor-type", number = tensor.data_type)))?;
    let dims = tensor.dims.iter().map(|&dim| usize::try_from(dim).unwrap_or(usize::MAX));
    let dims: Vec<_> = dims.collect();
    let bytes = match location(tensor)? {
        Some(path) => Some(external(name, tensor, path, files)?),
        None => tensor.raw_data.as_deref(),
    };
    if let Some(bytes) = bytes {
        return decoder.numbers(name, &dims, (element, false), bytes).map(|values| (dims, values));
    }
    decoder.admit(name, &dims, element)?;
    let values = match element {
        Element::F64 => tensor.double_data.clone(),
        Element::F32 => tensor.float_data.iter().map(|&value| value.into()).collect(),
        Element::I64 => tensor.int64_data.iter().map(|&value| value as f64).collect(),
        // The 16-bit floats are stored here as their bits.
        _ => tensor.int32_data.iter().map(|&bits| element.number(bits as u64)).collect(),
    };
    Ok((dims, values))
}

fn external<'a>(
    name: &str,
    tensor: &proto::Tensor,
    path: &str,
    files: &[NamedFile<'a>],
) -> Result<&'a [u8]> {
    let exact = files.iter().find(|file| file.name == path);
    let file = exact.or_else(|| files.iter().find(|file| is_called(path, file.name)));
    let bytes = file.ok_or_else(|| LoadError::MissingData(quoted(path)))?.bytes;
    let part = || {
        let rest = bytes.get(entry(tensor, "offset").unwrap_or("0").parse().ok()?..)?;
        entry(tensor, "length").map_or(Some(rest), |length| rest.get(..length.parse().ok()?))
    };
    part().ok_or_else(|| problem(name, say!("onnx.past-end", name = quoted(path))))
}
