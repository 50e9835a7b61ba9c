//! How close a recovered network is to its victim.
//!
//! Small networks get 20,000 Gaussian inputs and up to 8,000 points near the boundaries. Work is
//! capped, so a network with a million weights after its first layer gets a few dozen: read
//! `samples`. Where inputs are too wide to draw that often, most samples are random mixes of three
//! drawn ones. Each is still Gaussian, but they are not independent.

use nalgebra::DVector;
use serde::Serialize;

use super::align::Aligned;
use super::blind_spots::BlindSpot;
use super::bound;
use crate::math::linalg::bisect;
use crate::math::random::{self, Rng, Stream};
use crate::network::labels::rival;
use crate::network::{Forward, Label, Network, label_of};
use crate::oracle::range::Units;

/// Standard deviations of the inputs, which take turns.
pub(crate) const SCALES: [f64; 5] = [0.5, 1.0, 2.0, 4.0, 8.0];
pub(super) const MAX_SAMPLES: usize = 20_000;
/// Multiplications for the first layers, and again for the later ones.
const WORK: usize = 60_000_000;
/// First-layer values kept in memory.
const MAX_VALUES: usize = 2_000_000;
/// How far beside the boundary it is tested, as a share of the segment that crossed it.
const BESIDE: f64 = 1e-6;

/// A lead under this share of the output bias is within the rounding of the sum that ends in it.
const ROUNDING: f64 = 1e-14;

/// A comparison of two networks with the weights of both in hand.
///
/// With several outputs, each is measured from the first: labels cannot see what all share.
/// With a range, inputs are uniform in it, and weights are compared as they act on inputs that
/// are scaled to it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Audit {
    /// The paper's max|θ − θ̂|, after reordering and in its scaling. None if the shapes or the
    /// activations differ.
    pub parameter_error: Option<f64>,
    /// The c for which c · found is nearest to the victim, by least squares. 0 if no c > 0 helps.
    pub scale: f64,
    /// The largest sampled |c · found − victim|, over the victim's root mean square.
    pub function_error: f64,
    /// A proven ε ≥ |c · found − victim| on all of [-1, 1]^d, or of the range, rounding included.
    /// None if the shapes differ or it overflows.
    pub bound: Option<f64>,
    /// Labels on Gaussian inputs of all scales together.
    pub agreement: Agreement,
    /// The same inputs, scale by scale. Empty with a range.
    pub by_scale: Vec<ScaleAgreement>,
    /// Labels just to either side of both networks' boundaries. None if no sample met either.
    pub near_boundary: Option<Agreement>,
    /// The share of the Gaussian inputs on which the victim's label hangs on rounding, so that a
    /// program that adds in another order may give the other one.
    pub tied: f64,
    /// Labels on uniform inputs in the box, if the victim clamps its inputs to one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inside_box: Option<Agreement>,
    /// What the attack could not know. Only [`audit_run`](super::audit_run) looks for it.
    pub blind_spots: Vec<BlindSpot>,
}

impl Audit {
    /// Sets the agreements, from labels at [`SCALES`] in turn and labels beside the boundaries.
    pub(super) fn count(&mut self, labels: &[[Label; 2]], near: &[[Label; 2]], by_scale: bool) {
        self.agreement = tally(labels.iter());
        let at_scale = |(turn, scale)| {
            let agreement = tally(labels.iter().skip(turn).step_by(SCALES.len()));
            ScaleAgreement { scale, agreement }
        };
        self.by_scale = SCALES.into_iter().enumerate().filter(|_| by_scale).map(at_scale).collect();
        self.near_boundary = (!near.is_empty()).then(|| tally(near.iter()));
    }
}

/// How often two networks gave the same label.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Agreement {
    /// The number of inputs.
    pub samples: usize,
    /// The share of them with the same label, from 0 to 1.
    pub share: f64,
    /// The share that always answering the victim's commonest label would get.
    pub constant: f64,
}

/// Agreement on Gaussian inputs of one size.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct ScaleAgreement {
    /// The standard deviation of each coordinate.
    pub scale: f64,
    /// How the labels compared.
    #[serde(flatten)]
    pub agreement: Agreement,
}

/// Compares `found` with `victim` on inputs drawn from `seed`. Larger networks get fewer samples.
///
/// Networks that differ in their inputs or outputs share nothing: no samples, and an error of 1.
pub fn audit(victim: &Network, found: &Network, seed: u64) -> Audit {
    compare(victim, found, None, seed)
}

pub(super) fn compare(
    victim: &Network,
    found: &Network,
    range: Option<&Units>,
    seed: u64,
) -> Audit {
    let mut audit = Audit {
        parameter_error: None,
        scale: 0.0,
        function_error: 1.0,
        bound: None,
        agreement: Agreement::default(),
        by_scale: Vec::new(),
        near_boundary: None,
        tied: 0.0,
        inside_box: None,
        blind_spots: Vec::new(),
    };
    let (ours, theirs) = (victim.shape(), found.shape());
    if ours.inputs() != theirs.inputs() || ours.outputs() != theirs.outputs() {
        return audit;
    }
    let mut rng = random::seeded(seed, Stream::Audit);
    let samples = samples([victim, found], range, &mut rng);
    let (mut labels, mut values) = (vec![[0; 2]; samples.len()], [Vec::new(), Vec::new()]);
    let (rounding, mut tied) = (ROUNDING * victim.output().bias.amax(), 0);
    for (side, mut forward) in [victim, found].map(Forward::new).into_iter().enumerate() {
        for (sample, labels) in samples.iter().zip(&mut labels) {
            let outputs = forward.outputs_from(sample[side].as_slice());
            labels[side] = label_of(outputs);
            tied += usize::from(side == 0 && rival(outputs, labels[side]).1 < rounding);
            let shared = if outputs.len() > 1 { outputs[0] } else { 0.0 };
            values[side].extend(outputs.iter().map(|output| output - shared));
        }
    }
    (audit.scale, audit.function_error) = best_multiple(values.map(DVector::from_vec));
    audit.tied = tied as f64 / samples.len() as f64;

    let near = near_boundaries([victim, found], &samples, &labels, &mut rng);
    audit.count(&labels, &near, range.is_none());

    if let Some(mut pair) = Aligned::matched(victim, found) {
        let mut sizes = DVector::repeat(ours.inputs(), 1.0);
        if let Some(units) = range {
            let end = |side: usize| {
                units.input(&DVector::from_fn(sizes.len(), |i, _| units.bounds[i][side]))
            };
            sizes = end(0).abs().sup(&end(1).abs());
        }
        audit.bound = bound::on_box(&pair, sizes, audit.scale);
        if let Some(units) = range {
            pair = Aligned::matched(&units.standardise(victim), &units.standardise(found))
                .unwrap_or(pair);
        }
        audit.parameter_error = Some(pair.in_paper_scaling().parameter_error());
    }
    audit
}

/// An input, by the values that it gives both first layers. They are linear in the input, so
/// mixing inputs or bisecting between them costs nothing per coordinate.
type Sample = [DVector<f64>; 2];

/// Gaussian inputs, or uniform ones in the range. Where wide ones are too costly to draw, the rest
/// are mixes of three drawn ones.
fn samples(pair: [&Network; 2], range: Option<&Units>, rng: &mut Rng) -> Vec<Sample> {
    let firsts = pair.map(|network| &network.layers[0]);
    let (inputs, width) = (firsts[0].inputs(), firsts[0].outputs() + firsts[1].outputs());
    let parameters: usize = pair.iter().map(|network| network.shape().parameters()).sum();
    let later = parameters - inputs * width;
    let count = (WORK / later).min(MAX_VALUES / width).clamp(4 * SCALES.len(), MAX_SAMPLES);
    // Drawing a normal number costs about as much as twenty multiplications.
    let drawn = (WORK / (inputs * (width + 20))).clamp(6, count);
    let mut samples: Vec<Sample> = Vec::with_capacity(count);
    for _ in 0..drawn {
        let input = match range {
            Some(units) => units.draw(rng),
            None => random::normals(rng, inputs),
        };
        samples.push(firsts.map(|first| &first.weight * &input));
    }
    for _ in drawn..count {
        let (parts, shares) = (random::axes(rng, drawn, 3), random::normals(rng, 3));
        let shares =
            if range.is_some() { shares.abs() / shares.lp_norm(1) } else { shares.normalize() };
        samples.push([0, 1].map(|side| {
            let terms = parts.iter().zip(&shares);
            terms.map(|(&part, &share)| &samples[part as usize][side] * share).sum()
        }));
    }
    for (sample, &scale) in samples.iter_mut().zip(SCALES.iter().cycle()) {
        let scale = if range.is_some() { 1.0 } else { scale };
        (0..2).for_each(|side| sample[side].axpy(1.0, &firsts[side].bias, scale));
    }
    samples
}

/// The best c ≥ 0 and the relative error that it leaves.
fn best_multiple([victim, found]: [DVector<f64>; 2]) -> (f64, f64) {
    let (ours, theirs) = (victim.amax(), found.amax());
    if ours == 0.0 || theirs == 0.0 {
        return if ours == theirs { (1.0, 0.0) } else { (0.0, 1.0) };
    }
    // At size 1, squares neither overflow nor vanish.
    let (victim, found) = (victim / ours, found / theirs);
    let multiple = (victim.dot(&found) / found.norm_squared()).max(0.0);
    let typical = victim.norm() / (victim.len() as f64).sqrt();
    ((multiple * ours / theirs).min(f64::MAX), (found * multiple - victim).amax() / typical)
}

/// Both networks' labels on either side of points of each one's boundary.
fn near_boundaries(
    pair: [&Network; 2],
    samples: &[Sample],
    labels: &[[Label; 2]],
    rng: &mut Rng,
) -> Vec<[Label; 2]> {
    let (mut forwards, mut near) = (pair.map(Forward::new), Vec::new());
    for side in [0, 1] {
        let others: Vec<usize> =
            (0..samples.len()).filter(|&index| labels[index][side] != labels[0][side]).collect();
        if others.is_empty() {
            continue;
        }
        for _ in 0..samples.len() / 10 {
            let from = random::index(rng, samples.len());
            let mut to = random::index(rng, samples.len());
            // Where one label is rare, two random samples would seldom differ.
            if labels[to][side] == labels[from][side] {
                let common = labels[from][side] == labels[0][side];
                to = if common { others[random::index(rng, others.len())] } else { 0 };
            }
            let mut label = |side: usize, share: f64| {
                let ends = samples[from][side].iter().zip(&samples[to][side]);
                forwards[side].label_from(ends.map(|(from, to)| from + share * (to - from)))
            };
            let shares = beside(|share| label(side, share) == labels[from][side]);
            near.extend(shares.map(|at| [label(0, at), label(1, at)]));
        }
    }
    near
}

/// Shares of a segment just to either side of where it stops being the `same` as at its start.
pub(super) fn beside(same: impl FnMut(f64) -> bool) -> [f64; 2] {
    let share = bisect(BESIDE / 64.0, same);
    [share - BESIDE, share + BESIDE]
}

/// `labels` are the victim's and the other's, and there is at least one pair.
pub(super) fn tally<'a>(labels: impl Iterator<Item = &'a [Label; 2]>) -> Agreement {
    let (mut counts, mut same) = (Vec::new(), 0);
    for &[ours, theirs] in labels {
        counts.resize(counts.len().max(ours + 1), 0);
        counts[ours] += 1;
        same += usize::from(ours == theirs);
    }
    let samples: usize = counts.iter().sum();
    let share = |count: usize| count as f64 / samples as f64;
    Agreement {
        samples,
        share: share(same),
        constant: share(counts.into_iter().max().unwrap_or(0)),
    }
}
