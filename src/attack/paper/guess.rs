//! Steps 3 to 5 for one guess, which need not be the search's own.

use itertools::Itertools;
use nalgebra::{DMatrix, DVector};
use serde::Serialize;

use super::filter;
use super::weights::Candidate;
use crate::attack::event::{Filter, Role};
use crate::attack::measurements::Measurements;
use crate::network::tangent::Pattern;
use crate::network::{Layer, Network};
use crate::text::{Message, say};

/// What the three filters of section 6.3 make of a candidate.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Checks {
    /// Measured pieces that its signature lacks.
    pub missing: Vec<usize>,
    /// A piece on which a sign is not as guessed.
    pub contradicted: Option<usize>,
    /// It gives `agreeing` of `asked` earlier queries their label.
    pub agreeing: usize,
    pub asked: usize,
    /// The first filter that objects.
    pub dropped_by: Option<Filter>,
}

/// Why a guess gives no network.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{}", self.message())]
pub(crate) enum Unsolved {
    Malformed,
    Singular(usize),
}

impl Unsolved {
    pub fn message(&self) -> Message {
        match self {
            Self::Malformed => say!("guess.malformed"),
            Self::Singular(layer) => say!("guess.singular", layer),
        }
    }
}

impl Measurements {
    /// Solves a guess as the search does. Its roles go neuron by neuron, with "all on" last.
    pub fn solve(&self, roles: &[Role]) -> Result<(Network, Checks), Unsolved> {
        let Self { hidden, flats, labelled, tolerance, .. } = self;
        let all_on = roles.last().filter(|_| self.fits(roles)).ok_or(Unsolved::Malformed)?;
        let (mut candidate, mut contradicted) = (Candidate::output(flats, all_on.piece), None);
        for layer in (0..hidden.len()).rev() {
            let own = &roles[hidden[..layer].iter().sum()..][..hidden[layer]];
            let (pieces, states): (Vec<_>, Vec<_>) =
                own.iter().map(|role| (role.piece, &role.pattern[layer + 1..])).unzip();
            candidate = (candidate.extend(flats, layer, &pieces, &states, *tolerance))
                .ok_or(Unsolved::Singular(layer + 1))?;
            own.iter().positions(|role| role.sign < 0.0).for_each(|neuron| candidate.flip(neuron));
            contradicted = contradicted.or_else(|| filter::contradicted(&candidate, flats));
        }
        let network = candidate.network;
        let (agreeing, asked) = (filter::agreeing(&network, labelled), labelled.len());
        let dropped_by = match contradicted {
            _ if !filter::signature(&network, flats, *tolerance) => Some(Filter::Signature),
            Some(_) => Some(Filter::Sign),
            None => (agreeing < asked).then_some(Filter::Agreement),
        };
        let missing = filter::missing(&network, flats, *tolerance).collect();
        Ok((network, Checks { missing, contradicted, agreeing, asked, dropped_by }))
    }

    fn fits(&self, roles: &[Role]) -> bool {
        roles.iter().map(|role| role.only).eq(needed(&self.hidden))
            && roles.iter().enumerate().all(|(index, role)| {
                role.piece < self.flats.len()
                    && roles[..index].iter().all(|other| other.piece != role.piece)
                    && role.pattern.iter().map(Vec::len).eq(self.hidden.iter().copied())
            })
    }

    /// Gives a solved network the victim's depth, with layers of one neuron that pass its output on.
    pub fn pad(&self, network: &Network) -> Network {
        let mut network = network.clone();
        for _ in 0..self.padding {
            network.output_mut().bias[0] += 1.0;
            let (weight, bias) = (DMatrix::identity(1, 1), DVector::from_element(1, -1.0));
            network.layers.push(Layer::relu(weight, bias));
        }
        network
    }
}

/// The n+1 pieces that section 5.2 needs: `(layer, neuron)` for each neuron that is to be on alone
/// in its layer, and then none for "all on".
pub(crate) fn needed(hidden: &[usize]) -> impl Iterator<Item = Option<(usize, usize)>> {
    let neurons = |(layer, &width)| (0..width).map(move |neuron| Some((layer, neuron)));
    hidden.iter().enumerate().flat_map(neurons).chain([None])
}

/// The pattern of one of those, with every other layer all on.
pub(crate) fn pattern_of(hidden: &[usize], only: Option<(usize, usize)>) -> Pattern {
    let mut pattern: Pattern = hidden.iter().map(|&width| vec![true; width]).collect();
    if let Some((layer, neuron)) = only {
        pattern[layer] = (0..hidden[layer]).map(|other| other == neuron).collect();
    }
    pattern
}
