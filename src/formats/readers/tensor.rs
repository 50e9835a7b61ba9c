//! Arrays of numbers from any container, within one allowance for the whole file.

use half::{bf16, f16};
use itertools::Itertools;

use super::{LoadError, Notes, Result, quoted, within};
use crate::network::Shape;
use crate::text::{Message, say};

pub const MAX_TENSORS: usize = 1024;
pub const MAX_RANK: usize = 8;
/// Room beside the parameters for what is folded into them.
pub const MAX_VALUES: usize = 2 * Shape::MAX_PARAMETERS;

/// Finite numbers, the last index running fastest.
#[derive(Clone, Debug)]
pub struct Tensor {
    pub name: String,
    pub dims: Vec<usize>,
    pub values: Vec<f64>,
}

impl Tensor {
    pub fn new(name: &str, dims: &[usize], values: Vec<f64>) -> Result<Self> {
        let count = count(name, dims)?;
        if values.len() != count {
            return Err(problem(name, say!("tensor.count", found = values.len(), count)));
        }
        match values.iter().find(|value| !value.is_finite()) {
            Some(value) => Err(problem(name, say!("tensor.not-finite", value))),
            None => Ok(Self { name: name.to_owned(), dims: dims.to_vec(), values }),
        }
    }

    /// A bias may be stored as a row or a column, and a single one as a bare number.
    pub fn is_vector(&self) -> bool {
        self.dims.len() < 2 || self.dims.contains(&1)
    }

    /// Its name and shape, for a message.
    pub fn describe(&self) -> String {
        format!("{} [{}]", quoted(&self.name), self.dims.iter().join("×"))
    }
}

pub fn problem(name: &str, problem: Message) -> LoadError {
    LoadError::Tensor { name: quoted(name), problem }
}

/// The number of values in a shape that is within the limits, also beside a dimension of zero.
pub fn count(name: &str, dims: &[usize]) -> Result<usize> {
    if dims.len() > MAX_RANK {
        return Err(problem(name, say!("tensor.many-dimensions", limit = MAX_RANK)));
    }
    let bound = dims.iter().fold(1, |product: usize, &dim| product.saturating_mul(dim.max(1)));
    within(bound, MAX_VALUES, say!("limit.numbers"))?;
    Ok(dims.iter().product())
}

/// How a number is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Element {
    F64,
    F32,
    F16,
    Bf16,
    I64,
    I32,
    U8,
    Bool,
}

impl Element {
    pub fn size(self) -> usize {
        match self {
            Self::F64 | Self::I64 => 8,
            Self::F32 | Self::I32 => 4,
            Self::F16 | Self::Bf16 => 2,
            Self::U8 | Self::Bool => 1,
        }
    }

    /// The number whose bits are the lowest of `bits`.
    pub fn number(self, bits: u64) -> f64 {
        match self {
            Self::F64 => f64::from_bits(bits),
            Self::F32 => f32::from_bits(bits as u32).into(),
            Self::F16 => f16::from_bits(bits as u16).into(),
            Self::Bf16 => bf16::from_bits(bits as u16).into(),
            Self::I64 => bits as i64 as f64,
            Self::I32 => (bits as i32).into(),
            Self::U8 | Self::Bool => (bits as u8).into(),
        }
    }

    /// The nearest number of this type, or for an integer the next towards zero.
    pub fn round(self, value: f64) -> f64 {
        match self {
            Self::F64 => value,
            Self::F32 => (value as f32).into(),
            Self::F16 => f16::from_f64(value).into(),
            Self::Bf16 => bf16::from_f64(value).into(),
            Self::I64 | Self::I32 | Self::U8 => value.trunc(),
            Self::Bool => (value != 0.0).into(),
        }
    }

    pub fn is_float(self) -> bool {
        self <= Self::Bf16
    }
}

/// Counts what a file makes us allocate, and remembers how its numbers were stored.
#[derive(Default)]
pub struct Decoder {
    values: usize,
    narrow: Vec<Element>,
}

impl Decoder {
    /// To be called before a tensor of this shape is allocated.
    pub fn admit(&mut self, name: &str, dims: &[usize], element: Element) -> Result<usize> {
        let count = count(name, dims)?;
        self.values += count;
        within(self.values, MAX_VALUES, say!("limit.numbers"))?;
        if element.is_float() && element != Element::F64 && !self.narrow.contains(&element) {
            self.narrow.push(element);
        }
        Ok(count)
    }

    pub fn decode(
        &mut self,
        name: &str,
        dims: &[usize],
        encoding: (Element, bool),
        bytes: &[u8],
    ) -> Result<Tensor> {
        Tensor::new(name, dims, self.numbers(name, dims, encoding, bytes)?)
    }

    /// The numbers in these bytes, finite or not.
    pub fn numbers(
        &mut self,
        name: &str,
        dims: &[usize],
        (element, big_endian): (Element, bool),
        bytes: &[u8],
    ) -> Result<Vec<f64>> {
        let size = self.admit(name, dims, element)? * element.size();
        if bytes.len() != size {
            let found = bytes.len();
            return Err(problem(name, say!("tensor.size", size, found)));
        }
        let shift_in = |bits: u64, byte: &u8| bits << 8 | u64::from(*byte);
        let values = bytes.chunks_exact(element.size()).map(|bytes| match big_endian {
            true => element.number(bytes.iter().fold(0, shift_in)),
            false => element.number(bytes.iter().rfold(0, shift_in)),
        });
        Ok(values.collect())
    }

    pub fn note(&self, notes: &mut Notes) {
        let stored = self.narrow.iter().map(|element| format!("{element:?}").to_lowercase());
        notes.push(match stored.sorted().collect_vec() {
            stored if stored.is_empty() => say!("tensor.f64"),
            stored => say!("tensor.narrow", stored),
        });
    }
}
