//! What names say about the order of layers. Sizes that fit are no evidence that two layers lie on
//! one path: an actor's outputs may fit its critic's inputs by chance.

use itertools::Itertools;

use super::names::Token;
use super::order::{Dense, shared};
use super::settings::is_among;
use super::{LoadError, Result, listed};
use crate::text::say;

const INPUTS: &str = "in input inp first i x ih xh";
const TRUNKS: &str = "trunk backbone body base shared features encoder net network mlp model seq";
/// Words for any layer, which tell no part of a model from another.
const LAYERS: &str = "fc dense linear lin layer layers l hidden h block blocks stage arr";
const HEADS: &str = "out output outputs final last head classifier logits predict prediction \
    predictions readout decoder o y ho hy actor critic policy value action pi vf";
/// A number after one of these counts parts that stand side by side.
const SIBLINGS: &str = "heads outputs experts branch branches tower towers models nets members \
    actors critics q qf";

/// Where a layer stands, by the words that set its name apart from another's.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stage {
    Input,
    Trunk,
    Middle,
    Head,
}

fn stage(rest: &[Token]) -> Option<Stage> {
    let has = |token: &Token, list| matches!(token, Token::Word(word) if is_among(word, list));
    let is_plain = |token: &Token| matches!(token, Token::Number(_)) || has(token, LAYERS);
    match rest {
        [first, ..] if has(first, TRUNKS) => Some(Stage::Trunk),
        _ if rest.iter().any(|token| has(token, HEADS)) => Some(Stage::Head),
        _ if rest.iter().any(|token| has(token, INPUTS)) => Some(Stage::Input),
        _ => rest.iter().all(is_plain).then_some(Stage::Middle),
    }
}

/// What the names of two layers say.
#[derive(PartialEq)]
pub enum Link {
    Before,
    After,
    /// They are plain layers of one part, such as `hidden` and `fc`, in either order.
    Either,
    /// Nothing says that one leads to the other.
    Apart,
}

pub fn link(a: &Dense, b: &Dense) -> Link {
    let at = shared(&a.key, &b.key);
    let by = |is_before| if is_before { Link::Before } else { Link::After };
    if let (Some(Token::Number(i)), Some(Token::Number(j))) = (a.key.get(at), b.key.get(at)) {
        // `head.0` is a place in a `Sequential`. `head1` is one of several heads, and `agent1.fc1`
        // lies in one of several networks.
        let is_place = a.has_place(*i) && b.has_place(*j);
        let has_layers = a.key[at + 1..].iter().any(|token| matches!(token, Token::Number(_)));
        let are_siblings = |word: &str| {
            let is_part = is_among(word, HEADS) || has_layers && !is_among(word, LAYERS);
            is_among(word, SIBLINGS) || is_part && !is_place
        };
        let are_siblings = matches!(&a.key[..at], [.., Token::Word(word)] if are_siblings(word));
        return if are_siblings { Link::Apart } else { by(i < j) };
    }
    match (stage(&a.key[at..]), stage(&b.key[at..])) {
        (Some(Stage::Middle), Some(Stage::Middle)) => Link::Either,
        (Some(i), Some(j)) if i != j => by(i < j),
        _ => Link::Apart,
    }
}

/// Refuses layers that may belong to several networks, or to several heads.
pub fn check_one_path(layers: &[Dense]) -> Result<()> {
    let is_apart = |a: &&Dense| layers.iter().any(|b| a.key != b.key && link(a, b) == Link::Apart);
    let apart =
        layers.iter().filter(is_apart).map(|layer| layer.weight.name.as_str()).collect_vec();
    if apart.is_empty() {
        return Ok(());
    }
    Err(LoadError::Ambiguous(say!("layers.apart", names = listed(apart))))
}
