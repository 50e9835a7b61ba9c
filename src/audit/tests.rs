use crate::audit::align;
use crate::network::fixtures::{gaussian, network};

#[test]
fn both_networks_come_out_in_the_papers_scaling() {
    let victim = network(&[&[&[2.0, 4.0, 2.0], &[-4.0, 1.0, 8.0]], &[&[3.0, 1.0, -5.0]]]);
    let found = network(&[&[&[-8.0, 2.0, 16.0], &[1.0, 2.0, 1.0]], &[&[1.0, 12.0, -10.0]]]);
    let expected = network(&[&[&[1.0, 2.0, 1.0], &[-1.0, 0.25, 2.0]], &[&[3.0, 2.0, -2.5]]]);
    let aligned = align(&victim, &found).unwrap();
    for network in [aligned.victim, aligned.found] {
        for (a, b) in network.layers.iter().zip(&expected.layers) {
            assert!((&a.weight - &b.weight).amax() + (&a.bias - &b.bias).amax() < 1e-14);
        }
    }
}

#[test]
fn a_neuron_with_no_slope_gets_a_unit_row() {
    let victim = network(&[&[&[0.0, 4.0, 2.0]], &[&[3.0, -6.0]]]);
    let found = network(&[&[&[1e-15, 2.0, 1.0]], &[&[1.0, -1.0]]]);
    let aligned = align(&victim, &found).unwrap();
    assert_eq!(aligned.victim, network(&[&[&[0.0, 1.0, 0.5]], &[&[1.0, -0.5]]]));
    assert!(aligned.parameter_error() < 1e-15);
}

#[test]
fn other_shapes_do_not_align() {
    assert!(align(&gaussian("2-2-1", 0), &gaussian("2-3-1", 0)).is_none());
}
