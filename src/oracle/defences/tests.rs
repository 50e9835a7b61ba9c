//! What each defence does, to a victim that says yes where 3x + 4y > 0.

use super::{Defence, Defences, DefencesError};
use crate::network::{Label, Network};
use crate::oracle::victim::Victim;
use crate::oracle::{CUT_OFF, Query, REFUSED};

/// The answers at these distances from the boundary, each this far along it.
fn answers(defences: &str, places: impl IntoIterator<Item = (f64, f64)>) -> Vec<Label> {
    let victim = Network::from_rows(&[&[[3.0, 4.0, 0.0]]]).unwrap();
    let defences = defences.split(',').map(|defence| defence.parse().unwrap()).collect();
    let mut oracle = Victim::defended(&victim, defences).unwrap();
    let input = |(off, along): (f64, f64)| [0.6 * off - 0.8 * along, 0.8 * off + 0.6 * along];
    places.into_iter().map(|place| oracle.label(Query::new(&[0, 1], &input(place)))).collect()
}

fn along(off: f64) -> impl Iterator<Item = (f64, f64)> {
    (0..400).map(move |step| (off, f64::from(step) * 0.037))
}

fn yeses(answers: Vec<Label>) -> usize {
    answers.iter().filter(|&&label| label == 1).count()
}

#[test]
fn a_grid_answers_for_the_nearest_grid_point() {
    assert_eq!(answers("grid=1", [(0.5, 0.0), (0.7, 0.0), (-0.7, 0.0)]), [0, 1, 0]);
}

#[test]
fn noise_is_a_fair_coin_within_its_width_and_the_same_in_every_run() {
    let count = |off| yeses(answers("noise=0.1", [(off, 1.0); 400]));
    assert_eq!([count(-0.101), count(0.101)], [0, 400]);
    assert!([-0.099, 0.01, 0.099].iter().all(|&off| (160..240).contains(&count(off))));
    assert_eq!(answers("noise=0.1", along(0.0)), answers("noise=0.1", along(0.0)));
}

#[test]
fn a_wobble_moves_the_boundary_both_ways_and_always_alike() {
    let count = |off| yeses(answers("wobble=0.1", along(off)));
    assert_eq!([count(-0.101), count(0.101)], [0, 400]);
    assert!(count(-0.02) > 0 && count(0.02) < 400);
    let twice = answers("wobble=0.1", along(0.0).chain(along(0.0)));
    assert_eq!(twice[..400], twice[400..]);
}

#[test]
fn refusing_draws_two_more_boundaries() {
    let places = [-0.1001, -0.0999, 0.0999, 0.1001].map(|off| (off, 2.0));
    assert_eq!(answers("refuse=0.1", places), [0, REFUSED, REFUSED, 1]);
}

#[test]
fn a_budget_ends_the_service() {
    assert_eq!(answers("budget=2", [(1.0, 0.0); 4]), [1, 1, CUT_OFF, CUT_OFF]);
}

#[test]
fn a_watchdog_stops_a_bisection_for_good_and_lets_spread_questions_pass() {
    assert_eq!(yeses(answers("watchdog=0.03", along(1.0))), 400);
    let closing_in = (0..40).map(|step| (0.5f64.powi(step), 0.0));
    let answers = answers("watchdog=0.03", closing_in.chain([(9.0, 9.0)]));
    // The gap is under 0.03 from the seventh question on, and it takes sixteen such.
    assert_eq!((yeses(answers.clone()), answers[40]), (22, CUT_OFF));
}

#[test]
fn defences_act_in_their_order() {
    // The grid moves this input onto the boundary, where it is refused only if the grid comes first.
    assert_eq!(answers("grid=1,refuse=0.1", [(0.5, 0.0)]), [REFUSED]);
    assert_eq!(answers("refuse=0.1,grid=1", [(0.5, 0.0)]), [0]);
    let text = r#"{"refuse":0.1,"clamp":2.0,"grid":1.0,"float32":true}"#;
    assert_eq!(
        serde_json::to_string(&serde_json::from_str::<Defences>(text).unwrap()).unwrap(),
        text
    );
}

#[test]
fn a_bad_value_is_told_its_limits() {
    for (text, cause) in [
        ("noise=0", "between 1e-12 and 1000000, and 0 does not"),
        ("grid=NaN", "NaN does not"),
        ("budget=-5", "-5 does not"),
        ("budget=1.5", "whole number"),
        ("noise", "like noise=0.1"),
        ("noise=0,1", "like noise=0.1"),
        ("fog=1", "no defence called \"fog\""),
    ] {
        let error = text.parse::<Defence>().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(" Noise = 1e-2".parse(), Ok(Defence::Noise(0.01)));
}

#[test]
fn a_sweep_rises_by_one_factor() {
    assert_eq!(
        Defence::sweep("grid", [0.01, 1.0], 3),
        Ok([0.01, 0.1, 1.0].map(Defence::Grid).into())
    );
    assert_eq!(Defence::sweep("budget", [1.0, 2.0], 8), Ok([1, 2].map(Defence::Budget).into()));
    assert_eq!(Defence::sweep("grid", [1.0, 0.1], 3), Err(DefencesError::Sweep));
}

#[test]
fn a_region_that_is_thinner_than_the_width_is_guarded_too() {
    // Yes from 0.99 to 1.01.
    let victim =
        Network::from_rows(&[&[&[1.0, -1.0][..], &[-1.0, 1.0]], &[&[-1.0, -1.0, 0.01]]]).unwrap();
    let mut oracle =
        Victim::defended(&victim, Defences::from_iter([Defence::Refuse(0.5)])).unwrap();
    assert_eq!([0.4, 0.6].map(|x| oracle.label(Query::new(&[0], &[x]))), [0, REFUSED]);
}
