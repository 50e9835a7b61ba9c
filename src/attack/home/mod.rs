//! Finding where a victim lives, from its labels.
//!
//! The attacks expect inputs that are spread round zero and weigh alike, as standardised data does.
//! A model of cars by weight and year has neither. But its pieces tell: their normals show the
//! unit of each input, and they pass close to one place, which is the middle of its data.

mod glance;

use nalgebra::{DMatrix, DVector};
use rand::RngExt;

use super::event::{Asked, Event};
use super::geometry::Point;
use super::probe::{Bracket, Crossing, Line, Piece, Probe, Strides, Tolerance, Walls, size};
use crate::math::linalg::{median, most_independent, nearest_to_planes};
use crate::math::order::Order;
use crate::math::random::{self, Stream};
use crate::network::Shape;
use crate::oracle::range::{InputRange, Units};
use crate::oracle::{Defence, Defences, Spent};
use glance::FEW_INPUTS;

/// Every query away from the origin sets all inputs, which takes hours with many more than this.
const MOST_INPUTS: usize = 4096;
/// A smaller budget goes to the attack whole. Of a larger one, the search gets up to a third.
const LEAST_BUDGET: u64 = 2000;
/// Each round measures some pieces, and moves to where they point.
const ROUNDS: usize = 8;
/// Pieces are measured so coarsely that float32 looks exact, and a weight shows if it is this share
/// of the largest. The unit of an input that does not show grows by that much for the next round.
const PRECISION: f64 = 1e-5;
const VISIBLE: f64 = 1e-3;
/// Rounds in which an input's unit may grow before it counts as having no weight.
const GROWING_ROUNDS: usize = 3;
/// Multiplications for the pieces of one round, at this many queries for each weight of a piece.
const WORK: usize = 4_000_000_000;
const QUERIES_PER_WEIGHT: usize = 25;
/// Inputs that look for a second label. Their sizes grow between these powers of two, slowly at first.
const SEARCHES: usize = 30_000;
const SIZES: [f64; 2] = [-10.0, 40.0];
/// Pieces are looked for within six powers of two of a size. It starts at the first of these powers,
/// and grows while no new piece turns up: to the second, or while all is one piece to the third.
const FURTHEST: [f64; 3] = [3.0, 7.0, 24.0];
/// The walk does as well on a victim whose units and centre are off by this factor.
const CLOSE: f64 = 8.0;

/// Where the victim lives, unless the origin will do. The probe is left in its coordinates.
pub(super) fn find(probe: &mut Probe, shape: &Shape, defences: &Defences) -> Option<InputRange> {
    // The search bisects, which a blur misleads and a watchdog ends the run for.
    let is_watched = defences.iter().any(|defence| matches!(defence, Defence::Watchdog(_)));
    if is_watched || defences.blur(shape.inputs()) > PRECISION / 10.0 {
        return None;
    }
    // A glance needs a few inputs to stand for many, and a small box says where the victim lives.
    let is_cramped = probe.width > FEW_INPUTS && probe.walls.as_ref().is_some_and(Walls::are_near);
    if probe.width > MOST_INPUTS || probe.budget() < LEAST_BUDGET || is_cramped {
        return None;
    }
    probe.isolated(Stream::Home, probe.budget() / 3, |probe| {
        let unit = glance::first_unit(probe, shape).ok()??;
        let mut search = Search::new(probe, unit);
        // If the queries run out, the last whole round stands.
        let _ = probe.with(Tolerance::new(PRECISION), |probe| search.run(probe, shape));
        search.finish(probe)
    })
}

/// The search so far. All of it is in the victim's own inputs.
struct Search {
    answers: Vec<Asked>,
    centre: DVector<f64>,
    unit: DVector<f64>,
    /// Whether each input has shown a weight.
    matters: Vec<bool>,
    /// Where the last round met the boundary.
    crossings: Vec<Point>,
}

impl Search {
    fn new(probe: &mut Probe, unit: f64) -> Self {
        let (answers, width) = (probe.move_to(None), probe.width);
        let (centre, unit) = (DVector::zeros(width), DVector::repeat(width, unit));
        Self { answers, centre, unit, matters: vec![false; width], crossings: Vec::new() }
    }

    fn run(&mut self, probe: &mut Probe, shape: &Shape) -> Result<(), Spent> {
        self.find_second_label(probe, SEARCHES.min(WORK / shape.parameters()))?;
        let rank = shape.hidden().first().copied().unwrap_or(shape.outputs()).min(probe.width);
        let affordable = WORK / (QUERIES_PER_WEIGHT * probe.width * shape.parameters());
        let wanted = (2 * rank + 4).min(affordable).clamp(3, 32);
        let mut growing = GROWING_ROUNDS;
        for _ in 0..ROUNDS {
            let (origin, unit) = (self.centre.clone(), self.unit.clone());
            self.answers.extend(probe.move_to(Some(Units { origin, unit, bounds: Vec::new() })));
            let pieces = self.measure(probe, wanted)?;
            let Some(crossing) = self.crossings.last() else { break };
            if pieces.is_empty() {
                // The boundary is too fine to measure at this size, so the next round looks closer.
                self.centre = crossing.values.clone();
                self.unit /= CLOSE * CLOSE;
            } else if self.follow(&pieces, &mut growing) {
                break;
            }
        }
        Ok(())
    }

    /// Asks at ever larger sizes until there are two labels. Each input gets a size of its own,
    /// since one with a small unit would otherwise drown out the rest. The sizes that succeed
    /// are the first units.
    fn find_second_label(&mut self, probe: &mut Probe, count: usize) -> Result<(), Spent> {
        let [low, high] = SIZES;
        let mut has_two = self.answers.iter().any(|asked| asked.label != self.answers[0].label);
        for index in 0..count {
            if has_two {
                break;
            }
            let share = index as f64 / count as f64;
            let top = high * (0.6 * share.sqrt()).max(share * share * share * share);
            let depth = probe.rng.random_range(0.0..top - low);
            let rng = &mut probe.rng;
            let value = |_, _| random::normal(rng) * libm::exp2(top - depth * rng.random::<f64>());
            let at = DVector::from_fn(probe.width, value);
            let at = probe.dense_inside(at);
            let label = probe.label(&at)?;
            // The probe has the others, and gives them back at the next move.
            has_two = label != self.answers[0].label;
            if has_two {
                self.unit = at.values.abs();
                self.answers.push(Asked { at, label });
            }
        }
        Ok(())
    }

    /// Up to `wanted` different pieces round the centre.
    fn measure(&mut self, probe: &mut Probe, wanted: usize) -> Result<Vec<Piece>, Spent> {
        let mut known = self.nearest_of_each_label(probe);
        self.crossings.clear();
        let (mut pieces, mut furthest) = (Vec::<Piece>::new(), FURTHEST[0]);
        for _ in 0..4 * wanted + 16 {
            if pieces.len() == wanted {
                break;
            }
            let scale = random::scale(&mut probe.rng, furthest - 6.0, furthest);
            let at = random::normals(&mut probe.rng, probe.width) * scale;
            let at = probe.dense_inside(at);
            let label = probe.label(&at)?;
            known.push(Asked { at: at.clone(), label });
            let Some(other) = known.iter().rfind(|other| other.label != label) else { break };
            let segment = &other.at.values - &at.values;
            let line = Line::new(&at.axes, &at.values, &segment);
            let wide = Bracket { near: (0.0, label), far: (1.0, other.label) };
            let crossing = Crossing::new(&line, probe.bisect(&line, wide)?);
            if !pieces.iter().any(|piece| piece.holds(&crossing.at, probe.tolerance.slack())) {
                let piece = probe.measure(&crossing, &at.axes, Strides::Long { shown: false })?;
                pieces.extend(piece);
                self.crossings.push(probe.input(&crossing.at));
            } else {
                furthest = FURTHEST[1 + usize::from(pieces.len() == 1)].min(furthest + 1.0);
            }
        }
        Ok(pieces)
    }

    /// In the probe's coordinates. With these, any fresh input has a partner across the boundary.
    fn nearest_of_each_label(&self, probe: &Probe) -> Vec<Asked> {
        let placed = |asked: &Asked| Asked { at: probe.point(&asked.at), label: asked.label };
        let mut all: Vec<_> = self.answers.iter().map(placed).collect();
        let size = |asked: &Asked| asked.at.values.amax();
        all.order_by(|a, b| a.label.cmp(&b.label).then(size(a).total_cmp(&size(b))));
        all.dedup_by_key(|asked| asked.label);
        all
    }

    /// Moves to the units and the centre that the pieces show. Returns whether they were close.
    fn follow(&mut self, pieces: &[Piece], growing: &mut usize) -> bool {
        let (width, may_grow) = (self.unit.len(), *growing > 0);
        *growing = growing.saturating_sub(1);
        let normals = pieces.iter().map(|piece| piece.plane.normal.transpose());
        let mut rows = DMatrix::from_rows(&normals.collect::<Vec<_>>());
        let stretch = self.balance(&rows, may_grow);
        rows.column_iter_mut().zip(&stretch).for_each(|(mut column, &by)| column *= by);
        let offsets = DVector::from_iterator(pieces.len(), pieces.iter().map(|p| p.plane.offset));
        let normals: Vec<_> = rows.row_iter().map(|row| row.transpose()).collect();
        let rank = most_independent(&normals, width, 1.0 / CLOSE / CLOSE).len();
        self.unit.component_mul_assign(&stretch);
        // An input that does not show yet would be taken for one on which the pieces miss each other.
        if may_grow && self.matters.contains(&false) {
            return false;
        }
        let Some((shift, misfit)) = nearest_to_planes(rows, offsets) else { return true };
        self.centre += shift.component_mul(&self.unit);
        let blur =
            pieces.iter().map(|piece| piece.error * size(piece.crossing.at.values.as_slice()));
        let size = self.size((pieces.len() > rank).then_some(misfit), median(blur).unwrap_or(0.0));
        self.unit *= size;
        let is_close = |factor: f64| (2.0 / CLOSE..CLOSE / 2.0).contains(&factor);
        (0..width).all(|input| is_close(size * stretch[input])) && shift.amax() < CLOSE * size
    }

    /// The factor for all units, from how far the pieces pass from the centre, if they are enough
    /// to miss it. Pieces that meet in a point show no size, and any will do for the attack. Then
    /// the centre is taken to be a few units from zero, as most data's is.
    fn size(&self, misfit: Option<f64>, blur: f64) -> f64 {
        let distances = self.centre.component_div(&self.unit).abs();
        let likely = -median(distances.iter().map(|distance| -distance)).unwrap_or(0.0) / CLOSE;
        match misfit.filter(|&misfit| misfit > blur).map(|misfit| 3.0 * misfit) {
            Some(size) => likely.clamp(size, 2.0 * CLOSE * size),
            None if distances.max() > blur => (4.0 * likely).max(blur),
            None => 1.0,
        }
    }

    /// The factors by which the units must grow for all inputs to weigh alike in these normals.
    fn balance(&mut self, normals: &DMatrix<f64>, may_grow: bool) -> DVector<f64> {
        let weights = DVector::from_iterator(
            normals.ncols(),
            normals.column_iter().map(|column| column.norm()),
        );
        let largest = weights.max();
        let own = weights.component_div(&self.unit);
        let middle = median(own.iter().copied()).unwrap_or(0.0);
        if weights.len() > FEW_INPUTS && middle * CLOSE * CLOSE > own.max() {
            // The pixels of an image share one unit, however little some of them count.
            self.matters.fill(true);
            let common = median(self.unit.iter().copied()).unwrap_or(1.0);
            return self.unit.map(|unit| common / unit);
        }
        let evened = evened_weights(normals);
        let heaviest = evened.max();
        DVector::from_fn(weights.len(), |input, _| {
            let shows = weights[input] > VISIBLE * largest;
            self.matters[input] |= shows;
            match (shows, may_grow && !self.matters[input]) {
                (true, _) => heaviest / evened[input],
                (false, true) => 1.0 / VISIBLE,
                (false, false) => 1.0,
            }
        })
    }

    /// Gives the probe its final coordinates, and all the answers back.
    fn finish(mut self, probe: &mut Probe) -> Option<InputRange> {
        let units = self.unit.iter().zip(&self.matters).filter(|(_, matters)| **matters);
        let typical = median(units.map(|(&unit, _)| unit)).unwrap_or(1.0);
        let spread = |input: usize| match self.matters[input] {
            true => (self.centre[input], self.unit[input]),
            false => (0.0, typical),
        };
        let is_usual = |(centre, unit): (f64, f64)| {
            (0.25 / CLOSE..2.0 * CLOSE).contains(&unit) && centre.abs() < 4.0 * CLOSE
        };
        let spreads = (0..probe.width).map(spread);
        let range = InputRange::around(spreads.clone()).ok();
        let range = range.filter(|_| !spreads.clone().all(is_usual));
        let units = range.as_ref().and_then(|range| range.centred_units(probe.width).ok());
        self.answers.extend(probe.move_to(units));
        self.answers.iter().for_each(|asked| probe.remember(&asked.at, asked.label));
        if let Some(range) = range.clone() {
            let crossings = self.crossings.iter().map(|input| probe.point(input)).collect();
            probe.emit(Event::Home { range, crossings });
        }
        range
    }
}

/// Each input's weight in these normals, where a normal is as long as its middle weight. By its
/// largest, an input that drowns out the rest in a few pieces would look like any other.
fn evened_weights(normals: &DMatrix<f64>) -> DVector<f64> {
    let mut sizes = normals.abs();
    for mut row in sizes.row_iter_mut() {
        let least = VISIBLE * row.max();
        row /= median(row.iter().copied().filter(|&size| size > least)).unwrap_or(1.0);
    }
    DVector::from_iterator(sizes.ncols(), sizes.column_iter().map(|column| column.norm()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_that_drowns_out_the_rest_in_one_piece_is_heavy() {
        let rows = [[1.0, -0.8, 0.9, 0.7], [-0.6, 1.0, 0.5, -0.9], [0.02, 0.03, -0.02, 1.0]];
        let weights = evened_weights(&DMatrix::from_fn(3, 4, |row, column| rows[row][column]));
        assert!(weights[3] > CLOSE * weights.rows(0, 3).max(), "{weights}");
        assert!(weights.rows(0, 3).max() < 2.0 * weights.min(), "{weights}");
    }
}
