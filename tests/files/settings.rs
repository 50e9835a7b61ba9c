//! Activations that a file states in text beside its tensors.

use itertools::Itertools;

use serde_json::json;

use crate::build::*;

const LAYERS: &str = "fc1.weight:3x2 fc2.weight:3x3 fc3.weight:1x3";

#[test]
fn relu_and_a_final_sigmoid_have_many_spellings() {
    let plain = load(&safetensors(LAYERS)).unwrap().network;
    let (relu, head, assumed) =
        ("names its activation", "final sigmoid is dropped", "ReLU is assumed");
    for (metadata, note) in [
        (json!({"activation": "nn.ReLU"}), relu),
        (json!({"act": " RELU "}), relu),
        (json!({"hiddenAct": "ReLU(inplace=True)"}), relu),
        (json!({"act_fn": "<class 'torch.nn.modules.activation.ReLU'>"}), relu),
        (json!({"non_linearity": "<function relu at 0x7f3a>"}), relu),
        (json!({"activation": "F.relu", "out_activation_": "nn.Sigmoid()"}), head),
        (json!({"finalActivation": "torch.sigmoid"}), head),
        (json!({"fc3.activation": "Sigmoid"}), head),
        (json!({"activations": "['relu', 'relu', 'sigmoid']"}), head),
        (json!({"act1": "relu", "act2": "relu", "act3": "sigmoid"}), head),
        (json!({"config": r#"{"lr": 0.1, "bias": true, "act": "relu", "seed": null}"#}), relu),
        (json!({"output_activation": "LogSoftmax(dim=-1)"}), "final logsoftmax"),
        (json!({"act_dim": "4", "loss": "logistic", "note": "better than tanh"}), assumed),
    ] {
        let loaded = load(&with_metadata(LAYERS, metadata.clone()));
        let loaded = loaded.unwrap_or_else(|error| panic!("{metadata}: {error}"));
        assert!(
            loaded.network == plain && loaded.notes.iter().join("").contains(note),
            "{metadata}"
        );
    }
    let regression = load(&with_metadata("weight:1x2", json!({"activation": "sigmoid"})));
    assert!(regression.unwrap().notes.iter().join("").contains(head));
}

#[test]
fn an_activation_that_is_unknown_or_has_no_clear_place_is_refused_by_name() {
    for (metadata, cause) in [
        (json!({"act": "mish"}), "Its \"act\" is mish"),
        (json!({"f": "nn.Tanh()"}), "Tanh"),
        (json!({"actFn": "snake"}), "snake"),
        (json!({"activation": "ReLU6"}), "ReLU6"),
        (json!({"activation": "GELU(approximate='tanh')"}), "exact GELU"),
        (json!({"activation": "ReLU(negative_slope=0.1)"}), "negative_slope"),
        (json!({"activation": "none"}), "none"),
        (json!({"use_activation": "false"}), "false"),
        (json!({"last_hidden_activation": "sigmoid"}), "sigmoid"),
        (json!({"dropout_activation": "sigmoid"}), "sigmoid"),
        (json!({"activations": "relu, sigmoid"}), "sigmoid"),
        (json!({"fc2.activation": "sigmoid"}), "none after layer 1"),
        (json!({"output_activation": "relu"}), "activation after the last layer"),
        (json!({"fc1.activation": "relu"}), "none after layer 2"),
        (json!({"config": r#"{"net": {"width": 3, "activation": "elu"}}"#}), "elu"),
    ] {
        refused(&with_metadata(LAYERS, metadata), cause);
    }
}
