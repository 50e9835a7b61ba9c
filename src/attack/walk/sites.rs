//! The places at which the lift measures.

use nalgebra::DVector;

use crate::attack::probe::sampler::{POOL, Pool};
use crate::attack::probe::{LONGEST_STRIDE, Probe, size};
use crate::math::random;
use crate::network::labels::{label_of, rival};
use crate::network::{Forward, Network};

/// Boundary points of the model from which the sites are chosen, per neuron.
const CANDIDATES: usize = 60;
/// And in all, since picking the independent ones takes long. Many segments miss the boundary, so
/// more inputs are drawn.
const MOST_CANDIDATES: usize = 12_000;
const DRAWS_PER_CANDIDATE: usize = 20;
/// Their sizes, as powers of two. One in so many is small, since a label may have only a small
/// region round the origin.
const SCALES: (f64, f64) = (0.0, 3.0);
const SMALL_SCALES: (f64, f64) = (-12.0, 0.0);
const SMALL_EVERY: usize = 8;
/// A site needs this share of its size as room, and is placed a hundred times more finely.
const LEAST_ROOM: f64 = 1e-5;
const WIDTH: f64 = 1e-7;

/// A boundary point of the slice at which to lift.
#[derive(Clone)]
pub(super) struct Site {
    pub at: DVector<f64>,
    /// The unit normal there, towards the higher label.
    pub normal: DVector<f64>,
    /// About how far the piece extends in every direction.
    pub room: f64,
}

/// The bits of a slope grow with the stride, and rounding with the size.
pub(super) fn quality(site: &Site) -> f64 {
    (site.room / size(site.at.as_slice())).min(LONGEST_STRIDE)
}

/// Points of the model's boundary, found without queries, each with the effect of every neuron on
/// the margin between its two labels. Random inputs may never switch a rare neuron on, but some
/// `known` piece has it on, or it would not have been found.
pub(super) fn model_sites(
    model: &Network,
    known: &[Site],
    probe: &mut Probe,
) -> Vec<(Site, DVector<f64>)> {
    let (first, mut copy) = (&model.layers[0], Forward::new(model));
    let wanted = (CANDIDATES * first.outputs()).min(MOST_CANDIDATES);
    let mut sites = Vec::new();
    for _ in 0..DRAWS_PER_CANDIDATE * wanted / POOL {
        let draw = |index: usize| {
            let (low, high) =
                if (index + 1).is_multiple_of(SMALL_EVERY) { SMALL_SCALES } else { SCALES };
            let scale = random::scale(&mut probe.rng, low, high);
            let at = scale * random::normals(&mut probe.rng, first.inputs());
            probe.dense_inside(at)
        };
        let pool = Pool::new(&mut copy, (0..POOL).map(draw));
        let cuts = (0..POOL).map_while(|_| pool.cut(&mut copy, &mut probe.rng, WIDTH));
        sites.extend(cuts.filter_map(|cut| site(model, cut.at.values)));
        if sites.len() >= wanted {
            break;
        }
    }
    sites.extend(known.iter().filter_map(|known| site(model, known.at.clone())));
    sites
}

/// For a point on the boundary of a model with one hidden layer.
fn site(model: &Network, at: DVector<f64>) -> Option<(Site, DVector<f64>)> {
    let ([first, output], tangent) = (model.layers.first_chunk()?, model.tangent(&at));
    let label = label_of(tangent.outputs());
    let (other, _) = rival(tangent.outputs(), label);
    let (plus, minus) = (label.max(other), label.min(other));
    let mut margin = tangent.margin((plus, minus));
    let neurons = first.weight.row_iter().zip(&tangent.values[0]);
    let to_neurons = neurons.map(|(row, value)| value.abs() / row.norm());
    let thirds = (0..output.outputs()).filter(|&third| third != plus && third != minus);
    let to_thirds = thirds.map(|third| tangent.margin((plus, third)));
    let to_thirds = to_thirds.map(|margin| margin.value / margin.gradient().norm());
    let room = to_neurons.chain(to_thirds).fold(size(at.as_slice()), f64::min);
    let normal = margin.gradient().try_normalize(0.0)?;
    let is_roomy = room > LEAST_ROOM * size(at.as_slice());
    is_roomy.then(|| (Site { at, normal, room }, margin.effects.swap_remove(1)))
}
