//! The network that is being trained, in float32. Each of its inputs is divided by its size, with
//! the 1 that the biases multiply, so that inputs near and far count alike.

use crate::math::lanes::Real;
use crate::network::Network;
use crate::network::packed::Packed;
use crate::network::train::adam::{Adam, BATCH, Tuning};

pub(super) type Student = Adam<f32>;
/// One quantity, for each input of a batch.
pub(super) type Row = [f32; BATCH];

const TUNING: Tuning<f32> = Tuning {
    memory: 0.995,
    epsilon: 0.0,
    hopeless: 12.0,
    is_rate_relative: true,
    decays_biases: true,
};

/// The first `frozen[k]` neurons of layer k read only frozen neurons, and are not trained.
pub(super) fn new(network: &Network, frozen: Vec<usize>) -> Student {
    Adam::new(Packed::of(network), frozen, TUNING)
}

/// Each input's label, and by how much that beats the next best.
pub(super) fn predict(student: &mut Student) -> ([u8; BATCH], Row) {
    let scores = student.forward();
    if let [only] = scores {
        return (only.map(|score| u8::from(score > 0.0)), only.map(f32::abs));
    }
    let (mut labels, mut best, mut next) = ([0; BATCH], [f32::MIN; BATCH], [f32::MIN; BATCH]);
    for (scores, label) in scores.iter().zip(0..) {
        for (lane, &score) in scores.iter().enumerate() {
            let leads = score > best[lane];
            next[lane] = if leads { best[lane] } else { score.larger(next[lane]) };
            labels[lane] = if leads { label } else { labels[lane] };
            best[lane] = score.larger(best[lane]);
        }
    }
    (labels, std::array::from_fn(|lane| best[lane] - next[lane]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::{self, Stream};
    use crate::network::labels::rival;

    #[test]
    fn labels_and_margins_are_those_of_the_network() {
        for shape in ["3-1", "2-5-1", "7-9-6-4"] {
            let network = Network::random(&shape.parse().unwrap(), 1);
            let (mut student, mut rng) =
                (new(&network, Vec::new()), random::seeded(0, Stream::Audit));
            let inputs = [(); BATCH].map(|()| random::normals(&mut rng, network.shape().inputs()));
            for (axis, row) in student.inputs().iter_mut().enumerate() {
                *row = inputs.each_ref().map(|input| (input.push(1.0)[axis] / 2.0) as f32);
            }
            let (labels, margins) = predict(&mut student);
            for (lane, input) in inputs.iter().enumerate() {
                let label = student.model.network().label(input.as_slice());
                assert_eq!(usize::from(labels[lane]), label);
                let margin = rival(&network.outputs(input.as_slice()), label).1;
                assert!((2.0 * f64::from(margins[lane]) - margin).abs() < 1e-4, "{shape}");
            }
        }
    }
}
