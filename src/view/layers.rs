//! The layers that a walk has read so far, beside the victim's own.

use serde::Serialize;

use super::fold::Fold;
use super::picture::{Drawn, Picture};
use super::within::Within;
use crate::attack::event::Bin;
use crate::math::random::{self, Stream};
use crate::network::{Layer, Network};
use crate::text::say;

/// With more neurons, their lines would hide each other, and be slow to cut.
const MOST_LINES: usize = 48;
/// To show how a line straightens, so many neurons are tried, each on so many planes.
const TRIED_NEURONS: usize = 4;
const TRIED_PLANES: usize = 8;
/// A neuron switches where its value is within this share of the largest of its layer.
const SWITCHES: f64 = 1e-3;

/// One neuron of a later layer, on a plane through one of its ridges.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Straightened {
    /// From 0.
    pub layer: usize,
    /// Its number in the victim.
    pub number: usize,
    pub picture: Drawn,
    pub fold: Fold,
}

/// A report of the ridges: the layers that it has found, and their neurons' bins.
pub(super) struct Layers<'a> {
    pub within: &'a Within,
    pub found: Option<&'a Network>,
    pub bins: &'a [Vec<Bin>],
}

impl Layers<'_> {
    /// For each bin, the number from 1 of the victim's neuron that switches at its ridge, or 0.
    pub fn numbers(&self) -> Vec<Vec<usize>> {
        let (Within { victim, inverse, .. }, mut before) = (self.within, 0);
        let (mut all, hidden) = (Vec::new(), &victim.layers[..victim.layers.len() - 1]);
        for (depth, (bins, layer)) in self.bins.iter().zip(hidden).enumerate() {
            let mut numbers = Vec::new();
            for Bin { at, .. } in bins {
                let number = at.as_ref().and_then(|at| {
                    let values = victim.preactivations(&(inverse * &at.values)).swap_remove(depth);
                    let (neuron, least) = values.abs().argmin();
                    (least <= SWITCHES * (1.0 + values.amax())).then_some(before + neuron + 1)
                });
                numbers.push(number.filter(|number| !numbers.contains(number)).unwrap_or(0));
            }
            before += layer.outputs();
            all.push(numbers);
        }
        all
    }

    /// The layer that the walk is mainly at: the last with half its neurons, or with some after a
    /// full one.
    pub fn reached(&self) -> usize {
        let share = |depth: usize| {
            self.bins[depth].len() as f64 / self.within.victim.layers[depth].outputs() as f64
        };
        let is_reached =
            |&depth: &usize| share(depth) >= 0.5 || (share(depth) > 0.0 && share(depth - 1) == 1.0);
        // An attack that is not told the shape may read more layers than there are.
        let depth = self.bins.len().min(self.within.victim.layers.len() - 1);
        (1..depth).rfind(is_reached).unwrap_or(0)
    }

    /// The clearest of a few folds of a later layer, with its neuron's number and its plane.
    pub fn fold(
        &self,
        depth: usize,
        numbers: &[usize],
        home: &Picture,
    ) -> Option<(usize, Picture, Fold)> {
        let (within, found) = (self.within, &self.found?.layers);
        let (known, own) = (found.get(..depth)?, found.get(depth)?);
        if known.iter().map(Layer::outputs).sum::<usize>() > MOST_LINES {
            return None;
        }
        let before: usize = within.victim.shape().hidden()[..depth].iter().sum();
        let (mut rng, mut best) = (random::seeded(0, Stream::Audit), None);
        let rows = self.bins[depth].iter().zip(numbers).enumerate();
        let whole = rows.filter(|(_, (bin, number))| bin.whole && **number > 0);
        for (row, (Bin { at, .. }, &number)) in whole.take(TRIED_NEURONS) {
            let network = Network { layers: [known, &[own.select([row])]].concat() };
            let origin = home.dense(at.as_ref()?);
            let half = origin.norm() + 2.0 * within.gain();
            for _ in 0..TRIED_PLANES {
                let ways = [(); 2].map(|()| random::normals(&mut rng, within.dimensions()));
                let ways = ways.map(|way| home.dense(&within.input(&way)));
                let words = say!("plane.ridge", number);
                let pane = home.through(origin.clone(), ways, words).framed(half);
                let victim = within.cut(&within.victim, &pane);
                // While an earlier layer lacks a neuron, only part of the line is the victim's.
                let is_true = |[at, _]: &[[f64; 2]; 2]| {
                    let values = victim.preactivations(&at.to_vec().into()).swap_remove(depth);
                    values[number - before - 1].abs() <= SWITCHES * (1.0 + values.amax())
                };
                let fold = Fold::of(&within.cut(&network, &pane), pane.window);
                let fold = fold.filter(|fold| fold.line.iter().flatten().all(is_true));
                let both = fold.map(|fold| (number, pane, fold)).into_iter().chain(best);
                best = both.max_by(|a, b| a.2.merit.total_cmp(&b.2.merit));
            }
        }
        best
    }
}

/// Makes hidden layers of those found, so that their lines can be cut. Of many, keeps the first.
pub(super) fn for_lines(Network { mut layers }: Network) -> Option<Network> {
    while layers.iter().map(Layer::outputs).sum::<usize>() > MOST_LINES {
        layers.pop();
    }
    let output = Layer::new(&[vec![0.0; layers.last()?.outputs()]], &[-1.0]).ok()?;
    layers.push(output);
    Some(Network { layers })
}
