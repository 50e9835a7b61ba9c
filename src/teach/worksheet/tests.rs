use super::*;
use crate::attack::event::Filter;
use crate::audit::align;
use crate::teach::random_meeting_conditions;
use crate::{Victim, extract};

fn victim(shape: &str) -> Network {
    random_meeting_conditions(&shape.parse().unwrap(), 1).unwrap()
}

fn paper(range: Option<&str>) -> Settings {
    let mut settings = Settings::builder().attack(Attack::Paper).build().unwrap();
    settings.range = range.map(|text| text.parse().unwrap());
    settings
}

fn sheet(victim: &Network, settings: &Settings) -> Worksheet {
    explain(&mut Victim::new(victim), victim, settings).unwrap().unwrap()
}

fn by_hand(output: [f64; 3], first: f64) -> Network {
    let layers = [
        Layer::new(&[[1.2, -0.2], [first, 1.1]], &[0.5, 0.4]),
        Layer::new(&[&output[..2]], &output[2..]),
    ];
    Network::new(layers.map(Result::unwrap).into()).unwrap()
}

#[track_caller]
fn assert_close(ours: &[f64], theirs: &[f64]) {
    let is_close = |(a, b): (&f64, &f64)| (a - b).abs() < 1e-7 * (1.0 + b.abs());
    assert!(
        ours.len() == theirs.len() && ours.iter().zip(theirs).all(is_close),
        "{ours:?} {theirs:?}"
    );
}

#[test]
fn the_systems_hold_and_their_solutions_are_the_result() {
    let mut cases: Vec<_> =
        ["2-1", "2-2-1", "2-2-2-1", "8-3-1", "40-2-1"].map(|shape| (victim(shape), None)).into();
    cases.push((victim("3-2-1"), Some("-4:9,-20:10,-3:5")));
    cases.push((by_hand([1.0, 0.9, -1.9], 0.0), None));
    for (victim, range) in cases {
        let settings = paper(range);
        let run = extract(&mut Victim::new(&victim), &victim.shape(), &settings).unwrap();
        let result = align(&victim, &run.network.unwrap()).unwrap().found;
        let Worksheet { signature, solution, needed, scale, .. } = sheet(&victim, &settings);
        let Working { layers, equations, biases, roles, .. } = solution.unwrap();
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let mut conversions = scale.iter().zip(&biases);
        for (system, layer) in layers.iter().zip(&result.layers) {
            for ((neuron, row), bias) in system.neurons.iter().zip(layer.rows()).zip(layer.bias()) {
                let gamma = signature[neuron.piece].gamma.iter().map(|g| g * neuron.factor);
                assert_close(&neuron.right, &gamma.collect::<Vec<_>>());
                assert_close(&neuron.solution, &listed(&row));
                for (row, right) in system.matrix.iter().zip(&neuron.right) {
                    assert_close(&[dot(row, &neuron.solution)], &[*right]);
                }
                let (conversion, solved) = conversions.next().unwrap();
                assert_close(&conversion.scaled_weights, &neuron.solution);
                assert_close(&[conversion.bias / conversion.divisor, *solved], &[*bias; 2]);
            }
        }
        for equation in &equations {
            let right = equation.factor * signature[equation.piece].b;
            assert_close(&[dot(&equation.coefficients, &biases), equation.right], &[right; 2]);
        }
        assert!(
            roles.iter().zip(&needed).all(|(role, needed)| needed.pieces.contains(&role.piece))
        );
    }
}

#[test]
fn a_whole_sample_has_the_fates_that_the_search_counted() {
    let Sifting { left, sample, .. } = sheet(&victim("2-2-1"), &paper(None)).search.unwrap();
    let dropped = |by| sample.iter().filter(|fate| fate.checks.dropped_by == by).count() as u64;
    let fates = [Some(Filter::Signature), Some(Filter::Sign), Some(Filter::Agreement), None];
    assert_eq!(fates.map(dropped), [6 - left[1], left[1] - left[2], left[2] - left[3], left[3]]);
    assert_eq!((left[0], sample.iter().filter(|fate| fate.kept).count()), (6, 1));
}

#[test]
fn rays_along_a_piece_do_not_count_against_the_right_candidate() {
    for (shape, seed) in [("3-3-1", 4), ("3-3-1", 6), ("4-3-1", 5)] {
        let victim = random_meeting_conditions(&shape.parse().unwrap(), seed).unwrap();
        let settings = Settings::builder().attack(Attack::Paper).seed(13).build().unwrap();
        let checks = sheet(&victim, &settings).solution.unwrap().checks;
        assert!(checks.dropped_by.is_none() && checks.asked > 2000, "{checks:?}");
    }
}

#[test]
fn a_failed_run_shows_which_pattern_is_missing() {
    let sheet = sheet(&by_hand([1.0, -0.9, -0.8], -0.15), &paper(None));
    assert_eq!(sheet.needed.iter().map(|n| n.pieces.len()).collect::<Vec<_>>(), [1, 0, 1]);
    assert!(sheet.to_string().contains("only neuron 2   not found") && sheet.solution.is_none());
}

#[test]
fn a_piece_times_its_factor_is_the_victims_output_there() {
    let Worksheet { signature, needed, .. } =
        sheet(&by_hand([1.0, 0.9, -1.9], -0.15), &paper(None));
    let Tuple { gamma, b, victim, .. } = &signature[needed[2].pieces[0]];
    let factor = victim.as_ref().unwrap().factor;
    assert_close(&[gamma[0], gamma[1], *b].map(|value| value * factor), &[1.065, 0.79, -1.04]);
}

#[test]
fn layers_from_one_of_one_neuron_on_are_left_out() {
    let sheet = sheet(&victim("3-2-1-1"), &paper(None));
    assert_eq!((sheet.needed.len(), sheet.scale.len()), (3, 2));
    assert_eq!(sheet.solution.unwrap().biases.len(), 3);
}

#[test]
fn the_bound_is_that_of_lemma_2() {
    let shapes: [&[usize]; 4] = [&[], &[2], &[2, 2], &[3, 2, 2]];
    assert_eq!(shapes.map(pattern_bound), [1, 3, 9 + 3, 63 + 7 + 21]);
}
