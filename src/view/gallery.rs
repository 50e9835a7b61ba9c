//! The first layer's weights as pictures, a neuron each, for the victim and for what was recovered.
//!
//! The number of inputs chooses the picture:
//!
//! - A square from 4×4 to 256×256, such as 784: That square, row by row. From 16×16 on, questions
//!   are images too.
//! - 3,072: 32×32 in colour, taken as a red, a green and a blue plane. A question's three planes
//!   are laid over each other.
//! - Any other number: A strip of up to 256 evenly spaced inputs.

use nalgebra::DMatrix;
use serde::Serialize;

use crate::math::linalg::length;
use crate::network::Layer;

const MOST_NEURONS: usize = 128;
/// Pixels of all pictures together.
const MOST_PIXELS: usize = 200_000;
const SIDES: std::ops::RangeInclusive<usize> = 4..=256;
const COLOUR_SIDE: usize = 32;
/// A strip shows this many inputs at most, evenly spaced.
const STRIP: usize = 256;
/// The pixel of a weight that is as large as any of the victim's neuron.
const FULL: f64 = 127.0;
/// The pixel of a neuron that has no counterpart.
const BLANK: i8 = i8::MIN;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
enum Form {
    Square,
    /// Three squares in turn: red, green and blue.
    Colour,
    Strip,
}

/// Pixels run input by input, and within an input neuron by neuron, in the victim's order.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Gallery {
    form: Form,
    /// The side of a square, or the length of a strip.
    side: usize,
    /// Every `stride`-th input is shown.
    stride: usize,
    neurons: usize,
    pixels: Vec<i8>,
    #[serde(skip)]
    peaks: Vec<f64>,
}

/// For each of the victim's neurons, a recovered row and the factor that gives it the same length
/// and sign.
pub(super) type Twins = Vec<Option<(usize, f64)>>;

impl Gallery {
    /// None for a victim of so few inputs that its plane shows the weights.
    pub fn of(first: &Layer) -> Option<Self> {
        let (inputs, root) = (first.inputs(), first.inputs().isqrt());
        let stride = inputs.div_ceil(STRIP);
        let (form, side, stride) = match inputs {
            ..=2 => return None,
            _ if inputs == 3 * COLOUR_SIDE * COLOUR_SIDE => (Form::Colour, COLOUR_SIDE, 1),
            _ if root * root == inputs && SIDES.contains(&root) => (Form::Square, root, 1),
            _ => (Form::Strip, inputs.div_ceil(stride), stride),
        };
        let neurons = first.outputs().min(MOST_NEURONS).min(MOST_PIXELS * stride / inputs);
        let peaks = (0..neurons).map(|row| first.weight.row(row).amax()).collect();
        let mut gallery = Self { form, side, stride, neurons, pixels: Vec::new(), peaks };
        let own = (0..neurons).map(|row| Some((row, 1.0))).collect();
        gallery.pixels = gallery.columns(0, &first.weight, &own);
        Some(gallery)
    }

    /// The pixels of a recovered first layer.
    pub fn recovered(&self, victim: &Layer, found: &Layer) -> Vec<i8> {
        self.columns(0, &found.weight, &self.twins(victim, found))
    }

    /// Pairs neurons by the angle between their rows, the closest first.
    pub(super) fn twins(&self, victim: &Layer, found: &Layer) -> Twins {
        let [(ours, our_lengths), (theirs, their_lengths)] =
            [(victim, self.neurons), (found, found.outputs())].map(|(layer, count)| {
                let inputs = layer.inputs();
                let mut rows = layer.weight.rows(0, count).transpose().insert_row(inputs, 0.0);
                rows.set_row(inputs, &layer.bias.rows(0, count).transpose());
                let lengths: Vec<_> = rows.column_iter().map(|row| length(row.iter())).collect();
                for (mut row, length) in rows.column_iter_mut().zip(&lengths) {
                    row /= length.max(f64::MIN_POSITIVE);
                }
                (rows, lengths)
            });
        let mut cosines = ours.tr_mul(&theirs);
        let mut twins = vec![None; self.neurons];
        for _ in 0..self.neurons {
            let (our, their) = cosines.iamax_full();
            let cosine = cosines[(our, their)];
            if cosine == 0.0 {
                break;
            }
            twins[our] = Some((their, cosine.signum() * our_lengths[our] / their_lengths[their]));
            cosines.fill_row(our, 0.0);
            cosines.fill_column(their, 0.0);
        }
        twins
    }

    /// The pixels of the weights of the inputs from `from` on.
    pub(super) fn columns(&self, from: usize, weight: &DMatrix<f64>, twins: &Twins) -> Vec<i8> {
        let mut pixels = Vec::new();
        for column in
            (from.next_multiple_of(self.stride) - from..weight.ncols()).step_by(self.stride)
        {
            pixels.extend(twins.iter().zip(&self.peaks).map(|(twin, peak)| {
                twin.filter(|&(row, _)| row < weight.nrows()).map_or(BLANK, |(row, factor)| {
                    let share = weight[(row, column)] * factor / peak.max(f64::MIN_POSITIVE);
                    libm::round(FULL * share.clamp(-1.0, 1.0)) as i8
                })
            }));
        }
        pixels
    }
}
