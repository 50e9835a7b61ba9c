//! Text stored beside the tensors. Where it names activations, they must be a ReLU network's.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::names::{Token, tokens};
use super::order::{precedes, shared};
use super::{LoadError, Notes, Result, excerpt, quoted, within};
use crate::text::{Message, say};

const MAX_TEXTS: usize = 10_000;

// Lists of words are parted by spaces, which takes the least room in WebAssembly.
const RELU: &str = "relu rectifier rectifiedlinear poslin";
const NOTHING: &str = "identity linear none null logits purelin";
const HEADS: &str = "sigmoid logistic logsig softmax logsoftmax tanh tansig";
const OTHERS: &str = "gelu silu swish mish elu selu celu leakyrelu prelu relu6 softplus hardtanh \
    hardswish hardsigmoid";
/// What Python prints around a function's name.
const WRAPPING: &str = "torch nn f functional modules activation activations class function fn \
    built-in method of type object at tf tensorflow keras layers src jax flax linen";
const LAYERS: &str = "dense linear fc fullyconnected affine input inputlayer hidden output \
    flatten dropout identity";

pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// The words of a key such as `hiddenAct` or `out_activation`.
fn words(key: &str) -> Vec<String> {
    let mut parted = String::new();
    for (before, c) in " ".chars().chain(key.chars()).tuple_windows() {
        parted.extend((before.is_lowercase() && c.is_uppercase()).then_some('_'));
        parted.push(c);
    }
    let word = |token| if let Token::Word(word) = token { Some(word) } else { None };
    tokens(&parted).into_iter().filter_map(word).collect()
}

pub fn names_activation(key: &str) -> bool {
    let words = words(key);
    // `act_dim` and its like count an agent's actions.
    let suffixes = "fn fun func function type name cls class layer hidden out output final last";
    let stem = words.iter().rfind(|word| !is_among(word, suffixes));
    stem.is_some_and(|stem| is_among(stem, "act acts activ actfn actfun actfunc nonlin"))
        || ["activation", "nonlinear", "hiddenact"].iter().any(|word| words.concat().contains(word))
}

/// The names in a value such as `nn.ReLU(inplace=True)` or `["relu", "sigmoid"]`.
fn functions(value: &str) -> Vec<String> {
    let value = value.to_lowercase().replace('_', "");
    let is_wrapping = |word: &str| {
        is_among(word, WRAPPING)
            || ["0x", "inplace=", "dim=", "axis="].iter().any(|start| word.starts_with(start))
    };
    let words = value.split(|c: char| !c.is_alphanumeric() && !"-=".contains(c));
    words.filter(|word| !word.is_empty() && !is_wrapping(word)).take(64).map(String::from).collect()
}

struct Setting {
    key: String,
    value: String,
    functions: Vec<String>,
}

impl Setting {
    /// `cause` names the setting's key and value.
    fn refusal(&self, cause: Message) -> LoadError {
        LoadError::Unsupported(cause.with("key", &quoted(&self.key)).with("value", &self.value))
    }

    /// The layer after which it acts, if its key says: `output_activation` speaks of the last layer,
    /// and `layers.1.activation` of `layers.1` or the one before that place.
    fn place(&self, layers: &[&[Token]]) -> Option<usize> {
        let (key, words) = (tokens(&self.key), words(&self.key));
        let own = layers.iter().position(|layer| {
            let length = shared(layer, &key);
            let is_named = match layer[..length].last() {
                Some(Token::Word(word)) => length == layer.len() && word != "hidden",
                number => number.is_some(),
            };
            is_named && layers.iter().filter(|other| shared(other, &key) >= length).count() == 1
        });
        let is_final = |word: &String| {
            is_among(word, "out output final last head top outputactivation finalactivation")
        };
        let is_final = words.iter().any(is_final) && !words.iter().any(|word| word == "hidden");
        own.or_else(|| layers.iter().rposition(|layer| precedes(layer, &key)))
            .or(is_final.then_some(layers.len() - 1))
    }
}

/// The texts of a file that speak of activations.
#[derive(Default)]
pub struct Settings {
    found: Vec<Setting>,
    texts: usize,
}

impl Settings {
    pub fn add(&mut self, key: &str, value: &str) -> Result<()> {
        self.texts += 1;
        within(self.texts, MAX_TEXTS, say!("limit.texts"))?;
        let mut functions = functions(&excerpt(value, 1000));
        let is_known = |name: &String| [RELU, HEADS, OTHERS].iter().any(|all| is_among(name, all));
        // An entry in a list of layers says what it is.
        let is_kind = key.rsplit_once('.').is_some_and(|(entry, last)| {
            let list = entry.trim_end_matches(|c: char| c.is_ascii_digit());
            (list.is_empty() || list.to_lowercase().ends_with("layers."))
                && is_among(last, "type kind op layer layer_type class class_name")
        });
        if is_kind {
            functions.retain(|name| !is_among(name, LAYERS));
        }
        let is_aim = words(key).iter().any(|word| is_among(word, "loss objective task"));
        let is_telling = functions.iter().all(is_known) && !is_aim;
        if !functions.is_empty() && (is_kind || is_telling || names_activation(key)) {
            self.found.push(Setting { key: key.into(), value: excerpt(value, 60), functions });
        }
        Ok(())
    }

    /// Holds the settings against the layers, given in order by their keys.
    pub fn check(mut self, layers: &[&[Token]], notes: &mut Notes) -> Result<()> {
        let last = layers.len() - 1;
        // Each function with the layer that it follows, or with none if it follows all hidden ones.
        let mut uses = Vec::new();
        // Keys that differ only in numbers, as `act1` and `act2` do, make one list.
        let mut lists = BTreeMap::<_, Vec<_>>::new();
        self.found.sort_by_cached_key(|setting| tokens(&setting.key));
        for setting in &self.found {
            let functions = setting.functions.iter().map(|name| (setting, name.as_str()));
            match setting.place(layers) {
                Some(place) => uses.extend(functions.map(|function| (function, Some(place)))),
                None => lists.entry(words(&setting.key)).or_default().extend(functions),
            }
        }
        for list in lists.into_values() {
            let is_for_each = list.len() == layers.len() && last > 0;
            uses.extend(list.into_iter().zip(0..).map(|(f, at)| (f, is_for_each.then_some(at))));
        }
        let relus = uses.iter().filter(|((_, name), _)| is_among(name, RELU));
        let relus = relus.map(|(_, place)| *place).sorted().dedup().collect_vec();
        let (has_relu, mut head) = (|place| relus.contains(&place), None);
        for &((setting, name), place) in &uses {
            // One layer with a sigmoid or a softmax is a logistic regression.
            let is_regression = last == 0 && is_among(name, "sigmoid logistic softmax");
            let is_last = place == Some(last) || is_regression;
            if is_last && is_among(name, HEADS) {
                head = Some(name);
            } else if place == Some(last) && is_among(name, RELU) {
                return Err(setting.refusal(say!("activation.after-last")));
            } else if !is_among(name, RELU) {
                // A linear layer may be followed by an entry of its own for the ReLU.
                let is_idle = is_last || (place.is_some() && has_relu(place));
                if !(is_idle && is_among(name, NOTHING)) {
                    return Err(setting.refusal(say!("activation.other")));
                }
            }
        }
        notes.extend(head.map(|name| say!("activation.head-dropped", name)));
        let bare = (0..last).find(|&place| !has_relu(Some(place)) && !has_relu(None));
        match bare {
            Some(place) if (0..last).any(|other| has_relu(Some(other))) => {
                return Err(LoadError::Ambiguous(say!(
                    "activation.some-layers",
                    layer = place + 1
                )));
            }
            Some(_) => notes.push(say!("activation.assumed")),
            None if last > 0 => notes.push(say!("activation.named")),
            None => {}
        }
        Ok(())
    }
}
