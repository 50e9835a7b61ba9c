//! The order in which the walk in the plane reports, which the page's story and live copy rest on.

use crate::attack::event::{Event, Step};
use crate::attack::extract_with_events;
use crate::network::{Activation, Layer, Network, Samples, Shape, Trainer};
use crate::{Cancel, Settings, Stop, Victim, audit};

/// The events up to the traced copy, at which the run is cancelled, and that copy.
fn until_copied(victim: &Network) -> (Vec<(u64, Event)>, Network) {
    let (cancel, mut events, mut copy) = (Cancel::new(), Vec::new(), None);
    let settings = Settings::builder().cancel(cancel.clone()).build().unwrap();
    let mut sink = |queries, event| match event {
        Event::Copied { network } => {
            cancel.cancel();
            copy = Some((queries, network));
        }
        _ => events.push((queries, event)),
    };
    let run = extract_with_events(&mut Victim::new(victim), &victim.shape(), &settings, &mut sink);
    let (run, (queries, copy)) = (run.unwrap(), copy.unwrap());
    assert_eq!((run.stop, run.queries), (Stop::Cancelled, queries));
    assert!(!events.iter().any(|(_, event)| matches!(event, Event::Hop { .. })));
    let report = audit(victim, &copy, 0);
    assert_eq!((report.agreement.share, report.near_boundary.unwrap().share), (1.0, 1.0));
    assert_eq!(audit(victim, &run.network.unwrap(), 0).agreement.share, 1.0);
    (events, copy)
}

#[test]
fn the_first_copy_has_a_thin_strip_beside_an_edge() {
    // Yes below y = 12, and again from 12.1 to 12.112.
    let layers = [
        Layer::new(&[[0.0, 1.0]], &[0.0]),
        Layer::new(&[[1.0]; 4], &[0.0, -12.1, -12.106, -12.112]),
        Layer::new(&[[-1.0, 1000.0, -2000.0, 1000.0]], &[12.0]),
    ];
    let (_, copy) = until_copied(&Network::new(layers.map(Result::unwrap).into()).unwrap());
    assert_eq!([11.9, 12.05, 12.106, 12.2].map(|y| copy.label(&[0.0, y])), [1, 0, 1, 0]);
}

#[test]
fn the_walk_starts_from_a_few_seeds_and_finds_an_island_afterwards() {
    // Yes right of x = 1, and on a small diamond round (−2, 1).
    let rows = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0], [1.0, 0.0]];
    let layers = [
        Layer::new(&rows, &[2.0, -2.0, -1.0, 1.0, -1.0]),
        Layer::new(&[[-1.0, -1.0, -1.0, -1.0, 0.0], [0.0, 0.0, 0.0, 0.0, 1.0]], &[0.15, 0.0]),
        Layer::new(&[[1.0, 1.0]], &[-0.01]),
    ];
    let (events, _) = until_copied(&Network::new(layers.map(Result::unwrap).into()).unwrap());
    let story = events.iter().filter_map(|(_, event)| match event {
        Event::Step { step: Step::Islands } => Some("islands".into()),
        Event::Seeds { count: ..50, .. } => Some("a few seeds".into()),
        Event::Traced { edges, .. } => Some(format!("{edges} edges")),
        _ => None,
    });
    assert_eq!(story.collect::<Vec<String>>(), ["a few seeds", "1 edges", "islands", "5 edges"]);
}

#[test]
fn the_traced_copy_comes_before_any_fit_and_has_the_labels() {
    for shape in ["1-3-1", "2-8-1", "2-4-4-3", "2-16-16-16-1"] {
        until_copied(&Network::random(&shape.parse().unwrap(), 1));
    }
}

#[test]
fn a_painted_letter_is_copied() {
    let mut samples = Samples::new(2);
    for [x, y] in (0..900).map(|cell| [cell % 30, cell / 30].map(|i| f64::from(i) / 5.0 - 2.9)) {
        let is_on_h = x.abs() < 2.0 && y.abs() < 2.2 && (x.abs() > 1.0 || y.abs() < 0.5);
        samples.push(&[x, y], usize::from(is_on_h)).unwrap();
    }
    let mut trainer = Trainer::new(&"2-16-16-1".parse().unwrap(), samples, 1500, 0).unwrap();
    trainer.advance(1500);
    assert!(trainer.accuracy() > 0.95);
    until_copied(&trainer.network());
}

#[test]
fn a_smooth_copy_closes_in_on_its_points_and_is_thinned_before_it_is_tested() {
    let shape = "3-3-1".parse::<Shape>().unwrap().with_activation(Activation::Tanh);
    let (victim, mut story, mut offs) = (Network::random(&shape, 1), Vec::new(), Vec::new());
    let mut sink = |_, event| match event {
        Event::Points { .. } => story.push("points".to_owned()),
        Event::Refitted { network, off, .. } => {
            story.push(network.shape().to_string());
            offs.push(off);
        }
        Event::Fitted { .. } => story.push("fitted".into()),
        Event::Verified { .. } => story.push("verified".into()),
        _ => {}
    };
    extract_with_events(&mut Victim::new(&victim), &shape, &Settings::default(), &mut sink)
        .unwrap();
    story.dedup();
    assert_eq!(story, ["points", "3-6-1", "3-5-1", "3-4-1", "3-3-1", "fitted", "verified"]);
    assert!(offs[0] > 1e-4 && offs[offs.len() - 1] < 1e-11, "{offs:?}");
}
