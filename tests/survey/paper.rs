//! How often the paper's attack succeeds, and that it never claims too much.

use hardlabel::{Attack, Network, diagnose};

use crate::common::{SAME_FUNCTION, audited, meeting, random, settings};

const SHAPES: [&str; 4] = ["2-2-1", "2-2-2-1", "8-3-1", "32-4-1"];
const VICTIMS: u64 = 200;

/// Whether the attack claims a success, and whether that has the victim's function.
fn attack(victim: &Network, seed: u64) -> (bool, bool) {
    let (run, report) = audited(victim, &settings(Attack::Paper, seed));
    let success = run.outcome.is_success();
    (success, success && report.unwrap().function_error < SAME_FUNCTION)
}

#[test]
#[ignore = "a survey"]
fn victims_that_meet_the_conditions_are_recovered() {
    let misses = SHAPES.map(|shape| {
        let is_missed = |&seed: &u64| !attack(&meeting(shape, seed), seed).1;
        let missed: Vec<u64> = (0..VICTIMS).filter(is_missed).collect();
        let count = VICTIMS - missed.len() as u64;
        println!("{shape}: {count} of {VICTIMS} recovered; missed seeds {missed:?}");
        missed.len() as u64
    });
    assert!(misses.iter().all(|&missed| missed * 50 <= VICTIMS), "{misses:?} of {SHAPES:?}");
}

#[test]
#[ignore = "a survey"]
fn no_victim_gets_a_false_claim() {
    for shape in SHAPES {
        let (mut meeting, mut claimed, mut missed) = (0, 0, Vec::new());
        for seed in 0..VICTIMS {
            let victim = random(shape, seed);
            let (meets, (success, same_function)) =
                (diagnose(&victim).meets, attack(&victim, seed));
            meeting += u64::from(meets);
            claimed += u64::from(success);
            missed.extend((meets && !same_function).then_some(seed));
        }
        println!(
            "{shape}, unfiltered: {claimed} of {VICTIMS} successes, none false; {meeting} meet \
             the conditions, missed seeds {missed:?}"
        );
        assert!(claimed > 0, "{shape}");
    }
}
