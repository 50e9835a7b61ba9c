//! Cuts the inputs of a network, two or three, into the convex cells on which it is linear.
//!
//! Layer by layer, a shape is cut along each neuron that changes sign in it. A neuron that only
//! feeds neurons which are off throughout the shape is left out. That keeps wide, sparse
//! networks to a few cells per neuron, where all their lines would make a quadratic number.

use serde::Serialize;

use super::labels::margin_terms;
use super::{Activation, Label, Layer, Network};
use crate::math::polygon::{Affine, Convex, Polygon, Window};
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
    Smooth,
}

impl RegionsError {
    pub fn message(&self) -> Message {
        match self {
            Self::Inputs(inputs) => say!("cells.inputs", inputs),
            Self::Window => say!("cells.window", limit = format!("{MAX_COORDINATE:e}")),
            Self::Smooth => say!("cells.smooth"),
            Self::TooIntricate => {
                say!("cells.too-intricate", regions = MAX_CUTS, millions = MAX_WORK / 1_000_000)
            }
        }
    }
}

/// A convex shape with one label throughout.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Cell<S = Polygon> {
    #[serde(rename = "polygon")]
    pub shape: S,
    pub label: Label,
}

/// What a [`Cutter`] finds.
pub(crate) enum Found<'a, S = Polygon, const N: usize = 2> {
    /// A shape on which the outputs are these functions.
    Linear(S, &'a [Affine<N>]),
    /// A shape on which a hidden neuron has this value, and may be on. Both numbers count from 0.
    Neuron { layer: usize, index: usize, shape: &'a S, value: Affine<N> },
}

/// Why a cut was made.
#[derive(Clone, Copy)]
pub(crate) enum Cut {
    Neuron {
        layer: usize,
        index: usize,
    },
    /// The second label wins on the positive side.
    Tie(Label, Label),
    /// Along a [`Mesh`](super::mesh::Mesh).
    Mesh,
}

/// Cuts shapes within one region, with one budget for all of them.
pub(crate) struct Cutter<const N: usize = 2> {
    inputs: [Affine<N>; N],
    /// Whether to cut along a neuron even where it changes no output.
    pub cuts_idle: bool,
    /// By the number that their sides have.
    pub cuts: Vec<Cut>,
    work: u64,
}

type Report<'a, S, const N: usize> =
    &'a mut dyn FnMut(&mut Cutter<N>, Found<'_, S, N>) -> Result<(), RegionsError>;

/// A neuron's index in its layer, and its value before the activation.
type Neuron<const N: usize> = (usize, Affine<N>);

/// A shape on its way through one layer.
struct Part<S, const N: usize> {
    shape: S,
    /// The index of the weights that lead from `open` to `next`.
    layer: usize,
    /// Neurons that are not yet known to be on or off throughout.
    open: Vec<Neuron<N>>,
    /// The next layer's neurons that may be on, summed over the neurons known to be on.
    next: Vec<Neuron<N>>,
}

impl Cutter {
    pub fn new(window @ [left, bottom, right, top]: Window) -> Result<Self, RegionsError> {
        let bounded = window.iter().all(|side| side.abs() <= MAX_COORDINATE);
        match bounded && left < right && bottom < top {
            true => Ok(Self::within([left.abs().max(right.abs()), bottom.abs().max(top.abs())])),
            false => Err(RegionsError::Window),
        }
    }

    /// The cells of `network` in `polygon`.
    pub fn cells(
        &mut self,
        network: &Network,
        polygon: Polygon,
    ) -> Result<Vec<Cell>, RegionsError> {
        let mut cells = Vec::new();
        self.linear_cells(network, polygon, &mut |cutter, found| {
            if let Found::Linear(polygon, outputs) = found {
                cells.extend(cutter.label(polygon, outputs, None)?);
            }
            Ok(())
        })?;
        Ok(cells)
    }
}

impl<const N: usize> Cutter<N> {
    /// For points whose coordinates are no larger than `sizes`.
    pub fn within(sizes: [f64; N]) -> Self {
        Self { inputs: Affine::coordinates(sizes), cuts_idle: false, cuts: Vec::new(), work: 0 }
    }

    /// Reports the linear cells of `network` in `shape`, and its neurons on the way to them.
    pub fn linear_cells<S: Convex<N>>(
        &mut self,
        network: &Network,
        shape: S,
        report: Report<'_, S, N>,
    ) -> Result<(), RegionsError> {
        let layers = &network.layers;
        if layers[0].inputs() != N {
            return Err(RegionsError::Inputs(layers[0].inputs()));
        }
        if network.shape().is_smooth() {
            return Err(RegionsError::Smooth);
        }
        let mut next = biases(&layers[0]);
        self.inputs.into_iter().enumerate().for_each(|input| feed(&layers[0], &input, &mut next));
        let mut parts = vec![Part { shape, layer: 0, open: Vec::new(), next }];
        while let Some(mut part) = parts.pop() {
            let layer = part.layer;
            let (hidden, corners) = (layer + 1 < layers.len(), part.shape.vertices().len());
            let before = &layers[layer.saturating_sub(1)];
            let may_rest = hidden && layers[layer].activation == Activation::Relu;
            self.spend((part.open.len() + corners) * (part.next.len() + corners))?;
            part.settle([before, &layers[layer]], may_rest, self.cuts_idle);
            if !part.open.is_empty() {
                // The middle one, since neighbours in a layer are often neighbours in the plane.
                let neuron @ (index, value) = part.open.remove(part.open.len() / 2);
                let cut = Cut::Neuron { layer: layer - 1, index };
                let [off, on] = self.split(&part.shape, &value, cut)?;
                let mut next = part.next.clone();
                feed(&layers[layer], &neuron, &mut next);
                parts.push(Part { shape: on, layer, open: part.open.clone(), next });
                leak([before, &layers[layer]], &neuron, &mut part.next);
                parts.push(Part { shape: off, ..part });
            } else if hidden {
                for &(index, value) in &part.next {
                    report(self, Found::Neuron { layer, index, shape: &part.shape, value })?;
                }
                let next = biases(&layers[layer + 1]);
                parts.push(Part { shape: part.shape, layer: layer + 1, open: part.next, next });
            } else {
                let outputs: Vec<_> = part.next.iter().map(|&(_, value)| value).collect();
                report(self, Found::Linear(part.shape, &outputs))?;
            }
        }
        Ok(())
    }

    /// Cuts a linear cell by which label scores highest, apart from any that is `left_out`.
    pub fn label<S: Convex<N>>(
        &mut self,
        shape: S,
        outputs: &[Affine<N>],
        left_out: Option<Label>,
    ) -> Result<Vec<Cell<S>>, RegionsError> {
        // Ties go to the earlier label, as in the forward pass.
        let first = Label::from(left_out == Some(0));
        let (mut parts, mut cells) = (vec![(shape, first, first + 1)], Vec::new());
        while let Some((shape, best, rival)) = parts.pop() {
            let rival = rival + usize::from(left_out == Some(rival));
            if rival == outputs.len().max(2) {
                cells.push(Cell { shape, label: best });
                continue;
            }
            self.spend(shape.vertices().len())?;
            let lead = margin(outputs, (rival, best));
            let (low, high) = shape.range(&lead);
            if low < 0.0 && high > 0.0 {
                let [behind, ahead] = self.split(&shape, &lead, Cut::Tie(best, rival))?;
                parts.extend([(behind, best, rival + 1), (ahead, rival, rival + 1)]);
            } else {
                parts.push((shape, if high > 0.0 { rival } else { best }, rival + 1));
            }
        }
        Ok(cells)
    }

    pub(super) fn split<S: Convex<N>>(
        &mut self,
        shape: &S,
        along: &Affine<N>,
        cut: Cut,
    ) -> Result<[S; 2], RegionsError> {
        self.cuts.push(cut);
        self.spend(0)?;
        Ok(shape.split(along, self.cuts.len() as u32 - 1))
    }

    fn spend(&mut self, work: usize) -> Result<(), RegionsError> {
        self.work += work as u64;
        match self.work > MAX_WORK || self.cuts.len() > MAX_CUTS as usize {
            true => Err(RegionsError::TooIntricate),
            false => Ok(()),
        }
    }
}

impl<S: Convex<N>, const N: usize> Part<S, N> {
    /// Leaves open only the neurons that change sign in the shape and that matter there. They belong
    /// to the first of the `layers`. With `may_rest`, those of the second give nothing while off.
    fn settle(&mut self, layers @ [before, layer]: [&Layer; 2], may_rest: bool, cuts_idle: bool) {
        let Self { shape, open, next, .. } = self;
        let mut peaks = Vec::new();
        open.retain(|neuron| {
            let (low, high) = shape.range(&neuron.1);
            if high > 0.0 && low >= 0.0 {
                feed(layer, neuron, next);
            } else if high > 0.0 {
                peaks.push([high, low * before.leak(neuron.0)]);
            } else {
                leak(layers, neuron, next);
            }
            low < 0.0 && high > 0.0
        });
        if may_rest {
            next.retain(|(row, sum)| {
                let gains = open.iter().zip(&peaks);
                let gains = gains.map(|(from, ends)| {
                    let [on, off] = ends.map(|end| layer.weight[(*row, from.0)] * end);
                    on.max(off).max(0.0)
                });
                let high = shape.range(sum).1;
                high >= 0.0 || high + gains.sum::<f64>() >= 0.0
            });
        }
        open.retain(|from| cuts_idle || next.iter().any(|to| layer.weight[(to.0, from.0)] != 0.0));
    }
}

/// By how much the first label beats the second, on a cell with these outputs.
pub(crate) fn margin<const N: usize>(outputs: &[Affine<N>], labels: (Label, Label)) -> Affine<N> {
    let terms = margin_terms(outputs.len(), labels);
    terms.iter().fold(Affine::constant(0.0), |sum, &(output, by)| sum.plus(by, &outputs[output]))
}

fn biases<const N: usize>(layer: &Layer) -> Vec<Neuron<N>> {
    layer.bias().iter().map(|&bias| Affine::constant(bias)).enumerate().collect()
}

/// Feeds the second layer with what a neuron of the first gives while it is off.
fn leak<const N: usize>(
    [before, layer]: [&Layer; 2],
    (index, value): &Neuron<N>,
    next: &mut [Neuron<N>],
) {
    if before.leak(*index) != 0.0 {
        feed(layer, &(*index, Affine::constant(0.0).plus(before.leak(*index), value)), next);
    }
}

fn feed<const N: usize>(layer: &Layer, (column, value): &Neuron<N>, next: &mut [Neuron<N>]) {
    for (row, sum) in next {
        *sum = sum.plus(layer.weight[(*row, *column)], value);
    }
}
