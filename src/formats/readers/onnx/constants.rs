//! The nodes that do not depend on the input's values: weights being prepared, and shapes.

use std::rc::Rc;

use super::super::tensor::{Element, Tensor};
use super::super::{Result, excerpt};
use super::arrange::{axis, broadcast, common};
use super::proto::Node;
use super::stored::{self, FLOAT, INT64};
use super::{Reader, Value, refuse, unknown};
use crate::text::say;

impl<'a> Reader<'a> {
    /// A node's input, which must be a constant.
    pub(super) fn constant(&mut self, node: &Node, index: usize) -> Result<Rc<Tensor>> {
        let name = node.operand(index).unwrap_or_default();
        match self.values.get_mut(name) {
            Some(Value::Constant(tensor, _)) => Ok(tensor.clone()),
            Some(value @ &mut Value::Stored(stored)) => {
                let name = excerpt(name, 81);
                let (dims, values) = stored::decode(&name, stored, self.files, &mut self.decoder)?;
                let tensor = Rc::new(Tensor::new(&name, &dims, values)?);
                *value = Value::Constant(tensor.clone(), stored.data_type.into());
                Ok(tensor)
            }
            _ => Err(refuse(node, say!("onnx.lacks-constant", input = index + 1))),
        }
    }

    /// A limit of a `Clip`, which unlike a weight may be infinite. Before operator set 11 it was an
    /// attribute.
    pub(super) fn bound(&mut self, node: &Node, index: usize, name: &str) -> Result<Option<f64>> {
        let values = match node.operand(index).map(|name| self.values.get(name)) {
            None => return Ok(node.attribute(name).map(|bound| bound.f.into())),
            Some(Some(Value::Stored(stored))) => {
                stored::decode(name, stored, self.files, &mut self.decoder)?.1
            }
            Some(_) => self.constant(node, index)?.values.iter().take(2).copied().collect(),
        };
        match values[..] {
            [bound] => Ok(Some(bound)),
            _ => Err(refuse(node, say!("onnx.bad-limit"))),
        }
    }

    /// The `DataType` of a node's input.
    fn data_type(&self, node: &Node, index: usize) -> i64 {
        match node.operand(index).and_then(|name| self.values.get(name)) {
            Some(Value::Stored(tensor)) => tensor.data_type.into(),
            Some(Value::Constant(_, data_type)) => *data_type,
            Some(Value::Flow(flow)) => flow.data_type,
            None => 0,
        }
    }

    /// The `DataType` that a `Cast` or a `CastLike` makes.
    pub(super) fn cast_type(&self, node: &Node) -> i64 {
        if node.op_type == "Cast" { node.int("to", 0) } else { self.data_type(node, 1) }
    }

    pub(super) fn fold_constants(&mut self, node: &'a Node) -> Result<Value<'a>> {
        let data_type = match node.op_type.as_str() {
            "Constant" => return self.literal(node),
            "ConstantOfShape" => return self.filled(node),
            "Shape" => {
                let source = self.constant(node, 0)?;
                return self.shape_of(node, &source.dims);
            }
            "Cast" | "CastLike" => self.cast_type(node),
            _ => self.data_type(node, 0),
        };
        let element = stored::element(data_type);
        let mut first = || self.constant(node, 0);
        let tensor = match node.op_type.as_str() {
            "Identity" => first()?,
            "Flatten" | "Reshape" | "Squeeze" | "Unsqueeze" => {
                let source = first()?;
                let dims = self.reshaped(node, &source.dims)?;
                self.made(&source.name, &dims, || Ok(source.values.clone()))?
            }
            "Transpose" | "Slice" | "Gather" | "Expand" => {
                first().and_then(|source| self.picked(node, &source))?
            }
            "Concat" => first().and_then(|source| self.joined(node, &source))?,
            // The product of a shape, on the way to a flattening.
            "ReduceProd" if data_type == INT64 && first()?.dims.len() == 1 => {
                let (source, kept) = (first()?, usize::from(node.int("keepdims", 1) != 0));
                if node.int("noop_with_empty_axes", 0) != 0 {
                    return Err(unknown(node));
                }
                self.chain.charge(source.values.len())?;
                self.made("size", &[1][..kept], || Ok(vec![source.values.iter().product()]))?
            }
            _ => self.computed(node, element)?,
        };
        Ok(Value::Constant(tensor, data_type))
    }

    /// Arithmetic, entry by entry, rounded as the graph's own type rounds it.
    fn computed(&mut self, node: &Node, element: Option<Element>) -> Result<Rc<Tensor>> {
        let (operands, operation): (usize, fn(f64, f64) -> f64) = match node.op_type.as_str() {
            "Cast" | "CastLike" => (1, |a, _| a),
            "Neg" => (1, |a, _| -a),
            "Sqrt" => (1, |a, _| a.sqrt()),
            "Reciprocal" => (1, |a, _| 1.0 / a),
            "Add" => (2, |a, b| a + b),
            "Sub" => (2, |a, b| a - b),
            "Mul" => (2, |a, b| a * b),
            "Div" => (2, |a, b| a / b),
            "Max" if node.input.len() == 2 => (2, f64::max),
            "Min" if node.input.len() == 2 => (2, f64::min),
            _ => {
                return Err(refuse(node, say!("onnx.not-computed")));
            }
        };
        let (a, b) = (self.constant(node, 0)?, self.constant(node, operands - 1)?);
        let element = element.ok_or_else(|| refuse(node, say!("onnx.bad-type")))?;
        let dims = common(&a.dims, &b.dims);
        self.made(&a.name, &dims, || {
            let places = broadcast(&a.dims, &dims).zip(broadcast(&b.dims, &dims));
            let (i, j) = places.ok_or_else(|| refuse(node, say!("onnx.operands-differ")))?;
            let entry = |(i, j): (usize, usize)| element.round(operation(a.values[i], b.values[j]));
            Ok(i.into_iter().zip(j).map(entry).collect())
        })
    }

    pub(super) fn shape_of(&mut self, node: &Node, dims: &[usize]) -> Result<Value<'a>> {
        let bound = |name, default| axis(node.int(name, default), dims.len()).unwrap_or(0);
        let dims = dims.get(bound("start", 0)..bound("end", dims.len() as i64).min(dims.len()));
        let dims = dims.unwrap_or_default();
        let sizes = || Ok(dims.iter().map(|&dim| dim as f64).collect());
        Ok(Value::Constant(self.made("shape", &[dims.len()], sizes)?, INT64))
    }

    fn filled(&mut self, node: &Node) -> Result<Value<'a>> {
        let (values, data_type) = match node.attribute("value").and_then(|value| value.t.as_ref()) {
            Some(t) => (stored::decode("value", t, self.files, &mut self.decoder)?.1, t.data_type),
            None => (vec![0.0], FLOAT as i32),
        };
        let ([value], dims) = (values.try_into().map_err(|_| unknown(node))?, self.sizes(node, 0)?);
        let tensor = self.made(&name_of(node), &dims, || Ok(vec![value; dims.iter().product()]))?;
        Ok(Value::Constant(tensor, data_type.into()))
    }

    fn literal(&mut self, node: &'a Node) -> Result<Value<'a>> {
        let [value] = &node.attribute[..] else { return Err(unknown(node)) };
        let (ints, floats) = (value.ints.iter(), value.floats.iter());
        let (dims, values, data_type) = match (value.name.as_str(), &value.t) {
            ("value", Some(tensor)) => return Ok(Value::Stored(tensor)),
            ("value_int", _) => (vec![], vec![value.i as f64], INT64),
            ("value_float", _) => (vec![], vec![value.f.into()], FLOAT),
            ("value_ints", _) => (vec![ints.len()], ints.map(|&n| n as f64).collect(), INT64),
            ("value_floats", _) => (vec![floats.len()], floats.map(|&x| x.into()).collect(), FLOAT),
            _ => return Err(unknown(node)),
        };
        Ok(Value::Constant(self.made(&name_of(node), &dims, || Ok(values))?, data_type))
    }

    /// A new constant, whose values are computed once they are known to be within the limit.
    pub(super) fn made(
        &mut self,
        name: &str,
        dims: &[usize],
        values: impl FnOnce() -> Result<Vec<f64>>,
    ) -> Result<Rc<Tensor>> {
        let is_empty = self.decoder.admit(name, dims, Element::F64)? == 0;
        Ok(Rc::new(Tensor::new(name, dims, if is_empty { Vec::new() } else { values()? })?))
    }
}

fn name_of(node: &Node) -> String {
    excerpt(node.output.first().map_or("", String::as_str), 81)
}
