//! Labels fix no scale for the score, so a landscape gets the one that shows it best.

use super::cell::{Linear, Outline, Spot, Wall, clip};
use super::tree::{Face, Tree, face};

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
    let bed = (Linear::new(0.0, 0.0, 1.0, DEEPEST * half), Wall::Other);
    tree.for_each_cut(&mut |faces| {
        *faces = faces.iter().filter_map(|face| scaled(face, scale, &bed)).collect();
    });
    scale
}

fn scaled(ground: &Face, scale: f64, bed: &(Linear, Wall)) -> Option<Face> {
    let corner = |&[x, y, z]: &[f64; 3]| (Spot::new(x, y, z * scale), Wall::Other);
    let mut outline: Outline = ground.corners.iter().map(corner).collect();
    ground.creases.iter().for_each(|&(edge, neuron)| outline[edge].1 = Wall::Neuron(neuron));
    let (outline, [a, b, c]) = (clip(outline, bed), ground.normal);
    let crease = |wall| if let Wall::Neuron(number) = wall { Some(number) } else { None };
    let plane = Linear::new(a * scale, b * scale, c, 0.0);
    (outline.len() > 2).then(|| face(ground.part, &outline, &plane, crease))
}
