//! `hardlabel extract`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use hardlabel::formats::QueryLog;
use hardlabel::{
    Attack, Cancel, Defence, Defences, Extraction, InputRange, Settings, SettingsBuilder,
};
use hardlabel::{Shape, Trial};

use itertools::Itertools;

use crate::Result;
use crate::files::{self, Destination, ModelDestination, is_stdout};
use crate::progress::Meter;
use crate::report::Report;
use crate::target::{Reading, Target};
use hardlabel::{Message, say};

#[derive(clap::Args)]
pub struct Options {
    /// A model file (safetensors, ONNX, npz or JSON), or a share link with its settings
    victim: PathBuf,
    #[command(flatten)]
    reading: Reading,
    /// The method: paper, walk, or train for the baseline [default: walk]
    #[arg(long, value_name = "NAME")]
    attack: Option<Attack>,
    /// The relative width at which a bisection stops, from 1e-18 to 1e-2 [default: 1e-14]
    #[arg(long, value_name = "E", allow_hyphen_values = true)]
    precision: Option<f64>,
    /// The same seed gives the same run on every machine [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after this many queries, verification included, like 5000 or 1e6
    #[arg(long, value_name = "N", value_parser = count)]
    max_queries: Option<u64>,
    /// Spells of a few seconds for a fit in the plane, and for training, 1 to 100 [default: 8]
    #[arg(long, value_name = "N")]
    patience: Option<u32>,
    /// Attack only these inputs, like 0:255: one interval for all inputs, or one each
    #[arg(long, value_name = "LO:HI[,LO:HI…]", allow_hyphen_values = true)]
    range: Option<InputRange>,
    /// Tell the attack only the inputs, the outputs and the activation, and not the hidden layers
    #[arg(long)]
    hide_shape: bool,
    /// Rows of ordinary inputs, as CSV or npy: they set the range, and join the search and the tests
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// The victim computes in float32: inputs, weights and sums
    #[arg(long)]
    float32: bool,
    /// The victim first moves each input into [-B, B]
    #[arg(long, value_name = "B", allow_hyphen_values = true)]
    clamp: Option<f64>,
    /// A defence, like noise=0.1: budget, clamp, grid, noise, wobble, refuse or watchdog, with a value
    /// in the inputs' units. It may repeat, in order from the client to the network
    #[arg(long, value_name = "NAME=VALUE")]
    defence: Vec<Defence>,
    /// Where to write the recovered network (.json, .safetensors, .onnx or -), if there is one
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Where to write the report as JSON, with the audit; - is standard output
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Where to write the queries and their labels as CSV; - is standard output
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Print one JSON object instead of the report, and no progress unless to a terminal
    #[arg(long)]
    json: bool,
    /// With --json, also compare the result with the victim's weights, as the report always does
    #[arg(long)]
    audit: bool,
    /// Run the paper's attack, and add its worksheet: signature, linear systems and candidates
    #[arg(long)]
    explain: bool,
}

/// A whole number, also with an exponent.
pub fn count(text: &str) -> std::result::Result<u64, Message> {
    let is_whole = |value: &f64| value.fract() == 0.0 && (0.0..=u64::MAX as f64).contains(value);
    let rounded = || text.parse().ok().filter(is_whole).map(|value: f64| value as u64);
    text.parse().ok().or_else(rounded).ok_or(say!("command.whole-number"))
}

impl Options {
    /// Whether a file goes to standard output, which has room for one thing only.
    fn is_stdout_taken(&self) -> Result<bool> {
        let paths = [&self.out, &self.report, &self.log].into_iter().flatten();
        let files = paths.filter(|path| is_stdout(path)).count();
        match files + usize::from(self.json) {
            ..=1 => Ok(files == 1),
            _ => Err(say!("command.one-stdout").into()),
        }
    }

    /// The options override what a link holds.
    fn settings(&self, linked: &Settings) -> SettingsBuilder {
        let mut settings = linked.to_builder().hide_shape(self.hide_shape || linked.hides_shape());
        let attack = self.attack.or(self.explain.then_some(Attack::Paper));
        settings = attack.into_iter().fold(settings, SettingsBuilder::attack);
        settings = self.precision.into_iter().fold(settings, SettingsBuilder::precision);
        settings = self.seed.into_iter().fold(settings, SettingsBuilder::seed);
        settings = self.max_queries.into_iter().fold(settings, SettingsBuilder::max_queries);
        settings = self.patience.into_iter().fold(settings, SettingsBuilder::patience);
        self.range.clone().into_iter().fold(settings, SettingsBuilder::range)
    }

    fn defences(&self, linked: Defences) -> Defences {
        let given = [self.clamp.map(Defence::Clamp), self.float32.then_some(Defence::Float32)];
        self.defence.iter().copied().chain(given.into_iter().flatten()).fold(linked, Defences::with)
    }
}

/// The files that a run writes.
struct Outputs {
    network: Option<ModelDestination>,
    report: Option<Destination>,
    log: Option<Destination>,
}

impl Outputs {
    /// None may replace a file of the victim's, or another of them.
    fn check(options: &Options, sources: &[PathBuf]) -> Result<Self> {
        let network = options.out.as_deref().map(ModelDestination::check).transpose()?;
        let report = options.report.as_deref().map(Destination::check).transpose()?;
        let log = options.log.as_deref().map(Destination::check).transpose()?;
        let file_of = |flag| say!("command.file-of", flag);
        let mut taken: Vec<(Message, &Path)> =
            sources.iter().map(|path| (say!("command.victims-file"), path.as_path())).collect();
        taken.extend(options.data.as_deref().map(|path| (file_of("--data"), path)));
        for (flag, path, place) in [
            ("--out", &options.out, network.as_ref().map(|to| &to.place)),
            ("--report", &options.report, report.as_ref()),
            ("--log", &options.log, log.as_ref()),
        ] {
            let Some((path, place)) = path.as_deref().zip(place) else { continue };
            if let Some((other, _)) = taken.iter().find(|(_, other)| place.is(other)) {
                return Err(say!("command.would-replace", flag, other).into());
            }
            taken.push((file_of(flag), path));
        }
        Ok(Self { network, report, log })
    }
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let Target { network: victim, mut notes, sources, settings, defences } =
        Target::open(&options.victim, &options.reading)?;
    let (shape, cancel) = (victim.shape(), Cancel::new());
    let mut settings = options.settings(&settings).cancel(cancel.clone());
    let is_stdout_taken = options.is_stdout_taken()?;
    let tell = |text: String| crate::tell(&text, is_stdout_taken);
    let outputs = Outputs::check(options, &sources)?;
    if let Some(path) = &options.data {
        let (data, more) = files::read_data(path, shape.inputs())?;
        settings = settings.data(data);
        notes.extend(more);
    }
    refuse_repeats(&options.defence)?;
    let trial = Trial::new(&victim, options.defences(defences), settings.build()?)?;
    let settings = trial.settings();
    if options.explain && settings.attack() != Attack::Paper {
        return Err(say!("command.explain-needs-paper").into());
    }
    if !options.json {
        let cost = (settings.attack() == Attack::Walk
            && options.defence.is_empty()
            && !settings.hides_shape())
        .then(|| cost_of(&shape));
        tell(notes.iter().chain(&cost).map(|line| format!("{line}\n")).collect())?;
    }
    cancel_on_interrupt(cancel.clone())?;

    let start = Instant::now();
    let (extraction, logged) = attack(&trial, &shape, outputs.log.as_ref(), options.json)?;
    let seconds = start.elapsed().as_secs_f64();
    let found = extraction.network.as_ref();
    let written = outputs.network.zip(found).map(|(to, found)| to.write(found));
    let success = extraction.outcome.is_success();
    let audited = options.audit || !options.json || options.report.is_some();
    let audit = if audited { trial.audit(&extraction)? } else { None };
    let mut credits = Vec::new();
    if audited && trial.is_defended() && !cancel.is_cancelled() {
        if !options.json {
            tell(format!("{}\n", say!("command.comparison")))?;
        }
        let mut meter = Meter::new(options.json);
        credits =
            trial.credits(&extraction, audit.as_ref(), &mut |progress| meter.show(progress))?;
        meter.clear();
    }
    let worksheet = match options.explain {
        true => Some(hardlabel::explain(&mut trial.oracle(), &victim, settings)?),
        false => None,
    };
    let report = Report {
        worksheet,
        extraction: &extraction,
        reason: extraction.to_string(),
        read: &notes,
        shape: shape.to_string(),
        activations: shape.activations().to_vec(),
        found_shape: found
            .filter(|_| settings.hides_shape())
            .map(|found| found.shape().to_string()),
        settings,
        defences: trial.defences(),
        seconds,
        range: settings.told_range(),
        audit,
        credits,
        diagnosis: audited.then(|| trial.diagnosis(&extraction)).flatten(),
    };
    let reported = outputs
        .report
        .map(|to| to.write((serde_json::to_string_pretty(&report)? + "\n").as_bytes()));
    // The report of a long run is worth having even if the disk has filled meanwhile.
    tell(if options.json { serde_json::to_string(&report)? } else { report.to_string() })?;
    let written = written.transpose()?.is_some();
    logged.and(reported.unwrap_or(Ok(())))?;
    if let Some(out) = options.out.as_ref().filter(|out| !options.json && !is_stdout(out)) {
        let path = out.display().to_string();
        let said = match written {
            true => say!("command.wrote", path),
            false => say!("command.not-written", path),
        };
        tell(format!("\n{said}"))?;
    }
    Ok(if success { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The run, and whether its log was written. Only a log that cannot be begun keeps it from running.
fn attack(
    trial: &Trial,
    shape: &Shape,
    log: Option<&Destination>,
    is_quiet: bool,
) -> Result<(Extraction, Result<()>)> {
    let (mut meter, mut oracle, mut ended) = (Meter::new(is_quiet), trial.oracle(), None);
    let mut show = |progress| meter.show(progress);
    let logged = match log {
        Some(to) => to.fill(|writer| {
            let mut log = QueryLog::new(&mut oracle, shape.inputs(), writer);
            ended = Some(trial.attack_through(&mut log, &mut show));
            log.finish().map(drop)
        }),
        None => {
            ended = Some(trial.attack(&mut show));
            Ok(())
        }
    };
    meter.clear();
    match ended {
        Some(run) => Ok((run?, logged)),
        None => Err(logged.expect_err("a log that was begun has run the attack")),
    }
}

/// One would replace the other without a word.
pub fn refuse_repeats(defences: &[Defence]) -> Result<()> {
    match defences.iter().map(|defence| defence.parts().0).duplicates().next() {
        Some(name) => Err(say!("command.defence-twice", name).into()),
        None => Ok(()),
    }
}

fn cost_of(shape: &Shape) -> Message {
    match hardlabel::likely_queries(shape) {
        Some(queries) => say!("command.likely-cost", count = queries),
        None => say!("command.unknown-cost"),
    }
}

/// The first Ctrl-C ends the run with what it has. A second ends the process.
pub fn cancel_on_interrupt(flag: Cancel) -> Result<()> {
    ctrlc::set_handler(move || match flag.is_cancelled() {
        true => std::process::exit(130),
        false => flag.cancel(),
    })?;
    Ok(())
}
