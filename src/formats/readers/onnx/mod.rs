//! ONNX. The graph is followed from its inputs, node by node. Its affine steps may part and join,
//! but all must pass through one chain of activations, and end in at most a head that keeps the label.

mod activation;
mod affine;
mod arrange;
mod chain;
mod columns;
mod constants;
mod flow;
mod graph;
mod head;
mod label;
mod proto;
mod stored;
mod write;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use itertools::Itertools;

use super::settings::is_among;
use super::tensor::{Decoder, Element, MAX_TENSORS, MAX_VALUES, Tensor};
use super::{LoadError, NamedFile, Notes, Result, excerpt, export, listed, quoted, within};
use crate::network::Network;
use crate::text::{Message, ToValue, say};
use chain::Chain;
use flow::Flow;
use head::Meaning;
use proto::{Node, ValueInfo};
pub(super) use stored::{file_name, is_called};
pub use write::write;

const MAX_NODES: usize = 1024;
/// Before this, broadcasting followed other rules.
const OLDEST_OPSET: i64 = 7;

pub(super) fn data_files(bytes: &[u8]) -> Result<Vec<String>> {
    let graph = proto::decode(bytes)?.graph.unwrap_or_default();
    let attributes = graph.node.iter().flat_map(|node| &node.attribute);
    let tensors = graph.initializer.iter().chain(attributes.flat_map(|attribute| &attribute.t));
    let paths: BTreeSet<_> = tensors.map(stored::location).flatten_ok().try_collect()?;
    within(paths.len(), MAX_TENSORS, say!("limit.data-files"))?;
    Ok(paths.into_iter().map(String::from).collect())
}

pub(super) fn read(bytes: &[u8], files: &[NamedFile<'_>], notes: &mut Notes) -> Result<Network> {
    let model = proto::decode(bytes)?;
    let graph = model.graph.as_ref().ok_or_else(|| LoadError::Damaged(say!("onnx.no-graph")))?;
    let standard = model.opset_import.iter().find(|set| matches!(&*set.domain, "" | "ai.onnx"));
    let opset = standard.ok_or_else(|| LoadError::Damaged(say!("onnx.no-operator-set")))?.version;
    if opset < OLDEST_OPSET {
        let cause = say!("onnx.old-operator-set", opset, oldest = OLDEST_OPSET);
        return Err(LoadError::Unsupported(cause));
    }
    within(graph.node.len(), MAX_NODES, say!("limit.nodes"))?;
    let outputs = graph::outputs(graph, notes);
    let nodes = graph::needed(graph, &outputs);
    // Their bodies are not decoded, so any node from outside the standard may call one.
    let is_foreign = |node: &&Node| !matches!(&*node.domain, "" | "ai.onnx" | "ai.onnx.ml");
    if !model.functions.is_empty() && nodes.iter().any(is_foreign) {
        return Err(export::ONNX_FUNCTIONS);
    }
    let (inner, factors) = (graph::inner(&nodes), graph::factors(&nodes));
    let mut reader = Reader { files, opset, inner, factors, ..Reader::default() };
    reader.values.extend(graph.initializer.iter().map(|t| (t.name.as_str(), Value::Stored(t))));
    reader.enter(graph, &nodes, notes)?;
    let uses = nodes.iter().zip(0..).flat_map(|(node, at)| node.input.iter().map(move |i| (i, at)));
    let ends = outputs.iter().map(|output| (&output.name, nodes.len()));
    let last_use: BTreeMap<_, _> = uses.chain(ends).collect();
    for (at, node) in nodes.iter().enumerate() {
        graph::check_domain(node)?;
        let value = reader.run(node)?;
        graph::check_attributes(node)?;
        if node.output.iter().skip(1).any(|name| !name.is_empty() && last_use.contains_key(name)) {
            let cause = say!("onnx.first-output");
            return Err(refuse(node, cause));
        }
        // Each flow holds a map, so those that are done with must go.
        for name in node.input.iter().filter(|name| last_use[name] == at) {
            reader.values.remove(name.as_str());
        }
        reader.values.extend(node.output.first().map(|name| (name.as_str(), value)));
        within(reader.held(), 2 * MAX_VALUES, say!("limit.held-numbers"))?;
    }
    reader.finish(&outputs, notes)
}

#[derive(Clone)]
enum Value<'a> {
    /// A constant that nothing has needed yet. Class names, for one, stay so.
    Stored(&'a proto::Tensor),
    /// With one of ONNX's `DataType` numbers.
    Constant(Rc<Tensor>, i64),
    /// Depends on the input.
    Flow(Flow),
}

#[derive(Default)]
struct Reader<'a> {
    files: &'a [NamedFile<'a>],
    opset: i64,
    input_type: i64,
    values: BTreeMap<&'a str, Value<'a>>,
    /// See [`graph::inner`] and [`graph::factors`].
    inner: BTreeSet<&'a String>,
    factors: BTreeMap<&'a String, &'a String>,
    decoder: Decoder,
    chain: Chain,
    /// For the notes: the weights in order, and the operators that were folded, passed or dropped.
    weights: Vec<String>,
    folded: Vec<&'a str>,
    passed: Vec<&'a str>,
    dropped: Vec<&'a str>,
    /// Whether the head says yes or no for each of several outputs.
    is_multi_label: bool,
    /// Whether two layers had no activation between them, and were made one.
    has_linear_layer: bool,
}

/// Why a node cannot be run. `cause` names the node.
fn refuse(node: &Node, cause: Message) -> LoadError {
    let name = [&node.name].into_iter().chain(&node.output).find(|name| !name.is_empty());
    let name = quoted(name.map_or("", String::as_str));
    let node = say!("onnx.node", operator = excerpt(&node.op_type, 40), name);
    LoadError::Unsupported(cause.with("node", &node))
}

fn unknown(node: &Node) -> LoadError {
    let cause = match node.op_type.as_str() {
        "Conv" => say!("onnx.partial-convolution"),
        "ConvTranspose" => say!("onnx.convolution"),
        name if is_among(name, activation::OTHERS) => say!("onnx.activation"),
        "Clip" | "Max" => say!("onnx.not-relu"),
        "SVMClassifier" | "TreeEnsembleClassifier" | "TreeEnsemble" => {
            say!("onnx.other-model")
        }
        _ => {
            say!("onnx.unknown")
        }
    };
    refuse(node, cause)
}

impl<'a> Reader<'a> {
    fn run(&mut self, node: &'a Node) -> Result<Value<'a>> {
        let flow_at = |(at, name): (usize, &String)| match self.values.get(name.as_str()) {
            Some(Value::Flow(flow)) => Some((at, flow.clone())),
            _ => None,
        };
        // Of its second input, `CastLike` takes only the type.
        let operands = if node.op_type == "CastLike" { 1 } else { node.input.len() };
        let flows = node.input.iter().take(operands).enumerate().filter_map(flow_at).collect_vec();
        let Some((at, flow)) = flows.first().cloned() else { return self.fold_constants(node) };
        if node.op_type == "Shape" {
            return self.shape_of(node, &flow.dims);
        }
        let is_head = flows.iter().any(|(_, flow)| flow.meaning != Meaning::Values);
        if flows.iter().any(|(_, flow)| flow.depth != self.chain.depth()) {
            return Err(refuse(node, say!("onnx.goes-round")));
        }
        if !is_head && node.op_type == "Concat" {
            return self.side_by_side(node, &flows).map(Value::Flow);
        }
        if flows.len() == 1
            && at == 0
            && let Some(same) = self.pass(node, &flow)?
        {
            return Ok(Value::Flow(same));
        }
        if let Some(active) = self.activation(node, &flows)? {
            return Ok(Value::Flow(active));
        }
        if flows.len() > 1 && !is_head {
            return Err(refuse(node, say!("onnx.joins-paths")));
        }
        if let Some(head) = self.head(node, &flows)? {
            self.dropped.push(&node.op_type);
            return Ok(Value::Flow(head));
        }
        if is_head {
            let first =
                self.dropped.first().map_or(say!("onnx.label").to_value(), ToValue::to_value);
            return Err(refuse(node, say!("onnx.after-head", first)));
        }
        self.step(node, at, flow).map(Value::Flow)
    }

    /// How many numbers the flows hold.
    fn held(&self) -> usize {
        let maps = self.values.values().filter_map(|value| match value {
            Value::Flow(flow) => Some((Rc::as_ptr(&flow.map), flow.map.size())),
            _ => None,
        });
        maps.collect::<BTreeMap<_, _>>().values().sum()
    }

    /// A node that changes at most the arrangement of its first input.
    fn pass(&mut self, node: &'a Node, flow: &Flow) -> Result<Option<Flow>> {
        let same = match node.op_type.as_str() {
            "Identity" => flow.clone(),
            "Dropout" => {
                let training = node.operand(2).map(|_| self.constant(node, 2)).transpose()?;
                if training.is_some_and(|mode| mode.values != [0.0]) {
                    return Err(refuse(node, say!("onnx.training")));
                }
                flow.clone()
            }
            "Imputer" if node.float("replaced_value_float", 0.0).is_nan() => flow.clone(),
            "Imputer" => {
                let cause = say!("onnx.imputer");
                return Err(refuse(node, cause));
            }
            "Cast" | "CastLike" if !matches!(flow.meaning, Meaning::Label(_)) => {
                self.cast(node, flow)?
            }
            "Flatten" | "Reshape" | "Squeeze" | "Unsqueeze" => {
                let dims = self.reshaped(node, &flow.dims)?;
                flow.reshaped(dims).ok_or_else(|| refuse(node, say!("onnx.mixes-batch")))?
            }
            "Transpose" => arrange::permutation(node, flow.dims.len())
                .and_then(|axes| flow.transposed(&axes))
                .ok_or_else(|| refuse(node, say!("onnx.reorders")))?,
            _ => return Ok(None),
        };
        if flow.meaning == Meaning::Values {
            self.passed.push(&node.op_type);
        }
        Ok(Some(same))
    }

    /// Rounding to f32, or to the type of the graph's input, is no more than all its nodes do.
    fn cast(&self, node: &Node, flow: &Flow) -> Result<Flow> {
        let mut cast = flow.clone();
        cast.data_type = self.cast_type(node);
        let is_exact = [flow.data_type, self.input_type].contains(&cast.data_type)
            || stored::is_byte(flow.data_type);
        match stored::element(cast.data_type) {
            Some(Element::F64 | Element::F32) => Ok(cast),
            Some(Element::F16 | Element::Bf16) if is_exact => Ok(cast),
            Some(Element::F16 | Element::Bf16) => Err(refuse(node, say!("onnx.half-precision"))),
            _ => Err(refuse(node, say!("onnx.no-floats"))),
        }
    }

    fn finish(self, outputs: &[&ValueInfo], notes: &mut Notes) -> Result<Network> {
        let mut last: Option<&Flow> = None;
        for output in outputs {
            match self.values.get(output.name.as_str()) {
                Some(Value::Flow(flow))
                    if flow.depth == self.chain.depth()
                        && flow.keeps_label()
                        && last.is_none_or(|last| Rc::ptr_eq(&last.map, &flow.map)) =>
                {
                    last.get_or_insert(flow);
                }
                _ => {
                    return Err(LoadError::Ambiguous(say!(
                        "onnx.output",
                        name = quoted(&output.name)
                    )));
                }
            }
        }
        let last = last.filter(|_| !self.weights.is_empty());
        let last = last.ok_or_else(|| LoadError::Unsupported(say!("onnx.no-layer")))?;
        notes.push(say!("onnx.layers", names = listed(self.weights.iter().map(String::as_str))));
        for (operators, note) in [
            (self.folded, say!("onnx.folded")),
            (self.passed, say!("onnx.passed")),
            (self.dropped.clone(), say!("onnx.dropped")),
        ] {
            if !operators.is_empty() {
                notes
                    .push(note.with("operators", &operators.iter().sorted().dedup().collect_vec()));
            }
        }
        if self.has_linear_layer {
            notes.push(say!("onnx.linear-layer"));
        }
        if self.is_multi_label {
            notes.push(say!("onnx.multi-label"));
        }
        if self.dropped.contains(&"Sign") {
            notes.push(say!("onnx.sign"));
        }
        if !last.map.is_dense() {
            notes.push(say!("onnx.identity-added"));
        }
        let mut single = None;
        if let Meaning::Label(codes) = &last.meaning {
            codes.note(notes);
            single = last.map.unmirrored();
        }
        if single.is_some() {
            notes.push(say!("onnx.mirrored"));
        }
        self.decoder.note(notes);
        self.chain.finish(single.as_ref().unwrap_or(&last.map))
    }
}
