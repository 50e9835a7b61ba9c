//! Labelled inputs, stored without their zeros.

use super::TrainError;
use crate::network::{Forward, Label, Network};

/// Larger inputs could overflow the squares that training takes.
const MAX_VALUE: f64 = 1e12;

/// Inputs of one width, each with its label.
#[derive(Clone, Debug, PartialEq)]
pub struct Samples {
    pub(super) width: usize,
    pub(super) labels: Vec<Label>,
    pub(super) inputs: Vec<Vec<(u32, f64)>>,
}

impl Samples {
    /// No samples yet, for inputs of `width` values.
    pub fn new(width: usize) -> Self {
        Self { width, labels: Vec::new(), inputs: Vec::new() }
    }

    /// Adds a sample, unless it has the wrong width or a value beyond ±10¹².
    pub fn push(&mut self, input: &[f64], label: Label) -> Result<(), TrainError> {
        if input.len() != self.width {
            return Err(TrainError::Width { found: input.len(), wanted: self.width });
        }
        if let Some(&value) = input.iter().find(|value| value.is_nan() || value.abs() > MAX_VALUE) {
            return Err(TrainError::Value(value));
        }
        let entries = (0..).zip(input.iter().copied());
        self.inputs.push(entries.filter(|&(_, value)| value != 0.0).collect());
        self.labels.push(label);
        Ok(())
    }

    /// The share of the samples that `network` labels rightly; 0 if its input has another width.
    pub fn accuracy(&self, network: &Network) -> f64 {
        if network.shape().inputs() != self.width {
            return 0.0;
        }
        let mut forward = Forward::new(network);
        let right = (0..self.len()).filter(|&i| forward.label(self.input(i)) == self.labels[i]);
        right.count() as f64 / self.len().max(1) as f64
    }

    pub(super) fn len(&self) -> usize {
        self.labels.len()
    }

    pub(super) fn input(&self, index: usize) -> impl Iterator<Item = (usize, f64)> + Clone {
        self.inputs[index].iter().map(|&(axis, value)| (axis as usize, value))
    }

    /// Moves the inputs to mean 0 and spread 1, and returns the mean and spread that they had.
    pub(super) fn standardise(&mut self) -> (Vec<f64>, f64) {
        let mut dense = vec![vec![0.0; self.width]; self.len()];
        let mut mean = vec![0.0; self.width];
        for (index, input) in dense.iter_mut().enumerate() {
            for (axis, value) in self.input(index) {
                input[axis] = value;
                mean[axis] += value / self.len() as f64;
            }
        }
        let offsets = dense.iter().flat_map(|input| input.iter().zip(&mean).map(|(x, m)| x - m));
        let squares: f64 = offsets.map(|offset| offset * offset).sum();
        let spread = (squares / (self.len() * self.width) as f64).sqrt();
        let spread = if spread > 1.0 / MAX_VALUE { spread } else { 1.0 };
        for (sparse, input) in self.inputs.iter_mut().zip(dense) {
            *sparse = (0..).zip(input.iter().zip(&mean).map(|(x, m)| (x - m) / spread)).collect();
        }
        (mean, spread)
    }
}
