//! Activations other than ReLU, in every format.

use hardlabel::formats::{self, Format};
use hardlabel::{Activation, Layer, Network};
use itertools::Itertools;
use serde_json::json;

use crate::build::*;
use crate::sample;

const LAYERS: &str = "0.weight:3x2 0.bias:3 2.weight:3x3 2.bias:3 4.weight:1x3 4.bias:1";

fn kinds(bytes: &[u8]) -> String {
    load(bytes).unwrap().network.shape().activations().iter().join(" ")
}

/// A hidden layer of each kind, the leaky one with a slope for each neuron.
fn mixed() -> Network {
    let shape = "2-3-3-3-3-3-3-2".parse::<hardlabel::Shape>().unwrap();
    let mut layers = Network::random(&shape.with_activations(Activation::ALL), 1).layers().to_vec();
    layers[1] = layers[1].clone().with_slopes(&[0.1, 0.0, -1.5]).unwrap();
    Network::new(layers).unwrap()
}

#[test]
fn no_writer_drops_an_activation() {
    let all = Activation::ALL.into_iter().cartesian_product(["2-3-1", "2-1-1-2"]);
    let plain = all.map(|(kind, shape)| {
        Network::random(&shape.parse::<hardlabel::Shape>().unwrap().with_activation(kind), 2)
    });
    for network in plain.chain([mixed()]) {
        for format in [Format::Json, Format::Safetensors, Format::Onnx] {
            assert_eq!(
                load(&formats::write(&network, format)).unwrap().network,
                network,
                "{format:?}"
            );
        }
    }
}

#[test]
fn what_was_written_with_activations_still_opens() {
    let network = formats::read(&sample("activations-1.json")).unwrap();
    assert_eq!(network.shape().activations(), Activation::ALL);
    for name in ["activations-1.safetensors", "activations-1.onnx"] {
        assert_eq!(load(&sample(name)).unwrap().network, network);
    }
}

fn graph(nodes: &str) -> Vec<u8> {
    let numbers = [("half", 0.5), ("one", 1.0), ("three", 3.0), ("root", 2.0_f32.sqrt().into())];
    let numbers = numbers.iter().flat_map(|(name, value)| constant(name, &[], &[*value])).collect();
    let weights =
        [constant("W", &[2, 2], &[1.0, -2.0, 0.5, 0.25]), constant("V", &[2, 1], &[1.0, 3.0])];
    onnx(
        &[1, 2],
        &format!("h MatMul x W; {nodes}; y MatMul a V"),
        &[weights.concat(), numbers].concat(),
    )
}

#[test]
fn silu_and_gelu_are_read_in_their_spellings() {
    let network = |activation| {
        let first =
            Layer::new(&[[1.0, 0.5], [-2.0, 0.25]], &[0.0; 2]).unwrap().with_activation(activation);
        Network::new(vec![first, Layer::new(&[[1.0, 3.0]], &[0.0]).unwrap()]).unwrap()
    };
    let gate = "d Div h root; e Erf d; g Add e one";
    for (nodes, activation) in [
        ("s Sigmoid h; a Mul h s".into(), Activation::Silu),
        ("s Sigmoid h; a Mul s h".into(), Activation::Silu),
        ("a Gelu h approximate=none".into(), Activation::Gelu),
        (format!("{gate}; m Mul h g; a Mul m half"), Activation::Gelu),
        (format!("{gate}; m Mul half g; a Mul h m"), Activation::Gelu),
        (format!("{gate}; m Mul h half; a Mul m g"), Activation::Gelu),
    ] {
        assert_eq!(load(&graph(&nodes)).expect(&nodes).network, network(activation), "{nodes}");
    }
    // x · σ(3x) is a SiLU of other weights.
    let steep = load(&graph("t Mul h three; s Sigmoid t; a Mul h s")).unwrap().network;
    let swish = |x: f64| x / (1.0 + (-3.0 * x).exp());
    assert!((steep.outputs(&[1.0, 0.0])[0] - swish(1.0) - 3.0 * swish(-2.0)).abs() < 1e-14);
}

#[test]
fn what_only_looks_like_them_is_refused_by_its_cause() {
    for (nodes, cause) in [
        ("a Gelu h approximate=tanh", "tanh approximation"),
        ("p Pow h three; s Add h p; t Tanh s; a Mul h t", "tanh approximation"),
        ("p Mul h h; t Tanh p; a Mul h t", "tanh approximation"),
        ("e Erf h; a Mul h e", "neither SiLU nor GELU"),
        ("t Add h one; s Sigmoid t; a Mul h s", "neither SiLU nor GELU"),
        ("a Erf h", "no part of a GELU"),
        ("p Softplus h; t Tanh p; a Mul h t", "Softplus (node \"p\") is an activation other"),
        ("a Elu h", "Elu (node \"a\") is an activation other"),
    ] {
        refused(&graph(nodes), cause);
    }
}

#[test]
fn text_beside_the_tensors_names_them() {
    for (metadata, wanted) in [
        (json!({"act": "sigmoid"}), "sigmoid sigmoid"),
        (json!({"activation": "nn.Tanh()", "output_activation": "sigmoid"}), "tanh tanh"),
        (json!({"config": r#"{"net": {"activation": "GELU(approximate='none')"}}"#}), "gelu gelu"),
        (json!({"activations": "swish, relu"}), "silu relu"),
        (json!({"1.activation": "logistic", "3.activation": "leaky relu"}), "sigmoid leaky-relu"),
    ] {
        assert_eq!(kinds(&with_metadata(LAYERS, metadata)), wanted);
    }
    for (metadata, slope) in [
        (json!({"activation": "LeakyReLU(negative_slope=0.2, inplace=True)"}), 0.2),
        (json!({"config": r#"{"activation": "leaky_relu", "negative_slope": 0.3}"#}), 0.3),
        (json!({"activation": "leaky_relu"}), 0.01),
    ] {
        let loaded = load(&with_metadata(LAYERS, metadata)).unwrap();
        assert_eq!(loaded.network.layers()[1].slopes(), [slope; 3]);
        assert_eq!(loaded.notes.iter().join("").contains("0.01 is assumed"), slope == 0.01);
    }
    let text: Vec<u8> = "tanh".bytes().flat_map(|letter| [letter, 0, 0, 0]).collect();
    let arrays =
        listed(LAYERS).map(|(name, dims, data)| (format!("{name}.npy"), npy("<f8", &dims, &data)));
    assert_eq!(
        kinds(&zip(arrays.chain([("activation.npy".into(), npy("<U4", &[], &text))]))),
        "tanh tanh"
    );
}

#[test]
fn a_prelu_is_known_by_its_weight_and_a_norm_is_not_taken_for_one() {
    let network = load(&npz(&format!("1.weight:3 3.weight:1 {LAYERS}"))).unwrap().network;
    assert_eq!([0, 1].map(|layer| network.layers()[layer].slopes()), [[1.0; 3], [2.0; 3]]);
    let named = "fc1.weight:3x2 fc2.weight:3x3 fc3.weight:1x3";
    for slopes in ["prelu.weight:1", "act1.weight:3 act2.weight:3"] {
        assert_eq!(kinds(&safetensors(&format!("{named} {slopes}"))), "leaky-relu leaky-relu");
    }
    refused(&safetensors("0.weight:3x2 1.weight:3 3.weight:1x3"), "normalisation");
    refused(&safetensors("0.weight:3x2 1.weight:2 2.weight:1x3"), "2 slopes");
    refused(&safetensors(&format!("1.weight:3 {LAYERS}")), "none after layer 2");
}

#[test]
fn a_given_activation_serves_only_a_file_that_names_none() {
    let given =
        |bytes: &[u8], activation, slope| load(bytes).unwrap().with_activation(activation, slope);
    let leaky = given(&safetensors(LAYERS), Activation::LeakyRelu, Some(0.2)).unwrap();
    assert_eq!(leaky.network.layers()[1].slopes(), [0.2; 3]);
    assert!(!leaky.notes.iter().join("").contains("is assumed,"));
    let named = formats::write(&leaky.network, Format::Onnx);
    assert_eq!(given(&named, Activation::LeakyRelu, None).unwrap().network, leaky.network);
    for (activation, slope) in [(Activation::Tanh, None), (Activation::LeakyRelu, Some(0.3))] {
        assert!(
            given(&named, activation, slope).unwrap_err().to_string().contains("names its own")
        );
    }
    assert!(given(&sample("model-1.onnx"), Activation::Tanh, None).is_err());
}
