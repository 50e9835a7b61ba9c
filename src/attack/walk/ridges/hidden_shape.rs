//! Guessing a hidden shape from the ridges.
//!
//! A neuron's layer is the first in which it is flat, so reading one layer more than the last guess,
//! with room for any number of neurons, shows the shape.

use super::layers::{Reading, Trust};
use super::survey::Survey;
use crate::attack::probe::Probe;
use crate::attack::walk::MOST_NEURONS;
use crate::network::Shape;

/// A guessed shape has room for so many more neurons than were seen, so that the walk looks for them.
const SPARE_NEURONS: usize = 1;

/// The guess that follows the `last` one.
pub(super) fn guess(probe: &Probe, survey: &Survey, last: &Shape) -> Shape {
    let depth = (last.hidden().len() + 1).min(Shape::MAX_LAYERS - 1);
    let roomy = last.with_hidden(&vec![MOST_NEURONS; depth]);
    let (reading, ..) = Reading::default().hidden_layers(probe, survey, &roomy, Trust::Confirmed);
    let mut widths = Vec::from_iter(reading.found().into_iter().take_while(|&found| found > 0));
    match &mut widths[..] {
        // Each direction of the slice has a neuron, even if that never switches.
        [first, .., deepest] => {
            (*first, *deepest) = (probe.width.max(*first), *deepest + SPARE_NEURONS)
        }
        [only] => *only += SPARE_NEURONS,
        [] => widths.extend((!survey.corners.is_empty()).then_some(SPARE_NEURONS)),
    }
    last.with_hidden(&widths)
}
