use nalgebra::DVector;
use rand::RngExt;

use super::cells::{Cutter, RegionsError};
use super::fixtures::{activated, balanced, gaussian, network};
use super::regions::{Regions, disagreement, regions};
use crate::math::polygon::{Convex, Polygon, Segment, Vertex, Window, area, length, square};
use crate::math::random::{self, Stream};
use crate::network::{Activation, Layer, Network};
use crate::view::Picture;

const VIEW: Window = [-4.0, -4.0, 4.0, 4.0];

fn turn(p: Vertex, q: Vertex, r: Vertex) -> f64 {
    (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])
}

fn contains(polygon: &[Vertex], point: Vertex) -> bool {
    (0..polygon.len()).all(|i| turn(polygon[i], polygon[(i + 1) % polygon.len()], point) >= 0.0)
}

fn crossings(segments: &[Segment], [a, b]: Segment) -> usize {
    let parts = |p, q, r, s| (turn(p, q, r) > 0.0) != (turn(p, q, s) > 0.0);
    segments.iter().filter(|&&[p, q]| parts(p, q, a, b) && parts(a, b, p, q)).count()
}

fn total(segments: &[Segment]) -> f64 {
    segments.iter().map(|&segment| length(segment)).sum()
}

fn points(window: Window, count: usize) -> Vec<Vertex> {
    let mut rng = random::seeded(5, Stream::Audit);
    (0..count).map(|_| [0, 1].map(|i| rng.random_range(window[i]..window[i + 2]))).collect()
}

/// Holds the picture against the forward pass: the cells tile the window with the true labels, and
/// a path crosses the boundary an odd number of times just when its ends differ.
fn checked(network: &Network, window: Window) -> Regions {
    let found = regions(network, window).unwrap();
    let covered: f64 = found.cells.iter().map(|cell| cell.shape.area()).sum();
    let whole = (window[2] - window[0]) * (window[3] - window[1]);
    assert!((covered / whole - 1.0).abs() < 1e-5, "cells cover {covered} of {whole}");
    for pair in points(window, 100).windows(2) {
        let cell = found
            .cells
            .iter()
            .find(|cell| contains(&Vec::from_iter(cell.shape.vertices()), pair[0]))
            .unwrap();
        assert_eq!(cell.label, network.label(&pair[0]), "at {:?}", pair[0]);
        let crossed = crossings(&found.boundary, [pair[0], pair[1]]);
        let differ = network.label(&pair[0]) != network.label(&pair[1]);
        match network.shape().classes() {
            2 => assert_eq!(crossed % 2 == 1, differ, "along {pair:?}"),
            _ => assert!(if differ { crossed > 0 } else { crossed != 1 }, "along {pair:?}"),
        }
    }
    found
}

#[test]
fn cells_boundary_and_neuron_lines_match_the_forward_pass() {
    for shape in ["2-1", "2-3", "2-2-1", "2-8-1", "2-4-4-1", "2-6-5-4", "2-16-16-16-1"] {
        for seed in 0..8 {
            let network = balanced(shape, seed);
            let found = checked(&network, VIEW);
            assert_eq!(found.neurons.len(), network.shape().neurons());
            for pair in points(VIEW, 20).windows(2) {
                let [a, b] = [0, 1].map(|end| network.preactivations(&pair[end].to_vec().into()));
                for line in &found.neurons {
                    let on = |values: &[DVector<f64>]| values[line.layer][line.index] > 0.0;
                    let crossed = crossings(&line.segments, [pair[0], pair[1]]);
                    assert_eq!(crossed % 2 == 1, on(&a) != on(&b), "{shape}, seed {seed}");
                }
            }
        }
    }
}

#[test]
fn leaky_layers_are_cut_exactly_and_smooth_ones_only_drawn() {
    for (shape, seed) in itertools::iproduct!(["2-4-1", "2-6-5-4", "2-8-8-8-1"], 0..8) {
        let mut network = activated(shape, Activation::LeakyRelu, seed);
        checked(&network, VIEW);
        network.layers[1] = network.layers[1].clone().with_activation(Activation::Relu);
        checked(&network, VIEW);
    }
    let smooth = activated("2-4-1", Activation::Tanh, 0);
    let exact = Cutter::new(VIEW).unwrap().cells(&smooth, Polygon::window(VIEW));
    assert_eq!(exact.unwrap_err(), RegionsError::Smooth);
    checked(&smooth, VIEW);
}

#[test]
fn reordering_widening_and_rescaling_keep_the_function() {
    for activation in Activation::ALL {
        let network = activated("2-3-1", activation, 1);
        let mut other = network.clone();
        other.layers[0] = network.layers[0].select([2, 0, 1]);
        other.layers[1].weight = network.layers[1].weight.select_columns(&[2, 0, 1]);
        other.resize(0, 4, 1.0);
        other.rescale(0, &DVector::from_vec(vec![2.0, 0.5, 3.0, 1.0]));
        for at in points(VIEW, 20) {
            assert!(
                (network.outputs(&at)[0] - other.outputs(&at)[0]).abs() < 1e-12,
                "{activation}"
            );
        }
        let text = serde_json::to_string(&other).unwrap();
        assert_eq!(serde_json::from_str::<Network>(&text).unwrap(), other);
        assert_eq!(text.contains("activation"), activation != Activation::Relu);
    }
}

#[test]
fn small_whole_weights_make_every_coincidence() {
    for seed in 0..300 {
        let mut network = gaussian(["2-3-1", "2-4-3-1", "2-3-3"][seed % 3], seed as u64);
        for layer in &mut network.layers {
            layer.weight.apply(|weight| *weight = weight.round());
            layer.bias.apply(|bias| *bias = bias.round());
        }
        // Points with few bits keep the forward pass exact, and so its ties.
        let exact = |point: &Vertex| point.map(|value| (value * 1048576.0).round() / 1048576.0);
        let found = regions(&network, VIEW).unwrap();
        for pair in points(VIEW, 60).iter().map(exact).collect::<Vec<_>>().windows(2) {
            let cell = found
                .cells
                .iter()
                .find(|cell| contains(&Vec::from_iter(cell.shape.vertices()), pair[0]))
                .unwrap();
            assert_eq!(cell.label, network.label(&pair[0]), "seed {seed}");
            let crossed = crossings(&found.boundary, [pair[0], pair[1]]);
            let differ = network.label(&pair[0]) != network.label(&pair[1]);
            assert!(if differ { crossed > 0 } else { crossed != 1 }, "seed {seed}");
        }
    }
}

#[test]
fn a_boundary_may_run_along_a_neuron() {
    let twins: &[&[f64]] = &[&[0.3, 0.0, -0.1], &[-0.9, 0.0, 0.3], &[0.0, 0.0, 0.0]];
    let boundary = |output: &[f64]| {
        let found = checked(&network(&[twins, &[output]]), VIEW);
        let lengths: Vec<_> = found.neurons.iter().map(|line| total(&line.segments)).collect();
        assert_eq!(lengths, [8.0, 8.0, 0.0]);
        total(&found.boundary)
    };
    assert_eq!(boundary(&[1.0, 0.0, 1.0, 0.0]), 8.0, "zero on one side");
    assert_eq!(boundary(&[1.0, -1.0, 1.0, 0.0]), 8.0, "a sign change on the line");
    assert_eq!(boundary(&[1.0, 1.0, 1.0, 0.0]), 0.0, "touching zero from above");
    assert_eq!(boundary(&[-1.0, 0.0, 1.0, 0.0]), 0.0, "never positive");
}

#[test]
fn ties_go_to_the_first_class() {
    let classes: &[&[f64]] = &[&[0.0, 0.0, 0.0], &[1.0, 0.0, 0.0], &[1.0, 0.0, 0.0]];
    let found = checked(&network(&[classes]), VIEW);
    assert_eq!(total(&found.boundary), 8.0);
    assert!(found.cells.iter().all(|cell| cell.label < 2));
}

#[test]
fn scale_and_zoom_change_nothing() {
    let network = balanced("2-5-4-1", 1);
    let plain = checked(&network, VIEW);
    for factor in [1e-9, 1e9] {
        let mut scaled = network.clone();
        scaled.layers[0].weight /= factor;
        scaled.layers[2].weight *= factor;
        scaled.layers[2].bias *= factor;
        let found = checked(&scaled, VIEW.map(|side| side * factor));
        assert!((total(&found.boundary) / factor / total(&plain.boundary) - 1.0).abs() < 1e-9);
        let window = Picture::of(&scaled).window;
        assert!((0.5..100.0).contains(&((window[2] - window[0]) / factor)), "{window:?}");
    }
    let corner = plain.boundary.iter().flatten().find(|p| p[0].abs().max(p[1].abs()) < 4.0);
    for half in [1e-3, 1e-6, 1e-9] {
        assert!(total(&checked(&network, square(*corner.unwrap(), half)).boundary) > 1.9 * half);
    }
}

/// A neuron per side of each yes-cell, a steep neuron per cell, and their sum minus ½.
fn stand_in(cells: &[Vec<Vertex>]) -> Network {
    let (mut sides, mut biases, mut owners) = (Vec::new(), Vec::new(), Vec::new());
    for (owner, cell) in cells.iter().enumerate() {
        for (index, &p) in cell.iter().enumerate() {
            let q = cell[(index + 1) % cell.len()];
            let outward = [q[1] - p[1], p[0] - q[0]].map(|value| value / length([p, q]));
            sides.push(outward);
            biases.push(-outward[0] * p[0] - outward[1] * p[1]);
            owners.push(owner);
        }
    }
    let steep = |cell| owners.iter().map(|&owner| -1e9 * f64::from(owner == cell)).collect();
    let steep: Vec<Vec<f64>> = (0..cells.len()).map(steep).collect();
    let ones = vec![1.0; cells.len()];
    let layers =
        [Layer::new(&sides, &biases), Layer::new(&steep, &ones), Layer::new(&[ones], &[-0.5])];
    Network::new(layers.map(Result::unwrap).to_vec()).unwrap()
}

#[test]
fn a_stand_in_of_a_thousand_steep_neurons_is_drawn() {
    let victim = balanced("2-24-24-24-1", 2);
    let found = regions(&victim, square([0.0, 0.0], 5.0)).unwrap();
    let yes = found.cells.iter().filter(|cell| cell.label == 1);
    let wide = stand_in(&yes.map(|cell| cell.shape.vertices().collect()).collect::<Vec<_>>());
    assert!(wide.shape().neurons() > 1000, "{}", wide.shape());
    let drawn = checked(&wide, VIEW);
    assert!(drawn.cells.len() < 30 * wide.shape().neurons(), "{}", drawn.cells.len());
    let differing: f64 = disagreement(&victim, &wide, VIEW).unwrap().iter().map(|p| area(p)).sum();
    assert!(differing < 1e-6, "{differing}");
}

#[test]
fn a_slice_of_a_wide_network_is_drawn() {
    let victim = balanced("784-128-1", 0);
    let picture = Picture::of(&victim);
    assert!(!checked(&picture.network(&victim), picture.window).boundary.is_empty());
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    let refusal = |shape, window| regions(&gaussian(shape, 0), window).unwrap_err();
    assert_eq!(refusal("2-4096-1", VIEW), RegionsError::TooIntricate);
    assert_eq!(refusal("3-2-1", VIEW), RegionsError::Inputs(3));
    for window in [[0.0; 4], [f64::NAN, 0.0, 1.0, 1.0], [0.0, 0.0, f64::INFINITY, 1.0]] {
        assert_eq!(refusal("2-2-1", window), RegionsError::Window);
    }
}

#[test]
fn disagreement_is_where_labels_differ() {
    let (a, b) = (balanced("2-4-3", 1), balanced("2-3-3-3", 2));
    let polygons = disagreement(&a, &b, VIEW).unwrap();
    for point in points(VIEW, 500) {
        let hatched = polygons.iter().any(|polygon| contains(polygon, point));
        assert_eq!(hatched, a.label(&point) != b.label(&point));
    }
    let mut rounded = a.clone();
    rounded.layers[0].weight *= 1.0 + 1e-13;
    assert!(disagreement(&a, &rounded, VIEW).unwrap().is_empty());
}

#[test]
fn a_neuron_is_on_to_the_left_of_its_line() {
    let victim = gaussian("2-5-4-1", 3);
    for line in regions(&victim, VIEW).unwrap().neurons {
        for [p, q] in line.segments {
            let value = |side: f64| {
                let (left, middle) = ([p[1] - q[1], q[0] - p[0]], |i: usize| (p[i] + q[i]) / 2.0);
                let at = DVector::from_fn(2, |i, _| middle(i) + side * left[i]);
                victim.preactivations(&at)[line.layer][line.index]
            };
            assert!(value(1e-6) > 0.0 && value(-1e-6) < 0.0, "{p:?} to {q:?}");
        }
    }
}
