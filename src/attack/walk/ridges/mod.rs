//! The walk in three or more dimensions: collect ridges, and read the neurons off them.
//!
//! Each round walks some more of the boundary and reads all layers again. The files here are the
//! exact path. `targets` says where to walk next, `repair` what to try once walks stop helping,
//! and `patience` when that is.
//!
//! 1. Ridges. The walker goes ten edges at a time in random sheets of the slice. A corner on a
//!    known neuron costs nothing more. At any other, both pieces are measured. Walks that follow a
//!    lead stay near known corners, so each round also has some from random places, however many
//!    leads there are. Walks place the boundary to nine digits, until they meet a bend too slight
//!    for that. Training leaves such bends where it has all but switched a neuron off, and from
//!    then on the walks use every digit.
//! 2. Neurons, as in docs/attacks.md. A candidate must also bend every edge that it meets, which a
//!    neuron of a later layer fails to do, and one that is itself a piece counts only as a guess.
//! 3. Signs. A piece's normal is a sum of the rows of the neurons that are on. Where the rows are
//!    independent, that tells on from off.
//! 4. The next layer is flat in the features, so steps 2 and 3 repeat there. Pieces that are one
//!    plane in the features are joined first. Half of the walks start where the whole first layer
//!    is on, which shows the most weights at once. A quarter start at *lopsided* inputs, where one
//!    or two of its neurons outweigh the rest.
//! 5. A layer that leaks, or has more neurons than inputs, gets no signs from step 3. The next one's
//!    neurons are then found by `follow`, and they give it its signs and leaks.

mod explore;
mod features;
mod follow;
mod hidden_shape;
mod layers;
mod neurons;
mod output;
mod patience;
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
use patience::{Outlook, Patience, Stage};
use repair::{Grown, Repair, Repairs};
use survey::Survey;
use targets::Targets;

/// Following neurons takes about this many times the work of reading them.
const FOLLOWING_WORK: u64 = 3;

/// The state of the walk in a slice of three or more dimensions.
pub(super) struct Ridges {
    /// The victim's, with the slice's input width, or a guess at it if that `is_hidden`.
    shape: Shape,
    is_hidden: bool,
    survey: Survey,
    targets: Targets,
    /// What the survey shows.
    reading: Reading,
    repairs: Repairs,
    grown: Option<Grown>,
    patience: Patience,
    hunt: Hunt,
    /// Whether even a network without doubts is polished. After any miss it is.
    wants_polish: bool,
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
                Ok(None) if self.has_reached(Stage::GiveUp) => break self.stuck(probe),
                Ok(None) if self.patience.turns_long(&self.outlook(), probe.queries()) => {
                    return Ok(None);
                }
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
        Ok(!self.has_reached(Stage::GiveUp))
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
        (self.reading.warm_start(), unseen(&self.shape, &self.reading.found()).collect())
    }
}

impl Ridges {
    pub fn new(shape: Shape, patience: u32, wants_polish: bool) -> Self {
        let (survey, targets, reading, repairs, grown) = Default::default();
        let (patience, hunt) = (Patience::new(patience), Hunt::Waiting);
        let is_hidden = shape.is_hidden();
        let shape = if is_hidden { shape.with_hidden(&[1]) } else { shape };
        Self {
            shape,
            is_hidden,
            survey,
            targets,
            reading,
            repairs,
            grown,
            patience,
            hunt,
            wants_polish,
        }
    }

    /// Walks, reads, and gives a network if one passes the tests within the slice.
    fn round(&mut self, probe: &mut Probe, best: &mut Best) -> Result<Option<Candidate>, Halt> {
        self.explore(probe)?;
        if self.is_hidden {
            self.shape = hidden_shape::guess(probe, &self.survey, &self.shape);
        }
        self.reading = self.read(probe, Trust::Confirmed);
        self.targets.weights = self.reading.unknown();
        self.patience.note(&self.outlook(), self.is_cheap() || self.hunt == Hunt::OnTheTrail);
        // Neurons that are missing may only be rare, so a few more rounds look for them.
        let passed = if self.has_reached(Stage::Repair) {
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

    fn outlook(&self) -> Outlook {
        let (found, hidden) = (self.reading.found(), self.shape.hidden());
        let (corners, has_last) = (self.survey.corners.len() as u64, found.len() == hidden.len());
        Outlook {
            corners,
            round_work: corners
                * self.shape.parameters() as u64
                * if self.reading.is_followed { FOLLOWING_WORK } else { 1 },
            weights: self.reading.progress(&self.shape),
            neurons: found.iter().zip(hidden).map(|(found, width)| found.min(width)).sum(),
            all_neurons: (self.shape.neurons() + self.shape.outputs() - 1) as u64,
            has_last,
            can_fit: repair::can_fit(self),
            is_repairing: self.repairs.are_under_way(),
        }
    }

    fn has_reached(&self, stage: Stage) -> bool {
        self.patience.has_reached(stage, &self.outlook())
    }

    /// Whole layers are not read again, so a search in the last alone costs little.
    fn is_cheap(&self) -> bool {
        let (found, hidden) = (self.reading.found(), self.shape.hidden());
        let is_whole = found.iter().zip(hidden).rev().skip(1).all(|(a, b)| a == b);
        found.len() == hidden.len() && is_whole && !self.reading.is_followed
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
        let missing = width.saturating_sub(*found.get(depth).unwrap_or(&0));
        (missing > 0).then_some(Doubt::Unseen { layer: depth + 1, missing, width })
    })
}
