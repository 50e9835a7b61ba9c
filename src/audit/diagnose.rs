//! Why a victim lies outside the conditions of the paper's attack, in plain words.

use serde::Serialize;

use super::patterns::{self, Demand, Flaw, Role};
use crate::attack::paper;
use crate::math::linalg::Span;
use crate::math::polygon::square;
use crate::network::plane::{self, Kind};
use crate::network::regions::regions;
use crate::network::{Network, Shape};
use crate::text::{Message, say};

/// The most hidden neurons whose patterns are checked, at one linear programme each.
pub(crate) const MAX_NEURONS: usize = 64;
/// Pieces farther out or smaller than this are as good as absent for an attack.
const DEMAND: Demand = Demand { reach: 1000.0, radius: 1e-6 };
/// More reasons than this are counted instead of listed.
const MAX_REASONS: usize = 6;

/// Whether the paper's attack applies to a victim.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Diagnosis {
    /// Whether the victim was shown to meet every condition.
    pub meets: bool,
    /// What stands in the way, the most basic first. Empty if the victim meets the conditions.
    pub reasons: Vec<Message>,
}

/// Checks a victim's weights against what the paper's attack assumes.
pub fn diagnose(victim: &Network) -> Diagnosis {
    let shape = victim.shape();
    // All other conditions speak of neurons that are on or off.
    if let Some(lack) = paper::premise(&shape) {
        return Diagnosis { meets: false, reasons: vec![lack] };
    }
    let mut reasons: Vec<Message> = shape_faults(&shape).chain(sign_fault(victim)).collect();
    if shape.neurons() <= MAX_NEURONS {
        reasons.extend(dependent_rows(victim));
    } else if reasons.is_empty() {
        reasons.push(say!("conditions.too-large", neurons = shape.neurons(), limit = MAX_NEURONS));
    }
    if reasons.is_empty() {
        let flaws = |flat| patterns::flaws(flat, DEMAND).map(|flaw| explain(&flaw, &shape));
        reasons.extend(flaws(&in_row_space(victim)));
    }
    if !reasons.is_empty() {
        reasons.splice(0..0, one_label(victim));
    }
    if reasons.len() > MAX_REASONS {
        let rest = reasons.drain(MAX_REASONS - 1..).count();
        reasons.push(say!("conditions.more", rest));
    }
    Diagnosis { meets: reasons.is_empty(), reasons }
}

/// The same network on orthonormal coordinates of its first layer's independent rows.
pub(crate) fn in_row_space(network: &Network) -> Network {
    let first = &network.layers[0];
    let basis = Span::of_rows(&first.weight, first.outputs());
    plane::restrict(network, &basis.completed(first.inputs(), first.outputs()))
}

/// What rules out every network of this shape.
pub(crate) fn shape_faults(shape: &Shape) -> impl Iterator<Item = Message> + '_ {
    let outputs =
        (shape.outputs() > 1).then(|| say!("conditions.one-output", outputs = shape.outputs()));
    let layers = shape.widths().iter().zip(shape.hidden()).zip(1..);
    let widening = layers.filter(|((before, width), _)| width > before);
    paper::premise(shape).into_iter().chain(outputs).chain(widening.map(
        |((before, width), layer): (_, usize)| {
            say!("conditions.widening", layer, width, count = before)
        },
    ))
}

fn sign_fault(victim: &Network) -> Option<Message> {
    let shape = victim.shape();
    if shape.hidden().is_empty() || shape.outputs() > 1 {
        return None;
    }
    let last = shape.hidden().len() - 1;
    let output = &victim.layers[last + 1];
    let (weights, bias) = (output.weight.as_slice(), output.bias[0]);
    let first = |test: fn(&f64) -> bool| Some(name((last, weights.iter().position(test)?), &shape));
    if let Some(idle) = first(|&weight| weight == 0.0) {
        return Some(say!("conditions.idle-neuron", idle));
    }
    if let (Some(up), Some(down)) = (first(|&weight| weight > 0.0), first(|&weight| weight < 0.0)) {
        let stuck = if bias > 0.0 { &up } else { &down };
        return Some(say!("conditions.mixed-signs", up, down, stuck));
    }
    if bias == 0.0 {
        return Some(say!("conditions.zero-bias"));
    }
    ((bias > 0.0) == (weights[0] > 0.0)).then(|| say!("conditions.bias-sign"))
}

/// The first neuron of each layer that brings no new direction. Layers that are too wide have been
/// named already.
fn dependent_rows(victim: &Network) -> Vec<Message> {
    let shape = victim.shape();
    let hidden = victim.layers[..shape.hidden().len()].iter().enumerate();
    let narrow = hidden.filter(|(_, layer)| layer.outputs() <= layer.inputs());
    let faults = narrow.filter_map(|(depth, layer)| {
        let mut basis = Span::default();
        let row = layer.weight.row_iter().position(|row| !basis.add(&row.transpose()))?;
        let neuron = name((depth, row), &shape);
        Some(match layer.weight.row(row).amax() == 0.0 {
            true => say!("conditions.zero-weights", neuron),
            false => say!("conditions.dependent-weights", neuron),
        })
    });
    faults.collect()
}

/// Proved by signs where they decide it and by exact regions where a plane shows the whole
/// network. Otherwise the sentence claims only what was tried.
fn one_label(victim: &Network) -> Option<Message> {
    let output = victim.output();
    let agrees = |&weight: &f64| {
        weight == 0.0 || (victim.layers.len() > 1 && (weight > 0.0) == (output.bias[0] > 0.0))
    };
    if output.outputs() == 1 && output.weight.iter().all(agrees) {
        let label = victim.shape().label_name(usize::from(output.bias[0] > 0.0));
        return Some(say!("conditions.one-label", label));
    }
    let (kind, basis) = plane::plane(victim);
    let flat = plane::restrict(victim, &basis);
    if kind != Kind::Slice
        && flat.shape().neurons() <= MAX_NEURONS
        && let Ok(regions) = regions(&flat, square([0.0, 0.0], DEMAND.reach))
    {
        return regions
            .boundary
            .is_empty()
            .then(|| say!("conditions.one-label-within", reach = DEMAND.reach));
    }
    let tried = say!("conditions.one-label-tried");
    plane::flips(&flat, plane::unit(&flat)).is_empty().then_some(tried)
}

fn explain(flaw: &Flaw, shape: &Shape) -> Message {
    let place = |role: Role| match role {
        None => say!("conditions.all-on"),
        Some(neuron @ (0, _)) if shape.hidden().len() == 1 => {
            say!("conditions.only-on", neuron = name(neuron, shape))
        }
        Some(neuron @ (0, _)) => say!("conditions.only-on-in-layer", neuron = name(neuron, shape)),
        Some(neuron) => say!("conditions.only-on-after-all", neuron = name(neuron, shape)),
    };
    match *flaw {
        Flaw::Missing(_) if shape.hidden().is_empty() => {
            say!("conditions.no-boundary", reach = DEMAND.reach)
        }
        Flaw::Missing(role) => {
            say!("conditions.missing-piece", reach = DEMAND.reach, place = place(role))
        }
        Flaw::Tiny(role) => {
            say!("conditions.tiny-piece", place = place(role))
        }
        Flaw::SamePlane(one, other) => {
            say!("conditions.same-plane", one = place(one), other = place(other))
        }
        Flaw::Undecided(role) => say!("conditions.undecided", place = place(role)),
    }
}

/// Hidden neurons count from 1 through all layers, as in the page's picture.
fn name((layer, neuron): (usize, usize), shape: &Shape) -> Message {
    say!("neuron.name", number = shape.hidden()[..layer].iter().sum::<usize>() + neuron + 1)
}
