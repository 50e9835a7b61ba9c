//! The graph's inputs, and the nodes that pick values and put them side by side, as a
//! `ColumnTransformer` does.

use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::Itertools;

use super::super::tensor::{MAX_TENSORS, MAX_VALUES};
use super::super::{LoadError, Notes, Result, listed, within};
use super::chain::Map;
use super::flow::Flow;
use super::proto::{Graph, Node};
use super::{Reader, Value, refuse, stored};
use crate::network::Shape;
use crate::text::say;

impl<'a> Reader<'a> {
    /// Lays the graph's inputs side by side as the network's.
    pub(super) fn enter(
        &mut self,
        graph: &'a Graph,
        nodes: &[&Node],
        notes: &mut Notes,
    ) -> Result<()> {
        let used: BTreeSet<_> = nodes.iter().flat_map(|node| &node.input).collect();
        let given = graph.input.iter().filter(|input| !self.values.contains_key(&*input.name));
        let given = given.collect_vec();
        within(given.len(), MAX_TENSORS, say!("limit.graph-inputs"))?;
        let is_table = given.iter().filter(|input| used.contains(&input.name)).count() > 1;
        let (mut inputs, mut unused) = (Vec::new(), Vec::new());
        for input in given {
            match Flow::entering(input, nodes) {
                flow if used.contains(&input.name) => inputs.push((input.name.as_str(), flow?)),
                // A column that the model drops is still in the rows that it is given.
                Ok(flow) if is_table && flow.width() == 1 && flow.data_type != stored::STRING => {
                    inputs.push((input.name.as_str(), flow));
                }
                _ => unused.push(input.name.as_str()),
            }
        }
        let Some((_, first)) = inputs.first() else {
            return Err(LoadError::Unsupported(say!("onnx.no-input")));
        };
        self.input_type = first.data_type;
        if is_table {
            let names = listed(inputs.iter().map(|(name, _)| *name));
            notes.push(say!("onnx.inputs-in-order", names));
        }
        if !unused.is_empty() {
            notes.push(say!("onnx.unused-inputs", names = listed(unused)));
        }
        let total = inputs.iter().map(|(_, flow)| flow.width()).sum();
        Shape::new(&[total, 1])?;
        let mut start = 0;
        for (name, mut flow) in inputs {
            let end = start + flow.width();
            if is_table {
                flow.map = Rc::new(Map::picking(total, start..end));
            }
            self.values.insert(name, Value::Flow(flow));
            start = end;
        }
        Ok(())
    }

    /// `ArrayFeatureExtractor`, `Gather` or `Slice` of one input's values.
    pub(super) fn selected(&mut self, node: &'a Node, flow: Flow) -> Result<Flow> {
        let places = || Ok((0..flow.width()).map(|place| place as f64).collect());
        let places = self.made("columns", &flow.dims_of_one(), places)?;
        let picked = self.picked(node, &places)?;
        let values = picked.values.iter().map(|&place| (&*flow.map, place as usize)).collect_vec();
        let map = self.chain.gathered(&values)?;
        self.folded.push(&node.op_type);
        let next = flow.with_dims_of_one(&picked.dims).filter(|_| !values.is_empty());
        Ok(next.ok_or_else(|| refuse(node, say!("onnx.picks-batch")))?.after(map))
    }

    /// `Concat` of values that no ReLU has come between.
    pub(super) fn side_by_side(&mut self, node: &'a Node, flows: &[(usize, Flow)]) -> Result<Flow> {
        let (first, wanted) = (&flows[0].1, node.int("axis", 0));
        let fits = |axis: &usize| {
            let dims = first.without(*axis).dims;
            let is_alike = |flow: &Flow| {
                flow.values_along(wanted) == Some(*axis) && flow.without(*axis).dims == dims
            };
            flows.len() == node.input.len() && flows.iter().all(|(_, flow)| is_alike(flow))
        };
        let axis = first.values_along(wanted).filter(fits);
        let axis = axis.ok_or_else(|| refuse(node, say!("onnx.joins-other")))?;
        let width = flows.iter().map(|(_, flow)| flow.width()).fold(0, usize::saturating_add);
        within(width, MAX_VALUES, say!("limit.numbers"))?;
        self.chain.charge(32 * width)?;
        let values =
            flows.iter().flat_map(|(_, flow)| (0..flow.width()).map(|at| (&*flow.map, at)));
        let map = self.chain.gathered(&values.collect_vec())?;
        self.folded.push(&node.op_type);
        Ok(first.resized(axis, width).after(map))
    }
}
