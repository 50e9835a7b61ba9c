//! The result of a run, as JSON for a program and as text for a person.

use std::fmt::{self, Display, Formatter};

use hardlabel::Worksheet;
use hardlabel::{Agreement, Attack, Audit, Credit, Defences, Diagnosis, Extraction, InputRange};
use serde::Serialize;

/// A longer range is in the JSON only.
const MOST_INTERVALS: usize = 16;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report<'a> {
    #[serde(flatten)]
    pub extraction: &'a Extraction,
    /// How the victim was read. A person has been told before the attack.
    pub read: &'a [String],
    pub shape: String,
    pub attack: Attack,
    pub seed: u64,
    pub precision: f64,
    pub patience: u32,
    pub range: Option<&'a InputRange>,
    #[serde(flatten)]
    pub defences: Defences,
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
        let Self { extraction, shape, attack, seed, precision, seconds, .. } = self;
        write!(f, "{}: {}", extraction.outcome, extraction.summary)?;
        list(f, &extraction.caveats)?;
        write!(f, "\n\nThe attack, from labels alone")?;
        let float32 = if self.defences.float32 { ", in float32" } else { "" };
        let clamp = self.defences.clamp.map(|bound| format!(", inputs clamped to ±{bound}"));
        row(f, "Victim", format!("{shape}{float32}{}", clamp.unwrap_or_default()))?;
        row(f, "Attack", format!("{attack}, precision {precision:e}, seed {seed}"))?;
        if let Some(range) = self.range {
            row(f, "Range", short(range).unwrap_or("one interval for each input".into()))?;
        }
        row(f, "Queries", with_power(grouped(extraction.queries), extraction.queries as f64))?;
        row(f, "Time", format!("{seconds:.3} s"))?;
        if let Some(checked) = extraction.verification {
            let agree = |same, all| format!("{} of {} agree", grouped(same), grouped(all));
            row(f, "Fresh queries", agree(checked.spread_agreeing, checked.spread))?;
            row(f, "Beside the boundary", agree(checked.near_agreeing, checked.near))?;
        }
        let has_range = self.range.is_some() || extraction.home.is_some();
        self.audit.iter().try_for_each(|audit| write_audit(f, audit, has_range))?;
        if !self.credits.is_empty() {
            write!(f, "\n\nThe defences, against the same run without them")?;
            list(f, self.credits.iter().map(|credit| &credit.sentence))?;
        }
        self.diagnosis.iter().try_for_each(|diagnosis| write_diagnosis(f, diagnosis))?;
        match &self.worksheet {
            Some(Some(worksheet)) => write!(f, "\n\n{worksheet}"),
            Some(None) => write!(f, "\n\nThe attack refuses this shape, so there is no worksheet."),
            None => Ok(()),
        }
    }
}

fn short(range: &InputRange) -> Option<String> {
    (range.intervals().len() <= MOST_INTERVALS).then(|| range.to_string())
}

pub fn write_audit(f: &mut Formatter<'_>, audit: &Audit, has_range: bool) -> fmt::Result {
    write!(f, "\n\nThe audit, with the victim's weights in hand")?;
    if let Some(error) = audit.parameter_error {
        row(f, "Max parameter error", with_power(format!("{error:.1e}"), error))?;
    }
    if let Some(bound) = audit.bound {
        // Raised so that rounding to two digits cannot bring it below what was proven.
        let place = if has_range { "in the range" } else { "on [-1, 1]^d" };
        row(f, "Output error", format!("at most {:.1e} {place}", bound * 1.05))?;
    }
    let constant = percent(audit.agreement.constant);
    let overall = format!("{}; a constant answer gets {constant}", agreement(&audit.agreement));
    row(f, "Same label", overall)?;
    if audit.tied > 0.0 {
        let share = percent(audit.tied);
        row(
            f,
            "Tied in the victim",
            format!("{share} of those; other programs may round these to another label"),
        )?;
    }
    audit.inside_box.iter().try_for_each(|inside| row(f, "Inside the box", agreement(inside)))?;
    audit
        .near_boundary
        .iter()
        .try_for_each(|near| row(f, "Beside the boundary", agreement(near)))?;
    if !audit.blind_spots.is_empty() {
        write!(f, "\n\nWhat the attack could not know")?;
    }
    list(f, audit.blind_spots.iter().map(|spot| &spot.sentence))
}

fn write_diagnosis(f: &mut Formatter<'_>, diagnosis: &Diagnosis) -> fmt::Result {
    if diagnosis.meets {
        return write!(f, "\n\nThe victim's weights meet the paper's conditions.");
    }
    write!(f, "\n\nThe victim's weights, against the paper's conditions")?;
    list(f, &diagnosis.reasons)
}

fn list<'a>(f: &mut Formatter<'_>, items: impl IntoIterator<Item = &'a String>) -> fmt::Result {
    items.into_iter().try_for_each(|item| write!(f, "\n  - {item}"))
}

fn row(f: &mut Formatter<'_>, name: &str, value: impl Display) -> fmt::Result {
    write!(f, "\n  {name:21}{value}")
}

fn agreement(agreement: &Agreement) -> String {
    format!("{} of {} inputs", percent(agreement.share), grouped(agreement.samples as u64))
}

/// Rounded down, so that 100% means all.
fn percent(share: f64) -> String {
    format!("{}%", (share * 1e4 + 1e-9).floor() / 100.0)
}

/// The paper gives its figures as powers of two.
fn with_power(text: String, value: f64) -> String {
    match value.is_normal() {
        true => format!("{text} (2^{:.2})", value.log2()),
        false => text,
    }
}

/// 1234567 as 1,234,567.
pub fn grouped(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}
