//! Random victims that meet the paper's conditions. A share link may hold only a seed, so what a
//! seed gives must never change.
//!
//! It draws Gaussian parameters, fixes the output's signs, and keeps the first draw whose needed
//! pieces are all easy to see.
//!
//! Deep victims seldom pass by chance. After a fixed number of draws, each neuron is given one
//! strong weight into the next layer and the other weights shrink until a draw passes. These
//! victims are easier than the worst that `diagnose` accepts. Large deep shapes such as 32-32-32-1
//! may end in an error instead.

use nalgebra::DVector;
use rand::RngExt;

use crate::audit::diagnose::{MAX_NEURONS, in_row_space, shape_faults};
use crate::audit::patterns::{self, Demand};
use crate::math::random::{self, Rng, Stream};
use crate::network::{Network, Shape};
use crate::text::{Message, say};

/// Why no victim of a shape can be made for the paper's attack.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
#[error("{}", self.message())]
pub enum ConditionsError {
    Impossible { shape: Shape, reason: Message },
    TooLarge(usize),
    NotFound(Shape),
}

impl ConditionsError {
    /// The cause, in no language yet.
    pub fn message(&self) -> Message {
        match self {
            Self::Impossible { shape, reason } => say!("conditions.impossible", shape, reason),
            Self::TooLarge(neurons) => say!("conditions.too-many", neurons, limit = MAX_NEURONS),
            Self::NotFound(shape) => say!("conditions.not-found", shape),
        }
    }
}

/// A random victim for which [`diagnose`](crate::diagnose()) finds nothing in the way.
///
/// Parameters are Gaussian with the output's signs fixed, drawn until every needed piece of the
/// boundary is near the origin and large enough to see. Where such draws are too rare, the layers
/// after the first are steered towards passing each neuron on to one of their own.
pub fn random_meeting_conditions(shape: &Shape, seed: u64) -> Result<Network, ConditionsError> {
    if let Some(reason) = shape_faults(shape).next() {
        return Err(ConditionsError::Impossible { shape: shape.clone(), reason });
    }
    let neurons = shape.neurons();
    if neurons > MAX_NEURONS {
        return Err(ConditionsError::TooLarge(neurons));
    }
    let demand = match shape.inputs() {
        // Within the usual view, and some pixels wide in it.
        ..=2 => Demand { reach: 2.5, radius: 0.8 / neurons.max(2).pow(2) as f64 },
        _ => Demand { reach: 4.0 * neurons.max(1) as f64, radius: 0.02 },
    };
    // A round keeps the first layer's weights, the costly part of a wide victim, and draws the rest
    // plainly and then steered. More neurons make each check dearer and plain draws less likely.
    let (rounds, plain, steered) = match neurons {
        ..=6 => (40, 1000, 60),
        7..=16 => (40, 10, 60),
        _ => (3, 1, 4),
    };
    let mut rng = random::seeded(seed, Stream::Victim);
    for _ in 0..rounds {
        let mut victim = Network::gaussian(shape, &mut rng);
        let mut flat = in_row_space(&victim);
        for attempt in 0..plain + steered {
            redraw(&mut flat, shape, &mut rng);
            if let Some(step) = u32::checked_sub(attempt, plain) {
                let left = f64::from(steered - step) / f64::from(steered + 2);
                steer(&mut flat, left * left, &mut rng);
            }
            fix_signs(&mut flat);
            if patterns::flaws(&flat, demand).next().is_none() {
                flat.layers[0].weight = victim.layers.swap_remove(0).weight;
                return Ok(flat);
            }
        }
    }
    Err(ConditionsError::NotFound(shape.clone()))
}

/// Draws everything but the first layer's weights afresh.
fn redraw(flat: &mut Network, shape: &Shape, rng: &mut Rng) {
    // Three inputs stand for any more: they get the same scaling, at no cost.
    let widths = [&[shape.inputs().min(3)], &shape.widths()[1..]].concat();
    let mut fresh = Network::gaussian(&Shape::new(&widths).expect("it only shrank"), rng);
    std::mem::swap(&mut fresh.layers[0].weight, &mut flat.layers[0].weight);
    *flat = fresh;
}

/// Gives each neuron a strong link to one neuron of the next layer, shrinks the other weights by
/// `noise`, and sets the biases so that the boundary passes a point where all neurons are on.
fn steer(flat: &mut Network, noise: f64, rng: &mut Rng) {
    let depth = flat.layers.len() - 1;
    let mut values = DVector::from_fn(flat.layers[0].outputs(), |_, _| rng.random_range(0.8..2.0));
    for (layer, index) in flat.layers[1..].iter_mut().zip(1..) {
        let (rows, columns) = layer.weight.shape();
        layer.weight *= noise;
        let shift = random::index(rng, rows);
        for column in 0..columns {
            layer.weight[((column + shift) % rows, column)] = rng.random_range(0.6..1.5);
        }
        values = &layer.weight * values;
        let share = |rng: &mut Rng| rng.random_range(0.3..1.0) / depth as f64;
        layer.bias = values.map(|sum| -sum * if index == depth { 1.0 } else { share(rng) });
        values += &layer.bias;
    }
    if rng.random() {
        flat.layers[depth].bias.neg_mut();
    }
}

/// Turns every output weight against the output bias.
fn fix_signs(flat: &mut Network) {
    if let [_, .., output] = &mut flat.layers[..] {
        let sign = -output.bias[0];
        output.weight.apply(|weight| *weight = weight.copysign(sign));
    }
}
