//! Each repair is switched off in turn, to show that some victim needs it.

use std::collections::BTreeMap;

use crate::attack::walk::ridges::repair::Repair;
use crate::attack::walk::ridges::repair::counts::RepairCounts;
use crate::math::random::{self, Stream};
use crate::network::{Network, Samples, Shape, Trainer};
use crate::oracle::CancelAfter;
use crate::{Cancel, Defences, Doubt, Extraction, Outcome, Settings, Stop, Victim, extract};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Random,
    /// With an output bias of zero, so that the output is zero on a whole region.
    Flat,
    Float32,
    Trained,
}

/// Queries after which a walk counts as unfinished.
const MOST: u64 = 4_000_000;

type Case = (Kind, &'static str, u64);

fn network((kind, shape, seed): Case) -> Network {
    let shape: Shape = shape.parse().unwrap();
    let mut network = Network::random(&shape, seed);
    if kind == Kind::Flat {
        network.layers[shape.hidden().len()].bias.fill(0.0);
    }
    if kind != Kind::Trained {
        return network;
    }
    // Overlapping blobs, three of each label.
    let mut rng = random::seeded(seed, Stream::Samples);
    let mut draw = || random::normals(&mut rng, shape.inputs());
    let centres: Vec<_> = (0..3 * shape.classes()).map(|_| draw()).collect();
    let mut samples = Samples::new(shape.inputs());
    for (index, centre) in centres.iter().cycle().take(600).enumerate() {
        samples.push((draw() * 0.6 + centre).as_slice(), index % shape.classes()).unwrap();
    }
    let mut trainer = Trainer::new(&shape, samples, 600, seed).unwrap();
    trainer.advance(600);
    trainer.network()
}

/// How well a walk did, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Grade {
    Unfinished,
    Labels,
    Function,
}

/// A walk of `most` queries without the repair that is `off`, with what ran and won in it.
fn walk(case: Case, off: Option<Repair>, most: u64) -> (Grade, Extraction, RepairCounts) {
    let (network, cancel) = (network(case), Cancel::new());
    let defences =
        Defences::from_iter((case.0 == Kind::Float32).then_some(crate::Defence::Float32));
    let oracle = Victim::defended(&network, defences).unwrap();
    let mut oracle = CancelAfter { oracle, queries: most, cancel: cancel.clone() };
    let settings = Settings { cancel: Some(cancel), patience: 1, ..Settings::default() };
    let (run, counts) =
        RepairCounts::keep(off, || extract(&mut oracle, &network.shape(), &settings).unwrap());
    let is_done = run.stop == Stop::Done && !run.doubts.contains(&Doubt::StandIn);
    let error = || crate::audit(&network, run.network.as_ref().unwrap(), 0).function_error;
    let grade = match is_done {
        true if run.outcome == Outcome::Equivalent || error() < 1e-6 => Grade::Function,
        true => Grade::Labels,
        false => Grade::Unfinished,
    };
    (grade, run, counts)
}

/// Whether the walk does worse without the repair, although it may take twice the queries.
fn needs(case: Case, repair: Repair, (grade, queries): (Grade, u64)) -> bool {
    walk(case, Some(repair), 2 * queries).0 < grade
}

/// From the survey below. A change to the walk may take another victim from it.
const NEEDED: [(Repair, Case); 11] = [
    (Repair::Guess, (Kind::Flat, "8-3-1", 23)),
    (Repair::AsRead, (Kind::Random, "8-4-4-1", 43)),
    (Repair::Fit, (Kind::Flat, "8-3-1", 9)),
    (Repair::FitFlat, (Kind::Flat, "8-3-1", 9)),
    (Repair::AimAtWeight, (Kind::Random, "8-4-4-1", 24)),
    (Repair::AlongRidge, (Kind::Random, "8-4-4-1", 19)),
    (Repair::Hunt, (Kind::Random, "12-6-6-3", 5)),
    (Repair::AlwaysOn, (Kind::Random, "8-4-4-1", 14)),
    (Repair::DropDoubtful, (Kind::Random, "10-8-6-5-1", 0)),
    (Repair::BreakTies, (Kind::Flat, "8-3-1", 14)),
    (Repair::Grow, (Kind::Float32, "16-8-1", 28)),
];

#[test]
fn every_repair_has_a_victim_that_needs_it() {
    assert_needed(&NEEDED);
}

#[test]
#[ignore = "takes a minute: cargo test --release --lib repair -- --ignored --nocapture"]
fn the_repairs_of_deep_victims_have_one_too() {
    let deep = |seed| (Kind::Random, "16-12-10-8-1", seed);
    assert_needed(&[(Repair::FromCorners, deep(2)), (Repair::TakeSlopes, deep(8))]);
}

fn assert_needed(cases: &[(Repair, Case)]) {
    for &(repair, case) in cases {
        let (grade, run, counts) = walk(case, None, MOST);
        assert!(counts.may_have_won(repair), "{repair:?} on {case:?}");
        assert!(needs(case, repair, (grade, run.queries)), "{repair:?} on {case:?}");
    }
}

#[test]
#[ignore = "a survey of some minutes: cargo test --release --lib repair -- --ignored --nocapture"]
fn count_how_often_each_repair_runs_and_is_needed() {
    let groups = [
        (Kind::Random, "3-6-1", 20),
        (Kind::Random, "8-3-1", 10),
        (Kind::Random, "4-4-3", 10),
        (Kind::Flat, "8-3-1", 10),
        (Kind::Float32, "16-8-1", 20),
        (Kind::Trained, "6-8-1", 5),
        (Kind::Random, "8-4-4-1", 60),
        (Kind::Flat, "8-4-3-1", 10),
        (Kind::Trained, "8-6-4-1", 5),
        (Kind::Random, "12-6-6-3", 10),
        (Kind::Trained, "12-8-6-3", 5),
        (Kind::Random, "10-10-10-1", 10),
        (Kind::Random, "10-8-6-5-1", 5),
        (Kind::Random, "16-12-10-8-1", 9),
    ];
    let mut totals = BTreeMap::<Repair, (usize, Vec<Case>)>::new();
    for (kind, shape, victims) in groups {
        for case in (0..victims).map(|seed| (kind, shape, seed)) {
            let (grade, run, counts) = walk(case, None, MOST);
            println!("{case:?}: {grade:?} in {} queries", run.queries);
            for &repair in &counts.ran {
                let (ran, needy) = totals.entry(repair).or_default();
                *ran += 1;
                let is_asked = counts.may_have_won(repair) && grade > Grade::Unfinished;
                needy.extend(
                    (is_asked && needs(case, repair, (grade, run.queries))).then_some(case),
                );
            }
        }
    }
    for (repair, (ran, needy)) in &totals {
        let (count, first) = (needy.len(), needy.first());
        println!("{repair:?}: ran on {ran} victims, needed by {count}, first by {first:?}");
    }
    assert!(totals.values().all(|(_, needy)| !needy.is_empty()));
}
