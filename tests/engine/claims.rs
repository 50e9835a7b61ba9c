//! What a run claims, where it says that holds, and why it says it stopped.

use hardlabel::{
    Attack, BlindSpotKind, Cancel, Defence, Defences, Doubt, Extraction, Network, Outcome,
};
use hardlabel::{Region, Settings, SettingsError, Stop, Victim};
use hardlabel::{audit_run, extract, oracle_from_fn};

use crate::common::{audited, meeting, mnist, parse, random, recovered, settings};
use crate::unusual::{KINDS, Kind, honest_run};

fn walk(victim: &Network) -> Extraction {
    audited(victim, &settings(Attack::Walk, 0)).0
}

fn in_range(victim: &Network, attack: Attack, range: &str) -> (Extraction, Settings) {
    let settings =
        Settings::builder().attack(attack).range(range.parse().unwrap()).build().unwrap();
    (extract(&mut Victim::new(victim), &victim.shape(), &settings).unwrap(), settings)
}

#[test]
fn no_unusual_victim_draws_a_false_claim() {
    for kind in KINDS {
        let outcomes = [0, 1, 2].map(|seed| {
            honest_run(kind, seed, Attack::Paper, 50_000);
            honest_run(kind, seed, Attack::Walk, 200_000).outcome
        });
        assert!(outcomes.iter().any(|outcome| outcome.is_success()), "{kind:?}: {outcomes:?}");
    }
}

#[test]
fn the_lift_reaches_a_neuron_that_random_inputs_never_switch_on() {
    for seed in [0, 6] {
        let run = honest_run(Kind::RareNeuron, seed, Attack::Walk, 200_000);
        assert_eq!(run.outcome, Outcome::Equivalent, "{seed}: {run}");
    }
}

#[test]
fn a_success_says_where_it_holds_and_how_fine_it_is() {
    let run = walk(&random("16-8-3", 0));
    assert_eq!((run.scope.unwrap().region, &run.doubts[..]), (Region::Everywhere, &[][..]));
    for part in ["a term that all classes share", "assumes that the victim is a 16-8-3"] {
        assert!(run.to_string().contains(part), "{run}");
    }
    let run = walk(&random("2-4-1", 0));
    let scope = run.scope.unwrap();
    assert_eq!(
        (scope.region, scope.one_in, run.doubts.clone()),
        (Region::NearOrigin, 1600, vec![Doubt::Fitted])
    );
    assert!(
        run.to_string().contains("±1,000,000") && run.to_string().contains("one in 1,600"),
        "{run}"
    );
}

#[test]
fn a_run_that_sees_one_label_is_partial() {
    for victim in ["[[[1,0,0],[0,1,0]], [[1,1,1]]]", "[[[1,2,3,0]], [[-1,-1]]]"] {
        let run = walk(&parse(victim));
        assert_eq!((run.outcome, run.stop, run.scope), (Outcome::Partial, Stop::NoBoundary, None));
        assert!(run.summary.to_string().contains("gave one label"), "{run}");
    }
    let (run, _) = audited(&parse("[[[1,0,0],[0,1,0]], [[1,1,1]]]"), &settings(Attack::Paper, 0));
    assert_eq!((run.outcome, run.stop), (Outcome::Partial, Stop::NoBoundary));
}

#[test]
fn both_sides_of_a_thin_strip_are_traced() {
    let strip = parse("[[[2,1,-1],[-2,-1,1]], [[-1,-1,0.01]]]");
    for seed in 0..6 {
        recovered(&strip, &settings(Attack::Walk, seed));
    }
}

#[test]
fn outputs_that_tie_on_a_region_are_named_at_once() {
    for victim in ["[[[0,1,0],[0,1,0.7]], [[1,-1,0.7]]]", "[[[1,2,3,0],[1,2,3,0.3]], [[1,-1,0.3]]]"]
    {
        let run = walk(&parse(victim));
        assert_eq!((run.outcome, run.stop), (Outcome::Partial, Stop::Tied), "{run}");
        assert!(run.queries < 20_000, "{}", run.queries);
    }
}

#[test]
fn a_budget_is_named_wherever_it_ends_and_leaves_no_copy_worse_than_a_constant() {
    // In the slice, among the ridges, in the lift and in the trace.
    let cases =
        [("40-12-6-1", 1000), ("16-12-10-8-5", 60_000), ("784-8-1", 40_000), ("2-8-3", 1000)];
    for (shape, budget) in cases {
        let settings = Settings::builder().max_queries(budget).build().unwrap();
        let (run, report) = audited(&random(shape, 0), &settings);
        assert_eq!((run.outcome, run.stop), (Outcome::Partial, Stop::Budget), "{run}");
        let agreement = report.unwrap().agreement;
        assert!(agreement.share >= agreement.constant - 0.03, "{shape}: {agreement:?}");
    }
}

#[test]
fn float32_is_noticed_inside_a_clamp() {
    let victim = meeting("2-2-1", 1);
    let defences = Defences::from_iter([Defence::Clamp(3.0), Defence::Float32]);
    for seed in 0..6 {
        let (cancel, mut oracle) =
            (Cancel::new(), Victim::defended(&victim, defences.clone()).unwrap());
        let settings = Settings::builder().seed(seed).cancel(cancel.clone()).build().unwrap();
        // A trace of float32's steps would take far more queries before it came to the fit.
        let mut watch = |progress: hardlabel::Progress| {
            assert!(progress.queries < 20_000);
            if progress.step.key() == "step.fit" {
                cancel.cancel();
            }
        };
        let run =
            hardlabel::extract_with_progress(&mut oracle, &victim.shape(), &settings, &mut watch);
        assert_eq!(run.unwrap().stop, Stop::Cancelled);
    }
}

#[test]
fn both_attacks_work_in_a_range_and_return_a_network_of_the_raw_inputs() {
    // A year and a price.
    let victim = parse("[[[0.1,1e-6,-200.7],[-0.02,8e-6,37.5]], [[1,1.5,-1]]]");
    for attack in [Attack::Paper, Attack::Walk] {
        let (run, settings) = in_range(&victim, attack, "1980:2030,0:800000");
        assert_eq!(run.outcome, Outcome::Equivalent, "{attack}: {run}");
        let report =
            audit_run(&victim, Defences::default(), &run.network.unwrap(), &settings).unwrap();
        assert!(report.agreement.share == 1.0 && report.agreement.constant < 0.9, "{report:?}");
        assert!(
            report.parameter_error.unwrap() < 1e-8 && report.bound.unwrap() < 1e-6,
            "{report:?}"
        );
    }
}

#[test]
fn a_range_of_pixels_costs_no_more_queries() {
    let victim = mnist("0vs1-784-2-1");
    let (run, _) = in_range(&victim, Attack::Walk, "0:1");
    assert_eq!(run.outcome, Outcome::Equivalent, "{run}");
    assert!(run.queries < walk(&victim).queries * 11 / 10);
}

#[test]
fn the_audit_tells_what_the_attack_could_not_know() {
    // Yes right of x = 1, and on a speck round (−300, 40).
    let victim = parse(
        "[[[1,0,300],[-1,0,-300],[0,1,-40],[0,-1,40],[1,0,-1]],
          [[-1,-1,-1,-1,0,0.5],[0,0,0,0,1,0]], [[1,1,-0.01]]]",
    );
    let copy = parse("[[[1,0,-1.01]]]");
    let spots = |victim| {
        audit_run(victim, Defences::default(), &copy, &Settings::default()).unwrap().blind_spots
    };
    let [missed, far] = &spots(&victim)[..] else { panic!("{:?}", spots(&victim)) };
    assert_eq!((missed.kind, far.kind), (BlindSpotKind::MissedRegion, BlindSpotKind::FarNeurons));
    let at = missed.at.as_ref().unwrap();
    assert!((at[0] + 300.0).abs() + (at[1] - 40.0).abs() < 0.5, "{at:?}");
    assert!(far.sentence.to_string().starts_with("4 of the 5 neurons"), "{}", far.sentence);
    assert_eq!(spots(&copy), []);
}

#[test]
fn an_oracle_or_a_range_that_does_not_fit_the_shape_is_an_error() {
    let shape = "3-2-1".parse().unwrap();
    let run = extract(&mut oracle_from_fn(&shape, |_| 7), &shape, &Settings::default());
    assert_eq!(run, Err(SettingsError::Label { label: 7, classes: 2 }));
    let settings = Settings::builder().range("0:1,0:2".parse().unwrap()).build().unwrap();
    let error = extract(&mut oracle_from_fn(&shape, |_| 0), &shape, &settings).unwrap_err();
    assert!(error.to_string().contains("does not fit 3 inputs"), "{error}");
}
