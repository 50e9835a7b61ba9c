//! The `hardlabel` command.

mod compare;
mod extract;
mod files;
mod oracle;
mod progress;
mod report;
mod sweep;
mod target;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use hardlabel::{Activation, Network, Shape};

use itertools::Itertools;

use files::ModelDestination;
use hardlabel::say;
use target::Reading;

/// Bad input, with a message for the user.
type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Rebuild a neural network from nothing but its labels.
#[derive(Parser)]
#[command(version, after_help = EXIT_STATUS)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const EXIT_STATUS: &str = "Exit status: 0 on success, 1 if an attack ends as partial or failed, \
    2 for bad input.";

#[derive(Subcommand)]
enum Command {
    /// Attack the network in a file or a share link, seeing only its shape and its labels
    #[command(after_help = EXIT_STATUS)]
    Extract(extract::Options),
    /// Print a label for each row of numbers on standard input, as soon as it is read
    Oracle {
        /// A model file, or a share link with its defences
        victim: PathBuf,
        #[command(flatten)]
        reading: Reading,
    },
    /// Turn a defence up step by step, and write what honest users lose and the attacker gets, as CSV
    Sweep(sweep::Options),
    /// Say how close a guess is to a victim, with the weights of both in hand
    Compare(compare::Options),
    /// Write a random network
    Random {
        /// Layer widths from the input to the output, like 2-4-1
        shape: Shape,
        /// The same seed gives the same network on every machine
        #[arg(long, value_name = "N", default_value_t = 0)]
        seed: u64,
        /// After each hidden layer: relu, leaky-relu, tanh, sigmoid, silu or gelu
        #[arg(long, value_name = "NAME", default_value_t)]
        activation: Activation,
        /// Draw a network that meets the conditions of the paper's attack
        #[arg(long)]
        paper_conditions: bool,
        /// Where to write it (.json, .safetensors or .onnx), or - for JSON on standard output
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Check a model file, and write it in the format that OUT's extension names
    Convert {
        /// A model file (safetensors, ONNX, npz or JSON) or a share link
        #[arg(value_name = "IN")]
        input: PathBuf,
        /// The file to write (.json, .safetensors or .onnx), or - for JSON on standard output
        out: PathBuf,
        #[command(flatten)]
        reading: Reading,
    },
}

fn main() -> ExitCode {
    run(Arguments::parse().command).unwrap_or_else(|error| {
        let _ = writeln!(io::stderr(), "error: {error}");
        ExitCode::from(2)
    })
}

fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Extract(options) => return extract::run(&options),
        Command::Oracle { victim, reading } => oracle::run(&victim, &reading)?,
        Command::Sweep(options) => sweep::run(&options)?,
        Command::Compare(options) => compare::run(&options)?,
        Command::Random { shape, seed, activation, paper_conditions, out } => {
            let shape = shape.with_activation(activation);
            let destination = ModelDestination::check(&out)?;
            destination.write(&match paper_conditions {
                true => hardlabel::random_meeting_conditions(&shape, seed)?,
                false => Network::random(&shape, seed),
            })?;
        }
        Command::Convert { input, out, reading } => {
            let target = target::Target::open(&input, &reading)?;
            ModelDestination::check(&out)?.write(&target.network)?;
            tell(&target.notes.iter().join("\n"), files::is_stdout(&out))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Text for a person, which gives way to a file on standard output.
fn tell(text: &str, is_stdout_taken: bool) -> Result<()> {
    match is_stdout_taken {
        true => Ok(writeln!(io::stderr(), "{text}")?),
        false => print(text),
    }
}

/// Unlike `println!`, takes a reader that has left, such as `head`, in its stride.
fn print(text: &str) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(say!("command.cannot-print", report = error.to_string()).into())
        }
        _ => Ok(()),
    }
}
