//! What a defence changed. It gets no credit for what the attack misses without it too.

use serde::Serialize;

use super::compare::Audit;
use super::defended::{AuditError, SAME_WEIGHTS, audit_run};
use crate::attack::{Extraction, Outcome, Progress, Settings, Stop, extract_with_progress};
use crate::network::Network;
use crate::oracle::victim::{Defences, Victim};
use crate::words::{grouped, percent};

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
    pub sentence: String,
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

/// Runs the same attack on the bare `victim` and with no budget, and compares the `defended` run
/// with that. If it is cancelled, it is no fair comparison, and there are no credits.
pub fn compare_undefended(
    victim: &Network,
    settings: &Settings,
    defended: (&Extraction, Option<&Audit>),
    report: &mut dyn FnMut(Progress),
) -> Result<Vec<Credit>, AuditError> {
    let settings = Settings { max_queries: None, ..settings.clone() };
    let bare = extract_with_progress(&mut Victim::new(victim), &victim.shape(), &settings, report)?;
    if bare.stop == Stop::Cancelled {
        return Ok(Vec::new());
    }
    let audit = |found| audit_run(victim, Defences::default(), found, &settings.after(&bare));
    let audit = bare.network.as_ref().map(audit).transpose()?;
    Ok(credit_defences(defended, (&bare, audit.as_ref())))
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

fn labels(defended: Option<&Audit>, bare: Option<&Audit>) -> (bool, String) {
    match [defended, bare].map(|audit| audit.map(|audit| audit.agreement.share)) {
        [None, None] => (false, "The attack gets no copy, with the defences or without.".into()),
        [Some(with), None] => (
            false,
            format!("The copy agrees on {}. Without the defences there is none.", percent(with)),
        ),
        [None, Some(without)] => (
            true,
            format!(
                "The defences kept this attack from a copy, which agrees on {} without them.",
                percent(without)
            ),
        ),
        [Some(with), Some(without)] => {
            let protected = with < without - ALIKE;
            let verdict = match protected {
                true => "made the copy worse: it",
                false => "did not protect the labels: the copy",
            };
            let [with, without] = [with, without].map(percent);
            (
                protected,
                format!(
                    "The defences {verdict} agrees on {with} with them, and on {without} without."
                ),
            )
        }
    }
}

fn weights(defended: Option<&Audit>, bare: Option<&Audit>) -> (bool, String) {
    let error =
        |audit: Option<&Audit>| audit?.parameter_error.filter(|&error| error < SAME_WEIGHTS);
    match [defended, bare].map(error) {
        [Some(with), _] => {
            (false, format!("The weights were not protected: their largest error is {with:.1e}."))
        }
        [None, Some(without)] => (
            true,
            format!(
                "The defences hid the weights, which come out to within {without:.1e} without them."
            ),
        ),
        [None, None] => (
            false,
            "This attack does not get the victim's own weights even without the defences, so that \
             is not their doing."
                .into(),
        ),
    }
}

fn claim(defended: &Extraction, bare: &Extraction) -> (bool, String) {
    const ORDER: [Outcome; 4] =
        [Outcome::Failed, Outcome::Partial, Outcome::SameLabels, Outcome::Equivalent];
    let rank = |run: &Extraction| ORDER.iter().position(|&outcome| outcome == run.outcome);
    let [with, without] = [defended, bare]
        .map(|run| format!("{} after {} queries", run.outcome, grouped(run.queries)));
    let sentence = format!("The run ends as {with} with the defences, and as {without} without.");
    (rank(defended) < rank(bare), sentence)
}
