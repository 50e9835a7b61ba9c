//! The layers so far. Affine steps fold into one map until a ReLU closes it as a layer.

use itertools::izip;
use nalgebra::{DMatrix, DVector};

use super::super::{Result, within};
use crate::network::{Layer, Network, Shape};
use crate::text::say;

/// A few seconds at most, however often a graph uses the same large matrix.
const MAX_PRODUCTS: usize = 1 << 30;

/// One of the values that a map starts from, times `scale`, plus `shift`.
#[derive(Clone, Copy)]
pub struct Pick {
    source: usize,
    scale: f64,
    shift: f64,
}

/// What has happened to the values since the last ReLU, or since the input.
pub enum Map {
    /// Nothing, to this many values.
    Same(usize),
    /// No matrix yet, which for a wide input would be too large.
    Picked {
        inputs: usize,
        picks: Vec<Pick>,
    },
    Dense(Layer),
}

impl Map {
    /// These of `inputs` values, as they are.
    pub fn picking(inputs: usize, sources: impl Iterator<Item = usize>) -> Self {
        let picks = sources.map(|source| Pick { source, scale: 1.0, shift: 0.0 }).collect();
        Self::Picked { inputs, picks }
    }

    pub fn is_dense(&self) -> bool {
        matches!(self, Self::Dense(_))
    }

    /// How many numbers it holds.
    pub fn size(&self) -> usize {
        match self {
            Self::Same(_) => 0,
            Self::Picked { picks, .. } => picks.len(),
            Self::Dense(layer) => layer.weight.len(),
        }
    }

    fn inputs(&self) -> usize {
        match self {
            Self::Same(inputs) | Self::Picked { inputs, .. } => *inputs,
            Self::Dense(layer) => layer.inputs(),
        }
    }

    fn outputs(&self) -> usize {
        match self {
            Self::Same(width) => *width,
            Self::Picked { picks, .. } => picks.len(),
            Self::Dense(layer) => layer.outputs(),
        }
    }

    /// How the value at `place` is made, if there is no matrix.
    fn pick(&self, place: usize) -> Pick {
        match self {
            Self::Picked { picks, .. } => picks[place],
            _ => Pick { source: place, scale: 1.0, shift: 0.0 },
        }
    }

    /// Two outputs that are each other's negatives, as the second alone. The label is the same.
    pub fn unmirrored(&self) -> Option<Self> {
        let Self::Dense(Layer { weight, bias, .. }) = self else { return None };
        (bias.len() == 2 && bias[0] == -bias[1] && weight.row(0) == -weight.row(1))
            .then(|| Layer::relu(weight.rows(1, 1).into(), bias.rows(1, 1).into()))
            .map(Self::Dense)
    }
}

#[derive(Default)]
pub struct Chain {
    layers: Vec<Layer>,
    products: usize,
}

impl Chain {
    pub fn charge(&mut self, products: usize) -> Result<()> {
        self.products = self.products.saturating_add(products);
        within(self.products, MAX_PRODUCTS, say!("limit.multiplications"))
    }

    /// The number of ReLUs so far.
    pub fn depth(&self) -> usize {
        self.layers.len()
    }

    /// `map`, and then x ↦ scale ⊙ x + shift.
    pub fn scaled(&mut self, map: &Map, scale: Vec<f64>, shift: Vec<f64>) -> Result<Map> {
        self.charge(map.size())?;
        let Map::Dense(Layer { weight, bias, .. }) = map else {
            let picks = izip!(0.., scale, shift).map(|(place, a, b)| {
                let Pick { source, scale, shift } = map.pick(place);
                Pick { source, scale: scale * a, shift: shift * a + b }
            });
            return Ok(Map::Picked { inputs: map.inputs(), picks: picks.collect() });
        };
        let (scale, shift) = (DVector::from_vec(scale), DVector::from_vec(shift));
        let mut weight = weight.clone();
        weight.column_iter_mut().for_each(|mut column| column.component_mul_assign(&scale));
        Ok(Map::Dense(Layer::relu(weight, bias.component_mul(&scale) + shift)))
    }

    /// `map`, and then `next`.
    pub fn composed(&mut self, map: &Map, next: Layer) -> Result<Map> {
        Shape::new(&[map.inputs(), next.outputs()])?;
        self.charge(map.inputs().max(next.inputs()) * next.outputs())?;
        Ok(Map::Dense(match map {
            Map::Same(_) => next,
            Map::Picked { inputs, picks } => {
                let mut weight = DMatrix::zeros(next.outputs(), *inputs);
                for (pick, column) in picks.iter().zip(next.weight.column_iter()) {
                    weight.column_mut(pick.source).axpy(pick.scale, &column, 1.0);
                }
                let shift = DVector::from_iterator(picks.len(), picks.iter().map(|p| p.shift));
                Layer::relu(weight, next.apply(&shift))
            }
            Map::Dense(first) => {
                self.charge(first.weight.len().saturating_mul(next.outputs()))?;
                next.on_slice(&first.bias, &first.weight)
            }
        }))
    }

    /// One map whose values are those at these places of maps that start from the same values.
    pub fn gathered(&mut self, values: &[(&Map, usize)]) -> Result<Map> {
        if values.iter().any(|(map, _)| map.is_dense()) {
            return self.matrix(values).map(Map::Dense);
        }
        let picks = values.iter().map(|(map, place)| map.pick(*place)).collect();
        Ok(Map::Picked { inputs: values.first().map_or(0, |(map, _)| map.inputs()), picks })
    }

    fn matrix(&mut self, values: &[(&Map, usize)]) -> Result<Layer> {
        let (inputs, outputs) = (values.first().map_or(0, |(map, _)| map.inputs()), values.len());
        Shape::new(&[inputs, outputs])?;
        self.charge(inputs * outputs)?;
        let (mut weight, mut bias) = (DMatrix::zeros(outputs, inputs), DVector::zeros(outputs));
        for (row, &(map, place)) in values.iter().enumerate() {
            if let Map::Dense(layer) = map {
                weight.set_row(row, &layer.weight.row(place));
                bias[row] = layer.bias[place];
            } else {
                let Pick { source, scale, shift } = map.pick(place);
                (weight[(row, source)], bias[row]) = (scale, shift);
            }
        }
        Ok(Layer::relu(weight, bias))
    }

    /// Makes a layer of `map`, and gives the map that starts after its ReLU.
    pub fn close(&mut self, map: &Map) -> Result<Map> {
        let width = map.outputs();
        let inputs = self.layers.iter().map(Layer::inputs);
        Shape::new(&inputs.chain([map.inputs(), width]).collect::<Vec<_>>())?;
        let layer = self.matrix(&(0..width).map(|place| (map, place)).collect::<Vec<_>>())?;
        self.layers.push(layer);
        Ok(Map::Same(width))
    }

    pub fn finish(mut self, last: &Map) -> Result<Network> {
        self.close(last)?;
        Ok(Network::new(self.layers)?)
    }
}
