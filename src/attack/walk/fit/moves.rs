//! The jumps that take a fit out of a local minimum.

use nalgebra::DVector;
use rand::RngExt;

use super::descent::Descent;
use super::evidence::{Demand, Evidence};
use super::lines::{Line, Lines};
use super::model::{LANES, Lanes, Model, combine};
use super::system::{System, dot};
use super::work;
use crate::attack::event::Move;
use crate::attack::probe::NEGLIGIBLE;
use crate::math::linalg::Span;
use crate::math::random::{self, Rng};

/// The share of hops that flip.
const FLIPS: f64 = 0.2;
/// The share of first-layer placements that are on a line that crosses no edge.
const ON_LINES: f64 = 0.8;
/// Other placements are drawn this often, for the one that crosses the fewest edges.
const PLACEMENTS: usize = 12;
/// Keeps a refitted layer's weights small where the facts leave them open.
const DAMPING: f64 = 1e-6;
/// The spread of fresh output weights, and of the weight with which a moved neuron starts.
const FRESH: f64 = 0.1;
pub(super) const FAINT: f64 = 0.01;
/// A corner this near a neuron is taken, and another neuron goes through it with this weight.
const TAKEN: f64 = 1e-4;
const TAKEN_WEIGHT: f64 = 0.03;
/// A corner counts as half a use of its nearest neuron at this residual. Every neuron starts with
/// some use and every corner with some misfit, so that each can be drawn.
const HALF_USE: f64 = 0.003;
const LEAST_USE: f64 = 0.5;
const LEAST_MISFIT: f64 = 1e-12;
/// A neuron crosses an edge if the product of its values at the ends is below this, which rounding
/// alone is not. One that only touches the boundary bends it nowhere, and counts as crossing so
/// many.
const CROSSES: f64 = -1e-12;
const TOUCH_FAULTS: usize = 2;
/// The share of clear lines that go through one corner alone. Among the others, one through three
/// or more is this many times as likely, since that is seldom chance.
const LONE_LINES: f64 = 0.4;
const ROW_WEIGHT: f64 = 5.0;

/// A random network whose neurons each pass through some corners.
pub(super) fn scatter(
    widths: &[usize],
    descent: &mut Descent,
    lines: &Lines,
    rng: &mut Rng,
) -> Model {
    let (mut model, evidence) = (Model::zeros(widths, false), descent.evidence);
    // Three corners in a row are all but surely on a neuron of the first layer.
    let mut rows: Vec<_> = lines.chords.iter().filter(|chord| chord.corners.len() > 2).collect();
    for neuron in 0..if model.depth() > 0 { widths[1] } else { 0 } {
        if let Some(known) = evidence.neurons.get(neuron) {
            place(&mut model, neuron, known.as_slice(), rng);
        } else if !rows.is_empty() {
            let row = rows.swap_remove(random::index(rng, rows.len()));
            place(&mut model, neuron, row.line.as_slice(), rng);
        } else {
            let weights = openness(&model, neuron, evidence);
            relocate(&mut model, (0, neuron), &weights, descent, lines, rng);
        }
    }
    scatter_from(&mut model, 1, descent, lines, rng);
    model
}

/// Draws anew the hidden layers from `first` on, which is not the very first, and the outputs.
pub(super) fn scatter_from(
    model: &mut Model,
    first: usize,
    descent: &mut Descent,
    lines: &Lines,
    rng: &mut Rng,
) {
    let depth = model.depth();
    for layer in first..depth {
        let weights = openness(model, model.widths[1], descent.evidence);
        for neuron in 0..model.widths[layer + 1] {
            relocate(model, (layer, neuron), &weights, descent, lines, rng);
        }
    }
    for output in 0..model.widths[depth + 1] {
        model
            .row_mut(depth, output)
            .iter_mut()
            .for_each(|value| *value = FRESH * random::normal(rng));
    }
}

/// Per corner, a weight that is small if one of the first `count` neurons passes through it.
fn openness(model: &Model, count: usize, evidence: &Evidence) -> Vec<f64> {
    let is_taken = |corner: &DVector<f64>| {
        (0..count).any(|neuron| dot(model.row(0, neuron), corner.as_slice()).abs() < TAKEN)
    };
    evidence.corners().map(|corner| if is_taken(corner) { TAKEN_WEIGHT } else { 1.0 }).collect()
}

/// Flips a neuron or two, or moves a little-used one onto a badly fitted corner.
pub(super) fn hop(model: &mut Model, descent: &mut Descent, lines: &Lines, rng: &mut Rng) -> Move {
    let evidence = descent.evidence;
    let neurons: Vec<_> =
        (0..model.depth()).flat_map(|l| (0..model.widths[l + 1]).map(move |j| (l, j))).collect();
    let corners: Vec<_> = evidence.corners().collect();
    let flippable = &neurons[if model.loose { model.widths[1] } else { 0 }..];
    if !flippable.is_empty() && rng.random_bool(FLIPS) {
        for _ in 0..=random::index(rng, 2) {
            let (layer, neuron) = flippable[random::index(rng, flippable.len())];
            let before = model.clone();
            model.row_mut(layer, neuron).iter_mut().for_each(|value| *value = -*value);
            refit(model, &before, layer + 1, None, descent);
        }
        return Move::Flip;
    }
    let (mut uses, mut misfits) = (vec![0.0f64; neurons.len()], vec![LEAST_MISFIT; corners.len()]);
    descent.cost(model);
    for residual in &descent.residuals {
        let (point, demand) = &evidence.facts[residual.fact];
        let closeness = corners.iter().map(|corner| dot(corner.as_slice(), point.as_slice()));
        let Some((nearest, _)) = closeness.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)) else {
            break;
        };
        // A boundary that is off nearby also speaks against a corner.
        misfits[nearest] += residual.value.abs();
        if matches!(demand, Demand::Corner) {
            let user = model.widths[1..=residual.layer].iter().sum::<usize>() + residual.terms[0].0;
            uses[user] += 1.0 / (1.0 + residual.value.abs() / HALF_USE);
        }
    }
    descent.work += work::blame(corners.len(), descent.residuals.len());
    let (layer, neuron) =
        neurons[pick(rng, uses.iter().map(|uses| 1.0 / ((LEAST_USE + uses) * (LEAST_USE + uses))))];
    let before = model.clone();
    relocate(model, (layer, neuron), &misfits, descent, lines, rng);
    // The moved neuron either helps to do its old job, or starts with next to no weight.
    refit(model, &before, layer + 1, rng.random_bool(0.5).then_some(neuron), descent);
    for next in 0..model.widths[layer + 2] {
        model.row_mut(layer + 1, next)[neuron] += FAINT * random::normal(rng);
    }
    Move::Relocate
}

/// An index, with a chance in proportion to its weight.
fn pick(rng: &mut Rng, weights: impl Iterator<Item = f64> + Clone) -> usize {
    let mut rest = rng.random::<f64>() * weights.clone().sum::<f64>();
    let reached = |weight| {
        rest -= weight;
        rest <= 0.0
    };
    weights.into_iter().position(reached).unwrap_or(0)
}

/// Puts a neuron through a corner or a few, drawn by their weights, and through few edges.
fn relocate(
    model: &mut Model,
    (layer, neuron): (usize, usize),
    weights: &[f64],
    descent: &mut Descent,
    lines: &Lines,
    rng: &mut Rng,
) {
    let first = pick(rng, weights.iter().copied());
    if layer == 0
        && lines.corners.len() == weights.len()
        && rng.random_bool(ON_LINES)
        && let Some(line) = clear_line(lines, first, weights, rng)
    {
        return place(model, neuron, line.as_slice(), rng);
    }
    let (mut pass, columns) = (model.pass(), model.columns(layer));
    let mut inputs: Vec<Lanes> = Vec::new();
    for points in descent.points.chunks_exact(model.columns(0)) {
        model.evaluate(points, &mut pass);
        inputs.extend(&pass.inputs[layer]);
    }
    // Corners are the first facts.
    let input = |fact: usize| {
        DVector::from_fn(columns, |row, _| inputs[fact / LANES * columns + row][fact % LANES])
    };
    let (mean, others) =
        (mean(weights), random::index(rng, model.widths[0] + 2).min(model.widths[layer] - 1));
    let mut fewest = usize::MAX;
    for _ in 0..PLACEMENTS {
        let mut through = vec![first];
        through.extend((0..others).map(|_| pick(rng, weights.iter().map(|weight| weight + mean))));
        let through = through.into_iter().filter(|_| !weights.is_empty()).map(input);
        let Some(row) = random_row(columns, through, rng) else { continue };
        let values: Vec<_> =
            inputs.chunks_exact(columns).map(|block| combine(row.as_slice(), block)).collect();
        let ends =
            descent.evidence.edges.iter().map(|edge| edge.0.map(|end| values.as_flattened()[end]));
        let sides =
            [1.0, -1.0].map(|sign| ends.clone().any(|[from, to]| sign * (from + to) > NEGLIGIBLE));
        let faults = ends.filter(|[from, to]| from * to < CROSSES).count()
            + if sides == [true; 2] { 0 } else { TOUCH_FAULTS };
        descent.work += work::placement(inputs.len() * LANES);
        if faults < fewest {
            fewest = faults;
            model.row_mut(layer, neuron).copy_from_slice(row.as_slice());
        }
        if faults == 0 {
            break;
        }
    }
}

fn mean(weights: &[f64]) -> f64 {
    weights.iter().sum::<f64>() / weights.len().max(1) as f64
}

/// A line through corner `first` that crosses no edge.
fn clear_line(lines: &Lines, first: usize, weights: &[f64], rng: &mut Rng) -> Option<Line> {
    let fan = &lines.corners.get(first)?.fan;
    let chords: Vec<_> = lines.chords.iter().filter(|c| c.corners.contains(&first)).collect();
    if chords.is_empty() || !fan.is_empty() && rng.random_bool(LONE_LINES) {
        return fan.get(random::index(rng, fan.len().max(1))).copied();
    }
    let mean = mean(weights);
    let weight = |corners: &[usize]| {
        let others = corners.iter().filter(|&&corner| corner != first);
        others.map(|&other| weights[other] + mean).sum::<f64>()
            * if corners.len() > 2 { ROW_WEIGHT } else { 1.0 }
    };
    Some(chords[pick(rng, chords.iter().map(|chord| weight(&chord.corners)))].line)
}

/// Puts a first-layer neuron on a line, facing either way.
fn place(model: &mut Model, neuron: usize, line: &[f64], rng: &mut Rng) {
    let sign = if rng.random() { 1.0 } else { -1.0 };
    model
        .row_mut(0, neuron)
        .iter_mut()
        .zip(line)
        .for_each(|(weight, value)| *weight = sign * value);
}

/// Random weights for a neuron that switches at each of the inputs.
fn random_row(
    columns: usize,
    through: impl Iterator<Item = DVector<f64>>,
    rng: &mut Rng,
) -> Option<DVector<f64>> {
    let mut fixed = Span::default();
    through.for_each(|input| _ = fixed.extend(&input, NEGLIGIBLE));
    fixed.rest(&random::normals(rng, columns)).try_normalize(NEGLIGIBLE)
}

/// Sets `layer` by least squares to give what it gave in `before`, without using input `unused`.
fn refit(
    model: &mut Model,
    before: &Model,
    layer: usize,
    unused: Option<usize>,
    descent: &mut Descent,
) {
    let blocks = descent.points.chunks_exact(model.columns(0));
    let (mut old, mut new, count) = (before.pass(), model.pass(), blocks.len());
    let mut inputs: Vec<Lanes> = vec![[0.0; LANES]; model.columns(layer) * count];
    let mut targets: Vec<Lanes> = vec![[0.0; LANES]; model.widths[layer + 1] * count];
    for (block, points) in blocks.enumerate() {
        before.evaluate(points, &mut old);
        model.evaluate(points, &mut new);
        for (input, lanes) in new.inputs[layer].iter().enumerate().filter(|i| Some(i.0) != unused) {
            inputs[input * count + block] = *lanes;
        }
        for (output, lanes) in old.values[layer].iter().enumerate() {
            targets[output * count + block] = *lanes;
        }
    }
    let mut system = System::default();
    (system.derivatives, system.values) = (inputs.into_flattened(), vec![0.0; count * LANES]);
    descent.work += system.prepare() + work::refit(count * LANES, model.parameters.len());
    for (output, target) in targets.chunks_exact(count.max(1)).enumerate() {
        system.values.iter_mut().zip(target.as_flattened()).for_each(|(value, t)| *value = -t);
        let mut row = vec![0.0; model.columns(layer)];
        if system.step(DAMPING, &mut row, &mut descent.work).is_some() {
            model.row_mut(layer, output).copy_from_slice(&row);
        }
    }
}
