//! Which of a file's tensors are weights, and which bias goes with each.

use itertools::Itertools;

use super::order::{self, Dense, Orientation};
use super::settings::Settings;
use super::tensor::{MAX_TENSORS, Tensor};
use super::tidy::tidy;
use super::{LoadError, Notes, Result, listed, within};
use crate::network::Network;
use crate::text::{Message, say};

/// A run of letters or of digits in a name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Token {
    Number(u64),
    Word(String),
}

pub const MAX_NAME_BYTES: usize = 1024;

pub fn tokens(name: &str) -> Vec<Token> {
    // TensorFlow ends the name of every variable in `:0`, and `torch.compile` wraps a module.
    let name = name.strip_suffix(":0").unwrap_or(name).replace("_orig_mod", "").to_lowercase();
    let runs = name.chars().chunk_by(|c| (c.is_ascii_digit(), c.is_alphabetic()));
    let token = |run: String| run.parse().map_or(Token::Word(run), Token::Number);
    runs.into_iter()
        .filter(|((digit, letter), _)| *digit || *letter)
        .map(|(_, run)| token(run.collect()))
        .collect()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// With the orientation that the word for it has by custom.
    Weight(Option<Orientation>),
    Bias,
}

/// The role that a name gives its tensor, and the rest of the name, which stands for the layer.
pub fn role(name: &str) -> Option<(Role, Vec<Token>)> {
    let mut tokens = tokens(name);
    // Keras 3 numbers a layer's variables.
    if let [key @ .., Token::Word(word), Token::Number(place @ (0 | 1))] = &tokens[..]
        && word == "vars"
    {
        let kernel = Role::Weight(Some(Orientation::InputsFirst));
        return Some((if *place == 0 { kernel } else { Role::Bias }, key.to_vec()));
    }
    // `Wxh` and `bh` name their ends by letters: input, hidden and output, or x, h and y.
    if let [Token::Word(word)] = &tokens[..]
        && let Some((letter @ ("w" | "b"), ends)) = word.split_at_checked(1)
        && (1..=2).contains(&ends.len())
        && ends.chars().all(|end| "ihoxy".contains(end))
    {
        tokens = vec![Token::Word(letter.into()), Token::Word(ends.into())];
    }
    let (at, role) = role_among(&tokens)?;
    tokens.remove(at);
    Some((role, tokens))
}

fn role_among(tokens: &[Token]) -> Option<(usize, Role)> {
    tokens.iter().enumerate().rev().find_map(|(at, token)| {
        let Token::Word(word) = token else { return None };
        let role = match word.as_str() {
            "weight" => Role::Weight(Some(Orientation::OutputsFirst)),
            "kernel" | "coefs" => Role::Weight(Some(Orientation::InputsFirst)),
            "w" | "ws" | "weights" | "kernels" | "coef" => Role::Weight(None),
            "b" | "bs" | "bias" | "biases" | "intercept" | "intercepts" => Role::Bias,
            _ => return None,
        };
        Some((at, role))
    })
}

/// The role that a whole word of a name gives it.
pub fn role_of(name: &str) -> Option<Role> {
    role_among(&tokens(name)).map(|(_, role)| role)
}

/// The network that a file's tensors make. None that could change it is passed over.
pub fn network(tensors: Vec<Tensor>, mut settings: Settings, notes: &mut Notes) -> Result<Network> {
    within(tensors.len(), MAX_TENSORS, say!("limit.tensors"))?;
    let longest = tensors.iter().map(|tensor| tensor.name.len()).max().unwrap_or(0);
    within(longest, MAX_NAME_BYTES, say!("limit.name-bytes"))?;
    let mut tensors = tidy(tensors, notes)?;
    within(tensors.len(), MAX_TENSORS, say!("limit.tensors"))?;
    settings.take_slopes(&mut tensors);
    tensors.iter().try_for_each(refuse_other_layers)?;
    tensors.sort_by_cached_key(|tensor| (tokens(&tensor.name), tensor.name.clone()));
    let mut roles = tensors.iter().map(|tensor| role(&tensor.name).map(|(role, _)| role));
    let layers = match roles.all_equal_value() {
        Ok(None) => by_position(&tensors)?,
        // Keras calls its biases "weights" too.
        Ok(Some(Role::Weight(None))) if tensors.iter().any(|tensor| tensor.dims.len() == 1) => {
            by_position(&tensors)?
        }
        _ => by_name(&tensors)?,
    };
    order::network(layers, settings, notes)
}

/// `cause` names the tensor.
fn unsupported(tensor: &Tensor, cause: Message) -> LoadError {
    LoadError::Unsupported(cause.with("tensor", &tensor.describe()))
}

fn refuse_other_layers(tensor: &Tensor) -> Result<()> {
    if tensor.dims.len() > 2 {
        return Err(unsupported(tensor, say!("tensor.convolution")));
    }
    for token in tokens(&tensor.name) {
        let Token::Word(word) = token else { continue };
        let what = match word.as_str() {
            "running" | "moving" | "tracked" => {
                return Err(LoadError::Ambiguous(say!(
                    "tensor.batch-norm",
                    tensor = tensor.describe()
                )));
            }
            "emb" | "embed" | "embeds" | "wte" | "wpe" => say!("tensor.embedding"),
            _ if word.contains("embedding") => say!("tensor.embedding"),
            "hh" | "whh" | "recurrent" => say!("tensor.recurrent"),
            "attn" | "attention" => say!("tensor.attention"),
            "skip" | "shortcut" | "residual" => say!("tensor.skip"),
            "orig" | "parametrizations" | "lora" => {
                say!("tensor.part")
            }
            _ => continue,
        };
        return Err(unsupported(tensor, what));
    }
    Ok(())
}

fn by_name(tensors: &[Tensor]) -> Result<Vec<Dense<'_>>> {
    let (mut layers, mut biases) = (Vec::<Dense>::new(), Vec::new());
    for tensor in tensors {
        match role(&tensor.name) {
            Some((Role::Weight(custom), key)) if tensor.dims.len() == 2 => {
                if let Some(twin) = layers.iter().find(|layer| layer.key == key) {
                    let [first, second] = [twin.weight, tensor].map(Tensor::describe);
                    return Err(LoadError::Ambiguous(say!("tensor.same-layer", first, second)));
                }
                layers.push(Dense { key, weight: tensor, bias: None, custom });
            }
            Some((Role::Weight(_), _)) => {
                let what = say!("tensor.no-matrix");
                return Err(unsupported(tensor, what));
            }
            Some((Role::Bias, key)) if tensor.is_vector() => biases.push((key, tensor)),
            _ => {
                let what = say!("tensor.unknown");
                return Err(unsupported(tensor, what));
            }
        }
    }
    for (key, bias) in biases {
        let own = layers.iter().position(|layer| layer.key == key).or_else(|| {
            let leading = layers.iter().positions(|layer| leads_to(layer, bias, &key));
            leading.exactly_one().ok()
        });
        match own.map(|at| &mut layers[at].bias) {
            Some(place @ None) => *place = Some(bias),
            _ => return Err(unsupported(bias, say!("tensor.lone-bias"))),
        }
    }
    Ok(layers)
}

/// Whether a weight is named for both its ends and a bias for the second, as `W_ih` and `b_h` are.
fn leads_to(layer: &Dense, bias: &Tensor, key: &[Token]) -> bool {
    bias.name.rsplit(['.', '/']).next().is_some_and(|last| last.starts_with(['b', 'B']))
        && match (&layer.key[..], key) {
            ([Token::Word(ends)], [Token::Word(end)]) if ends.len() == 2 => ends.ends_with(&**end),
            (ends, [Token::Word(_), ..]) => ends.ends_with(key),
            _ => false,
        }
}

fn unnamed<'a>(weight: &'a Tensor, bias: Option<&'a Tensor>) -> Dense<'a> {
    Dense { key: tokens(&weight.name), weight, bias, custom: None }
}

/// For names such as `arr_0`: the one way of pairing the arrays that makes a chain.
fn by_position(tensors: &[Tensor]) -> Result<Vec<Dense<'_>>> {
    for (a, b) in tensors.iter().tuple_windows() {
        let (first, second) = (tokens(&a.name), tokens(&b.name));
        let is_counted = matches!(second.strip_prefix(&first[..]), Some([Token::Number(_), ..]));
        if !is_counted && !order::precedes(&first, &second) {
            return Err(LoadError::Ambiguous(say!(
                "tensor.unordered",
                first = a.describe(),
                second = b.describe()
            )));
        }
    }
    let (plain, mut pairings) = (in_turn(tensors), pairings(tensors));
    if let Some(plain) = plain.as_ref().ok().filter(|plain| order::fit(plain)) {
        // A row or a column that fits as a matrix is in doubt only if it lies as its bias would.
        let lie = |layers: &[Dense], axis: usize| {
            layers.iter().all(|Dense { weight, bias, .. }| {
                bias.is_some_and(|bias| bias.dims.len() < 2 || bias.dims[axis] == weight.dims[axis])
            })
        };
        pairings.retain(|layers| layers.len() < plain.len() && (lie(layers, 0) || lie(layers, 1)));
        if pairings.is_empty() {
            return Ok(plain.clone());
        }
    } else if pairings.len() < 2 {
        return pairings.pop().map_or(plain, Ok);
    }
    Err(LoadError::Ambiguous(say!(
        "tensor.unpaired",
        names = listed(tensors.iter().map(|tensor| tensor.name.as_str()))
    )))
}

/// The chains in which every weight has a bias: after it, before it, or in the other half.
fn pairings(tensors: &[Tensor]) -> Vec<Vec<Dense<'_>>> {
    let half = tensors.len() / 2;
    // The first weight, the first bias, and the step to the next of each.
    let layouts = [(0, 1, 2), (1, 0, 2), (0, half, 1), (half, 0, 1)];
    let layouts = &layouts[..if tensors.len() % 2 == 1 { 0 } else { 2 * half.min(2) }];
    let pairing = |&(weight, bias, step): &(usize, usize, usize)| {
        let pairs = (0..half).map(|i| (&tensors[weight + i * step], &tensors[bias + i * step]));
        let layer = |(weight, bias): (_, _)| {
            let layer = unnamed(weight, Some(bias));
            (layer.weight.dims.len() == 2 && bias.is_vector()).then_some(layer)
        };
        pairs.map(layer).collect::<Option<Vec<_>>>().filter(|layers| order::fit(layers))
    };
    layouts.iter().filter_map(pairing).collect()
}

/// Every matrix is a weight, and a list of numbers after it is its bias.
fn in_turn(tensors: &[Tensor]) -> Result<Vec<Dense<'_>>> {
    let mut layers = Vec::<Dense>::new();
    for tensor in tensors {
        match (tensor.dims.len(), layers.last_mut()) {
            (2, _) => layers.push(unnamed(tensor, None)),
            (1, Some(Dense { bias: bias @ None, .. })) => *bias = Some(tensor),
            _ => {
                let what = say!("tensor.no-bias");
                return Err(unsupported(tensor, what));
            }
        }
    }
    if let [Dense { bias: None, weight, .. }, rest @ ..] = &layers[..]
        && rest.iter().any(|layer| layer.bias.is_some())
    {
        return Err(LoadError::Ambiguous(say!(
            "tensor.maybe-embedding",
            tensor = weight.describe()
        )));
    }
    Ok(layers)
}
