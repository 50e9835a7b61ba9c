//! Cuts the plane of a two-input network into the convex cells on which it is linear.
//!
//! Layer by layer, a polygon is cut along each neuron that changes sign in it. A neuron that only
//! feeds neurons which are off throughout the polygon is left out. That keeps wide, sparse
//! networks to a few cells per neuron, where all their lines would make a quadratic number.

use super::labels::margin_terms;
use super::{Label, Layer, Network};
use crate::math::polygon::{Affine, Polygon, Segment, Window};
use crate::text::{Message, say};

const MAX_CUTS: u32 = 200_000;
/// Evaluations and updates of affine functions: about a second's worth.
const MAX_WORK: u64 = 400_000_000;
/// Beyond this, values of the largest networks could overflow.
const MAX_COORDINATE: f64 = 1e100;

/// Why a network cannot be cut into cells.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.message())]
pub(crate) enum RegionsError {
    Inputs(usize),
    Window,
    TooIntricate,
}

impl RegionsError {
    pub fn message(&self) -> Message {
        match self {
            Self::Inputs(inputs) => say!("cells.inputs", inputs),
            Self::Window => say!("cells.window", limit = format!("{MAX_COORDINATE:e}")),
            Self::TooIntricate => {
                say!("cells.too-intricate", regions = MAX_CUTS, millions = MAX_WORK / 1_000_000)
            }
        }
    }
}

/// What a [`Cutter`] finds.
pub(crate) enum Found<'a> {
    /// A polygon on which the outputs are these functions.
    Cell(Polygon, &'a [Affine]),
    /// A stretch of the line on which a hidden neuron switches. Both numbers count from 0.
    Switch { layer: usize, index: usize, segment: Segment },
}

/// Cuts polygons within one window, with one budget for all of them.
pub(crate) struct Cutter {
    window: Window,
    cuts: u32,
    work: u64,
}

/// A neuron's index in its layer, and its value before the ReLU.
type Neuron = (usize, Affine);

/// A polygon on its way through one layer.
struct Part {
    polygon: Polygon,
    /// The index of the weights that lead from `open` to `next`.
    layer: usize,
    /// Neurons that are not yet known to be on or off throughout.
    open: Vec<Neuron>,
    /// The next layer's neurons that may be on, summed over the neurons known to be on.
    next: Vec<Neuron>,
}

impl Cutter {
    pub fn new(window: Window) -> Result<Self, RegionsError> {
        let bounded = window.iter().all(|side| side.abs() <= MAX_COORDINATE);
        match bounded && window[0] < window[2] && window[1] < window[3] {
            true => Ok(Self { window, cuts: 0, work: 0 }),
            false => Err(RegionsError::Window),
        }
    }

    /// Reports the linear cells of `network` in `polygon`, and where its neurons switch.
    pub fn linear_cells(
        &mut self,
        network: &Network,
        polygon: Polygon,
        report: &mut dyn FnMut(&mut Self, Found<'_>) -> Result<(), RegionsError>,
    ) -> Result<(), RegionsError> {
        let layers = &network.layers;
        if layers[0].inputs() != 2 {
            return Err(RegionsError::Inputs(layers[0].inputs()));
        }
        let mut next = biases(&layers[0]);
        for input in Affine::coordinates(self.window).into_iter().enumerate() {
            feed(&layers[0], &input, &mut next);
        }
        let mut parts = vec![Part { polygon, layer: 0, open: Vec::new(), next }];
        while let Some(mut part) = parts.pop() {
            let layer = part.layer;
            let (hidden, corners) = (layer + 1 < layers.len(), part.polygon.vertices().len());
            self.spend((part.open.len() + corners) * (part.next.len() + corners))?;
            part.settle(&layers[layer], hidden);
            if !part.open.is_empty() {
                // The middle one, since neighbours in a layer are often neighbours in the plane.
                let neuron = part.open.remove(part.open.len() / 2);
                let [off, on] = self.split(&part.polygon, &neuron.1)?;
                let mut next = part.next.clone();
                feed(&layers[layer], &neuron, &mut next);
                parts.push(Part { polygon: on, layer, open: part.open.clone(), next });
                parts.push(Part { polygon: off, ..part });
            } else if hidden {
                for &(index, value) in &part.next {
                    if let Some(segment) = part.polygon.zero_segment(&value) {
                        report(self, Found::Switch { layer, index, segment })?;
                    }
                }
                let next = biases(&layers[layer + 1]);
                parts.push(Part { polygon: part.polygon, layer: layer + 1, open: part.next, next });
            } else {
                let outputs: Vec<_> = part.next.iter().map(|&(_, value)| value).collect();
                report(self, Found::Cell(part.polygon, &outputs))?;
            }
        }
        Ok(())
    }

    /// Cuts a linear cell by label, and appends the parts to `cells`.
    pub fn label(
        &mut self,
        polygon: Polygon,
        outputs: &[Affine],
        cells: &mut Vec<(Polygon, Label)>,
    ) -> Result<(), RegionsError> {
        // Ties go to the earlier label, as in the forward pass.
        let mut parts = vec![(polygon, 0, 1)];
        while let Some((polygon, best, rival)) = parts.pop() {
            if rival == outputs.len().max(2) {
                cells.push((polygon, best));
                continue;
            }
            self.spend(polygon.vertices().len())?;
            let terms = margin_terms(outputs.len(), (rival, best));
            let lead =
                terms.iter().fold(Affine::default(), |sum, &(i, by)| sum.plus(by, &outputs[i]));
            let (low, high) = polygon.range(&lead);
            if low < 0.0 && high > 0.0 {
                let [behind, ahead] = self.split(&polygon, &lead)?;
                parts.extend([(behind, best, rival + 1), (ahead, rival, rival + 1)]);
            } else {
                parts.push((polygon, if high > 0.0 { rival } else { best }, rival + 1));
            }
        }
        Ok(())
    }

    fn split(&mut self, polygon: &Polygon, along: &Affine) -> Result<[Polygon; 2], RegionsError> {
        self.cuts += 1;
        self.spend(0)?;
        Ok(polygon.split(along, self.cuts))
    }

    fn spend(&mut self, work: usize) -> Result<(), RegionsError> {
        self.work += work as u64;
        match self.work > MAX_WORK || self.cuts > MAX_CUTS {
            true => Err(RegionsError::TooIntricate),
            false => Ok(()),
        }
    }
}

impl Part {
    /// Leaves open only the neurons that change sign in the polygon and that matter there.
    fn settle(&mut self, layer: &Layer, next_is_hidden: bool) {
        let Self { polygon, open, next, .. } = self;
        let mut peaks = Vec::new();
        open.retain(|neuron| {
            let (low, high) = polygon.range(&neuron.1);
            if high > 0.0 && low >= 0.0 {
                feed(layer, neuron, next);
            } else if high > 0.0 {
                peaks.push(high);
            }
            low < 0.0 && high > 0.0
        });
        if next_is_hidden {
            next.retain(|(row, sum)| {
                let gains = open.iter().zip(&peaks);
                let gains = gains.map(|(from, peak)| layer.weight[(*row, from.0)].max(0.0) * peak);
                let high = polygon.range(sum).1;
                high >= 0.0 || high + gains.sum::<f64>() >= 0.0
            });
        }
        open.retain(|from| next.iter().any(|to| layer.weight[(to.0, from.0)] != 0.0));
    }
}

fn biases(layer: &Layer) -> Vec<Neuron> {
    layer.bias().iter().map(|&bias| Affine::constant(bias)).enumerate().collect()
}

fn feed(layer: &Layer, (column, value): &Neuron, next: &mut [Neuron]) {
    for (row, sum) in next {
        *sum = sum.plus(layer.weight[(*row, *column)], value);
    }
}
