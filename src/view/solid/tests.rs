use nalgebra::{DVector, Vector3};

use super::ambiguity::ambiguity;
use super::events::{InSpace, Placed};
use super::relief;
use super::tree::{Face, Part, SolidError, Tree, tree};
use crate::attack::event::Event;
use crate::attack::{Settings, extract_with_events};
use crate::math::random::{self, Stream};
use crate::network::labels::rival;
use crate::network::{Layer, Network};
use crate::oracle::victim::Victim;

type Spot = Vector3<f64>;

fn random(shape: &str, seed: u64) -> Network {
    Network::random(&shape.parse().unwrap(), seed)
}

fn faces(tree: &Tree) -> Vec<Face> {
    tree.faces.iter().cloned().chain(tree.sides.iter().flat_map(faces)).collect()
}

fn cut(network: &Network, slice: Option<f64>) -> Vec<Face> {
    faces(&tree(network, [0.0; 3], 3.0, slice).unwrap())
}

fn middle(face: &Face) -> Spot {
    face.corners.iter().map(|&corner| Spot::from(corner)).sum::<Spot>() / face.corners.len() as f64
}

/// Seen from above.
fn area(Face { corners, .. }: &Face) -> f64 {
    let pairs = corners.iter().zip(corners.iter().cycle().skip(1));
    pairs.map(|(p, q)| p[0] * q[1] - q[0] * p[1]).sum::<f64>().abs() / 2.0
}

#[test]
fn a_landscape_covers_its_square_at_the_height_of_the_score() {
    for (shape, seed) in itertools::iproduct!(["2-1", "2-6-1", "2-5-4-1", "2-5-4"], 0..4) {
        let network = random(shape, seed);
        let all = cut(&network, None);
        assert!((all.iter().map(area).sum::<f64>() - 36.0).abs() < 1e-9, "{shape} {seed}");
        for face in all {
            let label = network.label(&middle(&face).as_slice()[..2]);
            assert_eq!(face.part, Part::Ground { label });
            for [x, y, z] in face.corners {
                let outputs = network.outputs(&[x, y]);
                let height = if outputs.len() == 1 { outputs[0] } else { rival(&outputs, label).1 };
                assert!((z - height).abs() < 1e-9, "{shape} {seed}");
            }
        }
    }
}

#[test]
fn a_fitted_landscape_has_one_scale_and_all_its_land() {
    for seed in 0..6 {
        let network = random("2-6-1", seed);
        let mut landscape = tree(&network, [0.0; 3], 3.0, None).unwrap();
        let land = |tree: &Tree| -> f64 {
            faces(tree).iter().filter(|face| face.part == Part::Ground { label: 1 }).map(area).sum()
        };
        let before = land(&landscape);
        let scale = relief::fit(&mut landscape, 3.0);
        assert_eq!(land(&landscape), before);
        for [x, y, z] in faces(&landscape).into_iter().flat_map(|face| face.corners) {
            assert!((z - scale * network.outputs(&[x, y])[0]).abs() < 1e-9 && z.abs() < 3.0);
        }
    }
}

#[test]
fn facets_lie_on_the_boundary_and_ridges_on_their_neurons() {
    let mut ridges = 0;
    for (shape, seed) in itertools::iproduct!(["3-1", "3-6-1", "3-4-3-1", "3-4-3"], 0..4) {
        let network = random(shape, seed);
        for face in cut(&network, None) {
            let Part::Facet { labels } = face.part else { continue };
            let aside = |sign: f64| middle(&face) + Spot::from(face.normal) * (1e-9 * sign);
            assert_eq!([1.0, -1.0].map(|sign| network.label(aside(sign).as_slice())), labels);
            for corner in &face.corners {
                assert!(rival(&network.outputs(corner), labels[0]).1.abs() < 1e-9);
            }
            for &(corner, neuron) in face.creases.iter().filter(|crease| crease.1 > 0) {
                let values =
                    network.preactivations(&DVector::from_row_slice(&face.corners[corner]));
                assert!(values.iter().flatten().nth(neuron - 1).unwrap().abs() < 1e-9);
                ridges += 1;
            }
        }
    }
    assert!(ridges > 100);
}

#[test]
fn no_facet_is_missing_or_doubled() {
    // |x| + |y| + |z| = 1, whose eight faces hide a diamond of area 2 twice.
    let rows = itertools::iproduct!(0..3, [1.0, -1.0]).map(|(axis, sign)| Spot::ith(axis, sign));
    let rows: Vec<[f64; 3]> = rows.map(Into::into).collect();
    let layers = [Layer::new(&rows, &[0.0; 6]), Layer::new(&[[-1.0; 6]], &[1.0])];
    let all = cut(&Network::new(layers.map(Result::unwrap).into()).unwrap(), Some(0.5));
    let total = |wanted: fn(&Part) -> bool| -> f64 {
        all.iter().filter(|face| wanted(&face.part)).map(area).sum()
    };
    assert!((total(|part| matches!(part, Part::Facet { .. })) - 4.0).abs() < 1e-9);
    assert!((total(|part| *part == Part::Ground { label: 1 }) - 0.5).abs() < 1e-9);
    assert!((total(|part| *part == Part::Ground { label: 0 }) - 35.5).abs() < 1e-9);
}

#[test]
fn a_heavy_network_is_refused() {
    let refusal = |shape| tree(&random(shape, 1), [0.0; 3], 3.0, None).unwrap_err();
    assert_eq!([refusal("2-65-1"), refusal("3-60-1")], [SolidError::TooIntricate; 2]);
    assert_eq!(refusal("4-2-1"), SolidError::Inputs(4));
}

#[test]
fn every_stop_of_the_slider_has_the_same_labels_and_another_function() {
    let (mut rng, mut slid) = (random::seeded(1, Stream::Audit), 0);
    for (shape, seed) in itertools::iproduct!(["2-2-1", "2-4-1", "2-3-3-1", "2-3-3"], 0..3) {
        let network = random(shape, seed);
        let Some(open) = ambiguity(&network) else { continue };
        assert!(open.directions > 0 || open.stops.len() == 1);
        for stop in &open.stops {
            for scale in [0.3, 1.0, 3.0, 30.0].repeat(100) {
                let at = random::normals(&mut rng, 2) * scale;
                assert_eq!(
                    stop.label(at.as_slice()),
                    network.label(at.as_slice()),
                    "{shape} {seed}"
                );
            }
        }
        let ends = [&open.stops[0], &open.stops[open.stops.len() - 1]];
        slid += usize::from(crate::audit(ends[0], ends[1], 0).function_error > 0.01);
    }
    assert!(slid >= 6, "{slid}");
}

#[test]
fn three_pieces_pin_two_neurons_and_two_pieces_do_not() {
    let with = |output: [f64; 2], bias| {
        let first = Layer::new(&[[1.2, -0.2], [-0.15, 1.1]], &[0.5, 0.4]).unwrap();
        ambiguity(&Network::new(vec![first, Layer::new(&[output], &[bias]).unwrap()]).unwrap())
            .unwrap()
    };
    let pinned = with([1.0, 0.9], -1.9);
    assert_eq!((pinned.directions, pinned.swings.concat().len()), (0, 2));
    let loose = with([1.0, -0.9], -0.8);
    assert_eq!(loose.directions, 2);
    assert!(loose.swings.iter().all(|lines| lines.len() > 1));
}

#[test]
fn in_space_every_answer_has_its_label_and_every_ridge_its_pieces() {
    let victim = random("3-4-1", 2);
    let (mut space, mut events) = (InSpace::new(&victim), Vec::new());
    let mut sink = |_, event| events.extend(space.place(&event, None));
    extract_with_events(
        &mut Victim::new(&victim),
        &victim.shape(),
        &Settings::default(),
        &mut sink,
    )
    .unwrap();
    let mut seen = [0; 3];
    let mut spanned = 0;
    for Placed { event, switches, .. } in events {
        spanned += switches.iter().filter(|one| one.number > 0 && one.ridges.len() > 1).count();
        match event {
            Event::Ray { ends: asked, .. } | Event::Verified { sample: asked, .. } => {
                seen[0] += asked.len();
                asked
                    .iter()
                    .for_each(|one| assert_eq!(victim.label(one.at.values.as_slice()), one.label));
            }
            Event::Ridge { at, wings, .. } => {
                seen[1] += wings.len();
                for wing in wings {
                    let near = &at.values + wing.values.normalize() * 1e-3;
                    assert!(victim.outputs(near.as_slice())[0].abs() < 1e-6);
                }
            }
            Event::Fitted { network, .. } => {
                seen[2] += usize::from(crate::audit(&victim, &network, 0).agreement.share == 1.0);
            }
            _ => {}
        }
    }
    assert!(seen.iter().all(|&count| count > 0) && spanned > 0, "{seen:?} {spanned}");
}
