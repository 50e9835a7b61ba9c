//! The picture of a two-input network: labelled polygons, boundary and neuron lines. It is exact,
//! unless the network is smooth.

use serde::Serialize;

use super::Label;
use super::cells::{Cell, Cutter, Found, RegionsError};
use super::mesh::Mesh;
use crate::math::order::Order;
use crate::math::polygon::{self, Convex, Polygon, Segment, Side, Vertex, Window};
use crate::network::Network;

/// A smooth boundary is followed in so many steps across the window, a few pixels each. The lines
/// of later neurons matter less, and cost more.
const STEPS: usize = 128;
const LINE_STEPS: usize = 32;

/// Everything that a panel draws.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Regions {
    /// Convex polygons that tile the window.
    pub cells: Vec<Cell>,
    /// Where cells of different labels meet.
    pub boundary: Vec<Segment>,
    /// Every hidden neuron in order, even one that does not switch in the window.
    pub neurons: Vec<NeuronLine>,
}

/// Where a neuron switches, or the sum of a smooth one is zero. It is on to the left of each segment. Both numbers count from 0.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct NeuronLine {
    pub layer: usize,
    pub index: usize,
    pub segments: Vec<Segment>,
}

/// The regions of a two-input network in `window`.
pub(crate) fn regions(network: &Network, window: Window) -> Result<Regions, RegionsError> {
    let shape = network.shape();
    let line = |layer, index| NeuronLine { layer, index, segments: Vec::new() };
    let mut neurons: Vec<Vec<_>> = (shape.hidden().iter().enumerate())
        .map(|(layer, &width)| (0..width).map(|index| line(layer, index)).collect())
        .collect();
    let (mut cutter, mut cells) = (Cutter::new(window)?, Vec::new());
    if shape.is_smooth() {
        cells = meshed(&mut mesh(network, window, STEPS)?, &mut cutter, Polygon::window(window))?;
        for (layer, lines) in neurons.iter_mut().enumerate() {
            // The first layer's sums are linear, so one step has them exactly.
            let sums = Network { layers: network.layers[..=layer].to_vec() };
            let mut mesh = mesh(&sums, window, if layer == 0 { 1 } else { LINE_STEPS })?;
            mesh.merges = false;
            mesh.cut(&mut cutter, Polygon::window(window), &mut |_, shape, sums| {
                for (line, sum) in lines.iter_mut().zip(sums) {
                    line.segments.extend(shape.zero_segment(sum));
                }
                Ok(())
            })?;
        }
    } else {
        cutter.linear_cells(network, Polygon::window(window), &mut |cutter, found| {
            match found {
                Found::Linear(polygon, outputs) => {
                    cells.extend(cutter.label(polygon, outputs, None)?)
                }
                Found::Neuron { layer, index, shape, value } => {
                    neurons[layer][index].segments.extend(shape.zero_segment(&value));
                }
            }
            Ok(())
        })?;
    }
    let boundary = boundary(&cells, speck(window));
    Ok(Regions { cells, boundary, neurons: neurons.into_iter().flatten().collect() })
}

/// Convex polygons that cover where two networks give different labels, without the slivers that
/// rounding alone makes.
pub(crate) fn disagreement(
    a: &Network,
    b: &Network,
    window: Window,
) -> Result<Vec<Vec<Vertex>>, RegionsError> {
    let (mut cutter, mut differing) = (Cutter::new(window)?, Vec::new());
    let mesh_of = |network| Some(network).filter(|it: &&Network| it.shape().is_smooth());
    let [ours, theirs] = [a, b].map(|it| mesh_of(it).map(|it| mesh(it, window, STEPS)).transpose());
    let mut meshes = [ours?, theirs?];
    let is_exact = meshes.iter().all(Option::is_none);
    let mut cells = |side: usize, shape| match &mut meshes[side] {
        Some(mesh) => meshed(mesh, &mut cutter, shape),
        None => cutter.cells([a, b][side], shape),
    };
    // Two scores with one boundary are interpolated a little differently.
    let is_real = |part: &Polygon| {
        let share = |axis: usize| part.vertices().map(|corner| corner[axis]).sum::<f64>();
        let middle = [0, 1].map(|axis| share(axis) / part.vertices().len() as f64);
        is_exact || a.label(&middle) != b.label(&middle)
    };
    for Cell { shape, label } in cells(0, Polygon::window(window))? {
        for Cell { shape: part, label: other } in cells(1, shape)? {
            if other != label && part.area() > speck(window) * part.perimeter() && is_real(&part) {
                differing.push(part.vertices().collect());
            }
        }
    }
    Ok(differing)
}

fn mesh(network: &Network, window: Window, steps: usize) -> Result<Mesh<'_, 2>, RegionsError> {
    match (network.layers[0].inputs(), window) {
        (2, [left, bottom, right, top]) => {
            Ok(Mesh::new(network, [[left, bottom], [right, top]], steps))
        }
        (inputs, _) => Err(RegionsError::Inputs(inputs)),
    }
}

/// The cells of a smooth network in `polygon`.
fn meshed(
    mesh: &mut Mesh<2>,
    cutter: &mut Cutter,
    polygon: Polygon,
) -> Result<Vec<Cell>, RegionsError> {
    let mut cells = Vec::new();
    mesh.cut(cutter, polygon, &mut |cutter, polygon, outputs| {
        cells.extend(cutter.label(polygon, outputs, None)?);
        Ok(())
    })?;
    Ok(cells)
}

/// A length far below a pixel, or at the rounding of coordinates if that is more.
fn speck(window: Window) -> f64 {
    let size = (window[2] - window[0]).min(window[3] - window[1]);
    let extent = window.iter().fold(0.0, |extent: f64, side| extent.max(side.abs()));
    (1e-10 * size).max(4.0 * f64::EPSILON * extent)
}

/// Compares the labels on the two sides of every cut. Unlike solving f = 0 in each cell, this also
/// finds a boundary that runs along a neuron's line, and skips a zero that f only touches.
fn boundary(cells: &[Cell], speck: f64) -> Vec<Segment> {
    let mut edges: Vec<(Side, Segment, Label)> = Vec::new();
    for Cell { shape, label } in cells {
        edges.extend(shape.edges().filter_map(|(edge, side)| Some((side?, edge, *label))));
    }
    edges.order_by_key(|edge| edge.0);
    let mut segments = Vec::new();
    for cut in edges.chunk_by_mut(|a, b| a.0.cut == b.0.cut) {
        if cut.iter().all(|edge| edge.2 == cut[0].2) {
            continue;
        }
        let span = |axis: usize| cut.iter().map(|(_, [p, q], _)| (q[axis] - p[axis]).abs()).sum();
        let spans: [f64; 2] = [span(0), span(1)];
        let axis = usize::from(spans[1] > spans[0]);
        let order = |p: &Vertex, q: &Vertex| p[axis].total_cmp(&q[axis]);
        cut.iter_mut().for_each(|edge| edge.1.order_by(order));
        cut.order_by(|a, b| a.0.cmp(&b.0).then(order(&a.1[0], &b.1[0])));
        let (mut left, mut right) = cut.split_at(cut.partition_point(|edge| !edge.0.positive));
        while let (Some((_, a, one)), Some((_, b, other))) = (left.first(), right.first()) {
            let start = std::cmp::max_by(a[0], b[0], order);
            let end = std::cmp::min_by(a[1], b[1], order);
            if one != other && start[axis] < end[axis] && polygon::length([start, end]) > speck {
                segments.push([start, end]);
            }
            if a[1][axis] < b[1][axis] { left = &left[1..] } else { right = &right[1..] }
        }
    }
    segments
}
