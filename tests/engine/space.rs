//! The walk on victims of three or more inputs: wide, deep, many classes, and degenerate.

use hardlabel::{Attack, Extraction, Layer, Network, Outcome, Stop};
use itertools::Itertools;
use nalgebra::DMatrix;

use crate::common::{audited, build, random, recovered, settings, table};

fn walk(victim: &Network, budget: Option<u64>) -> Extraction {
    let settings = settings(Attack::Walk, 0).to_builder();
    let settings = budget.into_iter().fold(settings, |settings, most| settings.max_queries(most));
    audited(victim, &settings.build().unwrap()).0
}

/// A random victim with one layer's rows and biases changed.
fn edited(shape: &str, depth: usize, edit: impl Fn(&mut [Vec<f64>], &mut [f64])) -> Network {
    let mut layers = random(shape, 1).layers().to_vec();
    let (mut rows, mut bias) = (layers[depth].rows(), layers[depth].bias().to_vec());
    edit(&mut rows, &mut bias);
    layers[depth] = Layer::new(&rows, &bias).unwrap();
    Network::new(layers).unwrap()
}

#[test]
fn every_neuron_is_read_off_the_ridges() {
    for shape in ["300-1", "30-5", "64-8-1", "10-20-1", "16-8-3", "40-12-6-1"] {
        let run = walk(&random(shape, 0), None);
        assert_eq!(run.outcome, Outcome::Equivalent, "{shape}: {run}");
    }
}

/// Orthonormal rows, and biases that turn each neuron on for half of all inputs.
fn balanced(shape: &str, seed: u64) -> Network {
    let inputs = random(shape, seed).shape().inputs();
    let samples = random(&format!("{inputs}-2001"), seed).layers()[0].rows();
    let mut values = DMatrix::from_fn(inputs, 2001, |row, column| samples[column][row]);
    values *= (values.len() as f64).sqrt() / values.norm();
    let layer = |drawn: &Layer| {
        let rows = drawn.rows();
        let columns = DMatrix::from_fn(values.nrows(), rows.len(), |i, row| rows[row][i]);
        let weight = columns.qr().q().transpose();
        values = &weight * &values;
        let mut bias = Vec::new();
        for mut row in values.row_iter_mut() {
            let median = *row.iter().sorted_by(|a, b| a.total_cmp(b)).nth(1000).unwrap();
            row.apply(|value| *value = (*value - median).max(0.0));
            bias.push(-median);
        }
        let rows: Vec<Vec<_>> =
            weight.row_iter().map(|row| row.iter().copied().collect()).collect();
        Layer::new(&rows, &bias).unwrap()
    };
    Network::new(random(shape, seed).layers().iter().map(layer).collect()).unwrap()
}

#[test]
fn walks_that_follow_leads_leave_room_for_the_last_neurons_of_the_first_layer() {
    let run = walk(&balanced("24-24-24-24-4", 2), None);
    assert!(run.outcome == Outcome::Equivalent && run.queries < 4_000_000, "{run}");
}

#[test]
fn narrow_and_deep_victims_get_their_labels() {
    for shape in ["32-2-1", "32-2-2-1", "8-3-1", "3-6-1", "12-6-6-3"] {
        recovered(&random(shape, 0), &settings(Attack::Walk, 0));
    }
}

#[test]
fn the_lift_takes_one_bisection_per_weight() {
    let (run, report) = recovered(&random("5000-4-1", 0), &settings(Attack::Walk, 0));
    assert!(run.queries < 56 * 20_000 && report.function_error < 1e-11, "{run:?} {report:?}");
}

#[test]
fn useless_inputs_are_passed_over() {
    let victim =
        edited("400-4-1", 0, |rows, _| rows.iter_mut().for_each(|row| row[..380].fill(0.0)));
    assert!(walk(&victim, None).outcome.is_success());
}

#[test]
fn a_neuron_that_labels_cannot_show_is_reported() {
    let dead = edited("12-5-1", 1, |rows, _| rows[0][2] = 0.0);
    let always_on = edited("12-5-1", 0, |rows, bias| {
        rows[2].iter_mut().for_each(|weight| *weight *= 1e-5);
        bias[2] = 0.1;
    });
    for victim in [dead, always_on] {
        let run = walk(&victim, None);
        assert_eq!(run.outcome, Outcome::SameLabels, "{run}");
        assert!(run.to_string().contains("1 of the 5 neurons of layer 1"), "{run}");
    }
}

#[test]
fn an_output_that_is_zero_on_a_region_gets_its_labels() {
    let victim = edited("8-3-1", 1, |rows, bias| (rows[0], bias[0]) = (vec![-0.7, 0.4, 1.1], 0.0));
    // All its pieces pass through one line, and then the ridges do not force the neurons.
    assert_eq!(walk(&victim, None).outcome, Outcome::SameLabels);
}

#[test]
fn a_first_layer_neuron_that_is_on_along_the_whole_boundary_is_read_from_the_normals() {
    let run = walk(&random("8-4-4-1", 58), None);
    assert!(run.to_string().contains("1 of the 4 neurons of layer 1"), "{run}");
    assert!(run.outcome.is_success() && run.queries < 200_000, "{run:?}");
}

#[test]
fn a_run_that_cannot_finish_keeps_its_layers_and_measures_them() {
    // A smaller budget would go to training whole.
    let victim = random("16-12-10-8-1", 0);
    let run = walk(&victim, Some(260_000));
    assert_eq!(run.outcome, Outcome::Partial, "{run}");
    assert!(run.queries <= 260_000 && run.to_string().contains("were not recovered"), "{run}");
    assert!(run.verification.unwrap().spread >= 400);
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let copy = run.network.unwrap().layers()[0].rows();
    let is_kept = |a: &&Vec<f64>| {
        copy.iter().any(|b| dot(a, b) > (1.0 - 1e-9) * (dot(a, a) * dot(b, b)).sqrt())
    };
    assert!(victim.layers()[0].rows().iter().filter(is_kept).count() >= 10);
}

#[test]
fn a_search_that_is_too_large_is_refused_without_a_query() {
    let run = walk(&random("8-200-200-1", 0), None);
    assert_eq!((run.outcome, run.stop, run.queries), (Outcome::Failed, Stop::TooLarge, 0));
    assert!(run.to_string().contains("too large to finish"), "{run}");
}

#[test]
fn a_neuron_that_two_classes_weigh_alike_is_still_read() {
    // Most weights are pruned away, so each neuron crosses one boundary without a bend.
    let mut table = table(&random("10-12-3", 0));
    for (neuron, row) in table[0].iter_mut().enumerate() {
        (0..10).filter(|input| (input + neuron) % 4 > 0).for_each(|input| row[input] = 0.0);
    }
    table[1].iter_mut().enumerate().for_each(|(class, row)| {
        (0..12).filter(|neuron| neuron % 3 != class).for_each(|neuron| row[neuron] = 0.0)
    });
    let run = walk(&build(&table), None);
    assert_eq!(run.outcome, Outcome::Equivalent, "{run}");
}

#[test]
fn a_rare_label_is_walked_from_where_it_was_met() {
    let mut rows = table(&random("12-6-3", 3));
    *rows[1][0].last_mut().unwrap() += 12.0;
    let victim = build(&rows);
    let (run, _) = recovered(&victim, &settings(Attack::Walk, 0));
    // Random inputs alone take 120,000 to show enough of the other two labels.
    assert!(run.queries < 60_000, "{run}");
    assert_eq!(run.network.unwrap().shape(), victim.shape());
}
