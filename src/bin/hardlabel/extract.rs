//! `hardlabel extract`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use hardlabel::formats::QueryLog;
use hardlabel::{Attack, Cancel, Defences, InputRange, Oracle, Settings, Shape, Victim};

use crate::Result;
use crate::files::{self, Destination, ModelDestination, is_stdout};
use crate::progress::Meter;
use crate::report::{Report, grouped};
use crate::target::Target;

#[derive(clap::Args)]
pub struct Options {
    /// A model file (safetensors, ONNX, npz or JSON), or a share link with its settings
    victim: PathBuf,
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
    /// Rows of ordinary inputs, as CSV or npy: they set the range, and join the search and the tests
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// The victim computes in float32: inputs, weights and sums
    #[arg(long)]
    float32: bool,
    /// The victim first moves each input into [-B, B]
    #[arg(long, value_name = "B", allow_hyphen_values = true)]
    clamp: Option<f64>,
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
fn count(text: &str) -> std::result::Result<u64, &'static str> {
    let is_whole = |value: &f64| value.fract() == 0.0 && (0.0..=u64::MAX as f64).contains(value);
    let rounded = || text.parse().ok().filter(is_whole).map(|value: f64| value as u64);
    text.parse().ok().or_else(rounded).ok_or("write a whole number, like 5000 or 1e6")
}

impl Options {
    /// Whether a file goes to standard output, which has room for one thing only.
    fn is_stdout_taken(&self) -> Result<bool> {
        let paths = [&self.out, &self.report, &self.log].into_iter().flatten();
        let files = paths.filter(|path| is_stdout(path)).count();
        match files + usize::from(self.json) {
            ..=1 => Ok(files == 1),
            _ => {
                Err("only one of --json, --out, --report and --log can use standard output".into())
            }
        }
    }

    fn settings(&self, mut settings: Settings) -> Settings {
        settings.attack =
            self.attack.or(self.explain.then_some(Attack::Paper)).unwrap_or(settings.attack);
        settings.precision = self.precision.unwrap_or(settings.precision);
        settings.seed = self.seed.unwrap_or(settings.seed);
        settings.max_queries = self.max_queries.or(settings.max_queries);
        settings.patience = self.patience.unwrap_or(settings.patience);
        settings.range = self.range.clone().or(settings.range);
        settings
    }

    fn defences(&self, mut defences: Defences) -> Defences {
        defences.float32 |= self.float32;
        defences.clamp = self.clamp.or(defences.clamp);
        defences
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
        let mut taken: Vec<(&str, &Path)> =
            sources.iter().map(|path| ("the victim's own file", path.as_path())).collect();
        taken.extend(options.data.as_deref().map(|path| ("the file of --data", path)));
        for (flag, what, path, place) in [
            ("--out", "the file of --out", &options.out, network.as_ref().map(|to| &to.place)),
            ("--report", "the file of --report", &options.report, report.as_ref()),
            ("--log", "the file of --log", &options.log, log.as_ref()),
        ] {
            let Some((path, place)) = path.as_deref().zip(place) else { continue };
            if let Some((other, _)) = taken.iter().find(|(_, other)| place.is(other)) {
                return Err(format!("{flag} names {other}, which it would replace").into());
            }
            taken.push((what, path));
        }
        Ok(Self { network, report, log })
    }
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let Target { network: victim, mut notes, sources, settings, defences } =
        Target::open(&options.victim)?;
    let (mut settings, defences) = (options.settings(settings), options.defences(defences));
    settings.check()?;
    if options.explain && settings.attack != Attack::Paper {
        return Err("--explain shows the paper's attack: give --attack paper, or no attack".into());
    }
    let is_stdout_taken = options.is_stdout_taken()?;
    let say = |text: &str| crate::say(text, is_stdout_taken);
    let outputs = Outputs::check(options, &sources)?;
    let shape = victim.shape();
    settings.range.iter().try_for_each(|range| range.check(shape.inputs()))?;
    if let Some(path) = &options.data {
        let (data, more) = files::read_data(path, shape.inputs())?;
        settings.data = Some(data);
        notes.extend(more);
    }
    let mut plain = Victim::defended(&victim, defences)?;
    if !options.json {
        let cost = (settings.attack == Attack::Walk).then(|| cost_of(&shape));
        say(&notes.iter().chain(&cost).fold(String::new(), |all, line| all + line + "\n"))?;
    }
    let cancel = settings.cancel.insert(cancel_on_interrupt()?).clone();

    let (start, mut meter, mut ended) = (Instant::now(), Meter::new(options.json), None);
    let mut attack = |oracle: &mut dyn Oracle| {
        let mut show = |progress| meter.show(progress);
        ended = Some(hardlabel::extract_with_progress(oracle, &shape, &settings, &mut show));
    };
    let logged = match &outputs.log {
        Some(to) => to.fill(|writer| {
            let mut log = QueryLog::new(&mut plain, shape.inputs(), writer);
            attack(&mut log);
            log.finish().map(drop)
        }),
        None => {
            attack(&mut plain);
            Ok(())
        }
    };
    let seconds = start.elapsed().as_secs_f64();
    meter.clear();
    // Only a log that could not be begun keeps the attack from running.
    let Some(extraction) = ended.transpose()? else { return logged.map(|()| ExitCode::FAILURE) };

    let found = extraction.network.as_ref();
    let written = outputs.network.zip(found).map(|(to, found)| to.write(found));
    let success = extraction.outcome.is_success();
    let audited = options.audit || !options.json || options.report.is_some();
    let audit =
        |found| hardlabel::audit_run(&victim, defences, found, &settings.after(&extraction));
    let own_audit = found.filter(|_| audited).map(audit).transpose()?;
    let mut credits = Vec::new();
    let is_defended = defences != Defences::default() || settings.max_queries.is_some();
    if audited && is_defended && !cancel.is_cancelled() {
        if !options.json {
            say("For comparison, the attack now runs without defences. Ctrl-C skips that.\n")?;
        }
        let mut meter = Meter::new(options.json);
        let defended = (&extraction, own_audit.as_ref());
        let mut show = |progress| meter.show(progress);
        credits = hardlabel::compare_undefended(&victim, &settings, defended, &mut show)?;
        meter.clear();
    }
    let worksheet = match options.explain {
        true => Some(hardlabel::explain(&mut plain, &victim, &settings)?),
        false => None,
    };
    let report = Report {
        worksheet,
        extraction: &extraction,
        read: &notes,
        shape: shape.to_string(),
        attack: settings.attack,
        seed: settings.seed,
        precision: settings.precision,
        patience: settings.patience,
        defences,
        seconds,
        range: settings.told_range(),
        audit: own_audit,
        credits,
        diagnosis: (audited && !success && settings.attack == Attack::Paper)
            .then(|| hardlabel::diagnose(&victim)),
    };
    let reported = outputs
        .report
        .map(|to| to.write((serde_json::to_string_pretty(&report)? + "\n").as_bytes()));
    // The report of a long run is worth having even if the disk has filled meanwhile.
    say(&if options.json { serde_json::to_string(&report)? } else { report.to_string() })?;
    let written = written.transpose()?.is_some();
    logged.and(reported.unwrap_or(Ok(())))?;
    if let Some(out) = options.out.as_ref().filter(|out| !options.json && !is_stdout(out)) {
        say(&match written {
            true => format!("\nWrote the recovered network to {}.", out.display()),
            false => format!("\nThere is no network, so {} was not written.", out.display()),
        })?;
    }
    Ok(if success { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn cost_of(shape: &Shape) -> String {
    match hardlabel::likely_queries(shape) {
        Some(queries) => format!("The walk takes roughly {} queries on a typical victim of this shape.", grouped(queries)),
        None => "The shape alone does not tell how many queries the walk takes. It ends by itself, and Ctrl-C keeps the best copy.".into(),
    }
}

/// The first Ctrl-C ends the run with what it has. A second ends the process.
fn cancel_on_interrupt() -> Result<Cancel> {
    let cancel = Cancel::new();
    let flag = cancel.clone();
    ctrlc::set_handler(move || match flag.is_cancelled() {
        true => std::process::exit(130),
        false => flag.cancel(),
    })?;
    Ok(cancel)
}
