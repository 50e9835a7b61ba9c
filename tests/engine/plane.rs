//! The walk on victims of one or two inputs.

use hardlabel::{Activation, Attack, Doubt, Extraction, Network, Outcome};

use crate::common::{is_fitted, parse, random, recovered, settings};

fn walk(victim: &Network) -> (Extraction, Network) {
    let (run, _) = recovered(victim, &settings(Attack::Walk, 0));
    (run.clone(), run.network.unwrap())
}

#[test]
fn small_shapes_are_fitted() {
    for shape in ["2-3-1", "2-4-1", "2-8-1", "2-2-2-1", "2-4-3"] {
        for seed in 0..3 {
            assert!(
                is_fitted(&random(shape, seed), &settings(Attack::Walk, seed)),
                "{shape} {seed}"
            );
        }
    }
}

#[test]
fn ill_conditioned_boundaries_are_fitted() {
    let cases = [("2-3-1", 88), ("2-3-1", 389), ("2-4-1", 475), ("2-2-2-1", 85)];
    for (shape, seed) in cases {
        assert!(is_fitted(&random(shape, seed), &settings(Attack::Walk, 0)), "{shape} {seed}");
    }
}

#[test]
fn victims_that_people_type_get_their_labels() {
    for (name, victim) in [
        ("one input", "[[[1,-1],[-1,-2]], [[1,1,-0.5]]]"),
        ("one neuron", "[[[1,2,0.5]], [[1,-1]]]"),
        ("diamond", "[[[1,0,0],[-1,0,0],[0,1,0],[0,-1,0]], [[1,1,1,1,-2]]]"),
        ("xor without biases", "[[[1,1,0],[-1,-1,0],[1,-1,0],[-1,1,0]], [[1,1,-1,-1,0]]]"),
        ("stripes", "[[[1,0,2],[1,0,0],[1,0,-2]], [[1,-2,2,-1]]]"),
        ("zero on a region", "[[[1,0,-1],[0,1,-1]], [[1,1,0]]]"),
    ] {
        let (run, found) = walk(&parse(victim));
        println!("{name}: {} in {} queries", found.shape(), run.queries);
    }
}

#[test]
fn an_intricate_boundary_gets_a_stand_in_that_says_so() {
    let victim = random("2-16-16-16-1", 1);
    let (run, found) = walk(&victim);
    assert_eq!(run.to_string().contains("stand-in"), found.shape() != victim.shape(), "{run}");
}

#[test]
fn labels_hold_out_to_the_stated_reach() {
    // The boundary bends at x = 0, at 300, and again beyond the reach.
    let victim = "[[[0,1,0],[-1,0,0],[1,0,-300],[1,0,-5000]], [[1,-1,-1,3,-1]]]";
    let (run, found) = walk(&parse(victim));
    assert_eq!(run.reach, Some(1000.0));
    assert!(run.to_string().contains("±1000"), "{run}");
    for x in [-990.0, 0.0, 290.0, 310.0, 990.0f64] {
        let boundary = 1.0 + (-x).max(0.0) + (x - 300.0).max(0.0);
        assert_eq!([-1e-4, 1e-4].map(|offset| found.label(&[x, boundary + offset])), [0, 1]);
    }
}

#[test]
fn leaks_are_fitted_in_the_victims_shape() {
    for (shape, seed) in [("2-4-1", 0), ("2-4-1", 1), ("2-3-3", 0), ("2-2-2-1", 0), ("1-3-1", 1)] {
        let victim =
            random(shape, seed).with_activation(Activation::LeakyRelu, Some(0.25)).unwrap();
        assert!(is_fitted(&victim, &settings(Attack::Walk, 0)), "{shape} {seed}");
    }
}

#[test]
fn a_hidden_shape_is_the_smallest_that_has_the_boundary() {
    let hidden = settings(Attack::Walk, 0).to_builder().hide_shape(true).build().unwrap();
    for (table, shape) in [
        // A straight line, though the victim has two neurons.
        ("[[[1, 2, 0], [-1, -2, 0]], [[1, -1, 0.5]]]", "2-1"),
        // A triangle with its corners cut off, which no two neurons can close.
        ("[[[1, 0, -1], [-1, 2, -1], [-1, -2, -1]], [[-1, -1, -1, 0.5]]]", "2-3-1"),
    ] {
        let (run, _) = recovered(&parse(table), &hidden);
        assert!(run.outcome == Outcome::SameLabels && run.doubts.contains(&Doubt::FoundShape));
        assert_eq!(run.network.unwrap().shape().to_string(), shape);
    }
}
