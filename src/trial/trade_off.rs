//! What defences cost honest users, beside what they leave to the attacker.

use nalgebra::DVector;
use serde::Serialize;

use super::Trial;
use crate::attack::{self, Attack, Outcome, Progress, Settings, Stop};
use crate::audit::{AuditError, SCALES};
use crate::math::random::{self, Stream};
use crate::network::{Label, Network};
use crate::oracle::victim::Victim;
use crate::oracle::{Defence, Defences, Oracle, Query, is_withheld};

/// An honest user asks so many questions, each at another ordinary input.
const QUESTIONS_PER_USER: usize = 1000;
/// Both scores are taken on so many ordinary inputs, or on as many as have these coordinates.
const SAMPLES: usize = 10_000;
const MOST_COORDINATES: usize = 5_000_000;

/// The two scores of a victim's defences. Holding off these attacks proves no safety.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct TradeOff {
    /// How many ordinary inputs both were measured on.
    pub samples: usize,
    /// The share of them on which the commonest answer is right, which takes no attack.
    pub constant: f64,
    /// What honest users lose.
    pub loss: Loss,
    /// What the better of the walk and the trained copy gets.
    pub gain: Gain,
}

/// What honest users lose, as shares of their questions. Each user asks a thousand.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Loss {
    /// Answered with another label than the bare network's.
    pub changed: f64,
    /// Refused, or asked after the user was cut off.
    pub refused: f64,
}

/// What an attack gets.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Gain {
    /// Which one it was.
    pub attack: Attack,
    /// What it claimed.
    pub outcome: Outcome,
    /// Why it ended.
    pub stop: Stop,
    /// The share of ordinary inputs on which its copy has the bare network's label.
    pub agreement: f64,
    /// The audit's largest error of a weight in the walk's copy, if that has the victim's shape.
    pub parameter_error: Option<f64>,
    /// All its queries.
    pub queries: u64,
    /// The copy, if there is one.
    pub network: Option<Network>,
}

impl Trial<'_> {
    /// Scores the defences on ordinary inputs: the rows of the data, or else random ones in the range.
    ///
    /// An owner knows where the victim lives, so without a range that is found on the bare victim, and
    /// the attacks are told it. A defence then earns nothing from an attack that looks in the wrong place.
    pub fn trade_off(&self, report: &mut dyn FnMut(Progress)) -> Result<TradeOff, AuditError> {
        let mut placed = self.clone();
        if self.settings.told_range().is_none() {
            let (bare, shape) = (&mut Victim::new(self.victim), self.victim.shape());
            placed.settings.range = attack::find_home(bare, &shape, &Settings::default());
        }
        let ordinary = placed.ordinary()?;
        let mut gain = placed.gain(Attack::Walk, &ordinary, report)?;
        if gain.agreement < 1.0 && gain.stop != Stop::Cancelled {
            let trained = placed.gain(Attack::Train, &ordinary, report)?;
            if trained.agreement > gain.agreement || trained.stop == Stop::Cancelled {
                gain = Gain { parameter_error: gain.parameter_error, ..trained };
            }
        }
        let share = |label| ordinary.share(|_, own| own == label);
        let constant = (0..self.victim.shape().classes()).map(share).fold(0.0, f64::max);
        Ok(TradeOff { samples: ordinary.0.len(), constant, loss: placed.loss(&ordinary)?, gain })
    }

    fn ordinary(&self) -> Result<Ordinary, AuditError> {
        let (inputs, Settings { data, seed, .. }) = (self.victim.shape().inputs(), &self.settings);
        let count = SAMPLES.min(MOST_COORDINATES / inputs);
        // Whole users, where there is room for one.
        let count =
            if count < QUESTIONS_PER_USER { count } else { count - count % QUESTIONS_PER_USER };
        let units = self.settings.told_range().map(|range| range.units(inputs)).transpose()?;
        let mut rng = random::seeded(*seed, Stream::Honest);
        let draw = |scale: &f64| match &units {
            Some(units) => units.draw(&mut rng),
            None => random::normals(&mut rng, inputs) * *scale,
        };
        let all: Vec<DVector<f64>> = match data.as_ref().map(|data| data.rows()) {
            Some(rows) => rows
                .iter()
                .step_by(rows.len().div_ceil(count))
                .map(|row| row.clone().into())
                .collect(),
            None => SCALES.iter().cycle().take(count).map(draw).collect(),
        };
        let labels = Vec::from_iter(all.iter().map(|at| self.victim.label(at.as_slice())));
        Ok(Ordinary(all.into_iter().zip(labels).collect()))
    }

    fn loss(&self, Ordinary(ordinary): &Ordinary) -> Result<Loss, AuditError> {
        let budget = self.settings.max_queries.into_iter().chain(self.defences.budget()).min();
        let defences: Defences =
            self.defences.iter().chain(budget.map(|most| Defence::Budget(most.max(1)))).collect();
        let axes = Vec::from_iter(0..self.victim.shape().inputs() as u32);
        let (mut changed, mut refused) = (0u32, 0u32);
        for user in ordinary.chunks(QUESTIONS_PER_USER) {
            let mut service = Victim::defended(self.victim, defences.clone())?;
            for (at, label) in user {
                let answer = service.label(Query::new(&axes, at.as_slice()));
                refused += u32::from(is_withheld(answer));
                changed += u32::from(!is_withheld(answer) && answer != *label);
            }
        }
        let [changed, refused] =
            [changed, refused].map(|count| f64::from(count) / ordinary.len() as f64);
        Ok(Loss { changed, refused })
    }

    fn gain(
        &self,
        attack: Attack,
        ordinary: &Ordinary,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Gain, AuditError> {
        let mut trial = self.clone();
        trial.settings.attack = attack;
        let run = trial.attack(report)?;
        let agreement =
            |copy: &Network| ordinary.share(|at, label| copy.label(at.as_slice()) == label);
        let has_shape =
            run.network.as_ref().is_some_and(|copy| copy.shape() == self.victim.shape());
        let audit = if has_shape { trial.audit(&run)? } else { None };
        Ok(Gain {
            attack,
            outcome: run.outcome,
            stop: run.stop,
            agreement: run.network.as_ref().map_or(0.0, agreement),
            parameter_error: audit.and_then(|audit| audit.parameter_error),
            queries: run.queries,
            network: run.network,
        })
    }
}

/// Inputs as honest users ask them, with the bare network's labels.
struct Ordinary(Vec<(DVector<f64>, Label)>);

impl Ordinary {
    fn share(&self, holds: impl Fn(&DVector<f64>, Label) -> bool) -> f64 {
        self.0.iter().filter(|(at, label)| holds(at, *label)).count() as f64 / self.0.len() as f64
    }
}
