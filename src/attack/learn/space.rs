//! The coordinates in which a copy is trained: centred, and spread alike in all directions.

use nalgebra::{DMatrix, DVector};
use rand::RngExt;

use super::student::Row;
use crate::attack::geometry::Point;
use crate::attack::probe::{Frame, Probe, Walls, mirror, sampler};
use crate::math::random::{self, Rng};
use crate::network::train::adam::BATCH;
use crate::network::{Layer, Network};
use crate::oracle::Query;
use crate::oracle::range::HALF_WIDTH;

/// Random numbers of each kind in a [`Deck`].
const CARDS: usize = 1 << 14;

pub(in crate::attack) struct Space {
    /// The middle of the range, or the origin.
    centre: DVector<f64>,
    has_range: bool,
    /// The box, less the centre. A space that has one is not sliced.
    walls: Vec<[f64; 2]>,
    /// None if the coordinates are the inputs themselves, less the centre.
    slice: Option<Sliced>,
}

/// The few directions that a wide victim responds to.
struct Sliced {
    frame: Frame,
    /// The frame's coordinates are `origin + spread · z`.
    origin: DVector<f64>,
    spread: DMatrix<f64>,
    /// Orthonormal rows, which give z from an input less the centre.
    directions: DMatrix<f64>,
}

impl Space {
    pub fn whole(probe: &Probe) -> Self {
        let middle = |axis: usize, _| probe.bounds.map_or(0.0, |all| all[axis][0] + HALF_WIDTH);
        let (centre, has_range) = (DVector::from_fn(probe.width, middle), probe.bounds.is_some());
        let walls = probe.walls.iter().flat_map(|Walls(walls)| walls.iter().zip(&centre));
        let walls = walls.map(|(ends, middle)| ends.map(|end| end - middle)).collect();
        Self { centre, has_range, walls, slice: None }
    }

    /// `projection` maps an input to the point of `frame` that the victim cannot tell from it.
    pub fn sliced(probe: &Probe, frame: &Frame, projection: &DMatrix<f64>) -> Self {
        let (whole, (q, r)) = (Self::whole(probe), projection.transpose().qr().unpack());
        let (origin, spread, directions) =
            (projection * &whole.centre, r.transpose(), q.transpose());
        let slice = Sliced { frame: frame.clone(), origin, spread, directions };
        Self { slice: Some(slice).filter(|_| frame.dimensions() < frame.width), ..whole }
    }

    pub fn dimensions(&self) -> usize {
        self.slice.as_ref().map_or(self.centre.len(), |slice| slice.origin.len())
    }

    /// An input with these coordinates.
    pub fn point(&self, z: DVector<f64>) -> Point {
        match &self.slice {
            Some(Sliced { frame, origin, spread, .. }) => {
                frame.point(&Point::dense(spread * z + origin))
            }
            None => Point::dense(z + &self.centre),
        }
    }

    pub fn coordinates(&self, query: Query<'_>) -> DVector<f64> {
        let mut offset = -&self.centre;
        query.entries().for_each(|(axis, value)| offset[axis] += value);
        self.slice.iter().fold(offset, |offset, slice| &slice.directions * offset)
    }

    /// A first layer that the walk found in its slice, as one of these coordinates.
    pub fn adopt(&self, layer: &Layer) -> Layer {
        match &self.slice {
            Some(Sliced { origin, spread, .. }) => layer.on_slice(origin, spread),
            None => layer.with(layer.weight.clone(), layer.apply(&self.centre)),
        }
    }

    /// A network of these coordinates, as one of the inputs.
    pub fn release(&self, mut network: Network) -> Network {
        let Layer { weight, bias, .. } = &mut network.layers[0];
        if let Some(slice) = &self.slice {
            *weight = &*weight * &slice.directions;
        }
        *bias -= &*weight * &self.centre;
        network
    }

    pub(super) fn deck(&self, rng: &mut Rng) -> Deck {
        let value = |_| match self.has_range && self.slice.is_none() {
            true => rng.random_range(-HALF_WIDTH..HALF_WIDTH) as f32,
            false => random::normal(rng) as f32,
        };
        let values = (0..CARDS).map(value).collect();
        // A direction of a range is a sum of many uniform inputs, and so nearly normal.
        let scale = |index| match (self.has_range, &self.slice) {
            (true, None) => 1.0,
            (true, Some(_)) => HALF_WIDTH / 3f64.sqrt(),
            (false, _) => sampler::scale(rng, index),
        };
        let scales = (0..CARDS).map(scale).map(|scale| scale as f32).collect();
        Deck { values, scales, walls: self.walls.clone() }
    }
}

/// Deals batches of inputs that are spread as those of the check. Fresh random numbers for each
/// would cost more than the copy's forward pass, so a row is a random run of stored ones.
pub(super) struct Deck {
    values: Vec<f32>,
    scales: Vec<f32>,
    walls: Vec<[f64; 2]>,
}

impl Deck {
    /// Fills a row per coordinate, and a last one with 1. Then divides each input by its size.
    pub fn deal(&self, rng: &mut Rng, rows: &mut [Row]) {
        let mut run = |cards: &[f32]| -> Row {
            let start = random::index(rng, CARDS - BATCH);
            *cards[start..].first_chunk().expect("a whole batch follows the start")
        };
        let Some((ones, coordinates)) = rows.split_last_mut() else { return };
        *ones = run(&self.scales).map(f32::recip);
        let mut squares = [0.0; BATCH];
        for (axis, row) in coordinates.iter_mut().enumerate() {
            *row = run(&self.values);
            if let Some(walls) = self.walls.get(axis) {
                for (value, &one) in row.iter_mut().zip(&*ones) {
                    *value =
                        mirror((*value).into(), walls.map(|wall| wall * f64::from(one))) as f32;
                }
            }
            squares.iter_mut().zip(row).for_each(|(sum, value)| *sum += *value * *value);
        }
        let count = coordinates.len();
        let shrink: Row = std::array::from_fn(|lane| shrink(squares[lane], count, ones[lane]));
        for row in rows {
            row.iter_mut().zip(shrink).for_each(|(value, shrink)| *value *= shrink);
        }
    }
}

/// The inverse of an input's size, from the sum of the `squares` of its `count` coordinates.
pub(super) fn shrink(squares: f32, count: usize, one: f32) -> f32 {
    (squares / count as f32 + one * one).sqrt().recip()
}
