//! What a player hands in, and how good it is.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::board::Board;
use super::game::Answered;
use super::outline::Sketch;
use crate::math::linalg::length;
use crate::math::polygon::{Vertex, distance};
use crate::network::cells::RegionsError;
use crate::network::regions;
use crate::network::{Label, Network, Shape};
use crate::text::{Message, say};

/// Labels are compared at the centres of a grid with this many squares to a side, or with fewer
/// if those would take more than `WORK` multiplications.
const GRID: usize = 200;
const WORK: usize = 1_000_000_000;
/// An answer this near to a copy's boundary, as a share of the board's width, does not contradict
/// it. The tools leave many that near, and rounding a weight moves the boundary past them.
const TOLERANCE: f64 = 0.005;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(crate) enum HandIn {
    Point { at: Vertex },
    Weights { network: Network },
    Sketch { sketch: Sketch },
}

impl HandIn {
    /// What labels a place on the board. A point does not, nor does a network of other inputs.
    pub fn labeller(&self) -> Result<Box<dyn Fn(Vertex) -> Label + '_>, Ungraded> {
        match self {
            Self::Weights { network } if network.shape().inputs() == 2 => {
                Ok(Box::new(|at| network.label(&at)))
            }
            Self::Sketch { sketch } => Ok(Box::new(|at| sketch.label(at))),
            _ => Err(Ungraded::Kind),
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(crate) enum Goal {
    /// The distance from a point to the boundary is at most `limit`.
    Near { limit: f64 },
    /// No weight is further than `limit` from the victim's, in its order and scale.
    Weights { limit: f64 },
    /// The match is at least `limit`. It is 1 less the copy's mistakes as a share of those that
    /// always giving the commonest label makes.
    Match { limit: f64 },
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Grade {
    pub met: bool,
    /// What the goal limits.
    pub measure: f64,
    /// For a goal of weights: the copy in the victim's order and scale.
    pub rescaled: Option<Network>,
}

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub(crate) enum Ungraded {
    Shape {
        victim: Shape,
        copy: Shape,
    },
    Kind,
    #[error(transparent)]
    Regions(#[from] RegionsError),
}

impl Ungraded {
    pub fn message(&self) -> Message {
        match self {
            Self::Shape { victim, copy } => say!("grade.shape", victim, copy),
            Self::Kind => say!("grade.kind"),
            Self::Regions(error) => error.message(),
        }
    }
}

pub(crate) fn grade(board: &Board, goal: Goal, answer: &HandIn) -> Result<Grade, Ungraded> {
    let victim = &board.victim;
    let (measure, rescaled) = match (goal, answer) {
        (Goal::Near { .. }, HandIn::Point { at }) => {
            let boundary = regions::regions(victim, board.window)?.boundary;
            (boundary.iter().map(|&piece| distance(piece, *at)).fold(f64::MAX, f64::min), None)
        }
        (Goal::Weights { .. }, HandIn::Weights { network }) if victim.layers.len() <= 2 => {
            if victim.shape() != network.shape() {
                return Err(Ungraded::Shape { victim: victim.shape(), copy: network.shape() });
            }
            let (error, rescaled) = rescaled(victim, network);
            (error, Some(rescaled))
        }
        (Goal::Match { .. }, _) => (on_grid(board, answer.labeller()?), None),
        _ => return Err(Ungraded::Kind),
    };
    let met = match goal {
        Goal::Near { limit } | Goal::Weights { limit } => measure <= limit,
        Goal::Match { limit } => measure >= limit,
    };
    Ok(Grade { met, measure, rescaled })
}

/// The indices of the answers that a copy gets wrong. It asks the victim nothing.
pub(crate) fn contradicted(
    board: &Board,
    copy: impl Fn(Vertex) -> Label,
    asked: &[Answered],
) -> Vec<usize> {
    let tolerance = TOLERANCE * board.width();
    let is_wrong = |&Answered { at: [x, y], label, .. }: &Answered| {
        let around = [[0.0, 0.0], [1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]];
        let differs = |[dx, dy]: &Vertex| copy([x + tolerance * dx, y + tolerance * dy]) != label;
        board.holds([x, y]) && around.iter().all(differs)
    };
    asked.iter().positions(is_wrong).collect()
}

fn on_grid(board: &Board, copy: impl Fn(Vertex) -> Label) -> f64 {
    let (mut counts, mut wrong) = (vec![0; board.victim.shape().classes()], 0);
    let side = (WORK / board.victim.shape().parameters()).isqrt().min(GRID);
    for square in (0..side).cartesian_product(0..side) {
        let shares = <[usize; 2]>::from(square).map(|index| (index as f64 + 0.5) / side as f64);
        let at = [0, 1].map(|axis| board.window[axis] + shares[axis] * board.width());
        let label = board.label(at);
        counts[label] += 1;
        wrong += u32::from(copy(at) != label);
    }
    let constant = side * side - counts.into_iter().max().unwrap_or(0);
    (1.0 - f64::from(wrong) / constant.max(1) as f64).max(0.0)
}

/// The same labels as `copy`, from weights as near to the victim's as order and scale allow, and
/// the largest difference that is left. For one output and at most one small hidden layer.
///
/// The audit divides by each neuron's first weight, as the paper does, which would make a level
/// harder whenever that weight is small.
fn rescaled(victim: &Network, copy: &Network) -> (f64, Network) {
    let last = victim.layers.len() - 1;
    let neurons = victim.shape().neurons();
    let in_order = |order: Vec<usize>| {
        let mut ours = copy.clone();
        for (to, &from) in order.iter().enumerate() {
            let (out, wanted) = (copy.layers[1].weight[from], victim.layers[1].weight[to].abs());
            let factor = out.abs() / wanted;
            ours.layers[0].weight.set_row(to, &(copy.layers[0].weight.row(from) * factor));
            ours.layers[0].bias[to] = copy.layers[0].bias[from] * factor;
            ours.layers[1].weight[to] = wanted.copysign(out);
        }
        let size = |network: &Network| length(network.layers[0].weight.iter());
        let factor = size(victim) / size(&ours);
        let mut scaled = ours.clone();
        scaled.layers[0].weight *= factor;
        (0..=last).for_each(|layer| scaled.layers[layer].bias *= factor);
        // Weights of zero, or nearly, have no scale.
        let ours = Network::new(scaled.layers).unwrap_or(ours);
        ((ours.parameters() - victim.parameters()).amax(), ours)
    };
    let orders = (0..neurons).permutations(neurons).map(in_order);
    orders.min_by(|a, b| a.0.total_cmp(&b.0)).expect("even no neurons have one order")
}
