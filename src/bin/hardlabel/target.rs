//! The victim that an argument names: a model file or a share link.

use std::path::{Path, PathBuf};

use hardlabel::formats::link::{self, Source};
use hardlabel::{Activation, Defences, Network, Settings};

use crate::{Result, files};
use hardlabel::{Message, say};

/// An option of every command that reads a victim.
#[derive(clap::Args)]
pub struct Reading {
    /// For a file that names none: relu, leaky-relu, tanh, sigmoid, silu or gelu. A leaky ReLU's slope is
    /// 0.01, or given as in leaky-relu=0.2
    #[arg(long, value_name = "NAME", value_parser = activation)]
    activation: Option<(Activation, Option<f64>)>,
}

fn activation(text: &str) -> std::result::Result<(Activation, Option<f64>), Message> {
    let (name, slope) =
        text.split_once('=').map_or((text, None), |(name, slope)| (name, Some(slope)));
    let slope = slope.map(|slope| slope.parse().map_err(|_| say!("command.slope"))).transpose()?;
    Ok((name.parse::<Activation>().map_err(|error| error.message())?, slope))
}

pub struct Target {
    pub network: Network,
    /// How it was read.
    pub notes: Vec<Message>,
    /// The files that it was read from.
    pub sources: Vec<PathBuf>,
    /// A link's, or the defaults.
    pub settings: Settings,
    pub defences: Defences,
}

impl Target {
    pub fn open(argument: &Path, reading: &Reading) -> Result<Self> {
        if let Some(link) = argument.to_str().filter(|text| is_link(text) && !argument.exists()) {
            return Self::from_link(link, reading);
        }
        let (mut loaded, sources) = files::read(argument)?;
        if let Some((activation, slope)) = reading.activation {
            let given = loaded.with_activation(activation, slope);
            loaded = given.map_err(|error| files::cannot_read(argument, &error))?;
        }
        let (settings, defences) = Default::default();
        Ok(Self { network: loaded.network, notes: loaded.notes, sources, settings, defences })
    }

    fn from_link(link: &str, reading: &Reading) -> Result<Self> {
        let demo = link::decode(link)?;
        let (settings, defences) = (demo.settings(), demo.defences);
        let network = match demo.victim {
            Source::Weights(network) => network,
            Source::Random { shape, seed, conditions: false } => {
                Network::random(&shape, seed.into())
            }
            Source::Random { shape, seed, conditions: true } => {
                hardlabel::random_meeting_conditions(&shape, seed.into())?
            }
            Source::Example(name) => Err(say!("command.link-example", name))?,
            _ => Err(say!("command.link-page-only"))?,
        };
        let shape = network.shape();
        if let Some((activation, slope)) = reading.activation {
            let given = network.with_activation(activation, slope)?;
            if given.shape() != shape || (slope.is_some() && given != network) {
                return Err(say!("command.link-activation").into());
            }
        }
        let parameters = shape.parameters();
        let note = say!("command.read-link", shape, parameters);
        Ok(Self { network, notes: vec![note], sources: Vec::new(), settings, defences })
    }
}

/// An address, or a fragment with or without its `#`. `v1.json` is a file's name.
fn is_link(text: &str) -> bool {
    let is_bare =
        text.strip_prefix("v1.").is_some_and(|rest| rest.len() > 24 && !rest.contains('/'));
    text.contains("://") || text.contains("#v") || is_bare
}
