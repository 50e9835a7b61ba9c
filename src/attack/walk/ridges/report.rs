//! A reading as an event. The attack itself uses none of this.

use super::features::features;
use super::layers::Reading;
use super::survey::Survey;
use crate::attack::event::{Bin, Event};
use crate::attack::geometry::Point;
use crate::network::Network;

pub(super) fn report(reading: &Reading, survey: &Survey) -> Event {
    let mut open: Vec<_> =
        survey.corners.iter().filter(|corner| survey.ridge(corner).is_some()).collect();
    let (ridges, mut bins) = (open.len(), Vec::new());
    for (layer, neurons) in reading.neurons.iter().enumerate() {
        let own =
            neurons.iter().map(|neuron| Bin { ridges: 0, whole: neuron.is_whole(), at: None });
        let mut own: Vec<_> = own.collect();
        open.retain(|corner| {
            let at = features(&reading.known[..layer], &corner.at);
            let owner = neurons.iter().position(|neuron| neuron.passes(&at, corner.error));
            let Some(bin) = owner.map(|owner| &mut own[owner]) else { return true };
            bin.ridges += 1;
            bin.at.get_or_insert_with(|| Point::dense(corner.at.clone()));
            false
        });
        bins.push(own);
    }
    let mut pairs = Vec::new();
    for piece in &survey.pieces {
        let (low, high) = (piece.crossing.minus, piece.crossing.plus);
        match pairs.iter_mut().find(|(a, b, _)| (*a, *b) == (low, high)) {
            Some((.., pieces)) => *pieces += 1,
            None => pairs.push((low, high, 1)),
        }
    }
    let layers = reading.layers();
    Event::Neurons {
        found: reading.found(),
        corners: survey.corners.len(),
        pieces: survey.pieces.len(),
        first: (!layers.is_empty()).then_some(Network { layers }),
        ridges,
        bins,
        pairs,
    }
}
