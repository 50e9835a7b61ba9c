//! What a defence changed. It gets no credit for what the attack misses without it too.

use serde::Serialize;

use super::compare::Audit;
use super::defended::SAME_WEIGHTS;
use crate::attack::{Extraction, Outcome};

use crate::text::{Message, percent, say};

/// Two runs whose agreements differ by less than this did alike, as far as samples tell.
const ALIKE: f64 = 1e-3;

/// How a run against a defended victim compares with the same run against the bare one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Credit {
    /// What is compared.
    pub aspect: Aspect,
    /// Whether the defences made the attack do worse in that.
    pub protected: bool,
    /// The same in plain words, with the figures of both runs.
    pub sentence: Message,
}

/// What a [`Credit`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Aspect {
    /// The agreement on random inputs.
    Labels,
    /// Whether the victim's own weights came out.
    Weights,
    /// The outcome.
    Claim,
}

/// Compares a `defended` run with the `bare` one, which had no defences and no budget.
/// Each comes with the audit of its network, if it has one.
pub fn credit_defences(
    defended: (&Extraction, Option<&Audit>),
    bare: (&Extraction, Option<&Audit>),
) -> Vec<Credit> {
    let credit = |aspect, (protected, sentence)| Credit { aspect, protected, sentence };
    vec![
        credit(Aspect::Labels, labels(defended.1, bare.1)),
        credit(Aspect::Weights, weights(defended.1, bare.1)),
        credit(Aspect::Claim, claim(defended.0, bare.0)),
    ]
}

fn labels(defended: Option<&Audit>, bare: Option<&Audit>) -> (bool, Message) {
    match [defended, bare].map(|audit| audit.map(|audit| audit.agreement.share)) {
        [None, None] => (false, say!("credit.no-copy")),
        [Some(with), None] => (false, say!("credit.copy-only-with", with = percent(with))),
        [None, Some(without)] => (true, say!("credit.copy-prevented", without = percent(without))),
        [Some(with), Some(without)] => {
            let protected = with < without - ALIKE;
            let [with, without] = [with, without].map(percent);
            match protected {
                true => (true, say!("credit.copy-worse", with, without)),
                false => (false, say!("credit.copy-as-good", with, without)),
            }
        }
    }
}

fn weights(defended: Option<&Audit>, bare: Option<&Audit>) -> (bool, Message) {
    let error = |audit: Option<&Audit>| {
        audit?.parameter_error.filter(|&error| error < SAME_WEIGHTS).map(|e| format!("{e:.1e}"))
    };
    match [defended, bare].map(error) {
        [Some(error), _] => (false, say!("credit.weights-found", error)),
        [None, Some(error)] => (true, say!("credit.weights-hidden", error)),
        [None, None] => (false, say!("credit.weights-never-found")),
    }
}

fn claim(defended: &Extraction, bare: &Extraction) -> (bool, Message) {
    const ORDER: [Outcome; 4] =
        [Outcome::Failed, Outcome::Partial, Outcome::SameLabels, Outcome::Equivalent];
    let rank = |run: &Extraction| ORDER.iter().position(|&outcome| outcome == run.outcome);
    let [with, without] = [defended, bare]
        .map(|run| say!("credit.ending", outcome = run.outcome.to_string(), count = run.queries));
    (rank(defended) < rank(bare), say!("credit.claim", with, without))
}
