//! The walk in the plane: trace the boundary exactly, then find a network that has it.
//!
//! Each exact fit is compared with the cells, and any difference becomes new evidence. The victim
//! is also asked at the fit's own vertices, where a missed island would be. If only the corners
//! within ±64 can be fitted, the result states that reach.
//!
//! Where a layer has only one neuron on, all boundary is parallel, so a deep victim is also asked
//! at 130 points across each of its four longest edges, for a strip too thin for the seeds.

mod compare;
mod shapes;
mod tiling;
mod trace;

use itertools::Itertools;
use nalgebra::{DMatrix, DVector};

use super::fit::Fit;
use super::sites::Site;
use super::walker::{Edge, INSET, Spot};
use super::{Solver, polish};
use crate::attack::event::{Asked, Event, Method, Step};
use crate::attack::evidence::{Best, Candidate, Doubt};
use crate::attack::geometry::{Plane, Point};
use crate::attack::halt::Halt;
use crate::attack::paper;
use crate::attack::probe::{Crossing, LONGEST_STRIDE, Piece, Probe};
use crate::network::{Network, Shape};
use crate::text::say;
use trace::{REACH, Trace};

/// Seeds from which the walk starts, that look for islands after it, and that look once more if
/// there is still no boundary.
const FIRST_SEEDS: usize = 28;
const ISLAND_SEEDS: usize = 6000;
const LAST_SEEDS: usize = 30_000;
/// Without islands this many find everything.
const STRIP_SEEDS: usize = 1000;
/// Multiplications that one search for a fit may take: a few seconds.
const FIT_WORK: u64 = 12_000_000_000;
/// If nothing fits the whole trace, a fit within this reach still beats a stand-in.
const NEAR_REACH: f64 = 64.0;
/// With more corners than these, for one hidden layer and for several, a fit seldom succeeds and
/// gets less work.
const MOST_CORNERS: usize = 40;
const MOST_DEEP_CORNERS: usize = 24;
/// So does one of more parameters than this, each of whose steps is dear.
const MOST_PARAMETERS: usize = 160;
/// With more edges than these it is not tried.
const MOST_FITTED_EDGES: usize = 120;
/// A counterexample this close to the boundary, relative to its size, is kept only on trial.
const THIN: f64 = 1e-4;
/// Comparisons with the trace before the fit starts afresh.
const ROUNDS_PER_START: usize = 12;
/// Vertices of a fitted network at which the victim is asked for a hidden island.
const MOST_VERTICES: usize = 300;
/// Closing an island takes so many neurons.
pub(super) const ISLAND_NEURONS: usize = 3;
/// The work of a fit that seldom succeeds, of a last try at the far parts, and of a try with a
/// counterexample that is on trial.
const UNLIKELY_WORK: u64 = FIT_WORK / 10;
const FAR_WORK: u64 = FIT_WORK / 4;
const TRIAL_WORK: u64 = FIT_WORK / 24;
/// The first try at the whole trace gets one part in so many, for one hidden layer and for several.
const PARTS: u64 = 4;
const DEEP_PARTS: u64 = 12;
/// A comparison costs so many multiplications per parameter, for each vertex and each tile.
const COMPARING: usize = 200;
/// An edge that comes no nearer than this is a far part, even without a far corner.
const FAR_EDGE: f64 = 1.5 * NEAR_REACH;
/// A site has this share of its edge's length as room.
const ROOM: f64 = 0.125;
/// The paper's steps judge their candidates on one seed in so many.
const JUDGING_EVERY: usize = 16;

/// A network, the reach within which it has the trace, and its vertices.
type Fitted = (Network, f64, Vec<Spot>);

/// The state of the walk on a victim of one or two inputs.
pub(super) struct Planar {
    trace: Trace,
    /// The victim's, with two inputs, and the one that is being fitted. They differ if it is hidden.
    told: Shape,
    shape: Shape,
    /// The slice's dimensions, and whether they are the victim's own inputs.
    width: usize,
    is_whole: bool,
    fit: Fit,
    /// Searches that may follow the current one: the patience, less one. They cost no queries, and
    /// more of them never change a run that fewer had fitted.
    spare: u32,
    /// Whether a network that the paper's steps found is polished.
    wants_polish: bool,
}

impl Solver for Planar {
    fn propose(&mut self, probe: &mut Probe, best: &mut Best) -> Result<Option<Candidate>, Halt> {
        let found = self.search(probe);
        if found.is_err()
            && let Ok(draft) = self.traced_copy()
        {
            best.offer_draft(on_inputs(draft, probe), |_| 0);
        }
        let mut candidate = on_inputs(found?, probe);
        if self.is_whole {
            candidate.seeds = self.trace.searched(probe, candidate.traced.unwrap_or(REACH));
        }
        probe.emit(Event::Fitted { network: candidate.network.clone(), method: candidate.method });
        let is_rough = probe.tolerance.is_rough() && candidate.method != Method::StandIn;
        if is_rough || (self.wants_polish && candidate.method == Method::Paper) {
            polish::polish(probe, &mut candidate.network, &self.sites(probe))?;
        }
        Ok(Some(candidate))
    }

    fn refute(&mut self, probe: &mut Probe, misses: Vec<Asked>) -> Result<bool, Halt> {
        if self.trace.is_cut_short() {
            return Err(self.too_intricate());
        }
        for Asked { at: Point { values, .. }, label } in misses {
            self.trace.add_seed(Spot::new(values[0], *values.get(1).unwrap_or(&0.0)), label);
        }
        self.trace.complete(probe)
    }

    /// The middles of the traced edges.
    fn sites(&self, _: &Probe) -> Vec<Site> {
        let cut = |spot: Spot| DVector::from_column_slice(&spot.as_slice()[..self.width]);
        let site = |edge: &Edge| {
            let at = edge.inner_spot();
            let room = (ROOM * edge.length()).min(LONGEST_STRIDE * (1.0 + at.amax()));
            Site { at: cut(at), normal: cut(edge.rising()), room }
        };
        self.trace.edges.iter().map(site).collect()
    }
}

/// From the sheet's two coordinates to the slice's one or two.
fn on_inputs(mut candidate: Candidate, probe: &Probe) -> Candidate {
    let basis = DMatrix::identity(2, probe.width);
    candidate.network = candidate.network.on_slice(&DVector::zeros(2), &basis);
    candidate
}

impl Planar {
    /// For the slice that `probe` is in, of a victim of this shape.
    pub fn new(probe: &Probe, shape: &Shape, patience: u32, wants_polish: bool) -> Self {
        let width = probe.width;
        let (is_whole, shape) = (shape.inputs() == width, shape.with_inputs(2));
        let (trace, fit) = (Trace::new(probe), Fit::of(&shape, FIT_WORK, patience));
        Self {
            trace,
            told: shape.clone(),
            shape,
            width,
            is_whole,
            fit,
            spare: patience - 1,
            wants_polish,
        }
    }

    /// Traces and fits, until the victim shows no more boundary at the fit's own vertices.
    fn search(&mut self, probe: &mut Probe) -> Result<Candidate, Halt> {
        if self.trace.seeds.is_empty() {
            self.trace.sow(probe, Step::Seeds, FIRST_SEEDS)?;
            // The trace is a better copy than training could give.
            if !self.trace.edges.is_empty() {
                Best::reserve(probe);
            }
            let is_hidden = self.told.is_hidden();
            let has_islands = is_hidden || self.told.neurons() >= ISLAND_NEURONS;
            let count = if has_islands { ISLAND_SEEDS } else { STRIP_SEEDS };
            self.trace.sow(probe, Step::Islands, count)?;
            if self.trace.edges.is_empty() {
                self.trace.sow(probe, Step::Islands, LAST_SEEDS)?;
            }
            if is_hidden || self.told.hidden().len() > 1 {
                self.trace.scan(probe)?;
            }
        }
        loop {
            let copy = self.traced_copy();
            if let Ok(copy) = &copy {
                probe.emit(Event::Copied { network: on_inputs(copy.clone(), probe).network });
            }
            probe.step(Step::Fit);
            let Some((candidate, vertices)) = self.find(probe) else { return copy };
            for vertex in vertices.into_iter().take(MOST_VERTICES) {
                self.trace.ask(probe, vertex)?;
            }
            if !self.trace.complete(probe)? {
                return Ok(candidate);
            }
        }
    }

    /// The network that gives the traced cells their labels. It takes no search.
    fn traced_copy(&self) -> Result<Candidate, Halt> {
        let labels = self.trace.tiling.tiles.iter().filter_map(|tile| tile.label());
        let candidate = match labels.dedup().at_most_one() {
            Ok(label) => Candidate::constant(&self.told, label.unwrap_or_default()),
            Err(_) => {
                let network = self.trace.tiling.stand_in(self.shape.outputs());
                let network = network.ok_or_else(|| self.too_intricate())?;
                Candidate::new(network, Method::StandIn, vec![Doubt::StandIn])
            }
        };
        Ok(Candidate { traced: Some(REACH), ..candidate })
    }

    fn too_intricate(&self) -> Halt {
        let edges = self.trace.edges.len();
        Halt::TooLarge(say!("walk.too-many-edges", edges))
    }

    /// A network of the victim's shape that has the trace, with its vertices.
    fn find(&mut self, probe: &mut Probe) -> Option<(Candidate, Vec<Spot>)> {
        if !(1..=MOST_FITTED_EDGES).contains(&self.trace.edges.len()) {
            return None;
        }
        if let Some(candidate) = self.by_the_paper(probe)
            && let Some(comparison) =
                compare::compare(&self.trace, &candidate.network, REACH, probe.tolerance)
            && comparison.misses.is_empty()
        {
            return Some((Candidate { traced: Some(REACH), ..candidate }, comparison.vertices));
        }
        let near = self.trace.corners.iter().filter(|corner| corner.amax() < NEAR_REACH).count();
        let most = if self.told.hidden().len() > 1 { MOST_DEEP_CORNERS } else { MOST_CORNERS };
        let is_unlikely = near > most || self.told.parameters() > MOST_PARAMETERS;
        let work = if is_unlikely { UNLIKELY_WORK } else { FIT_WORK };
        let (network, reach, vertices) = match self.told.is_hidden() {
            true => self.find_shape(probe, work * u64::from(self.spare + 1))?,
            false => self.persist(probe, work)?,
        };
        let candidate = Candidate::new(network, Method::Fit, vec![Doubt::Fitted]);
        Some((Candidate { traced: Some(reach), ..candidate }, vertices))
    }

    /// Searches of this much `work`, until one finds a fit or the patience ends.
    fn persist(&mut self, probe: &mut Probe, work: u64) -> Option<Fitted> {
        self.fit.budget = self.fit.budget.min(work);
        loop {
            if let Some(fitted) = self.fit(probe) {
                return Some(fitted);
            }
            self.spare = self.spare.checked_sub(1).filter(|_| !probe.is_cancelled())?;
            self.fit.budget = work;
            self.fit.restart();
        }
    }

    /// Far parts are the hardest to fit, so most of the work goes to the near ones alone. The whole
    /// still gets a first try, as its far corners can tell which near ones share a neuron.
    fn fit(&mut self, probe: &mut Probe) -> Option<Fitted> {
        let is_far = |spot: Spot| spot.amax() >= NEAR_REACH;
        let Trace { corners, edges, .. } = &self.trace;
        let has_far = corners.iter().any(|&corner| is_far(corner))
            || edges.iter().any(|edge| edge.distance(Spot::zeros()) > FAR_EDGE);
        if !has_far || corners.iter().all(|&corner| is_far(corner)) {
            return self.fit_within(probe, REACH);
        }
        let parts = if self.shape.hidden().len() == 1 { PARTS } else { DEEP_PARTS };
        let kept = self.fit.budget - self.fit.budget / parts;
        self.fit.budget -= kept;
        let whole = self.fit_within(probe, REACH);
        self.fit.budget += kept;
        if whole.is_some() {
            return whole;
        }
        let near = self.fit_within(probe, NEAR_REACH)?;
        self.fit.budget = self.fit.budget.min(FAR_WORK);
        self.fit_within(probe, REACH).or(Some(near))
    }

    /// A network of the victim's shape that has the trace within `reach`, or failing that within
    /// the near reach.
    fn fit_within(&mut self, probe: &mut Probe, reach: f64) -> Option<Fitted> {
        let mut evidence = compare::evidence(&mut self.trace, reach, probe.tolerance.short());
        let mut fallback = None;
        // The evidence as it was before the first counterexample that hugs the boundary.
        let mut plain = None;
        for round in 1usize.. {
            // Counterexamples do not cure a network that is wrong by its own rounding.
            if round.is_multiple_of(ROUNDS_PER_START) {
                self.fit.restart();
            }
            let allowance = if plain.is_some() { TRIAL_WORK } else { u64::MAX };
            let Some(network) = self.fit.solve(probe, &evidence, allowance) else {
                // Such a counterexample can stall a fit that would succeed without it.
                let Some(earlier) = plain.take() else { break };
                evidence = earlier;
                self.fit.restart();
                continue;
            };
            let Some(comparison) = compare::compare(&self.trace, &network, reach, probe.tolerance)
            else {
                break;
            };
            if comparison.misses.is_empty() {
                return Some((network, reach, comparison.vertices));
            }
            let work = COMPARING
                * (comparison.vertices.len() + self.trace.tiling.tiles.len())
                * self.shape.parameters();
            self.fit.budget = self.fit.budget.saturating_sub(work as u64);
            if fallback.is_none() && comparison.misses.iter().all(|miss| miss.0.amax() > NEAR_REACH)
            {
                let near = compare::compare(&self.trace, &network, NEAR_REACH, probe.tolerance);
                let near = near.filter(|near| near.misses.is_empty());
                fallback = near.map(|near| (network, NEAR_REACH, near.vertices));
            }
            for (spot, label) in comparison.misses {
                if compare::distance(&self.trace, spot) < THIN * (1.0 + spot.amax()) {
                    plain.get_or_insert_with(|| evidence.clone());
                }
                compare::add(&mut evidence, &self.trace, spot, label);
            }
        }
        fallback
    }

    /// The paper's steps 3 to 5 on the traced edges. They give the victim's own weights if it
    /// meets the paper's conditions, where a fit gives any that have its labels.
    fn by_the_paper(&self, probe: &mut Probe) -> Option<Candidate> {
        let piece = |edge: &Edge| {
            let (normal, length) = (edge.rising() / edge.rising().amax(), edge.length());
            // Of the edge's middle half, or one unit from its ends, the point nearest the origin.
            let at = edge.nearest_inside([(INSET * length).min(1.0); 2]);
            let plane = Plane {
                normal: DVector::from_column_slice(normal.as_slice()),
                offset: -normal.dot(&at),
            };
            let crossing = Crossing {
                at: Point::dense(DVector::from_column_slice(at.as_slice())),
                plus: 1,
                minus: 0,
            };
            Piece {
                plane,
                crossing,
                error: probe.tolerance.slack() * (1.0 + at.amax()) / length.min(1.0 + at.amax()),
            }
        };
        let pieces = self.trace.edges.iter().map(piece).collect();
        let labelled = self.trace.seeds.iter().step_by(JUDGING_EVERY);
        let labelled = labelled.map(|(spot, label)| Asked {
            at: Point::dense(DVector::from_column_slice(spot.as_slice())),
            label: *label,
        });
        paper::solve_pieces(probe, &self.told, pieces, &labelled.collect::<Vec<_>>())
    }
}
