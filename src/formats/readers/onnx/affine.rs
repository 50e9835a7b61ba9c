//! The nodes that make a layer: matrices and scalings.

use itertools::izip;
use nalgebra::{DMatrix, DVector};

use super::super::Result;
use super::super::tensor::{Element, Tensor};
use super::flow::Flow;
use super::head::Meaning;
use super::label::Codes;
use super::proto::Node;
use super::{Reader, refuse, stored, unknown};
use crate::network::{Layer, Shape};
use crate::text::{Message, say};

const MISFIT: Message = say!("onnx.misfit");
const ROUNDS: Message = say!("onnx.rounds");

impl<'a> Reader<'a> {
    /// Adds a node to the chain. `flow` is its input number `at`, and the others are constants.
    pub(super) fn step(&mut self, node: &'a Node, at: usize, mut flow: Flow) -> Result<Flow> {
        let width = flow.width();
        // Passes over the values are many and slow beside a multiplication.
        self.chain.charge(32 * width)?;
        let all = |value| vec![value; width];
        let (scale, shift) = match (node.op_type.as_str(), at) {
            ("Gemm" | "MatMul", 0 | 1) => return self.matrix(node, at, flow),
            ("Conv", 0) => return self.covering(node, flow),
            ("LinearClassifier" | "LinearRegressor", 0) => return self.linear(node, flow),
            ("ArrayFeatureExtractor" | "Gather" | "Slice", 0) => return self.selected(node, flow),
            ("Neg", 0) => (all(-1.0), all(0.0)),
            ("Sum", _) => {
                let mut sum = all(0.0);
                for other in (0..node.input.len()).filter(|&other| other != at) {
                    self.chain.charge(32 * width)?;
                    let term = spread(node, &mut flow, &*self.constant(node, other)?)?;
                    sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += term);
                }
                (all(1.0), sum)
            }
            ("Add" | "Sub" | "Mul", 0 | 1) | ("Div", 0) => {
                let c = spread(node, &mut flow, &*self.constant(node, 1 - at)?)?;
                match (node.op_type.as_str(), at) {
                    ("Add", _) => (all(1.0), c),
                    ("Sub", 0) => (all(1.0), c.iter().map(|c| -c).collect()),
                    ("Sub", _) => (all(-1.0), c),
                    ("Mul", _) => (c, all(0.0)),
                    _ if stored::is_integer(flow.data_type) && c.iter().any(|c| c.abs() != 1.0) => {
                        return Err(refuse(node, ROUNDS));
                    }
                    _ => (c.iter().map(|c| 1.0 / c).collect(), all(0.0)),
                }
            }
            ("BatchNormalization", 0) => self.batch_norm(node, &mut flow)?,
            ("Scaler", 0) => {
                let offset = self.listed(node, "offset", &mut flow)?;
                let scale = self.listed(node, "scale", &mut flow)?;
                flow.data_type = stored::FLOAT;
                let shift =
                    offset.iter().zip(&scale).map(|(offset, scale)| -offset * scale).collect();
                (scale, shift)
            }
            ("Gather", 1) => return Err(refuse(node, say!("onnx.embedding"))),
            _ => return Err(unknown(node)),
        };
        if !scale.iter().chain(&shift).all(|value| value.is_finite()) {
            return Err(refuse(node, say!("onnx.not-finite")));
        }
        // A sum after a matrix is only its bias.
        if !matches!(&*node.op_type, "Add" | "Sum") || !flow.map.is_dense() {
            self.folded.push(&node.op_type);
        }
        let map = self.chain.scaled(&flow.map, scale, shift)?;
        Ok(flow.after(map))
    }

    /// `MatMul`, or `Gemm`: alpha · A′B′ + beta · C, where a prime transposes if the node says so.
    fn matrix(&mut self, node: &'a Node, at: usize, mut flow: Flow) -> Result<Flow> {
        let is_gemm = node.op_type == "Gemm";
        let transposes = |at: usize| is_gemm && node.int(["transA", "transB"][at], 0) != 0;
        let matrix = self.constant(node, 1 - at)?;
        let misfit = || refuse(node, MISFIT);
        let (rows, columns) = match matrix.dims[..] {
            [rows, columns] => (rows, columns),
            // A vector is a column on the right, and a row on the left.
            [length] if !is_gemm => [(length, 1), (1, length)][at],
            _ => return Err(misfit()),
        };
        if is_gemm && flow.dims.len() != 2 {
            return Err(misfit());
        }
        if transposes(at) {
            flow = flow.transposed(&[1, 0]).ok_or_else(misfit)?;
        }
        let axis = if at == 0 || flow.dims.len() == 1 { -1 } else { -2 };
        let axis = flow.values_along(axis).ok_or_else(misfit)?;
        // On the right a matrix is inputs × outputs, and on the left outputs × inputs.
        let outputs_first = (at == 0) == transposes(1 - at);
        let (inputs, outputs) = if outputs_first { (columns, rows) } else { (rows, columns) };
        if inputs != flow.width() {
            return Err(misfit());
        }
        Shape::new(&[inputs, outputs])?;
        let mut weight = match outputs_first {
            true => DMatrix::from_row_slice(outputs, inputs, &matrix.values),
            false => DMatrix::from_column_slice(outputs, inputs, &matrix.values),
        };
        let is_vector = matrix.dims.len() == 1;
        let mut flow = if is_vector { flow.without(axis) } else { flow.resized(axis, outputs) };
        let mut bias = DVector::zeros(outputs);
        if is_gemm {
            let [alpha, beta] = ["alpha", "beta"].map(|name| node.float(name, 1.0));
            if stored::is_integer(flow.data_type) && (alpha.fract(), beta.fract()) != (0.0, 0.0) {
                return Err(refuse(node, ROUNDS));
            }
            weight *= alpha;
            if node.operand(2).is_some() {
                let c = spread(node, &mut flow, &*self.constant(node, 2)?)?;
                bias = DVector::from_vec(c) * beta;
            }
        }
        self.layer(&matrix.name, Layer::relu(weight, bias), flow)
    }

    /// A `Conv` whose kernel has only one place, since it covers the input, is a matrix.
    fn covering(&mut self, node: &Node, flow: Flow) -> Result<Flow> {
        let kernel = self.constant(node, 1)?;
        let [outputs, _, ref window @ ..] = kernel.dims[..] else { return Err(unknown(node)) };
        let is_point = window.iter().all(|&size| size == 1);
        let padding = node.attribute("auto_pad").and_then(|mode| mode.s.as_deref());
        let covers = flow.dims.get(1..) == kernel.dims.get(1..)
            && !window.is_empty()
            && flow.has_values_from(1)
            && node.int("group", 1) == 1
            && node.ints("pads").iter().all(|&pad| pad == 0)
            && (is_point || padding.is_none_or(|mode| !mode.starts_with(b"SAME")))
            && node.ints("dilations").iter().zip(window).all(|(&gap, &size)| gap == 1 || size == 1);
        if !covers {
            return Err(unknown(node));
        }
        Shape::new(&[flow.width(), outputs])?;
        let weight = DMatrix::from_row_slice(outputs, flow.width(), &kernel.values);
        let bias = match node.operand(2).map(|_| self.constant(node, 2)).transpose()? {
            None => DVector::zeros(outputs),
            Some(bias) if bias.dims == [outputs] => DVector::from_row_slice(&bias.values),
            Some(_) => return Err(refuse(node, MISFIT)),
        };
        let mut flow = flow.resized(1, outputs);
        flow.dims[2..].fill(1);
        self.layer(&kernel.name, Layer::relu(weight, bias), flow)
    }

    /// scikit-learn's linear models. A classifier's first output is the label, which it takes from
    /// the scores before any transform.
    fn linear(&mut self, node: &Node, flow: Flow) -> Result<Flow> {
        let (matrix, bias) = (self.floats(node, "coefficients")?, self.floats(node, "intercepts")?);
        let (inputs, outputs) = (flow.width(), matrix.values.len() / flow.width());
        let fits = matrix.values.len() == inputs * outputs && [0, outputs].contains(&bias.dims[0]);
        let axis = flow.values_along(-1).filter(|_| fits).ok_or_else(|| refuse(node, MISFIT))?;
        Shape::new(&[inputs, outputs])?;
        let weight = DMatrix::from_row_slice(outputs, inputs, &matrix.values);
        let bias = DVector::from_vec(bias.values).resize_vertically(outputs, 0.0);
        let flow =
            self.layer(&node.op_type, Layer::relu(weight, bias), flow.resized(axis, outputs))?;
        if node.op_type == "LinearClassifier" {
            return Ok(flow
                .without(axis)
                .with(Meaning::Label(Codes::listed(node, outputs.max(2))?)));
        }
        let transform = node.attribute("post_transform").and_then(|name| name.s.as_deref());
        match (transform, node.int("targets", 1) == outputs as i64) {
            (_, false) => Err(refuse(node, MISFIT)),
            (None | Some(b"NONE"), _) => Ok(flow),
            _ => Err(refuse(node, say!("onnx.post-transform"))),
        }
    }

    fn layer(&mut self, name: &str, layer: Layer, flow: Flow) -> Result<Flow> {
        self.weights.push(super::excerpt(name, 81));
        self.has_linear_layer |= flow.map.is_dense();
        let map = self.chain.composed(&flow.map, layer)?;
        Ok(flow.after(map))
    }

    /// (x − mean) / √(variance + epsilon) · gain + bias, along the second axis.
    fn batch_norm(&mut self, node: &Node, flow: &mut Flow) -> Result<(Vec<f64>, Vec<f64>)> {
        if node.int("training_mode", 0) != 0 || node.output.iter().skip(1).any(|o| !o.is_empty()) {
            return Err(refuse(node, say!("onnx.training")));
        }
        let mut channels = |index| {
            let mut tensor = Tensor::clone(&*self.constant(node, index)?);
            if tensor.dims.len() != 1 {
                return Err(refuse(node, MISFIT));
            }
            tensor.dims.resize(flow.dims.len().max(2) - 1, 1);
            spread(node, flow, &tensor)
        };
        let (gain, bias, mean, variance) = (channels(1)?, channels(2)?, channels(3)?, channels(4)?);
        let epsilon = node.float("epsilon", 1e-5);
        let folded = izip!(gain, bias, mean, variance).map(|(gain, bias, mean, variance)| {
            let scale = gain / (variance + epsilon).sqrt();
            (scale, bias - mean * scale)
        });
        Ok(folded.unzip())
    }

    /// An attribute with one float for all values, or one for each.
    fn listed(&mut self, node: &Node, name: &str, flow: &mut Flow) -> Result<Vec<f64>> {
        spread(node, flow, &self.floats(node, name)?)
    }

    fn floats(&mut self, node: &Node, name: &str) -> Result<Tensor> {
        let floats = node.attribute(name).map_or(&[][..], |attribute| &attribute.floats);
        self.decoder.admit(name, &[floats.len()], Element::F32)?;
        let values = floats.iter().map(|&value| value.into()).collect();
        Tensor::new(name, &[floats.len()], values)
    }
}

fn spread(node: &Node, flow: &mut Flow, constant: &Tensor) -> Result<Vec<f64>> {
    flow.spread(constant).ok_or_else(|| refuse(node, MISFIT))
}
