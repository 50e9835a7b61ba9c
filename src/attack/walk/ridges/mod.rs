//! The walk in three or more dimensions: collect ridges, and read the neurons off them.
//!
//! Each round walks some more of the boundary and reads all layers again. The files here are the
//! exact path. `targets` says where to walk next, and `repair` what to try once walks stop helping.

mod features;
mod layers;
mod neurons;
mod output;
pub(crate) mod repair;
mod report;
mod signs;
mod survey;
mod targets;

use super::Solver;
use super::polish::polish;
use super::sites::Site;
use crate::attack::event::{Asked, Event, Method, Step};
use crate::attack::evidence::{Best, Candidate, Doubt, Effort, Test};
use crate::attack::halt::Halt;
use crate::attack::probe::answers::contradictions;
use crate::attack::probe::{Piece, Probe, size};
use crate::network::{Layer, Network, Shape};
use crate::oracle::Spent;
use crate::text::say;
use layers::{Reading, Trust};
use repair::{Grown, Repair, Repairs};
use survey::Survey;
use targets::Targets;

/// The walk gives up once it has this many corners per neuron, and four times as many as when it
/// last learnt a weight.
const CORNERS_PER_NEURON: usize = 150;
const MOST_ROUNDS: usize = 60;
/// Reading without news, as corners times parameters in each round: some ten seconds. After so much
/// the walk gives up if it is short of the last hidden layer. If not, the repairs get as much again.
const IDLE_WORK: u64 = 25_000_000;
/// So many queries take about a second too.
const LONG_QUERIES: u64 = 1_000_000;
/// That much work is allowed up to this patience, and more in proportion.
const USUAL_PATIENCE: u32 = 8;

/// The state of the walk in a slice of three or more dimensions.
pub(super) struct Ridges {
    /// The victim's, with the slice's input width.
    shape: Shape,
    survey: Survey,
    targets: Targets,
    /// What the survey shows.
    reading: Reading,
    repairs: Repairs,
    grown: Option<Grown>,
    rounds: usize,
    record: Record,
    allowance: u64,
    hunt: Hunt,
    /// Whether even a network without doubts is polished. After any miss it is.
    wants_polish: bool,
}

/// The most weights known so far, and when that was reached.
#[derive(Default)]
struct Record {
    weights: usize,
    corners: usize,
    round: usize,
    /// The most neurons, and the reading since.
    neurons: usize,
    idle_work: u64,
    /// All reading, and whether the walk has taken long.
    all_work: u64,
    is_long: bool,
}

/// How the search for rare neurons stands.
#[derive(Clone, Copy, PartialEq)]
enum Hunt {
    /// No network has passed a test since the last one was proposed.
    Waiting,
    /// A network passed its test, and the hunt found it wrong.
    OnTheTrail,
    /// A hunt has come back empty.
    Over,
}

impl Solver for Ridges {
    fn propose(&mut self, probe: &mut Probe, best: &mut Best) -> Result<Option<Candidate>, Halt> {
        let ending = loop {
            match self.round(probe, best) {
                Ok(None) if self.is_stuck() => break self.stuck(probe),
                Ok(None) if self.turns_long(probe) => return Ok(None),
                Ok(None) => {}
                Ok(Some(candidate)) => {
                    let Candidate { network, method, .. } = candidate.clone();
                    probe.emit(Event::Fitted { network, method });
                    return Ok(Some(candidate));
                }
                Err(halt) => break halt,
            }
        };
        self.offer_reading(best);
        Err(ending)
    }

    fn refute(&mut self, probe: &mut Probe, misses: Vec<Asked>) -> Result<bool, Halt> {
        self.learn(probe, misses);
        Ok(!self.is_stuck())
    }

    fn sites(&self, probe: &Probe) -> Vec<Site> {
        let site = |piece: &Piece| {
            let at = piece.crossing.at.values.clone();
            let room = probe.tolerance.slack() * size(at.as_slice()) / piece.error / 2.0;
            Site { at, normal: piece.plane.normal.normalize(), room }
        };
        self.survey.pieces.iter().map(site).collect()
    }

    fn neurons(&self) -> (Vec<Layer>, Vec<Doubt>) {
        let found: Vec<_> = self.reading.neurons.iter().map(Vec::len).collect();
        (self.reading.warm_start(), unseen(&self.shape, &found).collect())
    }
}

impl Ridges {
    pub fn new(shape: Shape, patience: u32, wants_polish: bool) -> Self {
        let (survey, targets, reading, repairs, record) = Default::default();
        let (rounds, hunt) = (0, Hunt::Waiting);
        let allowance =
            IDLE_WORK * u64::from(patience.max(USUAL_PATIENCE)) / u64::from(USUAL_PATIENCE);
        Self {
            shape,
            survey,
            targets,
            reading,
            repairs,
            grown: None,
            rounds,
            record,
            allowance,
            hunt,
            wants_polish,
        }
    }

    /// Walks, reads, and gives a network if one passes the tests within the slice.
    fn round(&mut self, probe: &mut Probe, best: &mut Best) -> Result<Option<Candidate>, Halt> {
        self.explore(probe)?;
        self.reading = self.read(probe, Trust::Confirmed);
        self.targets.weights = self.reading.unknown();
        self.keep_record();
        // Neurons that are missing may only be rare, so a few more rounds look for them.
        let passed = if self.is_stale() {
            repair::try_in_order(self, probe, best)?
        } else if self.reading.fits && (self.reading.is_forced() || self.lacks_only_rarities()) {
            self.polished(probe)?.map_or(Ok(None), |candidate| self.test(probe, candidate))?
        } else {
            None
        };
        match passed {
            Some(candidate) if !self.reading.is_forced() => self.hunt(probe, best, candidate),
            Some(candidate) => Ok(Some(candidate)),
            None => {
                // A rare neuron that is half found spoils the reading. The last good one shows where.
                let is_near = self.hunt == Hunt::OnTheTrail && self.lacks_only_rarities();
                if let Some(draft) = best.draft.as_ref().filter(|_| is_near) {
                    self.is_caught_out(probe, &draft.network)?;
                }
                Ok(None)
            }
        }
    }

    /// Notes what the reading has that is new, or else what it has cost.
    fn keep_record(&mut self) {
        let (weights, corners) = (self.reading.progress(), self.survey.corners.len());
        let found: Vec<_> = self.reading.neurons.iter().map(Vec::len).collect();
        let (neurons, hidden) = (found.iter().sum(), self.shape.hidden());
        let has_last = found.len() == hidden.len();
        // Whole layers are not read again, so a search in the last alone costs little.
        let is_cheap = has_last && found.iter().zip(hidden).rev().skip(1).all(|(a, b)| a == b);
        if !is_cheap && self.hunt != Hunt::OnTheTrail {
            self.record.idle_work += self.round_work();
        }
        if neurons > self.record.neurons || (has_last && weights > self.record.weights) {
            (self.record.neurons, self.record.idle_work) = (self.record.neurons.max(neurons), 0);
        }
        if weights > self.record.weights {
            self.record = Record { weights, corners, round: self.rounds, ..self.record };
        }
    }

    /// Whether the last round has taken the walk past about a second of work.
    fn turns_long(&mut self, probe: &Probe) -> bool {
        let was_long = self.record.is_long;
        self.record.all_work += self.round_work();
        self.record.is_long = self.record.all_work > IDLE_WORK / 10
            || probe.queries() > LONG_QUERIES
            || self.repairs.are_under_way();
        self.record.is_long |= was_long;
        self.record.is_long && !was_long
    }

    fn round_work(&self) -> u64 {
        self.survey.corners.len() as u64 * self.shape.parameters() as u64
    }

    /// One round of walks. Only corners that no known neuron accounts for are measured.
    fn explore(&mut self, probe: &mut Probe) -> Result<(), Halt> {
        probe.step(Step::Ridges);
        self.rounds += 1;
        let (corners, pieces) = (self.survey.corners.len(), self.survey.pieces.len());
        // Solving after every fifth more keeps down both the queries and the work of solving.
        let least = self.shape.neurons().max(8);
        let wanted =
            if self.lacks_only_rarities() { least } else { (corners / 5).clamp(least, 20 * least) };
        self.targets.plan(&mut probe.rng, &self.shape, &self.survey, &self.reading, wanted / 4);
        while self.targets.has_leads() {
            probe.pulse(self.survey.corners.len() - corners, wanted);
            self.walk(probe, pieces)?;
        }
        // Leads stay near known corners, so alone they would never meet a neuron that has none.
        let enough = (corners + wanted).max(self.survey.corners.len() + wanted / 2);
        for _ in 0..wanted {
            if self.survey.corners.len() < enough {
                probe.pulse(self.survey.corners.len() - corners, enough - corners);
                self.walk(probe, pieces)?;
            }
        }
        Ok(())
    }

    /// One walk from the next target, in a round that began with so many `pieces`.
    fn walk(&mut self, probe: &mut Probe, pieces: usize) -> Result<(), Halt> {
        let Some(start) = self.targets.next(probe, &self.shape)? else { return Ok(()) };
        let (first_corner, first_stretch) =
            (self.survey.corners.len(), self.survey.stretches.len());
        self.survey.walk(probe, &start)?;
        for corner in first_corner..self.survey.corners.len() {
            if !self.reading.explains(&self.survey.corners[corner]) {
                self.survey.measure_ridge(probe, corner)?;
            }
        }
        // The output layer needs pieces of every label, and most where it was wrong.
        let is_short = self.shape.outputs() > 1 || self.survey.pieces.len() < pieces + 2;
        let count =
            if self.reading.is_loose() { 4 } else { usize::from(start.is_miss || is_short) };
        for stretch in (first_stretch..self.survey.stretches.len()).step_by(2).take(count) {
            self.survey.measure(probe, stretch)?;
        }
        Ok(())
    }

    fn read(&self, probe: &mut Probe, trust: Trust) -> Reading {
        probe.step(Step::Neurons);
        let reading = self.reading.again(probe, &self.survey, &self.shape, trust);
        probe.emit(report::report(&reading, &self.survey));
        reading
    }

    /// The reading's network, which may not have all the pieces.
    fn candidate(&self) -> Option<Candidate> {
        let network = self.untied(self.reading.network.clone()?);
        Some(Candidate::new(network, Method::Ridges, self.reading.doubts.clone()))
    }

    fn polished(&self, probe: &mut Probe) -> Result<Option<Candidate>, Spent> {
        let Some(mut candidate) = self.candidate() else { return Ok(None) };
        if self.wants_polish || probe.tolerance.is_rough() || !self.reading.is_forced() {
            polish(probe, &mut candidate.network, &self.sites(probe))?;
        }
        Ok(Some(candidate))
    }

    fn offer_reading(&self, best: &mut Best) {
        if let Some(draft) = self.candidate() {
            best.offer_draft(draft, |network| self.survey.faults(network));
        }
    }

    /// The network with the victim's label wherever its outputs tie.
    fn untied(&self, mut network: Network) -> Network {
        let seeds = self.targets.labelled.iter().map(|(asked, _)| asked);
        output::break_ties(&mut network, seeds.chain(&self.survey.misses));
        network
    }

    /// The candidate, if it passes a quick test within the slice. Earlier misses come first.
    fn test(
        &mut self,
        probe: &mut Probe,
        candidate: Candidate,
    ) -> Result<Option<Candidate>, Spent> {
        let earlier = self.survey.misses.iter().map(|miss| (miss.at.query(), miss.label));
        let standing: Vec<_> =
            contradictions(&candidate.network, earlier, probe.tolerance.band()).collect();
        if !standing.is_empty() {
            self.targets.follow(&standing, &self.shape);
            return Ok(None);
        }
        let (mut test, inputs) = (Test::default(), probe.inputs(f64::MAX));
        probe.quietly(|probe| test.run(probe, &candidate.network, Effort::QUICK, inputs))?;
        let passes = test.misses.is_empty() || probe.tolerance.is_hopeless();
        self.learn(probe, test.misses);
        Ok(passes.then_some(candidate))
    }

    /// The candidate, unless a hunt for rare neurons finds it wrong. Then it is the draft to beat.
    fn hunt(
        &mut self,
        probe: &mut Probe,
        best: &mut Best,
        candidate: Candidate,
    ) -> Result<Option<Candidate>, Halt> {
        best.offer_draft(candidate.clone(), |_| 0);
        let is_caught_out = self.is_caught_out(probe, &candidate.network)?;
        self.hunt = match is_caught_out {
            true => Hunt::OnTheTrail,
            false if self.reading.known.is_empty() => Hunt::Waiting,
            false => Hunt::Over,
        };
        Ok((!is_caught_out).then_some(candidate))
    }

    /// Whether a deep network is wrong on the outskirts of the boundary. The next walks start there.
    fn is_caught_out(&mut self, probe: &mut Probe, network: &Network) -> Result<bool, Spent> {
        let is_due = self.hunt != Hunt::Over && !probe.tolerance.is_blurred();
        let Some(first) = self.reading.known.first().filter(|_| is_due && Repair::Hunt.runs())
        else {
            return Ok(false);
        };
        let misses = targets::hunt(probe, network, first, &self.shape)?;
        let is_caught_out = Repair::Hunt.wins(!misses.is_empty());
        self.learn(probe, misses);
        Ok(is_caught_out)
    }

    /// The next walks start at the misses.
    fn learn(&mut self, probe: &Probe, misses: Vec<Asked>) {
        self.targets.follow(&misses, &self.shape);
        self.wants_polish |= !misses.is_empty();
        // Without a band to excuse it, most misses are noise, which no network can answer for.
        if !probe.tolerance.is_hopeless() {
            self.survey.keep(misses);
        }
    }

    /// Whether all that a deep network of many classes lacks is rare neurons, or some classes'
    /// weights on them. A hunt finds those far sooner than more walks do.
    fn lacks_only_rarities(&self) -> bool {
        let is_whole = self.reading.fits && self.targets.weights.is_empty();
        let is_deep = self.shape.hidden().len() > 1 && self.shape.outputs() > 1;
        is_deep && (is_whole || self.hunt == Hunt::OnTheTrail)
    }

    /// Whether the ridges have stopped showing anything new. The last rounds are kept for repairs.
    fn is_stale(&self) -> bool {
        let has_last = self.reading.neurons.len() == self.shape.hidden().len();
        self.survey.corners.len() >= 2 * self.record.corners + 30
            || self.rounds > (self.record.round + 3).clamp(20, MOST_ROUNDS - 8)
            || (has_last && self.record.idle_work > self.allowance)
    }

    fn is_stuck(&self) -> bool {
        let corners = self.survey.corners.len();
        self.rounds >= MOST_ROUNDS
            || (self.record.idle_work > 2 * self.allowance && !repair::can_fit(self))
            || self.is_stranded()
            || (!self.repairs.are_under_way()
                && corners > CORNERS_PER_NEURON * self.shape.neurons()
                && corners > 4 * self.record.corners)
    }

    /// Whether the reading ends short of the last hidden layer, and neither more walks nor a fit
    /// are likely to take it there.
    fn is_stranded(&self) -> bool {
        let (reached, hidden) = (self.reading.neurons.len(), self.shape.hidden());
        let Some(neurons) = self.reading.neurons.last().filter(|_| reached < hidden.len()) else {
            return false;
        };
        // Rows that outnumber their inputs are dependent, so no piece can tell their signs.
        let has_no_signs = neurons.len() > self.shape.widths()[reached - 1];
        let is_read = neurons.len() == hidden[reached - 1] || self.is_stale();
        // Each round is dearer than the last, so news alone would keep a large victim going for hours.
        let is_dear = self.record.idle_work.max(self.round_work() * 2 / 3) > self.allowance;
        !repair::can_fit(self) && ((has_no_signs && is_read) || is_dear)
    }

    fn stuck(&self, probe: &Probe) -> Halt {
        if self.survey.stretches.is_empty() {
            return Halt::NoBoundary;
        }
        let why = say!("walk.corners", count = self.survey.corners.len());
        Halt::Stuck(match probe.tolerance.is_blurred() {
            true => say!("walk.blurred", blur = probe.tolerance.blur(), why),
            false => why,
        })
    }
}

/// A doubt for each layer of `shape` of which fewer neurons were `found`.
fn unseen<'a>(shape: &'a Shape, found: &'a [usize]) -> impl Iterator<Item = Doubt> + 'a {
    shape.hidden().iter().enumerate().filter_map(|(depth, &width)| {
        let missing = width - found.get(depth).unwrap_or(&0);
        (missing > 0).then_some(Doubt::Unseen { layer: depth + 1, missing, width })
    })
}
