//! The plane on which a victim of any input width is drawn.

use std::borrow::Cow;

use itertools::Itertools;
use nalgebra::{DMatrix, DVector};
use serde::Serialize;

use super::clamp::Clamped;
use super::digits::{self, Landmark};
use super::frame;
use crate::attack::event::{Event, Spatial};
use crate::attack::geometry::{Plane, Point};
use crate::math::linalg::{Span, axis};
use crate::math::order::Order;
use crate::math::polygon::{self, Vertex, Window};
use crate::network::Network;
use crate::network::plane::{self, Kind, restrict};
use crate::network::regions::regions;
use crate::oracle::range::Units;
use crate::text::{Message, say};

/// Up to this many inputs, each means something on its own. The weightiest few may become axes.
const TABLE_INPUTS: usize = 64;
const CANDIDATE_INPUTS: usize = 6;

/// A plane, and a view of it. With a range, that is in the range's standard
/// coordinates, as the events of a run are.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Picture {
    pub kind: Kind,
    /// What is drawn, in a sentence.
    pub description: Message,
    /// A view that frames the boundary's corners.
    pub window: Window,
    /// With a range, for each of one or two inputs: `[origin, unit]`. The place u is the input
    /// `origin + unit · u`, and the range runs from −3 to 3.
    pub axes: Option<Vec<[f64; 2]>>,
    /// On the plane of two of many inputs: which they are, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inputs: Option<[u32; 2]>,
    /// Real digits, at their places on the plane.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub landmarks: Option<Vec<Landmark>>,
    #[serde(skip)]
    pub units: Option<Units>,
    #[serde(skip)]
    origin: DVector<f64>,
    /// The origin along the basis, and its length squared. They keep sparse points cheap.
    #[serde(skip)]
    offset: (Vertex, f64),
    /// Inputs × 2, orthonormal. The second column is zero for a line.
    #[serde(skip)]
    pub(super) basis: DMatrix<f64>,
}

/// A picture with the victim on it.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Drawn {
    pub network: Network,
    #[serde(flatten)]
    pub picture: Picture,
    /// Under a clamp, on a plane that came with an event: the box.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clamped: Option<Clamped>,
}

impl Picture {
    /// The victim in the standard coordinates of its range, if it has one.
    pub fn within(victim: &Network, units: Option<Units>) -> Self {
        let Some(units) = units else { return Self::of(victim).with_digits(victim, &[]) };
        let (standard, width) = (units.standardise(victim), units.origin.len());
        let axes = (width <= 2).then(|| (0..width).map(|input| units.axis(input)).collect());
        let picture = Self { axes, units: Some(units), ..Self::of(&standard) };
        let pair = (picture.kind == Kind::Slice).then(|| telling_inputs(&standard)).flatten();
        match pair {
            Some(inputs) => picture.of_inputs(DVector::zeros(width), inputs),
            None if width <= 2 => picture.framed(frame::HALF),
            None => picture,
        }
    }

    pub fn of(victim: &Network) -> Self {
        let (kind, basis) = plane::plane(victim);
        let inputs = basis.nrows();
        let description = match kind {
            Kind::Whole => say!("plane.whole"),
            Kind::Line => say!("plane.line"),
            Kind::Rows => say!("plane.rows", inputs),
            Kind::Slice => say!("plane.slice", inputs),
        };
        let window = frame::frame(&restrict(victim, &basis), inputs <= 2);
        Self { kind, window, ..Self::cutting(DVector::zeros(inputs), basis, description) }
    }

    fn cutting(origin: DVector<f64>, basis: DMatrix<f64>, description: Message) -> Self {
        let (kind, window) = (Kind::Slice, polygon::square([0.0, 0.0], frame::HALF));
        let offset = ([0, 1].map(|way| basis.column(way).dot(&origin)), origin.norm_squared());
        let (axes, inputs, landmarks, units) = Default::default();
        Self { kind, description, window, axes, inputs, landmarks, units, origin, offset, basis }
    }

    /// A reader of digits is drawn with three of them, and if need be on the plane through those.
    /// If it is known to read only `some` digits, they are of those.
    pub fn with_digits(mut self, victim: &Network, some: &[usize]) -> Self {
        let Some(three) = digits::three(victim, some) else { return self };
        let [a, b, c] = three.map(digits::input);
        let [left, bottom, right, top] = self.window;
        let mut kept = vec![[left, bottom], [right, top]];
        if self.kind == Kind::Slice {
            kept.clear();
            let words = say!("plane.digits", inputs = a.len());
            self = self.through((&a + &b + &c) / 3.0, [&b - &a, &c - &a], words);
        }
        let places = [a, b, c].map(|input| self.place(&Point::dense(input)));
        let [left, bottom, right, top] = frame::around(&places, 1.7);
        kept.extend([[left, bottom], [right, top]]);
        self.window = frame::around(&kept, 1.0);
        let landmarks = three.iter().zip(places);
        self.landmarks = Some(landmarks.map(|(pixels, at)| Landmark::new(pixels, at)).collect());
        self
    }

    /// Another plane of the same inputs. The first direction runs across.
    pub(super) fn through(
        &self,
        origin: DVector<f64>,
        directions: [DVector<f64>; 2],
        description: Message,
    ) -> Self {
        let mut span = Span::default();
        for direction in &directions {
            span.add(direction);
        }
        let basis = span.completed(origin.len(), 2);
        Self { units: self.units.clone(), ..Self::cutting(origin, basis, description) }
    }

    /// How a step in the inputs is drawn.
    pub(super) fn way(&self, step: &Point) -> Vertex {
        let (across, up) = self.basis.as_slice().split_at(self.basis.nrows());
        [step.dot(across), step.dot(up)]
    }

    /// Where a point of the plane is drawn.
    pub(super) fn place(&self, point: &Point) -> Vertex {
        let ([x, y], [left, below]) = (self.way(point), self.offset.0);
        [x - left, y - below]
    }

    /// The victim's input at a place of the plane.
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn input(&self, [x, y]: Vertex) -> DVector<f64> {
        let point = &self.origin + self.basis.column(0) * x + self.basis.column(1) * y;
        match &self.units {
            Some(units) => units.input(&point),
            None => point,
        }
    }

    /// Whether a point lies in the plane, to a millionth of its size.
    fn holds(&self, point: &Point) -> bool {
        let ([x, y], sizes) = (self.place(point), point.values.norm_squared() + self.offset.1);
        sizes - 2.0 * point.dot(self.origin.as_slice()) - x * x - y * y <= 1e-12 * sizes
    }

    /// A place in view where the victim's boundary is this piece.
    pub(super) fn place_on(&self, victim: &Network, piece: &Plane) -> Option<Vertex> {
        let (normal, offset) = (self.basis.tr_mul(&piece.normal), piece.dense_value(&self.origin));
        let near = 1e-6 * (self.window[2] - self.window[0]) * normal.norm();
        let is_on = |[x, y]: &Vertex| (normal[0] * x + normal[1] * y + offset).abs() < near;
        let boundary = regions(&self.cut(victim), self.window).ok()?.boundary;
        let own = boundary.into_iter().filter(|ends| ends.iter().all(is_on));
        let [from, to] = own.max_by(|&a, &b| polygon::length(a).total_cmp(&polygon::length(b)))?;
        Some([0, 1].map(|axis| (from[axis] + to[axis]) / 2.0))
    }

    /// A network in the coordinates of the events, on the plane.
    pub(super) fn cut(&self, network: &Network) -> Network {
        network.on_slice(&self.origin, &self.basis)
    }

    /// The same for a network whose inputs are `entry` times those on `axes`.
    pub(super) fn cut_from(
        &self,
        network: &Network,
        axes: &[u32],
        entry: &DMatrix<f64>,
    ) -> Network {
        let axes: Vec<usize> = axes.iter().map(|&axis| axis as usize).collect();
        let (origin, basis) = (self.origin.select_rows(&axes), self.basis.select_rows(&axes));
        network.on_slice(&(entry * origin), &(entry * basis))
    }

    /// A network of the victim's inputs, on the picture's plane.
    pub fn network(&self, network: &Network) -> Network {
        self.cut(&self.standard(network))
    }

    /// A network of the victim's inputs, in the coordinates of the events.
    pub fn standard<'a>(&self, network: &'a Network) -> Cow<'a, Network> {
        let standard = self.units.as_ref().map(|units| units.standardise(network));
        standard.map_or(Cow::Borrowed(network), Cow::Owned)
    }

    /// The box of a clamp, and the victim behind it.
    pub(super) fn clamped(&self, victim: &Network, bound: f64) -> Clamped {
        let Some(units) = &self.units else {
            return Clamped::around(victim, &self.origin, &self.basis, bound);
        };
        let basis = self.basis.map_with_location(|row, _, entry| units.unit[row] * entry);
        Clamped::around(victim, &units.input(&self.origin), &basis, bound)
    }

    /// Brings an event to the plane, its networks by `cut`. A point off the plane loses its
    /// coordinates, unless the picture `shows_all`: its shadow might fall on another label.
    pub(super) fn project(
        &self,
        event: &mut Event,
        shows_all: bool,
        cut: &dyn Fn(&Network) -> Network,
    ) {
        event.for_each_spatial(&mut |part| match part {
            Spatial::Point(point) => {
                *point = drawn((shows_all || self.holds(point)).then(|| self.place(point)));
            }
            Spatial::Direction(step) => *step = drawn(Some(self.way(step))),
            Spatial::Plane(plane) => {
                plane.offset = plane.dense_value(&self.origin);
                plane.normal = self.basis.tr_mul(&plane.normal);
            }
            Spatial::Network(network) => *network = cut(network),
        });
    }
}

/// A place as events hold it.
pub(super) fn drawn(place: Option<Vertex>) -> Point {
    Point::dense(DVector::from_vec(place.map_or(Vec::new(), Vec::from)))
}

/// The two inputs of a table whose plane has the most boundary in the range, if any has some.
fn telling_inputs(victim: &Network) -> Option<[u32; 2]> {
    let first = &victim.layers[0].weight;
    let width = Some(first.ncols()).filter(|&width| width <= TABLE_INPUTS)?;
    let mut weightiest = (0..width).collect_vec();
    weightiest.order_by(|&a, &b| {
        let [a, b] = [a, b].map(|input| first.column(input).norm());
        b.total_cmp(&a)
    });
    let score = |[a, b]: [usize; 2]| {
        let inputs = [a.min(b), a.max(b)];
        let flat =
            restrict(victim, &DMatrix::from_columns(&inputs.map(|input| axis(width, input))));
        let flips = plane::flips(&flat, 1.0);
        let near = flips.iter().filter(|[x, y]| x.abs().max(y.abs()) < frame::HALF);
        let labels = near.clone().map(|at| flat.label(at)).unique().count();
        ((labels, near.count()), inputs.map(|input| input as u32))
    };
    let pairs = weightiest.into_iter().take(CANDIDATE_INPUTS).array_combinations().map(score);
    let best = pairs.min_by_key(|&(score, _)| std::cmp::Reverse(score));
    best.filter(|&((labels, _), _)| labels > 0).map(|(_, inputs)| inputs)
}
