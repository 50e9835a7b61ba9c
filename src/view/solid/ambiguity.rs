//! What labels leave open: the networks near a two-input one that have its very boundary.
//!
//! Each edge of the boundary gives two equations in the parameters: under that edge's activation
//! pattern, the margin is zero at both ends. More rows take out what changes no function. The null
//! space of all those rows is what is left open, locally. This needs the network alone.

use nalgebra::{DMatrix, DVector, Vector3};
use serde::Serialize;

use crate::math::linalg::{self, Span};
use crate::math::polygon::{Segment, Window};
use crate::network::labels::{margin_terms, rival};
use crate::network::regions;
use crate::network::{Label, Layer, Network};

/// Each step solves a system of this size several times.
pub(crate) const MOST_PARAMETERS: usize = 100;
/// As far as the walk traces a boundary.
const REACH: Window = [-1e3, -1e3, 1e3, 1e3];
/// Rows are independent, and a line moves, by more than this. Parameters are about 1 in size.
const NEGLIGIBLE: f64 = 1e-7;
/// Edges are met up to rounding.
const MET: f64 = 1e-12;
const CORRECTIONS: usize = 6;
/// A slide takes up to this many steps either way. A step that changes a label is halved and tried
/// again, down to the shortest.
const STEPS: usize = 14;
const LONGEST_STEP: f64 = 0.08;
const SHORTEST_STEP: f64 = 1e-4;
/// The ends of a shorter path would look the same, so it is not offered.
const VISIBLE: f64 = 0.1;

/// The networks that labels cannot tell from a given one.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Ambiguity {
    /// How many independent ways there are to change it.
    pub directions: usize,
    /// For each first-layer neuron, lines `[a, b, c]` that it can take, in order. One if it is pinned.
    pub swings: Vec<Vec<[f64; 3]>>,
    /// A path of networks with the same labelled cells, on which the given one is number `home`.
    pub stops: Vec<Network>,
    pub home: usize,
}

/// An edge, which must stay where it is.
struct Edge {
    ends: [Vector3<f64>; 2],
    labels: (Label, Label),
    /// 1 for each hidden neuron that is on along it, and else 0.
    pattern: Vec<DVector<f64>>,
}

/// None for a network that is too large, or has no boundary.
pub(crate) fn ambiguity(network: &Network) -> Option<Ambiguity> {
    let shape = network.shape();
    if shape.inputs() != 2 || shape.parameters() > MOST_PARAMETERS {
        return None;
    }
    let home = normalised(network);
    let boundary = regions::regions(&home, REACH).ok()?.boundary;
    let edges: Vec<Edge> = boundary.iter().map(|segment| edge(&home, segment)).collect();
    let slider = (!edges.is_empty()).then_some(Slider { home: &home, edges })?;
    let (fixed, size) = (slider.system(&home).0, shape.parameters());
    let free = |index| fixed.rest(&linalg::axis(size, index));
    let freest = |indices: &mut dyn Iterator<Item = usize>| {
        let best = indices.map(free).max_by(|a, b| a.norm().total_cmp(&b.norm()));
        best.and_then(|direction| direction.try_normalize(NEGLIGIBLE))
    };
    let rows = if shape.hidden().is_empty() { 0 } else { shape.widths()[1] };
    let mut paths: Vec<_> =
        (0..rows).map(|row| slider.path(freest(&mut (3 * row..3 * row + 3)))).collect();
    let swing = |(row, path): (usize, &(Vec<Network>, usize))| {
        path.0
            .iter()
            .map(|stop| parameters(stop).fixed_rows::<3>(3 * row).into_owned().into())
            .collect()
    };
    let swings = paths.iter().enumerate().map(swing).collect();
    paths.push(slider.path(freest(&mut (3 * rows..size))));
    let length =
        |stops: &[Network]| (parameters(&stops[0]) - parameters(&stops[stops.len() - 1])).norm();
    let longest = paths.into_iter().max_by(|a, b| length(&a.0).total_cmp(&length(&b.0)));
    let (stops, home) =
        longest.filter(|(stops, _)| length(stops) > VISIBLE).unwrap_or((vec![home.clone()], 0));
    Some(Ambiguity { directions: size - fixed.len(), swings, stops, home })
}

struct Slider<'a> {
    home: &'a Network,
    edges: Vec<Edge>,
}

impl Slider<'_> {
    /// The networks along a direction and against it, and where home is among them.
    fn path(&self, direction: Option<DVector<f64>>) -> (Vec<Network>, usize) {
        let slide =
            |sign: f64| direction.as_ref().map_or(Vec::new(), |along| self.slide(along * sign));
        let before = slide(-1.0);
        let home = before.len();
        (before.into_iter().rev().chain([self.home.clone()]).chain(slide(1.0)).collect(), home)
    }

    fn slide(&self, mut direction: DVector<f64>) -> Vec<Network> {
        let (mut stops, mut step) = (Vec::<Network>::new(), LONGEST_STEP);
        while stops.len() < STEPS && step >= SHORTEST_STEP {
            let last = stops.last().unwrap_or(self.home);
            let Some(along) = self.system(last).0.rest(&direction).try_normalize(NEGLIGIBLE) else {
                break;
            };
            // Patterns alone would not do: the score can pass through zero and swap both labels.
            let is_alike = |next: &Network| {
                regions::disagreement(self.home, next, REACH).is_ok_and(|parts| parts.is_empty())
            };
            match self.corrected(moved(last, &(&along * step))).filter(is_alike) {
                Some(next) => stops.push(next),
                None => step /= 2.0,
            }
            direction = along;
        }
        stops
    }

    /// Gauss–Newton, by the shortest steps that put the edges back.
    fn corrected(&self, mut network: Network) -> Option<Network> {
        for _ in 0..CORRECTIONS {
            let (_, rows, misses) = self.system(&network);
            if misses.amax() < MET {
                return Some(network);
            }
            let inverse = linalg::right_inverse(&DMatrix::from_columns(&rows).transpose())?;
            network = moved(&network, &-(inverse * misses));
        }
        None
    }

    /// The span of what a change must leave alone, independent rows for it, and how far each is off.
    fn system(&self, network: &Network) -> (Span, Vec<DVector<f64>>, DVector<f64>) {
        let ends =
            self.edges.iter().flat_map(|edge| edge.ends.map(|end| margin(network, edge, &end)));
        let (misses, rows): (Vec<_>, Vec<_>) =
            ends.chain(gauge(network).map(|row| (0.0, row))).unzip();
        let (span, picked) = Span::pivoted(&rows, rows[0].len(), |_| NEGLIGIBLE);
        let misses = DVector::from_iterator(picked.len(), picked.iter().map(|&row| misses[row]));
        (span, picked.iter().map(|&row| rows[row].clone()).collect(), misses)
    }
}

fn edge(network: &Network, [from, to]: &Segment) -> Edge {
    let middle = [0, 1].map(|axis| (from[axis] + to[axis]) / 2.0);
    let mut values = network.preactivations(&DVector::from_column_slice(&middle));
    values.truncate(network.layers.len() - 1);
    let label = network.label(&middle);
    Edge {
        ends: [from, to].map(|&[x, y]| Vector3::new(x, y, 1.0).normalize()),
        labels: (label, rival(&network.outputs(&middle), label).0),
        pattern: values.iter().map(|layer| layer.map(|value| f64::from(value > 0.0))).collect(),
    }
}

/// The margin at one end of an edge, under its pattern, and its gradient in the parameters.
fn margin(network: &Network, edge: &Edge, end: &Vector3<f64>) -> (f64, DVector<f64>) {
    let mut inputs = vec![DVector::from_column_slice(&[end.x, end.y])];
    for (depth, layer) in network.layers.iter().enumerate() {
        let values = &layer.weight * &inputs[depth] + &layer.bias * end.z;
        inputs.push(edge.pattern.get(depth).map_or(values.clone(), |on| values.component_mul(on)));
    }
    let outputs = &inputs[network.layers.len()];
    let mut effect = DVector::zeros(outputs.len());
    margin_terms(outputs.len(), edge.labels)
        .iter()
        .for_each(|&(row, factor)| effect[row] += factor);
    let (margin, mut gradient) = (effect.dot(outputs), network.clone());
    for (depth, layer) in network.layers.iter().enumerate().rev() {
        if let Some(on) = edge.pattern.get(depth) {
            effect.component_mul_assign(on);
        }
        let weight = &effect * inputs[depth].transpose();
        gradient.layers[depth] = Layer { weight, bias: &effect * end.z };
        effect = layer.weight.tr_mul(&effect);
    }
    (margin, parameters(&gradient))
}

/// Rows that forbid scaling a neuron or the output, and adding one term to every class.
fn gauge(network: &Network) -> impl Iterator<Item = DVector<f64>> {
    let (all, mut start, mut rows) = (parameters(network), 0, Vec::new());
    let only = |part: std::ops::Range<usize>| {
        DVector::from_fn(all.len(), |index, _| all[index] * f64::from(part.contains(&index)))
    };
    let (last, hidden) = network.layers.split_last().expect("a network has a layer");
    for width in hidden.iter().flat_map(|layer| vec![layer.inputs() + 1; layer.outputs()]) {
        rows.push(only(start..start + width));
        start += width;
    }
    rows.push(only(start..all.len()));
    let width = last.inputs() + 1;
    for column in (0..width).filter(|_| last.outputs() > 1) {
        let is_in = |index: usize| index >= start && (index - start) % width == column;
        rows.push(DVector::from_fn(all.len(), |index, _| f64::from(is_in(index))));
    }
    rows.into_iter()
}

/// Layer by layer and neuron by neuron: its weights, and then its bias.
fn parameters(network: &Network) -> DVector<f64> {
    let rows = network.layers.iter().flat_map(|layer| layer.rows().into_iter().zip(layer.bias()));
    rows.flat_map(|(weights, &bias)| weights.into_iter().chain([bias])).collect::<Vec<_>>().into()
}

fn moved(network: &Network, change: &DVector<f64>) -> Network {
    let (mut network, mut changes) = (network.clone(), change.iter());
    for Layer { weight, bias } in &mut network.layers {
        for (mut weights, bias) in weight.row_iter_mut().zip(bias.iter_mut()) {
            weights.iter_mut().chain([bias]).zip(&mut changes).for_each(|(to, by)| *to += by);
        }
    }
    network
}

/// The same labels, with each neuron and the output layer of length 1, so that one step suits all.
fn normalised(network: &Network) -> Network {
    let (mut layers, or_one) =
        (network.layers.clone(), |size: f64| if size > 0.0 { size } else { 1.0 });
    let last = layers.len() - 1;
    for depth in 0..last {
        for row in 0..layers[depth].outputs() {
            let Layer { weight, bias } = &mut layers[depth];
            let size = or_one(libm::hypot(weight.row(row).norm(), bias[row]));
            weight.row_mut(row).unscale_mut(size);
            bias[row] /= size;
            layers[depth + 1].weight.column_mut(row).scale_mut(size);
        }
    }
    let Layer { weight, bias } = &mut layers[last];
    if weight.nrows() > 1 {
        weight.column_iter_mut().for_each(|mut column| column.add_scalar_mut(-column.mean()));
        bias.add_scalar_mut(-bias.mean());
    }
    let size = or_one(libm::hypot(weight.norm(), bias.norm()));
    weight.unscale_mut(size);
    bias.unscale_mut(size);
    Network { layers }
}
