//! Defended victims that are too large for a quick test.

use hardlabel::{Attack, Defence, Defences, Victim, audit_run, extract};

use crate::common::{random, settings};

#[test]
#[ignore = "a survey"]
fn wide_victims_are_recovered_inside_a_clamp() {
    let defences = Defences::default().with(Defence::Clamp(3.0));
    for (shape, seed) in [("784-8-1", 1), ("784-8-3", 0), ("200-12-8-3", 0)] {
        let victim = random(shape, seed);
        let mut oracle = Victim::defended(&victim, defences.clone()).unwrap();
        let run = extract(&mut oracle, &victim.shape(), &settings(Attack::Walk, 0)).unwrap();
        assert!(run.outcome.is_success(), "{shape}: {run}");
        let audit =
            audit_run(&victim, defences.clone(), &run.network.unwrap(), &settings(Attack::Walk, 1))
                .unwrap();
        assert!(audit.inside_box.unwrap().share >= 0.9999, "{shape}: {audit:?}");
    }
}

#[test]
#[ignore = "a survey"]
fn wide_float32_victims_with_a_weak_neuron_are_copied() {
    let defences = Defences::default().with(Defence::Float32);
    // Each has a neuron whose output weight is under 0.01.
    for seed in [0, 26, 60] {
        let victim = random("784-8-1", seed);
        let mut oracle = Victim::defended(&victim, defences.clone()).unwrap();
        let run = extract(&mut oracle, &victim.shape(), &settings(Attack::Walk, 0)).unwrap();
        let audit =
            audit_run(&victim, defences.clone(), &run.network.unwrap(), &settings(Attack::Walk, 1))
                .unwrap();
        assert!(audit.agreement.share >= 0.999, "seed {seed}: {audit:?}");
    }
}
