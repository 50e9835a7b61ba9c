//! No false claim on many victims from outside the usual recipe.

use hardlabel::{Attack, Settings, Stop};

use crate::common::{audited, random};
use crate::unusual::{KINDS, honest_run};

#[test]
#[ignore = "a survey"]
fn no_unusual_victim_draws_a_false_claim() {
    for kind in KINDS {
        for attack in [Attack::Paper, Attack::Walk] {
            let runs = (0..30).map(|seed| honest_run(kind, seed, attack, 1_500_000));
            let successes = runs.filter(|run| run.outcome.is_success()).count();
            println!("{attack} on {kind:?}: {successes} of 30 succeed");
            assert!(attack == Attack::Paper || successes > 0);
        }
    }
}

#[test]
#[ignore = "waits for the ridges to get stuck"]
fn a_budget_that_ends_in_the_stand_in_is_named() {
    let victim = random("3-4-4-1", 0);
    let (whole, _) = audited(&victim, &Settings::default());
    assert!(whole.outcome.is_success(), "{whole}");
    let settings = Settings::builder().max_queries(whole.queries - 1000).build().unwrap();
    assert_eq!(audited(&victim, &settings).0.stop, Stop::Budget);
}
