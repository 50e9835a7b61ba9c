//! A value that depends on the graph's input.

use std::rc::Rc;

use itertools::Itertools;

use super::super::tensor::{self, Tensor};
use super::super::{LoadError, Result, quoted};
use super::chain::Map;
use super::head::Meaning;
use super::proto::{Node, ValueInfo};
use crate::text::say;

#[derive(Clone)]
pub struct Flow {
    pub meaning: Meaning,
    /// One of ONNX's `DataType` numbers.
    pub data_type: i64,
    /// With the batch, whose size is 1 where the file leaves it open.
    pub dims: Vec<usize>,
    /// None for a batch of one, which has no inputs to mix.
    batch_axis: Option<usize>,
    /// How many activations it has been through. Only a flow that has been through all may go on.
    pub depth: usize,
    /// What has happened since, up to the logits.
    pub map: Rc<Map>,
}

impl Flow {
    pub fn entering(input: &ValueInfo, nodes: &[&Node]) -> Result<Self> {
        let open = || {
            let name = quoted(&input.name);
            LoadError::Ambiguous(say!("onnx.open-size", name))
        };
        let kind = input.r#type.as_ref().and_then(|t| t.tensor_type.as_ref()).ok_or_else(open)?;
        let stated = &kind.shape.as_ref().ok_or_else(open)?.dim;
        let first = nodes.iter().find(|node| node.input.contains(&input.name));
        let columns = stated.len() == 2
            && first.is_some_and(|node| match (&*node.op_type, node.input[0] == input.name) {
                ("Gemm", true) => node.int("transA", 0) != 0,
                ("Gemm" | "MatMul", false) => node.int("transB", 0) == 0,
                _ => false,
            });
        let batch_axis = (stated.len() > 1).then_some(usize::from(columns));
        let dims = stated.iter().enumerate().map(|(axis, dim)| {
            let fixed = dim.dim_value.filter(|&dim| dim > 0);
            let fixed = fixed.map(|dim| usize::try_from(dim).unwrap_or(usize::MAX));
            fixed.or((Some(axis) == batch_axis).then_some(1))
        });
        let dims: Vec<_> = dims.collect::<Option<_>>().ok_or_else(open)?;
        let batch_axis = batch_axis.filter(|&axis| dims[axis] > 1);
        let (meaning, data_type) = (Meaning::Values, kind.elem_type.into());
        let map = Rc::new(Map::Same(0));
        let flow = Self { meaning, data_type, dims, batch_axis, depth: 0, map };
        let width = tensor::count(&input.name, &flow.dims_of_one())?;
        Ok(flow.after(Map::Same(width)))
    }

    pub fn after(self, map: Map) -> Self {
        Self { map: Rc::new(map), ..self }
    }

    /// With another shape for a batch of one, unless the batch has lost its axis.
    pub fn with_dims_of_one(&self, dims: &[usize]) -> Option<Self> {
        let mut flow = Self { dims: dims.to_vec(), ..self.clone() };
        if let Some(axis) = self.batch_axis {
            let is_kept = dims.get(..=axis) == self.dims_of_one().get(..=axis);
            *flow.dims.get_mut(axis).filter(|_| is_kept)? = self.dims[axis];
        }
        Some(flow)
    }

    pub fn with(self, meaning: Meaning) -> Self {
        Self { meaning, ..self }
    }

    /// The shape for a batch of one. Nothing is allocated for the batch, so no limit holds for it.
    pub fn dims_of_one(&self) -> Vec<usize> {
        let of_one = |(axis, &dim)| if Some(axis) == self.batch_axis { 1 } else { dim };
        self.dims.iter().enumerate().map(of_one).collect()
    }

    /// The number of values for one input.
    pub fn width(&self) -> usize {
        self.dims_of_one().iter().product()
    }

    /// The axis that a possibly negative number names, if all of one input's values lie along it.
    pub fn values_along(&self, axis: i64) -> Option<usize> {
        let axis = super::arrange::axis(axis, self.dims.len())?;
        let fits = self.dims.get(axis) == Some(&self.width()) && Some(axis) != self.batch_axis;
        fits.then_some(axis)
    }

    /// Whether the axes from this one on hold all of one input's values, and no other input's.
    pub fn has_values_from(&self, axis: i64) -> bool {
        let axis = super::arrange::axis(axis, self.dims.len());
        let Some((axis, rest)) = axis.and_then(|axis| Some((axis, self.dims.get(axis..)?))) else {
            return false;
        };
        self.batch_axis.is_none_or(|batch| batch < axis)
            && rest.iter().product::<usize>() == self.width()
    }

    /// With another number of values along the axis that holds them all.
    pub fn resized(&self, axis: usize, width: usize) -> Self {
        let mut flow = self.clone();
        flow.dims[axis] = width;
        flow
    }

    /// With one value in place of the axis that held them all.
    pub fn without(&self, axis: usize) -> Self {
        let mut flow = self.clone();
        flow.dims.remove(axis);
        flow.batch_axis = self.batch_axis.map(|batch| batch - usize::from(batch > axis));
        flow
    }

    /// As many values in the same order, unless inputs of a batch would mix.
    pub fn reshaped(&self, dims: Vec<usize>) -> Option<Self> {
        let Some(old) = self.batch_axis else { return Some(Self { dims, ..self.clone() }) };
        // The batch stays whole if as many values lie before it as did.
        let before: usize = self.dims[..old].iter().product();
        let leading = dims.iter().scan(1, |product: &mut usize, &dim| {
            Some((std::mem::replace(product, product.saturating_mul(dim)), dim))
        });
        let batch_axis = Some(leading.into_iter().position(|at| at == (before, self.dims[old]))?);
        Some(Self { dims, batch_axis, ..self.clone() })
    }

    /// With these of its axes in turn, unless that reorders one input's values.
    pub fn transposed(&self, axes: &[usize]) -> Option<Self> {
        let of_one = self.dims_of_one();
        axes.iter().filter(|&&axis| of_one[axis] > 1).is_sorted().then(|| Self {
            dims: axes.iter().map(|&axis| self.dims[axis]).collect(),
            batch_axis: axes.iter().position(|&axis| Some(axis) == self.batch_axis),
            ..self.clone()
        })
    }

    /// The entry of `constant` that meets each of one input's values, by NumPy's broadcasting, which
    /// may put axes of size one first. None if the values would have to be repeated, or the inputs
    /// of a batch would be treated differently.
    pub fn spread(&mut self, constant: &Tensor) -> Option<Vec<f64>> {
        while self.dims.len() < constant.dims.len() {
            self.dims.insert(0, 1);
            self.batch_axis = self.batch_axis.map(|axis| axis + 1);
        }
        let places = super::arrange::broadcast(&constant.dims, &self.dims_of_one())?;
        Some(places.into_iter().map(|place| constant.values[place]).collect_vec())
    }
}
