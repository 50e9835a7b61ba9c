//! The walk on victims of three or more inputs that take long.

use hardlabel::{Attack, Outcome};

use crate::common::{meeting, mnist, random, recovered, settings};

#[test]
#[ignore = "a survey"]
fn every_neuron_is_read_off_the_ridges() {
    for shape in ["300-1", "30-5", "64-8-1", "10-20-1", "200-32-1", "16-8-3", "40-12-6-1"] {
        for seed in 0..3 {
            let (run, _) = recovered(&random(shape, seed), &settings(Attack::Walk, 0));
            assert_eq!(run.outcome, Outcome::Equivalent, "{shape}, seed {seed}: {run}");
        }
    }
}

#[test]
#[ignore = "a survey"]
fn narrow_and_deep_victims_get_their_labels() {
    for shape in ["32-2-1", "32-2-2-1", "8-3-1", "3-6-1", "10-8-6-5-1", "12-6-6-3"] {
        for seed in 0..2 {
            recovered(&random(shape, seed), &settings(Attack::Walk, 0));
        }
    }
}

#[test]
#[ignore = "a survey"]
fn deep_victims_with_neurons_that_seldom_switch_get_their_function() {
    for seed in [2, 4, 8] {
        let (_, report) = recovered(&random("16-12-10-8-1", seed), &settings(Attack::Walk, 0));
        assert!(report.function_error < 1e-8, "seed {seed}: {report:?}");
    }
}

#[test]
#[ignore = "a survey"]
fn a_victim_whose_slices_hide_a_direction_is_walked_whole() {
    for seed in 0..3 {
        let (_, report) = recovered(&meeting("32-16-1", 1), &settings(Attack::Walk, seed));
        assert!(report.function_error < 1e-5, "seed {seed}: {report:?}");
    }
}

#[test]
#[ignore = "waits for the ridges to get stuck"]
fn a_victim_with_a_layer_wider_than_the_one_before_gets_its_labels() {
    recovered(&random("3-4-4-3", 0), &settings(Attack::Walk, 0));
}

#[test]
#[ignore = "takes millions of queries"]
fn the_larger_digit_readers_get_their_labels() {
    for name in ["parity-784-16-8-1", "digits-784-16-10"] {
        let (run, _) = recovered(&mnist(name), &settings(Attack::Walk, 0));
        println!("{name}: {} in {} queries", run.outcome, run.queries);
    }
}
