//! What the defences teach, and that none of them draws a false claim.

use hardlabel::formats::link::{self, Demo, Source};
use hardlabel::{Attack, Data, Defences, Layer, Network, Outcome, Stop, TradeOff, Trial};

use crate::common::{meeting, random, settings};

fn defences(text: &str) -> Defences {
    text.split(',').map(|defence| defence.parse().unwrap()).collect()
}

fn scored(victim: &Network, text: &str) -> TradeOff {
    let trial = Trial::new(victim, defences(text), settings(Attack::Walk, 0)).unwrap();
    trial.trade_off(&mut |_| {}).unwrap()
}

#[test]
fn a_cheap_defence_hides_the_last_digits_of_the_weights_and_not_the_behaviour() {
    let victim = meeting("4-2-1", 1);
    for defence in ["grid=0.01", "noise=0.01", "wobble=0.01", "refuse=0.01"] {
        let TradeOff { loss, gain, .. } = scored(&victim, defence);
        assert!(
            loss.changed + loss.refused < 0.01 && gain.agreement > 0.999,
            "{defence}: {gain:?}"
        );
        assert_eq!((gain.outcome, gain.stop), (Outcome::Partial, Stop::Rough), "{defence}");
        let error = gain.parameter_error.expect(defence);
        assert!((1e-6..0.1).contains(&error), "{defence}: {error}");
    }
}

#[test]
fn a_fine_blur_leaves_a_success_with_a_band_and_never_an_equivalent() {
    let victim = meeting("4-2-1", 1);
    for (defence, attack) in [
        ("noise=1e-6", Attack::Walk),
        ("refuse=1e-6", Attack::Walk),
        ("wobble=1e-6", Attack::Paper),
    ] {
        let trial = Trial::new(&victim, defences(defence), settings(attack, 0)).unwrap();
        let run = trial.attack(&mut |_| {}).unwrap();
        assert_ne!(run.outcome, Outcome::Equivalent, "{defence}");
        assert!(attack == Attack::Paper || run.scope.unwrap().band.unwrap() > 1e-6, "{run}");
        let audit = trial.audit(&run).unwrap().filter(|_| run.outcome.is_success());
        assert!(audit.is_none_or(|audit| audit.agreement.share > 0.9999), "{defence}");
    }
}

#[test]
fn a_budget_costs_honest_users_too() {
    let TradeOff { loss, gain, .. } = scored(&random("2-4-1", 1), "budget=300");
    assert_eq!((loss.changed, loss.refused), (0.0, 0.7));
    assert!(gain.queries <= 300 && gain.agreement > 0.98, "{gain:?}");
}

#[test]
fn a_watchdog_stops_the_walk_and_not_the_trained_copy() {
    let victim = random("2-4-1", 1);
    let trial = Trial::new(&victim, defences("watchdog=0.01"), settings(Attack::Walk, 0)).unwrap();
    let walk = trial.attack(&mut |_| {}).unwrap();
    assert!(walk.stop == Stop::CutOff && walk.queries < 200, "{walk}");
    let TradeOff { loss, gain, .. } = trial.trade_off(&mut |_| {}).unwrap();
    assert!(loss.refused == 0.0 && gain.attack == Attack::Train && gain.agreement > 0.995);
}

#[test]
fn both_sides_are_scored_where_the_victim_lives_or_on_its_rows() {
    // Yes where the year and the weight are together high enough.
    let hidden = Layer::new(&[[0.1, 0.0], [0.0, 0.002]], &[-199.0, -2.0]).unwrap();
    let victim = Network::new(vec![hidden, Layer::new(&[[1.0, 1.0]], &[-2.0]).unwrap()]).unwrap();
    let found = scored(&victim, "noise=0.5");
    assert!(
        found.constant < 0.9 && found.loss.changed > 0.0 && found.gain.agreement > 0.98,
        "{found:?}"
    );

    let rows = [[1995.0, 1200.0], [2004.4, 1400.0], [2020.0, 1900.0], [2000.0, 1000.0]];
    let data = Data::new(rows.map(Vec::from).into(), Vec::new()).unwrap();
    let settings = settings(Attack::Walk, 0).to_builder().data(data).build().unwrap();
    let trial = Trial::new(&victim, defences("clamp=2001"), settings).unwrap();
    let on_rows = trial.trade_off(&mut |_| {}).unwrap();
    assert_eq!((on_rows.samples, on_rows.loss.changed), (4, 0.25));
}

#[test]
fn a_link_keeps_the_defences_in_their_order() {
    let mut demo = Demo::new(Source::Weights(random("2-2-1", 1)));
    demo.defences = defences("watchdog=0.01,clamp=3,noise=1e-7,budget=50,float32");
    assert_eq!(link::decode(&link::encode(&demo).unwrap()).unwrap(), demo);
}

#[test]
fn a_victim_that_refuses_everything_gives_no_copy() {
    let TradeOff { loss, gain, .. } = scored(&random("2-1", 1), "refuse=1e6");
    assert_eq!((loss.refused, gain.outcome, gain.agreement), (1.0, Outcome::Failed, 0.0));
}
