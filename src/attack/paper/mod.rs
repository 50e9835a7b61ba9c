//! The attack of Chen et al., "Hard-Label Cryptanalytic Extraction of Neural Network Models".
//! Section numbers in this folder are the paper's.

mod biases;
mod boundary;
mod filter;
mod guess;
mod pieces;
mod solve;
mod span;
mod weights;

use super::event::{Asked, Step};
use super::evidence::{Best, Candidate, check};
use super::halt::Halt;
use super::probe::{Piece, Probe};
use crate::network::{Activation, Shape};
use crate::text::{Message, say};
use boundary::Survey;
pub(crate) use guess::{Checks, needed, pattern_of};
use pieces::Signature;
use solve::Solver;
pub(crate) use {biases::effects, solve::solved_layers};

/// Rounds of steps 1 and 2. Each reaches further out and further in than the last.
const ROUNDS: usize = 10;
/// The search grows like 2^(n²) (appendix B). Past these it could never finish.
const WIDEST_LAYER: usize = 5;
const MOST_NEURONS: usize = 10;
/// With no more pieces than this, the search takes a moment.
const FEW_PIECES: usize = 9;

/// Succeeds once the copy in `best` has passed its check.
pub(super) fn run(probe: &mut Probe, shape: &Shape, best: &mut Best) -> Result<(), Halt> {
    match refusal(shape) {
        None => attack(probe, shape, best),
        Some(halt) => {
            // In the plane steps 1 and 2 cost little, and they show where the attack stops.
            if shape.inputs() <= 2 && shape.outputs() == 1 && premise(shape).is_none() {
                let mut signature = Signature::default();
                let points = Survey::default().collect(probe, 32, &signature)?;
                signature.add(probe, points)?;
                probe.step(Step::Weights);
            }
            Err(halt)
        }
    }
}

/// Whether the attack tries a victim of this shape.
pub(crate) fn takes(shape: &Shape) -> bool {
    refusal(shape).is_none()
}

/// What the attack takes for granted, if a victim of this shape lacks it.
pub(crate) fn premise(shape: &Shape) -> Option<Message> {
    match shape.activations().iter().find(|&&kind| kind != Activation::Relu) {
        _ if shape.is_hidden() => Some(say!("paper-attack.hidden-shape")),
        Some(Activation::LeakyRelu) => Some(say!("paper-attack.leaky")),
        other => other.map(|activation| say!("paper-attack.smooth", activation)),
    }
}

/// Why the attack cannot work on any victim of this shape.
fn refusal(shape: &Shape) -> Option<Halt> {
    let widening = shape.widths()[..shape.widths().len() - 1].windows(2).find(|p| p[1] > p[0]);
    if let Some(lack) = premise(shape) {
        Some(Halt::Stuck(lack))
    } else if shape.outputs() > 1 {
        let outputs = shape.outputs();
        Some(Halt::Stuck(say!("paper-attack.one-output", outputs)))
    } else if let Some(&[before, after]) = widening {
        Some(Halt::Stuck(say!("paper-attack.widening", after, before)))
    } else if shape.neurons() > MOST_NEURONS || shape.hidden().iter().any(|&n| n > WIDEST_LAYER) {
        Some(Halt::TooLarge(say!(
            "paper-attack.too-large",
            widest = WIDEST_LAYER,
            most = MOST_NEURONS,
            shape
        )))
    } else {
        None
    }
}

/// Steps 3 to 5 alone, without events, on a few pieces that were found some other way.
pub(super) fn solve_pieces(
    probe: &mut Probe,
    shape: &Shape,
    pieces: Vec<Piece>,
    labelled: &[Asked],
) -> Option<Candidate> {
    if refusal(shape).is_some() || pieces.len() > FEW_PIECES {
        return None;
    }
    let mut signature = Signature::default();
    for piece in pieces {
        signature.insert(piece);
    }
    probe.quietly(|probe| Solver::new(shape).solve(probe, &signature, labelled)).ok()?
}

fn attack(probe: &mut Probe, shape: &Shape, best: &mut Best) -> Result<(), Halt> {
    let (mut survey, mut signature) = (Survey::default(), Signature::default());
    let mut solver = Solver::new(shape);
    // M = 8·2ⁿ, as in section 7.
    let rays = (8 << shape.neurons()).min(256);
    let mut solved_with = 0;
    for round in 1..=ROUNDS {
        let before = signature.pieces.len();
        let points = survey.collect(probe, rays, &signature)?;
        signature.add(probe, points)?;
        let count = signature.pieces.len();
        let growing = count > before && round < ROUNDS && !signature.is_full();
        if count == solved_with || (growing && solver.is_costly(count)) {
            continue;
        }
        solved_with = count;
        let labelled = survey.clear_labels(&signature, probe.tolerance.slack());
        if let Some(candidate) = solver.solve(probe, &signature, &labelled)?
            && check::examine(probe, candidate, best)?.is_empty()
        {
            return Ok(());
        }
    }
    Err(shortfall(probe, shape, signature.pieces.len(), solver.pieces_needed()))
}

/// Why the rounds ended without a verified network, as far as labels tell.
fn shortfall(probe: &Probe, shape: &Shape, count: usize, needed: usize) -> Halt {
    if probe.answers.counts().count() == 1 {
        Halt::NoBoundary
    } else if count < needed {
        Halt::Stuck(say!("paper-attack.too-few-pieces", needed, shape, count))
    } else {
        Halt::Stuck(say!("paper-attack.no-match", count))
    }
}
