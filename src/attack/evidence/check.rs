//! Testing a candidate: on fresh queries, and against all that the run has been told.
//!
//! Random inputs catch regions that the network lacks. Pairs of inputs that straddle its own
//! boundary catch far smaller faults: a piece that is off by more than the margin fails them all.

use super::ties::count_wrong;
use super::{Best, Candidate, Doubt, reach, ties};
use crate::attack::event::{Asked, Event, Step};
use crate::attack::geometry::Point;
use crate::attack::halt::Halt;
use crate::attack::probe::answers::is_rounding;
use crate::attack::probe::sampler::{Inputs, Labeller, POOL, Pool, SPARSE_AXES};
use crate::attack::probe::{Probe, Walls, size};
use crate::attack::verification::Verification;
use crate::math::random;
use crate::network::{Forward, Label, Network};
use crate::oracle::{OUTSIDE, Spent};

/// Probes lie this share of a segment to either side of the boundary. "Same labels" means 99.9%
/// at a millionth. Misses there are grazing segments, whose share falls with the margin's square,
/// so none among several hundred at this margin is enough.
pub(crate) const MARGIN: f64 = 3e-7;
/// Multiplications spent on pools that use every input. The rest of a wide victim's are sparse.
const DENSE_WORK: usize = 20_000_000;
/// In a range a few inputs cannot be scaled up to stand for all, so its pools get this much work.
const RANGE_WORK: u64 = 600_000_000;
/// Queries of each kind that go into the event, and disagreements that go back to the attack.
const KEPT: usize = 96;
/// A wide victim that is traced in a plane is tested within this, which lands well inside the trace.
const WIDE_REACH: f64 = 112.0;

/// How many queries a test makes.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// Random inputs.
    pub spread: u64,
    /// Pairs across the boundary.
    pub pairs: u64,
}

impl Effort {
    /// For a network without doubts: only a fault of ours can show.
    pub const QUICK: Self = Self { spread: 480, pairs: 480 };
    /// For one that may lack a part: it misses a ten-thousandth of the inputs one time in fifty.
    const THOROUGH: Self = Self { spread: 40_000, pairs: 8_000 };
    /// For one that has been compared with a trace, whose seeds were the search for missing parts.
    const TRACED: Self = Self { spread: 720, pairs: 240 };
    /// A fit is also asked at its own vertices, where an island would be. A stand-in has none.
    const STAND_IN: Self = Self { spread: Self::THOROUGH.spread, ..Self::TRACED };

    fn of(candidate: &Candidate) -> Self {
        let is_narrow =
            |doubt: &Doubt| matches!(doubt, Doubt::Directions { .. } | Doubt::FoundShape);
        match candidate.traced {
            Some(_) if candidate.doubts.iter().any(is_narrow) => Self::THOROUGH,
            Some(_) if candidate.doubts.contains(&Doubt::StandIn) => Self::STAND_IN,
            Some(_) => Self::TRACED,
            _ if candidate.doubts.is_empty() => Self::QUICK,
            _ => Self::THOROUGH,
        }
    }
}

/// Tests `candidate` and offers it to `best`. Returns some of the queries on which it is wrong.
/// None means that it has passed, and is the result.
pub(crate) fn examine(
    probe: &mut Probe,
    mut candidate: Candidate,
    best: &mut Best,
) -> Result<Vec<Asked>, Halt> {
    probe.hold_back(0);
    candidate.doubts.extend(probe.tolerance.band().map(|_| Doubt::Rounded));
    let is_enclosed = probe.walls.as_ref().is_some_and(Walls::are_near);
    let has_edge = probe.units().is_some() || is_enclosed;
    candidate.reach = candidate.traced.filter(|_| probe.width <= 2 && !has_edge);
    let is_wide_plane = probe.width > 2 && candidate.traced.is_some();
    let reach = if is_wide_plane { WIDE_REACH } else { candidate.traced.unwrap_or(f64::MAX) };
    let inputs = probe.inputs(reach);
    probe.step(Step::Verify);
    let mut test = Test::default();
    let mut status = ties::settle(probe, &mut candidate.network, inputs).and_then(|wrong| {
        test.score.wrong_ties = wrong;
        test.run(probe, &candidate.network, Effort::of(&candidate), inputs)
    });
    if status.is_ok() && test.misses.is_empty() {
        // A candidate without doubts is claimed everywhere, so any of its boundary will do.
        let anywhere = Some(Inputs::Gaussian(f64::MAX)).filter(|_| candidate.doubts.is_empty());
        status = test.revisit(probe, &candidate.network, anywhere.unwrap_or(inputs));
    }
    // A boundary that is too rough for a band differs from any network's, whatever these probes say.
    let is_too_rough = probe.tolerance.is_rough() && probe.tolerance.is_hopeless();
    if status.is_ok() && test.misses.is_empty() && !is_too_rough {
        status = reach::settle(probe, &mut test, &mut candidate);
    }
    test.announce(probe);
    let is_right = status.is_ok() && test.misses.is_empty() && !is_too_rough;
    let is_close = test.score.wrong.iter().sum::<u64>() * 1000 <= test.score.spread();
    let has_boundary = test.score.near > 0;
    let wrong_rows = count_wrong(&probe.restore(candidate.network.clone()), &probe.rows);
    best.offer(candidate, test.score, is_right);
    status?;
    match is_right {
        true if !has_boundary => Err(Halt::NoBoundary),
        true if wrong_rows > 0 => Err(Halt::TiedRows(wrong_rows)),
        false if is_close && probe.tolerance.is_hopeless() => Err(Halt::Rough),
        _ => Ok(test.misses),
    }
}

/// How a network did, in enough detail to compare it with a constant answer.
#[derive(Clone, Default)]
pub(crate) struct Score {
    /// By the victim's label: the random inputs, and those that the network got wrong.
    pub asked: Vec<u64>,
    pub wrong: Vec<u64>,
    near: u64,
    near_wrong: u64,
    /// Earlier answers that it gets wrong, where it would be claimed.
    pub contradicted: u64,
    /// Inputs on the boundary itself, to which the victim's rounding gives another label.
    pub wrong_ties: u64,
}

impl Score {
    pub fn note(&mut self, label: Label, predicted: Label) {
        self.count(label, 1, u64::from(label != predicted));
    }

    /// Takes in the random inputs of another test.
    pub fn add(&mut self, other: &Self) {
        (0..other.asked.len()).for_each(|l| self.count(l, other.asked[l], other.wrong[l]));
    }

    fn count(&mut self, label: Label, asked: u64, wrong: u64) {
        for (counts, more) in [(&mut self.asked, asked), (&mut self.wrong, wrong)] {
            counts.resize(counts.len().max(label + 1), 0);
            counts[label] += more;
        }
    }

    pub fn spread(&self) -> u64 {
        self.asked.iter().sum()
    }

    pub fn verification(&self) -> Verification {
        Verification {
            spread: self.spread(),
            spread_agreeing: self.spread() - self.wrong.iter().sum::<u64>(),
            near: self.near,
            near_agreeing: self.near - self.near_wrong,
        }
    }
}

/// A test, as far as it has come.
#[derive(Default)]
pub(crate) struct Test {
    pub score: Score,
    /// The first queries of each kind on which the network is wrong.
    pub misses: Vec<Asked>,
    /// The first queries of each kind.
    pub shown: Vec<Asked>,
}

impl Test {
    /// Asks at random inputs, and beside the network's boundary between them.
    pub fn run(
        &mut self,
        probe: &mut Probe,
        network: &Network,
        mut effort: Effort,
        inputs: Inputs,
    ) -> Result<(), Spent> {
        let (mut copy, width) = (Forward::new(network), probe.width);
        let parameters = network.shape().parameters();
        let has_range = matches!(inputs, Inputs::Uniform(_)) || probe.walls.is_some();
        let dense_pools = (DENSE_WORK / (parameters * POOL * 3)).max(1) as u64;
        if has_range {
            let most = (RANGE_WORK / parameters as u64).max(Effort::QUICK.spread);
            effort = Effort { spread: effort.spread.min(most), pairs: effort.pairs.min(most) };
        }
        let pools = effort.spread.max(effort.pairs).div_ceil(POOL as u64);
        // Where one label is rare, most pools have no boundary between their inputs.
        for round in 0..8 * pools {
            let Verification { spread, spread_agreeing, near, near_agreeing } =
                self.score.verification();
            let wrong = spread + near - spread_agreeing - near_agreeing;
            let is_hopeless = wrong > 4 * KEPT as u64 && round >= 20;
            if is_hopeless || (spread >= effort.spread && near >= 2 * effort.pairs) {
                break;
            }
            probe.pulse(round as usize, pools as usize);
            let count = match has_range {
                // Images with every pixel drawn at random look alike, so half have fewer.
                true if width > 4 * SPARSE_AXES && round % 2 == 1 => width >> (1 + round / 2 % 4),
                false if round >= dense_pools => SPARSE_AXES,
                _ => width,
            };
            let axes = random::axes(&mut probe.rng, width, count);
            // A million coordinates 48 times over would take more memory than the rest of the run.
            let points = (0..POOL.min(8.max(2_000_000 / axes.len())))
                .map(|index| draw(probe, inputs, &axes, round, index));
            let pool = Pool::new(&mut copy, points);
            for sample in pool.0.iter().filter(|_| spread < effort.spread) {
                let Some(label) = ask(probe, &mut copy, &sample.at, sample.label)? else {
                    continue;
                };
                self.keep(&sample.at, label, sample.label, self.score.spread());
                self.score.note(label, sample.label);
            }
            let due = effort.pairs.min(effort.pairs * (round + 1) / pools + 1);
            self.straddle(probe, &mut copy, &pool, due.saturating_sub(near / 2) as usize)?;
        }
        Ok(())
    }

    /// Where random inputs seldom met the network's boundary, asks beside it near earlier answers.
    fn revisit(
        &mut self,
        probe: &mut Probe,
        network: &Network,
        inputs: Inputs,
    ) -> Result<(), Spent> {
        let (mut copy, wanted) = (Forward::new(network), 2 * Effort::TRACED.pairs);
        if self.score.near >= wanted {
            return Ok(());
        }
        let centres = probe.answers.some_of_each(POOL, |query| inputs.holds(query.entries()));
        for Point { axes, values } in centres {
            let cloud = (0..POOL / 4).map(|_| {
                let scale = size(values.as_slice()) * random::scale(&mut probe.rng, -8.0, 0.0);
                let values = random::normals(&mut probe.rng, axes.len()) * scale + &values;
                probe.inside(Point::new(&axes, values))
            });
            let pool = Pool::new(&mut copy, cloud.filter(|at| inputs.holds(at.entries())));
            self.straddle(probe, &mut copy, &pool, 4)?;
        }
        Ok(())
    }

    /// Asks on both sides of the network's boundary, on up to `count` segments within the pool.
    fn straddle(
        &mut self,
        probe: &mut Probe,
        copy: &mut Forward,
        pool: &Pool,
        count: usize,
    ) -> Result<(), Spent> {
        for _ in 0..count.min(pool.0.len()) {
            let Some(cut) = pool.cut(copy, &mut probe.rng, MARGIN / 16.0) else { break };
            // A short segment gets the margin of a usual one: rounding does not shrink with it.
            let (size, length) = (size(cut.at.values.as_slice()), cut.segment.amax());
            let margin = MARGIN * ((size / 4.0).max(1.0) / length).max(1.0);
            // Halfway across a band, so that a copy that is wrong outside it cannot pass.
            let rough = probe.tolerance.band().map(|band| band / 2.0 * size / length);
            for at in cut.pair(rough.unwrap_or(margin)) {
                let predicted = copy.label_at(&at);
                let Some(label) = ask(probe, copy, &at, predicted)? else { continue };
                self.keep(&at, label, predicted, self.score.near);
                self.score.near += 1;
                self.score.near_wrong += u64::from(label != predicted);
            }
        }
        Ok(())
    }

    /// Keeps a query for the event if it is an early one of its kind, and if it is a miss.
    fn keep(&mut self, at: &Point, label: Label, predicted: Label, index: u64) {
        if index < room(at) as u64 {
            self.shown.push(Asked { at: at.clone(), label });
        }
        if label != predicted {
            self.miss(Asked { at: at.clone(), label });
        }
    }

    pub(super) fn miss(&mut self, miss: Asked) {
        if self.misses.len() < 2 * room(&miss.at) {
            self.misses.push(miss);
        }
    }

    pub fn announce(&self, probe: &mut Probe) {
        let Verification { spread, spread_agreeing, near, near_agreeing } =
            self.score.verification();
        probe.emit(Event::Verified {
            sample: self.shown.clone(),
            probes: spread + near,
            disagreements: spread + near - spread_agreeing - near_agreeing,
            contradicted: self.score.contradicted,
        });
    }
}

/// The victim's label. None where no test counts: outside the box, or within the band if the copy
/// has `predicted` another.
fn ask(
    probe: &mut Probe,
    copy: &mut Forward,
    at: &Point,
    predicted: Label,
) -> Result<Option<Label>, Spent> {
    let (label, band) = (probe.label(at)?, probe.tolerance.band());
    let is_open = label == OUTSIDE
        || (label != predicted
            && band.is_some()
            && is_rounding(copy, (at.query(), label), band, &mut probe.rng));
    Ok((!is_open).then_some(label))
}

/// Input number `index` of a pool. Some pools lie round the rows of the data, which fill only a
/// sliver of their range, and some round zero, where the search for the victim's home began.
fn draw(probe: &mut Probe, inputs: Inputs, axes: &[u32], pool: u64, index: usize) -> Point {
    let usual = probe.draw(inputs, axes, index);
    if probe.home().is_some() && pool % 4 == 3 {
        return probe.inside(probe.point(&usual));
    }
    if probe.is_in_slice() || probe.rows.is_empty() || pool % 4 < 2 {
        return usual;
    }
    let row = random::index(&mut probe.rng, probe.rows.len());
    let mut at = probe.point(&probe.rows[row].at);
    at.values +=
        random::normals(&mut probe.rng, probe.width) * random::scale(&mut probe.rng, -5.0, -1.0);
    if inputs.holds(at.entries()) {
        probe.inside(at)
    } else {
        Point::dense(usual.filled(probe.width))
    }
}

/// Fewer are kept of inputs so wide that they would outweigh the network.
fn room(at: &Point) -> usize {
    KEPT.min(1 + 200_000 / at.axes.len())
}
