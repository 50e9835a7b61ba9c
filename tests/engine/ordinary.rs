//! Victims as people train and type them: in their data's own units, and with ties.

use hardlabel::{
    Attack, Data, Doubt, Extraction, Network, Outcome, Region, Settings, Stop, Victim,
};
use hardlabel::{extract, oracle_from_fn};
use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::common::{build, mnist, parse, random, settings, table};

/// A random victim with a scaler folded in, from each input's `(mean, spread)`, and rows for it.
fn scaled(shape: &str, seed: u64, scaler: &[(f64, f64)]) -> (Network, Vec<Vec<f64>>) {
    let mut table = table(&random(shape, seed));
    for row in &mut table[0] {
        let bias = row.len() - 1;
        for (input, (mean, spread)) in scaler.iter().cycle().take(bias).enumerate() {
            row[input] /= spread;
            row[bias] -= row[input] * mean;
        }
    }
    let (victim, mut rng) = (build(&table), ChaCha8Rng::seed_from_u64(seed));
    let mut value =
        |(mean, spread): &(f64, f64)| mean + spread * rng.sample::<f64, _>(StandardNormal);
    let row = |_| scaler.iter().cycle().take(victim.shape().inputs()).map(&mut value).collect();
    let rows = (0..500).map(row).collect();
    (victim, rows)
}

fn run(victim: &Network, settings: &Settings) -> Extraction {
    extract(&mut Victim::new(victim), &victim.shape(), settings).unwrap()
}

/// The run must succeed, with a copy that is right on every row.
fn right_on(victim: &Network, settings: &Settings, rows: &[Vec<f64>]) -> Extraction {
    let run = run(victim, settings);
    let (copy, case) = (run.network.as_ref().unwrap(), format!("{victim:?}: {run}"));
    assert!(run.outcome.is_success(), "{case}");
    assert_eq!(rows.iter().find(|row| copy.label(row) != victim.label(row)), None, "{case}");
    run
}

fn grid(inputs: usize, values: std::ops::RangeInclusive<i32>) -> Vec<Vec<f64>> {
    (0..inputs).map(|_| values.clone().map(f64::from)).multi_cartesian_product().collect()
}

const CARS: [(f64, f64); 2] = [(3000.0, 850.0), (1976.0, 3.7)];
const MIXED: [(f64, f64); 3] = [(0.06, 0.01), (4e5, 1e5), (170.0, 10.0)];

#[test]
fn a_victim_in_raw_units_is_found_and_copied_with_no_setting() {
    let cases = [("2-4-1", &CARS[..]), ("2-4-3", &MIXED), ("4-4-3", &MIXED), ("80-4-1", &MIXED)];
    for ((shape, scaler), seed) in cases.into_iter().cartesian_product(0..3) {
        let (victim, rows) = scaled(shape, seed, scaler);
        let run = right_on(&victim, &settings(Attack::Walk, seed), &rows);
        assert!(run.home.is_some() && run.to_string().contains("does not live round the origin"));
        assert!([Region::NearHome, Region::Everywhere].contains(&run.scope.unwrap().region));
        let furthest = rows.iter().flatten().fold(0.0, |most: f64, x| most.max(x.abs()));
        assert!(run.reach.is_none_or(|reach| reach > furthest), "{run}");
    }
}

/// Wavelengths in metres, with and without an input of usual size beside them.
#[test]
fn a_victim_whose_inputs_are_tiny_is_right_on_them() {
    let (tiny, mixed) = ([(5e-9, 1e-9)], [(5e-7, 1e-7), (20.0, 5.0)]);
    let cases = [("2-4-1", &tiny[..]), ("2-4-1", &mixed), ("4-4-3", &tiny), ("80-4-3", &tiny)];
    for ((shape, scaler), seed) in cases.into_iter().cartesian_product(0..3) {
        let (victim, rows) = scaled(shape, seed, scaler);
        let run = run(&victim, &settings(Attack::Walk, seed));
        let copy = run.network.as_ref().unwrap();
        let wrong = rows.iter().filter(|row| copy.label(row) != victim.label(row)).count();
        assert!(run.home.is_some() && wrong == 0, "{shape}, seed {seed}: {wrong} rows: {run}");
    }
}

#[test]
fn both_attacks_find_a_band_and_a_threshold_far_out() {
    let fever = parse("[[[1,-38],[-1,37]], [[-1,-1,0.1]]]");
    let run = right_on(&fever, &settings(Attack::Walk, 0), &grid(1, 30..=45));
    let [low, high] = run.home.unwrap().intervals()[0];
    assert!((0.0..36.9).contains(&low) && (38.1..80.0).contains(&high), "{low} {high}");
    for attack in [Attack::Paper, Attack::Walk] {
        right_on(&parse("[[[1,-2000.5]]]"), &settings(attack, 0), &grid(1, 1990..=2010));
    }
}

fn stays_at_origin(victim: &Network, seed: u64) {
    let mut first = None;
    let cancel = hardlabel::Cancel::new();
    let settings = Settings::builder().attack(Attack::Train).seed(seed).cancel(cancel.clone());
    let mut watch = |progress: hardlabel::Progress| {
        first.get_or_insert(progress.queries);
        cancel.cancel();
    };
    let (mut oracle, settings) = (Victim::new(victim), settings.build().unwrap());
    let run = hardlabel::extract_with_progress(&mut oracle, &victim.shape(), &settings, &mut watch);
    // The cheapest whole run, on a line, takes about 2,500 queries.
    let most = 250 + 2 * victim.shape().inputs() as u64;
    assert!(
        run.unwrap().home.is_none() && first < Some(most),
        "{}, seed {seed}: {first:?}",
        victim.shape()
    );
}

#[test]
fn a_victim_round_the_origin_stays_there_and_pays_little() {
    let shapes = ["2-1", "2-4-1", "2-8-3", "8-3-1", "30-4-1", "200-4-1"];
    let victims =
        shapes.into_iter().cartesian_product(0..3).map(|(shape, seed)| random(shape, seed));
    for victim in victims.chain([mnist("0vs1-784-2-1"), mnist("digits-784-16-10")]) {
        stays_at_origin(&victim, 0);
    }
}

/// Like the paper's random victims, these have biases that are small beside the length of a row.
#[test]
fn a_wide_victim_of_few_neurons_stays_at_the_origin_with_any_seed() {
    for (shape, seed) in ["512-2-1", "1024-2-2-1", "2048-4-1"].into_iter().cartesian_product(0..20)
    {
        stays_at_origin(&scaled(shape, seed % 2, &[(0.0, 0.15)]).0, seed);
    }
}

#[test]
fn data_sets_the_range_and_the_result_counts_its_rows() {
    let (victim, rows) = scaled("5-6-3", 1, &MIXED);
    let mut settings = settings(Attack::Walk, 0)
        .to_builder()
        .data(Data::new(rows.clone(), Vec::new()).unwrap())
        .build()
        .unwrap();
    let whole = right_on(&victim, &settings, &rows);
    assert_eq!(whole.rows.map(|rows| (rows.agreeing, rows.count)), Some((500, 500)));
    assert!(whole.home.is_none() && whole.to_string().contains("on 500 of 500 rows"));

    settings = settings.to_builder().max_queries(2400).build().unwrap();
    let cut = run(&victim, &settings);
    let copy = cut.network.unwrap();
    let agreeing = rows.iter().filter(|row| copy.label(row) == victim.label(row)).count() as u64;
    assert_eq!((cut.stop, cut.rows.unwrap().agreeing), (Stop::Budget, agreeing));
    assert!(agreeing > 475, "{agreeing}");

    let error = extract(
        &mut oracle_from_fn(&"2-1".parse().unwrap(), |_| 0),
        &"2-1".parse().unwrap(),
        &settings,
    );
    assert!(error.unwrap_err().to_string().contains("5 columns, and the victim has 2 inputs"));
}

#[test]
fn a_copy_gives_ties_the_victims_label() {
    let xor = "[[[1,1,0],[1,1,-1]], [[1,-2,0]]]";
    let (majority, three_classes) = ("[[[1,1,1,1,-2]]]", "[[[1,0,0,0],[0,1,0,0],[0,0,1,0]]]");
    let no_biases = "[[[1,-1,2,0],[2,1,0,0],[0,1,-1,0],[-1,0,1,0]], [[1,-1,2,-1,0]]]";
    for (victim, seed) in
        [xor, majority, three_classes, no_biases].into_iter().cartesian_product(0..3)
    {
        let victim = parse(victim);
        right_on(&victim, &settings(Attack::Walk, seed), &grid(victim.shape().inputs(), -5..=5));
    }
    let run = right_on(&parse(majority), &settings(Attack::Paper, 0), &grid(4, 0..=1));
    assert_eq!(run.outcome, Outcome::Equivalent);
}

#[test]
fn a_victim_may_give_its_ties_to_yes() {
    let (shape, label) = ("3-1".parse().unwrap(), |x: &[f64]| usize::from(x[0] + x[1] >= x[2]));
    let run = extract(&mut oracle_from_fn(&shape, label), &shape, &Settings::default()).unwrap();
    let copy = run.network.unwrap();
    assert!(grid(3, -4..=4).iter().all(|row| copy.label(row) == label(row)));
}

#[test]
fn no_success_is_wrong_on_a_row_where_the_victims_rounding_picks_the_label() {
    // On the line x + y = 3, 0.1 x + 0.1 y − 0.3 is a little above zero at some places and not at others.
    let (victim, mut settings) = (parse("[[[0.1,0.1,-0.3]]]"), settings(Attack::Walk, 0));
    let plain = run(&victim, &settings);
    assert!(plain.to_string().contains("where rounding picks the label"), "{plain}");
    settings = settings
        .to_builder()
        .data(Data::new(grid(2, -12..=12), Vec::new()).unwrap())
        .build()
        .unwrap();
    let told = run(&victim, &settings);
    assert_eq!((told.outcome, told.stop), (Outcome::Partial, Stop::Tied), "{told}");
}

#[test]
fn a_neuron_that_training_has_all_but_switched_off_is_found() {
    let mut table = table(&random("4-6-3", 2));
    table[1].iter_mut().for_each(|row| row[0] *= 1e-5);
    let run = right_on(&build(&table), &settings(Attack::Walk, 0), &grid(4, -2..=2));
    assert!(run.queries < 200_000 && !run.doubts.contains(&Doubt::StandIn), "{run}");
}

#[test]
fn a_claim_round_the_origin_reaches_data_that_had_no_scaler() {
    // The third neuron is dead, which leaves a doubt.
    let victim =
        parse("[[[1,-2,1,0.3],[-1,1,2,0.1],[0,0,0,-1],[2,1,-1,0.2]], [[1,-1,1,0.4,-0.2]]]");
    let rows =
        grid(3, -3..=3).into_iter().map(|row| row.iter().map(|x| 7001.5 * x + 0.25).collect());
    let run = right_on(&victim, &settings(Attack::Walk, 0), &rows.collect_vec());
    assert_eq!((run.outcome, run.reach), (Outcome::SameLabels, Some(1e6)), "{run}");
}

#[test]
fn a_long_walk_that_is_cancelled_leaves_a_good_copy() {
    // Its first layer is too wide for the second to be read.
    let (victim, cancel) = (random("4-34-4-1", 0), hardlabel::Cancel::new());
    let (mut settings, mut queries) = (settings(Attack::Walk, 0), 0);
    settings = settings.to_builder().cancel(cancel.clone()).build().unwrap();
    let mut oracle = oracle_from_fn(&victim.shape(), |x| {
        queries += 1;
        if queries == 700_000 {
            cancel.cancel();
        }
        victim.label(x)
    });
    let run = extract(&mut oracle, &victim.shape(), &settings).unwrap();
    assert!(run.stop == Stop::Cancelled && run.doubts.contains(&Doubt::Trained), "{run}");
    let agreement = hardlabel::audit(&victim, &run.network.unwrap(), 0).agreement;
    assert!(agreement.share > 0.97 && agreement.constant < 0.8, "{agreement:?}");
}
