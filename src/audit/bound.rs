//! A sound (ε,0) bound: the most that two networks can differ on a box round the origin.

use nalgebra::DVector;

use super::align::{Aligned, visible};
use crate::network::Layer;

/// A bound on |scale · found(x) − victim(x)| for inputs no larger than `heights`, or none if it
/// overflows. `pair` must be matched but not yet in the paper's scaling, so that it still computes
/// the original functions.
///
/// If a layer's inputs are at most H in the victim and differ by at most e, its outputs differ by
/// at most |ΔW|·H + |Ŵ|·e + |Δb|, and a ReLU widens no gap. The bound allows for rounding, so it is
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
            // Inputs take either sign; later values are never negative.
            let rising = ours.weight.map(|w| if depth == 0 { w.abs() } else { w.max(0.0) });
            heights = ours.activate(&(rising * heights + &ours.bias + slack));
        }
    }
    // The margin covers the rounding of the bound's own sums, of a million terms at most.
    let gaps = gaps * (1.0 + 1e-8);
    gaps.iter().all(|gap| gap.is_finite()).then(|| gaps.max())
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
