//! Picks, among random victims, one that is worth looking at.

use crate::math::polygon::{self, Window};
use crate::network::regions::regions;
use crate::network::{Network, Shape};

const TRIES: u32 = 48;
/// A curve takes longer to draw.
const SMOOTH_TRIES: u32 = 16;
/// Larger victims all have something to show, and are slow to cut.
const MOST_NEURONS: usize = 24;
const VIEW: Window = [-3.5, -3.5, 3.5, 3.5];

/// Of the seeds from `first` on, the one whose victim has the most boundary to show. What a seed
/// generates stays as it is.
pub(crate) fn striking_seed(shape: &Shape, first: u32) -> u32 {
    if shape.inputs() != 2 || shape.neurons() > MOST_NEURONS {
        return first;
    }
    let seeds = (0..if shape.is_smooth() { SMOOTH_TRIES } else { TRIES })
        .map(|step| first.wrapping_add(step));
    let rated = seeds.map(|seed| (interest(&Network::random(shape, seed.into())), seed));
    rated.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(first, |best| best.1)
}

/// The length of the boundary in view, times how evenly it runs in all directions: 0 for one
/// straight line, and most for a closed shape.
fn interest(network: &Network) -> f64 {
    let boundary = regions(network, VIEW).map_or(Vec::new(), |regions| regions.boundary);
    let (mut length, mut along, mut across) = (0.0, 0.0, 0.0);
    for edge @ [p, q] in boundary {
        let (size, [dx, dy]) = (polygon::length(edge), [q[0] - p[0], q[1] - p[1]]);
        // Angles are doubled, so that opposite directions add up.
        (along, across) = (along + (dx * dx - dy * dy) / size, across + 2.0 * dx * dy / size);
        length += size;
    }
    length - libm::hypot(along, across)
}
