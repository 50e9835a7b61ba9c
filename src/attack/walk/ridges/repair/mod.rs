//! What the walk tries where the exact path does not get there. What a repair guesses or fits is a doubt.
//!
//! The first four are tried in turn once the ridges show nothing new, and the others act within a
//! round. `cargo test --release --lib repair -- --ignored --nocapture` counts the victims that need
//! each.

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
    /// When the victim rounds, has up to 400 parameters, and the reading lacks a piece or was
    /// wrong. Fits the network to boundary points, which have more digits than ridges do. Starts
    /// new neurons of the last hidden layer where those are missed most, and keeps each that helps.
    Grow,
    /// When the reading lacks a piece or a weight. Puts a neuron with a single ridge within the
    /// room that the boundary leaves it, and sets a weight so that its neuron stays on its usual
    /// side.
    Guess,
    /// When the reading has all pieces, and fewer neurons than the shape. Takes it as it is.
    AsRead,
    /// When the layers that are left have up to 160 parameters. Fits them as in the plane.
    Fit,
    /// The same, allowing for outputs that tie on a region.
    FitFlat,
    /// For a weight, which shows only where its neuron switches while its input is on. Climbs the
    /// neuron's ridge on the network so far, up that input, and walks from there.
    AimAtWeight,
    /// For the neuron of a ridge. Starts more walks further along that ridge.
    AlongRidge,
    /// For a whole neuron, or one class's weight on it. Spends up to 600,000 queries beside the
    /// boundary of a network that has passed its test, at lopsided inputs.
    Hunt,
    /// For a weight that no piece can tell from the others. Takes it from the places of the
    /// neuron's corners, if four agree.
    FromCorners,
    /// For one neuron, of any hidden layer but the last, that is on along the whole boundary. Reads
    /// its row from the part of the normals that the other rows do not span, and puts it just short
    /// of the boundary.
    AlwaysOn,
    /// For the signs of a layer, since a neuron of the next one has passed for one of its own.
    /// Leaves out up to two neurons of which few weights are known.
    DropDoubtful,
    /// For a weight that still tilts the pieces where its neuron is on. Moves it from the carriers
    /// to that neuron.
    TakeSlopes,
    /// For the label of a region on which two outputs tie. Moves an output's bias just enough for
    /// the answers there.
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
