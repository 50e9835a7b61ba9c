//! Step 3: recover the weights layer by layer (section 5.2).
//!
//! On a piece where only neuron j of a layer is on, and all earlier layers are on, the normal is
//! ± that neuron's slope. One such piece per neuron gives a layer's slopes, and the weights of the
//! next layer are what turns those slopes into its own. The states of the later layers are part of
//! the guess, as the remark that ends section 5.2 allows.
//!
//! We go from the output to the input. The equations are the paper's, but in this order a wrong
//! guess shows after one layer, and is not multiplied by the guesses for all the others.

use nalgebra::{DMatrix, DVector};

use super::biases;
use crate::attack::event::Role;
use crate::attack::measurements::Flat;
use crate::math::order::Order;
use crate::network::{Layer, Network};

/// The last layers of a network, as a function of the input wherever all earlier layers are on.
#[derive(Clone)]
pub(super) struct Candidate {
    pub network: Network,
    /// The pieces that it was solved from. Patterns cover its own hidden layers.
    pub roles: Vec<Role>,
}

impl Candidate {
    /// The output alone, from the piece on which every neuron is on.
    pub fn output(flats: &[Flat], piece: usize) -> Self {
        let Flat { normal, offset, .. } = &flats[piece];
        let weight = DMatrix::from_row_slice(1, normal.len(), normal.as_slice());
        let layers = vec![Layer::relu(weight, DVector::from_element(1, *offset))];
        let roles = vec![Role { piece, only: None, sign: 1.0, pattern: Vec::new() }];
        Self { network: Network { layers }, roles }
    }

    /// Puts hidden layer `layer` in front, with each neuron's sign guessed as +1. `states[j]` is
    /// the pattern of the later layers on `pieces[j]`. None if the equations have no one solution.
    pub fn extend(
        &self,
        flats: &[Flat],
        layer: usize,
        pieces: &[usize],
        states: &[&[Vec<bool>]],
        tolerance: f64,
    ) -> Option<Self> {
        let front = &self.network.layers[0];
        let slopes =
            DMatrix::from_fn(pieces.len(), front.inputs(), |j, i| flats[pieces[j]].normal[i]);
        let weight = combine(&slopes, &front.weight, tolerance)?;
        let offsets =
            biases::solve(&self.network, &weight, pieces.iter().map(|&p| flats[p].offset), states)?;
        let bias = &front.bias - &weight * &offsets;
        let mut layers = vec![Layer::relu(slopes, offsets), Layer::relu(weight, bias)];
        layers.extend_from_slice(&self.network.layers[1..]);
        let mut roles = self.roles.clone();
        roles.iter_mut().for_each(|role| role.pattern.insert(0, vec![true; pieces.len()]));
        for (neuron, (&piece, later)) in pieces.iter().zip(states).enumerate() {
            let alone = (0..pieces.len()).map(|other| other == neuron).collect();
            let pattern = std::iter::once(alone).chain(later.iter().cloned()).collect();
            roles.push(Role { piece, only: Some((layer, neuron)), sign: 1.0, pattern });
        }
        Some(Self { network: Network { layers }, roles })
    }

    /// Its roles neuron by neuron, and "all on" last.
    pub fn guess(&self) -> Vec<Role> {
        let mut roles = self.roles.clone();
        roles.order_by_key(|role| role.only.unwrap_or((usize::MAX, 0)));
        roles
    }

    /// Changes the sign guess of one neuron of the front layer. Solving again would give the same.
    pub fn flip(&mut self, neuron: usize) {
        let [front, next, ..] = &mut self.network.layers[..] else { return };
        front.turn(neuron);
        next.weight.column_mut(neuron).neg_mut();
        let first = self.roles.len() - front.outputs();
        self.roles[first + neuron].sign *= -1.0;
    }
}

/// The weights W with W · `slopes` = `wanted` on every coordinate, if they exist.
fn combine(slopes: &DMatrix<f64>, wanted: &DMatrix<f64>, tolerance: f64) -> Option<DMatrix<f64>> {
    let (columns, targets) = (slopes.transpose(), wanted.transpose());
    let solution = if columns.is_square() {
        columns.lu().solve(&targets)?
    } else {
        let (q, r) = columns.clone().qr().unpack();
        let solution = r.solve_upper_triangular(&q.tr_mul(&targets))?;
        ((columns * &solution - targets).amax() <= tolerance).then_some(solution)?
    };
    // Slopes that are dependent up to their errors give huge weights that mean nothing.
    (solution.amax() * tolerance < 1.0).then(|| solution.transpose())
}
