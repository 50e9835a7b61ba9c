//! Aiming a walk at a weight that no ridge has shown.
//!
//! A weight shows where its neuron switches on the boundary while its feature is on. For a rare
//! feature, random walks take long to get there, but the network so far can tell the way.

use nalgebra::DVector;
use rand::RngExt;

use crate::attack::probe::{NEGLIGIBLE, size};
use crate::attack::walk::ridges::layers::Weight;
use crate::attack::walk::ridges::survey::{Corner, Stretch, Survey};
use crate::math::linalg::Span;
use crate::math::random::{self, Rng};
use crate::network::tangent::{activations, jacobian};
use crate::network::{Label, Layer, Network};

/// How far on the feature is to be, as a share of the size. The unknown weight moves the neuron by
/// about as much, so the walk starts a few times that before it.
const DEPTH: f64 = 0.01;
/// Where the ridge only grazes the feature, this much will do.
const LEAST_DEPTH: f64 = 1e-4;
/// Steps of Newton's method back to the ridge, and of the climb along it.
const STEPS: usize = 8;
const CLIMBS: usize = 300;
/// Climbs for one aim, each from the nearest to the neuron of this many pieces.
const DRAWN: [usize; 3] = [4, 32, 256];
/// A walk starts so many depths before its neuron, and looks for the boundary from this share of
/// one.
const RUN_UP: f64 = 4.0;
const FIRST_STEP: f64 = 0.125;
/// A move along a ridge is between these powers of two of the size. The ridge bends on the way, so
/// the walk starts this share of the move before it.
const MOVES: (f64, f64) = (-7.0, 1.0);
const BEND: f64 = 0.125;
/// A move ends between these powers of two of the size beyond a wall.
const BEYOND: (f64, f64) = (-10.0, -5.0);
/// A climb's stride, as a share of the size: the first and the shortest. It doubles after a step
/// that gains, and shrinks by this factor after one that does not.
const FIRST_STRIDE: f64 = 0.1;
const SHORTEST_STRIDE: f64 = 0.003;
const SHORTER: f64 = 0.8;
/// The ridge has many kinks, on which the gradient alone would stall. So a step also goes sideways,
/// by between these powers of two of its length.
const SIDEWAYS: (f64, f64) = (-2.0, 1.0);
/// Newton's method fails so many sizes out, or where the neuron meets the boundary at a smaller
/// angle than this. It ends at a step of this share of the size.
const REACH: f64 = 8.0;
const LEAST_ANGLE: f64 = 1e-3;
const SETTLED: f64 = LEAST_DEPTH / 10.0;

/// A point near the boundary, a direction across the boundary and one towards the neuron. Along
/// both the feature stays as it is.
pub(super) struct Aim {
    pub at: DVector<f64>,
    pub across: DVector<f64>,
    pub along: DVector<f64>,
    /// Whether only the nearest corners are of interest.
    pub is_short: bool,
}

pub(super) fn aim(
    network: &Network,
    weight: Weight,
    survey: &Survey,
    rng: &mut Rng,
) -> Option<Aim> {
    // A guess at the weight could turn the ridge away from the feature.
    let mut network = network.clone();
    // One that was made with guesses may have other neurons.
    let layer = network.layers.split_last_mut()?.1.get_mut(weight.depth)?;
    *layer.weight.get_mut((weight.neuron, weight.feature))? = 0.0;
    let distance = |at: &DVector<f64>| {
        network.preactivations(at)[weight.depth][weight.neuron].abs() / size(at.as_slice())
    };
    DRAWN.into_iter().find_map(|count| {
        let drawn = (0..count).map(|_| &survey.pieces[random::index(rng, survey.pieces.len())]);
        let drawn = drawn.map(|piece| (distance(&piece.crossing.at.values), &piece.crossing));
        let (_, crossing) = drawn.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let climb = Climb { network: &network, weight, labels: (crossing.plus, crossing.minus) };
        let Foothold { at, ridge, height, uphill } =
            climb.starting_at(crossing.at.values.clone(), rng)?;
        let (normals, depth) = (ridge.columns(), height / uphill.norm() * size(at.as_slice()));
        let along = normals.column(1) * [-1.0, 1.0][random::index(rng, 2)];
        Some(Aim {
            at: at - &along * (RUN_UP * depth),
            across: normals.column(0) * (FIRST_STEP * depth),
            along,
            is_short: false,
        })
    })
}

/// A place further along a corner's ridge, where its neuron meets other pieces. A move that meets a
/// neuron of the `walls` ends just beyond it, where the ridge shows one more weight.
pub(super) fn along_ridge(
    survey: &Survey,
    corner: &Corner,
    walls: &[Layer],
    rng: &mut Rng,
) -> Option<Aim> {
    let mut span = Span::default();
    let Some(mut pieces) = survey.ridge(corner) else {
        // It had no room to be measured, and may have in another sheet.
        return Some(from_stretch(&survey.stretches[corner.stretches[random::index(rng, 2)]], rng));
    };
    pieces.rotate_left(random::index(rng, 2));
    let normals = pieces.map(|piece| survey.pieces[piece].plane.normal.normalize());
    normals.iter().all(|normal| span.extend(normal, NEGLIGIBLE)).then_some(())?;
    let size = size(corner.at.as_slice());
    let mut length = size * random::scale(rng, MOVES.0, MOVES.1);
    let direction = span.rest(&random::normals(rng, corner.at.len())).try_normalize(NEGLIGIBLE)?;
    let mut run_up = BEND * length;
    if let Some((distance, wall)) = first_wall(walls, &corner.at, &direction)
        && (distance < length || rng.random())
    {
        let beyond = (size + distance) * random::scale(rng, BEYOND.0, BEYOND.1);
        (length, run_up) = (distance + beyond, beyond / BEND);
        // The walk runs along the wall, and so stays beyond it.
        span = Span::default();
        [&wall, &normals[0], &normals[1]]
            .iter()
            .all(|v| span.extend(v, NEGLIGIBLE))
            .then_some(())?;
    }
    let sheet = span.columns().columns_range(span.len() - 2..).into_owned();
    let along = sheet.column(1) * [-1.0, 1.0][random::index(rng, 2)];
    Some(Aim {
        at: &corner.at + direction * length - &along * run_up,
        across: sheet.column(0) * (FIRST_STEP * run_up),
        along,
        is_short: false,
    })
}

/// A walked edge of the `wanted` label, or of any. Random inputs seldom have a rare label, but its
/// boundary goes on from where it was met.
pub(super) fn where_met(survey: &Survey, wanted: Option<Label>, rng: &mut Rng) -> Option<Aim> {
    let has_it = |stretch: &&Stretch| {
        wanted.is_none_or(|label| stretch.labels.0 == label || stretch.labels.1 == label)
    };
    let met = Vec::from_iter(survey.stretches.iter().filter(has_it));
    Some(from_stretch(random::choose(rng, &met)?, rng))
}

/// A new sheet through a walked edge.
fn from_stretch(stretch: &Stretch, rng: &mut Rng) -> Aim {
    let (at, along) = (stretch.middle(), random::normals(rng, stretch.from.len()));
    Aim {
        across: &stretch.across * (LEAST_DEPTH * size(at.as_slice())),
        at,
        along,
        is_short: false,
    }
}

/// How far along a direction the first neuron of `layers` switches, and its unit normal.
fn first_wall(
    layers: &[Layer],
    at: &DVector<f64>,
    direction: &DVector<f64>,
) -> Option<(f64, DVector<f64>)> {
    let mut walls = Vec::new();
    for (depth, layer) in layers.iter().enumerate() {
        let values = layer.apply(&activations(&layers[..depth], at));
        let normals = &layer.weight * jacobian(&layers[..depth], at);
        for (value, normal) in values.iter().zip(normals.row_iter()) {
            walls.push((-value / normal.tr_dot(direction), normal.transpose().normalize()));
        }
    }
    let reach = REACH * size(at.as_slice());
    walls
        .into_iter()
        .filter(|wall| (0.0..reach).contains(&wall.0))
        .min_by(|a, b| a.0.total_cmp(&b.0))
}

/// The way along a neuron's ridge on the network, up the feature until that is on.
struct Climb<'a> {
    network: &'a Network,
    weight: Weight,
    labels: (Label, Label),
}

/// A point of the ridge.
struct Foothold {
    at: DVector<f64>,
    /// The normals of the boundary and of the neuron.
    ridge: Span,
    /// The feature before its ReLU, as a share of the size, and its gradient.
    height: f64,
    uphill: DVector<f64>,
}

impl Climb<'_> {
    fn starting_at(&self, start: DVector<f64>, rng: &mut Rng) -> Option<Foothold> {
        let (mut here, mut stride) = (self.settle(start)?, FIRST_STRIDE);
        for _ in 0..CLIMBS {
            let slope = here.uphill.norm();
            let wanted = DEPTH * slope - here.height;
            if wanted.abs() < DEPTH * slope / 2.0 {
                return Some(here);
            }
            let size = size(here.at.as_slice());
            let rising = &here.uphill - here.at.normalize() * here.height;
            let rising = here.ridge.rest(&rising).try_normalize(NEGLIGIBLE)?;
            let aside =
                here.ridge.rest(&random::normals(rng, rising.len())).try_normalize(NEGLIGIBLE)?;
            let length = (wanted / rising.dot(&here.uphill).abs()).clamp(-stride, stride) * size;
            let step = (rising + aside * random::scale(rng, SIDEWAYS.0, SIDEWAYS.1)) * length;
            let next = self.settle(&here.at + step);
            match next.filter(|next| (DEPTH * slope - next.height).abs() < wanted.abs()) {
                Some(next) => (here, stride) = (next, (2.0 * stride).min(1.0)),
                None => stride = (SHORTER * stride).max(SHORTEST_STRIDE),
            }
        }
        (here.height > LEAST_DEPTH * here.uphill.norm()).then_some(here)
    }

    /// Newton's method on the margin and the neuron.
    fn settle(&self, mut at: DVector<f64>) -> Option<Foothold> {
        let Weight { depth, neuron, feature } = self.weight;
        let reach = REACH * size(at.as_slice());
        for _ in 0..STEPS {
            let tangent = self.network.tangent(&at);
            let (mut ridge, mut step) = (Span::default(), DVector::zeros(at.len()));
            for zero in [tangent.margin(self.labels), tangent.neuron(depth, neuron)] {
                let (gradient, free) = (zero.gradient(), ridge.rest(zero.gradient()));
                ridge.extend(gradient, LEAST_ANGLE * gradient.norm()).then_some(())?;
                step -= &free * ((zero.value + gradient.dot(&step)) / free.norm_squared());
            }
            let size = size(at.as_slice());
            if step.amax() < SETTLED * size {
                let feature = tangent.neuron(depth - 1, feature);
                let (height, uphill) = (feature.value / size, feature.gradient().clone());
                return Some(Foothold { at, ridge, height, uphill });
            }
            at += step;
            if !at.iter().all(|value| value.abs() < reach) {
                return None;
            }
        }
        None
    }
}
