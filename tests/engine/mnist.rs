//! The page's MNIST victims are recovered, and the audit bears out each claim.

use hardlabel::{Attack, Outcome, diagnose};

use crate::common::{mnist, recovered, settings};

#[test]
fn the_pairs_meet_the_conditions_and_fall_to_both_attacks() {
    for pair in ["0vs1", "2vs3", "4vs5", "6vs7", "8vs9"] {
        let victim = mnist(&format!("{pair}-784-2-1"));
        assert_eq!(diagnose(&victim).reasons, [], "{pair}");
        for attack in [Attack::Paper, Attack::Walk] {
            let (run, _) = recovered(&victim, &settings(attack, 0));
            assert_eq!(run.outcome, Outcome::Equivalent, "{pair}, {attack}");
        }
    }
}

#[test]
fn thirty_two_neurons_with_zero_corners_are_equivalent() {
    let victim = mnist("parity-784-32-1");
    assert!(victim.layers()[0].rows().iter().all(|row| row[0] == 0.0 && row[783] == 0.0));
    assert_eq!(recovered(&victim, &settings(Attack::Walk, 0)).0.outcome, Outcome::Equivalent);
}
