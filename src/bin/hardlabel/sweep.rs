//! `hardlabel sweep`.

use std::io::{self, Write};
use std::path::PathBuf;

use hardlabel::{Cancel, Defence, Defences, Gain, Message, Stop, TradeOff, Trial, say};
use itertools::Itertools;

use crate::Result;
use crate::extract::{cancel_on_interrupt, count, refuse_repeats};
use crate::files::{self, Destination};
use crate::target::{Reading, Target};

const HEADER: &str = "defence,value,seed,honest_changed,honest_refused,attack,outcome,agreement,\
    constant,parameter_error,queries";

#[derive(clap::Args)]
pub struct Options {
    /// A model file (safetensors, ONNX, npz or JSON), or a share link with its settings
    victim: PathBuf,
    #[command(flatten)]
    reading: Reading,
    /// The defence to sweep, like noise=0.001:1 or budget=100:1e5. Others, like grid=0.1, stay as they are
    #[arg(long, value_name = "NAME=LO:HI", required = true, value_parser = dial)]
    defence: Vec<Dial>,
    /// How many values to try, each the same factor above the last, from 2 to 100
    #[arg(long, value_name = "N", default_value_t = 8)]
    points: u32,
    /// How many seeds to run at each value, counted from 0, up to 1000
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..=1000))]
    seeds: u64,
    /// The most queries of each attack, like 5000 or 1e6. It is a budget for honest users too
    #[arg(long, value_name = "N", value_parser = count)]
    max_queries: Option<u64>,
    /// Spells of a few seconds for each attack, 1 to 100
    #[arg(long, value_name = "N", default_value_t = 1)]
    patience: u32,
    /// Rows of ordinary inputs, as CSV or npy, on which both sides are scored
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// Where to write the CSV; - is standard output
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
}

/// A defence, and if it is swept, the value that it goes up to.
#[derive(Clone, Copy)]
struct Dial {
    start: Defence,
    end: Option<f64>,
}

fn dial(text: &str) -> std::result::Result<Dial, Message> {
    let (start, end) = text.split_once(':').map_or((text, None), |(start, end)| (start, Some(end)));
    let end =
        end.map(|end| end.trim().parse().map_err(|_| say!("command.sweep-one"))).transpose()?;
    Ok(Dial { start: start.parse::<Defence>().map_err(|error| error.message())?, end })
}

pub fn run(options: &Options) -> Result<()> {
    let Target { network, sources, settings, defences, .. } =
        Target::open(&options.victim, &options.reading)?;
    let given = options.defence.iter().map(|dial| dial.start).collect_vec();
    refuse_repeats(&given)?;
    let swept = options.defence.iter().filter_map(|dial| Some((dial.start.parts(), dial.end?)));
    let ((name, low), high) = swept.exactly_one().map_err(|_| say!("command.sweep-one"))?;
    let out = Destination::check(&options.out)?;
    if let Some(source) = sources.iter().chain(&options.data).find(|source| out.is(source)) {
        return Err(say!(
            "command.would-replace",
            flag = "--out",
            other = source.display().to_string()
        )
        .into());
    }
    let cancel = Cancel::new();
    let mut settings = settings.to_builder().patience(options.patience).cancel(cancel.clone());
    settings = options.max_queries.into_iter().fold(settings, |all, most| all.max_queries(most));
    if let Some(path) = &options.data {
        let (data, notes) = files::read_data(path, network.shape().inputs())?;
        notes.iter().for_each(tell);
        settings = settings.data(data);
    }
    let values = Defence::sweep(name, [low, high], options.points)?;
    let trial = |value: Defence, seed| -> Result<Trial> {
        let turned = given.iter().map(|&other| if other.parts().0 == name { value } else { other });
        let defences = turned.fold(defences.clone(), Defences::with);
        Ok(Trial::new(&network, defences, settings.clone().seed(seed).build()?)?)
    };
    trial(values[0], 0)?;
    cancel_on_interrupt(cancel)?;

    let total = values.len() * options.seeds as usize;
    out.fill(|csv| {
        writeln!(csv, "{HEADER}")?;
        for ((&value, seed), number) in
            values.iter().cartesian_product(0..options.seeds).zip(1usize..)
        {
            tell(&say!("command.sweep-progress", number, total, defence = value.to_string(), seed));
            let scored = trial(value, seed).and_then(|trial| Ok(trial.trade_off(&mut |_| {})?));
            let scored = scored.map_err(|error| io::Error::other(error.to_string()))?;
            // A run that was cut short would flatter the defence.
            if scored.gain.stop == Stop::Cancelled {
                break;
            }
            writeln!(csv, "{name},{},{seed},{}", value.parts().1, row(&scored))?;
            csv.flush()?;
        }
        Ok(())
    })
}

fn row(TradeOff { loss, gain, constant, .. }: &TradeOff) -> String {
    let Gain { attack, outcome, agreement, parameter_error, queries, .. } = gain;
    let error = parameter_error.map_or(String::new(), |error| format!("{error:e}"));
    format!(
        "{},{},{attack},{outcome},{agreement},{constant},{error},{queries}",
        loss.changed, loss.refused
    )
}

/// Progress that cannot be shown is no reason to stop.
fn tell(message: &Message) {
    let _ = writeln!(io::stderr(), "{message}");
}
