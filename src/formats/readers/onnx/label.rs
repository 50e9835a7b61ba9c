//! The nodes that take a label and write it another way. None may give two classes one label.

use std::rc::Rc;

use itertools::Itertools;

use super::super::{Notes, Result};
use super::flow::Flow;
use super::head::Meaning;
use super::proto::Node;
use super::{Reader, Value, arrange, refuse, stored};
use crate::text::{Message, say};

const MERGES: Message = say!("onnx.merges");

/// The number that stands for each class, or none if the classes have names.
#[derive(Clone, PartialEq)]
pub struct Codes(Rc<[f64]>);

impl Codes {
    pub fn new(codes: impl IntoIterator<Item = f64>) -> Self {
        Self(codes.into_iter().collect())
    }

    pub fn counting(classes: usize) -> Self {
        Self::new((0..classes).map(|class| class as f64))
    }

    fn distinct(node: &Node, codes: Vec<f64>) -> Result<Self> {
        let sorted = codes.iter().sorted_by(|a, b| a.total_cmp(b));
        match sorted.tuple_windows().all(|(a, b)| a != b) {
            true => Ok(Self::new(codes)),
            false => Err(refuse(node, MERGES)),
        }
    }

    fn named<'a>(node: &Node, names: impl Iterator<Item = &'a Vec<u8>>) -> Result<Self> {
        let is_distinct = names.sorted().tuple_windows().all(|(a, b)| a != b);
        if is_distinct { Ok(Self::new([])) } else { Err(refuse(node, MERGES)) }
    }

    /// Those that a `LinearClassifier` or a `ZipMap` lists in an attribute.
    pub fn listed(node: &Node, classes: usize) -> Result<Self> {
        let mut lists = node.attribute.iter().filter(|list| list.name.starts_with("classlabels"));
        match lists.find(|list| !list.ints.is_empty() || !list.strings.is_empty()) {
            Some(list) if list.strings.len() == classes => Self::named(node, list.strings.iter()),
            Some(list) if list.ints.len() == classes => {
                Self::distinct(node, list.ints.iter().map(|&code| code as f64).collect())
            }
            _ => Err(refuse(node, say!("onnx.class-list"))),
        }
    }

    /// Whether no is more than yes, or the classes have each other's numbers. Any other numbers
    /// are only names.
    pub fn are_shuffled(&self) -> bool {
        let are_places = self.0.iter().all(|code| (0.0..self.0.len() as f64).contains(code));
        !self.0.is_sorted() && (self.0.len() == 2 || are_places)
    }

    pub fn note(&self, notes: &mut Notes) {
        if self.0.is_empty() || *self != Self::counting(self.0.len()) {
            notes.push(say!("onnx.class-names"));
        }
    }
}

impl Reader<'_> {
    /// The node's output, if it only rewrites the label that is its input number `at`.
    pub(super) fn relabel(
        &mut self,
        node: &Node,
        at: usize,
        mut flow: Flow,
        Codes(codes): &Codes,
    ) -> Result<Option<Flow>> {
        self.chain.charge(32 * codes.len())?;
        let each = |rewrite: &dyn Fn(f64) -> f64| {
            Codes::distinct(node, codes.iter().map(|&code| rewrite(code)).collect())
        };
        let codes = match (node.op_type.as_str(), at) {
            ("Cast" | "CastLike", 0) if self.cast_type(node) == stored::STRING => Codes::new([]),
            _ if codes.is_empty() => return Ok(None),
            ("Cast" | "CastLike", 0) => {
                flow.data_type = self.cast_type(node);
                let Some(round) = stored::rounding(flow.data_type) else { return Ok(None) };
                each(&round)?
            }
            ("Not", 0) => each(&|code| (code == 0.0).into())?,
            ("Where", 0) => {
                let (a, b) = (self.uniform(node, 1, &mut flow)?, self.uniform(node, 2, &mut flow)?);
                let Some((a, b)) = a.zip(b) else { return Ok(None) };
                each(&|code| if code == 0.0 { b } else { a })?
            }
            ("ArrayFeatureExtractor" | "Gather", 1) => self.looked_up(node, codes)?,
            _ => return Ok(None),
        };
        Ok(Some(flow.with(Meaning::Label(codes))))
    }

    /// The entries of a list of classes, which is the node's first input.
    fn looked_up(&mut self, node: &Node, codes: &[f64]) -> Result<Codes> {
        let places = |length: usize, is_list: bool| {
            let place = |&code: &f64| arrange::axis(code as i64, length).filter(|&at| at < length);
            let places = codes.iter().map(place).collect::<Option<Vec<_>>>().filter(|_| is_list);
            places.ok_or_else(|| refuse(node, say!("onnx.class-table")))
        };
        if let Some(Value::Stored(list)) = self.values.get(node.operand(0).unwrap_or_default())
            && i64::from(list.data_type) == stored::STRING
        {
            let places = places(list.string_data.len(), list.dims.len() == 1)?;
            return Codes::named(node, places.into_iter().map(|at| &list.string_data[at]));
        }
        let list = self.constant(node, 0)?;
        let places = places(list.values.len(), list.dims.len() == 1)?;
        Codes::distinct(node, places.into_iter().map(|at| list.values[at]).collect())
    }
}
