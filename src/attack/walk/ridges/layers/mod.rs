//! From the survey to a network, one layer after another.

mod unshown;

use nalgebra::{DMatrix, DVector};

use super::features::{View, features};
use super::neurons::{self, LEAST_SHARED, Neuron};
use super::repair::{Repair, always_on, corners, guess};
use super::survey::{Corner, Survey};
use super::{follow, output, signs, unseen};
use crate::attack::evidence::Doubt;
use crate::attack::probe::Probe;
use crate::attack::walk::{WIDEST_OF_SEVERAL, linear_term};
use crate::math::linalg::Span;
use crate::network::{Activation, Layer, Network, Shape};

/// `equivalent` is claimed only if no neuron's estimated error is larger. The estimates rest on
/// bounds, which are about a hundred times the true errors.
const MOST_ERROR: f64 = 1e-5;

/// No piece of a network that is close is off by a larger angle.
const CLOSE: f64 = 1e-3;
/// A layer whose errors are below this is beyond doubt, and is not read again.
const SETTLED_ERROR: f64 = MOST_ERROR / 1e3;
/// Ridges are compared to one part in so many of the short length, and a network has a piece if it
/// is off by no more than so many of those lengths.
const LENIENCY: f64 = 4.0;
/// Behind a wide layer with more neurons than this, the cells are too many to follow a neuron through.
const MOST_FOLLOWED: usize = 32;
/// Trails that cannot be joined each stand in for a part of their neuron, up to so many for each.
const TRAILS_PER_NEURON: usize = 3;
/// So many doubtful neurons may be left out of a layer, to give the others their signs.
const MOST_DROPPED: usize = 2;
/// Of a unit vector, less than this is error: no new direction, and no weights to scale by.
const FAINT: f64 = 1e-6;

/// What a reading may rest on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trust {
    /// Only neurons that several ridges confirm.
    Confirmed,
    /// Also guesses at the rest of the last hidden layer.
    Guesses,
}

/// The weight from `feature` of the layer before `depth` to `neuron` of that layer.
#[derive(Clone, Copy)]
pub(super) struct Weight {
    pub depth: usize,
    pub neuron: usize,
    pub feature: usize,
}

/// What the ridges show so far.
#[derive(Clone, Default)]
pub(super) struct Reading {
    /// The neurons of each layer that was reached.
    pub neurons: Vec<Vec<Neuron>>,
    /// All of those but the last as layers, and whether each is split for want of signs.
    pub known: Vec<Layer>,
    is_split: Vec<bool>,
    /// Whether some neurons had to be followed, behind a layer that was split at first.
    pub is_followed: bool,
    /// The best network on these neurons.
    pub network: Option<Network>,
    /// Whether it has every measured piece.
    pub fits: bool,
    /// Whether it nearly has, so that its misses show where a faint neuron is lacking.
    pub is_close: bool,
    /// Why it may not be the victim's function even so.
    pub doubts: Vec<Doubt>,
    pub has_guesses: bool,
}

impl Reading {
    /// Reads all layers again from a survey that has grown, and puts the output layer on top.
    pub fn again(&self, probe: &mut Probe, survey: &Survey, shape: &Shape, trust: Trust) -> Self {
        let (mut reading, has_signs, shown) = self.hidden_layers(probe, survey, shape, trust);
        if reading.is_followed && reading.has_guesses {
            reading.correct_guesses(probe, survey, shape, &shown);
        }
        // With the last layer's signs, the output needs no linear term and has half the unknowns.
        for is_signed in [true, false] {
            if !reading.fits && (has_signs || !is_signed) {
                reading.finish(probe, survey, shape, is_signed);
            }
        }
        // Leaks wait for the lift, whose further inputs may tell them apart.
        let is_relu = shape.activations().last() == Some(&Activation::Relu);
        if reading.fits && is_relu && reading.doubts.iter().any(is_linear_term) {
            reading =
                reading.clone().without_carriers(probe, survey, shape, &shown).unwrap_or(reading);
        }
        reading
    }

    /// Reads the hidden layers, except those that are beyond doubt. Also gives whether the last that
    /// was reached has its signs, and which of its weights some ridge has shown.
    pub fn hidden_layers(
        &self,
        probe: &Probe,
        survey: &Survey,
        shape: &Shape,
        trust: Trust,
    ) -> (Self, bool, Vec<Vec<bool>>) {
        let (may_guess, tolerance) = (trust == Trust::Guesses, probe.tolerance.short() / LENIENCY);
        let mut reading = Self { has_guesses: may_guess, ..Self::default() };
        let mut is_open = vec![true; survey.corners.len()];
        let (mut has_signs, mut shown, mut is_wide) = (false, Vec::new(), false);
        for (depth, (&width, &activation)) in
            shape.hidden().iter().zip(shape.activations()).enumerate()
        {
            let (is_last, is_relu) =
                (depth + 1 == shape.hidden().len(), activation == Activation::Relu);
            let (mut neurons, mut hidden) = (Vec::new(), None);
            if (0..=depth).all(|depth| self.is_settled(depth, shape)) && !reading.ends_split() {
                neurons.clone_from(&self.neurons[depth]);
                has_signs = is_relu && !is_wide && neurons.len() <= reading.inputs(probe);
            } else {
                let mut view = View::new(&reading.known, survey, tolerance);
                if reading.ends_split() {
                    let search =
                        follow::Search::new(&reading.known, &view, survey, &is_open, tolerance);
                    let (split, activation) =
                        (&reading.known[depth - 1], shape.activations()[depth - 1]);
                    let signed;
                    (signed, neurons) = search.neurons(split, activation, is_last && may_guess);
                    let most = if is_last { TRAILS_PER_NEURON * width } else { width };
                    neurons.truncate(most.min(WIDEST_OF_SEVERAL));
                    reading.is_followed = true;
                    if let Some(signed) = signed {
                        (reading.known[depth - 1], reading.is_split[depth - 1]) = (signed, false);
                        view = View::new(&reading.known, survey, tolerance);
                    }
                } else {
                    neurons = neurons::find(&view, survey, &is_open, tolerance);
                    neurons.truncate(width);
                }
                corners::complete(&mut neurons, &view, survey, &is_open);
                if is_last && may_guess && !reading.is_followed {
                    guess::prune(&mut neurons, &view);
                }
                shown = neurons.iter().map(|neuron| neuron.known.clone()).collect();
                if is_last && may_guess {
                    guess::complete(&mut neurons, width, &view, survey, &is_open);
                }
                let may_hide = is_relu && !is_last && Repair::AlwaysOn.runs();
                if may_hide && depth == 0 && probe.width <= width {
                    hidden = always_on::find(&mut neurons, probe.width, &view, tolerance);
                    Repair::AlwaysOn.wins(hidden.is_some());
                }
                has_signs = hidden.is_some()
                    || (is_relu && orient(&mut neurons, &view, tolerance, is_last));
                if may_hide && !has_signs && depth > 0 && width <= reading.inputs(probe) {
                    hidden = always_on::find(&mut neurons, width, &view, tolerance);
                    has_signs = Repair::AlwaysOn.wins(hidden.is_some());
                }
            }
            for (is_open, corner) in
                is_open.iter_mut().zip(&survey.corners).filter(|(is_open, _)| **is_open && !is_last)
            {
                let at = features(&reading.known, &corner.at);
                *is_open = !neurons.iter().any(|neuron| neuron.passes(&at, corner.error));
            }
            // A layer that only seems wide, since the one before lacks a neuron, waits for that neuron.
            is_wide |= neurons.len() > reading.inputs(probe) && width > shape.widths()[depth];
            let can_follow =
                (is_wide || !is_relu) && neurons.len() <= MOST_FOLLOWED.max(probe.width);
            let goes_on = !is_last && !neurons.is_empty() && (has_signs || can_follow);
            if goes_on {
                let all: Vec<_> = neurons.iter().cloned().chain(hidden).collect();
                let layer = layer(&all, reading.inputs(probe));
                reading.known.push(if has_signs { layer } else { signs::split(&layer) });
            }
            reading.neurons.push(neurons);
            reading.is_split.push(goes_on && !has_signs);
            if !goes_on {
                break;
            }
        }
        (reading, has_signs, shown)
    }

    /// Whether the last of the known layers is split.
    pub fn ends_split(&self) -> bool {
        self.known.len().checked_sub(1).is_some_and(|depth| self.is_split[depth])
    }

    /// Whether the pieces leave no other function possible, once a lift has settled the signs.
    pub fn is_forced(&self) -> bool {
        self.fits && self.doubts.iter().all(is_linear_term)
    }

    /// Whether other output layers have all the pieces too.
    pub fn is_loose(&self) -> bool {
        self.fits && self.doubts.contains(&Doubt::OutputOpen)
    }

    /// How many neurons were found in each layer that was reached.
    pub fn found(&self) -> Vec<usize> {
        self.neurons.iter().map(Vec::len).collect()
    }

    /// The layers in which neurons were found, up to the first that is split.
    pub fn layers(&self) -> Vec<Layer> {
        let each = self.neurons.iter().enumerate().map_while(|(depth, neurons)| {
            let inputs = neurons.first()?.row.len() - 1;
            let signed = self.known.get(depth).filter(|_| !self.is_split[depth]).cloned();
            let is_shown = !self.is_split[..depth].contains(&true);
            is_shown.then(|| signed.unwrap_or_else(|| layer(neurons, inputs)))
        });
        each.collect()
    }

    /// The layers that have their signs, and then the next one with each neuron turned both ways.
    pub fn warm_start(&self) -> Vec<Layer> {
        let unsigned = self.neurons.get(self.known.len()).into_iter().flatten();
        let turned =
            |neuron: &Neuron| [neuron.clone(), Neuron { row: -&neuron.row, ..neuron.clone() }];
        let both: Vec<_> = unsigned.filter(|n| n.is_mostly_known()).flat_map(turned).collect();
        let last = both.first().map(|neuron| layer(&both, neuron.row.len() - 1));
        self.known.iter().cloned().chain(last).collect()
    }

    /// Whether a layer is complete, has its signs, and has let most of the next one be found.
    fn is_settled(&self, depth: usize, shape: &Shape) -> bool {
        let [own, next, ..] = self.neurons.get(depth..).unwrap_or_default() else { return false };
        let [width, next_width, ..] = shape.hidden()[depth..] else { return false };
        let is_exact = |neuron: &Neuron| neuron.is_whole() && neuron.error < SETTLED_ERROR;
        own.len() == width
            && own.iter().all(is_exact)
            && !self.is_split[depth]
            && 2 * next.len() >= next_width
    }

    /// The number of features that the known layers give.
    fn inputs(&self, probe: &Probe) -> usize {
        self.known.last().map_or(probe.width, Layer::outputs)
    }

    /// Puts the output layer on top.
    fn finish(&mut self, probe: &mut Probe, survey: &Survey, shape: &Shape, is_signed: bool) {
        let mut known = self.known.clone();
        let mut last = self.neurons.last().map(|neurons| layer(neurons, self.inputs(probe)));
        known.extend(last.take_if(|_| is_signed));
        let Some(output) =
            output::solve(&known, last.as_ref(), &[], survey, shape.outputs(), &mut probe.rng)
        else {
            return;
        };
        self.fits = output.misfit < LENIENCY * probe.tolerance.short();
        self.is_close = self.fits || output.misfit < CLOSE;
        let inputs = output.weights.ncols() - 1;
        let top = match &last {
            Some(last) => linear_term::carry(last, &output.weights).to_vec(),
            None => vec![Layer::relu(
                output.weights.columns(0, inputs).into_owned(),
                output.weights.column(inputs).into_owned(),
            )],
        };
        let carriers = last.map_or(0, |last| top[0].outputs() - last.outputs());
        self.network = Some(Network { layers: [known, top].concat() });
        let is_exact = |neuron: &Neuron| neuron.is_whole() && neuron.error < MOST_ERROR;
        let is_confirmed = self.neurons.iter().flatten().all(is_exact)
            && is_telling(survey, shape)
            && self.found().iter().zip(shape.hidden()).all(|(found, width)| found <= width);
        self.doubts = unseen(shape, &self.found()).collect();
        let split = self.is_split.iter().zip(1..).filter(|(is_split, _)| **is_split);
        self.doubts.extend(split.map(|(_, layer)| Doubt::Split { layer }));
        self.doubts.extend((!is_confirmed || !self.fits).then_some(Doubt::Unconfirmed));
        self.doubts.extend((!output.is_unique).then_some(Doubt::OutputOpen));
        self.doubts.extend((carriers > 0).then_some(Doubt::LinearTerm { neurons: carriers }));
    }

    /// The known neurons that account for the corner.
    fn owners<'a>(&'a self, corner: &'a Corner) -> impl Iterator<Item = &'a Neuron> {
        self.neurons.iter().enumerate().flat_map(move |(depth, neurons)| {
            let at = features(&self.known[..depth], &corner.at);
            neurons.iter().filter(move |neuron| {
                !neuron.is_guess
                    && neuron.error < MOST_ERROR.max(corner.error)
                    && neuron.passes(&at, corner.error)
            })
        })
    }

    pub fn explains(&self, corner: &Corner) -> bool {
        self.owners(corner).next().is_some()
    }

    /// Whether the corner's neuron has all its weights.
    pub fn has_finished(&self, corner: &Corner) -> bool {
        self.owners(corner).any(Neuron::is_whole)
    }

    pub fn unknown(&self) -> Vec<Weight> {
        let mut unknown = Vec::new();
        for (depth, neurons) in self.neurons.iter().enumerate() {
            for (neuron, Neuron { known, .. }) in neurons.iter().enumerate() {
                let features = (0..known.len()).filter(|&feature| !known[feature]);
                unknown.extend(features.map(|feature| Weight { depth, neuron, feature }));
            }
        }
        unknown
    }

    /// How many weights are known. Neurons beyond the shape's are parts of others, and do not count.
    pub fn progress(&self, shape: &Shape) -> usize {
        let neurons = self.neurons.iter().zip(shape.hidden());
        let counted = neurons.flat_map(|(neurons, &width)| neurons.iter().take(width));
        counted.flat_map(|neuron| &neuron.known).filter(|&&known| known).count()
    }
}

fn is_linear_term(doubt: &Doubt) -> bool {
    matches!(doubt, Doubt::LinearTerm { .. })
}

/// Gives a layer its signs, if need be without its most doubtful neurons. Returns whether it could.
fn orient(neurons: &mut Vec<Neuron>, view: &View, tolerance: f64, is_last: bool) -> bool {
    let has_signs = signs::orient(neurons, view, tolerance);
    if has_signs || is_last || !Repair::DropDoubtful.runs() {
        return has_signs;
    }
    // A neuron of the next layer can pass for one of this where few features change.
    let mut sure = neurons.clone();
    sure.retain(Neuron::is_mostly_known);
    let helps = (neurons.len().saturating_sub(MOST_DROPPED)..neurons.len()).contains(&sure.len())
        && signs::orient(&mut sure, view, tolerance);
    if Repair::DropDoubtful.wins(helps) {
        *neurons = sure;
    }
    helps
}

/// Whether a direction that two ridges share is evidence. If all pieces lie in three dimensions,
/// any two ridges share one: that is so for three neurons and an output bias of zero.
fn is_telling(survey: &Survey, shape: &Shape) -> bool {
    let mut span = Span::default();
    for piece in &survey.pieces {
        if span.len() < LEAST_SHARED {
            span.extend(&piece.plane.normal.push(piece.plane.offset).normalize(), FAINT);
        }
    }
    let later = shape.hidden().iter().skip(1).all(|&width| width >= LEAST_SHARED);
    shape.hidden().is_empty() || (span.len() == LEAST_SHARED && later)
}

/// Rows are scaled to unit weights, so that features are distances and later layers stay balanced.
fn layer(neurons: &[Neuron], inputs: usize) -> Layer {
    let lengths: Vec<f64> =
        neurons.iter().map(|neuron| neuron.row.rows(0, inputs).norm().max(FAINT)).collect();
    Layer::relu(
        DMatrix::from_fn(neurons.len(), inputs, |row, column| {
            neurons[row].row[column] / lengths[row]
        }),
        DVector::from_fn(neurons.len(), |row, _| neurons[row].row[inputs] / lengths[row]),
    )
}
