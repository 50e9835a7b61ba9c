//! The victim that an argument names: a model file or a share link.

use std::path::{Path, PathBuf};

use hardlabel::formats::link::{self, Source};
use hardlabel::{Defences, Network, Settings};

use crate::{Result, files};
use hardlabel::{Message, say};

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
    pub fn open(argument: &Path) -> Result<Self> {
        if let Some(link) = argument.to_str().filter(|text| is_link(text) && !argument.exists()) {
            return Self::from_link(link);
        }
        let (loaded, sources) = files::read(argument)?;
        let (settings, defences) = Default::default();
        Ok(Self { network: loaded.network, notes: loaded.notes, sources, settings, defences })
    }

    fn from_link(link: &str) -> Result<Self> {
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
