//! Model files and share links: exact round trips, old samples, and damage named by its cause.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use hardlabel::formats::link::{self, Demo, LinkError, Source};
use hardlabel::formats::{self, Format, FormatError};
use hardlabel::{Activation, Attack, Layer, Network, Shape};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

// A release wrote these, so they and what is expected of them never change.
const MODEL: &str = include_str!("samples/model-1.json");
const LINKS: &str = include_str!("samples/links-1.txt");

fn bits(network: &Network) -> (Shape, Vec<u64>) {
    let values = |layer: &Layer| [layer.rows().concat(), layer.bias().to_vec()].concat();
    (network.shape(), network.layers().iter().flat_map(values).map(f64::to_bits).collect())
}

fn sample() -> Network {
    let first = Layer::new(&[[1.0, 0.25], [-(0.1 + 0.2), 1.125]], &[-0.0, 0.1]);
    let second = Layer::new(&[[std::f64::consts::FRAC_1_SQRT_2, 1.5]], &[-1.0]);
    Network::new(vec![first.unwrap(), second.unwrap()]).unwrap()
}

/// Typed, full-length, tiny, large and signed-zero numbers in a random shape.
fn awkward(rng: &mut ChaCha8Rng) -> Network {
    let widths: Vec<usize> = (0..rng.random_range(2..5)).map(|_| rng.random_range(1..5)).collect();
    let mut number = || {
        let size = match rng.random_range(0..5) {
            0 => f64::from(rng.random_range(0..100_000)) / 1000.0,
            1 => f64::from_bits(rng.random_range(0..1e30_f64.to_bits())),
            2 => [0.0, 5e-324, 1e5, 100_000.000_1, 1e30][rng.random_range(0..5)],
            _ => rng.random(),
        };
        if rng.random() { size } else { -size }
    };
    let mut numbers = |count| (0..count).map(|_| number()).collect::<Vec<f64>>();
    let layers = widths.windows(2).map(|pair| {
        let rows: Vec<_> = (0..pair[1]).map(|_| numbers(pair[0])).collect();
        Layer::new(&rows, &numbers(pair[1])).unwrap()
    });
    Network::new(layers.collect()).unwrap()
}

fn weights(demo: &Demo) -> &Network {
    let Source::Weights(network) = &demo.victim else { panic!("no weights in {demo:?}") };
    network
}

const CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);

/// A link with a right checksum around any fields.
fn sealed(version: u32, fields: &[u8]) -> String {
    let text = format!("v{version}.{}", URL_SAFE_NO_PAD.encode(fields));
    format!("{text}.{:08x}", CRC.checksum(text.as_bytes()))
}

fn fields(link: &str) -> Vec<u8> {
    URL_SAFE_NO_PAD.decode(link.split('.').nth(1).unwrap()).unwrap()
}

#[test]
fn the_version_1_model_opens() {
    assert_eq!(bits(&formats::read(MODEL.as_bytes()).unwrap()), bits(&sample()));
}

#[test]
fn version_1_links_open_with_the_same_victims() {
    let demos: Vec<_> = LINKS.lines().map(|line| link::decode(line).unwrap()).collect();
    let settings: Vec<_> = demos.iter().map(|d| (d.precision, d.seed, d.position)).collect();
    assert_eq!(settings, [(1e-14, 7, 0.25), (1e-9, u32::MAX, 1.0), (1e-14, 0, 1.0 / 3.0)]);
    assert!(demos.iter().all(|demo| demo.attack == Attack::Paper && demo.patience == 1));
    assert_eq!(bits(weights(&demos[0])), bits(&sample()));

    // These links hold only a seed, so a change to either generator would change their victims.
    for (demo, expected) in
        demos[1..].iter().zip([("2-4-1", 0x918b9152), ("784-2-2-1", 0x9af577a1)])
    {
        let Source::Random { shape, seed, conditions } = &demo.victim else { panic!("{demo:?}") };
        let victim = match conditions {
            true => hardlabel::random_meeting_conditions(shape, u64::from(*seed)).unwrap(),
            false => Network::random(shape, u64::from(*seed)),
        };
        let bytes: Vec<u8> = bits(&victim).1.into_iter().flat_map(u64::to_le_bytes).collect();
        assert_eq!((shape.to_string().as_str(), CRC.checksum(&bytes)), expected);
    }
}

#[test]
fn a_version_1_link_names_an_example_and_no_address() {
    let text = include_str!("samples/link-example-1.txt").trim();
    let mut demo = link::decode(text).unwrap();
    assert_eq!(demo.victim, Source::Example("mnist-parity-784-32-1".into()));
    assert_eq!((demo.attack, demo.seed), (Attack::Walk, 13));
    assert_eq!(link::encode(&demo).unwrap(), text);
    for name in ["", "../model", "a/b", &"a".repeat(65)] {
        demo.victim = Source::Example(name.into());
        assert_eq!(link::encode(&demo), Err(LinkError::Malformed), "{name}");
    }
}

#[test]
fn files_and_links_keep_every_bit() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..500 {
        let network = awkward(&mut rng);
        let file = formats::write(&network, Format::Json);
        assert_eq!(bits(&formats::read(&file).unwrap()), bits(&network));

        let mut demo = Demo::new(Source::Weights(network.clone()));
        (demo.seed, demo.position) = (rng.random(), rng.random());
        (demo.precision, demo.patience) =
            (rng.random_range(1e-18..1e-2), rng.random_range(1..=100));
        let text = link::encode(&demo).unwrap();
        assert!(text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte)));
        let back = link::decode(&text).unwrap();
        assert_eq!(bits(weights(&back)), bits(&network));
        assert_eq!(back, demo);
    }
}

#[test]
fn a_file_may_come_from_windows_or_carry_notes() {
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{MODEL}").encode_utf16().flat_map(order).collect::<Vec<u8>>()
    };
    for file in [
        format!("\u{feff}{}", MODEL.replace('\n', "\r\n")).into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        MODEL.replacen('{', "{\"note\": [\"é\", null],", 1).replace("1.0", "1").into_bytes(),
    ] {
        assert_eq!(bits(&formats::read(&file).unwrap()), bits(&sample()));
    }
}

#[test]
fn a_bad_file_is_refused_by_its_cause() {
    for word in ["NaN", "nan", "Infinity", "-Infinity", "inf", "null", "1e999", "-1e999"] {
        let error = formats::read(MODEL.replace("0.25", word).as_bytes()).unwrap_err();
        assert_eq!(
            error.to_string(),
            format!("At line 6, column 14, {word} is not a finite number.")
        );
    }
    for (from, to, cause) in [
        (MODEL, " \n", "empty"),
        (MODEL, "// mine\n{}", "a comment"),
        (MODEL, "```json\n{}\n```", "Markdown fence"),
        (MODEL, "<html>", "no model file"),
        (MODEL, r#"{"fc.weight": [[1]]}"#, "no model file"),
        (MODEL, r#"{"layers": 3, "format": "hardlabel/2"}"#, "\"hardlabel/2\""),
        (MODEL, r#"{"format": "hardlabel/1", "layers": []}"#, "inputs and outputs"),
        ("hardlabel/1", "hardlabel/2", "\"hardlabel/2\""),
        ("hardlabel/1", "\\u001b[2J", "\"\u{fffd}[2J\""),
        (",0.25", "", "layer 1. The rows of a weight matrix differ in length"),
        (
            "[-1.0]",
            "[-1.0, 2]",
            "layer 2. A layer has 1 row of weights, and its list of biases has 2",
        ),
        (",1.5", "", "Layer 2 takes 1 input,"),
        ("0.25", "\"0.25\"", "expected a number"),
        ("0.25", "1e200", "overflow"),
        ("\"bias\": [-1.0]", "\"bias\": [-1.0], \"activation\": \"tanh\"", "last layer"),
        ("\"bias\": [-1.0]", "\"bias\": [-1.0], \"dropout\": 0.5", "`dropout`"),
        ("\"bias\": [-1.0]", "\"bias\": [-1.0], \"bias\": [1.0]", "duplicate"),
    ] {
        let message = formats::read(MODEL.replace(from, to).as_bytes()).unwrap_err().to_string();
        assert!(message.contains(cause), "{to}: {message}");
    }
}

#[test]
fn activations_and_slopes_are_read_and_written() {
    let read = |keys: &str| {
        let first = format!(r#"{{"weight": [[1], [-2]], "bias": [0, 0], {keys}}}"#);
        let layers = format!(r#"[{first}, {{"weight": [[1, 1]], "bias": [0]}}]"#);
        formats::read(format!(r#"{{"format": "hardlabel/1", "layers": {layers}}}"#).as_bytes())
    };
    for (keys, output) in [
        (r#""activation": "relu""#, 1.0),
        (r#""activation": "leaky-relu""#, 0.98),
        (r#""activation": "leaky-relu", "slope": 0.25"#, 0.5),
        (r#""activation": "leaky-relu", "slope": [0.25, 2]"#, -3.0),
        (r#""activation": "tanh""#, libm::tanh(1.0) - libm::tanh(2.0)),
    ] {
        let network = read(keys).unwrap();
        assert_eq!(network.outputs(&[1.0]), [output], "{keys}");
        assert_eq!(formats::read(&formats::write(&network, Format::Json)), Ok(network));
    }
    for (keys, cause) in [
        (r#""activation": "mish""#, "mish"),
        (r#""activation": "tanh", "slope": 0.1"#, "only leaky-relu"),
        (r#""activation": "leaky-relu", "slope": [1, 2, 3]"#, "3 slopes"),
        (r#""activation": "leaky-relu", "slope": "steep""#, "a number or a list"),
    ] {
        let message = read(keys).unwrap_err().to_string();
        assert!(message.contains(cause), "{keys}: {message}");
    }
}

#[test]
fn limits_hold_before_parsing() {
    let huge = vec![0; formats::MAX_FILE_BYTES as usize + 1];
    assert_eq!(formats::read(&huge), Err(FormatError::TooLarge));
    let many = MODEL.replace("0.25", &"0,".repeat(3_000_000));
    assert!(matches!(formats::read(many.as_bytes()), Err(FormatError::TooManyNumbers(_))));
}

#[test]
fn every_cut_is_named() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for _ in 0..20 {
        let network = awkward(&mut rng);
        let file = formats::write(&network, Format::Json);
        for length in 1..file.trim_ascii_end().len() {
            assert_eq!(formats::read(&file[..length]), Err(FormatError::Cut), "{length}");
        }
        let text = link::encode(&Demo::new(Source::Weights(network))).unwrap();
        for length in 1..text.len() {
            assert_eq!(link::decode(&text[..length]), Err(LinkError::Cut), "{}", &text[..length]);
        }
    }
}

#[test]
fn an_altered_link_is_named() {
    for text in LINKS.lines() {
        for (at, old) in text.char_indices().skip(3).filter(|&(_, old)| old != '.') {
            for new in ['A', '0', 'f', '_', '%', 'é'].into_iter().filter(|&new| new != old) {
                let altered = format!("{}{new}{}", &text[..at], &text[at + 1..]);
                assert_eq!(link::decode(&altered), Err(LinkError::Altered), "{altered}");
            }
        }
        assert_eq!(link::decode(&text.replacen("v1", "v2", 1)), Err(LinkError::Altered));
    }
    assert_eq!(link::decode("#about"), Err(LinkError::Unrecognised));
}

#[test]
fn damage_gives_an_error_or_something_that_can_be_written_again() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let mut damage = |mut bytes: Vec<u8>| {
        for _ in 0..rng.random_range(1..3) {
            let (at, from) = (rng.random_range(0..bytes.len()), rng.random_range(0..bytes.len()));
            match rng.random_range(0..3) {
                0 => bytes[at] = rng.random(),
                1 => bytes.insert(at, bytes[from]),
                _ => drop(bytes.remove(at)),
            }
        }
        bytes
    };
    let mut opened = [0, 0];
    for text in LINKS.lines().cycle().take(20_000) {
        if let Ok(network) = formats::read(&damage(MODEL.into())) {
            assert_eq!(formats::read(&formats::write(&network, Format::Json)), Ok(network));
            opened[0] += 1;
        }
        // Sealed anew, so that the damage gets past the checksum.
        if let Ok(demo) = link::decode(&sealed(1, &damage(fields(text)))) {
            assert_eq!(link::decode(&link::encode(&demo).unwrap()), Ok(demo));
            opened[1] += 1;
        }
    }
    assert!(opened.iter().all(|count| (100..10_000).contains(count)), "{opened:?}");
}

#[test]
fn a_link_may_be_pasted_with_its_address_and_punctuation() {
    let text = LINKS.lines().next().unwrap();
    let pasted = format!(" https://example.org/demo/#{text}).\n");
    assert_eq!(link::decode(&pasted).unwrap(), link::decode(text).unwrap());
}

#[test]
fn a_newer_link_opens_only_if_its_run_is_the_same() {
    let text = LINKS.lines().next().unwrap();
    let old = fields(text);
    assert_eq!(link::decode(&sealed(2, &old)), Err(LinkError::Version("2".into())));
    let view = [&old[..], &[100, 1, 9]].concat();
    assert_eq!(link::decode(&sealed(1, &view)).unwrap(), link::decode(text).unwrap());
    // The last four bytes are the position's field.
    let setting = [&old[..old.len() - 4], &[63, 1, 9]].concat();
    assert_eq!(link::decode(&sealed(1, &setting)), Err(LinkError::UnknownField(63)));
}

#[test]
fn links_have_a_size_limit_that_seeds_escape() {
    let encode = |shape: &str| {
        link::encode(&Demo::new(Source::Weights(Network::random(&shape.parse().unwrap(), 0))))
    };
    assert_eq!(weights(&link::decode(&encode("2499-1").unwrap()).unwrap()).shape().inputs(), 2499);
    assert_eq!(encode("2500-1"), Err(LinkError::TooLarge(2501)));
    assert_eq!(link::decode(&sealed(1, &[0; 30_000])), Err(LinkError::TooLong));
    // A shape of 16384-1 with no weights behind it.
    let lie = sealed(1, &[1, 5, 2, 0x80, 0x80, 1, 1]);
    assert_eq!(link::decode(&lie), Err(LinkError::TooLarge(16_385)));
    let seeded = Source::Random { shape: "251200-4-1".parse().unwrap(), seed: 5, conditions: true };
    assert!(link::encode(&Demo::new(seeded)).unwrap().len() < 80);
}

#[test]
fn links_keep_activations_and_a_hidden_shape() {
    let linked = |victim, hide_shape| {
        let mut demo = Demo::new(victim);
        demo.hide_shape = hide_shape;
        demo
    };
    let network = formats::read(include_bytes!("samples/activations-1.json")).unwrap();
    let shape = "2-4-1".parse::<Shape>().unwrap().with_activation(Activation::Tanh);
    let random = Source::Random { shape, seed: 7, conditions: false };
    let demos = [linked(Source::Weights(network), false), linked(random, true)];
    let stored = Vec::from_iter(include_str!("samples/links-activations-1.txt").lines());
    assert_eq!(demos.each_ref().map(|demo| link::encode(demo).unwrap()), stored[..]);
    for (text, demo) in stored.into_iter().zip(demos) {
        assert_eq!(link::decode(text).unwrap(), demo);
        assert_eq!(demo.settings().hides_shape(), demo.hide_shape);
    }
    // One activation too many, and slopes for a network that has none.
    let plain = fields(&link::encode(&Demo::new(Source::Weights(sample()))).unwrap());
    let end = plain.len() - 3;
    for field in [&b"\x0f\x09tanh,tanh"[..], b"\x10\x01\x01"] {
        let text = sealed(1, &[&plain[..end], field, &plain[end..]].concat());
        assert_eq!(link::decode(&text), Err(LinkError::Malformed));
    }
}
