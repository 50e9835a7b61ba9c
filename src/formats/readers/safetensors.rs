//! safetensors: the length of a JSON header, the header, and little-endian row-major numbers.

use itertools::Itertools;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use super::names::{self, Token};
use super::settings::Settings;
use super::tensor::{Decoder, Element, problem};
use super::{LoadError, Notes, Result, quoted, state_dict, unparsed, within};
use crate::network::{Activation, Network};
use crate::text::{Message, say};

const MAX_HEADER_BYTES: usize = 1 << 20;

pub(super) fn read(bytes: &[u8], notes: &mut Notes) -> Result<Network> {
    let length = bytes.first_chunk().map_or(0, |&length| u64::from_le_bytes(length));
    if length > bytes.len() as u64 {
        let size = bytes.len();
        return Err(LoadError::Damaged(say!("safetensors.long-header", length, size)));
    }
    within(length as usize, MAX_HEADER_BYTES, say!("limit.header-bytes"))?;
    let (_, header) = SafeTensors::read_metadata(bytes).map_err(unparsed)?;
    let file = SafeTensors::deserialize(bytes).map_err(unparsed)?;
    let (mut views, mut settings) = (file.tensors(), Settings::default());
    for (key, value) in header.metadata().iter().flatten().sorted() {
        within(key.len(), names::MAX_NAME_BYTES, say!("limit.name-bytes"))?;
        // Of tensors that share memory, `save_model` stores one and names the others here.
        if let Ok(view) = file.tensor(value)
            && file.tensor(key).is_err()
            && names::role_of(key).is_some()
        {
            notes.push(second_use(key, value)?);
            views.push((key.clone(), view));
        } else if !(value.starts_with('{') && state_dict::configuration(key, value, &mut settings)?)
        {
            settings.add(key, value)?;
        }
    }
    let mut decoder = Decoder::default();
    let tensors = views.iter().sorted_by_key(|(name, _)| name).map(|(name, view)| {
        let element = match view.dtype() {
            Dtype::F64 => Element::F64,
            Dtype::F32 => Element::F32,
            Dtype::F16 => Element::F16,
            Dtype::BF16 => Element::Bf16,
            // Batch normalisation counts in these, and has a better message.
            Dtype::I64 => Element::I64,
            other => {
                return Err(problem(name, say!("safetensors.type", other = format!("{other:?}"))));
            }
        };
        decoder.decode(name, view.shape(), (element, false), view.data())
    });
    let network = names::network(tensors.try_collect()?, settings, notes)?;
    decoder.note(notes);
    Ok(network)
}

/// A layer is used again if it has two places in one numbered series. Under another name, such as
/// `fc1` beside `net.0`, it may as well be used once.
fn second_use(copy: &str, stored: &str) -> Result<Message> {
    let words = |name| names::tokens(name).into_iter().filter(|t| matches!(t, Token::Word(_)));
    let is_series = words(copy).eq(words(stored));
    let [copy, stored] = [copy, stored].map(quoted);
    match is_series {
        true => Ok(say!("safetensors.used-again", copy, stored)),
        false => Err(LoadError::Ambiguous(say!("safetensors.named-twice", copy, stored))),
    }
}

/// Layers take the even numbers, since in an `nn.Sequential` the activations take the odd ones. A leaky
/// ReLU is a `PReLU` there, and the metadata names all that are not ReLU.
pub fn write(network: &Network) -> Vec<u8> {
    let bytes = |values: &[f64]| values.iter().flat_map(|value| value.to_le_bytes()).collect_vec();
    let tensors = network.layers().iter().zip((0..).step_by(2)).flat_map(|(layer, index)| {
        let dims = vec![layer.outputs(), layer.inputs()];
        let slopes =
            (format!("{}.weight", index + 1), vec![layer.outputs()], bytes(layer.slopes()));
        let is_leaky = index / 2 + 1 < network.layers().len() && !layer.slopes().is_empty();
        [
            (format!("{index}.weight"), dims, bytes(layer.weight.transpose().as_slice())),
            (format!("{index}.bias"), vec![layer.outputs()], bytes(layer.bias())),
        ]
        .into_iter()
        .chain(is_leaky.then_some(slopes))
    });
    let tensors = tensors.collect_vec();
    let views = tensors.iter().map(|(name, dims, bytes)| {
        (name, TensorView::new(Dtype::F64, dims.clone(), bytes).expect("the sizes agree"))
    });
    let hidden = &network.layers()[..network.layers().len() - 1];
    let names = hidden.iter().map(|layer| layer.activation()).join(", ") + ", linear";
    let is_named = hidden.iter().any(|layer| layer.activation() != Activation::Relu);
    let metadata = is_named.then(|| [("activations".into(), names)].into_iter().collect());
    safetensors::serialize(views, metadata).expect("the header is small")
}
