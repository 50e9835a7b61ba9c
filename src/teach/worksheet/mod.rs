//! The paper's attack with one run's numbers, for a reader who checks them by hand.
//!
//! Like the audit, it listens to a run with the victim's weights in hand and never feeds it. Its
//! numbers are in the victim's own inputs and the paper's scale, and its neurons in the victim's
//! order, as in the audit's comparison.

mod guess;
mod scale;
#[cfg(test)]
mod tests;
mod text;

use nalgebra::DVector;
use serde::Serialize;

use crate::attack::event::{Event, Role, Searched};
use crate::attack::geometry::{Plane, Point};
use crate::attack::paper::{self, Checks};
use crate::attack::{self, Attack, Settings, SettingsError};
use crate::network::{Layer, Network};
use crate::oracle::Oracle;
use crate::view::Picture;
use guess::Working;
pub(crate) use guess::{GuessSolver, Solved};
use scale::Conversion;

/// Longer vectors are cut to this many coordinates.
const LISTED: usize = 8;
/// A piece whose normal has a smaller cosine with the victim's gradient is not one of its own: a
/// clamp made it, or it was measured too coarsely.
const PARALLEL: f64 = 0.9999;

/// The signature, the linear systems and the candidates of one run of the paper's attack.
///
/// It displays as text, and serialises as `docs/command.md` describes.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Worksheet {
    inputs: usize,
    /// The hidden layers that are solved: those before the first that has one neuron.
    hidden: Vec<usize>,
    /// H of Lemma 2, for all hidden layers.
    pattern_bound: u32,
    signature: Vec<Tuple>,
    /// The n+1 patterns, with "all on" last.
    needed: Vec<Needed>,
    /// The last search over guesses.
    search: Option<Sifting>,
    /// The guess that it kept.
    solution: Option<Working>,
    /// For each solved neuron, and for the output if all are solved.
    scale: Vec<Conversion>,
}

/// One piece: (Γ, B) of the normalized model signature.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
struct Tuple {
    gamma: Vec<f64>,
    b: f64,
    seen: usize,
    /// From the victim's weights, unless the piece is not one of its own.
    victim: Option<OnPiece>,
}

/// What the victim is on a piece.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
struct OnPiece {
    pattern: Vec<Vec<bool>>,
    /// Its output there is Γ·x + B times this, which gives the tuple of Definition 12.
    factor: f64,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
struct Needed {
    only: Option<(usize, usize)>,
    /// With all later layers on. Remark 2 lets them have any states.
    pattern: Vec<Vec<bool>>,
    /// The pieces that have it, from the victim's weights.
    pieces: Vec<usize>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
struct Sifting {
    /// How many pieces it had.
    pieces: usize,
    /// The complete candidates, and how many each filter left.
    left: [u64; 4],
    sample: Vec<Fate>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
struct Fate {
    roles: Vec<Role>,
    checks: Checks,
    kept: bool,
}

/// Runs the paper's attack on `oracle`, which answers for `victim`, and writes down its working.
///
/// The run is the one that [`extract`](crate::extract) makes with these settings. There is no
/// worksheet if they name another attack, or if the paper's refuses the victim's shape or activation,
/// or is not told the shape.
pub fn explain(
    oracle: &mut dyn Oracle,
    victim: &Network,
    settings: &Settings,
) -> Result<Option<Worksheet>, SettingsError> {
    let picture = Picture::within(victim, attack::told_units(oracle, &victim.shape(), settings)?);
    let Some(mut writer) = WorksheetWriter::new(victim, settings, picture) else {
        return Ok(None);
    };
    let mut sink = |_, event| drop(writer.hear(&event));
    attack::extract_with_events(oracle, &victim.shape(), settings, &mut sink)?;
    Ok(Some(writer.finish().0))
}

/// Fills in a worksheet from the events of a run.
pub(crate) struct WorksheetWriter<'a> {
    victim: &'a Network,
    picture: Picture,
    sheet: Worksheet,
    /// Of the latest search, with the map from all inputs to its coordinates.
    solver: Option<(GuessSolver, Layer)>,
}

impl<'a> WorksheetWriter<'a> {
    /// None unless this is the paper's attack on a shape that it takes.
    pub fn new(victim: &'a Network, settings: &Settings, picture: Picture) -> Option<Self> {
        let shape = victim.shape();
        if settings.attack != Attack::Paper || settings.hides_shape() || !paper::takes(&shape) {
            return None;
        }
        let hidden = paper::solved_layers(&shape);
        let mut scale = scale::conversions(victim);
        if hidden.len() < shape.hidden().len() {
            scale.truncate(hidden.iter().sum());
        }
        let sheet = Worksheet {
            inputs: shape.inputs(),
            pattern_bound: pattern_bound(shape.hidden()),
            signature: Vec::new(),
            needed: needed(&hidden),
            search: None,
            solution: None,
            scale,
            hidden,
        };
        Some(Self { victim, picture, sheet, solver: None })
    }

    /// Takes an event as the attack gives it. For a guess, it returns what follows from that.
    pub fn hear(&mut self, event: &Event) -> Option<Solved> {
        match event {
            Event::Home { range, .. } => {
                let units = range.centred_units(self.sheet.inputs).ok();
                self.picture = Picture::within(self.victim, units);
            }
            Event::Piece { id, plane, at, seen } => {
                let tuple = self.tuple(plane, at, *seen);
                match self.sheet.signature.get_mut(*id) {
                    Some(known) => *known = tuple,
                    None => self.sheet.signature.push(tuple),
                }
            }
            Event::Duplicate { id, seen, .. } => self.sheet.signature[*id].seen = *seen,
            Event::Searched { search } => self.begin(search),
            Event::Guess { roles, kept } => {
                let solved = self.solve(roles)?;
                if *kept {
                    for fate in &mut self.sheet.search.as_mut()?.sample {
                        fate.kept = fate.roles == solved.working.roles;
                    }
                    self.sheet.solution = Some(solved.working.clone());
                }
                return Some(solved);
            }
            &Event::Filtered { candidates, signature, sign, agreeing, .. } => {
                self.sheet.search.as_mut()?.left = [candidates, signature, sign, agreeing];
            }
            _ => {}
        }
        None
    }

    pub fn finish(mut self) -> (Worksheet, Option<GuessSolver>) {
        let Worksheet { needed, signature, hidden, .. } = &mut self.sheet;
        for Needed { only, pattern, pieces } in needed {
            let fixed = only.map_or(hidden.len(), |(layer, _)| layer + 1);
            let has = |own: &OnPiece| own.pattern[..fixed] == pattern[..fixed];
            let fits = |&piece: &usize| signature[piece].victim.as_ref().is_some_and(has);
            *pieces = (0..signature.len()).filter(fits).collect();
        }
        (self.sheet, self.solver.map(|(solver, _)| solver))
    }

    /// A map from the coordinates of the events, as one from the victim's own inputs.
    fn restored(&self, layer: Layer) -> Network {
        let network = Network { layers: vec![layer] };
        match &self.picture.units {
            Some(units) => units.restore(network),
            None => network,
        }
    }

    fn tuple(&self, plane: &Plane, at: &Point, seen: usize) -> Tuple {
        let plane = self.restored(scale::row(&plane.normal, plane.offset));
        let (gamma, b) = scale::normalized(&plane);
        let input = at.filled(gamma.len());
        let input = self.picture.units.as_ref().map_or(input.clone(), |units| units.input(&input));
        let pattern = self.victim.pattern(&input);
        let gradient = gradient(self.victim, &pattern);
        let is_own = gradient.dot(&gamma) > PARALLEL * gradient.norm() * gamma.norm();
        let factor = gradient.norm() / gamma.norm();
        let victim = is_own.then_some(OnPiece { pattern, factor });
        Tuple { gamma: listed(&gamma), b, seen, victim }
    }

    fn begin(&mut self, Searched { evidence, basis, sample }: &Searched) {
        let mut map = self.restored(Layer::relu(basis.clone(), DVector::zeros(basis.nrows())));
        let plane = self.picture.network(&map).layers.remove(0);
        let map = map.layers.remove(0);
        self.solver = Some((GuessSolver::new(evidence.clone(), &map, plane), map));
        let fate = |roles: &Vec<Role>| {
            let Working { roles, checks, .. } = self.solve(roles)?.working;
            Some(Fate { roles, checks, kept: false })
        };
        let sample = sample.iter().filter_map(fate).collect();
        self.sheet.search = Some(Sifting { pieces: evidence.flats.len(), left: [0; 4], sample });
        self.sheet.solution = None;
    }

    /// Labels do not show the order of a layer's neurons, so each takes its twin's number.
    fn solve(&self, roles: &[Role]) -> Option<Solved> {
        let (solver, map) = self.solver.as_ref()?;
        let (network, _) = solver.evidence.solve(roles).ok()?;
        let network = solver.evidence.pad(&network).on_slice(&map.bias, &map.weight);
        let orders = scale::orders(self.victim, &network)?;
        let renumbered = |Needed { only, .. }: &Needed| {
            let old = only.map(|(layer, neuron)| (layer, orders[layer][neuron]));
            let role = roles.iter().find(|role| role.only == old)?;
            let layers = role.pattern.iter().zip(&orders);
            let pattern = layers.map(|(on, order)| order.iter().map(|&j| on[j]).collect());
            Some(Role { only: *only, pattern: pattern.collect(), ..*role })
        };
        solver.solve(&self.sheet.needed.iter().map(renumbered).collect::<Option<Vec<_>>>()?).ok()
    }
}

/// Γ under a pattern, before it is normalized.
fn gradient(network: &Network, pattern: &[Vec<bool>]) -> DVector<f64> {
    network.layers[0].weight.tr_mul(&paper::effects(network, pattern)[0])
}

/// H of Lemma 2: the sum over i of the products of 2^dⱼ − 1 up to layer i.
fn pattern_bound(hidden: &[usize]) -> u32 {
    hidden.iter().rev().fold(0, |later, width| ((1 << width) - 1) * (1 + later)).max(1)
}

fn needed(hidden: &[usize]) -> Vec<Needed> {
    let needed =
        |only| Needed { only, pattern: paper::pattern_of(hidden, only), pieces: Vec::new() };
    paper::needed(hidden).map(needed).collect()
}

fn listed<'a>(values: impl IntoIterator<Item = &'a f64>) -> Vec<f64> {
    values.into_iter().take(LISTED).copied().collect()
}
