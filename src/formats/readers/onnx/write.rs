//! A network as `Gemm` and its activations in f64, from `input` to `output`, for a batch of any size.

use prost::Message;

use super::proto::{self, Attribute, Dimension, Graph, Model, Node, OperatorSet, ValueInfo};
use crate::network::{Activation, Network};

const DOUBLE: i32 = 11;
const INT_ATTRIBUTE: i32 = 2;

pub fn write(network: &Network) -> Vec<u8> {
    let shape = network.shape();
    let mut graph = Graph {
        name: "network".into(),
        input: vec![batch("input", shape.inputs())],
        output: vec![batch("output", shape.outputs())],
        ..Graph::default()
    };
    let mut value = String::from("input");
    for (index, layer) in network.layers().iter().enumerate() {
        let [weight, bias, sum, active] =
            ["weight", "bias", "sum", "active"].map(|part| format!("{}.{part}", 2 * index));
        let dims = [layer.outputs(), layer.inputs()];
        graph.initializer.push(tensor(&weight, &dims, layer.weight.transpose().as_slice()));
        graph.initializer.push(tensor(&bias, &dims[..1], layer.bias()));
        let is_last = index + 1 == network.layers().len();
        let sum = if is_last { "output" } else { &sum };
        let name = "transB".into();
        let attribute = vec![Attribute { name, i: 1, r#type: INT_ATTRIBUTE, ..Default::default() }];
        graph.node.push(Node { attribute, ..node("Gemm", vec![value, weight, bias], sum) });
        if !is_last {
            let (slopes, gate) =
                (format!("{}.weight", 2 * index + 1), format!("{}.gate", 2 * index));
            let (operator, second) = match layer.activation() {
                Activation::Relu => ("Relu", None),
                // The slope of a `LeakyRelu` is an f32, which would lose bits.
                Activation::LeakyRelu => {
                    graph.initializer.push(tensor(&slopes, &dims[..1], layer.slopes()));
                    ("PRelu", Some(slopes))
                }
                Activation::Tanh => ("Tanh", None),
                Activation::Sigmoid => ("Sigmoid", None),
                Activation::Silu => {
                    graph.node.push(node("Sigmoid", vec![sum.into()], &gate));
                    ("Mul", Some(gate))
                }
                Activation::Gelu => ("Gelu", None),
            };
            graph.node.push(node(
                operator,
                [sum.into()].into_iter().chain(second).collect(),
                &active,
            ));
        }
        value = active;
    }
    // The oldest versions that have the operators, so that old runtimes read it too.
    let has_gelu = graph.node.iter().any(|node| node.op_type == "Gelu");
    let (ir_version, version) = if has_gelu { (9, 20) } else { (7, 14) };
    let opset_import = vec![OperatorSet { domain: String::new(), version }];
    let (producer_name, graph) = ("hardlabel".into(), Some(graph));
    Model { ir_version, producer_name, graph, opset_import, functions: vec![] }.encode_to_vec()
}

fn node(operator: &str, input: Vec<String>, output: &str) -> Node {
    Node { op_type: operator.into(), input, output: vec![output.into()], ..Node::default() }
}

fn tensor(name: &str, dims: &[usize], values: &[f64]) -> proto::Tensor {
    proto::Tensor {
        name: name.into(),
        dims: dims.iter().map(|&dim| dim as i64).collect(),
        data_type: DOUBLE,
        raw_data: Some(values.iter().flat_map(|value| value.to_le_bytes()).collect()),
        ..Default::default()
    }
}

fn batch(name: &str, width: usize) -> ValueInfo {
    let dim = vec![
        Dimension { dim_value: None, dim_param: Some("batch".into()) },
        Dimension { dim_value: Some(width as i64), dim_param: None },
    ];
    let tensor = proto::TensorType { elem_type: DOUBLE, shape: Some(proto::TensorShape { dim }) };
    ValueInfo { name: name.into(), r#type: Some(proto::Type { tensor_type: Some(tensor) }) }
}
