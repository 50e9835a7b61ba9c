use nalgebra::DVector;

use super::{Drawn, Picture, Viewer};
use crate::attack::event::Event;
use crate::attack::geometry::{Plane, Point};
use crate::attack::{self, Attack, Settings};
use crate::math::random::{self, Stream};
use crate::network::fixtures::{balanced, network};
use crate::network::plane::Kind;
use crate::network::regions::regions;
use crate::oracle::victim::Victim;
use crate::teach::random_meeting_conditions;

#[test]
fn every_kind_shows_boundary() {
    for (shape, kind) in [
        ("1-3-1", Kind::Line),
        ("2-4-1", Kind::Whole),
        ("30-1", Kind::Rows),
        ("500-2-2-1", Kind::Rows),
        ("8-3-1", Kind::Slice),
        ("40-12-8-5", Kind::Slice),
    ] {
        for seed in 0..20 {
            let victim = balanced(shape, seed);
            let picture = Picture::of(&victim);
            assert_eq!(picture.kind, kind, "{shape}");
            let drawn = regions(&picture.network(&victim), picture.window).unwrap();
            assert!(!drawn.boundary.is_empty(), "{shape}, seed {seed}");
        }
    }
}

#[test]
fn the_window_frames_the_corners() {
    for seed in 0..30 {
        let victim = random_meeting_conditions(&"2-2-1".parse().unwrap(), seed).unwrap();
        let window = Picture::of(&victim).window;
        assert!(window[2] - window[0] < 10.0, "{window:?}");
        assert_eq!(regions(&victim, window).unwrap().boundary.len(), 3, "seed {seed}");
    }
    let far = network(&[&[&[1.0, 0.0, -50.0], &[0.0, 1.0, 0.0]], &[&[1.0, 1.0, -1.0]]]);
    assert_eq!(regions(&far, Picture::of(&far).window).unwrap().boundary.len(), 3);
    let blank = network(&[&[&[0.0, 0.0, 0.0, 0.0]]]);
    assert_eq!(Picture::of(&blank).window, [-3.5, -3.5, 3.5, 3.5]);
}

#[test]
fn the_plane_of_the_rows_keeps_every_value() {
    let mut rng = random::seeded(0, Stream::Audit);
    let mut victim = balanced("50-3-2-1", 0);
    let rows = &mut victim.layers[0].weight;
    rows.set_row(2, &(rows.row(0) * 0.3 - rows.row(1)));
    let picture = Picture::of(&victim);
    assert_eq!(picture.kind, Kind::Rows);

    let at = Point::new(&[3, 17, 40], random::normals(&mut rng, 3) * 20.0);
    let mut dense = DVector::zeros(50);
    at.entries().for_each(|(axis, value)| dense[axis] = value);
    let plane = Plane { normal: victim.layers[0].weight.row(2).transpose(), offset: 0.5 };
    let value = plane.value(&at);
    let mut event = Event::Piece { id: 0, plane, at, seen: 1 };
    picture.project(&mut event, true, &|network| picture.cut(network));
    let Event::Piece { plane, at, .. } = event else { unreachable!() };
    assert_eq!((at.values.len(), plane.normal.len()), (2, 2));
    assert!((plane.value(&at) - value).abs() < 1e-12);
    let flat = picture.network(&victim).preactivations(&at.values);
    assert!((&flat[0] - &victim.preactivations(&dense)[0]).amax() < 1e-12);
}

#[test]
fn a_slice_is_drawn_where_its_network_has_the_victims_labels() {
    for (shape, moves) in [("36-1", false), ("36-2-1", false), ("36-4-1", true)] {
        // The pictures can match only where labels leave no other weights.
        let victim = random_meeting_conditions(&shape.parse().unwrap(), 1).unwrap();
        let mut viewer = Viewer::new(&victim, Picture::of(&victim));
        let (mut drawn, mut window) = (viewer.picture.network(&victim), viewer.picture.window);
        let (mut fitted, mut moved, mut pixels) = (None, false, Vec::new());
        let mut sheets = Vec::new();
        let mut sink = |_, mut event| {
            let notes = viewer.show(&mut event);
            pixels.extend(notes.pixels.unwrap_or_default());
            if let (Event::Sheet { .. }, Some(plane)) = (&event, notes.picture) {
                sheets.push(plane);
            }
            if let Some(sheet) = notes.reading.and_then(|reading| reading.sheet) {
                let Drawn { network, picture, .. } = &sheets[sheet];
                (drawn, window, moved) = (network.clone(), picture.window, true);
            }
            if let Event::Fitted { network, .. } = event {
                fitted = Some(network);
            }
        };
        let settings = Settings { attack: Attack::Walk, ..Settings::default() };
        let mut oracle = Victim::new(&victim);
        attack::extract_with_events(&mut oracle, &victim.shape(), &settings, &mut sink).unwrap();
        assert_eq!(moved, moves, "{shape}");

        let (fitted, mut rng) = (fitted.unwrap(), random::seeded(0, Stream::Audit));
        for _ in 0..500 {
            let at = random::normals(&mut rng, 2) * (window[2] - window[0]);
            assert_eq!(fitted.label(at.as_slice()), drawn.label(at.as_slice()), "{shape}");
        }
        let first = &victim.layers[0];
        assert_eq!(pixels, viewer.gallery.unwrap().recovered(first, first), "{shape}");
    }
}

#[test]
fn a_fit_on_a_line_is_drawn() {
    let (victim, mut hops) = (crate::network::Network::random(&"1-2-1".parse().unwrap(), 1), 0);
    let mut viewer = Viewer::new(&victim, Picture::of(&victim));
    let mut sink = |_, mut event| {
        viewer.show(&mut event);
        if let Event::Hop { network, .. } = event {
            assert_eq!(network.label(&[0.5, 0.0]), network.label(&[0.5, 9.0]));
            hops += 1;
        }
    };
    let (mut oracle, settings) =
        (Victim::new(&victim), Settings { seed: 13, ..Settings::default() });
    attack::extract_with_events(&mut oracle, &victim.shape(), &settings, &mut sink).unwrap();
    assert!(hops > 0);
}

#[test]
fn a_run_in_a_range_is_drawn_in_that_range() {
    // Yes where x₁ + 10·x₂ > 2010, with both inputs clamped to ±2000.
    let victim = network(&[&[&[1.0, 10.0, -2010.0]]]);
    let range: crate::InputRange = "1990:2020,0:3".parse().unwrap();
    let mut viewer = Viewer::new(&victim, Picture::within(&victim, range.units(2).ok()));
    assert_eq!(viewer.picture.axes, Some(vec![[2005.0, 5.0], [1.5, 0.5]]));
    let drawn = viewer.picture.network(&victim);
    assert_eq!(regions(&drawn, viewer.picture.window).unwrap().boundary.len(), 1);
    let mut seeds = 0;
    let mut sink = |_, mut event| {
        viewer.show(&mut event);
        if let Event::Seeds { sample, .. } = event {
            assert!(sample.iter().all(|seed| drawn.label(seed.at.values.as_slice()) == seed.label));
            seeds += sample.len();
        }
    };
    let settings = Settings { range: Some(range), ..Settings::default() };
    let mut oracle = Victim::new(&victim);
    attack::extract_with_events(&mut oracle, &victim.shape(), &settings, &mut sink).unwrap();
    assert!(seeds > 0);

    viewer.clamp = Some(2000.0);
    let clamped = viewer.clamped().unwrap();
    assert!(clamped.outline.iter().all(|corner| corner[0] < -1.0 + 1e-9));
    assert!((clamped.network.unwrap().outputs(&[2.0, 1.0])[0] - 10.0).abs() < 1e-9);
}
