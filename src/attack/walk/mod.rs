//! The boundary walk: follow the boundary from piece to piece, and read the neurons off its bends.
//!
//! This is the driver. A [`Solver`] proposes a network of a slice of the inputs, the [`Lift`]
//! extends it to all of them, the check tests it, and what it gets wrong goes back to the solver.

mod correction;
pub(crate) mod cost;
mod fit;
mod gauge;
mod lift;
mod linear_term;
mod plane;
mod polish;
pub(crate) mod ridges;
mod sites;
mod slice;
mod stand_in;
mod stopgap;
mod thinning;
mod walker;

use super::event::Asked;
use super::evidence::{Best, Candidate, Doubt, Score, check};
use super::halt::Halt;
use super::learn::{self, Choice, WarmStart};
use super::probe::Probe;
use super::settings::Settings;
use crate::network::{Layer, Shape};
use crate::text::say;
use lift::Lift;
use plane::Planar;
use ridges::Ridges;
use sites::Site;
use stand_in::Covering;

/// Slices that are tried, each wider than the last.
const SLICES: usize = 3;
/// Times that a failed check may send a solver back to work.
const ROUNDS: usize = 8;
/// So many rows of the data are enough to show the solver where to look.
const LEADING_ROWS: usize = 500;
/// From this many inputs on, polishing a solution costs little beside the lift.
const WORTH_POLISH: usize = 500;
/// The work of reading neurons grows with the cube of their number. Past these it takes hours.
const MOST_NEURONS: usize = 1024;
const WIDEST_OF_SEVERAL: usize = 128;
const MOST_CLASSES: usize = 32;

/// A way to find a network in a slice. It works in the slice's coordinates throughout.
trait Solver {
    /// A network that has all the boundary seen so far. If there is none, `best` gets a draft.
    /// A long search gives None once on its way, and goes on when it is asked again.
    fn propose(&mut self, probe: &mut Probe, best: &mut Best) -> Result<Option<Candidate>, Halt>;

    /// Takes in queries on which the last network was wrong. Returns whether they lead anywhere.
    fn refute(&mut self, probe: &mut Probe, misses: Vec<Asked>) -> Result<bool, Halt>;

    /// The pieces of boundary that it knows, as places to lift at.
    fn sites(&self, probe: &Probe) -> Vec<Site>;

    /// The neurons that it is sure of, layer by layer, and a doubt for each layer that lacks some.
    fn neurons(&self) -> (Vec<Layer>, Vec<Doubt>) {
        Default::default()
    }
}

/// How the work in one slice ended without a success.
struct Setback {
    halt: Halt,
    /// If a wider slice may do better: the queries that this one cannot account for.
    leads: Option<Vec<Asked>>,
}

impl<T: Into<Halt>> From<T> for Setback {
    fn from(halt: T) -> Self {
        Self { halt: halt.into(), leads: None }
    }
}

/// Succeeds once the copy in `best` has passed its check. A walk that cannot finish trains one.
pub(super) fn run(
    probe: &mut Probe,
    shape: &Shape,
    settings: &Settings,
    best: &mut Best,
) -> Result<(), Halt> {
    let patience = settings.patience;
    refuse(shape)?;
    if probe.is_too_blurred() || shape.is_smooth() {
        return thinning::run(probe, shape, settings, best);
    }
    let mut warm_start = WarmStart::none(probe);
    let ending = match probe.budget() < cost::least(shape) {
        true => Err(Halt::Spent),
        false => search(probe, shape, patience, best, &mut warm_start),
    };
    let is_unfinished = matches!(ending, Err(Halt::Spent | Halt::Stuck(_) | Halt::TooLarge(_)));
    if is_unfinished && !best.is_flawless() && !probe.is_cancelled() {
        Best::reserve(probe);
        learn::train(probe, shape, patience.into(), warm_start, Choice::LeastSure, best);
    }
    ending.map_err(|halt| if probe.is_cancelled() { Halt::Spent } else { halt })
}

/// The exact way, in one slice after another. If it fails, `warm_start` gets what it has found.
fn search(
    probe: &mut Probe,
    shape: &Shape,
    patience: u32,
    best: &mut Best,
    warm_start: &mut WarmStart,
) -> Result<(), Halt> {
    Best::reserve_for_training(probe);
    probe.calibrate(shape)?;
    let wants_polish = shape.inputs() >= WORTH_POLISH;
    // The rows of the data are the first places to look at.
    let rows = probe.row_points().step_by(probe.rows.len() / LEADING_ROWS + 1);
    let (mut last, mut leads, mut slices) = (None, Vec::from_iter(rows), 0);
    loop {
        slices += 1;
        let slice = slice::choose(probe, shape, last.as_ref(), &leads, slices == SLICES)?;
        let dimensions = slice.frame.dimensions();
        let mut solver: Box<dyn Solver> =
            match dimensions {
                ..=2 => Box::new(probe.within(&slice.frame, |probe| {
                    Planar::new(probe, shape, patience, wants_polish)
                })),
                _ => Box::new(Ridges::new(shape.with_inputs(dimensions), patience, wants_polish)),
            };
        let mut lift = Lift::new(shape, slice);
        if !leads.is_empty() {
            refute(probe, &mut *solver, &lift, &leads)?;
        }
        match pursue(probe, &mut *solver, &mut lift, best) {
            Ok(()) => return Ok(()),
            Err(Setback { leads: Some(more), .. })
                if slices < SLICES && dimensions < shape.inputs() =>
            {
                (last, leads, best.draft) = (Some(lift.slice), more, None);
            }
            Err(Setback { halt, .. }) => {
                return give_up(probe, &*solver, &mut lift, best, warm_start, halt);
            }
        }
    }
}

/// Propose, lift, check, refute.
fn pursue(
    probe: &mut Probe,
    solver: &mut dyn Solver,
    lift: &mut Lift,
    best: &mut Best,
) -> Result<(), Setback> {
    let stuck = |why, leads| Err(Setback { halt: Halt::Stuck(why), leads });
    for _ in 0..ROUNDS {
        let local = match propose(probe, solver, lift, best) {
            // Another slice may show a neuron that this one hides.
            Err(Halt::Stuck(why)) if !lift.slice.is_whole => return stuck(why, Some(Vec::new())),
            proposed => proposed?,
        };
        Best::reserve(probe);
        // If the run ends in the lift, this is what there is.
        best.offer(lift.embed(local.clone()), Score::default(), false);
        let Some(lifted) = lift.lift(probe, local, &solver.sites(probe))? else {
            return stuck(say!("walk.lift-failed"), Some(Vec::new()));
        };
        if lift.is_rough {
            best.offer(lifted, Score::default(), false);
            return Err(Halt::Spent.into());
        }
        let misses = check::examine(probe, lifted, best)?;
        if misses.is_empty() {
            return Ok(());
        }
        if !refute(probe, solver, lift, &misses)? {
            return stuck(say!("walk.unmatched"), Some(misses));
        }
    }
    stuck(say!("walk.kept-missing"), None)
}

/// The solver's network. If that takes long, the run gets a stopgap meanwhile.
fn propose(
    probe: &mut Probe,
    solver: &mut dyn Solver,
    lift: &Lift,
    best: &mut Best,
) -> Result<Candidate, Halt> {
    loop {
        match probe.within(&lift.slice.frame, |probe| solver.propose(probe, best))? {
            Some(candidate) => return Ok(candidate),
            None => stopgap::train(probe, solver, lift, best),
        }
    }
}

/// Passes misses on to the solver, if the slice has them. Returns whether that helps.
fn refute(
    probe: &mut Probe,
    solver: &mut dyn Solver,
    lift: &Lift,
    misses: &[Asked],
) -> Result<bool, Halt> {
    let Some(local) = lift.project(probe, misses)? else { return Ok(false) };
    probe.within(&lift.slice.frame, |probe| solver.refute(probe, local))
}

/// Makes a copy of the solver's draft, and a warm start of its neurons. Where the ridges are stuck,
/// then tries a stand-in.
fn give_up(
    probe: &mut Probe,
    solver: &dyn Solver,
    lift: &mut Lift,
    best: &mut Best,
    warm_start: &mut WarmStart,
    halt: Halt,
) -> Result<(), Halt> {
    let (sites, is_stuck) = (solver.sites(probe), matches!(halt, Halt::Stuck(_)));
    if let Some(draft) = best.draft.take().filter(|_| !best.is_measured()) {
        best.offer(lift.embed(draft.clone()), Score::default(), false);
        if is_stuck
            && lift.slice.is_whole
            && let Some(lifted) = lift.lift(probe, draft, &sites)?
        {
            best.offer(lifted, Score::default(), false);
        }
    }
    if is_stuck || halt == Halt::Spent {
        *warm_start = self::warm_start(probe, solver, lift);
    }
    if !is_stuck {
        return Err(halt);
    }
    best.measure(probe);
    Best::reserve_for_training(probe);
    stopgap::train(probe, solver, lift, best);
    if let Some(mut covering) = Covering::new(probe, lift, sites)? {
        match pursue(probe, &mut covering, lift, best) {
            Err(Setback { halt: Halt::Stuck(_), .. }) => {}
            ending => return ending.map_err(|setback| setback.halt),
        }
    }
    Err(halt)
}

/// What training can take over from a solver.
fn warm_start(probe: &mut Probe, solver: &dyn Solver, lift: &mut Lift) -> WarmStart {
    let (known, doubts) = solver.neurons();
    Best::reserve(probe);
    match lift.space(probe, &solver.sites(probe)) {
        Some(space) => WarmStart { space, known, doubts, ..WarmStart::none(probe) },
        None => WarmStart { doubts, ..WarmStart::none(probe) },
    }
}

pub(super) fn refuse(shape: &Shape) -> Result<(), Halt> {
    let is_wide =
        shape.hidden().len() > 1 && shape.hidden().iter().any(|&width| width > WIDEST_OF_SEVERAL);
    let is_large = shape.inputs() > 2 && (is_wide || shape.neurons() > MOST_NEURONS);
    if !is_large && shape.classes() <= MOST_CLASSES {
        return Ok(());
    }
    Err(Halt::TooLarge(say!(
        "walk.too-large",
        classes = MOST_CLASSES,
        neurons = MOST_NEURONS,
        widest = WIDEST_OF_SEVERAL,
        shape
    )))
}
