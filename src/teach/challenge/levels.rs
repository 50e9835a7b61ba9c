//! The victims of the levels. A sheet of homework names only its seed, so what a seed gives must
//! never change.

use std::f64::consts::TAU;

use nalgebra::{Matrix2, Vector2};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::board::Board;
use crate::math::polygon::{self, Segment, Vertex, Window};
use crate::math::random::{self, Rng, Stream};
use crate::network::Network;
use crate::network::regions;
use crate::text::{Message, say};

/// The board of every level.
pub(crate) const BOARD: Window = [-3.0, -3.0, 3.0, 3.0];
/// Leaves room to measure a slope away from both corners.
const SHORTEST_PIECE: f64 = 1.6;

/// The right half of each outline, from the bottom up. The origin sees all of it.
const DRAWINGS: [(Message, &[Vertex]); 5] = [
    (say!("outline.house"), &[[0.0, -1.6], [1.4, -1.6], [1.4, 0.5], [0.0, 2.0]]),
    (say!("outline.gem"), &[[0.0, -2.0], [2.0, 0.4], [1.1, 1.5], [0.0, 1.5]]),
    (say!("outline.cat"), &[[0.0, -1.6], [1.1, -1.6], [1.9, -0.3], [1.6, 1.9], [0.0, 0.7]]),
    (say!("outline.hourglass"), &[[0.0, -1.8], [1.6, -1.8], [0.5, 0.0], [1.6, 1.8], [0.0, 1.8]]),
    (say!("outline.paper-plane"), &[[0.0, -0.7], [1.8, -1.7], [0.0, 2.1]]),
];

/// What a level hides.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Secret {
    Line,
    TwoNeurons,
    Drawing,
}

/// A level's victim.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Posed {
    pub board: Board,
    /// What a drawing shows.
    pub name: Option<Message>,
}

pub(crate) fn pose(secret: Secret, seed: u32) -> Posed {
    let rng = &mut random::seeded(seed.into(), Stream::Victim);
    let (network, name) = match secret {
        Secret::Line => (line(rng), None),
        Secret::TwoNeurons => (two_neurons(rng), None),
        Secret::Drawing => {
            // By the seed, so that the next seed is another picture.
            let (name, half) = DRAWINGS[seed as usize % DRAWINGS.len()].clone();
            (drawing(half, rng), Some(name))
        }
    };
    Posed { board: Board { victim: network, window: BOARD }, name }
}

/// The boundary of a level's victim, on the board.
pub(super) fn boundary(victim: &Network) -> Vec<Segment> {
    regions::regions(victim, BOARD).expect("a level has two inputs and few regions").boundary
}

fn network(layers: &[&[Vec<f64>]]) -> Network {
    Network::from_rows(layers).expect("a level's layers fit together")
}

fn tenths(value: f64) -> f64 {
    libm::round(value * 10.0) / 10.0 + 0.0
}

/// Weights of about length 1 and a bias, in tenths, which a player can recognise.
fn neuron(angle: f64, rng: &mut Rng) -> Vec<f64> {
    let length = rng.random_range(0.9..1.4);
    let row = [length * libm::cos(angle), length * libm::sin(angle), rng.random_range(-1.0..1.0)];
    row.map(tenths).to_vec()
}

/// Neither level nor steep, so that its slope is a handy number.
fn line(rng: &mut Rng) -> Network {
    loop {
        let row = neuron(rng.random_range(0.0..TAU), rng);
        if row[0].abs() >= 0.3 && row[1].abs() >= 0.6 && row[2] != 0.0 {
            return network(&[&[row]]);
        }
    }
}

/// ReLU(n₁) + ReLU(n₂) − c, with all three pieces of its boundary on the board.
fn two_neurons(rng: &mut Rng) -> Network {
    loop {
        let first = rng.random_range(0.0..TAU);
        let rows = [first, first + rng.random_range(1.3..1.9)].map(|angle| neuron(angle, rng));
        let victim = network(&[&rows, &[vec![1.0, 1.0, -tenths(rng.random_range(1.2..2.4))]]]);
        let pieces = boundary(&victim);
        let is_long = |&piece: &Segment| polygon::length(piece) >= SHORTEST_PIECE;
        let says_yes = |corner: &&Vertex| victim.label(*corner) == 1;
        let yeses = [[2.0, 2.0], [2.0, -2.0], [-2.0, 2.0], [-2.0, -2.0]].iter().filter(says_yes);
        if pieces.len() == 3 && pieces.iter().all(is_long) && yeses.count() >= 2 {
            return victim;
        }
    }
}

/// The first layer folds the plane along the drawing's axis. On the half that is left, the output
/// falls from 1 at the centre to 0 on the outline, and the second layer bends it once at each corner.
fn drawing(half: &[Vertex], rng: &mut Rng) -> Network {
    let (sin, cos) = libm::sincos(rng.random_range(-0.4..0.4));
    let centre = Vector2::from_fn(|_, _| rng.random_range(-0.3..0.3));
    let axis = |[x, y]: Vertex| vec![x, y, -(x * centre.x + y * centre.y)];
    let fold = [[cos, sin], [-cos, -sin], [-sin, cos], [sin, -cos]].map(axis);

    let gradient = |edge: &[Vertex]| {
        let ends = Matrix2::new(edge[0][0], edge[0][1], edge[1][0], edge[1][1]);
        ends.try_inverse().expect("no edge points at the origin") * Vector2::repeat(1.0)
    };
    let gradients: Vec<_> = half.windows(2).map(gradient).collect();
    let mut terms = vec![(gradients[0], -1.0), (-gradients[0], 1.0)];
    for (pair, &[x, y]) in gradients.windows(2).zip(&half[1..]) {
        let beyond = Vector2::new(-y, x).normalize();
        terms.push((beyond, (pair[0] - pair[1]).dot(&beyond)));
    }
    let bends: Vec<_> = terms.iter().map(|(by, _)| vec![by.x, by.x, by.y, -by.y, 0.0]).collect();
    network(&[&fold, &bends, &[terms.iter().map(|term| term.1).chain([1.0]).collect()]])
}
