//! The paper's attack, on a few victims of each kind.

use hardlabel::Attack;

use crate::common::{SAME_FUNCTION, audited, meeting, random, recovered, settings};

const SHAPES: [&str; 4] = ["2-2-1", "2-2-2-1", "8-3-1", "32-4-1"];

#[test]
fn victims_that_meet_the_conditions_are_recovered() {
    let cases = SHAPES.into_iter().flat_map(|shape| (0..3).map(move |seed| (shape, seed)));
    for (shape, seed) in cases.chain([("2-2-2-2-1", 0)]) {
        let (_, report) = recovered(&meeting(shape, seed), &settings(Attack::Paper, seed));
        assert!(report.function_error < SAME_FUNCTION, "{shape}, seed {seed}: {report:?}");
    }
}

#[test]
fn unfiltered_victims_get_some_successes_and_no_false_claim() {
    let mut successes = 0;
    for shape in SHAPES {
        for seed in 0..5 {
            let (run, _) = audited(&random(shape, seed), &settings(Attack::Paper, seed));
            successes += usize::from(run.outcome.is_success());
        }
    }
    assert!(successes >= 2, "{successes}");
}
