//! The events of a run on three inputs, as they lie in space.

use nalgebra::{DMatrix, DVector, Vector3, Vector4};
use serde::Serialize;

use crate::attack::event::{Event, Spatial, Step};
use crate::attack::geometry::Point;
use crate::math::linalg;
use crate::network::Network;

type Spot = Vector3<f64>;
/// The function `x · a + y · b + z · c + d`.
type Linear = Vector4<f64>;

/// Planes and points that are closer than this are drawn alike.
const ALIKE: f64 = 1e-3;

/// An event with every point, plane and network on the three inputs.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
// An interface cannot extend a union.
#[cfg_attr(
    target_arch = "wasm32",
    tsify(type = "Event & { switches: Switch[]; guessed?: Network }")
)]
pub(crate) struct Placed {
    #[serde(flatten)]
    pub event: Event,
    /// The first hidden layer of its network, if it has one.
    pub switches: Vec<Switch>,
    /// With a guess: the network that follows from it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guessed: Option<Network>,
}

/// Where a recovered neuron switches.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Switch {
    pub plane: [f64; 4],
    /// That of the victim's neuron with this plane, so that both have one colour. Else 0.
    pub number: usize,
    /// Which of the ridges so far lie in it, no two of them parallel.
    pub ridges: Vec<usize>,
}

/// Follows a run, to bring what it finds in a slice back to the three inputs.
pub(crate) struct InSpace {
    victim: Vec<Linear>,
    /// From the inputs to the slice's coordinates.
    entry: Option<DMatrix<f64>>,
    /// A point of each ridge, and its direction if that is known.
    ridges: Vec<(Spot, Option<Spot>)>,
}

impl InSpace {
    pub fn new(victim: &Network) -> Self {
        Self { victim: planes(victim), entry: None, ridges: Vec::new() }
    }

    /// None if 3-D shows nothing of the event.
    pub fn place(&mut self, event: &Event, guessed: Option<&Network>) -> Option<Placed> {
        match event {
            Event::Step { step: Step::Slice | Step::Train } => self.entry = None,
            Event::Slice { axes, basis } => {
                let row = |input| axes.iter().position(|&axis| axis as usize == input);
                let exit = DMatrix::from_fn(basis[0].len(), 3, |column, input| {
                    row(input).map_or(0.0, |row| basis[row][column])
                });
                self.entry = linalg::right_inverse(&exit).map(|inverse| inverse.transpose());
            }
            Event::Hop { .. } | Event::Progress { .. } | Event::Lifted { .. } => return None,
            _ => {}
        }
        let (mut event, mut found) = (event.clone(), guessed.map(planes).unwrap_or_default());
        let entry = self.entry.as_ref().filter(|_| !matches!(event, Event::Stopgap { .. }));
        event.for_each_spatial(&mut |part| match part {
            Spatial::Point(point) | Spatial::Direction(point) => {
                *point = Point::dense(DVector::from_column_slice(spot(point).as_slice()));
            }
            Spatial::Network(network) => {
                if let Some(entry) = entry {
                    *network = network.on_slice(&DVector::zeros(entry.nrows()), entry);
                }
                found = planes(network);
            }
            Spatial::Plane(_) => {}
        });
        if let Event::Ridge { at, wings, .. } = &event {
            self.ridges.push((spot(at), wings.first().map(|along| spot(along).normalize())));
        }
        let switches = found.iter().map(|plane| self.switch(plane)).collect();
        Some(Placed { event, switches, guessed: guessed.cloned() })
    }

    fn switch(&self, plane: &Linear) -> Switch {
        let is_twin = |own: &Linear| (own - plane).amax().min((own + plane).amax()) < ALIKE;
        let (mut ridges, mut directions) = (Vec::new(), Vec::<Spot>::new());
        for (index, (at, along)) in self.ridges.iter().enumerate() {
            let Some(along) = along else { continue };
            let is_in = plane.dot(&at.push(1.0)).abs().max(plane.xyz().dot(along).abs()) < ALIKE;
            if is_in && directions.iter().all(|other| other.cross(along).norm() > 100.0 * ALIKE) {
                ridges.push(index);
                directions.push(*along);
            }
        }
        let number = self.victim.iter().position(is_twin).map_or(0, |index| index + 1);
        Switch { plane: (*plane).into(), number, ridges }
    }
}

fn spot(point: &Point) -> Spot {
    point.entries().map(|(axis, value)| Spot::ith(axis, value)).sum()
}

/// The first layer's rows as distances. A row of zeros stays as it is.
fn planes(network: &Network) -> Vec<Linear> {
    let first = &network.layers[0];
    let plane = |(row, &bias): (Vec<f64>, &f64)| {
        let normal = Spot::from_vec(row);
        normal.push(bias) / if normal == Spot::zeros() { 1.0 } else { normal.norm() }
    };
    first.rows().into_iter().zip(first.bias()).map(plane).collect()
}
