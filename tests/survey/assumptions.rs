//! Defended victims on which the searches run out.

use hardlabel::{Attack, Defences, Outcome, Victim, audit_defended, extract};

use crate::common::{meeting, random, settings};

#[test]
#[ignore = "waits for searches to run out"]
fn under_a_clamp_the_walk_copies_a_plane_and_no_attack_claims_too_much() {
    let mut defences = Defences::default();
    defences.clamp = Some(2.0);
    for (shape, seed) in [("2-2-1", 0), ("2-2-1", 1), ("5-2-1", 0)] {
        for attack in [Attack::Paper, Attack::Walk] {
            let victim = meeting(shape, seed);
            let mut oracle = Victim::defended(&victim, defences).unwrap();
            let mut run = extract(&mut oracle, &victim.shape(), &settings(attack, 0)).unwrap();
            defences.temper(&mut run);
            let case = format!("{attack} on {shape}, seed {seed}: {}", run.reason);
            assert_ne!(run.outcome, Outcome::Equivalent, "{case}");
            if run.outcome.is_success() || (attack, shape) == (Attack::Walk, "2-2-1") {
                let audit = audit_defended(&victim, defences, &run.network.unwrap(), 1).unwrap();
                assert!(audit.agreement.share >= 0.9999, "{case}");
            }
        }
    }
}

#[test]
#[ignore = "a survey"]
fn wide_float32_victims_with_a_weak_neuron_are_copied() {
    let mut defences = Defences::default();
    defences.float32 = true;
    // Each has a neuron whose output weight is under 0.01.
    for seed in [0, 26, 60] {
        let victim = random("784-8-1", seed);
        let mut oracle = Victim::defended(&victim, defences).unwrap();
        let run = extract(&mut oracle, &victim.shape(), &settings(Attack::Walk, 0)).unwrap();
        let audit = audit_defended(&victim, defences, &run.network.unwrap(), 1).unwrap();
        assert!(audit.agreement.share >= 0.999, "seed {seed}: {audit:?}");
    }
}
