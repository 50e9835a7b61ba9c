//! Labels fix no scale for the score, so a landscape gets the one that shows it best.

use super::tree::{Face, Tree, face, level};
use crate::math::polygon::{Affine, Convex, Polygon, Side};

/// The highest land, and the deepest sea bed that is drawn, as shares of half the square's side.
const HIGHEST: f64 = 0.55;
const DEEPEST: f64 = 0.7;
/// A low island is raised only until the sea bed lies this many times as deep as is drawn.
const STEEPEST: f64 = 4.0;

/// Scales all heights by one factor, which it returns, and leaves out what then lies too deep.
pub(crate) fn fit(tree: &mut Tree, half: f64) -> f64 {
    let (mut top, mut depth) = (0.0f64, 0.0f64);
    tree.for_each_cut(&mut |faces| {
        for [.., z] in faces.iter().flat_map(|face| &face.corners) {
            (top, depth) = (top.max(*z), depth.max(-z));
        }
    });
    let reach = if top > 0.0 { STEEPEST * DEEPEST } else { DEEPEST };
    let scale = half / (top / HIGHEST).max(depth / reach);
    // A score of zero throughout has no scale.
    let scale = if scale.is_finite() { scale } else { 1.0 };
    let bed = level(-DEEPEST * half);
    tree.for_each_cut(&mut |faces| {
        *faces = faces.iter().filter_map(|face| scaled(face, scale, &bed)).collect();
    });
    scale
}

fn scaled(ground: &Face, scale: f64, bed: &Affine<3>) -> Option<Face> {
    let corners = ground.corners.iter().map(|&[x, y, z]| ([x, y, z * scale], None));
    let (mut outline, [a, b, c]) = (Polygon(corners.collect()), ground.normal);
    // Each crease goes through the clipping as the name of its edge.
    for &(edge, neuron) in &ground.creases {
        outline.0[edge].1 = Some(Side { cut: neuron as u32, positive: false });
    }
    let crease = |side: Side| (side != Side::POSITIVE).then_some(side.cut as usize);
    Some(face(
        ground.part,
        &outline.clipped(bed, Side::POSITIVE)?,
        [a * scale, b * scale, c],
        crease,
    ))
}
