//! safetensors, npz and JSON: files of named arrays.

use itertools::Itertools;

use serde_json::json;

use crate::build::*;

#[test]
fn order_comes_from_numbers_and_shapes() {
    for (list, shape, places) in [
        ("10.weight:2x2 2.weight:2x2 0.weight:2x2", "2-2-2-2", vec![3.0, 2.0, 1.0]),
        ("head.0.weight:1x3 features.0.weight:3x5 fc.weight:3x3", "5-3-3-1", vec![2.0, 3.0, 1.0]),
        ("out.weight:2x2 fc2.weight:2x3 fc1.weight:3x4", "4-3-2-2", vec![3.0, 2.0, 1.0]),
        ("dense_1/kernel:0:3x3 dense/kernel:0:2x3", "2-3-3", vec![2.0, 1.0]),
        ("W2:3x1 W1:2x3 b1:1x3 b2:", "2-3-1", vec![2.0, 1.0]),
        ("0.weight:2x3 0.bias:3 2.weight:3x1 2.bias:1", "2-3-1", vec![1.0, 3.0]),
        ("arr_0:2x3 arr_1:3 arr_2:3x1 arr_3:1", "2-3-1", vec![1.0, 3.0]),
        ("arr_0:3x2 arr_1:1x3 arr_2:3 arr_3:1", "2-3-1", vec![1.0, 2.0]),
        ("fc1.weight:5x3 fc2.weight:5x5 fc.weight:2x5", "3-5-5-2", vec![1.0, 2.0, 3.0]),
        ("fc.weight:5x3 fc1.weight:5x5 fc2.weight:2x5", "3-5-5-2", vec![1.0, 2.0, 3.0]),
        ("dense_1/kernel:3x5 dense/kernel:5x2", "3-5-2", vec![1.0, 2.0]),
        ("dense_1/kernel:5x2 dense/kernel:2x5", "2-5-2", vec![2.0, 1.0]),
        ("Variable:2x5 Variable_1:5 Variable_2:5x2 Variable_3:2", "2-5-2", vec![1.0, 3.0]),
        ("decoder.weight:3x2 encoder.weight:2x3", "3-2-3", vec![2.0, 1.0]),
        ("block1.0.weight:3x2 block2.0.weight:1x3", "2-3-1", vec![1.0, 2.0]),
        ("head.0.weight:3x2 head.2.weight:1x3", "2-3-1", vec![1.0, 2.0]),
        ("output.weight:2x5 hidden.weight:5x2", "2-5-2", vec![2.0, 1.0]),
        ("_orig_mod.0.weight:3x2 _orig_mod.2.weight:1x3", "2-3-1", vec![1.0, 2.0]),
        ("fc1.weight:3x2 fc2.weight:3x3 fc4.weight:1x3", "2-3-3-1", vec![1.0, 2.0, 3.0]),
        ("0.weight:3x2 1.weight:3x3 2.weight:1x3", "2-3-3-1", vec![1.0, 2.0, 3.0]),
    ] {
        for bytes in [safetensors(list), npz(list)] {
            let network = load(&bytes).unwrap().network;
            let found: Vec<_> = network.layers().iter().map(|layer| layer.rows()[0][0]).collect();
            assert_eq!((network.shape().to_string(), &found), (shape.into(), &places), "{list}");
        }
    }
}

/// The shape, and the places in the file of each layer's weight and bias.
fn places(bytes: &[u8]) -> String {
    let network = load(bytes).unwrap().network;
    let layers = network.layers().iter().map(|l| format!(" {}+{}", l.rows()[0][0], l.bias()[0]));
    network.shape().to_string() + &layers.collect::<String>()
}

#[test]
fn each_bias_finds_its_weight() {
    for (list, read) in [
        ("W_ho:2x5 b_ho:2 W_ih:5x2 b_ih:5", "2-5-2 3+4 1+2"),
        ("W_ih:2x5 W_ho:5x1 b_h:5 b_o:1", "2-5-1 1+3 2+4"),
        ("Wxh:5x2 Why:1x5 bh:5x1 by:1x1", "2-5-1 1+3 2+4"),
        ("w_input_hidden:2x5 w_hidden_output:5x2 b_output:2 b_hidden:5", "2-5-2 1+4 2+3"),
        ("arr_0:2x5 arr_1:1x5 arr_2:5x1 arr_3:1x1", "2-5-1 1+2 3+4"),
        ("arr_0:5x2 arr_1:5x1 arr_2:3x5 arr_3:3x1", "2-5-3 1+2 3+4"),
        ("arr_0:2x5 arr_1:5x3 arr_2:1x5 arr_3:1x3", "2-5-3 1+3 2+4"),
        ("arr_0:5 arr_1:2x5 arr_2:1 arr_3:5x1", "2-5-1 2+1 4+3"),
        ("arr_0:5 arr_1:1 arr_2:2x5 arr_3:5x1", "2-5-1 3+1 4+2"),
        ("arr_0:2x5 arr_1:5 arr_2:5x1", "2-5-1 1+2 3+0"),
        ("arr_0:2x5 arr_1:5x1", "2-5-1 1+0 2+0"),
        ("arr_0:2x5 arr_1:5 val_acc: weight_decay: loss_curve:9", "2-5 1+2"),
        ("dense/vars/0:2x5 dense/vars/1:5 dense_1/vars/0:5x2 dense_1/vars/1:2", "2-5-2 1+2 3+4"),
        ("fc.weight_mask:3x2 fc.bias_orig:3 fc.weight_orig:3x2 fc.bias_mask:3", "2-3 3+8"),
        ("0.bias:3 0.weight_v:3x4 0.weight_g:3x1", "4-3 1.5+1"),
        (
            "0.parametrizations.weight.original0:1x2 0.parametrizations.weight.original1:4x2",
            "2-4 0.5+0",
        ),
        ("weights_0:2x5 weights_1:5 weights_2:5x1 weights_3:1", "2-5-1 1+2 3+4"),
    ] {
        assert_eq!([places(&safetensors(list)), places(&npz(list))], [read, read], "{list}");
    }
}

#[test]
fn a_layer_that_is_stored_once_may_be_used_twice() {
    let list = "0.weight:3x2 2.weight:3x3 2.bias:3 6.weight:1x3";
    let again = with_metadata(list, json!({"4.weight": "2.weight", "4.bias": "2.bias"}));
    assert_eq!(places(&again), "2-3-3-3-1 1+0 2+3 2+3 4+0");
    assert_eq!(places(&with_metadata(list, json!({"largest": "2.weight"}))), "2-3-3-1 1+0 2+3 4+0");
    refused(&with_metadata(list, json!({"middle.weight": "2.weight"})), "used twice");
}

#[test]
fn json_may_list_its_layers() {
    let (w1, b1) = (json!([[1, 2], [3, -4], [0, 1]]), json!([1, 1, 1]));
    let (w2, b2) = (json!([[1, 10, 100]]), json!([5]));
    let [first, second] = [(&w1, &b1), (&w2, &b2)].map(|(w, b)| json!({"weight": w, "bias": b}));
    for file in [
        json!({"layers": [first, second]}),
        json!([first, second]),
        json!([first, {"type": "ReLU"}, {"type": "Dropout"}, second, "sigmoid"]),
        json!({"classes": ["no", "yes"], "layers": [
            {"type": "Dense", "units": 3, "W": w1, "b": b1, "activation": "relu"},
            {"type": "Dense", "units": 1, "W": w2, "b": b2, "activation": null},
        ]}),
        json!({"weights": [w1, w2], "biases": [b1, b2], "activations": ["relu", "sigmoid"]}),
        json!([[w1, b1], [w2, b2]]),
        json!([w1, b1, w2, b2]),
    ] {
        let loaded = load(file.to_string().as_bytes()).unwrap_or_else(|e| panic!("{file}: {e}"));
        assert_eq!(loaded.network.outputs(&[1.0, 2.0]), [311.0], "{file}");
    }
    let equal =
        json!({"coefs": [[[1, 2], [3, 4]], [[1, 0], [10, 1]]], "intercepts": [[0, 1], [2, 3]]});
    assert_eq!(
        load(equal.to_string().as_bytes()).unwrap().network.outputs(&[1.0, 2.0]),
        [119.0, 14.0]
    );
    let square = json!({"weight": [[1, 0, 0], [0, 1, 0], [0, 0, 1]]});
    for (file, cause) in [
        (json!([first, {"type": "elu"}, second]), "elu"),
        (json!([first, {"type": "MaxPool"}, second]), "MaxPool"),
        (json!([first, "relu", second, "relu"]), "activation after the last layer"),
        (json!([first, {"type": "dropout"}, square, "relu", second]), "none after layer 1"),
        (json!([first, {"slope": 0.1}, second]), "\"1.slope\""),
        (json!([first, {"residual": true}, second]), "residual"),
        (json!([w1, ["1", "1", "1"], w2]), "Text stands"),
        (json!([[1, 2], [3, 4]]), "no model file"),
    ] {
        refused(file.to_string().as_bytes(), cause);
    }
}

#[test]
fn nothing_is_guessed_or_passed_over() {
    let deep = (0..17).map(|i| format!("{i}.weight:2x2")).collect::<Vec<_>>().join(" ");
    for (list, cause) in [
        ("a.weight:1x3 z.weight:3x5 m.weight:3x3", "give no order"),
        (
            "actor.0.weight:2x2 critic.0.weight:1x2",
            "\"actor.0.weight\" and \"critic.0.weight\" give",
        ),
        ("fc.weight:3x2 policy.weight:3x3 value_head.weight:1x3", "\"value_head.weight\" give"),
        ("fc1.weight:3x2 fc_mu.weight:3x3 fc_var.weight:1x3", "give no order"),
        ("trunk.weight:3x2 head1.weight:3x3 head2.weight:1x3", "give no order"),
        ("trunk.weight:3x2 heads.0.weight:3x3 heads.1.weight:1x3", "give no order"),
        ("agent1.fc1.weight:2x2 agent2.fc1.weight:1x2", "give no order"),
        ("net1.0.weight:2x2 net2.0.weight:1x2", "give no order"),
        ("output.weight:3x2 hidden.weight:1x3", "one chain"),
        ("0.weight:1x2 threshold:", "If it cannot change the label"),
        ("0.weight_orig:3x2 0.weight_mask:2x3", "does not fit"),
        ("fc1.weight:5x2 fc2.weight:5x5 fc.weight:2x5", "order of the layers could be"),
        ("dense_1.weight:5x2 dense.weight:2x5", "order of the layers could be"),
        ("fc1:5x2 fc2:5x5 fc:2x5", "ambiguous"),
        ("0.weight:3x2 1.weight:3x3 3.weight:1x3", "none between \"0.weight\" and \"1.weight\""),
        ("net.0.weight:3x2 net.2.weight:3x3 net.3.weight:1x3", "none between \"net.2.weight\""),
        ("arr_0:3x1 arr_1:1x1", "which of \"arr_0\" and \"arr_1\" are biases"),
        ("W_ih:3x2 W_hh:3x3 W_ho:1x3", "recurrent"),
        ("0.weight_orig:3x2 0.weight_u:3 0.weight_v:2", "only a part"),
        ("W1:2x2 b1:2", "outputs × inputs or as inputs × outputs"),
        ("0.weight:3x2 1.weight:3 1.bias:3 1.running_mean:3", "batch normalisation"),
        ("0.weight:3x2 1.weight:3 1.bias:3 2.weight:1x3", "\"1.weight\" [3] is no matrix"),
        ("arr_0:2x3 arr_1:3 arr_2:3 arr_3:3 arr_4:3x1", "batch normalisation"),
        ("embedding.weight:3x3 out.weight:1x3", "embedding"),
        ("arr_0:9x3 arr_1:3x1 arr_2:1", "embedding"),
        ("0.weight:9x3 1.weight:3x3 1.bias:3", "one chain"),
        ("0.weight:2x1x3x3", "convolution"),
        ("0.weight:1x2 scale:1", "\"scale\""),
        ("0.weight:1x2 1.bias:1", "without a weight"),
        ("0.weight:3x2 2.weight:1x5", "one chain"),
        ("0.weight:0x2", "at least one"),
        ("0.weight:5000x1", "limit is 4,096"),
        ("<b>\u{1b}[2J:2x2x2", "\"<b>\u{fffd}[2J\""),
        (&deep, "16 layers"),
    ] {
        refused(&safetensors(list), cause);
        refused(&npz(list), cause);
    }
}

#[test]
fn narrow_floats_widen_exactly() {
    let file = |dtype: &str, data: &[u8], extra: &str| {
        let info = format!(r#""dtype":"{dtype}","shape":[1,1],"data_offsets":[0,{}]"#, data.len());
        with_header(&format!(r#"{{{extra}"weight":{{{info}}}}}"#), data)
    };
    for (dtype, data, value) in [
        ("F16", &[0x01, 0xbc][..], -1.0 - 1.0 / 1024.0),
        ("BF16", &[0x81, 0x3f], 1.0 + 1.0 / 128.0),
        ("F32", &0.1f32.to_le_bytes(), 0.1f32.into()),
    ] {
        let loaded = load(&file(dtype, data, "")).unwrap();
        assert_eq!(loaded.network.outputs(&[1.0]), [value]);
        assert!(
            loaded.notes.iter().join("").contains(&format!("stored as {}", dtype.to_lowercase()))
        );
    }
    refused(&file("F16", &[0, 0x7c], ""), "tensor \"weight\". inf");
    refused(&file("I8", &[1], ""), "I8");
    refused(&file("F16", &[0, 0], r#""__metadata__":{"activation":"mish"},"#), "mish");
}

#[test]
fn a_state_dict_in_json_names_its_faults() {
    let nested = br#"{"note": "x", "net": {"fc": {"weight": [[1, 2]], "bias": [3]}}}"#;
    assert_eq!(load(nested).unwrap().network.outputs(&[1.0, 10.0]), [24.0]);
    let lists = format!(r#"{{"w": {}1{}}}"#, "[".repeat(99), "]".repeat(99));
    for (text, cause) in [
        (r#"{"0.weight": [[1, NaN]]}"#, "\"0.weight\". At line 1, column 19, NaN"),
        (r#"{"0.weight": [[1, null]]}"#, "null is not a finite number"),
        (r#"{"0.weight": [[1, 2], [3]]}"#, "differ in length"),
        (r#"{"0.weight": [[1], 2]}"#, "mixed"),
        (r#"{"0.weight": [[1]], "0.bias": "2"}"#, "Text stands"),
        (r#"{"0.weight": [[1]], "0.weight": [[2]]}"#, "same layer"),
        (r#"{"0.weight": [[1]], "activation": "tanh"}"#, "tanh"),
        (r#"{"0.weight": [[1]], "act": "GELU"}"#, "GELU"),
        (&r#"{"a":"#.repeat(99), "levels of objects"),
        (&lists, "levels of lists"),
    ] {
        refused(text.as_bytes(), cause);
    }
}

#[test]
fn a_pickle_may_hold_only_arrays() {
    let pickled = |pickle: &[u8]| zip([("arr_0.npy", npy("|O", &[1], pickle))]);
    refused(&pickled(b"\x80\x03cbuiltins\nprint\n)R."), "asks for \"builtins.print\"");
    refused(&pickled(b"\x80\x03]q\x00h\x00a."), "not a list of arrays");
    refused(&pickled(&[&b"N"[..], &[0x85; 200_000]].concat()), "limit");
}
