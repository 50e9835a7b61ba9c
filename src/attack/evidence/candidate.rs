//! A network that a stage puts forward, and the doubts about it.

use serde::Serialize;

use crate::attack::event::Method;
use crate::network::{Label, Network, Shape};

/// A network that some stage puts forward, with what is known against it.
#[derive(Clone)]
pub(crate) struct Candidate {
    pub network: Network,
    pub method: Method,
    pub doubts: Vec<Doubt>,
    /// How far out it has the traced boundary, if there was a trace.
    pub traced: Option<f64>,
    /// How many seeds searched the claim's region for parts that the trace lacks.
    pub seeds: u64,
    /// See [`crate::Extraction::reach`]. The check sets it.
    pub reach: Option<f64>,
}

impl Candidate {
    pub fn new(network: Network, method: Method, doubts: Vec<Doubt>) -> Self {
        Self { network, method, doubts, traced: None, seeds: 0, reach: None }
    }

    pub fn constant(shape: &Shape, label: Label) -> Self {
        Self::new(Network::constant(shape, label), Method::Constant, vec![Doubt::Constant])
    }
}

/// A reason why a network may not be the victim's function. Layers count from 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Doubt {
    /// It was fitted to the boundary, which other weights may have too.
    Fitted,
    /// It is a wider network, built from the boundary's pieces.
    StandIn,
    /// It was trained on the answers, and has the boundary only roughly.
    Trained,
    /// It gives one label everywhere.
    Constant,
    /// `missing` of the `width` neurons of a hidden layer did not show.
    Unseen { layer: usize, missing: usize, width: usize },
    /// The attack was not told the shape. The copy's is the smallest that was seen to fit.
    FoundShape,
    /// Nothing told which side of each neuron of this layer is on, so it has each of them twice.
    Split { layer: usize },
    /// Some weights were guessed, or confirmed by too little.
    Unconfirmed,
    /// The boundary allows several output layers.
    OutputOpen,
    /// Its last hidden layer ends in so many `neurons` that are always on, and carry a linear term.
    LinearTerm { neurons: usize },
    /// The victim was seen to respond to `found` directions of the input, and its shape allows `most`.
    Directions { found: usize, most: usize },
    /// The lift could not tell the weights of all neurons apart.
    Lift,
    /// A budget left the lift only a few bits for each weight.
    RoughLift,
    /// It has several hidden layers, and is the victim only if that meets the paper's conditions.
    Conditions,
    /// It has a layer of one neuron, whose bias labels cannot show.
    LoneNeuron,
    /// The measurements fix its weights too loosely.
    Imprecise,
    /// It is wrong on some answers from outside the region that is claimed.
    WrongBeyond,
    /// The victim rounds its numbers, which hides the last digits of its weights. See [`crate::Scope::band`].
    Rounded,
}
