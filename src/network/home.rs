//! Where a victim's inputs seem to live, going by its weights. The audit looks there for mistakes.

use nalgebra::DVector;

use crate::math::linalg::{length, median, nearest_to_planes};
use crate::math::random::{self, Stream};
use crate::network::{Forward, Layer, Network};

/// This many neurons place the centre.
const NEURONS: usize = 64;

/// How far from the origin each neuron switches, if it ever does.
pub(crate) fn distances(layer: &Layer) -> impl Iterator<Item = f64> {
    let rows = layer.weight.row_iter().zip(layer.bias());
    rows.map(|(row, bias)| bias.abs() / length(row.iter())).filter(|distance| distance.is_finite())
}

/// The input nearest to where all of the first layer switches, and each input's likely spread.
pub(crate) fn home(victim: &Network) -> Option<(DVector<f64>, DVector<f64>)> {
    let first = &victim.layers[0];
    // Training on standardised data leaves weights of about √(2 / inputs).
    let usual = (2.0 * first.outputs() as f64 / first.inputs() as f64).sqrt();
    let units = first.weight.column_iter().map(|column| usual / length(column.iter()));
    let typical = median(units.clone().filter(|unit| unit.is_finite()))?;
    let units = units.map(|unit| if unit.is_finite() { unit } else { typical });
    let units = DVector::from_iterator(first.inputs(), units);
    let neurons = Vec::from_iter(0..first.outputs().min(NEURONS));
    let (centre, misfit) = meeting_point(first, &neurons, &units)?;
    // The data reaches the boundary, wherever the neurons are.
    let (mut forward, mut rng) = (Forward::new(victim), random::seeded(0, Stream::Audit));
    let mut label = |at: &DVector<f64>| forward.label(at.iter().copied().enumerate());
    let own = label(&centre);
    let mut ray =
        |spread: f64| random::normals(&mut rng, units.len()).component_mul(&units) * spread;
    let mut spreads = (0..12).map(|power| misfit.max(1.0) * f64::from(1 << power));
    let spread = spreads.find(|&spread| (0..8).any(|_| label(&(ray(spread) + &centre)) != own));
    Some((centre, units * spread.unwrap_or(misfit.max(1.0))))
}

/// The input at which these neurons come nearest to switching together, and how far from it they
/// typically do, in `units`. Directions that they hardly fix stay near the origin.
pub(crate) fn meeting_point(
    layer: &Layer,
    neurons: &[usize],
    units: &DVector<f64>,
) -> Option<(DVector<f64>, f64)> {
    let mut rows = layer.weight.select_rows(neurons);
    rows.column_iter_mut().zip(units).for_each(|(mut column, &unit)| column *= unit);
    let (at, misfit) = nearest_to_planes(rows, layer.bias.select_rows(neurons))?;
    Some((at.component_mul(units), misfit))
}
