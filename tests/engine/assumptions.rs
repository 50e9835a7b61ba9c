//! Both attacks end honestly on victims that break the paper's assumptions.

use hardlabel::formats::link::{self, Demo, LinkError, Source};
use hardlabel::{Activation, Aspect, Shape, credit_defences, oracle_from_fn};
use hardlabel::{Attack, Audit, Defences, DefencesError, Extraction, Network, Oracle, Outcome};
use hardlabel::{
    Defence, Query, Settings, Trial, Victim, audit_run, extract, random_meeting_conditions,
};

const ATTACKS: [Attack; 2] = [Attack::Paper, Attack::Walk];

fn defences(float32: bool, clamp: Option<f64>) -> Defences {
    clamp.map(Defence::Clamp).into_iter().chain(float32.then_some(Defence::Float32)).collect()
}

/// The label of x₁ + w·x₂ + b.
fn line(w: f64, b: f64) -> Network {
    serde_json::from_str(&format!(r#"{{"layers": [{{"weight": [[1, {w:e}]], "bias": [{b:e}]}}]}}"#))
        .unwrap()
}

fn audited(victim: &Network, defences: Defences, copy: &Network, seed: u64) -> Audit {
    audit_run(victim, defences, copy, &Settings::builder().seed(seed).build().unwrap()).unwrap()
}

/// A run that is checked to claim no more than the real oracle bears out.
fn honest_run(
    victim: &Network,
    defences: Defences,
    attack: Attack,
    budget: Option<u64>,
) -> (Extraction, Option<Audit>) {
    let settings = Settings::builder().attack(attack).patience(1);
    let settings = budget.into_iter().fold(settings, |settings, most| settings.max_queries(most));
    let run = Trial::new(victim, defences.clone(), settings.build().unwrap())
        .unwrap()
        .attack(&mut |_| {})
        .unwrap();
    let audit = run.network.as_ref().map(|found| audited(victim, defences.clone(), found, 1));
    let case = format!("{attack} on {} with {defences:?}: {}", victim.shape(), run);
    assert!(run.queries <= budget.unwrap_or(u64::MAX), "{case}");
    assert_eq!(run.outcome == Outcome::Failed, audit.is_none(), "{case}");
    if let Some(audit) = audit.as_ref().filter(|_| run.outcome.is_success()) {
        assert!(audit.agreement.share >= 0.9999, "{case} {:?}", audit.agreement);
        assert!(run.outcome != Outcome::Equivalent || audit.function_error < 1e-4, "{case}");
    }
    (run, audit)
}

/// Each attack with each of a few victims that it recovers when they have no defences.
fn cases() -> impl Iterator<Item = (Network, Attack)> {
    [("2-1", 0), ("2-2-1", 0), ("2-2-1", 1), ("5-2-1", 0)].into_iter().flat_map(|(shape, seed)| {
        let victim = random_meeting_conditions(&shape.parse().unwrap(), seed).unwrap();
        ATTACKS.map(|attack| (victim.clone(), attack))
    })
}

#[test]
fn float32_rounds_inputs_weights_and_sums_and_a_clamp_moves_inputs() {
    let tiny = 1e-9;
    for (network, defences, input) in [
        (line(0.0, -1.0), defences(true, None), [1.0 + tiny, 0.0]),
        (line(1.0 + tiny, -1.0), defences(true, None), [0.0, 1.0]),
        (line(-1.0, tiny), defences(true, None), [1.0, 1.0]),
        (line(0.0, -3.0), defences(false, Some(2.0)), [5.0, 0.0]),
        (line(-1.0, -3.0), defences(true, Some(2.0)), [0.0, -5.0]),
    ] {
        let mut oracle = Victim::defended(&network, defences).unwrap();
        assert_eq!((network.label(&input), oracle.label(Query::new(&[0, 1], &input))), (1, 0));
    }
    let refusal = |network, defences| Victim::defended(&network, defences).err();
    assert_eq!(refusal(line(1e39, 0.0), defences(true, None)), Some(DefencesError::Float32(1)));
    for bound in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(refusal(line(1.0, 0.0), defences(false, Some(bound))).is_some());
    }
}

#[test]
fn the_audit_asks_the_real_oracle() {
    // The two differ only where x₁ is past 2, which a clamp of 1 hides.
    let [bent, straight] = [-9, 0].map(|weight| {
        let first = r#"{"weight": [[1, 3], [1, 0]], "bias": [99, -2]}"#;
        let last = format!(r#"{{"weight": [[1, {weight}]], "bias": [-99.5]}}"#);
        serde_json::from_str::<Network>(&format!(r#"{{"layers": [{first}, {last}]}}"#)).unwrap()
    });
    let [hidden, shown] =
        [1.0, 5.0].map(|bound| audited(&bent, defences(false, Some(bound)), &straight, 0));
    assert_eq!([hidden.agreement.share, hidden.inside_box.unwrap().share], [1.0; 2]);
    assert!(shown.agreement.share < 0.99 && shown.inside_box.unwrap().share < 0.99, "{shown:?}");

    let deep = Network::random(&"9-12-7-4".parse().unwrap(), 1);
    let audit = audited(&deep, defences(true, None), &deep, 0);
    assert!(audit.agreement.share > 0.9999 && audit.agreement.constant < 0.99, "{audit:?}");
    assert_eq!(audit.inside_box, None);
}

#[test]
fn under_float32_the_walk_copies_the_labels_and_no_attack_claims_too_much() {
    for (victim, attack) in cases() {
        let (run, audit) = honest_run(&victim, defences(true, None), attack, None);
        let share = audit.map_or(0.0, |audit| audit.agreement.share);
        assert!(attack == Attack::Paper || share >= 0.999, "{share}: {run}");
    }
}

#[test]
fn both_attacks_end_honestly_within_a_budget() {
    for (victim, attack) in cases() {
        let (whole, _) = honest_run(&victim, Defences::default(), attack, None);
        let (ample, _) = honest_run(&victim, Defences::default(), attack, Some(2 * whole.queries));
        assert!(whole.outcome.is_success() && ample == whole, "{ample}");
        for budget in [20, whole.queries / 10, whole.queries / 2] {
            let (run, _) = honest_run(&victim, Defences::default(), attack, Some(budget));
            assert!(budget > 20 || !run.outcome.is_success(), "{run}");
        }
    }
}

fn walk_measures_the_noise(shape: &str, activation: Activation, seeds: &[u64]) {
    for &seed in seeds {
        let victim =
            Network::random(&shape.parse::<Shape>().unwrap().with_activation(activation), seed);
        let (run, audit) = honest_run(&victim, defences(true, None), Attack::Walk, None);
        let case = format!("{shape}, seed {seed}: {}: {}", run.outcome, run);
        let agreement = audit.expect(&case).agreement;
        assert!(agreement.share >= 0.9999, "{case} {agreement:?}");
        assert!(agreement.constant < 0.999, "{case} {agreement:?}");
        assert_eq!(run.outcome, Outcome::SameLabels, "{case}");
        let band = run.scope.unwrap().band.expect(&case);
        assert!(band < 1e-4 && run.to_string().contains(&format!("{band:e}")), "{case}");
    }
}

#[test]
fn the_walk_recovers_a_float32_victim_in_the_plane() {
    // On a lone line, three points can all lie on the steps of one input and look straight.
    walk_measures_the_noise("2-1", Activation::Relu, &[0, 1, 2, 3, 4, 5, 6, 7]);
    walk_measures_the_noise("2-4-1", Activation::Relu, &[0, 1, 2]);
}

#[test]
fn the_walk_recovers_a_wide_float32_victim() {
    // The second has a neuron whose output weight is under 0.01.
    walk_measures_the_noise("784-8-1", Activation::Relu, &[1, 0]);
}

#[test]
fn the_walk_recovers_a_smooth_float32_victim() {
    walk_measures_the_noise("8-4-1", Activation::Tanh, &[1]);
    walk_measures_the_noise("6-5-3", Activation::Gelu, &[1]);
}

#[test]
fn the_weights_of_a_float32_victim_come_out_as_far_as_rounding_allows() {
    for (shape, seed) in [("16-8-3", 0), ("12-6-6-3", 1), ("784-8-1", 1)] {
        let victim = Network::random(&shape.parse().unwrap(), seed);
        let (run, audit) = honest_run(&victim, defences(true, None), Attack::Walk, None);
        let error = audit.unwrap().function_error;
        assert!(run.outcome.is_success() && error < 2e-5, "{shape}: {error:e}: {run}");
    }
}

/// A run on a 2-1 victim that rounds its inputs to so many bits, and then adds `dent`.
fn rounding_to(bits: i32, dent: fn(&[f64]) -> f64) -> Extraction {
    let (shape, unit) = ("2-1".parse().unwrap(), 2f64.powi(-bits));
    let round = |x: f64| (x / unit).round() * unit;
    let label = |x: &[f64]| usize::from(0.7 * round(x[0]) - 1.3 * round(x[1]) + dent(x) > 0.4);
    let settings = Settings::builder().patience(1).max_queries(50_000).build().unwrap();
    extract(&mut oracle_from_fn(&shape, label), &shape, &settings).unwrap()
}

#[test]
fn the_band_follows_the_rounding_and_a_wide_one_is_no_success() {
    let [fine, coarse] =
        [20, 16].map(|bits| rounding_to(bits, |_| 0.0).scope.unwrap().band.unwrap());
    assert!(coarse > 4.0 * fine && coarse < 3e-3, "{fine:e} {coarse:e}");
    for bits in 8..15 {
        let run = rounding_to(bits, |_| 0.0);
        let holds = |band| bits > 10 && band > 2f64.powi(-bits);
        assert!(run.scope.is_none_or(|scope| scope.band.is_some_and(holds)), "{run}");
    }
}

#[test]
fn a_copy_that_is_wrong_outside_its_band_is_no_success() {
    // The boundary bulges by a thousandth, too gently for a corner.
    let run = rounding_to(22, |x| 1e-3 * (-x[0] * x[0]).exp());
    let scope = run.scope.filter(|_| run.network.as_ref().unwrap().layers().len() == 1);
    assert_eq!(scope, None, "{run}");
}

#[test]
fn a_defence_is_credited_only_with_what_it_changed() {
    let credited = |victim: Network, defences| {
        let [with, without] = [defences, Defences::default()]
            .map(|defences| honest_run(&victim, defences, Attack::Walk, None));
        let credits = credit_defences((&with.0, with.1.as_ref()), (&without.0, without.1.as_ref()));
        Vec::from_iter(credits.iter().filter(|credit| credit.protected).map(|credit| credit.aspect))
    };
    // A fit does not find this victim's own weights even in f64.
    let open = Network::random(&"2-4-1".parse().unwrap(), 0);
    assert_eq!(credited(open, defences(true, None)), []);
    let forced = random_meeting_conditions(&"2-2-1".parse().unwrap(), 1).unwrap();
    assert_eq!(
        credited(forced.clone(), defences(false, Some(1.0))),
        [Aspect::Weights, Aspect::Claim]
    );
    assert_eq!(credited(forced, defences(false, Some(1000.0))), []);
}

#[test]
fn a_link_carries_defences_and_a_budget() {
    let mut demo = Demo::new(Source::Example("0vs1-784-2-1".into()));
    (demo.defences, demo.max_queries) = (defences(true, Some(0.3)), Some(5000));
    assert_eq!(link::decode(&link::encode(&demo).unwrap()).unwrap(), demo);
    assert_eq!(demo.settings().max_queries(), Some(5000));
    demo.defences = defences(true, Some(f64::NAN));
    assert!(matches!(link::encode(&demo), Err(LinkError::Defences(_))));
}
