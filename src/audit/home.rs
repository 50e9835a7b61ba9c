//! Where a victim's inputs seem to live, going by its weights.

use nalgebra::{DMatrix, DVector};

use crate::linalg::{length, median};
use crate::network::{Forward, Layer, Network};
use crate::random::{self, Stream};
use crate::range::InputRange;

/// A victim is far out if half of its first layer switches further from the origin than this,
/// which is about the largest size of input that an attack often tries.
const FAR: f64 = 10.0;
/// Or if the weights of one input are so many times those of another that their units differ: this
/// many at least, and more where so few neurons could do that by a chance of one in a million.
const LOPSIDED: f64 = 30.0;
/// Among more inputs than this, some are just of no use, like the corners of an image.
const FEW_INPUTS: usize = 64;
/// This many neurons place the centre.
const NEURONS: usize = 64;

/// A range to offer for a victim that lives far from the origin, or whose inputs have very
/// different units, as with a scaler folded into its first layer. None for any other.
///
/// It is a guess from the weights. The range of the training data is better, if it is known.
pub fn suggest_range(victim: &Network) -> Option<InputRange> {
    let first = &victim.layers[0];
    let columns = first.weight.column_iter().map(|column| length(column.iter()));
    let (least, most) = (columns.filter(|&length| length > 0.0))
        .fold((f64::MAX, 0.0), |(least, most), each| (each.min(least), each.max(most)));
    let ratio = LOPSIDED.max(libm::pow(1e6, 1.0 / first.outputs() as f64));
    let is_lopsided = first.inputs() <= FEW_INPUTS && most > ratio * least;
    let distances = distances(first).map(|distance| -distance);
    if !is_lopsided && -median(distances)? <= FAR {
        return None;
    }
    let (centre, spread) = home(victim)?;
    InputRange::around(centre.iter().copied().zip(spread.iter().copied())).ok()
}

/// How far from the origin each neuron switches, if it ever does.
pub(super) fn distances(layer: &Layer) -> impl Iterator<Item = f64> {
    let rows = layer.weight.row_iter().zip(layer.bias());
    rows.map(|(row, bias)| bias.abs() / length(row.iter())).filter(|distance| distance.is_finite())
}

/// The input nearest to where all of the first layer switches, and each input's likely spread.
pub(super) fn home(victim: &Network) -> Option<(DVector<f64>, DVector<f64>)> {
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
pub(super) fn meeting_point(
    layer: &Layer,
    neurons: &[usize],
    units: &DVector<f64>,
) -> Option<(DVector<f64>, f64)> {
    let (mut rows, mut offsets) =
        (layer.weight.select_rows(neurons), layer.bias.select_rows(neurons));
    rows.column_iter_mut().zip(units).for_each(|(mut column, &unit)| column *= unit);
    for (mut row, offset) in rows.row_iter_mut().zip(&mut offsets) {
        let factor =
            Some(1.0 / length(row.clone_owned().iter())).filter(|factor| factor.is_finite());
        row *= factor.unwrap_or(0.0);
        *offset *= factor.unwrap_or(0.0);
    }
    let damping = DMatrix::identity(neurons.len(), neurons.len()) * 1e-2;
    let factors = (&rows * rows.transpose() + damping).cholesky()?;
    let mut at = DVector::zeros(layer.inputs());
    for _ in 0..12 {
        at -= rows.tr_mul(&factors.solve(&(&rows * &at + &offsets)));
    }
    let misfit = median((rows * &at + offsets).iter().map(|value| value.abs()))?;
    Some((at.component_mul(units), misfit)).filter(|(at, _)| at.iter().all(|x| x.abs() < 1e30))
}
