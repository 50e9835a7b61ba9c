//! Why a victim lies outside the conditions of the paper's attack, in plain words.

use serde::Serialize;

use super::patterns::{self, Demand, Flaw, Role};
use crate::math::linalg::Span;
use crate::math::polygon::square;
use crate::network::plane::{self, Kind};
use crate::network::regions::regions;
use crate::network::{Network, Shape};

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
    pub reasons: Vec<String>,
}

/// Checks a victim's weights against what the paper's attack assumes.
pub fn diagnose(victim: &Network) -> Diagnosis {
    let shape = victim.shape();
    let mut reasons: Vec<String> = shape_faults(&shape).chain(sign_fault(victim)).collect();
    if shape.neurons() <= MAX_NEURONS {
        reasons.extend(dependent_rows(victim));
    } else if reasons.is_empty() {
        reasons.push(format!(
            "With {} hidden neurons, the victim is too large to check against the paper's \
             conditions: the limit is {MAX_NEURONS}.",
            shape.neurons()
        ));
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
        reasons.push(format!("There are {rest} more such problems."));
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
pub(crate) fn shape_faults(shape: &Shape) -> impl Iterator<Item = String> + '_ {
    let outputs = (shape.outputs() > 1).then(|| {
        format!("The paper's attack needs one output, and this shape has {}.", shape.outputs())
    });
    let layers = shape.widths().iter().zip(shape.hidden()).zip(1..);
    let widening = layers.filter(|((before, width), _)| width > before);
    outputs.into_iter().chain(widening.map(|((before, width), layer)| {
        format!(
            "Hidden layer {layer} has {width} neurons but only {before} input{}. The paper's \
             attack must switch each neuron on by itself, so it needs a layer to be no wider than \
             the one before.",
            if *before == 1 { "" } else { "s" }
        )
    }))
}

fn sign_fault(victim: &Network) -> Option<String> {
    let shape = victim.shape();
    if shape.hidden().is_empty() || shape.outputs() > 1 {
        return None;
    }
    let last = shape.hidden().len() - 1;
    let output = &victim.layers[last + 1];
    let (weights, bias) = (output.weight.as_slice(), output.bias[0]);
    let first = |test: fn(&f64) -> bool| Some(name((last, weights.iter().position(test)?), &shape));
    if let Some(idle) = first(|&weight| weight == 0.0) {
        return Some(format!(
            "The output weight of {idle} is zero, so no label shows that neuron."
        ));
    }
    if let (Some(up), Some(down)) = (first(|&weight| weight > 0.0), first(|&weight| weight < 0.0)) {
        let stuck = if bias > 0.0 { &up } else { &down };
        return Some(format!(
            "The output weights differ in sign: {up} pushes the output up and {down} pushes it \
             down. The paper's attack needs each neuron to flip the label by itself, and {stuck} \
             cannot."
        ));
    }
    (bias == 0.0 || (bias > 0.0) == (weights[0] > 0.0)).then(|| {
        format!(
            "The output bias is {}. The paper's attack needs it to have the opposite sign to the \
             output weights, so that each neuron can carry the output across zero by itself.",
            if bias == 0.0 { "zero" } else { "of the same sign as the output weights" }
        )
    })
}

/// The first neuron of each layer that brings no new direction. Layers that are too wide have been
/// named already.
fn dependent_rows(victim: &Network) -> Vec<String> {
    let shape = victim.shape();
    let hidden = victim.layers[..shape.hidden().len()].iter().enumerate();
    let narrow = hidden.filter(|(_, layer)| layer.outputs() <= layer.inputs());
    let faults = narrow.filter_map(|(depth, layer)| {
        let mut basis = Span::default();
        let row = layer.weight.row_iter().position(|row| !basis.add(&row.transpose()))?;
        let neuron = name((depth, row), &shape);
        Some(match layer.weight.row(row).amax() == 0.0 {
            true => format!("All weights into {neuron} are zero, so it never switches."),
            false => format!(
                "The weights into {neuron} are a multiple or a mix of those before it in its \
                 layer. The paper's attack needs each neuron to face in a direction of its own."
            ),
        })
    });
    faults.collect()
}

/// Proved by signs where they decide it and by exact regions where a plane shows the whole
/// network. Otherwise the sentence claims only what was tried.
fn one_label(victim: &Network) -> Option<String> {
    let output = victim.output();
    let agrees = |&weight: &f64| {
        weight == 0.0 || (victim.layers.len() > 1 && (weight > 0.0) == (output.bias[0] > 0.0))
    };
    if output.outputs() == 1 && output.weight.iter().all(agrees) {
        let label = if output.bias[0] > 0.0 { "yes" } else { "no" };
        return Some(format!(
            "The victim gives one label everywhere (\"{label}\"), so there is no boundary to find."
        ));
    }
    let (kind, basis) = plane::plane(victim);
    let flat = plane::restrict(victim, &basis);
    if kind != Kind::Slice
        && flat.shape().neurons() <= MAX_NEURONS
        && let Ok(regions) = regions(&flat, square([0.0, 0.0], DEMAND.reach))
    {
        return regions.boundary.is_empty().then(|| {
            format!(
                "The victim gives one label everywhere within ±{}, so there is no boundary to \
                 find there.",
                DEMAND.reach
            )
        });
    }
    let tried = "The victim gave one label to every input tried, so it may have no boundary.";
    plane::flips(&flat, plane::unit(&flat)).is_empty().then(|| tried.into())
}

fn explain(flaw: &Flaw, shape: &Shape) -> String {
    let place = |role: Role| match role {
        None => "every neuron is on".into(),
        Some(neuron @ (0, _)) if shape.hidden().len() == 1 => {
            format!("only {} is on", name(neuron, shape))
        }
        Some(neuron @ (0, _)) => format!("{} is the only one on in its layer", name(neuron, shape)),
        Some(neuron) => format!(
            "{} is the only one on in its layer and all earlier neurons are on",
            name(neuron, shape)
        ),
    };
    match *flaw {
        Flaw::Missing(_) if shape.hidden().is_empty() => {
            format!("The paper's attack needs a boundary within ±{}.", DEMAND.reach)
        }
        Flaw::Missing(role) => format!(
            "Within ±{}, the boundary has no piece where {}. The paper's attack needs to measure \
             one.",
            DEMAND.reach,
            place(role)
        ),
        Flaw::Tiny(role) => {
            format!("The piece of boundary where {} is too small to find.", place(role))
        }
        Flaw::SamePlane(one, other) => format!(
            "The piece of boundary where {} lines up exactly with the piece where {}, so labels \
             cannot tell them apart.",
            place(one),
            place(other)
        ),
        Flaw::Undecided(role) => format!(
            "The later layers switch too often to check for a piece of boundary where {}.",
            place(role)
        ),
    }
}

/// Hidden neurons count from 1 through all layers, as in the page's picture.
fn name((layer, neuron): (usize, usize), shape: &Shape) -> String {
    format!("neuron {}", shape.hidden()[..layer].iter().sum::<usize>() + neuron + 1)
}
