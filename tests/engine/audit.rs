//! The audit, the diagnosis and the victims that meet the paper's conditions.

use hardlabel::{Activation, Layer, Network, Shape, audit, diagnose, random_meeting_conditions};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::common::{build, meeting, parse, random, table};

/// 7 times the network, with its neurons reversed and rescaled, and every parameter off by up to
/// `noise`. Several outputs also gain a shared row.
fn disguise(network: &Network, noise: f64, rng: &mut ChaCha8Rng) -> Network {
    let mut table = table(network);
    table.iter_mut().flatten().flatten().for_each(|v| *v += noise * rng.random_range(-1.0..1.0));
    for depth in 0..table.len() - 1 {
        let width = table[depth].len();
        for neuron in 0..width {
            let factor = libm::exp10(rng.random_range(-3.0..3.0));
            table[depth][neuron].iter_mut().for_each(|value| *value *= factor);
            table[depth + 1].iter_mut().for_each(|row| row[neuron] /= factor);
        }
        table[depth].reverse();
        table[depth + 1].iter_mut().for_each(|row| row[..width].reverse());
    }
    let output = table.last_mut().unwrap();
    let shared = output[0].iter().map(|value| value * f64::from(output.len() > 1));
    let shared: Vec<f64> = shared.collect();
    for row in output {
        row.iter_mut().zip(&shared).for_each(|(value, shared)| *value = 7.0 * *value + shared);
    }
    build(&table)
}

const SHAPES: [&str; 7] = ["1-1", "5-3", "2-2-1", "2-4-3-1", "8-3-1", "6-5-4-3", "300-40-20-1"];

#[test]
fn a_disguised_copy_has_no_error() {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for shape in SHAPES {
        let victim = random(shape, 1);
        let report = audit(&victim, &disguise(&victim, 0.0, &mut rng), 0);
        assert!(report.parameter_error.unwrap() < 1e-8, "{shape}: {report:?}");
        assert!(report.function_error < 1e-12, "{shape}: {report:?}");
        assert!(report.bound.unwrap() < 1e-8, "{shape}: {report:?}");
        assert!((report.scale * 7.0 - 1.0).abs() < 1e-12, "{shape}: {report:?}");
        assert_eq!((report.agreement.share, report.near_boundary.unwrap().share), (1.0, 1.0));
        assert!(report.agreement.constant < 0.95, "{shape}: {report:?}");
    }
}

#[test]
fn the_bound_holds_at_samples_and_corners() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for shape in SHAPES {
        for (noise, seed) in [0.0, 1e-12, 1e-5, 1.0].into_iter().zip(0..) {
            let victim = random(shape, seed);
            let found = disguise(&victim, noise, &mut rng);
            let report = audit(&victim, &found, 0);
            let mut worst: f64 = 0.0;
            for round in 0..600 {
                let draw = |_| rng.random_range(-1.0..1.0f64);
                let input = (0..victim.shape().inputs()).map(draw);
                let input: Vec<_> =
                    input.map(|x| if round < 300 { x.signum() } else { x }).collect();
                let [a, b] = [&victim, &found].map(|network| network.outputs(&input));
                let seen = |y: &[f64], i: usize| y[i] - if y.len() > 1 { y[0] } else { 0.0 };
                let gaps = (0..a.len()).map(|i| (report.scale * seen(&b, i) - seen(&a, i)).abs());
                worst = gaps.fold(worst, f64::max);
            }
            let bound = report.bound.unwrap();
            assert!(worst <= bound, "{shape}, noise {noise}: {worst} exceeds {bound}");
            // With no hidden layer a corner attains it, so there it cannot be idly large.
            if victim.layers().len() == 1 && noise >= 1e-5 {
                assert!(bound <= 1.001 * worst + 1e-13, "{shape}: {bound} against {worst}");
            }
        }
    }
}

#[test]
fn a_small_shift_shows_near_the_boundary() {
    let victim = parse("[[[1,0,0],[0,1,0]], [[2,2,-2]]]");
    let report = audit(&victim, &parse("[[[1,0,0],[0,1,0]], [[1,1,-1.001]]]"), 0);
    assert!((report.parameter_error.unwrap() - 0.001).abs() < 1e-12);
    assert!(report.function_error > 1e-5 && report.agreement.share > 0.99);
    assert!((report.near_boundary.unwrap().share - 0.5).abs() < 0.02, "{report:?}");
}

#[test]
fn the_same_labels_are_not_the_same_function() {
    let victim = parse("[[[1,0,0],[0,1,0]], [[1,-1,-1]]]");
    let report = audit(&victim, &parse("[[[1,0,2],[0,1,0]], [[1,-1,-3]]]"), 0);
    assert_eq!((report.agreement.share, report.near_boundary.unwrap().share), (1.0, 1.0));
    assert!(report.function_error > 0.1);
}

#[test]
fn a_constant_answer_scores_its_baseline_and_a_negation_nothing() {
    let victim = parse("[[[1,0,-1]]]");
    let constant = audit(&victim, &parse("[[[0,0,0]], [[0,-1]]]"), 0);
    assert_eq!((constant.parameter_error, constant.bound), (None, None));
    assert!(constant.by_scale.iter().all(|row| row.agreement.share == row.agreement.constant));
    // One standard deviation: 84% of inputs get a no.
    assert!((constant.by_scale[1].agreement.constant - 0.84).abs() < 0.02);
    let negated = audit(&victim, &parse("[[[-1,0,1]]]"), 0);
    assert_eq!((negated.scale, negated.agreement.share), (0.0, 0.0));
    assert!(negated.function_error >= 1.0);
    assert_eq!(audit(&victim, &parse("[[[1,0]]]"), 0).agreement.samples, 0);
}

#[test]
fn degenerate_weights_give_finite_numbers() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let sizes = [0.0, 0.0, 0.0, 1.0, -1.0, 1e-9, -1e9, 1e-300, 5e-324, 1e35];
    for round in 0..200 {
        let [victim, found] = [(); 2].map(|()| {
            let mut table = table(&random(["2-1", "2-2-1", "3-3-2-1", "3-2-3"][round % 4], 0));
            let values = table.iter_mut().flatten().flatten();
            values.for_each(|value| *value = sizes[rng.random_range(0..sizes.len())]);
            build(&table)
        });
        let report = audit(&victim, &found, 0);
        let numbers = [report.scale, report.function_error, report.parameter_error.unwrap()];
        assert!(numbers.iter().chain(&report.bound).all(|n| n.is_finite()), "{report:?}");
        let diagnosis = diagnose(&victim);
        assert_eq!(diagnosis.meets, diagnosis.reasons.is_empty());
    }
}

#[test]
fn the_diagnosis_names_the_cause() {
    for (victim, cause) in [
        ("[[[1,0,0],[0,1,0]]]", "needs one output"),
        ("[[[0,0,1]]]", "one label everywhere (\"yes\")"),
        ("[[[1,0,0],[0,1,0]], [[-1,-1,-1]]]", "one label everywhere (\"no\")"),
        ("[[[1,0,0],[1,0,1]], [[1,-1,-1]]]", "one label everywhere within"),
        ("[[[1,0,0],[0,1,0],[1,1,0]], [[1,1,1,-1]]]", "3 neurons but only 2 inputs"),
        ("[[[1,0,0],[0,1,0]], [[1,-1,-1]]]", "and neuron 2 cannot"),
        ("[[[1,0,0],[0,1,0]], [[1,0,-1]]]", "output weight of neuron 2 is zero"),
        ("[[[1,0,0],[0,1,0]], [[1,1,0]]]", "output bias is zero"),
        ("[[[1,2,0],[-2,-4,1]], [[1,1,-2]]]", "into neuron 2 are a multiple"),
        ("[[[0,0,1],[0,1,0]], [[1,1,-2]]]", "into neuron 1 are zero"),
        ("[[[1,0,0],[0,1,0]], [[1,1e-5,-1]]]", "only neuron 2 is on. This victim has none"),
        ("[[[1,0,0],[0,1,0]], [[1,1,-1e-8]]]", "every neuron is on is too small"),
        ("[[[1,0,0],[0,1,0]], [[1,0,-1],[0,1,-1]], [[1,1,-1]]]", "lines up exactly"),
        (
            "[[[1,0,0,0],[0,1,0,0],[0,0,1,0]], [[1,1,1,1],[1,2,3,-4]], [[1,1,-4]]]",
            "neuron 5 is the only one on",
        ),
        // Neurons count on through the layers, as in the page's picture.
        (
            "[[[1,0,0],[0,1,0]], [[1,0,-1],[0,1,-1]], [[1,0,-1]]]",
            "output weight of neuron 4 is zero",
        ),
    ] {
        let diagnosis = diagnose(&parse(victim));
        assert!(!diagnosis.meets, "{victim}");
        assert!(
            diagnosis.reasons.iter().any(|reason| reason.to_string().contains(cause)),
            "{victim}: {diagnosis:?}"
        );
    }
    for victim in ["[[[0,3,1]]]", "[[[1,2,0]], [[1,-1]]]", "[[[1,0,0],[0,1,0]], [[1,2,-1]]]"] {
        assert_eq!(diagnose(&parse(victim)).reasons, [], "{victim}");
    }
}

/// The activation patterns met at boundary points, found by bisection between random inputs.
fn patterns_on_boundary(network: &Network, rng: &mut ChaCha8Rng) -> Vec<Vec<Vec<bool>>> {
    let (table, mut found) = (table(network), Vec::new());
    for _ in 0..20_000 {
        let size = libm::exp2(rng.random_range(0.0..7.0));
        let [mut a, mut b]: [Vec<f64>; 2] = [(); 2].map(|()| {
            (0..network.shape().inputs()).map(|_| rng.random_range(-size..size)).collect()
        });
        let label = network.label(&a);
        if label == network.label(&b) {
            continue;
        }
        for _ in 0..25 {
            let middle: Vec<f64> = a.iter().zip(&b).map(|(a, b)| (a + b) / 2.0).collect();
            if network.label(&middle) == label { a = middle } else { b = middle }
        }
        let pattern = table[..table.len() - 1].iter().map(|rows| {
            a.push(1.0);
            let sum = |row: &Vec<f64>| row.iter().zip(&a).map(|(w, x)| w * x).sum();
            a = rows.iter().map(|row| f64::max(sum(row), 0.0)).collect();
            a.iter().map(|&value| value > 0.0).collect()
        });
        found.push(pattern.collect());
    }
    found
}

#[test]
fn generated_victims_show_every_pattern_to_a_plain_search() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    for shape in ["2-2-1", "2-2-2-1", "2-2-2-2-1", "4-3-1", "3-3-2-1"] {
        let victim = meeting(shape, 0);
        let found = patterns_on_boundary(&victim, &mut rng);
        let all_on = |layers: &[Vec<bool>]| layers.iter().flatten().all(|&on| on);
        assert!(found.iter().any(|pattern| all_on(pattern)), "{shape}");
        for (layer, &width) in victim.shape().hidden().iter().enumerate() {
            for neuron in 0..width {
                let only: Vec<bool> = (0..width).map(|index| index == neuron).collect();
                let plays = |on: &Vec<Vec<bool>>| all_on(&on[..layer]) && on[layer] == only;
                assert!(found.iter().any(plays), "{shape}: layer {layer}, neuron {neuron}");
            }
        }
    }
}

#[test]
fn generated_victims_meet_the_conditions() {
    let small = ["1-1", "2-1", "1-1-1", "2-1-1", "2-2-1", "2-2-1-1", "2-2-2-1", "2-2-2-2-1"];
    let wide = ["3-3-1", "8-3-1", "8-4-4-1", "100-32-1", "1024-2-2-1", "25120-4-1"];
    for shape in small.into_iter().chain(wide) {
        for seed in 0..5 {
            let victim = meeting(shape, seed);
            assert_eq!(victim.shape().to_string(), shape);
            assert_eq!(diagnose(&victim).reasons, [], "{shape}, seed {seed}");
        }
    }
}

#[test]
fn impossible_shapes_are_refused() {
    for (shape, cause) in [("2-3-1", "no wider"), ("4-2-2", "one output"), ("99-65-1", "limit")] {
        let error = random_meeting_conditions(&shape.parse().unwrap(), 0).unwrap_err();
        assert!(error.to_string().contains(cause), "{shape}: {error}");
    }
}

/// Links store only the seed, so these must never change.
#[test]
fn a_seed_always_gives_the_same_victim() {
    let digest = |shape| {
        let values = (0..10).flat_map(|seed| table(&meeting(shape, seed))).flatten().flatten();
        values.fold(0u64, |digest, value| digest.wrapping_mul(0x100_0000_01b3) ^ value.to_bits())
    };
    let digests = ["2-2-1", "2-2-2-1", "2-2-2-2-1", "32-4-1", "1024-2-2-1", "8-4-4-1"].map(digest);
    assert_eq!(
        digests,
        [
            4386245340547898775,
            5142869131673171736,
            1651554004632628281,
            4820169083076173220,
            7214090170538986041,
            17164214098828928631
        ]
    );
}

#[test]
fn labels_that_hang_on_rounding_are_counted() {
    let tied = |table| audit(&parse(table), &parse(table), 0).tied;
    // Left of zero the output is 0.1 · 3 − 0.3, which is 5.6e-17 in f64 and 2.8e-17 if fused.
    let flat = tied("[[[1, 0], [0, 3]], [[1, 0.1, -0.3]]]");
    assert!((flat - 0.5).abs() < 0.02, "{flat}");
    assert_eq!(tied("[[[1, 0], [0, 3]], [[1, 0.1, -0.31]]]"), 0.0);
    // With nothing to add up, zero is zero in every program.
    assert_eq!(tied("[[[1, 0]], [[1, 0]]]"), 0.0);
}

/// The first layer's neurons in reverse order, and the first of those turned round as `turn` says:
/// the factor and the shift of its output, and its new slope.
fn turned(network: &Network, (factor, shift, slope): (f64, f64, Option<f64>)) -> Network {
    let [first, second, rest @ ..] = network.layers() else { panic!("it has a hidden layer") };
    let (mut rows, mut bias, mut slopes) =
        (first.rows(), first.bias().to_vec(), first.slopes().to_vec());
    let (mut next, mut next_bias) = (second.rows(), second.bias().to_vec());
    rows.reverse();
    bias.reverse();
    rows[0].iter_mut().chain(&mut bias[..1]).for_each(|value| *value = -*value);
    for (row, bias) in next.iter_mut().zip(&mut next_bias) {
        row.reverse();
        *bias += shift * row[0];
        row[0] *= factor;
    }
    let mut first = Layer::new(&rows, &bias).unwrap().with_activation(first.activation());
    let mut own = Layer::new(&next, &next_bias).unwrap().with_activation(second.activation());
    if let Some(slope) = slope {
        slopes.reverse();
        slopes[0] = slope;
        (first, own) =
            (first.with_slopes(&slopes).unwrap(), own.with_slopes(second.slopes()).unwrap());
    }
    Network::new([&[first, own], rest].concat()).unwrap()
}

fn of_kind(activation: Activation, seed: u64) -> Network {
    Network::random(&"3-4-3-1".parse::<Shape>().unwrap().with_activation(activation), seed)
}

#[test]
fn each_activation_has_its_own_symmetries_and_no_others() {
    for activation in Activation::ALL {
        let victim = of_kind(activation, 1);
        let leak = victim.layers()[0].slopes().last();
        let (turn, is_same) = match (activation, leak) {
            (_, Some(leak)) => ((-leak, 0.0, Some(1.0 / leak)), true),
            (Activation::Sigmoid, _) => ((-1.0, 1.0, None), true),
            _ => ((-1.0, 0.0, None), activation == Activation::Tanh),
        };
        let result = audit(&victim, &turned(&victim, turn), 0);
        for error in [result.parameter_error.unwrap(), result.bound.unwrap(), result.function_error]
        {
            assert_eq!(error < 1e-9, is_same, "{activation}: {result:?}");
        }
    }
}

#[test]
fn the_bound_holds_for_every_activation_and_a_wrong_leak_is_an_error() {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    for (activation, seed) in itertools::iproduct!(Activation::ALL, 0..3) {
        let victim = of_kind(activation, seed);
        let mut layers = victim.layers().to_vec();
        layers[0] = match activation {
            Activation::LeakyRelu => layers[0].clone().with_slopes(&[0.3]).unwrap(),
            _ => Layer::new(&layers[0].rows(), &[0.1, -0.2, 0.0, 0.3])
                .unwrap()
                .with_activation(activation),
        };
        let found = Network::new(layers).unwrap();
        let result = audit(&victim, &found, 0);
        assert!(result.parameter_error.unwrap() > 0.05);
        for _ in 0..200 {
            let input = [(); 3].map(|()| rng.random_range(-2.0..2.0_f64).clamp(-1.0, 1.0));
            let gap = result.scale * found.outputs(&input)[0] - victim.outputs(&input)[0];
            assert!(gap.abs() <= result.bound.unwrap(), "{activation}");
        }
    }
}

#[test]
fn another_activation_is_compared_by_its_labels_alone() {
    let victim = of_kind(Activation::Gelu, 1);
    let result = audit(&victim, &victim.with_activation(Activation::Silu, None).unwrap(), 0);
    assert_eq!((result.parameter_error, result.bound), (None, None));
    assert!(result.agreement.share < 1.0 && result.function_error > 1e-3);
    assert!(diagnose(&victim).reasons[0].to_string().contains("With GELU neurons"));
}
