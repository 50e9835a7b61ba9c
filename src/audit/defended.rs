//! The audit of a run: against the victim behind its defences, and in its range.

use nalgebra::DVector;
use rand::RngExt;

use super::blind_spots;
use super::compare::{self, Audit, MAX_SAMPLES, SCALES};
use crate::attack::Settings;
use crate::math::random::{self, Stream};
use crate::network::{Label, Network};
use crate::oracle::range::{RangeError, Units};
use crate::oracle::victim::Victim;
use crate::oracle::{Defence, Defences, DefencesError};
use crate::oracle::{Oracle, Query};
use crate::text::Message;

/// Multiplications for one set of samples. Defences are not linear, so each is a whole query.
const WORK: usize = 300_000_000;
/// Weights this close are the victim's, to the three decimals that anyone would read.
pub(super) const SAME_WEIGHTS: f64 = 1e-3;

/// Why a victim cannot be attacked or audited as asked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
#[error("{}", self.message())]
pub enum AuditError {
    #[error(transparent)]
    Defences(#[from] DefencesError),
    #[error(transparent)]
    Range(#[from] RangeError),
    #[error(transparent)]
    Settings(#[from] crate::attack::SettingsError),
}

impl AuditError {
    /// The cause, in no language yet.
    pub fn message(&self) -> Message {
        match self {
            Self::Defences(error) => error.message(),
            Self::Range(error) => error.message(),
            Self::Settings(error) => error.message(),
        }
    }
}

/// Like [`audit`](compare::audit), with every agreement measured against the victim as it answers
/// behind the clamp and the float32 among `defences`, in the range and with the seed of `settings`. Errors and the bound still compare
/// the bare weights. It also looks for [what the attack could not know](Audit::blind_spots).
pub fn audit_run(
    victim: &Network,
    defences: Defences,
    found: &Network,
    settings: &Settings,
) -> Result<Audit, AuditError> {
    let defences = defences.of_the_model();
    let units = settings.told_range().map(|range| range.units(victim.shape().inputs()));
    let units = units.transpose()?;
    let mut audit = audit_in(victim, &defences, found, units.as_ref(), settings.seed)?;
    let mut oracle = Victim::defended(victim, defences)?;
    audit.blind_spots = match &units {
        _ if audit.agreement.samples == 0 => Vec::new(),
        None => blind_spots::find([victim, found], &mut oracle, None, &audit),
        Some(units) => {
            let pair = [victim, found].map(|network| units.standardise(network));
            blind_spots::find(pair.each_ref(), &mut units.oracle(&mut oracle), Some(units), &audit)
        }
    };
    Ok(audit)
}

fn audit_in(
    victim: &Network,
    defences: &Defences,
    found: &Network,
    range: Option<&Units>,
    seed: u64,
) -> Result<Audit, DefencesError> {
    // The attack is told the box, so whoever has the copy can clamp as the victim does.
    let known = Defences::from_iter(defences.clamp().map(Defence::Clamp));
    let mut oracles =
        [Victim::defended(victim, defences.clone())?, Victim::defended(found, known)?];
    let mut audit = compare::compare(victim, found, range, seed);
    if defences.is_empty() || audit.agreement.samples == 0 {
        return Ok(audit);
    }
    let inputs = victim.shape().inputs();
    let cost = victim.shape().parameters() + found.shape().parameters() + 20 * inputs;
    let count = (WORK / cost).clamp(4 * SCALES.len(), MAX_SAMPLES);
    let axes: Vec<u32> = (0..inputs as u32).collect();
    let mut ask = |side: usize, input: &DVector<f64>| -> Label {
        oracles[side].label(Query::new(&axes, input.as_slice()))
    };
    let mut rng = random::seeded(seed, Stream::Audit);

    let (mut labels, mut near) = (Vec::<[Label; 2]>::new(), Vec::new());
    let (mut last, mut searches) = (DVector::zeros(inputs), [count / 100 + 1; 2]);
    for &scale in SCALES.iter().cycle().take(count) {
        let input = match range {
            Some(units) => units.draw(&mut rng),
            None => random::normals(&mut rng, inputs) * scale,
        };
        let now = [0, 1].map(|side| ask(side, &input));
        for side in [0, 1] {
            if searches[side] > 0 && labels.last().is_some_and(|last| last[side] != now[side]) {
                searches[side] -= 1;
                let at = |share: f64| &input + (&last - &input) * share;
                let beside = compare::beside(|share| ask(side, &at(share)) == now[side]);
                near.extend(beside.map(|share| [0, 1].map(|side| ask(side, &at(share)))));
            }
        }
        labels.push(now);
        last = input;
    }
    audit.count(&labels, &near, range.is_none());

    audit.inside_box = defences.clamp().map(|bound| {
        let draw = |_| {
            let coordinate = |_, _| rng.random_range(-bound..=bound);
            let input = DVector::from_fn(inputs, coordinate);
            [0, 1].map(|side| ask(side, &input))
        };
        compare::tally((0..count).map(draw).collect::<Vec<_>>().iter())
    });
    Ok(audit)
}
