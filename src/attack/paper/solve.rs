//! The search over guesses that drives steps 3 to 5.

use itertools::Itertools;

use super::filter;
use super::pieces::Signature;
use super::span::Span;
use super::weights::Candidate;
use crate::attack::event::{Asked, Event, Filter, Method, Role, Searched, Step};
use crate::attack::evidence::{self, Doubt};
use crate::attack::halt::Halt;
use crate::attack::measurements::{Flat, Measurements};
use crate::attack::probe::Probe;
use crate::math::order::Order;
use crate::math::random;
use crate::network::Shape;
use crate::text::say;

/// Assignments that a run may try. All 31 pieces of five neurons give 4.4 million.
const MOST_ASSIGNMENTS: u64 = 6_000_000;
/// `equivalent` is claimed only if the errors of the pieces move the function less than this.
const MOST_DRIFT: f64 = 1e-5;
/// The sample has this many candidates whatever became of them, and then fills up each fate.
const SAMPLED: u64 = 16;
const SAMPLED_PER_FATE: usize = 3;

/// The hidden layers before the first that has one neuron. From there on the victim is a function
/// of one number, and labels show only where that number crosses a threshold.
pub(crate) fn solved_layers(shape: &Shape) -> Vec<usize> {
    shape.hidden().iter().copied().take_while(|&width| width > 1).collect()
}

pub(super) struct Solver {
    hidden: Vec<usize>,
    /// How many layers of one neuron follow.
    padding: usize,
    assignments: u64,
}

impl Solver {
    pub fn new(shape: &Shape) -> Self {
        let hidden = solved_layers(shape);
        Self { padding: shape.hidden().len() - hidden.len(), hidden, assignments: 0 }
    }

    /// n+1.
    pub fn pieces_needed(&self) -> usize {
        self.hidden.iter().sum::<usize>() + 1
    }

    /// Whether a search is so long that it should wait until no more pieces turn up.
    pub fn is_costly(&self, pieces: usize) -> bool {
        let widest = self.hidden.first().copied().unwrap_or(0);
        (0..widest).fold(pieces, |count, i| count * pieces.saturating_sub(i + 1) / (i + 1)) > 5_000
    }

    /// Tries every guess, and returns the candidate that agrees best with the labels so far.
    pub fn solve(
        &mut self,
        probe: &mut Probe,
        signature: &Signature,
        labelled: &[Asked],
    ) -> Result<Option<evidence::Candidate>, Halt> {
        let rank = self.hidden.first().copied().unwrap_or(1);
        let enough = signature.pieces.len() >= self.pieces_needed();
        let Some(span) = Span::new(signature, rank).filter(|_| enough) else { return Ok(None) };
        probe.step(Step::Weights);
        let project = |asked: &Asked| (span.project(&asked.at).data.into(), asked.label);
        let error = span.flats.iter().map(|flat| flat.error).fold(0.0, f64::max);
        let evidence = Measurements {
            hidden: self.hidden.clone(),
            padding: self.padding,
            flats: span.flats.clone(),
            labelled: labelled.iter().map(project).collect(),
            // Halfway in bits between the pieces' error and 1, since solving magnifies the error.
            tolerance: error.sqrt().min(0.03),
        };
        let mut search = Search { solver: self, evidence: &evidence, tally: Tally::default() };
        // The piece with every neuron on is mostly a large one.
        let mut by_frequency = (0..span.flats.len()).collect_vec();
        by_frequency.order_by_key(|&piece| std::cmp::Reverse(span.flats[piece].seen));
        for (done, piece) in by_frequency.into_iter().enumerate() {
            if search.solver.is_costly(span.flats.len()) {
                probe.emit(Event::Progress { done: done as u64, total: span.flats.len() as u64 });
            }
            if probe.is_cancelled() {
                return Err(Halt::Spent);
            }
            search.descend(&Candidate::output(&span.flats, piece))?;
        }
        let tally = search.tally;
        tally.report(probe, &span, &evidence);
        let Some((winner, _)) = tally.best else { return Ok(None) };
        let doubts = Vec::from_iter(self.doubt(probe, &winner, &span.flats, evidence.tolerance));
        let network = span.lift(&evidence.pad(&winner.network));
        Ok(Some(evidence::Candidate::new(network, Method::Paper, doubts)))
    }

    fn doubt(
        &self,
        probe: &mut Probe,
        winner: &Candidate,
        flats: &[Flat],
        tolerance: f64,
    ) -> Option<Doubt> {
        if self.padding > 0 {
            Some(Doubt::LoneNeuron)
        } else if self.hidden.len() > 1 {
            Some(Doubt::Conditions)
        } else {
            let drifts = (0..4).any(|_| drift(probe, winner, flats, tolerance) > MOST_DRIFT);
            drifts.then_some(Doubt::Imprecise)
        }
    }
}

/// How far a network of at most one hidden layer moves, relative to its size, when it is solved
/// again from pieces that are off by their errors.
fn drift(probe: &mut Probe, winner: &Candidate, flats: &[Flat], tolerance: f64) -> f64 {
    let mut shaken = flats.to_vec();
    for flat in &mut shaken {
        flat.normal += random::normals(&mut probe.rng, flat.normal.len()) * flat.error;
        flat.offset = -flat.normal.dot(&flat.at) + random::normal(&mut probe.rng) * flat.error;
    }
    let (output, neurons) = (&winner.roles[0], &winner.roles[1..]);
    let mut again = Candidate::output(&shaken, output.piece);
    if !neurons.is_empty() {
        let pieces: Vec<_> = neurons.iter().map(|role| role.piece).collect();
        let Some(solved) =
            again.extend(&shaken, 0, &pieces, &vec![&[][..]; pieces.len()], tolerance)
        else {
            return f64::INFINITY;
        };
        again = solved;
        (0..pieces.len()).filter(|&j| neurons[j].sign < 0.0).for_each(|j| again.flip(j));
    }
    let (mut gap, mut size) = (0.0, 0.0);
    for _ in 0..32 {
        let at = random::normals(&mut probe.rng, flats[0].at.len());
        let [a, b] = [winner, &again].map(|each| each.network.outputs(at.as_slice())[0]);
        (gap, size) = (gap + (a - b).abs(), size + a.abs());
    }
    gap / size
}

/// What became of the complete candidates.
#[derive(Default)]
struct Tally {
    candidates: u64,
    signature: u64,
    sign: u64,
    agreeing: u64,
    /// Some guesses, each with the filter that removed it.
    sample: Vec<(Vec<Role>, Option<Filter>)>,
    best: Option<(Candidate, f64)>,
}

struct Search<'a> {
    solver: &'a mut Solver,
    evidence: &'a Measurements,
    tally: Tally,
}

impl Search<'_> {
    /// Tries every way to put the remaining layers in front of `tail`.
    fn descend(&mut self, tail: &Candidate) -> Result<(), Halt> {
        let Some(layer) = self.solver.hidden.len().checked_sub(tail.network.layers.len()) else {
            self.judge(tail);
            return Ok(());
        };
        let Measurements { flats, tolerance, .. } = self.evidence;
        let width = self.solver.hidden[layer];
        let patterns = patterns(&self.solver.hidden[layer + 1..]);
        let is_free = |piece: &usize| !tail.roles.iter().any(|role: &Role| role.piece == *piece);
        for pieces in (0..flats.len()).filter(is_free).combinations(width) {
            let each = std::iter::repeat_n(patterns.iter().map(Vec::as_slice), width);
            for states in each.multi_cartesian_product() {
                self.solver.assignments += 1;
                if self.solver.assignments > MOST_ASSIGNMENTS {
                    let (pieces, neurons) = (flats.len(), self.solver.pieces_needed() - 1);
                    return Err(Halt::TooLarge(say!(
                        "paper-attack.too-many-matches",
                        pieces,
                        neurons
                    )));
                }
                if let Some(candidate) = tail.extend(flats, layer, &pieces, &states, *tolerance) {
                    self.guess_signs(candidate, layer)?;
                }
            }
        }
        Ok(())
    }

    fn guess_signs(&mut self, mut candidate: Candidate, layer: usize) -> Result<(), Halt> {
        let width = self.solver.hidden[layer];
        // The last hidden layer has one sign for all. Before it, each depends on the later states.
        let shared = layer + 1 == self.solver.hidden.len();
        for guess in 0..if shared { 2 } else { 1u32 << width } {
            match guess {
                0 => {}
                _ if shared => (0..width).for_each(|neuron| candidate.flip(neuron)),
                // A Gray code visits every set of signs with one flip each.
                _ => candidate.flip(guess.trailing_zeros() as usize),
            }
            if layer == 0 || filter::contradicted(&candidate, &self.evidence.flats).is_none() {
                self.descend(&candidate)?;
            }
        }
        Ok(())
    }

    fn judge(&mut self, candidate: &Candidate) {
        let (Measurements { flats, labelled, tolerance, .. }, tally) =
            (self.evidence, &mut self.tally);
        tally.candidates += 1;
        if !filter::signature(&candidate.network, flats, *tolerance) {
            return tally.note(candidate, Some(Filter::Signature));
        }
        tally.signature += 1;
        if filter::contradicted(candidate, flats).is_some() {
            return tally.note(candidate, Some(Filter::Sign));
        }
        tally.sign += 1;
        let agreeing = filter::agreeing(&candidate.network, labelled);
        let agreement = agreeing as f64 / labelled.len().max(1) as f64;
        tally.agreeing += u64::from(agreement == 1.0);
        tally.note(candidate, (agreement < 1.0).then_some(Filter::Agreement));
        if tally.best.as_ref().is_none_or(|&(_, best)| agreement > best) {
            tally.best = Some((candidate.clone(), agreement));
        }
    }
}

impl Tally {
    fn note(&mut self, candidate: &Candidate, fate: Option<Filter>) {
        let alike = self.sample.iter().filter(|(_, other)| *other == fate);
        if self.candidates <= SAMPLED || alike.take(SAMPLED_PER_FATE).count() < SAMPLED_PER_FATE {
            self.sample.push((candidate.guess(), fate));
        }
    }

    fn report(&self, probe: &mut Probe, span: &Span, evidence: &Measurements) {
        let kept = self.best.as_ref().map(|(winner, _)| winner.guess());
        let mut sample: Vec<_> = self.sample.iter().map(|(roles, _)| roles.clone()).collect();
        sample.extend(kept.clone().filter(|kept| !sample.contains(kept)));
        let search = Searched { evidence: evidence.clone(), basis: span.basis.clone(), sample };
        probe.emit(Event::Searched { search: Box::new(search) });
        let mut others = self.sample.iter().filter(|(roles, _)| Some(roles) != kept.as_ref());
        if let Some((roles, _)) = others.find(|(_, fate)| fate.is_some()) {
            probe.emit(Event::Guess { roles: roles.clone(), kept: false });
        }
        if let Some(roles) = kept {
            probe.emit(Event::Guess { roles, kept: true });
            probe.step(Step::Biases);
        }
        probe.step(Step::Filter);
        let Self { candidates, signature, sign, agreeing, .. } = *self;
        let agreement = self.best.as_ref().map(|&(_, agreement)| agreement);
        probe.emit(Event::Filtered { candidates, signature, sign, agreeing, agreement });
    }
}

/// Every pattern of these layers in which each has a neuron on.
fn patterns(widths: &[usize]) -> Vec<Vec<Vec<bool>>> {
    let layer = |&width: &usize| {
        (1..1u32 << width).map(move |mask| (0..width).map(|j| mask >> j & 1 == 1).collect())
    };
    widths.iter().map(layer).multi_cartesian_product().collect()
}
