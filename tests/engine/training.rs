//! A run that cannot be exact still ends with a good copy, and the baseline is a fair one.

use hardlabel::likely_queries;
use hardlabel::{Attack, Cancel, Defences, Doubt, Extraction, Network, Outcome, Settings, Stop};
use hardlabel::{Victim, audit_run, extract, extract_with_progress};

use crate::common::{parse, random, settings};

/// A run that must end with a trained copy, and the share of inputs on which that is wrong.
fn trained(victim: &Network, settings: &Settings) -> (Extraction, f64) {
    let run = extract(&mut Victim::new(victim), &victim.shape(), settings).unwrap();
    assert!(run.outcome == Outcome::Partial && run.doubts.contains(&Doubt::Trained), "{run:?}");
    assert!(run.queries <= settings.max_queries().unwrap_or(u64::MAX));
    let report = audit_run(victim, Defences::default(), run.network.as_ref().unwrap(), settings);
    (run, 1.0 - report.unwrap().agreement.share)
}

fn within(attack: Attack, budget: u64) -> Settings {
    settings(attack, 0).to_builder().max_queries(budget).build().unwrap()
}

#[test]
fn a_small_budget_gives_a_good_copy_and_chosen_queries_beat_random_ones() {
    for (shape, budget, most) in
        [("2-4-1", 300, 0.02), ("2-4-3", 1000, 0.01), ("8-4-1", 2000, 0.02)]
    {
        let victim = random(shape, 1);
        let [(run, walk), (baseline, train)] =
            [Attack::Walk, Attack::Train].map(|attack| trained(&victim, &within(attack, budget)));
        assert_eq!([run.stop, baseline.stop], [Stop::Budget; 2]);
        assert!(walk < most && walk < train && train < 5.0 * most, "{shape}: {walk} and {train}");
    }
}

#[test]
fn a_budget_just_short_of_the_ridges_goes_to_training_whole() {
    let victim = random("30-8-1", 0);
    let [walk, train] = [Attack::Walk, Attack::Train].map(|attack| {
        let settings = within(attack, 9000).to_builder().patience(1).build().unwrap();
        trained(&victim, &settings).1
    });
    assert!(walk < train, "{walk} and {train}");
}

#[test]
fn the_estimate_is_within_a_factor_of_three_of_the_median_or_absent() {
    for shape in ["2-2-1", "2-6-1", "100-4", "3-6-1", "80-3-1", "10-20-1", "16-8-3"] {
        let mut costs = [0, 1, 2].map(|seed| {
            let victim = random(shape, seed);
            let run =
                extract(&mut Victim::new(&victim), &victim.shape(), &settings(Attack::Walk, 0));
            run.unwrap().queries
        });
        costs.sort();
        let estimate = likely_queries(&shape.parse().unwrap()).unwrap();
        assert!((estimate / 3..3 * estimate).contains(&costs[1]), "{shape}: {estimate}, {costs:?}");
    }
    assert_eq!(likely_queries(&"8-4-4-1".parse().unwrap()), None);
}

#[test]
fn training_builds_on_the_neurons_of_a_wide_victims_slice() {
    let victim = random("100-8-6-6-3", 0);
    let (run, wrong) = trained(&victim, &within(Attack::Walk, 300_000));
    assert!(wrong < 0.01, "{wrong}: {run}");
    // Its first layer starts with the victim's own neurons.
    let [found, own] = [&run.network.unwrap(), &victim].map(|network| network.layers()[0].rows());
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    for row in &own {
        let cosine =
            |other: &Vec<f64>| dot(row, other) / (dot(row, row) * dot(other, other)).sqrt();
        assert!(found.iter().any(|other| cosine(other) > 1.0 - 1e-9));
    }
}

#[test]
fn a_budget_too_small_for_the_lift_gives_each_weight_a_few_bits() {
    for (shape, budget) in [("400-3-1", 30_000), ("400-12-1", 130_000)] {
        let (victim, settings) = (random(shape, 1), within(Attack::Walk, budget));
        let run = extract(&mut Victim::new(&victim), &victim.shape(), &settings).unwrap();
        assert!(run.stop == Stop::Budget && run.doubts.contains(&Doubt::RoughLift), "{run}");
        assert!(hardlabel::audit(&victim, &run.network.unwrap(), 0).agreement.share > 0.995);
    }
}

#[test]
fn training_works_in_a_range() {
    // A year and a price.
    let victim = parse("[[[0.1,1e-6,-200.7],[-0.02,8e-6,37.5]], [[1,1.5,-1]]]");
    let wide = random("80-3-1", 0);
    for (victim, range, budget) in [(victim, "1980:2030,0:800000", 400), (wide, "-1:2", 10_000)] {
        let settings = within(Attack::Walk, budget)
            .to_builder()
            .range(range.parse().unwrap())
            .build()
            .unwrap();
        let (run, wrong) = trained(&victim, &settings);
        assert!(wrong < 0.05, "{range}: {wrong}: {run}");
    }
}

#[test]
fn a_walk_that_finds_no_signs_ends_by_itself_with_a_trained_copy() {
    let (run, wrong) = trained(&random("3-34-4-1", 0), &settings(Attack::Walk, 0));
    assert!(run.stop == Stop::Stuck && wrong < 0.005, "{wrong}: {run}");
}

#[test]
fn a_cancelled_run_keeps_the_copy_of_its_last_round() {
    let (victim, cancel) = (random("2-4-1", 1), Cancel::new());
    let settings =
        Settings::builder().attack(Attack::Train).cancel(cancel.clone()).build().unwrap();
    let mut watch = |progress: hardlabel::Progress| {
        if progress.queries > 1000 {
            cancel.cancel();
        }
    };
    let run =
        extract_with_progress(&mut Victim::new(&victim), &victim.shape(), &settings, &mut watch);
    let run = run.unwrap();
    assert_eq!((run.outcome, run.stop), (Outcome::Partial, Stop::Cancelled));
    assert!(hardlabel::audit(&victim, &run.network.unwrap(), 0).agreement.share > 0.95);
}

#[test]
fn the_baseline_names_a_victim_without_a_boundary_or_past_its_limits() {
    for (victim, stop) in
        [(parse("[[[0,0,1]]]"), Stop::NoBoundary), (random("5000-2-1", 0), Stop::TooLarge)]
    {
        let run = extract(&mut Victim::new(&victim), &victim.shape(), &settings(Attack::Train, 0));
        assert_eq!(run.unwrap().stop, stop);
    }
}
