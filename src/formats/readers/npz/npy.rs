//! One array in NumPy's format, versions 1 to 3: a header that is a Python dict, and the numbers.

use py_literal::Value;

use super::super::settings::names_activation;
use super::super::tensor::{Decoder, Element, Tensor, problem};
use super::super::{Result, export, quoted};
use super::pickle;
use crate::network::Shape;
use crate::text::say;

/// NumPy's own reader stops here too.
const MAX_HEADER_BYTES: usize = 10_000;
/// A plain array has a dict and a tuple. The parser's time and stack grow with deeper nesting.
const MAX_BRACKETS: usize = 2;
pub const MAGIC: &[u8] = b"\x93NUMPY";

pub enum Array {
    Numbers(Tensor),
    /// A list of arrays, which NumPy pickles.
    Objects(Vec<Tensor>),
    /// Texts, parted by commas.
    Text(String),
}

impl Array {
    pub fn tensors(&self) -> &[Tensor] {
        match self {
            Self::Numbers(tensor) => std::slice::from_ref(tensor),
            Self::Objects(tensors) => tensors,
            Self::Text(_) => &[],
        }
    }
}

/// An array as a header or a pickle describes it.
pub struct Stored<'a> {
    /// The byte order and the type, like `<f8`.
    pub descr: String,
    pub dims: Vec<usize>,
    /// Whether the first index runs fastest.
    pub fortran: bool,
    pub bytes: &'a [u8],
}

impl Stored<'_> {
    fn decode(&self, name: &str, decoder: &mut Decoder) -> Result<Tensor> {
        Tensor::new(name, &self.dims, self.numbers(name, decoder)?)
    }

    /// NumPy stores texts in UTF-32, each filled up with zeros to the longest.
    fn text(&self) -> Option<String> {
        let length = self.descr.strip_prefix("<U")?.parse::<u8>().ok().filter(|&n| n > 0)?;
        let texts =
            self.bytes.chunks(4 * usize::from(length)).take(Shape::MAX_LAYERS + 1).map(|text| {
                let letters = text.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes));
                letters.take_while(|&letter| letter != 0).map(char::from_u32).collect()
            });
        Some(texts.collect::<Option<Vec<String>>>()?.join(", "))
    }

    /// The numbers, finite or not, with the last index running fastest.
    pub fn numbers(&self, name: &str, decoder: &mut Decoder) -> Result<Vec<f64>> {
        let element = match self.descr.strip_prefix(['<', '>', '|']) {
            Some("f8") => Element::F64,
            Some("f4") => Element::F32,
            Some("f2") => Element::F16,
            Some("i8") => Element::I64,
            Some("i4") => Element::I32,
            Some("u1") => Element::U8,
            Some("b1") => Element::Bool,
            _ => {
                let descr = quoted(&self.descr);
                let cause = say!("npz.no-float", descr);
                return Err(problem(name, cause));
            }
        };
        let encoding = (element, self.descr.starts_with('>'));
        let stored = decoder.numbers(name, &self.dims, encoding, self.bytes)?;
        if !self.fortran {
            return Ok(stored);
        }
        // The digits of an index, in the base of the dimensions, are stored in reverse order.
        let reverse = |(rest, place), dim| (rest / dim, place * dim + rest % dim);
        let at = |index| stored[self.dims.iter().rev().fold((index, 0), reverse).1];
        Ok((0..stored.len()).map(at).collect())
    }
}

pub fn read(name: &str, bytes: &[u8], decoder: &mut Decoder) -> Result<Array> {
    let stored = parse(bytes).ok_or_else(|| problem(name, say!("npz.no-header")))?;
    if let Some(text) = stored.text().filter(|_| names_activation(name)) {
        return Ok(Array::Text(text));
    }
    if stored.descr != "|O" {
        return stored.decode(name, decoder).map(Array::Numbers);
    }
    if stored.dims.is_empty() {
        return Err(export::DICT);
    }
    let items = pickle::arrays(stored.bytes).map_err(|cause| problem(name, cause))?;
    let tensors =
        items.iter().zip(0..).map(|(item, i)| item.decode(&format!("{name}[{i}]"), decoder));
    tensors.collect::<Result<_>>().map(Array::Objects)
}

pub fn parse(bytes: &[u8]) -> Option<Stored<'_>> {
    let (length, rest) = match *bytes.strip_prefix(MAGIC)? {
        [1, 0, a, b, ref rest @ ..] => (u32::from_le_bytes([a, b, 0, 0]), rest),
        [2 | 3, 0, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]), rest),
        _ => return None,
    };
    let (header, bytes) = rest.split_at_checked(length as usize)?;
    let header = str::from_utf8(header).ok().filter(|text| text.len() <= MAX_HEADER_BYTES)?;
    if header.matches(['{', '(', '[']).count() > MAX_BRACKETS {
        return None;
    }
    // Python 2 wrote long integers as `3L`.
    let header: Value = header.replace("L,", ",").replace("L)", ")").trim().parse().ok()?;
    let entry = |name: &str| {
        let is_named = |key: &Value| key.as_string().is_some_and(|key| key == name);
        header.as_dict()?.iter().rfind(|(key, _)| is_named(key)).map(|(_, value)| value)
    };
    let dims = entry("shape")?.as_tuple()?.iter();
    Some(Stored {
        descr: entry("descr")?.as_string()?.clone(),
        dims: dims.map(|dim| dim.as_integer()?.try_into().ok()).collect::<Option<_>>()?,
        fortran: entry("fortran_order")?.as_boolean()?,
        bytes,
    })
}
