//! `hardlabel compare`.

use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;

use hardlabel::Audit;
use serde::Serialize;

use crate::target::{Reading, Target};
use crate::{Result, report};
use hardlabel::say;

#[derive(clap::Args)]
pub struct Options {
    /// A model file, or a share link with its range and defences
    victim: PathBuf,
    #[command(flatten)]
    reading: Reading,
    /// A model file or a share link, with the victim's inputs and outputs
    guess: PathBuf,
    /// Print one JSON object instead of the report
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Comparison {
    shape: String,
    guess_shape: String,
    #[serde(flatten)]
    audit: Audit,
    #[serde(skip)]
    has_range: bool,
}

impl Display for Comparison {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { shape, guess_shape, .. } = self;
        match shape == guess_shape {
            true if self.audit.parameter_error.is_none() => say!("compare.other-activation", shape),
            true => say!("compare.same-shape", shape),
            false => say!("compare.other-shape", shape, guess_shape),
        }
        .fmt(f)?;
        report::write_audit(f, &self.audit, self.has_range)
    }
}

pub fn run(options: &Options) -> Result<()> {
    let Target { network: victim, settings, defences, .. } =
        Target::open(&options.victim, &options.reading)?;
    let guess = Target::open(&options.guess, &options.reading)?.network;
    let (ours, theirs) = (victim.shape(), guess.shape());
    if (ours.inputs(), ours.outputs()) != (theirs.inputs(), theirs.outputs()) {
        return Err(say!("compare.misfit", theirs, ours).into());
    }
    let mut audit = hardlabel::audit_run(&victim, defences, &guess, &settings)?;
    // They explain a run of our attack, and a guess can come from anywhere.
    audit.blind_spots.clear();
    let (shape, guess_shape) = (ours.to_string(), theirs.to_string());
    let result =
        Comparison { shape, guess_shape, audit, has_range: settings.told_range().is_some() };
    crate::print(&if options.json { serde_json::to_string(&result)? } else { result.to_string() })
}
