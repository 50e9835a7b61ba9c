//! Covering labelled points with convex cells whose sides are known planes.
//!
//! Labels change only on pieces, so each label's region is a union of cells cut out by the pieces'
//! planes. Few, large cells guess best at the points that have not been asked, and each is grown
//! greedily, as rules are in Quinlan's FOIL.

use nalgebra::DVector;

use crate::attack::geometry::{Plane, Point};
use crate::attack::probe::sampler::Labeller;
use crate::math::linalg::bisect;
use crate::math::polygon::Side;
use crate::network::{Label, cells};

/// A set of points, by their indices.
type Bits = Vec<u64>;
const WORD: usize = u64::BITS as usize;

/// A cell, by the sides of the planes that bound it.
type Cell = cells::Cell<Vec<Side>>;

#[derive(Default)]
pub(super) struct Cover {
    /// With unit normals.
    pub planes: Vec<Plane>,
    pub points: Vec<(DVector<f64>, Label)>,
    /// None has label 0, which is what the space outside them has.
    pub cells: Vec<Cell>,
    /// For each plane, the points on its positive side, of the first `sorted`.
    above: Vec<Bits>,
    sorted: usize,
}

impl Cover {
    /// Drops the cells that hold a point of another label, and covers what is then bare. Returns
    /// the pairs of points with different labels that no plane parts.
    pub fn mend(&mut self, classes: usize) -> Vec<[usize; 2]> {
        self.sort_points();
        let (mut cells, mut twins) = (std::mem::take(&mut self.cells), Vec::new());
        for label in 1..classes {
            let mut bare = self.select(|own| own == label);
            let foreign = self.select(|own| own != label);
            let (own, others): (Vec<_>, _) =
                cells.into_iter().partition(|cell| cell.label == label);
            cells = others;
            for cell in own {
                let is_pure = count(&self.inside(&cell.shape, &foreign)) == 0;
                if is_pure && self.take(&cell.shape, &mut bare) {
                    cells.push(cell);
                }
            }
            while let Some(seed) = first(&bare) {
                match self.grow(seed, &bare, &foreign) {
                    Ok(sides) => {
                        self.take(&sides, &mut bare);
                        cells.push(Cell { shape: sides, label });
                    }
                    Err(twin) => {
                        bare[seed / WORD] &= !(1 << (seed % WORD));
                        twins.push([seed, twin]);
                    }
                }
            }
        }
        self.cells = cells;
        twins
    }

    /// Brings `above` up to date with new planes and new points.
    fn sort_points(&mut self) {
        let known = self.above.len();
        self.above.resize(self.planes.len(), Bits::new());
        for (cut, (plane, above)) in self.planes.iter().zip(&mut self.above).enumerate() {
            above.resize(self.points.len().div_ceil(WORD), 0);
            let done = if cut < known { self.sorted } else { 0 };
            for (index, (at, _)) in self.points.iter().enumerate().skip(done) {
                above[index / WORD] |= u64::from(plane.dense_value(at) > 0.0) << (index % WORD);
            }
        }
        self.sorted = self.points.len();
    }

    fn select(&self, wanted: impl Fn(Label) -> bool) -> Bits {
        let word = |points: &[(_, Label)]| {
            points.iter().rev().fold(0, |word, point| word << 1 | u64::from(wanted(point.1)))
        };
        self.points.chunks(WORD).map(word).collect()
    }

    /// The words of the points on one side of a plane.
    fn on(&self, side: Side) -> impl Iterator<Item = u64> {
        let flip = if side.positive { 0 } else { u64::MAX };
        self.above[side.cut as usize].iter().map(move |word| word ^ flip)
    }

    fn inside(&self, sides: &[Side], points: &Bits) -> Bits {
        let mut inside = points.clone();
        for &side in sides {
            inside.iter_mut().zip(self.on(side)).for_each(|(word, on)| *word &= on);
        }
        inside
    }

    /// Takes a cell's points out of `bare`. Returns whether it had any.
    fn take(&self, sides: &[Side], bare: &mut Bits) -> bool {
        let inside = self.inside(sides, bare);
        bare.iter_mut().zip(&inside).for_each(|(word, inside)| *word &= !inside);
        count(&inside) > 0
    }

    /// The sides of a cell round `seed` with many `bare` points and no `foreign` one, or else a
    /// foreign point that no plane parts from the seed.
    fn grow(&self, seed: usize, bare: &Bits, foreign: &Bits) -> Result<Vec<Side>, usize> {
        let mut sides = Vec::new();
        loop {
            let [good, bad] = [bare, foreign].map(|points| self.inside(&sides, points));
            let Some(intruder) = first(&bad) else { break };
            // Most words are empty after a side or two.
            let [good, bad] = [good, bad].map(|points| {
                points.into_iter().enumerate().filter(|&(_, word)| word != 0).collect::<Vec<_>>()
            });
            let [all_good, all_bad] = [&good, &bad].map(|words| {
                words.iter().map(|(_, word)| f64::from(word.count_ones())).sum::<f64>()
            });
            let gains = self.above.iter().zip(0..).filter_map(|(above, cut)| {
                let positive = above[seed / WORD] >> (seed % WORD) & 1 == 1;
                let kept = |words: &[(usize, u64)], all: f64| {
                    let each = words.iter().map(|&(at, word)| (word & above[at]).count_ones());
                    let above = f64::from(each.sum::<u32>());
                    if positive { above } else { all - above }
                };
                let bad = Some(kept(&bad, all_bad)).filter(|&bad| bad < all_bad)?;
                let good = kept(&good, all_good);
                let gain = good * libm::log((1.0 + all_bad / all_good) / (1.0 + bad / good));
                Some((gain, Side { cut, positive }))
            });
            sides.push(gains.max_by(|a, b| a.0.total_cmp(&b.0)).ok_or(intruder)?.1);
        }
        // Later sides may have made earlier ones needless.
        for index in (0..sides.len()).rev() {
            let side = sides.remove(index);
            if count(&self.inside(&sides, foreign)) > 0 {
                sides.insert(index, side);
            }
        }
        Ok(sides)
    }
}

impl Labeller for Cover {
    fn linear(&mut self, at: &Point) -> Vec<f64> {
        self.planes.iter().map(|plane| plane.dense_value(&at.values)).collect()
    }

    fn label_of(&mut self, values: &[f64]) -> Label {
        label(self.cells.iter(), |cut| values[cut])
    }

    fn crossing(&mut self, from: &[f64], to: &[f64], start: Label, width: f64) -> f64 {
        let may_meet = |cell: &&Cell| {
            let reaches =
                |side: &Side, end: &[f64]| (end[side.cut as usize] > 0.0) == side.positive;
            cell.shape.iter().all(|side| reaches(side, from) || reaches(side, to))
        };
        let cells: Vec<_> = self.cells.iter().filter(may_meet).collect();
        bisect(width, |share| {
            label(cells.iter().copied(), |cut| from[cut] + share * (to[cut] - from[cut])) == start
        })
    }
}

fn label<'a>(mut cells: impl Iterator<Item = &'a Cell>, value: impl Fn(usize) -> f64) -> Label {
    let is_on = |side: &Side| (value(side.cut as usize) > 0.0) == side.positive;
    cells.find(|cell| cell.shape.iter().all(is_on)).map_or(0, |cell| cell.label)
}

fn count(points: &Bits) -> u32 {
    points.iter().map(|word| word.count_ones()).sum()
}

fn first(points: &Bits) -> Option<usize> {
    let at = points.iter().position(|&word| word != 0)?;
    Some(WORD * at + points[at].trailing_zeros() as usize)
}
