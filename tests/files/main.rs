//! Model files as frameworks save them. `samples/frameworks/` holds tiny networks saved by
//! PyTorch 2.13, Keras 3.16, scikit-learn 1.9 and NumPy 2.4, with the outputs computed there.

mod activations;
mod build;
#[cfg(target_os = "linux")]
mod memory;
mod onnx;
mod others;
mod rows;
mod settings;
mod tensors;

use std::collections::BTreeMap;
use std::io::Read;

use hardlabel::formats::{self, Format, LoadError, Loaded, NamedFile, QueryLog};
use hardlabel::{Layer, Network, Oracle, Query, Victim};
use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use build::{doubles, load};

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/samples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

type Rows = Vec<Vec<f64>>;

/// The inputs, and each sample's outputs as its framework computed them.
fn expected() -> (Rows, BTreeMap<String, Rows>) {
    serde_json::from_slice(&sample("frameworks/outputs.json")).unwrap()
}

fn load_with_data(bytes: &[u8]) -> Result<Loaded, LoadError> {
    let names = formats::data_files(bytes)?;
    let data = sample("frameworks/dynamo.onnx.data");
    let data = names.iter().map(|name| NamedFile::new(name, &data));
    formats::load(&[NamedFile::new("model", bytes)].into_iter().chain(data).collect::<Vec<_>>())
}

#[test]
fn samples_compute_what_their_frameworks_do() {
    let (inputs, outputs) = expected();
    assert!(outputs.len() >= 9);
    for (name, outputs) in outputs {
        let loaded = load_with_data(&sample(&format!("frameworks/{name}"))).expect(&name);
        for (input, wanted) in inputs.iter().zip(outputs) {
            let found = loaded.network.outputs(input);
            let close = found.iter().zip(&wanted).all(|(a, b)| (a - b).abs() < 1e-5);
            assert!(close && found.len() == wanted.len(), "{name}: {found:?} for {wanted:?}");
        }
        let notes = loaded.notes.iter().join(" ");
        assert!(notes.contains("Layers in order") && notes.contains("in f64"), "{notes}");
        assert_eq!(notes.contains("ReLU is assumed"), !name.ends_with(".onnx"), "{notes}");
    }
}

#[test]
fn what_version_1_wrote_still_opens() {
    let network = formats::read(&sample("model-1.json")).unwrap();
    for name in ["model-1.json", "model-1.safetensors", "model-1.onnx"] {
        assert_eq!(load(&sample(name)).unwrap().network, network);
    }
}

#[test]
fn every_format_keeps_every_bit() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for round in 0..100 {
        let widths: Vec<usize> = (0..2 + round % 16).map(|_| random.random_range(1..5)).collect();
        let mut numbers = |count| -> Vec<f64> {
            let any = |_| {
                [-0.0, 5e-324, random.random_range(-9.0..9.0)]
                    [random.random_range(0..9usize).min(2)]
            };
            (0..count).map(any).collect()
        };
        let layers = widths.windows(2).map(|pair| {
            let rows: Vec<_> = (0..pair[1]).map(|_| numbers(pair[0])).collect();
            Layer::new(&rows, &numbers(pair[1])).unwrap()
        });
        let network = Network::new(layers.collect()).unwrap();

        let (mut arrays, mut dict) = (Vec::new(), serde_json::Map::new());
        for (index, layer) in network.layers().iter().enumerate() {
            let dims = [widths[index + 1], widths[index]];
            let weight = build::npy("<f8", &dims, &doubles(&layer.rows().concat()));
            let bias = build::npy("<f8", &dims[..1], &doubles(layer.bias()));
            arrays.push((format!("{index}.weight.npy"), weight));
            arrays.push((format!("{index}.bias.npy"), bias));
            dict.insert(format!("{index}.weight"), layer.rows().into());
            dict.insert(format!("{index}.bias"), layer.bias().into());
        }
        let ours = [Format::Json, Format::Safetensors, Format::Onnx];
        let ours = ours.map(|format| formats::write(&network, format));
        for bytes in ours.iter().chain(&[build::zip(arrays), serde_json::to_vec(&dict).unwrap()]) {
            assert_eq!(formats::write(&load(bytes).unwrap().network, Format::Json), ours[0]);
        }
    }
}

#[test]
fn a_cut_file_never_gives_another_network() {
    for name in expected().1.keys() {
        let bytes = sample(&format!("frameworks/{name}"));
        let whole = load_with_data(&bytes).unwrap().network;
        for length in (0..bytes.len()).step_by(1 + bytes.len() / 1000) {
            let cut = load_with_data(&bytes[..length]);
            assert!(cut.ok().is_none_or(|cut| cut.network == whole), "{name} at {length}");
        }
    }
}

#[test]
fn an_altered_file_gives_a_sound_network_or_a_plain_message() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut alter = |bytes: &mut [u8]| {
        for _ in 0..random.random_range(1..4) {
            bytes[random.random_range(0..bytes.len())] = random.random();
        }
    };
    for name in expected().1.keys() {
        let (original, mut refusals) = (sample(&format!("frameworks/{name}")), 0);
        for round in 0..400 {
            let mut bytes = original.clone();
            // An archive's checksums would keep the change from the parsers within.
            match zip::ZipArchive::new(std::io::Cursor::new(&original)) {
                Ok(mut archive) if round % 2 == 0 => {
                    let count = archive.len();
                    bytes = build::zip((0..count).map(|index| {
                        let (mut entry, mut content) = (archive.by_index(index).unwrap(), vec![]);
                        entry.read_to_end(&mut content).unwrap();
                        if index == round / 2 % count {
                            alter(&mut content);
                        }
                        (String::from_utf8_lossy(entry.name_raw()).into_owned(), content)
                    }));
                }
                _ => alter(&mut bytes),
            }
            match load_with_data(&bytes) {
                Ok(loaded) => assert!(Network::new(loaded.network.layers().to_vec()).is_ok()),
                Err(error) => {
                    refusals += 1;
                    assert!(error.to_string().chars().all(|c| c == '\n' || !c.is_control()));
                }
            }
        }
        assert!(refusals > 0, "{name}");
    }
}

#[test]
fn a_log_that_cannot_be_written_says_so_and_still_answers() {
    let network = Network::random(&"3-1".parse().unwrap(), 0);
    let (mut victim, query) = (Victim::new(&network), Query::new(&[1], &[0.1]));
    let (label, mut disk) = (victim.label(query), [0; 64]);
    let mut log = QueryLog::new(&mut victim, 3, &mut disk[..]);
    assert!((0..40).all(|_| log.label(query) == label));
    assert!(log.finish().is_err());
    assert!(disk.starts_with(format!("query,label,x0,x1,x2\n1,{label},0,0.1,0\n2,").as_bytes()));
}
