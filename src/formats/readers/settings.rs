//! Text stored beside the tensors. Where it names activations, they must be ours, and it must be clear
//! which layer has which.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::names::{Token, tokens};
use super::order::{precedes, shared};
use super::tensor::Tensor;
use super::{LoadError, Notes, Result, excerpt, quoted, within};
use crate::network::{Activation, Layer};
use crate::text::{Message, say};

const MAX_TEXTS: usize = 10_000;
/// The note on a file that names no activation.
pub const ASSUMED: Message = say!("activation.assumed");

// Lists of words are parted by spaces, which takes the least room in WebAssembly.
const KINDS: [(Activation, &str); 6] = [
    (Activation::Relu, "relu rectifier rectifiedlinear poslin"),
    (Activation::LeakyRelu, "leakyrelu lrelu prelu"),
    (Activation::Tanh, "tanh tansig"),
    (Activation::Sigmoid, "sigmoid logistic logsig"),
    (Activation::Silu, "silu swish"),
    (Activation::Gelu, "gelu"),
];
const NOTHING: &str = "identity linear none null logits purelin";
const HEADS: &str = "sigmoid logistic logsig softmax logsoftmax tanh tansig";
const OTHERS: &str = "mish elu selu celu relu6 softplus hardtanh hardswish hardsigmoid gelunew \
    gelufast gelupytorchtanh quickgelu";
/// The words of a key that speaks of all hidden layers.
const PLAIN: &str = "act acts activ actfn actfun actfunc activation activations nonlin non linearity \
    nonlinearity nonlinearities hiddenact hidden fn fns fun func function functions type name cls \
    class layer layers mlp";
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

/// Whether a number under this key is the slope of every leaky ReLU that states none.
pub fn names_slope(key: &str) -> bool {
    let words = words(key);
    let is_of_relu = words.iter().any(|word| is_among(word, "leaky leakyrelu lrelu relu"));
    words.last().is_some_and(|last| {
        is_among(last, "slope leak leakiness") || (last == "alpha" && is_of_relu)
    })
}

fn kind(name: &str) -> Option<Activation> {
    KINDS.iter().find(|(_, names)| is_among(name, names)).map(|(kind, _)| *kind)
}

/// A value in lower case, without the slope in `LeakyReLU(negative_slope=0.1)`, and that slope.
fn without_slope(value: &str) -> (String, Option<f64>) {
    let value = value.to_lowercase().replace('_', "");
    let value = value.replace("leaky-relu", "leakyrelu").replace("leaky relu", "leakyrelu");
    let parts = value.split_once("leakyrelu(").and_then(|(before, rest)| {
        let rest = rest.trim_start_matches("negativeslope=").trim_start_matches("alpha=");
        let (slope, after) = rest.split_once([',', ')'])?;
        Some((format!("{before}leakyrelu {after}"), Some(slope.trim().parse().ok()?)))
    });
    parts.unwrap_or((value, None))
}

/// The names in a value such as `nn.ReLU(inplace=True)` or `["relu", "sigmoid"]`.
fn functions(value: &str) -> Vec<String> {
    let value = value.replace("approximate='none'", "");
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
    /// Of a leaky ReLU, if it states any.
    slopes: Vec<f64>,
}

impl Setting {
    /// `cause` names the setting's key and value.
    fn refusal(&self, cause: Message) -> LoadError {
        LoadError::Unsupported(cause.with("key", &quoted(&self.key)).with("value", &self.value))
    }

    /// Whether it may speak for all hidden layers. `gate: sigmoid` may be about something else.
    fn is_plain(&self) -> bool {
        let own = self.key.rsplit('.').find(|part| part.parse::<u64>().is_err());
        !self.slopes.is_empty() || words(own.unwrap_or("")).iter().all(|word| is_among(word, PLAIN))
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
    /// See [`names_slope`].
    slopes: Vec<f64>,
    texts: usize,
}

impl Settings {
    pub fn add(&mut self, key: &str, value: &str) -> Result<()> {
        self.texts += 1;
        within(self.texts, MAX_TEXTS, say!("limit.texts"))?;
        if let Some(slope) = value.trim().parse().ok().filter(|_| names_slope(key)) {
            self.slopes.push(slope);
            return Ok(());
        }
        let (names, slope) = without_slope(&excerpt(value, 1000));
        let (mut functions, slopes) = (functions(&names), Vec::from_iter(slope));
        let is_known =
            |name: &String| kind(name).is_some() || is_among(name, HEADS) || is_among(name, OTHERS);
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
            self.found.push(Setting {
                key: key.into(),
                value: excerpt(value, 60),
                functions,
                slopes,
            });
        }
        Ok(())
    }

    /// Takes the slopes of leaky ReLUs out of a file's tensors.
    pub fn take_slopes(&mut self, tensors: &mut Vec<Tensor>) {
        let mut functions = self.found.iter().flat_map(|setting| &setting.functions);
        let is_leaky = functions.any(|name| kind(name) == Some(Activation::LeakyRelu));
        let is_slopes = |tensor: &Tensor| {
            let (name, stem) = (words(&tensor.name).concat(), tensor.name.strip_suffix(".weight"));
            let has =
                |name: String, rank| tensors.iter().any(|t| t.name == name && t.dims.len() == rank);
            // In a `Sequential` it takes the only place between two layers. A norm needs two places.
            let is_between = |stem: &str| {
                let list = stem.trim_end_matches(|c: char| c.is_ascii_digit());
                stem[list.len()..].parse::<u16>().map(i32::from).is_ok_and(|place| {
                    [-1, 1].iter().all(|step| has(format!("{list}{}.weight", place + step), 2))
                })
            };
            let is_module = |stem: &str| {
                !has(format!("{stem}.bias"), 1)
                    && (names_activation(stem) || name.contains("relu") || is_between(stem))
            };
            tensor.dims.len() < 2
                && !tensor.values.is_empty()
                && (name.contains("prelu")
                    || stem.is_some_and(is_module)
                    || (is_leaky && names_slope(&tensor.name)))
        };
        let mut are_slopes = tensors.iter().map(is_slopes).collect_vec().into_iter();
        for tensor in tensors.extract_if(.., |_| are_slopes.next() == Some(true)) {
            let (value, functions) = ("PReLU".into(), vec!["prelu".into()]);
            self.found.push(Setting { key: tensor.name, value, functions, slopes: tensor.values });
        }
    }

    /// Each function with the layer that it follows, or with none if it follows all hidden ones.
    fn uses(&self, layers: &[&[Token]]) -> Vec<((&Setting, &str), Option<usize>)> {
        let (last, mut uses) = (layers.len() - 1, Vec::new());
        // Keys that differ only in numbers, as `act1` and `act2` do, make one list.
        let mut lists = BTreeMap::<_, Vec<_>>::new();
        for setting in &self.found {
            let functions = setting.functions.iter().map(|name| (setting, name.as_str()));
            match setting.place(layers) {
                Some(place) => uses.extend(functions.map(|function| (function, Some(place)))),
                None => lists.entry(words(&setting.key)).or_default().extend(functions),
            }
        }
        for list in lists.into_values() {
            // `relu, sigmoid` may as well name the hidden layers and then the output.
            let may_end_in_head = list.last().is_some_and(|(_, name)| is_among(name, HEADS));
            let is_for_hidden = list.len() == last && last > 1 && !may_end_in_head;
            let is_for_each = is_for_hidden || (list.len() == layers.len() && last > 0);
            uses.extend(list.into_iter().zip(0..).map(|(f, at)| (f, is_for_each.then_some(at))));
        }
        uses
    }

    /// Gives the layers, which are in order and have these keys, the activations that are named.
    pub fn apply(
        mut self,
        keys: &[&[Token]],
        layers: &mut [Layer],
        notes: &mut Notes,
    ) -> Result<()> {
        self.found.sort_by_cached_key(|setting| tokens(&setting.key));
        let (uses, last, mut head) = (self.uses(keys), keys.len() - 1, None);
        let mut named: Vec<Option<(Activation, &[f64])>> = vec![None; last];
        for &((setting, name), place) in &uses {
            // One layer with a sigmoid or a softmax is a logistic regression.
            let is_regression = last == 0 && is_among(name, "sigmoid logistic softmax");
            let is_last = place == Some(last) || is_regression;
            match kind(name) {
                _ if is_last && is_among(name, HEADS) => head = Some(name),
                Some(_) if is_last => return Err(setting.refusal(say!("activation.after-last"))),
                Some(Activation::Relu) if last == 0 => {}
                Some(_) if last == 0 => return Err(setting.refusal(say!("activation.after-last"))),
                Some(kind)
                    if kind != Activation::Relu && place.is_none() && !setting.is_plain() =>
                {
                    return Err(setting.refusal(say!("activation.unplaced")));
                }
                Some(kind) => {
                    for layer in &mut named[place.map_or(0..last, |place| place..place + 1)] {
                        let (own, slopes) = layer.get_or_insert((kind, &[]));
                        let both = !slopes.is_empty() && !setting.slopes.is_empty();
                        if *own != kind || (both && *slopes != setting.slopes) {
                            return Err(setting.refusal(say!("activation.twice")));
                        }
                        *slopes = if slopes.is_empty() { &setting.slopes } else { slopes };
                    }
                }
                None => {
                    // A linear layer may be followed by an entry of its own for the activation.
                    let has_own =
                        uses.iter().any(|&((_, name), at)| at == place && kind(name).is_some());
                    if !((is_last || (place.is_some() && has_own)) && is_among(name, NOTHING)) {
                        return Err(setting.refusal(say!("activation.other")));
                    }
                }
            }
        }
        notes.extend(head.map(|name| say!("activation.head-dropped", name)));
        if last > 0 && named.iter().all(Option::is_none) {
            notes.push(ASSUMED);
            return Ok(());
        }
        let mut lacks_slope = None;
        for (place, (layer, named)) in layers.iter_mut().zip(&named).enumerate() {
            let bare = || LoadError::Ambiguous(say!("activation.some-layers", layer = place + 1));
            let (kind, slopes) = named.ok_or_else(bare)?;
            *layer = layer.clone().with_activation(kind);
            if kind == Activation::LeakyRelu {
                match (slopes, &self.slopes.iter().dedup().collect_vec()[..]) {
                    ([], []) => lacks_slope = Some(layer.slopes()[0]),
                    ([], [shared]) => *layer = layer.clone().with_slopes(&[**shared])?,
                    ([], _) => return Err(LoadError::Ambiguous(say!("activation.several-slopes"))),
                    _ => *layer = layer.clone().with_slopes(slopes)?,
                }
            }
        }
        notes.extend((last > 0).then(|| say!("activation.named")));
        notes.extend(lacks_slope.map(|slope| say!("activation.assumed-slope", slope)));
        Ok(())
    }
}
