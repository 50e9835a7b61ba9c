//! One array in NumPy's format, versions 1 to 3: a header that is a Python dict, and the numbers.

use super::super::tensor::{Decoder, Element, Tensor, problem};
use super::super::{Result, export, quoted};
use super::pickle;

/// NumPy's own reader stops here too.
const MAX_HEADER_BYTES: usize = 10_000;

pub enum Array {
    Numbers(Tensor),
    /// A list of arrays, which NumPy pickles.
    Objects(Vec<Tensor>),
}

impl Array {
    pub fn tensors(&self) -> &[Tensor] {
        match self {
            Self::Numbers(tensor) => std::slice::from_ref(tensor),
            Self::Objects(tensors) => tensors,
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
        let element = match self.descr.strip_prefix(['<', '>']) {
            Some("f8") => Element::F64,
            Some("f4") => Element::F32,
            Some("f2") => Element::F16,
            Some("i8") => Element::I64,
            Some("i4") => Element::I32,
            _ => {
                return Err(problem(name, format!("its type {} is no float", quoted(&self.descr))));
            }
        };
        let encoding = (element, self.descr.starts_with('>'));
        match self.dims[..] {
            [rows, columns] if self.fortran => {
                Ok(decoder.decode(name, &[columns, rows], encoding, self.bytes)?.transposed())
            }
            // More dimensions are refused later, whatever their order.
            _ => decoder.decode(name, &self.dims, encoding, self.bytes),
        }
    }
}

pub fn read(name: &str, bytes: &[u8], decoder: &mut Decoder) -> Result<Array> {
    let stored = parse(bytes).ok_or_else(|| problem(name, "it has no header of a plain array"))?;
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

fn parse(bytes: &[u8]) -> Option<Stored<'_>> {
    let (length, rest) = match *bytes.strip_prefix(b"\x93NUMPY")? {
        [1, 0, a, b, ref rest @ ..] => (u32::from_le_bytes([a, b, 0, 0]), rest),
        [2 | 3, 0, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]), rest),
        _ => return None,
    };
    let (header, bytes) = rest.split_at_checked(length as usize)?;
    let header = str::from_utf8(header).ok().filter(|text| text.len() <= MAX_HEADER_BYTES)?;
    let header = header.replace('"', "'").replace(char::is_whitespace, "");
    let between =
        |start: &str, ends: &[char]| Some(header.split_once(start)?.1.split_once(ends)?.0);
    // Python 2 wrote long integers as `3L`.
    let dims = between("'shape':(", &[')'])?.split_terminator(',');
    Some(Stored {
        descr: between("'descr':'", &['\''])?.to_owned(),
        dims: dims.map(|dim| dim.trim_end_matches('L').parse().ok()).collect::<Option<_>>()?,
        fortran: match between("'fortran_order':", &[',', '}'])? {
            "True" => true,
            "False" => false,
            _ => return None,
        },
        bytes,
    })
}
