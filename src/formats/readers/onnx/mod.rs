//! ONNX. The graph is followed from its input, node by node, and must be one chain of affine steps
//! and ReLUs, with at most a head that keeps the label.

mod affine;
mod arrange;
mod chain;
mod constants;
mod flow;
mod head;
mod proto;
mod stored;
mod write;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use itertools::Itertools;

use super::tensor::{Decoder, Element, MAX_TENSORS, Tensor};
use super::{
    LoadError, NamedFile, Notes, Result, damaged, excerpt, export, listed, quoted, within,
};
use crate::network::Network;
use chain::Chain;
use flow::Flow;
use head::Meaning;
use proto::{Graph, Node};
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
    within(paths.len(), MAX_TENSORS, "data files")?;
    Ok(paths.into_iter().map(String::from).collect())
}

pub(super) fn read(bytes: &[u8], files: &[NamedFile<'_>], notes: &mut Notes) -> Result<Network> {
    let model = proto::decode(bytes)?;
    let graph = model.graph.as_ref().ok_or_else(|| damaged("it holds no ONNX graph"))?;
    let standard = model.opset_import.iter().find(|set| matches!(&*set.domain, "" | "ai.onnx"));
    let opset = standard.ok_or_else(|| damaged("it names no ONNX operator set"))?.version;
    if opset < OLDEST_OPSET {
        let cause = format!("its operator set is {opset}, and the oldest read is {OLDEST_OPSET}");
        return Err(LoadError::Unsupported(cause));
    }
    within(graph.node.len(), MAX_NODES, "nodes")?;
    let nodes = needed(graph);
    // Their bodies are not decoded, so any node from outside the standard may call one.
    let is_foreign = |node: &&Node| !matches!(&*node.domain, "" | "ai.onnx" | "ai.onnx.ml");
    if !model.functions.is_empty() && nodes.iter().any(is_foreign) {
        return Err(export::ONNX_FUNCTIONS);
    }
    let mut reader = Reader { files, opset, ..Reader::default() };
    reader.values.extend(graph.initializer.iter().map(|t| (t.name.as_str(), Value::Stored(t))));
    let used: BTreeSet<_> = nodes.iter().flat_map(|node| &node.input).collect();
    let inputs = graph.input.iter().filter(|input| !reader.values.contains_key(&*input.name));
    let (inputs, unused): (Vec<_>, Vec<_>) = inputs.partition(|input| used.contains(&input.name));
    let [input] = inputs[..] else {
        let cause = format!("it uses {} inputs instead of one", inputs.len());
        return Err(LoadError::Unsupported(cause));
    };
    if !unused.is_empty() {
        let names = listed(unused.iter().map(|input| input.name.as_str()));
        notes.push(format!("Inputs on which no output depends: {names}."));
    }
    let flow = Flow::entering(input, &nodes)?;
    reader.input_type = flow.data_type;
    reader.values.insert(&input.name, Value::Flow(flow));
    for node in nodes {
        let value = reader.run(node)?;
        reader.values.extend(node.output.first().map(|name| (name.as_str(), value)));
    }
    reader.finish(graph, notes)
}

/// The nodes on which an output depends. ONNX lists each after those that feed it.
fn needed(graph: &Graph) -> Vec<&Node> {
    let mut wanted: BTreeSet<_> = graph.output.iter().map(|output| &output.name).collect();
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
    decoder: Decoder,
    chain: Chain,
    /// The number of steps in the chain. Only a flow that has been through all may go on.
    steps: usize,
    /// For the notes: the weights in order, and the operators that were folded, passed or dropped.
    weights: Vec<String>,
    folded: Vec<&'a str>,
    passed: Vec<&'a str>,
    dropped: Vec<&'a str>,
    /// Whether the head says yes or no for each of several outputs.
    is_multi_label: bool,
}

/// Why a node cannot be run. `cause` follows the node's name.
fn refuse(node: &Node, cause: &str) -> LoadError {
    let name = [&node.name].into_iter().chain(&node.output).find(|name| !name.is_empty());
    let name = quoted(name.map_or("", String::as_str));
    LoadError::Unsupported(format!("{} (node {name}) {cause}", excerpt(&node.op_type, 40)))
}

fn unknown(node: &Node) -> LoadError {
    let cause = match node.op_type.as_str() {
        "Conv" => "is a convolution whose kernel does not just cover its input",
        "ConvTranspose" => "is a convolution",
        "Tanh" | "LeakyRelu" | "PRelu" | "Elu" | "Selu" | "Celu" | "Gelu" | "Erf" | "Softplus"
        | "Mish" | "HardSwish" | "HardSigmoid" | "Clip" | "Max" => {
            "is an activation other than ReLU"
        }
        _ => "is no fully connected layer or ReLU",
    };
    refuse(node, cause)
}

impl<'a> Reader<'a> {
    fn run(&mut self, node: &'a Node) -> Result<Value<'a>> {
        let is_ml =
            matches!(&*node.op_type, "Scaler" | "ZipMap" | "ArrayFeatureExtractor" | "Binarizer");
        if !matches!((&*node.domain, is_ml), ("" | "ai.onnx", false) | ("ai.onnx.ml", true)) {
            return Err(unknown(node));
        }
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
        if flows.len() > 1 && !is_head {
            return Err(refuse(node, "joins two paths, as a skip connection does"));
        }
        if flows.iter().any(|(_, flow)| flow.steps != self.steps) {
            return Err(refuse(
                node,
                "starts a second path, as a skip connection or a branch does",
            ));
        }
        if flows.len() == 1
            && at == 0
            && let Some(same) = self.pass(node, &flow)?
        {
            return Ok(Value::Flow(same));
        }
        if let Some(head) = self.head(node, &flows)? {
            self.dropped.push(&node.op_type);
            return Ok(Value::Flow(head));
        }
        if is_head {
            let first = self.dropped.first().unwrap_or(&"head");
            return Err(refuse(node, &format!("follows a {first}, which may only come last")));
        }
        let mut next = self.step(node, at, flow)?;
        self.steps += 1;
        next.steps = self.steps;
        Ok(Value::Flow(next))
    }

    /// A node that changes at most the arrangement of its first input.
    fn pass(&mut self, node: &'a Node, flow: &Flow) -> Result<Option<Flow>> {
        let same = match node.op_type.as_str() {
            "Identity" => flow.clone(),
            "Dropout" => {
                let training = node.operand(2).map(|_| self.constant(node, 2)).transpose()?;
                if training.is_some_and(|mode| mode.values != [0.0]) {
                    return Err(refuse(node, "is in training mode: export after model.eval()"));
                }
                flow.clone()
            }
            "Cast" | "CastLike" => self.cast(node, flow)?,
            "Flatten" | "Reshape" | "Squeeze" | "Unsqueeze" => {
                let dims = self.reshaped(node, &flow.dims)?;
                flow.reshaped(dims).ok_or_else(|| refuse(node, "mixes the inputs of a batch"))?
            }
            "Transpose" => arrange::permutation(node, flow.dims.len())
                .and_then(|axes| flow.transposed(&axes))
                .ok_or_else(|| refuse(node, "reorders an input's values"))?,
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
            _ if matches!(flow.meaning, Meaning::Label | Meaning::Opposite) => Ok(cast),
            Some(Element::F64 | Element::F32) => Ok(cast),
            Some(Element::F16 | Element::Bf16) if is_exact => Ok(cast),
            Some(Element::F16 | Element::Bf16) => Err(refuse(
                node,
                "rounds values to 16 bits, which no ReLU network does. Export the model in f32",
            )),
            _ => Err(refuse(node, "turns values into something other than floats")),
        }
    }

    fn finish(self, graph: &Graph, notes: &mut Notes) -> Result<Network> {
        let mut width = None;
        for output in &graph.output {
            match self.values.get(output.name.as_str()) {
                Some(Value::Flow(flow)) if flow.steps == self.steps && flow.keeps_label() => {
                    width = Some(flow.logits);
                }
                _ => {
                    let cause = "does not give the last layer's label. Export that output alone";
                    let name = quoted(&output.name);
                    return Err(LoadError::Ambiguous(format!("the output {name} {cause}")));
                }
            }
        }
        let width = width.filter(|_| !self.weights.is_empty());
        let width = width.ok_or_else(|| LoadError::Unsupported("it has no layer".into()))?;
        notes
            .push(format!("Layers in order: {}.", listed(self.weights.iter().map(String::as_str))));
        for (operators, what) in [
            (self.folded, "Folded into the weights"),
            (self.passed, "Passed over, as they compute nothing"),
            (self.dropped, "Dropped from the end, so that the outputs are logits"),
        ] {
            if !operators.is_empty() {
                notes.push(format!("{what}: {}.", operators.iter().sorted().dedup().join(", ")));
            }
        }
        if self.is_multi_label {
            let read = "The file says yes or no for each output. Here the label is the largest.";
            notes.push(read.into());
        }
        if self.chain.lacks_matrix() {
            notes.push("No layer follows the last ReLU, so an identity layer was added.".into());
        }
        self.decoder.note(notes);
        self.chain.finish(width)
    }
}
