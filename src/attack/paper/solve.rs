//! The search over guesses that drives steps 3 to 5.

use itertools::Itertools;
use nalgebra::{DMatrix, DVector};

use super::pieces::Signature;
use super::span::{Flat, Span};
use super::weights::Candidate;
use super::{biases, filter};
use crate::attack::claim::{self, Doubt, Halt};
use crate::attack::event::{Asked, Event, Filter, Method, Role, Step};
use crate::attack::probe::Probe;
use crate::network::{Layer, Shape};
use crate::oracle::Label;
use crate::random;

/// Assignments that a run may try. All 31 pieces of five neurons give 4.4 million.
const MOST_ASSIGNMENTS: u64 = 6_000_000;
/// `equivalent` is claimed only if the errors of the pieces move the function less than this.
const MOST_DRIFT: f64 = 1e-5;

pub(super) struct Solver {
    /// The hidden layers before the first that has one neuron. From there on the victim is a
    /// function of one number, and labels show only where that number crosses a threshold.
    hidden: Vec<usize>,
    /// How many layers of one neuron follow.
    padding: usize,
    assignments: u64,
}

impl Solver {
    pub fn new(shape: &Shape) -> Self {
        let hidden: Vec<_> =
            shape.hidden().iter().copied().take_while(|&width| width > 1).collect();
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
    ) -> Result<Option<claim::Candidate>, Halt> {
        let rank = self.hidden.first().copied().unwrap_or(1);
        let enough = signature.pieces.len() >= self.pieces_needed();
        let Some(span) = Span::new(signature, rank).filter(|_| enough) else { return Ok(None) };
        probe.step(Step::Weights);
        let labelled = labelled.iter().map(|asked| (span.project(&asked.at), asked.label));
        let error = span.flats.iter().map(|flat| flat.error).fold(0.0, f64::max);
        let mut search = Search {
            solver: self,
            flats: &span.flats,
            labelled: labelled.collect(),
            // Halfway in bits between the pieces' error and 1, since solving magnifies the error.
            tolerance: error.sqrt().min(0.03),
            tally: Tally::default(),
        };
        // The piece with every neuron on is mostly a large one.
        let by_frequency =
            (0..span.flats.len()).sorted_by_key(|&piece| std::cmp::Reverse(span.flats[piece].seen));
        for (done, piece) in by_frequency.enumerate() {
            if search.solver.is_costly(span.flats.len()) {
                probe.emit(Event::Progress { done: done as u64, total: span.flats.len() as u64 });
            }
            if probe.is_cancelled() {
                return Err(Halt::Spent);
            }
            search.descend(&Candidate::output(&span.flats, piece))?;
        }
        let (tally, tolerance) = (search.tally, search.tolerance);
        self.report(probe, &span, &tally);
        let Some((winner, _)) = tally.best else { return Ok(None) };
        let doubts = Vec::from_iter(self.doubt(probe, &winner, &span.flats, tolerance));
        Ok(Some(claim::Candidate::new(
            span.lift(&self.pad(&winner).network),
            Method::Paper,
            doubts,
        )))
    }

    fn report(&self, probe: &mut Probe, span: &Span, tally: &Tally) {
        let wrong = tally.examples.iter().map(|(candidate, filter)| (candidate, Some(*filter)));
        for (candidate, rejected_by) in
            wrong.chain(tally.best.iter().map(|(winner, _)| (winner, None)))
        {
            let Candidate { network, roles } = self.pad(candidate);
            probe.emit(Event::Guess { roles, network: span.lift(&network), rejected_by });
        }
        if let Some((winner, _)) = &tally.best {
            let Candidate { network, roles } = self.pad(winner);
            probe.step(Step::Biases);
            let equations = biases::equations(&network, &roles, &span.flats);
            probe.emit(Event::Biases { equations, network: span.lift(&network) });
        }
        probe.step(Step::Filter);
        let Tally { candidates, signature, sign, agreeing, .. } = *tally;
        let agreement = tally.best.as_ref().map(|&(_, agreement)| agreement);
        probe.emit(Event::Filtered { candidates, signature, sign, agreeing, agreement });
    }

    /// Appends the layers of one neuron, which pass the output on, and puts "all on" last.
    fn pad(&self, candidate: &Candidate) -> Candidate {
        let Candidate { mut network, mut roles } = candidate.clone();
        let passing =
            |bias| Layer { weight: DMatrix::identity(1, 1), bias: DVector::from_element(1, bias) };
        for _ in 0..self.padding {
            let last = network.layers.len() - 1;
            network.layers[last].bias[0] += 1.0;
            network.layers.push(passing(-1.0));
            roles.iter_mut().for_each(|role| role.pattern.push(vec![true]));
        }
        roles.sort_by_key(|role| role.only.unwrap_or((usize::MAX, 0)));
        Candidate { network, roles }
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
    /// The first candidate that each filter removed.
    examples: Vec<(Candidate, Filter)>,
    best: Option<(Candidate, f64)>,
}

struct Search<'a> {
    solver: &'a mut Solver,
    flats: &'a [Flat],
    labelled: Vec<(DVector<f64>, Label)>,
    tolerance: f64,
    tally: Tally,
}

impl Search<'_> {
    /// Tries every way to put the remaining layers in front of `tail`.
    fn descend(&mut self, tail: &Candidate) -> Result<(), Halt> {
        let Some(layer) = self.solver.hidden.len().checked_sub(tail.network.layers.len()) else {
            self.judge(tail);
            return Ok(());
        };
        let width = self.solver.hidden[layer];
        let patterns = patterns(&self.solver.hidden[layer + 1..]);
        let is_free = |piece: &usize| !tail.roles.iter().any(|role: &Role| role.piece == *piece);
        for pieces in (0..self.flats.len()).filter(is_free).combinations(width) {
            let each = std::iter::repeat_n(patterns.iter().map(Vec::as_slice), width);
            for states in each.multi_cartesian_product() {
                self.solver.assignments += 1;
                if self.solver.assignments > MOST_ASSIGNMENTS {
                    let (pieces, neurons) = (self.flats.len(), self.solver.pieces_needed() - 1);
                    return Err(Halt::TooLarge(format!(
                        "There are too many ways to match {pieces} pieces with {neurons} neurons."
                    )));
                }
                if let Some(candidate) =
                    tail.extend(self.flats, layer, &pieces, &states, self.tolerance)
                {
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
            if layer == 0 || filter::signs(&candidate, self.flats) {
                self.descend(&candidate)?;
            }
        }
        Ok(())
    }

    fn judge(&mut self, candidate: &Candidate) {
        let tally = &mut self.tally;
        tally.candidates += 1;
        if !filter::signature(&candidate.network, self.flats, self.tolerance) {
            return tally.reject(candidate, Filter::Signature);
        }
        tally.signature += 1;
        if !filter::signs(candidate, self.flats) {
            return tally.reject(candidate, Filter::Sign);
        }
        tally.sign += 1;
        let agreement = filter::agreement(&candidate.network, &self.labelled);
        tally.agreeing += u64::from(agreement == 1.0);
        if tally.best.as_ref().is_some_and(|&(_, best)| agreement <= best) {
            if agreement < 1.0 {
                tally.reject(candidate, Filter::Agreement);
            }
        } else if let Some((beaten, _)) = tally.best.replace((candidate.clone(), agreement)) {
            tally.reject(&beaten, Filter::Agreement);
        }
    }
}

impl Tally {
    fn reject(&mut self, candidate: &Candidate, filter: Filter) {
        if self.examples.iter().all(|&(_, other)| other != filter) {
            self.examples.push((candidate.clone(), filter));
        }
    }
}

/// Every pattern of these layers in which each has a neuron on.
fn patterns(widths: &[usize]) -> Vec<Vec<Vec<bool>>> {
    let layer = |&width: &usize| {
        (1..1u32 << width).map(move |mask| (0..width).map(|j| mask >> j & 1 == 1).collect())
    };
    widths.iter().map(layer).multi_cartesian_product().collect()
}
