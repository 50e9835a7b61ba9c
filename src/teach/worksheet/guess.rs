//! The linear systems of section 5.2 for any guess. Nothing here depends on the input's width.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use super::{LISTED, gradient, listed, scale};
use crate::attack::event::Role;
use crate::attack::measurements::Measurements;
use crate::attack::paper::{self, Checks};
use crate::network::{Layer, Network};

/// The evidence of a search, and the ways back from its coordinates.
#[derive(Serialize, Deserialize)]
pub(crate) struct GuessSolver {
    pub(super) evidence: Measurements,
    /// From the listed inputs, and a few more that keep the length of what the others make up.
    short: Layer,
    /// From the picture's plane.
    plane: Layer,
}

/// A guess's working, and its network on the picture's plane.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Solved {
    pub(super) working: Working,
    picture: Network,
    /// On the listed inputs, for a view in space.
    #[serde(skip)]
    #[cfg_attr(not(target_arch = "wasm32"), expect(dead_code))]
    pub network: Network,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(super) struct Working {
    pub roles: Vec<Role>,
    /// From the first layer to the output.
    pub layers: Vec<LayerSystem>,
    /// One for each role.
    pub equations: Vec<Equation>,
    /// Their solution, from the first neuron to the output.
    pub biases: Vec<f64>,
    pub checks: Checks,
}

/// `matrix · solution = right` for each neuron, with an equation for each listed input.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(super) struct LayerSystem {
    /// Ĉ⁽ⁱ⁻¹⁾ transposed. For the first layer it is the identity, and left empty.
    pub matrix: Vec<Vec<f64>>,
    pub neurons: Vec<NeuronSystem>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(super) struct NeuronSystem {
    pub piece: usize,
    /// The right side is the piece's Γ times this: the guessed sign, unless Γ₁ is zero.
    pub factor: f64,
    pub right: Vec<f64>,
    pub solution: Vec<f64>,
}

/// `coefficients · biases = right`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(super) struct Equation {
    pub piece: usize,
    pub coefficients: Vec<f64>,
    /// Under its pattern the network's slope is the piece's Γ times this, so `right` is B times it.
    pub factor: f64,
    pub right: f64,
}

impl GuessSolver {
    /// `map` leads from all inputs to the evidence's coordinates, and `plane` from the picture's.
    pub(super) fn new(evidence: Measurements, map: &Layer, plane: Layer) -> Self {
        let Layer { weight, bias, .. } = map;
        let weight = match weight.ncols().saturating_sub(LISTED) {
            0 => weight.clone(),
            others => {
                let (_, rest) = weight.columns(LISTED, others).transpose().qr().unpack();
                DMatrix::from_fn(weight.nrows(), LISTED + rest.nrows(), |row, column| {
                    column
                        .checked_sub(LISTED)
                        .map_or_else(|| weight[(row, column)], |i| rest[(i, row)])
                })
            }
        };
        Self { evidence, short: Layer::relu(weight, bias.clone()), plane }
    }

    /// The error is a sentence on why there is no network.
    pub fn solve(&self, roles: &[Role]) -> Result<Solved, String> {
        let (solved, checks) = self.evidence.solve(roles).map_err(|why| why.to_string())?;
        let network = scale::scaled(&self.on_inputs(&solved));
        let slopes = scale::all_on(&network);
        let mut each = roles.iter();
        let system = |(depth, layer): (usize, &Layer)| {
            let neuron = |(j, role): (usize, &Role)| {
                let (factor, gamma, _) = self.along(role, &slopes[depth].weight.row(j).transpose());
                let (right, solution) = (listed(&(gamma * factor)), listed(layer.weight.row(j)));
                NeuronSystem { piece: role.piece, factor, right, solution }
            };
            let before = depth.checked_sub(1).map(|before| &slopes[before].weight);
            let columns = before.into_iter().flat_map(|c| c.column_iter().take(LISTED));
            LayerSystem {
                matrix: columns.map(listed).collect(),
                neurons: each.by_ref().take(layer.outputs()).enumerate().map(neuron).collect(),
            }
        };
        let layers = network.layers.iter().enumerate().map(system).collect();
        let equation = |role: &Role| {
            let effects = paper::effects(&network, &role.pattern);
            let (factor, _, b) = self.along(role, &gradient(&network, &role.pattern));
            let coefficients = effects.iter().flatten().copied().collect();
            Equation { piece: role.piece, coefficients, factor, right: factor * b }
        };
        let working = Working {
            roles: roles.to_vec(),
            layers,
            equations: roles.iter().map(equation).collect(),
            biases: network.layers.iter().flat_map(Layer::bias).copied().collect(),
            checks,
        };
        let whole = self.evidence.pad(&solved);
        let picture = whole.on_slice(&self.plane.bias, &self.plane.weight);
        Ok(Solved { working, picture, network: self.on_inputs(&whole) })
    }

    fn on_inputs(&self, network: &Network) -> Network {
        network.on_slice(&self.short.bias, &self.short.weight)
    }

    /// What multiple of its piece's Γ a slope is, and that piece's Γ and B.
    fn along(&self, role: &Role, slope: &DVector<f64>) -> (f64, DVector<f64>, f64) {
        let flat = &self.evidence.flats[role.piece];
        let plane = Network { layers: vec![scale::row(&flat.normal, flat.offset)] };
        let (gamma, b) = scale::normalized(&self.on_inputs(&plane));
        (slope.dot(&gamma) / gamma.norm_squared(), gamma, b)
    }
}
