//! The layers so far. Affine steps fold into one map until an activation closes it as a layer.

use itertools::izip;
use nalgebra::{DMatrix, DVector};

use super::super::{Result, within};
use crate::network::{Activation, Layer, Network, Shape};
use crate::text::say;

/// A few seconds at most, however often a graph uses the same large matrix.
const MAX_PRODUCTS: usize = 1 << 30;
/// Two maps that were scaled from one are in proportion to within this share.
const ROUNDING: f64 = 1e-12;

/// One of the values that a map starts from, times `scale`, plus `shift`.
#[derive(Clone, Copy)]
pub struct Pick {
    source: usize,
    scale: f64,
    shift: f64,
}

/// What has happened to the values since the last activation, or since the input.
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

    /// The number of activations so far.
    pub fn depth(&self) -> usize {
        self.layers.len()
    }

    pub fn ends_in_relu(&self) -> bool {
        self.layers.last().is_some_and(|layer| layer.activation == Activation::Relu)
    }

    /// The number, not zero, that `map` is times `unit`, if there is one.
    pub fn multiple(&mut self, map: &Map, unit: &Map) -> Result<Option<f64>> {
        let numbers = |Layer { weight, bias, .. }| [weight.as_slice(), bias.as_slice()].concat();
        let [map, unit] = [self.whole(map)?, self.whole(unit)?].map(numbers).map(DVector::from_vec);
        let multiple = map.get(unit.iamax()).map(|value| value / unit[unit.iamax()]);
        Ok(multiple.filter(|&multiple| {
            multiple.is_normal()
                && map.len() == unit.len()
                && (&map - unit * multiple).amax() <= ROUNDING * map.amax()
        }))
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

    fn whole(&mut self, map: &Map) -> Result<Layer> {
        self.matrix(&(0..map.outputs()).map(|place| (map, place)).collect::<Vec<_>>())
    }

    /// Makes a layer of `map`, and gives the map that starts after its activation.
    pub fn close(&mut self, map: &Map, activation: Activation, slopes: &[f64]) -> Result<Map> {
        let width = map.outputs();
        let inputs = self.layers.iter().map(Layer::inputs);
        Shape::new(&inputs.chain([map.inputs(), width]).collect::<Vec<_>>())?;
        let layer = self.whole(map)?.with_activation(activation);
        self.layers.push(if slopes.is_empty() { layer } else { layer.with_slopes(slopes)? });
        Ok(Map::Same(width))
    }

    pub fn finish(mut self, last: &Map) -> Result<Network> {
        self.close(last, Activation::Relu, &[])?;
        Ok(Network::new(self.layers)?)
    }
}
