//! The order of a file's layers and the orientation of their weights, from names and shapes.

use std::collections::BTreeSet;

use itertools::Itertools;
use nalgebra::{DMatrix, DVector};

use super::names::Token;
use super::parts::{self, Link};
use super::settings::{Settings, is_among};
use super::tensor::Tensor;
use super::{LoadError, Notes, Result, listed, quoted, within};
use crate::network::{Layer, Network, Shape};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Orientation {
    /// Outputs × inputs, as in PyTorch.
    OutputsFirst,
    /// Inputs × outputs, as in Keras.
    InputsFirst,
}
use crate::text::say;
use Orientation::{InputsFirst, OutputsFirst};

/// A matrix and its bias, not yet in their place.
#[derive(Clone)]
pub struct Dense<'a> {
    /// The name without the word for "weight".
    pub key: Vec<Token>,
    pub weight: &'a Tensor,
    pub bias: Option<&'a Tensor>,
    /// The orientation that its name suggests.
    pub custom: Option<Orientation>,
}

impl Dense<'_> {
    /// Whether Keras or TensorFlow made up the names, and so `dense` came before `dense_1`.
    fn is_hinted_before(&self, other: &Self) -> bool {
        let at = shared(&self.key, &other.key);
        let name = &other.weight.name;
        let is_made_up = name.contains("Variable_")
            || (name.contains("dense_") && other.custom == Some(InputsFirst));
        is_made_up
            && matches!(other.key.get(at), Some(Token::Number(_)))
            && matches!(self.key.get(at), None | Some(Token::Word(_)))
            && matches!(&self.key[..at], [.., Token::Word(word)] if is_among(word, "dense variable"))
    }

    /// The name of the `Sequential` that holds it, and its place there.
    fn place(&self) -> Option<(&[Token], u64)> {
        let (&Token::Number(place), list) = self.key.split_last()? else { return None };
        self.has_place(place).then_some((list, place))
    }

    /// Whether this number stands in its name as a place in a list does.
    pub fn has_place(&self, place: u64) -> bool {
        // Flax writes `layers_2`.
        let name = format!(".{}", self.weight.name).replace('/', ".").replace("layers_", ".");
        ['.', '_'].iter().any(|end| name.contains(&format!(".{place}{end}")))
    }

    /// Its inputs and outputs.
    fn widths(&self, orientation: Orientation) -> (usize, usize) {
        let (rows, columns) = (self.weight.dims[0], self.weight.dims[1]);
        if orientation == OutputsFirst { (columns, rows) } else { (rows, columns) }
    }

    fn layer(&self, orientation: Orientation) -> Layer {
        let ((inputs, outputs), values) = (self.widths(orientation), &self.weight.values);
        let weight = match orientation {
            OutputsFirst => DMatrix::from_row_slice(outputs, inputs, values),
            InputsFirst => DMatrix::from_column_slice(outputs, inputs, values),
        };
        let bias = self.bias.map_or(vec![0.0; outputs], |bias| bias.values.clone());
        Layer::relu(weight, DVector::from_vec(bias))
    }
}

/// How many tokens two names have in common at their start.
pub fn shared(a: &[Token], b: &[Token]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

/// Whether two names first differ in a number, and `a` has the lower.
pub fn precedes(a: &[Token], b: &[Token]) -> bool {
    let at = shared(a, b);
    matches!((a.get(at), b.get(at)), (Some(Token::Number(a)), Some(Token::Number(b))) if a < b)
}

/// Looks for orders that follow the names, and in which the shapes fit together.
struct Search {
    widths: Vec<(usize, usize)>,
    /// For each layer, the set of those that must come before it.
    earlier: Vec<u32>,
    /// Sets of placed layers, with the width that they end in, from which no order goes on.
    dead_ends: BTreeSet<(u32, Option<usize>)>,
    found: Vec<Vec<usize>>,
}

impl Search {
    /// No order, the only one, or two of several.
    fn orders(layers: &[Dense], orientation: Orientation, hints: bool) -> Vec<Vec<usize>> {
        let widths = layers.iter().map(|layer| layer.widths(orientation)).collect();
        let earlier = layers.iter().map(|layer| {
            let is_earlier = |other: &Dense| {
                parts::link(other, layer) == Link::Before
                    || (hints && other.is_hinted_before(layer))
            };
            layers.iter().positions(is_earlier).map(|i| 1 << i).sum()
        });
        let (dead_ends, found) = Default::default();
        let mut search = Self { widths, earlier: earlier.collect(), dead_ends, found };
        let fits = |layer: &Dense| {
            layer.bias.is_none_or(|bias| bias.values.len() == layer.widths(orientation).1)
        };
        if layers.iter().all(fits) {
            search.extend(&mut Vec::new(), 0, None);
        }
        search.found
    }

    fn extend(&mut self, order: &mut Vec<usize>, placed: u32, width: Option<usize>) {
        if order.len() == self.widths.len() {
            return self.found.push(order.clone());
        }
        if self.dead_ends.contains(&(placed, width)) {
            return;
        }
        let before = self.found.len();
        for next in 0..self.widths.len() {
            let (inputs, outputs) = self.widths[next];
            let is_free = placed & 1 << next == 0 && self.earlier[next] & !placed == 0;
            if is_free && width.is_none_or(|width| width == inputs) && self.found.len() < 2 {
                order.push(next);
                self.extend(order, placed | 1 << next, Some(outputs));
                order.pop();
            }
        }
        if self.found.len() == before {
            self.dead_ends.insert((placed, width));
        }
    }
}

/// The one network that these layers can make. Each weight must be a matrix.
pub fn network(layers: Vec<Dense>, settings: Settings, notes: &mut Notes) -> Result<Network> {
    if layers.is_empty() {
        return Err(LoadError::Unsupported(say!("layers.none")));
    }
    within(layers.len(), Shape::MAX_LAYERS, say!("unit.layers"))?;
    parts::check_one_path(&layers)?;
    let (orientation, order) = arrange(&layers)?;
    let ordered = order.iter().map(|&index| &layers[index]).collect_vec();
    let outputs = ordered.iter().map(|layer| layer.widths(orientation).1);
    Shape::new(&[ordered[0].widths(orientation).0].into_iter().chain(outputs).collect_vec())?;

    let listed = names(&layers, &order);
    notes.push(match orientation {
        OutputsFirst => say!("layers.outputs-first", names = listed),
        InputsFirst => say!("layers.inputs-first", names = listed),
    });
    let bare = order.iter().copied().filter(|&index| layers[index].bias.is_none()).collect_vec();
    if !bare.is_empty() {
        notes.push(say!("layers.no-bias", names = names(&layers, &bare)));
    }
    if ordered[0].bias.is_none() {
        let first = quoted(&ordered[0].weight.name);
        notes.push(say!("layers.maybe-embedding", first));
    }
    let mut chain = ordered.iter().map(|layer| layer.layer(orientation)).collect_vec();
    settings.apply(&ordered.iter().map(|layer| &layer.key[..]).collect_vec(), &mut chain, notes)?;
    refuse_neighbours(&ordered)?;
    Ok(Network::new(chain)?)
}

fn names(layers: &[Dense], order: &[usize]) -> Vec<String> {
    listed(order.iter().map(|&index| layers[index].weight.name.as_str()))
}

/// Places 0, 1, 2 are a list whose activations are called elsewhere, and 0, 2, 4 leave room for
/// them. Places 0, 1, 3 leave room for only some.
fn refuse_neighbours(ordered: &[&Dense]) -> Result<()> {
    let steps = ordered.iter().tuple_windows().filter_map(|(a, b)| {
        let ((list, from), (other, to)) = (a.place()?, b.place()?);
        (list == other).then_some((list, to.abs_diff(from), a.weight, b.weight))
    });
    let steps = steps.collect_vec();
    let has_room = |list| steps.iter().any(|step| step.0 == list && step.1 > 1);
    match steps.iter().find(|step| step.1 == 1 && has_room(step.0)) {
        Some((_, _, a, b)) => Err(LoadError::Ambiguous(say!(
            "layers.no-room",
            first = quoted(&a.name),
            second = quoted(&b.name)
        ))),
        None => Ok(()),
    }
}

/// Whether these layers make a chain in at least one way.
pub fn fit(layers: &[Dense]) -> bool {
    layers.len() <= Shape::MAX_LAYERS && !readings(layers).is_empty()
}

/// Hints choose among the readings that fit, and rule out none that is the only one.
fn readings(layers: &[Dense]) -> Vec<(Orientation, Vec<usize>)> {
    let hinted = readings_with(layers, true);
    if hinted.is_empty() { readings_with(layers, false) } else { hinted }
}

fn readings_with(layers: &[Dense], hints: bool) -> Vec<(Orientation, Vec<usize>)> {
    let orders = |orientation| {
        let orders = Search::orders(layers, orientation, hints);
        orders.into_iter().map(move |order| (orientation, order))
    };
    let custom = layers.iter().map(|layer| layer.custom).all_equal_value().ok().flatten();
    let found = custom.into_iter().flat_map(orders).collect_vec();
    // Only biases are evidence enough to read a name against its custom.
    if found.is_empty() && (custom.is_none() || layers.iter().all(|layer| layer.bias.is_some())) {
        return orders(OutputsFirst).chain(orders(InputsFirst)).collect();
    }
    found
}

fn arrange(layers: &[Dense]) -> Result<(Orientation, Vec<usize>)> {
    match &readings(layers)[..] {
        [only] => Ok(only.clone()),
        [] => {
            let tensors = layers.iter().flat_map(|layer| [Some(layer.weight), layer.bias]);
            Err(LoadError::Unsupported(say!(
                "layers.no-chain",
                tensors = tensors.flatten().map(Tensor::describe).collect_vec()
            )))
        }
        [(one, a), (other, b), ..] if one == other => Err(LoadError::Ambiguous(say!(
            "layers.two-orders",
            one = names(layers, a),
            other = names(layers, b)
        ))),
        [(_, order), ..] => {
            Err(LoadError::Ambiguous(say!("layers.two-orientations", names = names(layers, order))))
        }
    }
}
