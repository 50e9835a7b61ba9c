//! Finds a small network that has a painting's labels, by training ever larger ones.

use super::{Samples, TrainError, Trainer};
use crate::network::{Activation, DataSet, Forward, Label, Network, Shape};

/// A painting is a square of this many cells a side, row by row from the top, that covers ±`HALF`.
pub(crate) const SIDE: usize = 96;
const HALF: f64 = 3.5;

/// Hidden widths, the steps that they get, and the overlap with which they will do. A small victim
/// is quicker to copy and easier to read, but only if it has the shape well.
const SIZES: [(&[usize], usize, f64); 5] = [
    (&[4], 600, 0.95),
    (&[8], 800, 0.95),
    (&[8, 8], 1200, 0.94),
    (&[16, 16], 3000, 0.92),
    (&[16, 16, 16], 3000, 0.0),
];
/// Steps between two snapshots.
const STRIDE: usize = 300;
/// Cells this near another label count several times, since the shape is decided there.
const EDGE_CELLS: usize = 3;
const EDGE_WEIGHT: usize = 4;
/// Weights with four decimals take a third of the room in a link.
const PARTS: f64 = 1e4;

/// The best network so far.
#[derive(Clone, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Snapshot {
    pub network: Network,
    /// Cells that have their painted label, over cells that either side does not leave at 0.
    pub overlap: f64,
    pub done: bool,
}

pub(crate) struct PaintingTrainer {
    painting: Vec<Label>,
    samples: Samples,
    /// Its inputs, outputs and activation.
    ends: Shape,
    size: usize,
    trainer: Trainer,
    best: Option<Snapshot>,
}

impl PaintingTrainer {
    pub fn new(painting: &[u8], activation: Activation) -> Result<Self, TrainError> {
        if painting.len() != SIDE * SIDE {
            return Err(TrainError::Width { found: painting.len(), wanted: SIDE * SIDE });
        }
        let painting: Vec<Label> = painting.iter().copied().map(Label::from).collect();
        let classes = painting.iter().max().map_or(0, |label| label + 1);
        let (samples, outputs) = (samples(&painting)?, if classes > 2 { classes } else { 1 });
        let ends = Shape::unchecked(vec![2, outputs]).with_activation(activation);
        let trainer = trainer(0, &ends, &samples)?;
        Ok(Self { painting, samples, ends, size: 0, trainer, best: None })
    }

    /// Trains a little more. Call it until a snapshot is `done`.
    pub fn advance(&mut self) -> Result<Snapshot, TrainError> {
        let is_trained = self.trainer.advance(STRIDE) == 0;
        let network = rounded(self.trainer.network());
        let now = Snapshot { overlap: overlap(&network, &self.painting), network, done: false };
        let best = self.best.take().filter(|best| best.overlap > now.overlap).unwrap_or(now);
        let done = is_trained && best.overlap >= SIZES[self.size].2;
        if is_trained && !done {
            self.size += 1;
            self.trainer = trainer(self.size, &self.ends, &self.samples)?;
        }
        Ok(self.best.insert(Snapshot { done, ..best }).clone())
    }
}

/// The painting in which each cell has the label of the nearest point of a data set, if one is near.
pub(crate) fn painted(set: DataSet) -> Vec<u8> {
    let points = set.points(1);
    let label = |cell| {
        let [x, y] = centre(cell);
        let gaps = points.iter().map(|([a, b], label)| (libm::hypot(a - x, b - y), *label as u8));
        gaps.filter(|gap| gap.0 < 0.5).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |gap| gap.1)
    };
    (0..SIDE * SIDE).map(label).collect()
}

fn trainer(size: usize, ends: &Shape, samples: &Samples) -> Result<Trainer, TrainError> {
    let (hidden, steps, _) = SIZES[size];
    Trainer::new(&ends.with_hidden(hidden), samples.clone(), steps, 1)
}

fn centre(cell: usize) -> [f64; 2] {
    let place = |index: usize| HALF * ((2 * index + 1) as f64 / SIDE as f64 - 1.0);
    [place(cell % SIDE), -place(cell / SIDE)]
}

fn samples(painting: &[Label]) -> Result<Samples, TrainError> {
    let mut samples = Samples::new(2);
    let around = |index: usize| index.saturating_sub(EDGE_CELLS)..SIDE.min(index + EDGE_CELLS + 1);
    for (cell, &label) in painting.iter().enumerate() {
        let near = itertools::iproduct!(around(cell / SIDE), around(cell % SIDE));
        let is_edge = near.into_iter().any(|(row, column)| painting[row * SIDE + column] != label);
        for _ in 0..if is_edge { EDGE_WEIGHT } else { 1 } {
            samples.push(&centre(cell), label)?;
        }
    }
    // Nothing is painted beyond the square either, and the panels show some of that.
    for (cell, reach) in itertools::iproduct!(0..SIDE * SIDE, [1.3, 2.0]) {
        let is_rim = [cell / SIDE, cell % SIDE].iter().any(|index| [0, SIDE - 1].contains(index));
        if is_rim && painting[cell] == 0 {
            samples.push(&centre(cell).map(|x| x * reach), 0)?;
        }
    }
    Ok(samples)
}

fn rounded(mut network: Network) -> Network {
    network.parameters_mut().for_each(|value| *value = libm::round(*value * PARTS) / PARTS);
    network
}

fn overlap(network: &Network, painting: &[Label]) -> f64 {
    let mut forward = Forward::new(network);
    let (mut both, mut either) = (0_u32, 0_u32);
    for (cell, &painted) in painting.iter().enumerate() {
        let learnt = forward.label(centre(cell).into_iter().enumerate());
        both += u32::from(painted != 0 && learnt == painted);
        either += u32::from(painted != 0 || learnt != 0);
    }
    f64::from(both) / f64::from(either.max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn learn(label: impl Fn([f64; 2]) -> u8) -> Snapshot {
        let painting: Vec<u8> = (0..SIDE * SIDE).map(|cell| label(centre(cell))).collect();
        let mut trainer = PaintingTrainer::new(&painting, Activation::Relu).unwrap();
        std::iter::repeat_with(|| trainer.advance().unwrap()).find(|now| now.done).unwrap()
    }

    #[test]
    fn a_plain_shape_gets_a_small_network_and_an_intricate_one_a_larger() {
        let band = learn(|[x, _]| u8::from(x.abs() < 1.0));
        assert_eq!(band.network.shape().hidden(), [4]);
        let h = learn(|[x, y]| {
            u8::from(x.abs() < 2.2 && y.abs() < 2.6 && (x.abs() > 1.0 || y.abs() < 0.6))
        });
        assert!(h.network.shape().hidden().len() > 1 && h.overlap >= 0.9, "{}", h.overlap);
        assert_eq!([[0.0, 0.0], [0.0, 2.0], [1.6, 2.0]].map(|at| h.network.label(&at)), [1, 0, 1]);
    }

    #[test]
    fn each_colour_gets_an_output() {
        let flag = learn(|[x, y]| if y.abs() > 1.5 { 0 } else { 1 + u8::from(x > 0.0) });
        assert_eq!(
            [[-2.0, 0.0], [2.0, 0.0], [0.0, 3.0]].map(|at| flag.network.label(&at)),
            [1, 2, 0]
        );
    }

    #[test]
    fn a_blank_or_misshapen_painting_is_refused() {
        assert!(matches!(
            PaintingTrainer::new(&[0; SIDE * SIDE], Activation::Relu),
            Err(TrainError::OneLabel)
        ));
        assert!(matches!(
            PaintingTrainer::new(&[1; 5], Activation::Relu),
            Err(TrainError::Width { .. })
        ));
    }
}
