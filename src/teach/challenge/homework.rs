//! A sheet on which two neurons are recovered with a pencil, and its key.

use nalgebra::Vector2;
use serde::Serialize;

use super::levels::{self, Secret};
use super::pieces::{self, Measured, TwoNeurons};
use crate::math::order::Order;
use crate::math::polygon::{Segment, Vertex};
use crate::network::Network;

/// The sheet's coordinates have three decimals.
const UNITS: f64 = 1000.0;

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Homework {
    /// A no and a yes, twice for each piece. All that follows is the key.
    pub brackets: Vec<Segment>,
    /// Their middles.
    pub points: Vec<Vertex>,
    /// The line through each two points.
    pub pieces: Vec<Measured>,
    /// The pieces on which only the first neuron is on, only the second, and both.
    pub roles: [usize; 3],
    pub solution: TwoNeurons,
    /// Each neuron's weights and bias, scaled so that c is the victim's.
    pub rescaled: Vec<[f64; 3]>,
    pub victim: Network,
    pub boundary: Vec<Segment>,
}

pub(crate) fn homework(seed: u32) -> Homework {
    let victim = levels::pose(Secret::TwoNeurons, seed).board.victim;
    let mut boundary = levels::boundary(&victim);
    // So that the piece with both neurons on is not always in the same place.
    boundary.rotate_left(seed as usize % 3);
    let brackets =
        boundary.iter().flat_map(|&piece| [0.2, 0.8].map(|at| bracket(&victim, piece, at)));
    let brackets: Vec<_> = brackets.collect();
    let middle = |[no, yes]: &Segment| [0, 1].map(|axis| no[axis].midpoint(yes[axis]));
    let points: Vec<_> = brackets.iter().map(middle).collect();
    let pieces = [0, 2, 4].map(|first| {
        let [from, to, yes] =
            [points[first], points[first + 1], brackets[first][1]].map(Vector2::from);
        let [from, to] =
            if (to - from).perp(&(yes - from)) > 0.0 { [from, to] } else { [to, from] };
        Measured::along(from.into(), to.into(), [0, 1])
    });
    let mut roles = [0, 1, 2];
    roles.order_by_key(|&piece| {
        let values = victim.layers[0].apply(&pieces[piece].at.to_vec().into());
        values.iter().filter(|&&value| value > 0.0).count()
    });
    let solution = pieces::two_neurons(roles.map(|piece| pieces[piece]));
    let solution = solution.expect("a level's neurons are far from parallel");
    let (hidden, factor) =
        (&solution.network.layers[0], -victim.layers[1].bias[0] / solution.factors[2]);
    let row = |row| [hidden.weight[(row, 0)], hidden.weight[(row, 1)], hidden.bias[row]];
    let rescaled = [0, 1].map(|neuron| row(neuron).map(|value| value * factor)).into();
    Homework {
        brackets,
        points,
        pieces: pieces.into(),
        roles,
        solution,
        rescaled,
        victim,
        boundary,
    }
}

/// A no and a yes across a piece, at about this share of it, where one coordinate is round.
fn bracket(victim: &Network, [from, to]: Segment, share: f64) -> Segment {
    let along = usize::from((to[1] - from[1]).abs() > (to[0] - from[0]).abs());
    let round = libm::round((from[along] + share * (to[along] - from[along])) * 10.0) / 10.0;
    let share = (round - from[along]) / (to[along] - from[along]);
    let across = libm::round((from[1 - along] + share * (to[1 - along] - from[1 - along])) * UNITS);
    let mut ends = [-1.0, 1.0].map(|side| {
        let mut end = [(across + side) / UNITS; 2];
        end[along] = round;
        end
    });
    ends.order_by_key(|end| victim.label(end));
    ends
}
