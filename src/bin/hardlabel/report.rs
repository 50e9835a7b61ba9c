//! The result of a run, as JSON for a program and as text for a person.

use std::fmt::{self, Display, Formatter};

use hardlabel::text::{grouped, percent};
use hardlabel::{
    Activation, Agreement, Audit, Credit, Defences, Diagnosis, Extraction, InputRange,
};
use hardlabel::{Message, say};
use hardlabel::{Settings, Worksheet};
use itertools::Itertools;
use serde::Serialize;

/// A longer range is in the JSON only.
const MOST_INTERVALS: usize = 16;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report<'a> {
    #[serde(flatten)]
    pub extraction: &'a Extraction,
    /// The summary and then the caveats, as one text.
    pub reason: String,
    /// How the victim was read. A person has been told before the attack.
    pub read: &'a [Message],
    pub shape: String,
    /// Of each hidden layer.
    pub activations: Vec<Activation>,
    /// The copy's, if the attack was not told the victim's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub found_shape: Option<String>,
    #[serde(flatten)]
    pub settings: &'a Settings,
    pub range: Option<&'a InputRange>,
    #[serde(flatten)]
    pub defences: &'a Defences,
    /// The attack alone, without files or audit.
    pub seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub audit: Option<Audit>,
    /// What the defences changed, against the same run without them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub credits: Vec<Credit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diagnosis: Option<Diagnosis>,
    /// If it was asked for. A shape that the paper's attack refuses has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worksheet: Option<Option<Worksheet>>,
}

impl Display for Report<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { extraction, shape, settings, seconds, .. } = self;
        write!(f, "{}: {}", extraction.outcome, extraction.summary)?;
        list(f, &extraction.caveats)?;
        heading(f, say!("report.attack-heading"))?;
        let is_relu = self.activations.iter().all(|&kind| kind == Activation::Relu);
        let kinds = self.activations.iter().dedup().filter(|_| !is_relu);
        let kinds = kinds.map(|kind| format!(", {}", kind.message()));
        let defences = self.defences.iter().rev().map(|defence| format!(", {}", defence.message()));
        row(
            f,
            say!("report.victim"),
            format!("{shape}{}", kinds.chain(defences).collect::<String>()),
        )?;
        if let Some(found) = &self.found_shape {
            let beside = match found == shape {
                true => say!("report.shape-same", found),
                false => say!("report.shape-other", found, shape),
            };
            row(f, say!("report.found-shape"), beside)?;
        }
        row(f, say!("report.attack"), settings)?;
        match self.range {
            Some(range) if range.intervals().len() <= MOST_INTERVALS => {
                row(f, say!("report.range"), range)?
            }
            Some(_) => row(f, say!("report.range"), say!("report.long-range"))?,
            None => {}
        }
        let queries = with_power(grouped(extraction.queries), extraction.queries as f64);
        row(f, say!("report.questions"), queries)?;
        row(f, say!("report.time"), format!("{seconds:.3} s"))?;
        if let Some(checked) = extraction.verification {
            let agree = |same: u64, all: u64| say!("report.agree", same, all);
            row(f, say!("report.fresh"), agree(checked.spread_agreeing, checked.spread))?;
            row(f, say!("report.near"), agree(checked.near_agreeing, checked.near))?;
        }
        let has_range = self.range.is_some() || extraction.home.is_some();
        self.audit.iter().try_for_each(|audit| write_audit(f, audit, has_range))?;
        if !self.credits.is_empty() {
            heading(f, say!("report.defences-heading"))?;
            list(f, self.credits.iter().map(|credit| &credit.sentence))?;
        }
        self.diagnosis.iter().try_for_each(|diagnosis| write_diagnosis(f, diagnosis))?;
        match &self.worksheet {
            Some(Some(worksheet)) => heading(f, worksheet),
            Some(None) => heading(f, say!("report.no-worksheet")),
            None => Ok(()),
        }
    }
}

pub fn write_audit(f: &mut Formatter<'_>, audit: &Audit, has_range: bool) -> fmt::Result {
    heading(f, say!("report.audit-heading"))?;
    if let Some(error) = audit.parameter_error {
        row(f, say!("report.parameter-error"), with_power(format!("{error:.1e}"), error))?;
    }
    if let Some(bound) = audit.bound {
        // Raised so that rounding to two digits cannot bring it below what was proven.
        let bound = format!("{:.1e}", bound * 1.05);
        let bound = match has_range {
            true => say!("report.bound-in-range", bound),
            false => say!("report.bound", bound),
        };
        row(f, say!("report.output-error"), bound)?;
    }
    let (agreed, constant) = (agreement(&audit.agreement), percent(audit.agreement.constant));
    row(f, say!("report.same-label"), say!("report.against-constant", agreed, constant))?;
    if audit.tied > 0.0 {
        row(f, say!("report.tied"), say!("report.tied-share", share = percent(audit.tied)))?;
    }
    for (name, measured) in [
        (say!("report.inside-box"), &audit.inside_box),
        (say!("report.near"), &audit.near_boundary),
    ] {
        measured.iter().try_for_each(|measured| row(f, name.clone(), agreement(measured)))?;
    }
    if !audit.blind_spots.is_empty() {
        heading(f, say!("report.blind-spots-heading"))?;
    }
    list(f, audit.blind_spots.iter().map(|spot| &spot.sentence))
}

fn write_diagnosis(f: &mut Formatter<'_>, diagnosis: &Diagnosis) -> fmt::Result {
    match diagnosis.meets {
        true => heading(f, say!("report.conditions-met"))?,
        false => heading(f, say!("report.conditions-heading"))?,
    }
    list(f, &diagnosis.reasons)
}

fn heading(f: &mut Formatter<'_>, text: impl Display) -> fmt::Result {
    write!(f, "\n\n{text}")
}

fn list<'a>(f: &mut Formatter<'_>, items: impl IntoIterator<Item = &'a Message>) -> fmt::Result {
    items.into_iter().try_for_each(|item| write!(f, "\n  - {item}"))
}

fn row(f: &mut Formatter<'_>, name: Message, value: impl Display) -> fmt::Result {
    write!(f, "\n  {name:21}{value}")
}

fn agreement(agreement: &Agreement) -> Message {
    say!("report.agreement", share = percent(agreement.share), samples = agreement.samples)
}

/// The paper gives its figures as powers of two.
fn with_power(text: String, value: f64) -> String {
    match value.is_normal() {
        true => format!("{text} (2^{:.2})", value.log2()),
        false => text,
    }
}
