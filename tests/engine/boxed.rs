//! An oracle that documents a box is asked only inside it, and recovered there.

use hardlabel::{
    Attack, Defence, Defences, Extraction, InputRange, Label, Network, Oracle, Outcome,
};
use hardlabel::{Query, RangeError, Region, Settings, SettingsError, Victim, extract};

use crate::common::{meeting, random};

/// A service that fails on any input outside its box.
struct Service<'a> {
    network: &'a Network,
    domain: InputRange,
    queries: u64,
}

fn interval(range: &InputRange, axis: usize) -> [f64; 2] {
    range.intervals()[axis % range.intervals().len()]
}

impl Oracle for Service<'_> {
    fn label(&mut self, query: Query<'_>) -> Label {
        let mut input = vec![0.0; self.network.shape().inputs()];
        query.entries().for_each(|(axis, value)| input[axis] = value);
        for (axis, value) in input.iter().enumerate() {
            let [low, high] = interval(&self.domain, axis);
            assert!((low..=high).contains(value), "input {axis} is {value}");
        }
        self.queries += 1;
        self.network.label(&input)
    }

    fn domain(&self) -> Option<InputRange> {
        Some(self.domain.clone())
    }
}

fn run(network: &Network, domain: &str, settings: &Settings) -> Extraction {
    let mut service = Service { network, domain: domain.parse().unwrap(), queries: 0 };
    let run = extract(&mut service, &network.shape(), settings).unwrap();
    assert_eq!(run.queries, service.queries);
    run
}

/// The share of 4,000 evenly spread inputs of `range` on which the run's copy is right.
fn agreement(victim: &Network, run: &Extraction, range: &str) -> f64 {
    let (range, copy) = (range.parse().unwrap(), run.network.as_ref().expect("a copy"));
    let agrees = |index: &u32| {
        let value = |axis: usize| {
            let [low, high] = interval(&range, axis);
            low + (high - low) * (f64::from(*index) * (2.3 + axis as f64).sqrt()).fract()
        };
        let input: Vec<_> = (0..victim.shape().inputs()).map(value).collect();
        victim.label(&input) == copy.label(&input)
    };
    (1..=4000).filter(agrees).count() as f64 / 4000.0
}

#[test]
fn the_walk_recovers_a_victim_from_inside_its_box() {
    for (shape, seed, domain) in [
        ("1-3-1", 1, "-3:3"),
        ("2-4-1", 0, "-3:3"),
        ("2-4-3", 1, "-1:4,-2:0.5"),
        ("5-2-1", 0, "-2:2"),
        ("8-4-1", 1, "-1:1"),
        ("16-8-3", 0, "-3:3"),
        ("10-6-5-3", 1, "-3:3"),
        ("8-6-3", 0, "0.5:9"),
        ("150-5-3", 0, "-3:3"),
    ] {
        let victim = random(shape, seed);
        let run = run(&victim, domain, &Settings::default());
        let case = format!("{shape} in {domain}: {run}");
        assert_eq!(run.scope.expect(&case).region, Region::Box, "{case}");
        assert_eq!(agreement(&victim, &run, domain), 1.0, "{case}");
    }
}

#[test]
fn no_attack_leaves_the_box_or_claims_too_much() {
    for (shape, seed) in [("2-1", 0), ("2-2-1", 0), ("2-2-1", 1), ("5-2-1", 0), ("40-2-1", 0)] {
        for attack in [Attack::Paper, Attack::Walk, Attack::Train] {
            for domain in ["-1:1", "-5:5", "-1e4:1e4"] {
                let (victim, settings) = (meeting(shape, seed), Settings::builder().attack(attack));
                let budget = if attack == Attack::Train { 2000 } else { 200_000 };
                let run = run(&victim, domain, &settings.max_queries(budget).build().unwrap());
                let case = format!("{attack} on {shape} in {domain}: {run}");
                let Some(scope) = run.scope else { continue };
                let claimed = if scope.region == Region::Box { domain } else { "-11:11" };
                assert_eq!(agreement(&victim, &run, claimed), 1.0, "{case}");
                let audit = hardlabel::audit(&victim, run.network.as_ref().unwrap(), 0);
                assert!(
                    run.outcome != Outcome::Equivalent || audit.function_error < 1e-6,
                    "{case}"
                );
            }
        }
    }
}

#[test]
fn the_walls_of_a_clamp_do_not_pass_for_neurons() {
    // One straight piece crosses the box, and with its two bends looks like a whole 2-2-1 network.
    let (victim, defences) = (random("2-2-1", 1), Defences::default().with(Defence::Clamp(1.0)));
    for attack in [Attack::Paper, Attack::Walk] {
        let settings = Settings::builder().attack(attack).build().unwrap();
        let mut oracle = Victim::defended(&victim, defences.clone()).unwrap();
        let run = extract(&mut oracle, &victim.shape(), &settings).unwrap();
        let outcome = if attack == Attack::Walk { Outcome::SameLabels } else { Outcome::Failed };
        assert_eq!(run.outcome, outcome, "{run}");
    }
}

#[test]
fn a_range_counts_as_far_as_it_lies_in_the_box() {
    let in_range = |range: &str| Settings::builder().range(range.parse().unwrap()).build().unwrap();
    for (shape, seed) in [("2-4-3", 1), ("8-6-3", 0)] {
        let victim = random(shape, seed);
        let run = run(&victim, "-3:3", &in_range("-2:10"));
        assert!(run.outcome.is_success(), "{shape}: {run}");
        assert_eq!(agreement(&victim, &run, "-2:3"), 1.0, "{shape}");
    }
    let network = &random("2-1", 0);
    let mut service = Service { network, domain: "-3:3".parse().unwrap(), queries: 0 };
    let refusal = extract(&mut service, &network.shape(), &in_range("4:5"));
    assert_eq!(refusal, Err(SettingsError::Range(RangeError::Outside)));
}

#[test]
fn more_queries_give_no_clearly_worse_copy() {
    let (victim, mut best) = (random("30-8-3", 0), 0.0f64);
    for budget in [1000, 5000, 20_000, 40_000, 200_000] {
        let settings = Settings::builder().max_queries(budget).patience(1).build().unwrap();
        let share = agreement(&victim, &run(&victim, "-3:3", &settings), "-3:3");
        assert!(share > best - 0.02, "{budget} queries: {share}, after {best}");
        best = best.max(share);
    }
    assert_eq!(best, 1.0);
}
