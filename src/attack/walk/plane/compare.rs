//! Between the trace and the fit: the evidence that a trace gives, and where a network misses it.

use itertools::Itertools;
use nalgebra::DVector;

use super::NEAR_REACH;
use super::tiling::{centre, clip};
use super::trace::Trace;
use crate::attack::probe::Tolerance;
use crate::attack::walk::fit::Evidence;
use crate::attack::walk::walker::{Edge, Spot};
use crate::math::order::Order;
use crate::math::polygon::{Affine, Convex, Polygon, Side, square};
use crate::network::cells::{Cell, Cutter, Found};
use crate::network::{Label, Network};

/// Seeds that the fit starts with. Counterexamples add what else it needs.
const SPREAD: usize = 24;
/// Counterexamples added at a time.
const MOST_MISSES: usize = 6;
/// An edge's end belongs to a corner within so many radii of the walker's circle, and sharpening
/// may move the corner by so many.
const AT_CORNER: f64 = 4.0;
const LONGEST_MOVE: f64 = 16.0;
/// Each edge gets a labelled spot on either side, at this share of the fit's unit or of its length.
const BESIDE: f64 = 0.1;
const BESIDE_SHORT: f64 = 0.3;
/// A region is rounding if it is thinner than so many slacks, of which none counts as more than
/// this.
const SLIVER: f64 = 1e3;
const MOST_SLACK: f64 = 1e-5;
/// The fit sees the plane at about this scale round the origin, and further out ever smaller.
const CORE: f64 = 2.0;
/// Vertices beyond this share of the reach are the window's own, and those this near are one.
const INSIDE: f64 = 0.99;
const SAME_VERTEX: f64 = 1e-6;
/// An edge is tested for bluntness in its middle and this share of the way to each end, so many
/// slivers from it. A margin is then asked for at this share of its size or length.
const TOWARDS_END: f64 = 0.9;
const CLOSE: f64 = 4.0;
const ROOM: f64 = 0.01;
/// A flat strip is looked for at so many distances, each a quarter of the last, down to so many
/// slivers.
const STRIP_STEPS: u32 = 7;
const THINNEST_STRIP: f64 = 64.0;

fn vector(spot: Spot) -> DVector<f64> {
    DVector::from_column_slice(spot.as_slice())
}

fn window(reach: f64) -> Polygon {
    Polygon::window(square([0.0, 0.0], reach))
}

/// The traced edges and corners, with each corner moved to where its two edges' lines meet. The
/// walker places it only to within `short`.
fn sharpened(trace: &Trace, short: f64) -> (Vec<Edge>, Vec<Spot>) {
    let (mut edges, mut corners) = (trace.edges.clone(), trace.corners.clone());
    for corner in &mut corners {
        let is_near =
            |spot: Spot, radii| (spot - *corner).norm() < radii * short * (1.0 + corner.amax());
        let touches = |edge: &Edge| is_near(edge.from, AT_CORNER) || is_near(edge.to, AT_CORNER);
        let Some(pair) = trace.edges.iter().positions(touches).collect_array() else { continue };
        let [a, b] = pair.map(|index| trace.edges[index]);
        let [p, q] =
            [a, b].map(|edge| if is_near(edge.from, AT_CORNER) { edge.from } else { edge.to });
        let meeting =
            p + a.direction() * ((q - p).perp(&b.direction()) / a.direction().perp(&b.direction()));
        if is_near(meeting, LONGEST_MOVE) {
            for (index, end) in pair.into_iter().zip([p, q]) {
                let edge = &mut edges[index];
                *if edge.from == end { &mut edge.from } else { &mut edge.to } = meeting;
            }
            *corner = meeting;
        }
    }
    (edges, corners)
}

/// What the trace says within `reach`.
pub(super) fn evidence(trace: &mut Trace, reach: f64, short: f64) -> Evidence {
    let (edges, corners) = sharpened(trace, short);
    // Both reaches share one centre, so that a fit can carry on from one to the other.
    let (near, far): (Vec<_>, Vec<_>) =
        corners.into_iter().map(vector).partition(|corner| corner.amax() < NEAR_REACH);
    let (near, far) = if near.is_empty() { (far, near) } else { (near, far) };
    let mut evidence = Evidence::new(2, &near);
    far.iter().filter(|corner| corner.amax() < reach).for_each(|corner| evidence.corner(corner));
    let edges = edges.iter().filter_map(|edge| clip(edge, &window(reach)));
    let mut spots: Vec<_> =
        trace.seeds.iter().step_by(trace.seeds.len() / SPREAD + 1).map(|seed| seed.0).collect();
    for edge in edges {
        let (from, to) = (vector(edge.from), vector(edge.to));
        evidence.whole_edge(&from, &to, (edge.left, edge.right));
        let (middle, unit) = evidence.between(&from, &to, 0.5);
        let offset = edge.normal() * (BESIDE * unit).min(BESIDE_SHORT * edge.length());
        spots.extend([offset, -offset].map(|offset| Spot::new(middle[0], middle[1]) + offset));
    }
    for spot in spots.into_iter().filter(|spot| spot.amax() < reach) {
        if let Some(label) = trace.tiling.containing(spot).and_then(|tile| tile.label) {
            add(&mut evidence, trace, spot, label);
        }
    }
    evidence
}

pub(super) fn add(evidence: &mut Evidence, trace: &Trace, spot: Spot, label: Label) {
    evidence.label(&vector(spot), label, distance(trace, spot));
}

pub(super) fn distance(trace: &Trace, spot: Spot) -> f64 {
    trace.edges.iter().map(|edge| edge.distance(spot)).fold(f64::MAX, f64::min)
}

/// What an exact comparison with the traced cells found.
pub(super) struct Comparison {
    /// Spots where the network has the wrong label, with the right one, the worst first.
    pub misses: Vec<(Spot, Label)>,
    /// Where the network's neurons meet. Its extremes are there, so a small island would be too.
    pub vertices: Vec<Spot>,
}

/// Compares `network` with the trace within `reach`. None if the network is too intricate for that.
pub(super) fn compare(
    trace: &Trace,
    network: &Network,
    reach: f64,
    tolerance: Tolerance,
) -> Option<Comparison> {
    let slack = SLIVER * tolerance.slack().min(MOST_SLACK);
    // The trace itself is unsure this near a corner.
    let is_at_corner = |spot: Spot| {
        let radius = AT_CORNER * tolerance.short() * (1.0 + spot.amax());
        trace.corners.iter().any(|corner| (corner - spot).norm() < radius)
    };
    let mut cutter = Cutter::new(square([0.0, 0.0], reach)).ok()?;
    let (mut misses, mut vertices) = (Vec::new(), Vec::new());
    for tile in &trace.tiling.tiles {
        let (Some(polygon), Some(label)) = (within(&tile.polygon, reach), tile.label) else {
            continue;
        };
        let cells = cutter.cells(network, polygon).ok()?;
        for Cell { shape: part, .. } in cells.iter().filter(|cell| cell.label != label) {
            // Weighted towards the near vertices, as the fit sees the plane.
            let weight = |vertex: Spot| 1.0 / (CORE + vertex.norm());
            let spots = || part.vertices().map(Spot::from);
            let near =
                spots().map(|v| v * weight(v)).sum::<Spot>() / spots().map(weight).sum::<f64>();
            for spot in [near, centre(part)] {
                let depth = distance(trace, spot) / (1.0 + spot.amax());
                if depth > slack && network.label(spot.as_slice()) != label && !is_at_corner(spot) {
                    misses.push((depth, spot, label));
                    break;
                }
            }
        }
    }
    misses.extend(blunt_spots(trace, network, reach, slack));
    let traced = Polygon::window(trace.tiling.window.map(|end| end.clamp(-reach, reach)));
    let mut collect = |_: &mut Cutter, found: Found<'_>| {
        match found {
            Found::Neuron { shape, value, .. } => {
                vertices.extend(shape.zero_segment(&value).into_iter().flatten());
            }
            Found::Linear(polygon, _) => vertices.extend(polygon.vertices()),
        }
        Ok(())
    };
    cutter.linear_cells(network, traced, &mut collect).ok()?;
    let mut vertices: Vec<Spot> =
        vertices.into_iter().map(Spot::from).filter(|v| v.amax() < INSIDE * reach).collect();
    vertices.order_by(|a, b| a.x.total_cmp(&b.x));
    vertices.dedup_by(|a, b| (*a - *b).amax() < SAME_VERTEX);
    vertices.retain(|&vertex| distance(trace, vertex) > slack.sqrt() * (1.0 + vertex.amax()));
    misses.order_by(|a, b| b.0.total_cmp(&a.0));
    let misses =
        misses.into_iter().take(MOST_MISSES).map(|(_, spot, label)| (spot, label)).collect();
    Some(Comparison { misses, vertices })
}

/// Spots beside edges along which the network is so flat that rounding moves its boundary. The
/// cells cannot show that, and a demand for a margin there cures it.
fn blunt_spots(
    trace: &Trace,
    network: &Network,
    reach: f64,
    slack: f64,
) -> Vec<(f64, Spot, Label)> {
    let mut spots = Vec::new();
    for edge in trace.edges.iter().filter_map(|edge| clip(edge, &window(reach))) {
        let inner = edge.inner_spot();
        for at in [inner.lerp(&edge.from, TOWARDS_END), inner, inner.lerp(&edge.to, TOWARDS_END)] {
            let size = 1.0 + at.amax();
            for (side, label) in [(edge.normal(), edge.left), (-edge.normal(), edge.right)] {
                let room = ROOM * size.min(edge.length());
                let [close, clear] = [CLOSE * slack * size, room].map(|offset| at + side * offset);
                let is_open =
                    room > 2.0 * CLOSE * slack * size && distance(trace, clear) > INSIDE * room;
                if is_open && network.label(close.as_slice()) != label {
                    spots.push((room / size, clear, label));
                    // A neuron that runs beside the edge can keep the flat strip short of that spot.
                    let nearer = (1..=STRIP_STEPS)
                        .map(|step| at + side * (room / f64::from(1 << (2 * step))));
                    let mut wrong = nearer.filter(|spot| network.label(spot.as_slice()) != label);
                    let is_strip = |spot: &Spot| (spot - at).norm() > THINNEST_STRIP * slack * size;
                    spots.extend(
                        wrong.next().filter(is_strip).map(|spot| (room / size, spot, label)),
                    );
                }
            }
        }
    }
    spots
}

/// The part of `polygon` within `reach`.
fn within(polygon: &Polygon, reach: f64) -> Option<Polygon> {
    let inwards = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]];
    inwards.into_iter().try_fold(polygon.clone(), |polygon, slope| {
        polygon.clipped(&Affine { slope, constant: reach, magnitude: reach }, Side::POSITIVE)
    })
}
