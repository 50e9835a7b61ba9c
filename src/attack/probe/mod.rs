//! Asking the oracle: bisection, and measuring one flat piece. Both attacks stand on this.

pub(super) mod answers;
mod frame;
mod noise;
mod piece;
pub(super) mod sampler;
mod search;
mod tolerance;
mod units;
mod walls;

pub(crate) use frame::Frame;
pub(crate) use piece::{Anchor, Piece, Stride, Strides};
pub(crate) use search::{Bracket, Crossing, Line};
pub(crate) use tolerance::{BEYOND_ERROR, LONGEST_STRIDE, NEGLIGIBLE, Tolerance, size};
pub(crate) use walls::{Walls, mirror};

use super::event::{Asked, Event, Sink, Step};
use super::geometry::Point;
use super::settings::Settings;
use crate::math::random::{self, Rng, Stream};
use crate::network::{Label, Shape};
use crate::oracle::range::Converter;
use crate::oracle::{Counted, OUTSIDE, Oracle, Query, Spent};
use answers::Answers;
use sampler::Inputs;

/// Long loops report after this many queries, a few times a second.
const PULSE: u64 = 200_000;
/// A ray through a wide victim uses this many inputs, which makes every later query sparse.
const RAY_AXES: usize = 24;

/// All that an attack holds of the outside world.
pub(crate) struct Probe<'a> {
    oracle: Counted<'a>,
    /// While this is set, points are in standard coordinates, and the oracle gets inputs.
    converter: Option<Converter>,
    sink: Sink<'a>,
    pub answers: Answers,
    /// The rows of the data, as the victim's own inputs, with their labels.
    pub rows: Vec<Asked>,
    /// The range, unless there is none or points are in a frame's coordinates.
    pub bounds: Option<&'a [[f64; 2]]>,
    /// The oracle's domain, if it has one. Asking outside it gives [`OUTSIDE`] and is no query.
    pub walls: Option<Walls>,
    pub rng: Rng,
    pub tolerance: Tolerance,
    /// How far from the boundary a defence spoils the answers, as the attack was told. It may be zero.
    pub blur: f64,
    /// The number of coordinates of a point: the victim's input width, or the frame's.
    pub width: usize,
    /// While this is set, points are in its coordinates.
    frame: Option<Frame>,
    placed: Vec<f64>,
    scratch: Vec<f64>,
    /// The `(t, label)` of the search that is being recorded.
    tape: Option<Vec<(f64, Label)>>,
    last_pulse: u64,
    muted: bool,
}

impl<'a> Probe<'a> {
    pub fn new(
        oracle: &'a mut dyn Oracle,
        shape: &Shape,
        settings: &Settings,
        bounds: Option<&'a [[f64; 2]]>,
        sink: Sink<'a>,
    ) -> Self {
        let budget = settings
            .max_queries
            .into_iter()
            .chain(settings.defences.budget())
            .min()
            .unwrap_or(u64::MAX);
        let cancel = settings.cancel.clone().unwrap_or_default();
        let walls = oracle.domain().map(|domain| Walls::new(&domain, shape.inputs()));
        Self {
            oracle: Counted::new(oracle, shape.classes(), budget, cancel),
            converter: None,
            sink,
            answers: Answers::new(shape.classes()),
            rows: Vec::new(),
            bounds,
            walls,
            rng: random::seeded(settings.seed, Stream::Attack),
            tolerance: Tolerance::new(settings.precision),
            blur: 0.0,
            width: shape.inputs(),
            frame: None,
            placed: Vec::new(),
            scratch: Vec::new(),
            tape: None,
            last_pulse: 0,
            muted: false,
        }
    }

    pub fn queries(&self) -> u64 {
        self.oracle.count()
    }

    pub fn budget(&self) -> u64 {
        self.oracle.budget()
    }

    /// See [`Counted::left`].
    pub fn left(&self) -> u64 {
        self.oracle.left()
    }

    /// For loops that make no queries to end them.
    pub fn is_cancelled(&self) -> bool {
        self.oracle.is_cancelled()
    }

    pub fn is_cut_off(&self) -> bool {
        self.oracle.is_cut_off
    }

    /// Widens the tolerances by a `blur` in the inputs' units.
    pub fn expect_blur(&mut self, blur: f64) {
        self.blur = blur / self.units().map_or(1.0, |units| units.unit.min());
        self.tolerance = self.tolerance.with_blur(self.blur);
        if self.is_too_blurred() {
            self.skip_refusals();
        }
    }

    /// From now on a refusal is [`OUTSIDE`]. Only the exact methods need a label for every input.
    pub fn skip_refusals(&mut self) {
        self.oracle.refusal = None;
    }

    /// Whether a defence leaves no copy that could pass a test.
    pub fn is_too_blurred(&self) -> bool {
        self.blur > 0.0 && self.tolerance.is_hopeless()
    }

    pub fn stray_label(&self) -> Option<Label> {
        self.oracle.stray_label
    }

    /// The range, or without one the inputs round the origin, out to `reach`.
    pub(super) fn inputs(&self, reach: f64) -> Inputs<'a> {
        self.bounds.map_or(Inputs::Gaussian(reach), Inputs::Uniform)
    }

    /// See [`Counted::hold_back`].
    pub fn hold_back(&mut self, queries: u64) {
        self.oracle.hold_back(queries);
    }

    pub fn emit(&mut self, mut event: Event) {
        if self.muted {
            return;
        }
        if let Some(frame) = &self.frame {
            event.for_each_spatial(&mut |part| frame.express(part));
        }
        (self.sink)(self.oracle.count(), event);
    }

    /// Runs `work` in the coordinates of `frame`.
    pub fn within<T>(&mut self, frame: &Frame, work: impl FnOnce(&mut Self) -> T) -> T {
        let is_whole = frame.dimensions() == frame.width && frame.basis.is_identity(0.0);
        (self.frame, self.width) = ((!is_whole).then(|| frame.clone()), frame.dimensions());
        self.placed = vec![0.0; frame.axes.len()];
        let (bounds, walls) = (self.bounds, self.walls.clone());
        self.walls =
            walls.as_ref().map(|all| if is_whole { all.clone() } else { all.in_frame(frame) });
        self.bounds = bounds.filter(|_| is_whole);
        // A unit of the frame is many units of each input, and its points cost little beside the lift.
        let result = self.with(self.tolerance.finer(frame.gain()), work);
        (self.frame, self.width, self.bounds, self.walls) = (None, frame.width, bounds, walls);
        result
    }

    /// Runs `work` with other tolerances.
    pub fn with<T>(&mut self, tolerance: Tolerance, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.tolerance, tolerance);
        let result = work(self);
        self.tolerance = before;
        result
    }

    /// Runs `work` with a budget of at most `queries`, and with random numbers from another stream.
    /// What follows then goes as it would have gone without it.
    pub fn isolated<T>(
        &mut self,
        stream: Stream,
        queries: u64,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let own = random::fork(&self.rng, stream);
        let (rng, limits) = (std::mem::replace(&mut self.rng, own), self.oracle.restrict(queries));
        let result = work(self);
        self.rng = rng;
        self.oracle.release(limits);
        result
    }

    /// Runs `work` without reporting its events.
    pub fn quietly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let muted = std::mem::replace(&mut self.muted, true);
        let result = work(self);
        self.muted = muted;
        result
    }

    pub fn step(&mut self, step: Step) {
        self.emit(Event::Step { step });
    }

    /// Reports progress, unless it was reported a moment ago.
    pub fn pulse(&mut self, done: usize, total: usize) {
        if self.queries() - self.last_pulse >= PULSE {
            self.last_pulse = self.queries();
            self.emit(Event::Progress { done: done as u64, total: total as u64 });
        }
    }

    pub fn ask(&mut self, axes: &[u32], values: &[f64]) -> Result<Label, Spent> {
        let mut query = Query::new(axes, values);
        if let Some(frame) = &self.frame {
            frame.place(query.entries(), &mut self.placed);
            query = Query::new(&frame.axes, &self.placed);
        }
        let input = self.converter.as_mut().map_or(query, |converter| converter.input(query));
        let label = self.oracle.label(input)?;
        if label != OUTSIDE {
            self.answers.note(query, label);
        }
        Ok(label)
    }

    pub fn label(&mut self, at: &Point) -> Result<Label, Spent> {
        self.ask(&at.axes, at.values.as_slice())
    }

    /// A point with its label, unless it is outside the box.
    pub fn asked(&mut self, at: Point) -> Result<Option<Asked>, Spent> {
        let label = self.label(&at)?;
        Ok((label != OUTSIDE).then_some(Asked { at, label }))
    }

    pub fn label_on(&mut self, line: &Line, t: f64) -> Result<Label, Spent> {
        let mut values = std::mem::take(&mut self.scratch);
        values.clear();
        values.extend(line.start.iter().zip(line.direction).map(|(x, d)| x + t * d));
        let label = self.ask(line.axes, &values)?;
        self.scratch = values;
        if let Some(tape) = self.tape.as_mut().filter(|_| label != OUTSIDE) {
            tape.push((t, label));
        }
        Ok(label)
    }

    /// Runs `search`, and also returns the `(t, label)` of its queries if `record` is set.
    pub fn taped<T>(
        &mut self,
        record: bool,
        search: impl FnOnce(&mut Self) -> Result<T, Spent>,
    ) -> Result<(T, Vec<(f64, Label)>), Spent> {
        self.tape = record.then(Vec::new);
        let result = search(self);
        let tape = self.tape.take().unwrap_or_default();
        Ok((result?, tape))
    }
}
