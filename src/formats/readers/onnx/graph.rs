//! Which of a graph's outputs and nodes count, and whether all that a node says is known.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::super::settings::is_among;
use super::super::{Notes, Result, listed, quoted};
use super::proto::{Graph, Node, ValueInfo};
use super::{refuse, stored};
use crate::text::say;

/// The operators that are read from `ai.onnx.ml`.
const ML: &str =
    "Scaler ZipMap ArrayFeatureExtractor Binarizer Imputer LinearClassifier LinearRegressor";
/// The attributes that are heeded wherever an operator that is read has them.
const HEEDED: &str = "allowzero alpha approximate auto_pad axes axis beta classlabels_int64s classlabels_ints \
    classlabels_strings coefficients dilations end ends epsilon gamma group intercepts keepdims max \
    min noop_with_empty_axes offset pads perm post_transform replaced_value_float scale \
    select_last_index start starts targets threshold to training_mode transA transB value \
    value_float value_floats value_int value_ints";
/// Those that cannot change a label where their operator is read.
const IDLE: &str = "imputed_value_floats kernel_shape momentum multi_class ratio round_mode \
    saturate seed spatial strides";

/// The outputs that say the label. Beside a label, probabilities can be as intricate as they like,
/// unless they have weights of their own, as a second head does.
pub fn outputs<'a>(graph: &'a Graph, notes: &mut Notes) -> Vec<&'a ValueInfo> {
    let is_label = |output: &&ValueInfo| {
        let tensor = output.r#type.as_ref().and_then(|kind| kind.tensor_type.as_ref());
        tensor.is_some_and(|tensor| stored::is_discrete(tensor.elem_type.into()))
    };
    let layers = |outputs: &[&ValueInfo]| {
        needed(graph, outputs).into_iter().filter(|node| has_weights(node)).count()
    };
    let all = graph.output.iter().collect_vec();
    let (labels, others): (Vec<_>, Vec<_>) = graph.output.iter().partition(is_label);
    if labels.is_empty() || others.is_empty() || layers(&labels) != layers(&all) {
        return all;
    }
    let [label, rest] = [&labels, &others].map(|list| listed(list.iter().map(|o| o.name.as_str())));
    notes.push(say!("onnx.label-output", label, rest));
    labels
}

/// The nodes on which these outputs depend. ONNX lists each after those that feed it.
pub fn needed<'a>(graph: &'a Graph, outputs: &[&ValueInfo]) -> Vec<&'a Node> {
    let mut wanted: BTreeSet<_> = outputs.iter().map(|output| &output.name).collect();
    let mut nodes = Vec::new();
    for node in graph.node.iter().rev() {
        if node.output.iter().any(|name| !name.is_empty() && wanted.contains(name)) {
            wanted.extend(&node.input);
            nodes.push(node);
        }
    }
    nodes.reverse();
    nodes
}

fn has_weights(node: &Node) -> bool {
    is_among(&node.op_type, "Gemm MatMul Conv LinearClassifier LinearRegressor")
}

/// The values that lead to a layer, and so are no part of the head.
pub fn inner<'a>(nodes: &[&'a Node]) -> BTreeSet<&'a String> {
    let mut inner = BTreeSet::new();
    for node in nodes.iter().rev() {
        if has_weights(node) || node.output.iter().any(|name| inner.contains(name)) {
            inner.extend(&node.input);
        }
    }
    inner
}

/// For each value that is multiplied, the other factor.
pub fn factors<'a>(nodes: &[&'a Node]) -> BTreeMap<&'a String, &'a String> {
    let products = nodes.iter().filter(|node| node.op_type == "Mul");
    let pairs = products.filter_map(|node| node.input.iter().collect_tuple());
    pairs.flat_map(|(a, b)| [(a, b), (b, a)]).collect()
}

pub fn check_domain(node: &Node) -> Result<()> {
    match (&*node.domain, is_among(&node.op_type, ML)) {
        ("" | "ai.onnx", false) | ("ai.onnx.ml", true) => Ok(()),
        ("" | "ai.onnx" | "ai.onnx.ml", _) => Err(super::unknown(node)),
        (domain, _) => Err(refuse(node, say!("onnx.foreign", domain = quoted(domain)))),
    }
}

pub fn check_attributes(node: &Node) -> Result<()> {
    let mut names = node.attribute.iter().map(|attribute| attribute.name.as_str());
    match names.find(|name| !is_among(name, HEEDED) && !is_among(name, IDLE)) {
        Some(name) => Err(refuse(node, say!("onnx.attribute", name = quoted(name)))),
        None => Ok(()),
    }
}
