//! The native half of `npm run bench`: one measurement, printed as JSON.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use clap::Parser;
use hardlabel::{Attack, Network, Oracle, Query, Settings, Shape, Victim};
use hardlabel::{audit, extract, formats, random_meeting_conditions};
use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The coordinates that a sparse query sets.
const SPARSE: usize = 5;
/// Different inputs take turns, so that the pattern of active neurons keeps changing.
const INPUTS: usize = 16;

#[derive(Parser)]
enum Command {
    /// Nanoseconds per forward pass of a random network with one output
    Forward { shape: Shape },
    /// The time and memory of one attack
    Extract {
        /// A shape, or a model file
        victim: String,
        attack: Attack,
        precision: f64,
        /// For the attack, and for a random victim
        seed: u64,
        /// A random victim meets the paper's conditions
        #[arg(long)]
        conditions: bool,
    },
}

fn main() -> Result<()> {
    let figures = match Command::parse() {
        Command::Forward { shape } => forward(&Network::random(&shape, 1)),
        Command::Extract { victim, attack, precision, seed, conditions } => {
            let victim = match victim.parse() {
                Ok(shape) if conditions => random_meeting_conditions(&shape, seed)?,
                Ok(shape) => Network::random(&shape, seed),
                Err(_) => formats::read(&std::fs::read(victim)?)?,
            };
            // With the page's patience, so that both do the same work.
            let settings =
                Settings::builder().attack(attack).precision(precision).seed(seed).patience(1);
            measure(&victim, &settings.build()?, seed)?
        }
    };
    println!("{figures}");
    Ok(())
}

fn measure(victim: &Network, settings: &Settings, seed: u64) -> Result<Value> {
    let start = Instant::now();
    let run = extract(&mut Victim::new(victim), &victim.shape(), settings)?;
    let (seconds, bytes) = (start.elapsed().as_secs_f64(), peak_bytes());
    let audit = run.network.as_ref().map(|found| audit(victim, found, seed));
    Ok(json!({
        "outcome": run.outcome,
        "queries": run.queries,
        "seconds": seconds,
        "bytes": bytes,
        "audit": audit,
    }))
}

/// The most memory that this process has had resident. Only Linux tells.
fn peak_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some(kilobytes.parse::<u64>().ok()? * 1024)
}

/// The baseline: every weight is multiplied, one neuron after another, with no allocation.
struct Plain {
    layers: Vec<(Vec<Vec<f64>>, Vec<f64>)>,
    values: Vec<Vec<f64>>,
}

impl Plain {
    fn new(network: &Network) -> Self {
        let layers: Vec<_> =
            network.layers().iter().map(|layer| (layer.rows(), layer.bias().to_vec())).collect();
        Self { values: layers.iter().map(|(_, bias)| bias.clone()).collect(), layers }
    }

    fn label<'a>(&'a mut self, mut input: &'a [f64]) -> usize {
        for ((rows, biases), values) in self.layers.iter().zip(&mut self.values) {
            for ((row, &bias), value) in rows.iter().zip(biases).zip(values.iter_mut()) {
                *value = row.iter().zip(input).fold(0.0, |sum, (w, x)| sum + w * x) + bias;
                *value = value.max(0.0);
            }
            input = values;
        }
        usize::from(input[0] > 0.0)
    }
}

fn forward(network: &Network) -> Value {
    let width = network.shape().inputs();
    let inputs: Vec<Vec<f64>> = (1..=INPUTS)
        .map(|turn| (1..=width).map(|axis| 3.0 * libm::sin((turn * axis) as f64)).collect())
        .collect();
    let all: Vec<u32> = (0..width as u32).collect();
    let few: Vec<u32> = all.iter().copied().step_by(width.div_ceil(SPARSE)).collect();
    let (mut plain, mut victim) = (Plain::new(network), Victim::new(network));
    let mut tuned = |axes: &[u32], input: &[f64]| victim.label(Query::new(axes, input));
    assert!(inputs.iter().all(|input| plain.label(input) == tuned(&all, input)));
    json!({
        "plain": nanoseconds(&inputs, |input| plain.label(input)),
        "dense": nanoseconds(&inputs, |input| tuned(&all, input)),
        "sparse": nanoseconds(&inputs, |input| tuned(&few, &input[..few.len()])),
    })
}

/// The best of five rounds, each long enough that reading the clock does not count.
fn nanoseconds(inputs: &[Vec<f64>], mut label: impl FnMut(&[f64]) -> usize) -> f64 {
    let mut round = |count: usize| {
        let start = Instant::now();
        for input in inputs.iter().cycle().take(count) {
            black_box(label(black_box(input)));
        }
        start.elapsed()
    };
    let mut count = INPUTS;
    while round(count) < Duration::from_millis(20) {
        count *= 2;
    }
    (0..5).map(|_| round(count).as_secs_f64() * 1e9 / count as f64).fold(f64::INFINITY, f64::min)
}
