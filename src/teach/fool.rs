//! What a copy is good for: changing a few pixels of an image so that its label changes.
//!
//! For each other label it sets one pixel after another to 0 or 1, each time the one that the
//! copy's gradient favours most (neurons that are off count a hundredth), until the copy's answer
//! changes. It keeps the fewest, up to 100, which need not be the fewest possible.

use nalgebra::DVector;

use crate::network::labels::rival;
use crate::network::tangent::effects;
use crate::network::{Label, Network};

/// More changed pixels than this would not be a few.
const MOST_PIXELS: usize = 100;
/// The new label must win by this share of the old one's lead, so that a copy's errors do not matter.
const LEAD: f64 = 0.01;
/// Where all neurons are off the gradient is zero, so those that are off count this much.
const LEAK: f64 = 0.01;

/// The image, whose pixels run from 0 to 1, with the fewest that this search found set to 0 or 1.
pub(crate) fn fool(copy: &Network, image: &[f64]) -> Option<Vec<f64>> {
    let label = copy.label(image);
    let targets = (0..copy.shape().classes()).filter(|&target| target != label);
    let fewest =
        targets.filter_map(|target| push(copy, image, (target, label))).min_by_key(|found| found.0);
    fewest.map(|(_, changed)| changed.data.into())
}

/// Changes pixels in favour of `target` until the label is lost. Gives their number, and the image.
fn push(
    copy: &Network,
    image: &[f64],
    (target, label): (Label, Label),
) -> Option<(usize, DVector<f64>)> {
    let lead = LEAD * rival(&copy.outputs(image), label).1;
    let (mut changed, mut is_free) = (DVector::from_column_slice(image), vec![true; image.len()]);
    let factors = copy.tangent(&changed).margin((target, label)).effects.pop()?;
    let leak = effects(&copy.layers, |_, _| 1.0, factors).swap_remove(0) * LEAK;
    for count in 1..=MOST_PIXELS {
        // The pixel that gains most if the neurons stay as they are.
        let slope = copy.tangent(&changed).margin((target, label)).gradient() + &leak;
        let end = |pixel: usize| f64::from(slope[pixel] > 0.0);
        let gain = |pixel: usize| slope[pixel] * (end(pixel) - changed[pixel]);
        let free = (0..image.len()).filter(|&pixel| is_free[pixel] && gain(pixel) > 0.0);
        let pixel = free.max_by(|&a, &b| gain(a).total_cmp(&gain(b)))?;
        (changed[pixel], is_free[pixel]) = (end(pixel), false);
        if rival(&copy.outputs(changed.as_slice()), label).1 < -lead {
            return Some((count, changed));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::Layer;

    #[test]
    fn it_changes_the_pixels_that_count_most_and_no_more() {
        let network =
            |bias| Network::new(vec![Layer::new(&[[1.0, -3.0, 2.0, 9.0]], &[bias]).unwrap()]);
        let image = [0.0, 1.0, 0.0, 1.0];
        assert_eq!(fool(&network(-10.0).unwrap(), &image), Some(vec![0.0, 0.0, 1.0, 1.0]));
        assert_eq!(fool(&network(0.0).unwrap(), &image), Some(vec![0.0, 1.0, 0.0, 0.0]));
        assert_eq!(fool(&network(-20.0).unwrap(), &image), None);
    }

    #[test]
    fn it_finds_its_way_from_where_every_neuron_is_off() {
        let hidden = Layer::new(&[[2.0, -1.0, 1.5]], &[-1.5]).unwrap();
        let network = Network::new(vec![hidden, Layer::new(&[[1.0]], &[-0.6]).unwrap()]).unwrap();
        assert_eq!(fool(&network, &[0.0, 1.0, 0.0]), Some(vec![1.0, 1.0, 1.0]));
    }
}
