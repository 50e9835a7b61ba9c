//! ONNX graphs, with outputs worked out by hand.

use hardlabel::formats::{self, LoadError, NamedFile};
use itertools::Itertools;

use crate::build::*;

fn constants() -> Vec<u8> {
    [
        constant("W", &[2, 2], &[1.0, 2.0, 3.0, -4.0]),
        constant("V", &[2, 1], &[1.0, 10.0]),
        constant("b", &[2], &[1.0, 4.0]),
        constant("column", &[2, 1], &[1.0, 4.0]),
        constant("one", &[], &[1.0]),
        constant("zero", &[], &[0.0]),
        constant("bad", &[2], &[1.0, f64::NAN]),
        constant("half", &[], &[0.5]),
        constant("infinity", &[], &[f64::INFINITY]),
        constant("third", &[2], &[1.0 / 3.0, 0.0]),
        constant("wide", &[2, 1, 1, 2], &[1.0, 2.0, 3.0, -4.0]),
        constant("point", &[1, 2, 1, 1], &[1.0, 10.0]),
        constant("dot", &[1, 1, 1, 1], &[1.0]),
        integers("i0", &[1], &[0]),
        integers("i1", &[1], &[1]),
        integers("i2", &[1], &[2]),
        integers("rest", &[1], &[-1]),
        integers("least", &[1], &[i64::MIN]),
        integers("odd", &[2], &[3, -5]),
        integers("swap", &[2], &[1, 0]),
        integers("twice", &[2], &[1, 1]),
        integers("evens", &[2], &[2, 258]),
        constant("three", &[2, 3], &[1.0, 0.0, 1.0, 0.0, 1.0, 1.0]),
        strings("names", &["no", "yes"]),
        strings("namesakes", &["no", "no"]),
    ]
    .concat()
}

fn model(dims: &[i64], nodes: &str) -> Vec<u8> {
    onnx(dims, nodes, &constants())
}

fn typed(opset: i64, data_type: i64, dims: &[i64], nodes: &str) -> Vec<u8> {
    onnx_in(opset, nodes, &[constants(), input("x", data_type, dims)].concat())
}

#[track_caller]
fn gives(model: &[u8], outputs: &[f64], nodes: &str) {
    let loaded = load(model).unwrap_or_else(|error| panic!("{nodes}: {error}"));
    assert_eq!(loaded.network.outputs(&[1.0, 2.0]), outputs, "{nodes}");
}

#[test]
fn affine_nodes_fold_into_layers() {
    for (dims, nodes, outputs) in [
        (&[5, 2][..], "y Gemm x W b", &[8.0, -2.0][..]),
        (&[5, 2], "y Gemm x W b transB=1 alpha=2.0 beta=0.5", &[10.5, -8.0]),
        (&[2, 5], "y Gemm x W one transA=1", &[8.0, -5.0]),
        (&[2, 2], "y Gemm W x column", &[6.0, -1.0]),
        (&[5, 2], "y Gemm W x transA=1 transB=1", &[7.0, -6.0]),
        (&[2], "y MatMul W x", &[5.0, -5.0]),
        (&[1, 2], "T Transpose W; h MatMul x T; y Add b h", &[6.0, -1.0]),
        (&[1, 2], "h MatMul x W; y MatMul h V", &[-53.0]),
        (&[1, 2], "h MatMul x W; r Relu h; s Relu r; y MatMul s V", &[7.0]),
        (&[1, 2], "h MatMul x W; y Relu h", &[7.0, 0.0]),
        (&[1, 2], "s Sub x b; d Div s b; m Mul b d; n Sub one m; y MatMul n V", &[31.0]),
        (&[3, 2], "h MatMul x W; y BatchNormalization h b b b b epsilon=0.0", &[7.0, -16.0]),
        (&[3, 1, 2], "f Flatten x; d Dropout f; c Cast d to=1; y MatMul c V", &[21.0]),
        (&[1, 2], "h MatMul x W; p Softmax h; y ArgMax p axis=1", &[7.0, -6.0]),
        (&[1, 2], "unused Tanh x; h MatMul x V; y Greater h zero", &[21.0]),
    ] {
        gives(&model(dims, nodes), outputs, nodes);
    }
}

#[test]
fn exporters_spell_the_same_layers_in_many_ways() {
    for (dims, nodes, outputs) in [
        (&[2_000_000_000, 2][..], "y Gemm x W b", &[8.0, -2.0][..]),
        (&[3, 1, 1, 2], "h Conv x wide b; r Relu h; y Conv r point pads=0,0,0,0", &[6.0]),
        (&[3, 2, 1, 1], "y Conv x point auto_pad=SAME_UPPER strides=2,2", &[21.0]),
        (&[3, 2], "h MatMul x W; r Clip h zero; y MatMul r V", &[7.0]),
        (&[3, 2], "h MatMul x W; r Clip h zero infinity; y MatMul r V", &[7.0]),
        (&[3, 2], "h MatMul x W; r Clip h min=0.0; y MatMul r V", &[7.0]),
        (&[3, 2], "h MatMul x W; r Max zero h; y MatMul r V", &[7.0]),
        (&[3, 2], "h MatMul x W; r LeakyRelu h alpha=0.0; y MatMul r V", &[7.0]),
        (&[3, 2], "h MatMul x W; y Sum b h one", &[9.0, -1.0]),
        (&[3, 2], "h MatMul x W; n Neg h; y MatMul n b", &[17.0]),
        (&[2], "y MatMul b x", &[9.0]),
        (&[3, 2], "S Slice W i1 i2 i1; y MatMul x S", &[-6.0]),
        (&[3, 2], "S Slice W rest least i0 rest; y MatMul x S", &[5.0, 0.0]),
        (&[3, 2], "M Mul W b; y MatMul x M", &[7.0, -24.0]),
        (&[3, 2], "C Concat V column axis=1; y MatMul x C", &[21.0, 9.0]),
        (&[3, 2], "G Gather W i1 axis=1; y MatMul x G", &[-6.0]),
        (&[3, 1, 1, 2], "t Transpose x perm=0,3,1,2; y Conv t point", &[21.0]),
        (
            &[3, 1, 2],
            "s Shape x; n Slice s i0 i1; c Concat n rest; f Reshape x c; y MatMul f V",
            &[21.0],
        ),
    ] {
        gives(&model(dims, nodes), outputs, nodes);
    }
    let spare = [constants(), input("mask", 1, &[1, 7])].concat();
    let loaded = load(&onnx(&[1, 2], "y MatMul x V", &spare)).unwrap();
    assert_eq!(loaded.network.outputs(&[1.0, 2.0]), [21.0]);
    assert!(loaded.notes.iter().join("").contains("no output depends: \"mask\""));
    refused(&onnx(&[1, 2], "h MatMul x V; y Add h mask", &spare), "joins two paths");
}

#[test]
fn what_only_resembles_a_layer_is_refused() {
    for (dims, nodes, cause) in [
        (&[3, 1, 1, 2][..], "y Conv x dot", "convolution"),
        (&[3, 1, 1, 2], "y Conv x wide pads=0,1,0,1", "convolution"),
        (&[3, 1, 1, 2], "y Conv x wide auto_pad=SAME_UPPER", "convolution"),
        (&[3, 1, 1, 2], "y Conv x wide dilations=1,2", "convolution"),
        (&[3, 2], "h MatMul x W; r Clip h zero one; y MatMul r V", "Clip"),
        (&[3, 2], "h MatMul x W; r Clip h one; y MatMul r V", "Clip"),
        (&[3, 2], "h MatMul x W; r Max h third; y MatMul r V", "Max"),
        (&[3, 2], "h MatMul x W; y Sum h x", "skip connection"),
        (&[3, 2, 2], "t Transpose x perm=0,2,1; y MatMul t V", "reorders"),
    ] {
        refused(&model(dims, nodes), cause);
    }
}

#[test]
fn a_head_that_keeps_the_label_is_dropped() {
    for head in [
        "y Tanh h",
        "y HardSigmoid h",
        "y Clip h rest one",
        "p Sigmoid h; c Clip p zero one; y Greater c half",
        "p Sigmoid h; y Less half p",
        "p Sigmoid h; n LessOrEqual p half; y Not n",
        "p Sigmoid h; r Round p; y Cast r to=7",
        "t Tanh h; s Add t one; y Mul s half",
        "n GreaterOrEqual zero h; y Where n zero one",
        "y Sign h",
    ] {
        gives(&model(&[3, 2], &format!("h MatMul x V; {head}")), &[21.0], head);
    }
    for head in ["y Tanh h", "y LeakyRelu h", "p Softmax h; y Log p", "y Hardmax h"] {
        gives(&model(&[3, 2], &format!("h MatMul x W; {head}")), &[7.0, -6.0], head);
    }
    let each = "h MatMul x W; p Sigmoid h; l ai.onnx.ml:Binarizer p threshold=0.5; y Cast l to=7";
    gives(&model(&[3, 2], each), &[7.0, -6.0], each);
    assert!(load(&model(&[3, 2], each)).unwrap().notes.iter().join("").contains("for each output"));
    for (head, cause) in [
        ("y LessOrEqual h zero", "does not give the last layer's label"),
        ("p Sigmoid h; y Greater p zero", "threshold"),
        ("t Tanh h; y Add t half", "does not give the last layer's label"),
        ("t Tanh h; y Neg t", "follows a Tanh"),
        ("n LessOrEqual h zero; y Where n one zero", "does not give the last layer's label"),
        ("n Greater h zero; y Where n one one", "two classes the same label"),
        ("s Sign h; y Cast s to=9", "two classes the same label"),
        ("y GreaterOrEqual h zero", "a tie is a no"),
        ("y LessOrEqual zero h", "a tie is a no"),
        ("n Less h zero; y Not n", "a tie is a no"),
        ("y Clip h one", "Clip"),
        ("y Exp h", "Exp"),
    ] {
        refused(&model(&[3, 2], &format!("h MatMul x V; {head}")), cause);
    }
}

#[test]
fn a_label_may_be_reworded_and_not_changed() {
    let labelled = |head| model(&[3, 2], &format!("h MatMul x W; c ArgMax h axis=1; {head}"));
    for head in ["y Gather names c", "g Gather evens c; y Cast g to=6", "y Cast c to=9"] {
        gives(&labelled(head), &[7.0, -6.0], head);
    }
    for (head, cause) in [
        ("y Gather twice c", "Gather (node \"y\") gives two classes the same label"),
        ("y ai.onnx.ml:ArrayFeatureExtractor namesakes c", "the same label"),
        ("g Gather evens c; y Cast g to=2", "the same label"),
        ("t MatMul x three; a ArgMax t axis=1; y Cast a to=9", "the same label"),
        ("y Gather i0 c", "an entry for each class"),
        ("y Gather swap c", "does not give the last layer's label"),
        ("y ArgMax h axis=1 select_last_index=1", "select_last_index"),
    ] {
        refused(&labelled(head), cause);
    }
}

#[test]
fn columns_may_be_picked_prepared_apart_and_joined() {
    for (nodes, outputs) in [
        ("i ai.onnx.ml:Imputer x replaced_value_float=NaN; y MatMul i V", &[21.0][..]),
        ("p ai.onnx.ml:ArrayFeatureExtractor x swap; y MatMul p V", &[12.0]),
        ("p Gather x twice axis=1; y MatMul p V", &[22.0]),
        (
            "p Slice x i1 i2 i1; m Mul p half; c Concat m x axis=1; h Relu c; g Gather h swap axis=1; y MatMul g V",
            &[11.0],
        ),
        ("h MatMul x V; p Slice x i0 i1 i1; c Concat p h axis=-1; y MatMul c V", &[211.0]),
        ("h MatMul x V; n Neg h; c Concat n h axis=1; y ArgMax c axis=1", &[21.0]),
    ] {
        gives(&model(&[3, 2], nodes), outputs, nodes);
    }
    let columns = ["a", "dropped", "c"].map(|name| input(name, 11, &[3, 1])).concat();
    let table = onnx_in(17, "j Concat c a axis=1; y MatMul j V", &[constants(), columns].concat());
    assert_eq!(load(&table).unwrap().network.outputs(&[1.0, 5.0, 2.0]), [12.0]);
}

#[test]
fn a_linear_classifier_is_one_layer() {
    for (attributes, outputs) in [
        ("coefficients=-1.0,-2.0,1.0,2.0 intercepts=-3.0,3.0 classlabels_ints=0,1", &[8.0][..]),
        ("coefficients=1.0,2.0 classlabels_ints=-1,1", &[5.0]),
        ("coefficients=1.0,0.0,0.0,1.0,1.0,1.0 classlabels_ints=3,5,7", &[1.0, 2.0, 3.0]),
    ] {
        let nodes = format!("y ai.onnx.ml:LinearClassifier x {attributes}");
        gives(&model(&[3, 2], &nodes), outputs, &nodes);
    }
    let merged = "y ai.onnx.ml:LinearClassifier x coefficients=1.0,2.0 classlabels_ints=1,1";
    refused(&model(&[3, 2], merged), "the same label");
}

#[test]
fn softmax_follows_its_operator_set() {
    let (default, middle) = ("h MatMul x W; y Softmax h", "h MatMul x W; y Softmax h axis=1");
    gives(&typed(11, 11, &[3, 1, 2], default), &[7.0, -6.0], default);
    gives(&typed(12, 11, &[3, 1, 2], middle), &[7.0, -6.0], middle);
    refused(&typed(13, 11, &[3, 1, 2], middle), "two or more outputs");
    refused(&typed(11, 11, &[3, 2], "h MatMul x W; y Softmax h axis=0"), "of one input");
}

#[test]
fn rounding_is_refused_on_values_and_done_on_constants() {
    let (float, int64, half) = (1, 7, 10);
    let read = |data_type, nodes| typed(17, data_type, &[3, 2], nodes);
    refused(&read(int64, "d Div x i2; c Cast d to=11; y MatMul c V"), "Div (node \"d\") works on");
    refused(
        &read(float, "c Cast x to=10; d Cast c to=11; y MatMul d V"),
        "Cast (node \"c\") rounds",
    );
    refused(&read(float, "c Cast x to=16; d Cast c to=11; y MatMul d V"), "rounds");
    for (data_type, nodes, output) in [
        (int64, "c Cast x to=11; d Div c half; y MatMul d V", 42.0),
        (half, "c Cast x to=11; h MatMul c V; y Cast h to=10", 21.0),
        (11, "q Div odd i2; w Cast q to=11; y MatMul x w", -3.0),
        (11, "q Cast third to=10; w Cast q to=11; y MatMul x w", 1365.0 / 4096.0),
    ] {
        gives(&read(data_type, nodes), &[output], nodes);
    }
}

#[test]
fn a_graph_with_functions_gets_the_line_that_inlines_them() {
    let calling = [model(&[1, 2], "y mine:Dense x W"), field(25, field(1, "Dense"))].concat();
    refused(&calling, "inline_local_functions(");
}

#[test]
fn anything_else_is_refused_by_name() {
    for (nodes, cause) in [
        ("h MatMul x W; y Mish h", "Mish (node \"y\") is an activation"),
        ("y Conv x W", "convolution"),
        ("h MatMul x W; r Relu h; y Add r x", "skip connection"),
        ("h MatMul x W; r Relu h; y Concat r x axis=1", "skip connection"),
        ("h MatMul x W; y Concat h b axis=1", "other things than columns"),
        ("h MatMul x W; y Clip h rest one", "Clip"),
        ("y MatMul x W fancy=1", "the attribute \"fancy\""),
        ("y com.microsoft:FusedGemm x W", "before a runtime optimised it"),
        ("i ai.onnx.ml:Imputer x; y MatMul i W", "replaces a number"),
        ("h MatMul x W; s Softmax h; y MatMul s V", "follows a Softmax"),
        ("h MatMul x V; s Sigmoid h; y Sub one s", "does not give the last layer's label"),
        ("h MatMul x V; y Softmax h", "two or more outputs"),
        ("h MatMul x W; y Softmax h axis=0", "of one input"),
        ("h MatMul x V; y Greater h one", "Greater"),
        ("c Cast x to=7; y MatMul c W", "Cast"),
        ("d Dropout x zero one; y MatMul d W", "training mode"),
        ("h MatMul x W; y Add h column", "shapes"),
        ("f Flatten x axis=0; y MatMul f W", "mixes the inputs"),
        ("h MatMul x W; y Div h zero", "not a finite number"),
        ("y Gemm x W bad", "tensor \"bad\". NaN"),
        ("y Gather W x", "embedding"),
    ] {
        refused(&model(&[2, 2], nodes), cause);
    }
    refused(&model(&[1, 2], &["y Identity x"; 1025].join("; ")), "1,024 nodes");
    refused(&onnx(&[1, 2], "y MatMul x W", &constant("W", &[1 << 40, 1 << 40], &[])), "limit");
}

#[test]
fn a_data_file_comes_with_its_model() {
    let (model, data) = (external("weights/w.bin"), doubles(&[0.0, 1.0, 10.0]));
    let (file, whole) = (NamedFile::new("m.onnx", &model), NamedFile::new("w.bin", &data));
    assert_eq!(formats::data_files(&model).unwrap(), ["weights/w.bin"]);
    for files in [[file, whole], [whole, file]] {
        let loaded = formats::load(&files).unwrap();
        assert_eq!((loaded.network.outputs(&[1.0, 2.0]), &*loaded.name), (vec![21.0], "m.onnx"));
    }
    assert!(matches!(load(&model), Err(LoadError::MissingData(_))));
    assert!(matches!(load(&external("model")), Err(LoadError::MissingData(_))));
    let cut = NamedFile::new("w.bin", &data[..16]);
    assert!(matches!(formats::load(&[file, cut]), Err(LoadError::Tensor { .. })));
    let other = NamedFile::new("other.json", b"{}");
    assert!(matches!(formats::load(&[file, whole, other]), Err(LoadError::Several(_))));
    for path in ["../w.bin", "a/../../w.bin", "/w.bin", "..\\w.bin", "C:w.bin"] {
        refused(&external(path), "outside the model's folder");
    }
}
