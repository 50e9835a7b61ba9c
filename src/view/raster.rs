//! A drawn digit as MNIST would hold it: fitted into 20 × 20 pixels, with its centre of mass in the
//! middle of 28 × 28.

use nalgebra::Vector2;

use crate::math::polygon::distance;

const SIDE: usize = 28;
const BOX: f64 = 20.0;
/// Half the width of a usual MNIST stroke, in pixels.
const PEN: f64 = 1.3;

type Spot = Vector2<f64>;

/// The pixels, from 0 to 1 and row by row, of strokes given as `x0, y0, x1, y1` each, y downwards.
pub(crate) fn digit_pixels(strokes: &[f64]) -> Vec<f64> {
    let ends: Vec<_> = strokes.chunks_exact(2).map(Spot::from_column_slice).collect();
    let Some(&first) = ends.first() else { return vec![0.0; SIDE * SIDE] };
    let (low, high) = ends.iter().fold((first, first), |(a, b), end| (a.inf(end), b.sup(end)));
    let scale = (BOX - 2.0 * PEN) / (high - low).max().max(1e-9);
    let middle = Spot::repeat(SIDE as f64 / 2.0);
    let render = |centre: Spot| -> Vec<f64> {
        let ends: Vec<_> =
            ends.iter().map(|end| (end - (low + high) / 2.0) * scale + centre).collect();
        (0..SIDE * SIDE).map(|pixel| ink(&ends, place(pixel))).collect()
    };
    let boxed = render(middle);
    let moment: Spot = boxed.iter().enumerate().map(|(pixel, &ink)| place(pixel) * ink).sum();
    // MNIST counts pixels from 0, so its centre is the middle of pixel 14.
    render(middle * 2.0 + Spot::repeat(0.5) - moment / boxed.iter().sum::<f64>().max(1e-9))
}

fn place(pixel: usize) -> Spot {
    Spot::new((pixel % SIDE) as f64 + 0.5, (pixel / SIDE) as f64 + 0.5)
}

fn ink(ends: &[Spot], at: Spot) -> f64 {
    let gaps =
        ends.chunks_exact(2).map(|ends| distance([ends[0].into(), ends[1].into()], at.into()));
    (PEN + 0.5 - gaps.fold(f64::INFINITY, f64::min)).clamp(0.0, 1.0)
}
