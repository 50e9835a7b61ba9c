//! Training a copy: ask, train, and ask again where the copy is least sure.
//!
//! This finishes any walk that runs out of queries or of ideas, on top of the neurons that it has
//! found. Alone, and asking at random, it is the baseline that the attacks are compared with.
//! Descent never gets a boundary exactly, so its copy is `partial`.

mod plan;
mod space;
mod start;
mod student;

use nalgebra::DVector;
use rand::seq::SliceRandom;

pub(super) use space::Space;

use super::event::{Asked, Event, Method, Step};
use super::evidence::{Best, Candidate, Doubt, Score};
use super::halt::Halt;
use super::probe::Probe;
use super::probe::sampler::LEAST_REACH;
use crate::math::random;
use crate::network::train::adam::{BATCH, Pace};
use crate::network::{Label, Layer, Network, Shape};
use crate::oracle::Spent;
use crate::text::say;
use plan::Plan;
use student::{Row, Student};

/// Chosen queries teach the most when about this share of them are misses.
const MISSES: f64 = 0.35;
/// Coordinates of the examples that are kept: 64 MB. Past that, new ones replace the oldest.
const MOST_VALUES: usize = 16_000_000;
/// Past this many inputs, fewer examples fit than one neuron has weights.
const MOST_INPUTS: usize = 4000;
const MOST_CLASSES: usize = 256;
/// One query in this many is at a random input, to find what the copy is wrongly sure of.
const RANDOM_EVERY: usize = 8;
/// Training has stopped learning once so many rounds have left this share of its error. Only
/// rounds with enough misses count, since with fewer the error is too uncertain to show a trend.
const IDLE_ROUNDS: usize = 5;
const STALL: f64 = 0.97;
const TELLING_MISSES: usize = 400;
/// With fewer queries than this, a copy often rests on a plateau and then learns on.
const EARLIEST_END: u64 = 100_000;
/// The baseline gives a victim with fewer parameters less work, by the square: it needs fewer
/// examples, and each is cheaper. More would only go over the same examples again.
const FULL_WORK_PARAMETERS: f64 = 130.0;
/// Queries of a round that go into its event.
const SHOWN: usize = 32;

/// What training starts from.
pub(super) struct WarmStart {
    pub space: Space,
    /// The neurons that are known, layer by layer, in the coordinates of the walk's slice.
    pub known: Vec<Layer>,
    /// The layers that lack neurons.
    pub doubts: Vec<Doubt>,
    /// Each hidden layer gets so many more neurons than the victim's.
    pub spare: usize,
}

impl WarmStart {
    pub fn none(probe: &Probe) -> Self {
        Self {
            space: Space::whole(probe),
            known: Vec::new(),
            doubts: Vec::new(),
            spare: start::SPARE,
        }
    }
}

/// Where a round asks.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Choice {
    Random,
    LeastSure,
}

/// The baseline. It never succeeds, so this says why it ended.
pub(super) fn baseline(probe: &mut Probe, shape: &Shape, patience: u32, best: &mut Best) -> Halt {
    let size = (shape.parameters() as f64 / FULL_WORK_PARAMETERS).min(1.0);
    Best::reserve(probe);
    let halt = train(
        probe,
        shape,
        f64::from(patience) * size * size,
        WarmStart::none(probe),
        Choice::Random,
        best,
    );
    let has_one_label = probe.answers.counts().count() == 1;
    if has_one_label && halt != Halt::Spent { Halt::NoBoundary } else { halt }
}

/// Trains a copy with the queries that are left, offers it to `best`, and says why it ended. A caller
/// that will measure the copy calls [`Best::reserve`] first.
pub(super) fn train(
    probe: &mut Probe,
    shape: &Shape,
    patience: f64,
    WarmStart { space, known, mut doubts, spare }: WarmStart,
    choice: Choice,
    best: &mut Best,
) -> Halt {
    if space.dimensions() > MOST_INPUTS || shape.classes() > MOST_CLASSES {
        return Halt::TooLarge(say!(
            "train.too-large",
            inputs = MOST_INPUTS,
            classes = MOST_CLASSES,
            shape
        ));
    }
    // Of a hidden shape, only the layers that have shown are known.
    let shown =
        Vec::from_iter((0..known.len().max(1)).map(|at| known.get(at).map_or(1, Layer::outputs)));
    let shape = &if shape.is_hidden() { shape.with_hidden(&shown) } else { shape.clone() };
    let left = best.left_to_train(probe);
    if left == 0 {
        return Halt::Spent;
    }
    let start = start::network(shape, &space, &known, spare, &mut probe.rng);
    if let Err(error) = Network::new(space.release(start.clone()).layers) {
        return Halt::TooLarge(say!("train.too-wide", cause = error.message()));
    }
    let plan = Plan::new(shape, &start.shape(), patience, left);
    let frozen: Vec<_> = known.iter().map(Layer::outputs).collect();
    let mut course = Course::new(probe, space, student::new(&start, frozen), &plan);
    probe.step(Step::Train);
    let halt = match course.run(probe, &plan, choice) {
        Ok(true) => Halt::Stuck(say!("train.stalled")),
        Ok(false) if plan.queries < left => Halt::Stuck(say!("train.out-of-patience")),
        Ok(false) | Err(Spent) => Halt::Spent,
    };
    if let Some(network) = course.copy {
        doubts.push(Doubt::Trained);
        best.challenge(probe, Candidate::new(network, Method::Trained, doubts), course.forecasts);
    }
    halt
}

/// Labelled inputs, each divided by its size and followed by the 1 that was divided with it.
struct Examples {
    width: usize,
    values: Vec<f32>,
    labels: Vec<u8>,
    count: usize,
}

impl Examples {
    fn push(&mut self, example: impl Iterator<Item = f32>, label: usize) {
        let slot = self.count % (MOST_VALUES / self.width);
        if slot == self.labels.len() {
            self.labels.push(0);
            self.values.resize(self.values.len() + self.width, 0.0);
        }
        self.labels[slot] = label as u8;
        self.values[slot * self.width..].iter_mut().zip(example).for_each(|(to, x)| *to = x);
        self.count += 1;
    }

    fn deal(&self, rng: &mut random::Rng, rows: &mut [Row]) -> [Label; BATCH] {
        let drawn: [usize; BATCH] = std::array::from_fn(|_| random::index(rng, self.labels.len()));
        let starts = drawn.map(|index| index * self.width);
        for (coordinate, row) in rows.iter_mut().enumerate() {
            let values = &self.values[coordinate..];
            row.iter_mut().zip(&starts).for_each(|(value, &start)| *value = values[start]);
        }
        drawn.map(|index| self.labels[index].into())
    }
}

/// Training, as far as it has come.
struct Course {
    space: Space,
    student: Student,
    examples: Examples,
    /// The copy after the last whole round, on all inputs.
    copy: Option<Network>,
    /// How the copies did on random inputs before they were trained on them.
    forecasts: Score,
    /// Recent misses, and the inputs from which those queries were chosen.
    misses: f64,
    seen: f64,
    /// Some of the run's earlier answers, which join the examples a few at a time.
    earlier: Vec<(DVector<f64>, usize)>,
}

impl Course {
    fn new(probe: &mut Probe, space: Space, student: Student, plan: &Plan) -> Self {
        let width = space.dimensions() + 1;
        // Fresh answers teach more than the walk's, so those are used only if queries are short.
        let is_short = probe.left() < 2 * plan.queries;
        let most = (plan.queries as usize).min(MOST_VALUES / 8 / probe.width);
        let usual = probe.inputs(LEAST_REACH);
        let earlier = probe
            .answers
            .sample(most)
            .filter(|(query, _)| is_short && usual.holds(query.entries()));
        let mut earlier: Vec<_> =
            earlier.map(|(query, label)| (space.coordinates(query), label)).collect();
        earlier.shuffle(&mut probe.rng);
        let values =
            Vec::with_capacity(MOST_VALUES.min((plan.queries as usize).saturating_mul(2 * width)));
        let examples = Examples { width, values, labels: Vec::new(), count: 0 };
        let (copy, forecasts) = Default::default();
        Self { space, student, examples, copy, forecasts, misses: 1.0, seen: 2.0, earlier }
    }

    /// The share of random inputs that the copy gets wrong. Nearly all misses lie where it is least
    /// sure, so a chosen query counts for all the inputs that it was chosen from.
    fn error(&self) -> f64 {
        (self.misses + 1.0) / (self.seen + 2.0)
    }

    /// Returns whether it ended because it had stopped learning.
    fn run(&mut self, probe: &mut Probe, plan: &Plan, choice: Choice) -> Result<bool, Spent> {
        let (mut done, mut taken, mut errors) = (0, 0, Vec::new());
        for queries in plan.rounds() {
            let pool = match choice == Choice::LeastSure && self.copy.is_some() {
                true => (MISSES / self.error()).clamp(1.0, plan.largest_pool()) as usize,
                false => 1,
            };
            let (sample, misses) = self.ask(probe, queries as usize, pool)?;
            self.recall(queries as usize / 4);
            // Every question so far may have been refused.
            if self.examples.labels.is_empty() {
                continue;
            }
            let steps = (plan.visits(pool) * queries as f64 / BATCH as f64).ceil() as usize;
            self.study(probe, steps, |share| {
                (done + (share * queries as f64) as u64, plan.queries)
            })?;
            (done, taken) = (done + queries, taken + steps);
            let network = self.space.release(self.student.model.network());
            probe.emit(Event::Trained { network: network.clone(), sample, steps: taken, pool });
            self.copy = Some(network);
            errors.extend((misses >= TELLING_MISSES).then(|| self.error()));
            let earlier = errors.len().checked_sub(IDLE_ROUNDS + 1).map(|round| errors[round]);
            let is_idle = earlier.is_some_and(|then| self.error() > STALL * then);
            if is_idle && probe.budget() == u64::MAX && done > EARLIEST_END {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Adds some of the run's earlier answers to the examples. All at once, they would crowd out
    /// the rest of the inputs, since they lie close together.
    fn recall(&mut self, count: usize) {
        for (z, label) in self.earlier.drain(self.earlier.len().saturating_sub(count)..) {
            let shrink = space::shrink(z.norm_squared() as f32, z.len(), 1.0);
            self.examples.push(z.iter().map(|&x| x as f32 * shrink).chain([shrink]), label);
        }
    }

    /// Asks at `count` inputs, most of them the least sure of `pool`. Gives a few, and the misses.
    fn ask(
        &mut self,
        probe: &mut Probe,
        count: usize,
        pool: usize,
    ) -> Result<(Vec<Asked>, usize), Spent> {
        let (deck, mut sample, mut misses) = (self.space.deck(&mut probe.rng), Vec::new(), 0);
        let mut chosen = self.student.inputs().to_vec();
        (self.misses, self.seen) = (self.misses / 2.0, self.seen / 2.0);
        for first in (0..count).step_by(BATCH) {
            let (mut least, mut expected) = ([f32::INFINITY; BATCH], [0; BATCH]);
            let is_random = |lane: usize| pool == 1 || lane.is_multiple_of(RANDOM_EVERY);
            for draw in 0..pool {
                deck.deal(&mut probe.rng, self.student.inputs());
                let (labels, margins) = student::predict(&mut self.student);
                for lane in 0..BATCH {
                    if draw == 0 || (margins[lane] < least[lane] && !is_random(lane)) {
                        (least[lane], expected[lane]) = (margins[lane], labels[lane]);
                        let rows = chosen.iter_mut().zip(self.student.inputs());
                        rows.for_each(|(kept, row)| kept[lane] = row[lane]);
                    }
                }
            }
            for lane in 0..BATCH.min(count - first) {
                let (dimensions, expected) = (chosen.len() - 1, usize::from(expected[lane]));
                let coordinate =
                    |i: usize, _| f64::from(chosen[i][lane] / chosen[dimensions][lane]);
                let at = self.space.point(DVector::from_fn(dimensions, coordinate));
                let Some(Asked { at, label }) = probe.asked(at)? else { continue };
                self.examples.push(chosen.iter().map(|row| row[lane]), label);
                misses += usize::from(label != expected);
                self.seen += if is_random(lane) { 1.0 } else { pool as f64 };
                if is_random(lane) && self.copy.is_some() {
                    self.forecasts.note(label, expected);
                }
                sample.extend((sample.len() < SHOWN).then_some(Asked { at, label }));
            }
        }
        self.misses += misses as f64;
        Ok((sample, misses))
    }

    /// Takes `steps` at a rate that falls to zero. `progress` turns a share of them into the event's.
    fn study(
        &mut self,
        probe: &mut Probe,
        steps: usize,
        progress: impl Fn(f64) -> (u64, u64),
    ) -> Result<(), Spent> {
        // The better the copy, the finer its steps and the sharper its softmax.
        let fineness = (0.25 / self.error()).max(1.0);
        // A long round has time for shorter steps too, and less of their noise is left in it.
        let peak = 0.05 / fineness.sqrt().max(libm::pow(steps as f64 / 3000.0, 0.3));
        let gain = (2.2 * libm::pow(fineness, 0.78)) as f32;
        // Decay keeps a copy smooth while it has more parameters than examples.
        let freedom =
            self.student.model.parameters.len() as f64 / self.examples.labels.len() as f64;
        let decay = (0.2 * freedom.min(1.0) / fineness.sqrt()) as f32;
        for step in 0..steps {
            let share = step as f64 / steps as f64;
            if probe.is_cancelled() {
                return Err(Spent);
            }
            if step % 512 == 511 {
                let (done, total) = progress(share);
                probe.emit(Event::Progress { done, total });
            }
            let rate = (peak * (1.0 - share).min(20.0 * share + 0.1)) as f32;
            let labels = self.examples.deal(&mut probe.rng, self.student.inputs());
            self.student.learn(&labels, Pace { rate, decay, gain });
        }
        Ok(())
    }
}
