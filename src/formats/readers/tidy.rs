//! From the arrays as a framework stores them to one plain array for each weight and bias.

use itertools::Itertools;

use super::names::{Role, Token, role, tokens};
use super::settings::is_among;
use super::tensor::{Tensor, problem};
use super::{Notes, Result, listed};
use crate::network::Shape;
use crate::text::say;

/// How the names end that record a training or repeat the shapes. Any other number, such as a
/// `slope` or a `threshold`, may change the label.
const RECORDS: &str = "accuracy accuracies acc loss losses score f1 auc precision recall error mse \
    curve history lr learning_rate learningrate learning_rate_init momentum decay dropout patience \
    tol epoch epochs step steps iter iteration iterations seed random_state time timestamp version \
    units neurons size sizes dim dims features features_in inputs outputs classes n_layers \
    num_layers samples params parameters";

/// PyTorch stores a pruned or weight-normed tensor as two, whose names end so, with the name's end
/// for the tensor itself.
const PAIRS: [([&str; 3], Product); 3] = [
    (["_orig", "_mask", ""], Product::Masked),
    (["weight_v", "weight_g", "weight"], Product::Normed),
    (
        ["parametrizations.weight.original1", "parametrizations.weight.original0", "weight"],
        Product::Normed,
    ),
];

#[derive(Clone, Copy)]
enum Product {
    /// values ⊙ mask
    Masked,
    /// values · gain / ‖values‖, with the norm over all values that share a gain.
    Normed,
}

pub fn tidy(tensors: Vec<Tensor>, notes: &mut Notes) -> Result<Vec<Tensor>> {
    let (records, mut tensors): (Vec<_>, Vec<_>) = tensors.into_iter().partition(is_record);
    if !records.is_empty() {
        let names = listed(records.iter().map(|record| record.name.as_str()));
        notes.push(say!("tensor.records", names));
    }
    multiply_pairs(&mut tensors, notes)?;
    Ok(unstack(tensors))
}

fn is_record(tensor: &Tensor) -> bool {
    let name = tokens(&tensor.name);
    let could_be_bias = tensor.dims.len() == 1 && role(&tensor.name).is_some();
    tensor.dims.len() < 2
        && !could_be_bias
        && !matches!(role(&tensor.name), Some((Role::Bias, _)))
        && RECORDS.split(' ').any(|record| name.ends_with(&tokens(record)))
}

fn multiply_pairs(tensors: &mut Vec<Tensor>, notes: &mut Notes) -> Result<()> {
    let mut made = Vec::new();
    for ([first, second, whole], product) in PAIRS {
        let stems = tensors.iter().filter_map(|tensor| tensor.name.strip_suffix(first));
        for stem in stems.map(String::from).collect_vec() {
            let place = |end| tensors.iter().position(|t| t.name.strip_suffix(end) == Some(&stem));
            let (Some(at), Some(other)) = (place(first), place(second)) else { continue };
            let values = multiplied(&tensors[at], &tensors[other], product)?;
            tensors[at] = Tensor::new(&(stem + whole), &tensors[at].dims, values)?;
            made.push(tensors[at].name.clone());
            tensors.remove(other);
        }
    }
    if !made.is_empty() {
        let names = listed(made.iter().map(String::as_str));
        notes.push(say!("tensor.multiplied", names));
    }
    Ok(())
}

fn multiplied(tensor: &Tensor, factor: &Tensor, product: Product) -> Result<Vec<f64>> {
    // The factor for the value at `index` is at `index / run % count`.
    let count = factor.values.len();
    let run = match (product, &tensor.dims[..], &factor.dims[..]) {
        (Product::Masked, dims, mask) if dims == mask => 1,
        (Product::Normed, &[rows, columns], &[gains, 1]) if rows == gains => columns,
        (Product::Normed, &[_, columns], &[1, gains]) if columns == gains => 1,
        (Product::Normed, [_, _], []) => 1,
        _ => {
            return Err(problem(
                &factor.name,
                say!("tensor.factor-misfit", other = tensor.describe()),
            ));
        }
    };
    let values =
        tensor.values.iter().enumerate().map(|(index, value)| (index / run % count, value));
    let mut factors = factor.values.clone();
    if let Product::Normed = product {
        let mut squares = vec![0.0; count];
        values.clone().for_each(|(at, value)| squares[at] += value * value);
        factors.iter_mut().zip(squares).for_each(|(gain, sum): (_, f64)| *gain /= sum.sqrt());
    }
    Ok(values.map(|(at, value)| value * factors[at]).collect())
}

/// A list of equally large matrices, or of equally long biases, arrives as one array.
fn unstack(tensors: Vec<Tensor>) -> Vec<Tensor> {
    let tensors = split(tensors, |tensor| {
        let is_list = |word: &str| is_among(word, "coefs weights kernels ws w");
        tensor.dims.len() == 3
            && matches!(tokens(&tensor.name).last(), Some(Token::Word(word)) if is_list(word))
    });
    let lists = tensors.iter().filter_map(|tensor| match role(&tensor.name)? {
        (Role::Weight(_), mut key) => (key.pop()? == Token::Number(0)).then_some(key),
        _ => None,
    });
    let lists = lists.collect_vec();
    split(tensors, |tensor| {
        tensor.dims.len() > 1
            && matches!(role(&tensor.name), Some((Role::Bias, key)) if lists.contains(&key))
    })
}

fn split(tensors: Vec<Tensor>, is_stack: impl Fn(&Tensor) -> bool) -> Vec<Tensor> {
    let items = |tensor: Tensor| {
        if !is_stack(&tensor) || tensor.values.is_empty() || tensor.dims[0] > Shape::MAX_LAYERS {
            return vec![tensor];
        }
        let Tensor { name, dims, values } = tensor;
        let item = |(values, place): (&[f64], usize)| Tensor {
            name: format!("{name}.{place}"),
            dims: dims[1..].to_vec(),
            values: values.to_vec(),
        };
        values.chunks(values.len() / dims[0]).zip(0..).map(item).collect()
    };
    tensors.into_iter().flat_map(items).collect()
}
