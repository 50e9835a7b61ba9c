//! The plane on which a victim of any input width is drawn.

use std::borrow::Cow;

use nalgebra::{DMatrix, DVector};
use serde::Serialize;

use super::clamp::Clamped;
use super::view;
use crate::attack::event::{Event, Spatial};
use crate::attack::geometry::Point;
use crate::linalg::Span;
use crate::network::Network;
use crate::polygon::Window;
use crate::random::{self, Stream};
use crate::range::{InputRange, RangeError, Units};

/// Multiplications spent on choosing a slice, and the most slices tried.
const WORK: usize = 50_000_000;
const SLICES: usize = 24;

/// How much of the victim a picture shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    /// Two inputs.
    Whole,
    /// One input, from left to right.
    Line,
    /// The plane of the first layer's rows, on which alone the victim depends.
    Rows,
    /// One plane of many. A projected query may have another label than the place it lands on.
    Slice,
}

/// A plane through the origin, and a view of it. With a range, that is in the range's standard
/// coordinates, as the events of a run are.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Picture {
    pub kind: Kind,
    /// What is drawn, in a sentence.
    pub description: String,
    /// A view that frames the boundary's corners.
    pub window: Window,
    /// With a range, for each of one or two inputs: `[origin, unit]`. The place u is the input
    /// `origin + unit · u`, and the range runs from −3 to 3.
    pub axes: Option<Vec<[f64; 2]>>,
    #[serde(skip)]
    pub(super) units: Option<Units>,
    /// Inputs × 2: the products with its columns are a point's place. The second is zero for a line.
    #[serde(skip)]
    pub(in crate::audit) basis: DMatrix<f64>,
}

/// A picture with the victim on it.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Drawn {
    pub network: Network,
    #[serde(flatten)]
    pub picture: Picture,
}

impl Picture {
    /// The victim in its range, if it has one.
    pub fn within(victim: &Network, range: Option<&InputRange>) -> Result<Self, RangeError> {
        let Some(range) = range else { return Ok(Self::of(victim)) };
        let units = range.units(victim.shape().inputs())?;
        let mut picture = Self::of(&units.standardise(victim));
        if units.origin.len() <= 2 {
            picture.window = view::square([0.0, 0.0], view::HALF);
            picture.axes =
                Some(units.origin.iter().zip(&units.unit).map(|(&o, &u)| [o, u]).collect());
        }
        Ok(Self { units: Some(units), ..picture })
    }

    pub fn of(victim: &Network) -> Self {
        let (kind, basis) = plane(victim);
        let inputs = basis.nrows();
        let description = match kind {
            Kind::Whole => "The whole input plane: x₁ runs across and x₂ runs up.".into(),
            Kind::Line => "The only input runs across, and height means nothing.".into(),
            Kind::Rows => format!(
                "The first layer sees just one plane of the {inputs} inputs, so this view of that \
                 plane shows the whole network."
            ),
            Kind::Slice => format!(
                "A 2-D slice through the {inputs} inputs: queries lie off it and are drawn as \
                 their shadows, which may fall on the other label."
            ),
        };
        let window = view::frame(&restrict(victim, &basis), inputs <= 2);
        Self { kind, description, window, axes: None, units: None, basis }
    }

    /// A network of the victim's inputs, on the picture's plane.
    pub fn network(&self, network: &Network) -> Network {
        restrict(&self.standard(network), &self.basis)
    }

    /// A network of the victim's inputs, in the coordinates of the events.
    pub fn standard<'a>(&self, network: &'a Network) -> Cow<'a, Network> {
        let standard = self.units.as_ref().map(|units| units.standardise(network));
        standard.map_or(Cow::Borrowed(network), Cow::Owned)
    }

    /// The box of a clamp, and the victim behind it, on the plane of these columns.
    pub(super) fn clamped(&self, victim: &Network, basis: &DMatrix<f64>, bound: f64) -> Clamped {
        let Some(Units { origin, unit, .. }) = &self.units else {
            return Clamped::on(victim, basis, bound);
        };
        let basis =
            DMatrix::from_fn(basis.nrows(), 2, |row, column| unit[row] * basis[(row, column)]);
        Clamped::around(victim, origin, &basis, bound)
    }

    /// Projects the event's points on the plane, and cuts its planes and networks with it.
    pub fn project(&self, event: &mut Event) {
        self.project_with(event, &|network| restrict(network, &self.basis));
    }

    /// The same for an event whose networks take other inputs, which `cut` brings to the plane.
    pub(in crate::audit) fn project_with(
        &self,
        event: &mut Event,
        cut: &dyn Fn(&Network) -> Network,
    ) {
        let (across, up) = self.basis.as_slice().split_at(self.basis.nrows());
        event.for_each_spatial(&mut |part| match part {
            Spatial::Point(point) | Spatial::Direction(point) => {
                *point = Point::dense(DVector::from_vec(vec![point.dot(across), point.dot(up)]));
            }
            Spatial::Plane(plane) => plane.normal = self.basis.tr_mul(&plane.normal),
            Spatial::Network(network) => *network = cut(network),
        });
    }
}

/// The network of the coordinates along the columns of `basis`.
pub(in crate::audit) fn restrict(network: &Network, basis: &DMatrix<f64>) -> Network {
    network.on_slice(&DVector::zeros(basis.nrows()), basis)
}

pub(in crate::audit) fn plane(victim: &Network) -> (Kind, DMatrix<f64>) {
    let weight = &victim.layers[0].weight;
    match weight.ncols() {
        1 => (Kind::Line, DMatrix::identity(1, 2)),
        2 => (Kind::Whole, DMatrix::identity(2, 2)),
        inputs => match Span::of_rows(weight, 3) {
            rows if rows.len() <= 2 => (Kind::Rows, rows.completed(inputs, 2)),
            _ => (Kind::Slice, slice(victim)),
        },
    }
}

/// Of a few planes within the first layer's rows, the one with boundary in the most directions.
fn slice(victim: &Network) -> DMatrix<f64> {
    let (first, mut rng) = (&victim.layers[0].weight, random::seeded(0, Stream::Audit));
    let later = victim.shape().parameters() - first.len();
    let tries = (WORK / (8 * first.len() + view::PROBES * later)).clamp(1, SLICES);
    // The output's slope with every neuron on is the likeliest way to a boundary that is rare.
    let mut slope = DVector::from_fn(victim.shape().outputs(), |class, _| f64::from(class == 0));
    victim.layers[1..].iter().rev().for_each(|layer| slope = layer.weight.tr_mul(&slope));
    let candidate = |attempt: usize| {
        let mut basis = Span::default();
        if attempt.is_multiple_of(2) {
            basis.add(&first.tr_mul(&slope));
        }
        for _ in basis.len()..2 {
            basis.add(&first.tr_mul(&random::normals(&mut rng, first.nrows())));
        }
        let basis = basis.completed(first.ncols(), 2);
        let flat = restrict(victim, &basis);
        (view::flips(&flat, view::unit(&flat)).len(), basis)
    };
    let best = (0..tries).map(candidate).min_by_key(|(flips, _)| std::cmp::Reverse(*flips));
    best.expect("at least one slice is tried").1
}
