//! What the walk tries where the exact path does not get there. What a repair guesses or fits is a doubt.

pub(super) mod always_on;
pub(super) mod corners;
#[cfg(test)]
pub(crate) mod counts;
mod fit_rest;
mod grow;
pub(super) mod guess;

pub(super) use fit_rest::can_fit;
pub(super) use grow::Grown;

use super::Ridges;
use crate::attack::evidence::{Best, Candidate};
use crate::attack::probe::Probe;
use crate::oracle::Spent;

/// How often a dear repair may come back without a network.
const TRIES: usize = 12;

/// Every remedy by name. The first four are the rows of [`TABLE`]. The others act at one point of
/// a round, since they change what is read or where the walks go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Repair {
    Grow,
    Guess,
    AsRead,
    Fit,
    FitFlat,
    AimAtWeight,
    AlongRidge,
    Hunt,
    FromCorners,
    AlwaysOn,
    DropDoubtful,
    TakeSlopes,
    BreakTies,
}

/// Tests count the repairs here, and switch each off to show that some victim needs it.
impl Repair {
    /// Whether it may run.
    pub fn runs(self) -> bool {
        #[cfg(test)]
        return counts::note_run(self);
        #[cfg(not(test))]
        true
    }

    /// Passes on whether it found what it looked for.
    pub fn wins(self, has_won: bool) -> bool {
        #[cfg(test)]
        counts::note_win(self, has_won);
        has_won
    }
}

type Attempt = Result<Option<Candidate>, Spent>;

struct Row {
    name: Repair,
    applies: fn(&Ridges, &Probe) -> bool,
    /// How often it may come back without a network. None for one that costs little.
    tries: Option<usize>,
    /// Gets the number of times that it has.
    run: fn(&mut Ridges, &mut Probe, &mut Best, usize) -> Attempt,
}

/// In each round after the ridges have gone stale, these are tried in order.
const TABLE: [Row; 4] = [
    Row {
        name: Repair::Grow,
        applies: grow::applies,
        tries: Some(TRIES),
        run: |walk, probe, _, _| grow::grow(walk, probe),
    },
    Row {
        name: Repair::Guess,
        applies: |walk, _| !walk.reading.fits || !walk.targets.weights.is_empty(),
        tries: None,
        run: |walk, probe, best, _| guess::read(walk, probe, best),
    },
    Row {
        name: Repair::AsRead,
        applies: |walk, _| walk.reading.fits && !walk.reading.has_guesses,
        tries: None,
        run: |walk, probe, _, _| walk.polished(probe),
    },
    Row {
        name: Repair::Fit,
        applies: |walk, _| can_fit(walk),
        tries: Some(TRIES),
        run: |walk, probe, _, failures| fit_rest::fit(walk, probe, failures),
    },
];

/// How often each row has come back without a network.
#[derive(Default)]
pub(super) struct Repairs([usize; TABLE.len()]);

impl Repairs {
    /// Whether a repair with a number of tries has begun to use them, and has more.
    pub fn are_under_way(&self) -> bool {
        let mut rows = TABLE.iter().zip(self.0);
        rows.any(|(row, failures)| row.tries.is_some_and(|tries| (1..tries).contains(&failures)))
    }
}

/// The first repaired network that passes the walk's test.
pub(super) fn try_in_order(walk: &mut Ridges, probe: &mut Probe, best: &mut Best) -> Attempt {
    walk.offer_reading(best);
    for (index, Row { name, applies, tries, run }) in TABLE.iter().enumerate() {
        let failures = walk.repairs.0[index];
        if tries.is_some_and(|tries| failures >= tries) || !applies(walk, probe) || !name.runs() {
            continue;
        }
        let Some(candidate) = run(walk, probe, best, failures)? else {
            walk.repairs.0[index] += 1;
            continue;
        };
        let passed = walk.test(probe, candidate)?;
        if name.wins(passed.is_some()) {
            return Ok(passed);
        }
    }
    Ok(None)
}
