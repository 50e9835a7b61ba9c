//! The nodes that make an activation: one operator, or the several that older exporters write.
//!
//! SiLU and GELU are a value times a gate of that value, x · σ(x) and x · Φ(x). The gate is followed
//! as a flow of its own until the two meet.

use std::f64::consts::SQRT_2;

use super::super::Result;
use super::super::settings::is_among;
use super::chain::Map;
use super::flow::Flow;
use super::head::Meaning;
use super::proto::Node;
use super::{Reader, Value, refuse, unknown};
use crate::network::Activation;
use crate::text::say;

/// The operators that are activations, but none of ours.
pub const OTHERS: &str = "Elu Selu Celu Softplus Softsign Mish HardSwish HardSigmoid \
    ThresholdedRelu Swish";
/// A constant such as √2 is stored in f32, and so is off by up to this share.
const STORED: f64 = 1e-6;

/// `floor + height · g(x)` of each of a flow's values, where g is the gate of `activation`, which
/// rises from 0 to 1. For GELU, x is what erf takes.
#[derive(Clone, Copy, PartialEq)]
pub struct Gate {
    activation: Activation,
    floor: f64,
    height: f64,
}

impl<'a> Reader<'a> {
    /// The node's output, if it is an activation or a part of one.
    pub(super) fn activation(
        &mut self,
        node: &'a Node,
        flows: &[(usize, Flow)],
    ) -> Result<Option<Flow>> {
        let (at, mut flow) = match flows {
            [(_, a), (_, b)] if node.op_type == "Mul" => return self.product(node, [a, b]),
            [only] => only.clone(),
            _ => return Ok(None),
        };
        match flow.meaning {
            Meaning::Values => {}
            Meaning::Gate(gate) => return self.moved(node, at, flow, gate).map(Some),
            _ => return Ok(None),
        }
        if self.is_relu(node, at, &mut flow)? {
            // A second ReLU changes nothing.
            let is_second = self.chain.ends_in_relu() && matches!(*flow.map, Map::Same(_));
            return if is_second {
                Ok(Some(flow))
            } else {
                self.close(flow, Activation::Relu, &[]).map(Some)
            };
        }
        // After the last layer, those that keep the label are its head.
        let is_hidden = node.output.first().is_some_and(|name| self.inner.contains(name));
        let gate = |activation, floor, height| Meaning::Gate(Gate { activation, floor, height });
        let (activation, slopes) = match (node.op_type.as_str(), at) {
            ("LeakyRelu", 0) if is_hidden => {
                (Activation::LeakyRelu, vec![node.float("alpha", 0.01)])
            }
            ("PRelu", 0) => {
                let slopes = flow.spread(&*self.constant(node, 1)?);
                (Activation::LeakyRelu, slopes.ok_or_else(|| refuse(node, say!("onnx.misfit")))?)
            }
            ("Tanh", 0) if is_hidden => (Activation::Tanh, Vec::new()),
            ("Sigmoid", 0) if self.is_gate(node) => {
                return Ok(Some(flow.with(gate(Activation::Silu, 0.0, 1.0))));
            }
            ("Sigmoid", 0) if is_hidden => (Activation::Sigmoid, Vec::new()),
            ("Swish", 0) if node.float("alpha", 1.0) == 1.0 => (Activation::Silu, Vec::new()),
            ("Erf", 0) if is_hidden => {
                return Ok(Some(flow.with(gate(Activation::Gelu, -1.0, 2.0))));
            }
            ("Gelu", 0) => match node.attribute("approximate").and_then(|how| how.s.as_deref()) {
                None | Some(b"none") => (Activation::Gelu, Vec::new()),
                _ => return Err(refuse(node, say!("onnx.approximate-gelu"))),
            },
            ("Pow", 0) => return Err(refuse(node, say!("onnx.power"))),
            (name, 0) if is_hidden && is_among(name, OTHERS) => return Err(unknown(node)),
            _ => return Ok(None),
        };
        self.close(flow, activation, &slopes).map(Some)
    }

    /// Whether a node's output is multiplied by values that depend on the input.
    fn is_gate(&self, node: &Node) -> bool {
        let other = node.output.first().and_then(|name| self.factors.get(name));
        other.is_some_and(|other| matches!(self.values.get(other.as_str()), Some(Value::Flow(_))))
    }

    /// Whether a node is max(x, 0), in any spelling.
    fn is_relu(&mut self, node: &Node, at: usize, flow: &mut Flow) -> Result<bool> {
        Ok(match (node.op_type.as_str(), at) {
            ("Relu", 0) => true,
            ("LeakyRelu" | "ThresholdedRelu", 0) => node.float("alpha", 1.0) == 0.0,
            // The largest f32 is the operator's own default for no limit.
            ("Clip", 0) => {
                self.bound(node, 1, "min")? == Some(0.0)
                    && self.bound(node, 2, "max")?.is_none_or(|max| max >= f32::MAX.into())
            }
            ("Max", _) if node.input.len() == 2 => self.uniform(node, 1 - at, flow)? == Some(0.0),
            _ => false,
        })
    }

    /// Ends a layer.
    fn close(&mut self, mut flow: Flow, activation: Activation, slopes: &[f64]) -> Result<Flow> {
        let map = self.chain.close(&flow.map, activation, slopes)?;
        flow.depth += 1;
        Ok(flow.after(map))
    }

    /// A gate, after one number was added to it or has scaled it.
    fn moved(&mut self, node: &Node, at: usize, mut flow: Flow, gate: Gate) -> Result<Flow> {
        let other = || refuse(node, say!("onnx.stray-gate"));
        let (name @ ("Add" | "Mul"), 0 | 1) = (node.op_type.as_str(), at) else {
            return Err(other());
        };
        let (number, Gate { floor, height, .. }) =
            (self.uniform(node, 1 - at, &mut flow)?.ok_or_else(other)?, gate);
        Ok(flow.with(Meaning::Gate(match name {
            "Add" => Gate { floor: floor + number, ..gate },
            _ => Gate { floor: floor * number, height: height * number, ..gate },
        })))
    }

    /// Values times a gate that takes a multiple of them.
    fn product(&mut self, node: &Node, [a, b]: [&Flow; 2]) -> Result<Option<Flow>> {
        let (values, gated, gate) = match (&a.meaning, &b.meaning) {
            (Meaning::Values, &Meaning::Gate(gate)) => (a, b, gate),
            (&Meaning::Gate(gate), Meaning::Values) => (b, a, gate),
            (Meaning::Values, Meaning::Values) => return Err(refuse(node, say!("onnx.power"))),
            _ => return Ok(None),
        };
        let fits = gate.floor == 0.0 && values.dims == gated.dims;
        let multiple = self.chain.multiple(&gated.map, &values.map)?.filter(|_| fits);
        let multiple = multiple.ok_or_else(|| refuse(node, say!("onnx.other-gate")))?;
        let multiple = multiple * if gate.activation == Activation::Gelu { SQRT_2 } else { 1.0 };
        // The usual spellings take x or x / 2, and so give the weights back bit for bit.
        let usual = [1.0, 2.0].into_iter().find(|usual| (multiple / usual - 1.0).abs() < STORED);
        let multiple = usual.unwrap_or(multiple);
        let all = |value| vec![value; values.width()];
        let sums = self.chain.scaled(&values.map, all(multiple), all(0.0))?;
        let active = self.close(values.clone().after(sums), gate.activation, &[])?;
        let scaled = self.chain.scaled(&active.map, all(gate.height / multiple), all(0.0))?;
        Ok(Some(active.after(scaled)))
    }
}
