//! A sound (ε,0) bound: the most that two networks can differ on a box round the origin.

use nalgebra::DVector;

use super::align::{Aligned, visible};
use crate::network::{Activation, Layer};

/// No smooth activation is steeper than this. GELU comes nearest, with 1.129.
const STEEPEST: f64 = 1.13;
/// The error of a smooth activation from `libm`, as a share of 1 plus its sum. This is ample.
const CURVE_ROUNDING: f64 = 16.0 * f64::EPSILON;

/// A bound on |scale · found(x) − victim(x)| for inputs no larger than `heights`, or none if it
/// overflows. `pair` must be matched but not yet in the paper's scaling, so that it still computes
/// the original functions.
///
/// If a layer's inputs are at most H in the victim and differ by at most e, its outputs differ by
/// at most |ΔW|·H + |Ŵ|·e + |Δb|, and an activation widens a gap by at most its steepest slope.
/// The bound allows for rounding, so it is
/// above zero even for identical networks. It ignores underflow, and loosens with depth.
pub(super) fn on_box(pair: &Aligned, mut heights: DVector<f64>, scale: f64) -> Option<f64> {
    let (mut gaps, last) = (DVector::zeros(heights.len()), pair.victim.layers.len() - 1);
    for (depth, (ours, theirs)) in pair.victim.layers.iter().zip(&pair.found.layers).enumerate() {
        if depth == last {
            let theirs = theirs.with(&theirs.weight * scale, &theirs.bias * scale);
            let slack = rounding(ours, &theirs, &heights, &gaps);
            // With several outputs, each is measured from the first, whose rounding then adds.
            let shared = if slack.len() > 1 { slack[0] } else { 0.0 };
            gaps = widened(&visible(ours), &visible(&theirs), &heights, &gaps) + slack;
            gaps.add_scalar_mut(shared);
        } else {
            let slack = rounding(ours, theirs, &heights, &gaps);
            gaps = widened(ours, theirs, &heights, &gaps) + &slack;
            if ours.activation == Activation::Relu {
                // Only what comes from a ReLU is never negative.
                let is_signed =
                    depth == 0 || pair.victim.layers[depth - 1].activation != Activation::Relu;
                let rising = ours.weight.map(|w| if is_signed { w.abs() } else { w.max(0.0) });
                heights = ours.activate(&(rising * heights + &ours.bias + slack));
            } else {
                let sums = ours.weight.abs() * heights + ours.bias.abs() + slack;
                heights = through(ours, theirs, sums, &mut gaps);
            }
        }
    }
    // The margin covers the rounding of the bound's own sums, of a million terms at most.
    let gaps = gaps * (1.0 + 1e-8);
    gaps.iter().all(|gap| gap.is_finite()).then(|| gaps.max())
}

/// Takes the `gaps` through an activation other than ReLU, and gives the most that the victim's
/// neurons can give in size, if their `sums` are no larger than these.
fn through(
    ours: &Layer,
    theirs: &Layer,
    sums: DVector<f64>,
    gaps: &mut DVector<f64>,
) -> DVector<f64> {
    sums.map_with_location(|neuron, _, sum| {
        if ours.activation.is_smooth() {
            gaps[neuron] = STEEPEST * gaps[neuron] + CURVE_ROUNDING * (1.0 + sum + gaps[neuron]);
            return if ours.activation.is_bounded() { 1.0 } else { sum };
        }
        let [own, other] = [ours, theirs].map(|layer| layer.slopes[neuron]);
        let apart = (own - other).abs() + 4.0 * f64::EPSILON * other.abs();
        gaps[neuron] = other.abs().max(1.0) * gaps[neuron] + apart * sum;
        own.abs().max(1.0) * sum
    })
}

fn widened(
    ours: &Layer,
    theirs: &Layer,
    heights: &DVector<f64>,
    gaps: &DVector<f64>,
) -> DVector<f64> {
    (&ours.weight - &theirs.weight).abs() * heights
        + theirs.weight.abs() * gaps
        + (&ours.bias - &theirs.bias).abs()
}

/// What f64 can add in one layer of both networks: a sum of n terms errs by at most n·2⁻⁵³ of its
/// absolute terms, and rescaling has rounded each weight a few times. This allows twice that.
fn rounding(
    ours: &Layer,
    theirs: &Layer,
    heights: &DVector<f64>,
    gaps: &DVector<f64>,
) -> DVector<f64> {
    let terms = |layer: &Layer| layer.weight.abs() * (heights + gaps) + layer.bias.abs();
    (terms(ours) + terms(theirs)) * ((ours.inputs() + 8) as f64 * f64::EPSILON)
}
