//! What labels leave open: the networks near a two-input one that have its very boundary.
//!
//! Each edge of the boundary gives two equations in the parameters: under that edge's activation
//! pattern, the margin is zero at both ends. More rows take out what changes no function. The null
//! space of all those rows is what is left open, locally. This needs the network alone.
//!
//! A stop of the slider is a step in that space, corrected by Gauss–Newton, and is kept only if an
//! exact comparison finds no region with another label.

use itertools::Itertools;
use nalgebra::{DMatrix, DVector};
use serde::Serialize;

use crate::math::descent::{Damping, Problem, descend};
use crate::math::linalg::{self, Span};
use crate::math::polygon::{Segment, Vertex, Window};
use crate::network::labels::rival;
use crate::network::regions;
use crate::network::tangent::Tangent;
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
    ends: Segment,
    labels: (Label, Label),
    /// The values at its middle, which say which neurons are on along it.
    held: Vec<DVector<f64>>,
}

/// None for a network that is too large, or has no boundary.
pub(crate) fn ambiguity(network: &Network) -> Option<Ambiguity> {
    let shape = network.shape();
    if shape.inputs() != 2 || shape.parameters() > MOST_PARAMETERS || !shape.is_relu() {
        return None;
    }
    let home = normalised(network);
    let boundary = regions::regions(&home, REACH).ok()?.boundary;
    let edges: Vec<Edge> = boundary.iter().map(|segment| edge(&home, segment)).collect();
    let slider = (!edges.is_empty()).then_some(Slider { home: &home, edges })?;
    let (fixed, size) = (slider.system(&home).0, shape.parameters());
    let freest = |is_wanted: &dyn Fn(Place) -> bool| {
        let free =
            places(&home).positions(is_wanted).map(|index| fixed.rest(&linalg::axis(size, index)));
        free.max_by(|a, b| a.norm().total_cmp(&b.norm()))?.try_normalize(NEGLIGIBLE)
    };
    let rows = shape.hidden().first().copied().unwrap_or(0);
    let turning = |row| slider.path(freest(&|[depth, own, _]| [depth, own] == [0, row]));
    let mut paths: Vec<_> = (0..rows).map(turning).collect();
    let swing = |(row, (stops, _)): (usize, &(Vec<Network>, usize))| {
        let firsts = stops.iter().map(|stop| &stop.layers[0]);
        firsts
            .map(|first| [first.weight[(row, 0)], first.weight[(row, 1)], first.bias[row]])
            .collect()
    };
    let swings = paths.iter().enumerate().map(swing).collect();
    paths.push(slider.path(freest(&|[depth, ..]| depth > 0 || rows == 0)));
    let length =
        |stops: &[Network]| (stops[0].parameters() - stops[stops.len() - 1].parameters()).norm();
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

    /// The network with the edges put back, if a few steps do that.
    fn corrected(&self, mut network: Network) -> Option<Network> {
        let mut correction =
            Correction { slider: self, rows: Vec::new(), misses: DVector::default() };
        let off = correction.measure(&network);
        let off =
            descend(&mut correction, (&mut network, off), Damping::Fixed(0.0), |_, _, off| {
                off.len() < CORRECTIONS && off[off.len() - 1] >= MET
            });
        (off < MET).then_some(network)
    }

    /// The span of what a change must leave alone, independent rows for it, and how far each is off.
    fn system(&self, network: &Network) -> (Span, Vec<DVector<f64>>, DVector<f64>) {
        let ends =
            self.edges.iter().flat_map(|edge| edge.ends.map(|end| margin(network, edge, end)));
        let (misses, rows): (Vec<_>, Vec<_>) =
            ends.chain(gauge(network).into_iter().map(|row| (0.0, row))).unzip();
        let (span, picked) = Span::pivoted(&rows, rows[0].len(), |_| NEGLIGIBLE);
        let misses = DVector::from_iterator(picked.len(), picked.iter().map(|&row| misses[row]));
        (span, picked.iter().map(|&row| rows[row].clone()).collect(), misses)
    }
}

/// Gauss–Newton by the shortest steps, with the system of the network that was measured last.
struct Correction<'a> {
    slider: &'a Slider<'a>,
    rows: Vec<DVector<f64>>,
    misses: DVector<f64>,
}

impl Correction<'_> {
    fn measure(&mut self, network: &Network) -> f64 {
        (_, self.rows, self.misses) = self.slider.system(network);
        self.misses.amax()
    }
}

impl Problem for Correction<'_> {
    type Guess = Network;

    fn linearise(&mut self, _: &Network) {}

    fn step(&mut self, network: &Network, trial: &mut Network, _: f64) -> Option<f64> {
        let inverse = linalg::right_inverse(&DMatrix::from_columns(&self.rows).transpose())?;
        *trial = moved(network, &-(inverse * &self.misses));
        Some(self.measure(trial))
    }
}

fn edge(network: &Network, &ends @ [from, to]: &Segment) -> Edge {
    let middle = [0, 1].map(|axis| (from[axis] + to[axis]) / 2.0);
    let (label, held) = (network.label(&middle), network.preactivations(&middle.to_vec().into()));
    Edge { ends, labels: (label, rival(&network.outputs(&middle), label).0), held }
}

/// The margin at one end of an edge, on the edge's own piece, and its gradient in the parameters.
/// Both are divided by the end's size, so that near and far ends count alike.
fn margin(network: &Network, edge: &Edge, end: Vertex) -> (f64, DVector<f64>) {
    let end = DVector::from_column_slice(&end);
    let tangent = Tangent::new(&network.layers, &end, Some(&edge.held));
    let (margin, size) = (tangent.margin(edge.labels), end.push(1.0).norm());
    (margin.value / size, tangent.by_parameters(&margin) / size)
}

/// Rows that forbid scaling a neuron or the output, and adding one term to every class.
fn gauge(network: &Network) -> Vec<DVector<f64>> {
    let (all, last) = (network.parameters(), network.layers.len() - 1);
    let mask = |is_in: &dyn Fn(Place) -> bool| {
        DVector::from_iterator(all.len(), places(network).map(|place| f64::from(is_in(place))))
    };
    let mut rows = Vec::new();
    for [depth, row, _] in places(network).filter(|&[depth, _, column]| depth < last && column == 0)
    {
        rows.push(mask(&|place| place[..2] == [depth, row]).component_mul(&all));
    }
    rows.push(mask(&|[depth, ..]| depth == last).component_mul(&all));
    let shared = (0..=network.output().inputs()).filter(|_| network.output().outputs() > 1);
    rows.extend(shared.map(|column| mask(&|[depth, _, own]| [depth, own] == [last, column])));
    rows
}

/// A parameter's layer, row and column. The biases are a last column.
type Place = [usize; 3];

/// In the order of [`Network::parameters`].
fn places(network: &Network) -> impl Iterator<Item = Place> {
    network.layers.iter().enumerate().flat_map(|(depth, layer)| {
        let entries = (0..=layer.inputs()).cartesian_product(0..layer.outputs());
        entries.map(move |(column, row)| [depth, row, column])
    })
}

fn moved(network: &Network, change: &DVector<f64>) -> Network {
    let mut network = network.clone();
    network.parameters_mut().zip(change).for_each(|(value, change)| *value += change);
    network
}

/// The same labels, with each neuron and the output layer of length 1, so that one step suits all.
fn normalised(network: &Network) -> Network {
    let (mut network, or_one) = (network.clone(), |size: f64| if size > 0.0 { size } else { 1.0 });
    for depth in 0..network.layers.len() - 1 {
        let Layer { weight, bias, .. } = &network.layers[depth];
        let size = |row, _| or_one(libm::hypot(weight.row(row).norm(), bias[row]));
        network.rescale(depth, &DVector::from_fn(bias.len(), size));
    }
    let Layer { weight, bias, .. } = network.output_mut();
    if weight.nrows() > 1 {
        weight.column_iter_mut().for_each(|mut column| column.add_scalar_mut(-column.mean()));
        bias.add_scalar_mut(-bias.mean());
    }
    let size = or_one(libm::hypot(weight.norm(), bias.norm()));
    weight.unscale_mut(size);
    bias.unscale_mut(size);
    network
}
