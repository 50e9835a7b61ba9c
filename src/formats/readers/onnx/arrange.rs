//! The nodes that move values about and compute nothing. A tensor's last index runs fastest.

use std::rc::Rc;

use itertools::Itertools;

use super::super::Result;
use super::super::tensor::{MAX_RANK, Tensor};
use super::proto::Node;
use super::{Reader, refuse};
use crate::text::say;

/// A negative axis counts from the end.
pub fn axis(axis: i64, rank: usize) -> Option<usize> {
    usize::try_from(if axis < 0 { axis + rank as i64 } else { axis }).ok()
}

/// The axes of its input that a `Transpose` takes in turn.
pub fn permutation(node: &Node, rank: usize) -> Option<Vec<usize>> {
    let Some(stated) = node.attribute("perm") else { return Some((0..rank).rev().collect()) };
    let axes = stated.ints.iter().map(|&axis| usize::try_from(axis).ok());
    let axes: Vec<_> = axes.take(rank + 1).collect::<Option<_>>()?;
    axes.iter().copied().sorted().eq(0..rank).then_some(axes)
}

/// How far apart neighbours lie along each axis.
fn strides(dims: &[usize]) -> Vec<usize> {
    (1..=dims.len()).map(|next| dims[next..].iter().product()).collect()
}

/// For each entry of a tensor of this shape, the sum over its axes of `offset(axis, index)`.
fn places(dims: &[usize], offset: impl Fn(usize, usize) -> usize) -> Vec<usize> {
    dims.iter().enumerate().fold(vec![0], |places, (axis, &dim)| {
        let deeper = places.into_iter().cartesian_product(0..dim);
        deeper.map(|(place, index)| place + offset(axis, index)).collect()
    })
}

/// The places in a tensor of the shape `from` that fill the shape `to`, as NumPy broadcasts.
pub fn broadcast(from: &[usize], to: &[usize]) -> Option<Vec<usize>> {
    let from = [&vec![1; to.len().checked_sub(from.len())?], from].concat();
    let fits = from.iter().zip(to).all(|(from, to)| *from == 1 || from == to);
    let strides = strides(&from);
    fits.then(|| places(to, |axis, index| index % from[axis] * strides[axis]))
}

/// The shape to which both broadcast, if any does.
pub fn common(a: &[usize], b: &[usize]) -> Vec<usize> {
    let pairs = a.iter().rev().zip_longest(b.iter().rev());
    pairs.map(|pair| *pair.reduce(|a, b| if *a == 1 { b } else { a })).rev().collect()
}

fn size(dims: &[usize]) -> Option<u64> {
    dims.iter().try_fold(1, |product: u64, &dim| product.checked_mul(dim as u64))
}

/// The indices that a `Slice` takes along one axis.
#[derive(Clone, Copy)]
struct Run {
    start: i64,
    step: i64,
    length: usize,
}

impl Run {
    fn new(dim: usize, start: i64, end: i64, step: i64) -> Option<Self> {
        let dim = dim as i64;
        let [start, end] = [start, end].map(|index| if index < 0 { index + dim } else { index });
        let (start, span) = match step {
            0 => return None,
            1.. => (start.clamp(0, dim), end.clamp(0, dim) - start.clamp(0, dim)),
            _ => {
                let start = start.max(0).min(dim - 1);
                (start, start - end.clamp(-1, dim - 1))
            }
        };
        let length = span.max(0).unsigned_abs().div_ceil(step.unsigned_abs()) as usize;
        Some(Self { start, step, length })
    }
}

impl Reader<'_> {
    /// A list of axes or sizes, which older operator sets give as an attribute.
    pub(super) fn wholes(
        &mut self,
        node: &Node,
        at: usize,
        name: &str,
    ) -> Result<Option<Vec<i64>>> {
        let list = match node.operand(at) {
            Some(_) => {
                let values = &self.constant(node, at)?.values;
                Some(values.iter().take(MAX_RANK + 1).map(|&n| n as i64).collect_vec())
            }
            None => node.attribute(name).map(|list| list.ints.clone()),
        };
        match list.as_ref().is_some_and(|list| list.len() > MAX_RANK) {
            true => Err(refuse(node, say!("onnx.many-axes", limit = MAX_RANK))),
            false => Ok(list),
        }
    }

    /// The shape that `Flatten`, `Reshape`, `Squeeze` or `Unsqueeze` makes of `dims`.
    pub(super) fn reshaped(&mut self, node: &Node, dims: &[usize]) -> Result<Vec<usize>> {
        let numbers = self.wholes(node, 1, "axes")?;
        let joined = |dims| usize::try_from(size(dims)?).ok();
        let new = match node.op_type.as_str() {
            "Flatten" => axis(node.int("axis", 1), dims.len())
                .and_then(|axis| dims.split_at_checked(axis))
                .and_then(|(before, after)| Some(vec![joined(before)?, joined(after)?])),
            "Reshape" => {
                numbers.and_then(|wanted| reshape(dims, &wanted, node.int("allowzero", 0)))
            }
            "Squeeze" => {
                let named = |at| numbers.iter().flatten().any(|&n| axis(n, dims.len()) == Some(at));
                let goes = |at: usize| if numbers.is_some() { named(at) } else { dims[at] == 1 };
                Some((0..dims.len()).filter(|&at| !goes(at)).map(|at| dims[at]).collect())
            }
            _ => numbers.and_then(|axes| {
                let (rank, mut old) = (dims.len() + axes.len(), dims.iter().copied());
                let is_new = |at| axes.iter().any(|&n| axis(n, rank) == Some(at));
                (0..rank).map(|at| if is_new(at) { Some(1) } else { old.next() }).collect()
            }),
        };
        new.filter(|new| new.len() <= MAX_RANK && size(new).is_some() && size(new) == size(dims))
            .ok_or_else(|| refuse(node, say!("onnx.unfilled-shape")))
    }

    /// What a `Transpose`, `Slice`, `Gather`, `ArrayFeatureExtractor` or `Expand` picks from a constant.
    pub(super) fn picked(&mut self, node: &Node, source: &Tensor) -> Result<Rc<Tensor>> {
        let missing = || refuse(node, say!("onnx.missing-entry"));
        let Tensor { name, dims, values } = source;
        let strides = strides(dims);
        let pick = |places: Vec<usize>| places.into_iter().map(|place| values[place]).collect();
        match node.op_type.as_str() {
            "Transpose" => {
                let axes = permutation(node, dims.len()).ok_or_else(missing)?;
                let new = axes.iter().map(|&axis| dims[axis]).collect_vec();
                self.made(name, &new, || Ok(pick(places(&new, |at, i| i * strides[axes[at]]))))
            }
            "Slice" => {
                let runs = self.runs(node, dims)?.ok_or_else(missing)?;
                let new = runs.iter().map(|run| run.length).collect_vec();
                let index = |at: usize, i| (runs[at].start + runs[at].step * i as i64) as usize;
                self.made(name, &new, || Ok(pick(places(&new, |at, i| index(at, i) * strides[at]))))
            }
            operator @ ("Gather" | "ArrayFeatureExtractor") => {
                let is_gather = operator == "Gather";
                let along = if is_gather { node.int("axis", 0) } else { -1 };
                let along = axis(along, dims.len()).filter(|&at| at < dims.len());
                let (along, indices) = (along.ok_or_else(missing)?, self.constant(node, 1)?);
                let inner = if is_gather { &indices.dims[..] } else { &[indices.values.len()] };
                let new = [&dims[..along], inner, &dims[along + 1..]].concat();
                self.made(name, &new, || {
                    let index = |&i: &f64| axis(i as i64, dims[along]).filter(|&i| i < dims[along]);
                    let indices: Option<Vec<_>> = indices.values.iter().map(index).collect();
                    let indices = indices.ok_or_else(missing)?;
                    let flat = [&dims[..along], &[indices.len()], &dims[along + 1..]].concat();
                    let index = |at, i: usize| if at == along { indices[i] } else { i };
                    Ok(pick(places(&flat, |at, i| index(at, i) * strides[at])))
                })
            }
            _ => {
                let new = common(dims, &self.sizes(node, 1)?);
                self.made(name, &new, || broadcast(dims, &new).map(pick).ok_or_else(missing))
            }
        }
    }

    /// A node's input that is a shape.
    pub(super) fn sizes(&mut self, node: &Node, at: usize) -> Result<Vec<usize>> {
        let sizes = self.wholes(node, at, "shape")?;
        let sizes = sizes.and_then(|list| list.into_iter().map(|n| n.try_into().ok()).collect());
        sizes.ok_or_else(|| refuse(node, say!("onnx.bad-shape")))
    }

    fn runs(&mut self, node: &Node, dims: &[usize]) -> Result<Option<Vec<Run>>> {
        let starts = self.wholes(node, 1, "starts")?.unwrap_or_default();
        let ends = self.wholes(node, 2, "ends")?.unwrap_or_default();
        let axes = self.wholes(node, 3, "axes")?.unwrap_or((0..starts.len() as i64).collect());
        let steps = self.wholes(node, 4, "steps")?.unwrap_or(vec![1; starts.len()]);
        let whole = dims.iter().map(|&length| Run { start: 0, step: 1, length }).collect_vec();
        Ok(starts.iter().enumerate().try_fold(whole, |mut runs, (i, &start)| {
            let at = axis(*axes.get(i)?, dims.len())?;
            runs[at] = Run::new(*dims.get(at)?, start, *ends.get(i)?, *steps.get(i)?)?;
            Some(runs)
        }))
    }

    /// `Concat` of constants, of which `first` is the first.
    pub(super) fn joined(&mut self, node: &Node, first: &Tensor) -> Result<Rc<Tensor>> {
        let misfit = || refuse(node, say!("onnx.constants-differ"));
        let rank = first.dims.len();
        let along = axis(node.int("axis", 0), rank).filter(|&at| at < rank).ok_or_else(misfit)?;
        let parts: Vec<_> =
            (0..node.input.len()).map(|at| self.constant(node, at)).try_collect()?;
        let fits = |dims: &[usize]| {
            dims.len() == rank && (0..rank).all(|at| at == along || dims[at] == first.dims[at])
        };
        if !parts.iter().all(|part| fits(&part.dims)) {
            return Err(misfit());
        }
        let mut dims = first.dims.clone();
        dims[along] = parts.iter().map(|part| part.dims[along]).fold(0, usize::saturating_add);
        self.made(&first.name, &dims, || {
            let rows: usize = dims[..along].iter().product();
            let parts = parts.iter().filter(|part| !part.values.is_empty()).collect_vec();
            let pieces = (0..rows).cartesian_product(parts).flat_map(|(row, part)| {
                let length = part.values.len() / rows;
                &part.values[row * length..][..length]
            });
            Ok(pieces.copied().collect())
        })
    }
}

/// In `wanted`, 0 keeps a dimension unless zeros are allowed, and −1 takes what is left.
fn reshape(dims: &[usize], wanted: &[i64], allow_zero: i64) -> Option<Vec<usize>> {
    let new = wanted.iter().enumerate().map(|(at, &dim)| match dim {
        -1 => Some(1),
        0 if allow_zero == 0 => dims.get(at).copied(),
        _ => usize::try_from(dim).ok(),
    });
    let mut new: Vec<_> = new.collect::<Option<_>>()?;
    if let Some(at) = wanted.iter().position(|&dim| dim == -1) {
        new[at] = size(dims)?.checked_div(size(&new)?)?.try_into().ok()?;
    }
    Some(new)
}
