//! Fitting what the ridges leave open: neurons that bend the boundary once or twice, or never.

use itertools::Itertools;
use nalgebra::DVector;

use super::{Attempt, Repair};
use crate::attack::event::{Asked, Method, Step};
use crate::attack::evidence::{Candidate, Doubt};
use crate::attack::geometry::Point;
use crate::attack::probe::Probe;
use crate::attack::walk::fit::{Evidence, Fit};
use crate::attack::walk::ridges::Ridges;
use crate::attack::walk::ridges::neurons::Neuron;
use crate::attack::walk::ridges::survey::{Corner, Survey};
use crate::math::random;
use crate::network::tangent::activations;
use crate::network::{Label, Layer, Network, Shape};
use crate::oracle::Spent;

/// Layers with no more parameters than this are fitted.
const MOST_PARAMETERS: usize = 160;
/// Multiplications for one fit.
const WORK: u64 = 1_500_000_000;
/// Points on a measured plane are off by its error, which is about so many brackets.
const PLANE_ERROR: f64 = 1e4;
/// A stretch loses this share at each end, since the walk's own ends are coarse and may be just
/// past a corner.
const INSET: f64 = 0.05;
/// A label is asked for this share of the size beside it, and the boundary taken to come this share
/// as near.
const BESIDE: f64 = 0.1;
const NEAREST: f64 = 0.25;

/// What a fit allows for.
#[derive(Clone, Copy, PartialEq)]
enum Plan {
    Plain,
    /// The outputs tie on a whole region, which has this label.
    Flat(Label),
}

/// A plan is kept for as long as its fits succeed.
const PLANS: [Plan; 4] = [Plan::Plain, Plan::Flat(0), Plan::Flat(1), Plan::Plain];

/// The shape of the layers that follow `known`.
fn rest(shape: &Shape, known: &[Layer]) -> Shape {
    let inputs = known.last().map_or(shape.inputs(), Layer::outputs);
    Shape::unchecked([&[inputs], &shape.widths()[known.len() + 1..]].concat())
}

pub fn can_fit(walk: &Ridges) -> bool {
    let is_small = rest(&walk.shape, &walk.reading.known).parameters() <= MOST_PARAMETERS;
    is_small && !walk.reading.ends_split()
}

/// Fits the layers that the ridges leave open, as in the plane.
pub(super) fn fit(walk: &mut Ridges, probe: &mut Probe, failures: usize) -> Attempt {
    let plan = PLANS[failures % PLANS.len()];
    let known = &walk.reading.known[..];
    let shape = rest(&walk.shape, known);
    probe.step(Step::Fit);
    let neurons = walk.reading.neurons.get(known.len()).map_or(&[][..], Vec::as_slice);
    let rest = Rest { known, neurons, parameters: shape.parameters() };
    let mut evidence = rest.evidence(probe, &walk.survey, &walk.targets.labelled)?;
    let mut is_flat = false;
    if let Plan::Flat(label) = plan
        && Repair::FitFlat.runs()
    {
        evidence.flatten(label);
        is_flat = true;
    }
    let solve = |probe: &mut Probe| Fit::new(shape.widths(), WORK, 1).solve(probe, &evidence, WORK);
    let tolerance = probe.tolerance.coarser(PLANE_ERROR);
    // Hops in the features of known layers are no networks of the slice, so nothing can draw them.
    let found =
        probe.with(
            tolerance,
            |probe| if known.is_empty() { solve(probe) } else { probe.quietly(solve) },
        );
    Repair::FitFlat.wins(is_flat && found.is_some());
    let network = found.map(|tail| walk.untied(Network { layers: [known, &tail.layers].concat() }));
    Ok(network.map(|network| Candidate::new(network, Method::Fit, vec![Doubt::Fitted])))
}

/// The layers after the `known` ones, as a network of their features.
struct Rest<'a> {
    known: &'a [Layer],
    /// Those neurons of its first layer that the ridges show.
    neurons: &'a [Neuron],
    parameters: usize,
}

impl Rest<'_> {
    fn inputs(&self, at: &DVector<f64>) -> DVector<f64> {
        activations(self.known, at)
    }

    /// Whether a corner is one of its own, since no known neuron switches there.
    fn bends_at(&self, corner: &Corner) -> bool {
        self.known.iter().enumerate().all(|(depth, layer)| {
            let values = layer.apply(&activations(&self.known[..depth], &corner.at));
            values.iter().all(|value| value.abs() > corner.error)
        })
    }

    /// The survey in the rest's inputs, where its edges are still straight. `labelled` are
    /// points with a guess at their distance from the boundary.
    fn evidence(
        &self,
        probe: &mut Probe,
        survey: &Survey,
        labelled: &[(Asked, f64)],
    ) -> Result<Evidence, Spent> {
        let plane = |piece: usize| &survey.pieces[piece].plane;
        // Each ridge once, the latest first: they are where the last network was wrong.
        let own = survey.corners.iter().positions(|corner| self.bends_at(corner));
        let ridges = survey.ridges(own.rev()).take(self.parameters);
        let corners = ridges.map(|corner| self.inputs(&survey.corners[corner].at)).collect_vec();
        let width = self.known.last().map_or(probe.width, Layer::outputs);
        let mut evidence = Evidence::new(width, &corners);
        // An edge pins two directions of its piece.
        let mut counts = vec![0; survey.pieces.len()];
        let useful = survey.stretches.iter().rev().filter_map(|stretch| {
            let piece = stretch.piece?;
            counts[piece] += 2;
            (counts[piece] <= probe.width + 1).then_some((stretch, plane(piece)))
        });
        for (stretch, plane) in useful.take(2 * self.parameters).collect::<Vec<_>>() {
            let middle = stretch.middle();
            let [from, to] = [&stretch.from, &stretch.to]
                .map(|end| self.inputs(&plane.nearest(&end.lerp(&middle, INSET))));
            evidence.edge(&from, &to, stretch.labels);
            let distance = BESIDE * (1.0 + middle.amax());
            let (sign, label) = [(1.0, stretch.labels.0), (-1.0, stretch.labels.1)]
                [random::index(&mut probe.rng, 2)];
            let beside = Point::dense(middle + &stretch.across * (sign * distance));
            if probe.label(&beside)? == label {
                evidence.label(&self.inputs(&beside.values), label, NEAREST * distance);
            }
        }
        for (asked, distance) in labelled.iter().rev().take(self.parameters) {
            evidence.label(&self.inputs(&asked.at.values), asked.label, *distance);
        }
        for neuron in self.neurons {
            evidence.neuron(&neuron.row.rows(0, width).into_owned(), neuron.row[width]);
        }
        Ok(evidence)
    }
}
