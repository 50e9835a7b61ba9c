//! What an attack could not know from where it looked, and the victim's weights show.

use itertools::Itertools;
use nalgebra::DVector;
use serde::Serialize;

use super::compare::Audit;
use crate::attack::contradictions;
use crate::math::order::Order;
use crate::math::polygon::{Convex, square};
use crate::math::random::{self, Rng, Stream};
use crate::network::regions::regions;
use crate::network::{Network, home, plane};
use crate::oracle::range::Units;
use crate::oracle::{Oracle, Query};
use crate::text::{Message, rounded, say};

/// Without a range, hardly any input that an attack tries lies further out along a neuron's row.
const FAR: f64 = 32.0;
/// Multiplications for the search for a missed region, and the most inputs that it tries.
const WORK: usize = 20_000_000;
const MOST_INPUTS: usize = 600;
/// A copy that agrees less often than this is wrong in plain sight.
const CLOSE: f64 = 0.999;

/// Something that the attack could not know.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct BlindSpot {
    /// What it is.
    pub kind: BlindSpotKind,
    /// The same in plain words.
    pub sentence: Message,
    /// For a missed region: an input in it.
    pub at: Option<Vec<f64>>,
}

/// A kind of [`BlindSpot`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum BlindSpotKind {
    /// The copy has the wrong label on a region that random inputs do not find.
    MissedRegion,
    /// Neurons of the first layer switch only outside the range, or far from the origin.
    FarNeurons,
}

/// Both networks and the oracle take the range's standard coordinates, if there are `units`.
pub(super) fn find(
    [victim, found]: [&Network; 2],
    oracle: &mut dyn Oracle,
    units: Option<&Units>,
    audit: &Audit,
) -> Vec<BlindSpot> {
    let missed =
        (audit.agreement.share >= CLOSE).then(|| missed_region(victim, found, oracle, units));
    let has_weights =
        audit.parameter_error.is_some_and(|error| error < super::defended::SAME_WEIGHTS);
    let switches = !victim.layers[0].activation.is_smooth();
    missed
        .flatten()
        .into_iter()
        .chain(far_neurons(victim, units).filter(|_| !has_weights && switches))
        .collect()
}

fn far_neurons(victim: &Network, units: Option<&Units>) -> Option<BlindSpot> {
    let (first, width) = (&victim.layers[0], *victim.shape().hidden().first()?);
    let (count, sentence) = match units {
        Some(Units { bounds, .. }) => {
            let stays_out = |&neuron: &usize| {
                let (row, bias) = (first.weight.row(neuron), first.bias[neuron]);
                let towards_zero = |(weight, ends): (&f64, &[f64; 2])| {
                    weight * ends[usize::from(weight * bias < 0.0)]
                };
                row.amax() > 0.0
                    && bias * (bias + row.iter().zip(bounds).map(towards_zero).sum::<f64>()) > 0.0
            };
            let count = (0..width).filter(stays_out).count();
            (count, say!("audit.neurons-outside", count, width))
        }
        None => {
            let far: Vec<_> = home::distances(first).filter(|&distance| distance > FAR).collect();
            let nearest = rounded(far.iter().copied().reduce(f64::min)?);
            let count = far.len();
            (count, say!("audit.neurons-far", count, width, nearest))
        }
    };
    (count > 0).then_some(BlindSpot { kind: BlindSpotKind::FarNeurons, sentence, at: None })
}

fn missed_region(
    victim: &Network,
    found: &Network,
    oracle: &mut dyn Oracle,
    units: Option<&Units>,
) -> Option<BlindSpot> {
    let (shape, mut rng) = (victim.shape(), random::seeded(0, Stream::Audit));
    let count = WORK / (20 * shape.inputs() + shape.parameters() + found.shape().parameters());
    let mut inputs = landmarks(victim, count.min(MOST_INPUTS), &mut rng);
    inputs.retain(|at| units.is_none_or(|units| units.holds(at)));
    inputs.order_by(|a, b| a.amax().total_cmp(&b.amax()));
    let axes = Vec::from_iter(0..shape.inputs() as u32);
    let (queries, domain) =
        (inputs.iter().map(|at| Query::new(&axes, at.as_slice())), oracle.domain());
    let queries = queries.filter(|&query| domain.as_ref().is_none_or(|domain| domain.holds(query)));
    let miss =
        contradictions(found, queries.map(|query| (query, oracle.label(query))), None).next()?;
    let at = units.map_or(miss.at.values.clone(), |units| units.input(&miss.at.values));
    let more = if at.len() > 4 { ", …" } else { "" };
    let point = at.iter().take(4).map(|&value| rounded(value)).join(", ") + more;
    let sentence = say!("audit.missed-region", point, label = shape.label_name(miss.label));
    Some(BlindSpot { kind: BlindSpotKind::MissedRegion, sentence, at: Some(at.data.into()) })
}

/// About `count` inputs where a victim keeps its surprises: in a plane the middle of each region,
/// the vertices at which its outputs peak, and the neighbourhood where it seems to live.
fn landmarks(victim: &Network, count: usize, rng: &mut Rng) -> Vec<DVector<f64>> {
    let (first, mut inputs) = (&victim.layers[0], Vec::new());
    let Some((centre, spread)) = home::home(victim) else { return inputs };
    let shape = victim.shape();
    if first.inputs() == 2 && shape.neurons() <= plane::MAX_NEURONS && !shape.is_smooth() {
        let half = 1000.0f64.max(2.0 * (centre.abs() + &spread).amax());
        for cell in regions(victim, square([0.0, 0.0], half)).map_or(Vec::new(), |r| r.cells) {
            let corners = cell.shape.vertices().map(|corner| DVector::from_column_slice(&corner));
            inputs.push(corners.sum::<DVector<f64>>() / cell.shape.vertices().len() as f64);
        }
    }
    for index in 0..count {
        if index % 2 == 0 || first.inputs() > 8 {
            let offset = random::normals(rng, centre.len()).component_mul(&spread);
            inputs.push(offset * random::scale(rng, -8.0, 1.0) + &centre);
        } else {
            let neurons = random::axes(rng, first.outputs(), first.inputs());
            let neurons: Vec<_> = neurons.iter().map(|&neuron| neuron as usize).collect();
            inputs.extend(home::meeting_point(first, &neurons, &spread).map(|(vertex, _)| vertex));
        }
    }
    inputs
}
