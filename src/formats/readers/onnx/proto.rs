//! The fields of `onnx.proto` that we use. Subgraphs are left out, so nothing here nests freely.

use prost::Message;
use prost::encoding::{WireType, decode_key, decode_varint};

use super::super::tensor::MAX_VALUES;
use super::super::{LoadError, Result, unparsed, within};
use crate::text::say;

#[derive(Message)]
pub struct Model {
    #[prost(int64, tag = "1")]
    pub ir_version: i64,
    #[prost(string, tag = "2")]
    pub producer_name: String,
    #[prost(message, optional, tag = "7")]
    pub graph: Option<Graph>,
    #[prost(message, repeated, tag = "8")]
    pub opset_import: Vec<OperatorSet>,
    #[prost(message, repeated, tag = "25")]
    pub functions: Vec<()>,
}

#[derive(Message)]
pub struct OperatorSet {
    #[prost(string, tag = "1")]
    pub domain: String,
    #[prost(int64, tag = "2")]
    pub version: i64,
}

#[derive(Message)]
pub struct Graph {
    #[prost(message, repeated, tag = "1")]
    pub node: Vec<Node>,
    #[prost(string, tag = "2")]
    pub name: String,
    #[prost(message, repeated, tag = "5")]
    pub initializer: Vec<Tensor>,
    #[prost(message, repeated, tag = "11")]
    pub input: Vec<ValueInfo>,
    #[prost(message, repeated, tag = "12")]
    pub output: Vec<ValueInfo>,
}

#[derive(Message)]
pub struct Node {
    #[prost(string, repeated, tag = "1")]
    pub input: Vec<String>,
    #[prost(string, repeated, tag = "2")]
    pub output: Vec<String>,
    #[prost(string, tag = "3")]
    pub name: String,
    #[prost(string, tag = "4")]
    pub op_type: String,
    #[prost(message, repeated, tag = "5")]
    pub attribute: Vec<Attribute>,
    #[prost(string, tag = "7")]
    pub domain: String,
}

#[derive(Message)]
pub struct Attribute {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(float, tag = "2")]
    pub f: f32,
    #[prost(int64, tag = "3")]
    pub i: i64,
    #[prost(bytes = "vec", optional, tag = "4")]
    pub s: Option<Vec<u8>>,
    #[prost(message, optional, tag = "5")]
    pub t: Option<Tensor>,
    #[prost(float, repeated, tag = "7")]
    pub floats: Vec<f32>,
    #[prost(int64, repeated, tag = "8")]
    pub ints: Vec<i64>,
    #[prost(bytes = "vec", repeated, tag = "9")]
    pub strings: Vec<Vec<u8>>,
    #[prost(int32, tag = "20")]
    pub r#type: i32,
}

#[derive(Message)]
pub struct Tensor {
    #[prost(int64, repeated, tag = "1")]
    pub dims: Vec<i64>,
    #[prost(int32, tag = "2")]
    pub data_type: i32,
    #[prost(float, repeated, tag = "4")]
    pub float_data: Vec<f32>,
    #[prost(int32, repeated, tag = "5")]
    pub int32_data: Vec<i32>,
    #[prost(bytes = "vec", repeated, tag = "6")]
    pub string_data: Vec<Vec<u8>>,
    #[prost(int64, repeated, tag = "7")]
    pub int64_data: Vec<i64>,
    #[prost(string, tag = "8")]
    pub name: String,
    #[prost(bytes = "vec", optional, tag = "9")]
    pub raw_data: Option<Vec<u8>>,
    #[prost(double, repeated, tag = "10")]
    pub double_data: Vec<f64>,
    #[prost(message, repeated, tag = "13")]
    pub external_data: Vec<Entry>,
    #[prost(int32, tag = "14")]
    pub data_location: i32,
}

#[derive(Message)]
pub struct Entry {
    #[prost(string, tag = "1")]
    pub key: String,
    #[prost(string, tag = "2")]
    pub value: String,
}

#[derive(Message)]
pub struct ValueInfo {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(message, optional, tag = "2")]
    pub r#type: Option<Type>,
}

#[derive(Message)]
pub struct Type {
    #[prost(message, optional, tag = "1")]
    pub tensor_type: Option<TensorType>,
}

#[derive(Message)]
pub struct TensorType {
    #[prost(int32, tag = "1")]
    pub elem_type: i32,
    #[prost(message, optional, tag = "2")]
    pub shape: Option<TensorShape>,
}

#[derive(Message)]
pub struct TensorShape {
    #[prost(message, repeated, tag = "1")]
    pub dim: Vec<Dimension>,
}

#[derive(Message)]
pub struct Dimension {
    #[prost(int64, optional, tag = "1")]
    pub dim_value: Option<i64>,
    #[prost(string, optional, tag = "2")]
    pub dim_param: Option<String>,
}

impl Node {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attribute.iter().find(|attribute| attribute.name == name)
    }

    pub fn int(&self, name: &str, default: i64) -> i64 {
        self.attribute(name).map_or(default, |attribute| attribute.i)
    }

    pub fn float(&self, name: &str, default: f32) -> f64 {
        self.attribute(name).map_or(default, |attribute| attribute.f).into()
    }

    pub fn ints(&self, name: &str) -> &[i64] {
        self.attribute(name).map_or(&[], |attribute| &attribute.ints)
    }

    /// The name of an input that is given. An optional one is left out by an empty name.
    pub fn operand(&self, index: usize) -> Option<&str> {
        self.input.get(index).map(String::as_str).filter(|name| !name.is_empty())
    }
}

pub fn decode(bytes: &[u8]) -> Result<Model> {
    Census::default().count(bytes, Part::Model)?;
    Model::decode(bytes).map_err(unparsed)
}

const MAX_FIELDS: usize = 100_000;

#[derive(Clone, Copy)]
enum Part {
    Model,
    Graph,
    Node,
    Attribute,
    Tensor,
    ValueInfo,
    Type,
    TensorType,
    /// A message whose own fields hold nothing that repeats.
    Flat,
}

/// Two bytes of a file can decode to hundreds, so what decoding would allocate is counted first.
#[derive(Default)]
struct Census {
    fields: usize,
    numbers: usize,
}

impl Census {
    fn count(&mut self, mut bytes: &[u8], part: Part) -> Result<()> {
        while !bytes.is_empty() {
            let (tag, wire) = decode_key(&mut bytes).map_err(unparsed)?;
            let length = match wire {
                WireType::Varint => decode_varint(&mut bytes).map(|_| 0).map_err(unparsed)?,
                WireType::ThirtyTwoBit => 4,
                WireType::SixtyFourBit => 8,
                WireType::LengthDelimited => decode_varint(&mut bytes).map_err(unparsed)?,
                _ => return Err(LoadError::Damaged(say!("onnx.unrecognised"))),
            };
            let content = usize::try_from(length).ok().and_then(|length| bytes.split_off(..length));
            let content = content.ok_or_else(|| LoadError::Damaged(say!("onnx.long-field")))?;
            match (part, tag) {
                (Part::Tensor, 1 | 5 | 7) | (Part::Attribute, 8) => {
                    self.numbers += content.iter().filter(|&&byte| byte < 0x80).count().max(1);
                }
                (Part::Tensor, 4) | (Part::Attribute, 7) => {
                    self.numbers += content.len().div_ceil(4)
                }
                (Part::Tensor, 10) => self.numbers += content.len().div_ceil(8),
                _ => self.fields += 1,
            }
            within(self.fields, MAX_FIELDS, say!("limit.fields"))?;
            within(self.numbers, MAX_VALUES, say!("limit.numbers"))?;
            let inner = match (part, tag) {
                (Part::Model, 7) => Part::Graph,
                (Part::Graph, 1) => Part::Node,
                (Part::Graph, 5) | (Part::Attribute, 5) => Part::Tensor,
                (Part::Graph, 11 | 12) => Part::ValueInfo,
                (Part::Node, 5) => Part::Attribute,
                (Part::ValueInfo, 2) => Part::Type,
                (Part::Type, 1) => Part::TensorType,
                (Part::TensorType, 2) => Part::Flat,
                _ => continue,
            };
            self.count(content, inner)?;
        }
        Ok(())
    }
}
