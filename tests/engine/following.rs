//! Victims whose neurons have to be followed: layers that widen or leak, and hidden shapes.

use hardlabel::{Activation, Attack, Doubt, Network, Outcome, Settings};

use crate::common::{SAME_FUNCTION, audited, random, recovered, settings};

fn hiding(seed: u64) -> Settings {
    settings(Attack::Walk, seed).to_builder().hide_shape(true).build().unwrap()
}

fn leaky(shape: &str, seed: u64) -> Network {
    let shape: hardlabel::Shape = shape.parse().unwrap();
    Network::random(&shape.with_activation(Activation::LeakyRelu), seed)
}

#[test]
fn a_layer_behind_one_that_is_wider_than_the_inputs_is_read_and_not_fitted() {
    for shape in ["4-8-8-1", "3-12-6-1", "4-16-8-3"] {
        let (run, _) = recovered(&random(shape, 0), &settings(Attack::Walk, 0));
        let is_read =
            !run.doubts.iter().any(|doubt| matches!(doubt, Doubt::Fitted | Doubt::StandIn));
        assert!(is_read, "{shape}: {run}");
    }
}

#[test]
fn each_neurons_own_leak_is_found() {
    for shape in ["20-6-1", "12-6-6-3"] {
        let mut layers = leaky(shape, 0).layers().to_vec();
        layers[0] = layers[0].clone().with_slopes(&[0.02, 0.3, 0.1, 0.05, 0.2, 0.15]).unwrap();
        let (run, report) = recovered(&Network::new(layers).unwrap(), &settings(Attack::Walk, 0));
        assert_eq!(run.outcome, Outcome::Equivalent, "{shape}: {run}");
        assert!(run.to_string().contains(&format!("a {shape} leaky ReLU network")), "{run}");
        assert!(report.function_error < SAME_FUNCTION, "{shape}: {report:?}");
    }
}

#[test]
fn a_hidden_shape_is_found_and_never_claimed_as_proved() {
    for shape in ["16-6-1", "12-6-6-3"] {
        let victim = random(shape, 0);
        let (run, report) = recovered(&victim, &hiding(0));
        assert_eq!(run.outcome, Outcome::SameLabels, "{shape}: {run}");
        assert!(run.doubts.contains(&Doubt::FoundShape), "{shape}: {run}");
        assert!(report.function_error < SAME_FUNCTION, "{shape}: {report:?}");
        assert_eq!(run.network.unwrap().shape(), victim.shape());
    }
}

#[test]
fn a_hidden_shape_that_is_half_found_still_leaves_a_good_copy() {
    let settings = hiding(0).to_builder().max_queries(60_000).build().unwrap();
    let (run, report) = audited(&leaky("4-8-8-1", 0), &settings);
    assert!(!run.outcome.is_success() && report.unwrap().agreement.share > 0.97, "{run}");
}
