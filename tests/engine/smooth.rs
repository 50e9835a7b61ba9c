//! Fit and thin, on victims whose boundary is a curve.

use hardlabel::{Activation, Attack, Doubt, Network, Outcome, Settings, Shape, Stop};

use crate::common::{audited, build, parse, recovered, settings, table};

fn smooth(shape: &str, activation: Activation, seed: u64) -> Network {
    Network::random(&shape.parse::<Shape>().unwrap().with_activation(activation), seed)
}

#[test]
fn each_curve_is_copied_in_the_victims_shape_and_never_called_equivalent() {
    let curves = Activation::ALL.into_iter().filter(|activation| activation.is_smooth());
    for (activation, shape) in curves.zip(["2-4-1", "5-3-3", "4-3-1", "3-3-2-1"]) {
        let victim = smooth(shape, activation, 1);
        let (run, _) = recovered(&victim, &Settings::default());
        assert_eq!(run.outcome, Outcome::SameLabels, "{activation}");
        assert_eq!(run.network.unwrap().shape(), victim.shape());
    }
}

/// A tanh victim whose neurons are thirty times as steep as usual.
fn steep(shape: &str, seed: u64) -> Network {
    let mut table = table(&smooth(shape, Activation::Tanh, seed));
    for row in &mut table[0] {
        row.iter_mut().rev().skip(1).for_each(|weight| *weight *= 30.0);
    }
    build(&table).with_activation(Activation::Tanh, None).unwrap()
}

#[test]
fn a_sharp_curve_is_not_taken_for_rounding() {
    let (run, _) = recovered(&steep("6-3-1", 1), &settings(Attack::Walk, 1));
    assert_eq!(run.scope.unwrap().band, None, "{run}");
}

#[test]
fn a_run_without_a_budget_has_queries_for_every_fresh_start() {
    let (run, _) = audited(&steep("2-3-1", 2), &settings(Attack::Walk, 1));
    // Past these, a twentieth of the run's queries is more than a start gets.
    assert!(run.queries > 26_000 && run.stop != Stop::Budget, "{run}");
}

#[test]
fn a_hidden_shape_is_thinned_below_its_guess_or_grows_past_it() {
    for shape in ["4-2-1", "6-6-1"] {
        let victim = smooth(shape, Activation::Tanh, 1);
        let (run, _) = recovered(&victim, &Settings::builder().hide_shape(true).build().unwrap());
        assert!(run.doubts.contains(&Doubt::FoundShape), "{run}");
        assert_eq!(run.network.unwrap().shape(), victim.shape());
    }
}

#[test]
fn a_budget_that_is_too_small_for_the_test_leaves_a_good_partial_copy() {
    let victim = smooth("2-4-1", Activation::Tanh, 1);
    for (queries, least) in [(500, 0.95), (12_000, 0.999)] {
        let settings = settings(Attack::Walk, 0).to_builder().max_queries(queries).build().unwrap();
        let (run, report) = audited(&victim, &settings);
        assert_eq!((run.outcome, run.stop), (Outcome::Partial, Stop::Budget), "{queries}");
        assert!(run.queries <= queries && report.unwrap().agreement.share > least, "{run}");
    }
}

#[test]
fn a_coarse_precision_earns_no_claim() {
    let settings = Settings::builder().precision(1e-5).build().unwrap();
    let (run, report) = audited(&smooth("3-3-1", Activation::Silu, 1), &settings);
    assert_eq!((run.outcome, run.stop), (Outcome::Partial, Stop::Rough));
    assert!(report.unwrap().agreement.share > 0.999);
}

#[test]
fn one_label_ends_the_run_without_any_training() {
    let victim = parse("[[[1, 0, 0], [0, 1, 0]], [[1, 1, 50]]]");
    let victim = victim.with_activation(Activation::Tanh, None).unwrap();
    let (run, _) = audited(&victim, &Settings::default());
    assert_eq!((run.stop, &run.doubts[..]), (Stop::NoBoundary, &[Doubt::Constant][..]));
    assert_eq!(run.network.unwrap().shape(), victim.shape());
}
