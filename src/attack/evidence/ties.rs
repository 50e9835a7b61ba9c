//! Inputs that lie exactly on the boundary.
//!
//! With whole-number weights or no biases, the inputs that people try are often ties: XOR's output
//! is exactly zero at (1, 1). A copy that is right to twelve digits still lands on either side of
//! them. So it is moved, by about its own error, to the side on which the victim puts its ties.

use itertools::Itertools;
use nalgebra::DVector;
use rand::RngExt;

use crate::attack::event::Asked;
use crate::attack::geometry::Point;
use crate::attack::probe::sampler::{Inputs, SPARSE_AXES};
use crate::attack::probe::{Probe, size};
use crate::math::random::{self, Rng, Stream};
use crate::network::labels::{rival, scored_by};
use crate::network::{Forward, Network};
use crate::oracle::Spent;

/// Whole-number inputs that are searched for ties, which takes no query, and the multiplications
/// that this may take.
const MOST_DRAWS: usize = 4096;
const WORK: usize = 30_000_000;
/// The victim is asked at so many of those that the copy ties on, and at a few others, since it may
/// tie where the copy has no boundary at all.
const MOST_TIES: usize = 128;
const OTHERS: usize = 24;
/// A copy that passes its tests has its boundary within this share of an input's size.
const NEAR: f64 = 1e-7;
/// Outputs are flat where they tie on a whole region. There a lead is a tie if it is this share of
/// a usual one.
const FLAT: f64 = 1e-10;
/// Larger inputs than were tried have larger errors, so the move is this many times what was seen,
/// as long as that is this many times less than what the tests can notice.
const AMPLE: f64 = 64.0;
const UNNOTICED: f64 = 16.0;

/// An input with the copy's lead there, and how much a step of [`NEAR`] changes that lead.
struct Lead {
    input: Point,
    lead: f64,
    change: f64,
}

/// Moves `network` off its ties. Returns on how many of them it still differs from the victim,
/// as it must where the victim's own rounding picks the label.
pub(super) fn settle(
    probe: &mut Probe,
    network: &mut Network,
    inputs: Inputs,
) -> Result<u64, Spent> {
    let mut copy = probe.restore(network.clone());
    let mut rng = random::fork(&probe.rng, Stream::Ties);
    let count = (WORK / (3 * copy.shape().parameters())).clamp(OTHERS, MOST_DRAWS);
    let drawn = (0..count).map(|index| whole_numbers(probe, &mut rng, inputs, index));
    let drawn =
        drawn.filter(|input| probe.answers_at(input) && inputs.holds(probe.point(input).entries()));
    let bits = |input: &Point| (input.axes.clone(), input.values.map(f64::to_bits).data);
    let drawn: Vec<_> =
        drawn.unique_by(|input| (bits(input).0, Vec::from(bits(input).1))).collect();
    let rows = probe.rows.iter().map(|row| row.at.clone());
    let mut forward = Forward::new(&copy);
    let leads: Vec<_> =
        rows.chain(drawn).map(|input| lead_at(probe, &mut forward, &mut rng, input)).collect();
    let flat = FLAT * leads.iter().map(|each| each.lead).sum::<f64>() / leads.len() as f64;
    let (ties, others): (Vec<_>, Vec<_>) =
        leads.into_iter().enumerate().partition(|(_, each)| each.lead <= each.change.max(flat));

    let known = probe.rows.len();
    for (_, Lead { input, .. }) in others.iter().filter(|(index, _)| *index >= known).take(OTHERS) {
        probe.label_input(input)?;
    }
    let (mut answers, mut needed, mut asked) = (Vec::new(), 0.0f64, 0);
    for (index, Lead { input, lead, change }) in ties {
        let label = match probe.rows.get(index) {
            Some(row) => row.label,
            None if asked == MOST_TIES => break,
            None => probe.label_input(&input).inspect(|_| asked += 1)?,
        };
        let unnoticed = (change / UNNOTICED).max(flat);
        let ample = if lead <= unnoticed { (AMPLE * lead).min(unnoticed) } else { 0.0 };
        let is_wrong = forward.label(input.entries()) != label;
        needed = needed.max(ample).max(if is_wrong { 2.0 * lead + flat / 1e4 } else { 0.0 });
        answers.push(Asked { at: input, label });
    }
    // No move may change the label of an input that is no tie.
    let own =
        |(_, each): (_, Lead)| Asked { label: forward.label(each.input.entries()), at: each.input };
    let kept: Vec<_> = others.into_iter().take(MOST_TIES).map(own).collect();
    // Ties go to the first label, unless the answers say that this victim gives them to the last.
    let before = copy.output().bias.clone();
    let step = DVector::from_fn(before.len(), |output, _| scored_by(output, before.len()) as f64);
    let moves = [-needed, needed, 0.0].map(|length| {
        copy.output_mut().bias = &before + &step * length;
        ([&kept, &answers].map(|all| count_wrong(&copy, all)), length)
    });
    let ([_, wrong], length) =
        moves.into_iter().min_by_key(|&(wrong, _)| wrong).unwrap_or_default();
    network.output_mut().bias += step * length;
    Ok(wrong)
}

/// How many of these answers, at the victim's own inputs, a network of those inputs gets wrong.
pub(in crate::attack) fn count_wrong(network: &Network, answers: &[Asked]) -> u64 {
    let mut forward = Forward::new(network);
    answers.iter().filter(|asked| forward.label(asked.at.entries()) != asked.label).count() as u64
}

/// In turn: bits, signs, small numbers, and a usual input rounded.
fn whole_numbers(probe: &Probe, rng: &mut Rng, inputs: Inputs, index: usize) -> Point {
    let axes = random::axes(rng, probe.width, SPARSE_AXES);
    let mut input = match [Some(0..=1), Some(-1..=1), Some(-4..=4), None][index % 4].clone() {
        Some(range) => {
            let values =
                DVector::from_fn(axes.len(), |_, _| rng.random_range(range.clone()).into());
            Point::new(&axes, values)
        }
        None => probe.input(&inputs.draw(rng, &axes, probe.width, index / 4)),
    };
    input.values.apply(|value| *value = libm::round(*value) + 0.0);
    input
}

fn lead_at(probe: &Probe, copy: &mut Forward, rng: &mut Rng, input: Point) -> Lead {
    let label = copy.label(input.entries());
    let mut lead_at = |at: &Point| rival(copy.outputs(at.entries()), label).1;
    let (lead, at) = (lead_at(&input), probe.point(&input));
    let length = NEAR.max(probe.tolerance.slack()) * size(at.values.as_slice());
    let nudge = random::normals(rng, at.axes.len()) * length;
    let moved = [&at.values + &nudge, &at.values - &nudge].map(|to| Point::new(&at.axes, to));
    let changes = moved.map(|at| (lead_at(&probe.input(&at)) - lead).abs());
    Lead { input, lead, change: changes[0].max(changes[1]) }
}
