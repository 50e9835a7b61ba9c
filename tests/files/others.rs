//! Files that hold no network that we read, and text in other encodings.

use std::io::Write;
use std::process::Command;

use hardlabel::formats::{self, NamedFile};

use crate::build::*;
use crate::sample;

#[test]
fn a_frameworks_own_file_gets_the_lines_that_export_it() {
    refused(&zip([("model/data.pkl", vec![])]), "save_file(");
    for keras in [zip([("model.weights.h5", vec![])]), b"\x89HDF\r\n\x1a\n".into()] {
        refused(&keras, "format=\"onnx\"");
        refused(&keras, "get_weights()");
    }
    refused(b"\x80\x04\x95", "to_onnx(");
    let array = npy("<f8", &[1], &doubles(&[1.0]));
    refused(&array, "a single NumPy array");
    refused(&array.repeat(2), "Equinox");
    refused(&zip([("data", vec![]), ("policy.pth", vec![])]), "stable-baselines3");
    refused(&zip([("arr_0.npy", npy("|O", &[], b"\x80\x04}."))]), "**params");
    let nnet = "1,3,1,3,\r\n3,1,\r\n0,\r\n";
    refused(nnet.as_bytes(), ".nnet");
    refused(format!("// A comment\n{nnet}").as_bytes(), ".nnet");
    for table in ["a,b\n1,2\n", "1,3,1,3\n3,1,0,2\n", "[section]\n"] {
        refused(table.as_bytes(), "no model file");
    }
}

#[test]
fn what_stands_for_a_model_is_named() {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(&sample("model-1.onnx")).unwrap();
    refused(&packed.finish().unwrap(), "gzip");
    refused(&zip([("model.onnx", sample("model-1.onnx"))]), "unpack it");

    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 24\n";
    refused(pointer, "git lfs pull");
    let model = external("w.bin");
    let both = formats::load(&[NamedFile::new("m", &model), NamedFile::new("w.bin", pointer)]);
    assert!(both.unwrap_err().to_string().contains("Git LFS pointer"));
}

#[test]
fn our_own_report_and_log_are_named() {
    let folder = tempfile::TempDir::new().unwrap();
    std::fs::write(folder.path().join("victim"), sample("model-1.json")).unwrap();
    let arguments = ["extract", "victim", "--report", "report", "--log", "log"];
    let mut command = Command::new(env!("CARGO_BIN_EXE_hardlabel"));
    command.args(arguments).current_dir(&folder).output().unwrap();
    for name in ["report", "log"] {
        let bytes = std::fs::read(folder.path().join(name)).unwrap();
        refused(&bytes, &format!("{name} of a Hard Label run"));
    }
}

#[test]
fn text_opens_as_windows_saves_it() {
    for name in ["model-1.json", "frameworks/state-dict.json"] {
        let text = String::from_utf8(sample(name)).unwrap();
        let marked = format!("\u{feff}{text}");
        let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
        let little: Vec<u8> = utf16(u16::to_le_bytes);
        let appended = [&little[..], b"\n"].concat();
        let latin = [b"{\"note\": \"caf\xe9\",", &text.as_bytes()[1..]].concat();
        for bytes in [marked.clone().into_bytes(), utf16(u16::to_be_bytes), little, appended, latin]
        {
            assert_eq!(load(&bytes).unwrap().network, load(text.as_bytes()).unwrap().network);
        }
    }
}
