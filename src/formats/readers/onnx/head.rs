//! The nodes after the last layer that turn logits into probabilities or into the label.

use std::rc::Rc;

use itertools::Itertools;

use super::super::Result;
use super::activation::Gate;
use super::flow::Flow;
use super::label::Codes;
use super::proto::Node;
use super::{Reader, refuse};
use crate::text::say;
use Meaning::{Complement, Label, Scores, Values};

#[derive(Clone, PartialEq)]
pub enum Meaning {
    /// The chain's own values.
    Values,
    /// A part of an activation.
    Gate(Gate),
    /// Numbers above `floor` that stand in the same order as the logits. If each depends on its own
    /// logit alone, `middle` is what a logit of zero gives.
    Scores { floor: f64, middle: Option<f64> },
    /// One minus the probability of a single logit.
    Complement,
    /// The class, or yes or no for each logit.
    Label(Codes),
}

const PROBABILITY: Meaning = Scores { floor: 0.0, middle: Some(0.5) };
const UNBOUNDED: f64 = f64::NEG_INFINITY;

impl Flow {
    pub fn keeps_label(&self) -> bool {
        match self.meaning {
            Values => true,
            Label(ref codes) => !codes.are_shuffled(),
            Complement | Meaning::Gate(_) => false,
            // A single output is taken by its sign, or a probability by its side of one half.
            Scores { middle, .. } => {
                self.width() > 1 || middle == Some(0.0) || self.meaning == PROBABILITY
            }
        }
    }
}

impl Reader<'_> {
    /// The node's output if it keeps the label. `flows` are its inputs that are not constant.
    pub(super) fn head(&mut self, node: &Node, flows: &[(usize, Flow)]) -> Result<Option<Flow>> {
        let (at, mut flow) = match flows {
            [only] => only.clone(),
            // scikit-learn writes a single probability p as [1 − p, p].
            [(0, no), (1, yes)] if node.op_type == "Concat" && node.input.len() == 2 => {
                let is_pair = no.meaning == Complement
                    && yes.meaning == PROBABILITY
                    && Rc::ptr_eq(&no.map, &yes.map);
                let axis = yes.values_along(node.int("axis", 0)).filter(|_| is_pair);
                let pair = Scores { floor: 0.0, middle: None };
                return Ok(axis.map(|axis| yes.resized(axis, 2).with(pair)));
            }
            _ => return Ok(None),
        };
        let (floor, middle) = match flow.meaning.clone() {
            Label(codes) => return self.relabel(node, at, flow, &codes),
            Values => (UNBOUNDED, Some(0.0)),
            Scores { floor, middle } => (floor, middle),
            Complement | Meaning::Gate(_) => return Ok(None),
        };
        let yes_or_no = || Label(Codes::counting(2));
        let (is_several, is_logits) = (flow.width() > 1, flow.meaning == Values);
        let apart = || refuse(node, say!("onnx.compares-apart"));
        // A rising function of each value, by its floor and by what it makes of zero.
        let rising = |floor, at_zero| match middle == Some(0.0) {
            true => Some(Scores { floor, middle: Some(at_zero) }),
            false => is_several.then_some(Scores { floor, middle: None }),
        };
        let ranking = |floor| is_several.then_some(Scores { floor, middle: None });
        let meaning = match (node.op_type.as_str(), at) {
            ("Sigmoid", 0) => rising(0.0, 0.5),
            ("Tanh" | "Softsign" | "Erf", 0) => rising(-1.0, 0.0),
            // These two are flat on both sides, where several outputs would tie.
            ("HardSigmoid", 0) if !is_several && node.float("alpha", 0.2) > 0.0 => {
                rising(0.0, 0.5).filter(|_| node.float("beta", 0.5) == 0.5)
            }
            ("Clip", 0) if !is_several => {
                let low = self.bound(node, 1, "min")?.unwrap_or(UNBOUNDED);
                let high = self.bound(node, 2, "max")?.unwrap_or(f64::INFINITY);
                let floor = if floor == UNBOUNDED { low } else { floor };
                middle.filter(|&at| low < at && at < high).map(|_| Scores { floor, middle })
            }
            ("Atan" | "Asinh" | "Sinh", 0) => rising(UNBOUNDED, 0.0),
            ("LeakyRelu" | "Elu" | "Celu" | "Selu", 0)
                if node.float("alpha", 1.0).min(node.float("gamma", 1.0)) > 0.0 =>
            {
                rising(UNBOUNDED, 0.0)
            }
            ("Exp" | "Softplus", 0) => ranking(0.0),
            ("Log", 0) if floor >= 0.0 => ranking(UNBOUNDED),
            (name @ ("Softmax" | "LogSoftmax" | "Hardmax"), 0) => {
                // Before operator set 13, these flattened all axes from theirs on.
                let is_across = match self.opset {
                    ..13 => flow.has_values_from(node.int("axis", 1)),
                    _ => flow.values_along(node.int("axis", -1)).is_some(),
                };
                let floor = if name == "Softmax" { 0.0 } else { UNBOUNDED };
                let scores = ranking(floor).filter(|_| is_across).ok_or_else(apart)?;
                Some(if name == "Hardmax" { yes_or_no() } else { scores })
            }
            ("ArgMax", 0) if node.int("select_last_index", 0) != 0 => {
                let cause = say!("onnx.last-index");
                return Err(refuse(node, cause));
            }
            ("ArgMax", 0) => {
                let codes = Codes::counting(flow.width());
                let axis = flow.values_along(node.int("axis", 0)).filter(|_| is_several);
                let (axis, stays) = (axis.ok_or_else(apart)?, node.int("keepdims", 1) != 0);
                flow = if stays { flow.resized(axis, 1) } else { flow.without(axis) };
                Some(Label(codes))
            }
            ("ZipMap", 0) if flow.keeps_label() => {
                Codes::listed(node, flow.width())?;
                Some(Label(Codes::new([])))
            }
            // A half rounds to the even zero.
            ("Round", 0) => (flow.meaning == PROBABILITY).then(yes_or_no),
            ("Sign", 0) => (middle == Some(0.0)).then(|| Label(Codes::new([-1.0, 1.0]))),
            ("Binarizer", 0) => (middle == Some(node.float("threshold", 0.0))).then(yes_or_no),
            (name @ ("Greater" | "GreaterOrEqual" | "Less" | "LessOrEqual"), 0 | 1) => {
                if middle.is_none() || self.uniform(node, 1 - at, &mut flow)? != middle {
                    return Err(refuse(node, say!("onnx.threshold")));
                }
                let is_yes = name.starts_with("Greater") == (at == 0);
                if is_yes == name.ends_with("OrEqual") {
                    let cause = say!("onnx.tie-is-yes");
                    return Err(refuse(node, cause));
                }
                Some(if is_yes { yes_or_no() } else { Label(Codes::new([1.0, 0.0])) })
            }
            ("Sub", 1) if flow.meaning == PROBABILITY && !is_several => {
                (self.uniform(node, 0, &mut flow)? == Some(1.0)).then_some(Complement)
            }
            // On logits, these belong to the last layer.
            (name @ ("Add" | "Mul"), 0 | 1) | (name @ ("Sub" | "Div"), 0) if !is_logits => {
                let constant = self.uniform(node, 1 - at, &mut flow)?;
                constant.filter(|&c| c > 0.0 || matches!(name, "Add" | "Sub")).map(|c| {
                    let apply = |value: f64| match name {
                        "Add" => value + c,
                        "Sub" => value - c,
                        "Mul" => value * c,
                        _ => value / c,
                    };
                    Scores { floor: apply(floor), middle: middle.map(apply) }
                })
            }
            _ => None,
        };
        let is_each = matches!(meaning, Some(Label(_))) && flow.width() > 1;
        self.is_multi_label |= is_each && !matches!(&*node.op_type, "ZipMap" | "Hardmax");
        Ok(meaning.map(|meaning| flow.with(meaning)))
    }

    /// A node's constant input, if it is the same number for all of the flow's values.
    pub(super) fn uniform(
        &mut self,
        node: &Node,
        at: usize,
        flow: &mut Flow,
    ) -> Result<Option<f64>> {
        self.chain.charge(32 * flow.width())?;
        let values = flow.spread(&*self.constant(node, at)?);
        Ok(values.and_then(|values| values.into_iter().all_equal_value().ok()))
    }
}
