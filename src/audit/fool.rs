//! What a copy is good for: changing a few pixels of an image so that its label changes.

use nalgebra::DVector;

use crate::network::labels::rival;
use crate::network::{Network, label_of};

/// More changed pixels than this would not be a few.
const MOST_PIXELS: usize = 100;
/// The new label must win by this share of the old one's lead, so that a copy's errors do not matter.
const LEAD: f64 = 0.01;

/// The image, whose pixels run from 0 to 1, with the fewest that this search found set to 0 or 1.
pub(crate) fn fool(copy: &Network, image: &[f64]) -> Option<Vec<f64>> {
    let outputs = copy.outputs(image);
    let label = label_of(&outputs);
    let lead = LEAD * rival(&outputs, label).1;
    let (mut best, mut most) = (None, MOST_PIXELS);
    for target in (0..copy.shape().classes()).filter(|&target| target != label) {
        let (mut changed, mut is_free) =
            (DVector::from_column_slice(image), vec![true; image.len()]);
        for count in 1..=most {
            // The pixel that gains most if the neurons stay as they are.
            let margin = copy.tangent(&changed).margin((target, label));
            let end = |pixel: usize| f64::from(margin.gradient()[pixel] > 0.0);
            let gain = |pixel: usize| margin.gradient()[pixel] * (end(pixel) - changed[pixel]);
            let free = (0..image.len()).filter(|&pixel| is_free[pixel]);
            let pixel = free.max_by(|&a, &b| gain(a).total_cmp(&gain(b)));
            let Some(pixel) = pixel.filter(|&pixel| gain(pixel) > 0.0) else { break };
            (changed[pixel], is_free[pixel]) = (end(pixel), false);
            if rival(&copy.outputs(changed.as_slice()), label).1 < -lead {
                (best, most) = (Some(changed.data.into()), count - 1);
                break;
            }
        }
    }
    best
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
}
