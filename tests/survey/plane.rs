//! How often the walk fits a victim of two inputs in its own shape.

use hardlabel::{Attack, Settings};

use crate::common::{is_fitted, random, recovered, settings};

/// Whether at least `least` of `count` random victims get a network of their own shape, in few queries.
fn fits(shape: &str, count: u64, least: usize, patience: u32) -> bool {
    let mut queries = Vec::new();
    let fitted = (0..count).filter(|&seed| {
        let (victim, mut settings) = (random(shape, seed), settings(Attack::Walk, seed));
        settings = settings.to_builder().patience(patience).build().unwrap();
        let (run, _) = recovered(&victim, &settings);
        queries.push(run.queries);
        run.network.unwrap().shape() == victim.shape()
    });
    let fitted = fitted.count();
    queries.sort();
    let median = queries[queries.len() / 2];
    println!("{shape}: {fitted} of {count} fitted, in a median of {median} queries");
    fitted >= least && median < 11_585
}

#[test]
#[ignore = "a survey"]
fn small_shapes_are_fitted() {
    let rows = [
        ("2-3-1", 30, 30),
        ("2-4-1", 30, 30),
        ("2-8-1", 20, 19),
        ("2-2-2-1", 20, 19),
        ("2-4-3", 6, 5),
    ];
    let short: Vec<_> =
        rows.iter().filter(|(shape, count, least)| !fits(shape, *count, *least, 1)).collect();
    assert!(short.is_empty(), "{short:?}");
}

#[test]
#[ignore = "one search fits it about half the time"]
fn an_ill_conditioned_boundary_of_eight_neurons_is_fitted() {
    assert!(is_fitted(&random("2-8-1", 35), &Settings::default()));
}

#[test]
#[ignore = "a survey, in which each miss takes half a minute"]
fn two_layers_of_four_are_mostly_fitted() {
    assert!(fits("2-4-4-1", 40, 30, Settings::default().patience()));
}

#[test]
#[ignore = "waits for searches to run out"]
fn more_patience_never_changes_a_run_that_less_had_fitted() {
    let mut fitted = 0;
    for seed in 8..14 {
        let (victim, hasty) = (random("2-4-4-1", seed), settings(Attack::Walk, seed));
        let patient = hasty.clone().to_builder().patience(2).build().unwrap();
        if is_fitted(&victim, &hasty) {
            assert_eq!(recovered(&victim, &hasty).0, recovered(&victim, &patient).0);
            fitted += 1;
        }
    }
    assert!(fitted > 0);
}
