//! Lifting a network from the slice to all inputs, at one bisection per weight.
//!
//! At a boundary point, a piece's slope along one more input is a known combination of that
//! input's first-layer weights. Enough points with independent combinations give the weights.

use nalgebra::{DMatrix, DVector};

use super::sites::{Site, model_sites, quality};
use super::slice::{Slice, most_rank};
use super::{linear_term, polish};
use crate::attack::event::{Asked, Event, Method, Step};
use crate::attack::evidence::{Candidate, Doubt};
use crate::attack::geometry::Point;
use crate::attack::learn::Space;
use crate::attack::probe::{Anchor, Frame, LONGEST_STRIDE, Line, NEGLIGIBLE, Probe, Stride, size};
use crate::math::linalg::{most_independent, right_inverse};
use crate::network::{Network, Shape};
use crate::oracle::Spent;

/// The columns are reported in about this many batches.
const BATCHES: usize = 96;
/// Queries that a slope takes beside its bisection.
const CHECKS: u64 = 4;
/// A rough lift with fewer bits to a slope is no better than training, and its short strides
/// give no more than the most.
pub(super) const FEWEST_BITS: u64 = 6;
const MOST_BITS: u64 = 20;
/// Slopes that a site may take beyond its own inputs: to find its pivot, and where a stride fails.
const SPARE_SLOPES: u64 = 4;
/// Finding the pivot asks on both sides of each input, and once more to compare it with the best.
const PIVOT_QUERIES: usize = 3;
/// A site is of use if this share of its neurons' effects is new.
const LEAST_NEW: f64 = 1e-6;
/// The victim's own boundary is a hair from where a site says. A ray that starts at this share of
/// the site's room has not left it after all its doublings.
const FIRST_STEP: f64 = 1.0 / 2048.0;
/// A stride grows after each slope, and shrinks where it has left the piece, which costs a second
/// search. These factors settle at one such in fifty.
const LONGER: f64 = 1.01;
const SHORTER: f64 = 0.6;
/// Measuring a space to train in leaves one in so many of the queries for the training.
const TRAINING_PARTS: u64 = 3;

/// The way between a slice and all inputs.
pub(super) struct Lift<'a> {
    pub shape: &'a Shape,
    pub slice: Slice,
    /// See [`projection`]. None until it has been measured.
    projection: Option<DMatrix<f64>>,
    /// Whether a budget has left the slopes only a few bits each.
    pub is_rough: bool,
}

impl<'a> Lift<'a> {
    pub fn new(shape: &'a Shape, slice: Slice) -> Self {
        let is_all = slice.frame.dimensions() == shape.inputs();
        let projection = is_all.then(|| slice.frame.basis.transpose());
        Self { shape, projection, slice, is_rough: false }
    }

    /// The candidate on all inputs, without a query: it ignores those off the slice.
    pub fn embed(&self, mut local: Candidate) -> Candidate {
        local.network = widen(self.slice.frame.network(&local.network), self.shape);
        local
    }

    /// The candidate on all inputs, in the victim's shape if it is no wider. None where the
    /// boundary is not as the sites say.
    pub fn lift(
        &mut self,
        probe: &mut Probe,
        mut local: Candidate,
        sites: &[Site],
    ) -> Result<Option<Candidate>, Spent> {
        local.doubts.extend(self.slice.doubt.clone());
        if local.method == Method::Constant {
            return Ok(Some(self.embed(local)));
        }
        let first = &local.network.layers[0].weight;
        let weight = match self.slice.is_whole || self.projection.is_some() {
            true => self.projection(probe, sites, Some(&local.network))?.map(|map| first * map),
            false => {
                let bits = self.ration(probe, first.nrows())?;
                neurons(probe, &self.slice.frame, &mut local, sites, bits)?
            }
        };
        let Some(weight) = weight else { return Ok(None) };
        local.network.layers[0].weight = weight;
        local.doubts.extend(self.is_rough.then_some(Doubt::RoughLift));
        // More inputs give more equations for the signs.
        let activation =
            self.shape.activations().last().copied().unwrap_or(self.shape.activation());
        linear_term::cancel_in(&mut local, activation, probe.tolerance.short());
        if probe.tolerance.is_rough()
            && !self.is_rough
            && self.slice.frame.dimensions() < probe.width
        {
            polish::lifted(probe, &mut local.network, &self.slice.frame, sites)?;
        }
        if let ([width], [own]) = (self.shape.hidden(), local.network.shape().hidden())
            && own < width
            && local.method == Method::Ridges
            && !self.is_rough
        {
            polish::despite_faint(probe, &mut local.network)?;
        }
        let network = Network::new(widen(local.network, self.shape).layers).ok();
        Ok(network.map(|network| Candidate { network, ..local }))
    }

    /// See [`projection`]. It is measured once.
    pub fn projection(
        &mut self,
        probe: &mut Probe,
        sites: &[Site],
        local: Option<&Network>,
    ) -> Result<Option<&DMatrix<f64>>, Spent> {
        if self.projection.is_none() {
            let most = if self.shape.is_hidden() { usize::MAX } else { most_rank(self.shape) };
            let rank = self.slice.frame.dimensions().min(most);
            let bits = self.ration(probe, rank)?;
            self.projection = projection(probe, &self.slice.frame, sites, local, rank, bits)?;
        }
        Ok(self.projection.as_ref())
    }

    /// The queries for each slope at so many sites, if the budget cannot pay for whole bisections.
    /// Half a lift is of no use, but a rough one is far better than training.
    fn ration(&mut self, probe: &Probe, sites: usize) -> Result<Option<u64>, Spent> {
        let Frame { axes, width, .. } = &self.slice.frame;
        let whole = -libm::log2(probe.tolerance.bracket()) as u64 + CHECKS;
        // In a box every input is on the slice, and none is measured more finely than the rest.
        let (exact, pivot) =
            if probe.walls.is_some() { (0, PIVOT_QUERIES * width) } else { (axes.len(), 0) };
        let on_slice = whole * (exact as u64 + SPARE_SLOPES) + pivot as u64;
        let each = (probe.left() / sites.max(1) as u64).saturating_sub(on_slice);
        let Some(bits) = each.checked_div((width - exact) as u64) else { return Ok(None) };
        self.is_rough = bits < whole;
        match bits {
            ..FEWEST_BITS => Err(Spent),
            _ => Ok(self.is_rough.then_some(bits.min(MOST_BITS))),
        }
    }

    /// The slice as a space to train in, if it has all the victim's directions, and most of
    /// the queries that are left can measure them.
    pub fn space(&mut self, probe: &mut Probe, sites: &[Site]) -> Option<Space> {
        let frame = self.slice.is_whole.then(|| self.slice.frame.clone())?;
        // Most points of a slice that stand for the inputs of a box lie outside it.
        if probe.walls.is_some() && frame.dimensions() < frame.width {
            return None;
        }
        if frame.axes.len() == frame.width {
            let projection = frame.basis.transpose() / (frame.gain() * frame.gain());
            return Some(Space::sliced(probe, &frame, &projection));
        }
        probe.hold_back(
            probe.budget() - probe.queries() - probe.left() / TRAINING_PARTS * (TRAINING_PARTS - 1),
        );
        // With no first layer to show, the lift has no pictures.
        let projection = probe.quietly(|probe| self.projection(probe, sites, None)).ok()??;
        Some(Space::sliced(probe, &frame, projection))
    }

    /// The misses in the slice's coordinates, if most have the same label there.
    pub fn project(
        &self,
        probe: &mut Probe,
        misses: &[Asked],
    ) -> Result<Option<Vec<Asked>>, Spent> {
        let Some(projection) = &self.projection else { return Ok(None) };
        let mut local = Vec::new();
        for &Asked { ref at, label } in misses {
            let columns = at.entries().map(|(axis, value)| projection.column(axis) * value);
            let at = Point::dense(columns.fold(DVector::zeros(projection.nrows()), |a, b| a + b));
            if probe.label(&self.slice.frame.point(&at))? == label {
                local.push(Asked { at, label });
            }
        }
        Ok((2 * local.len() >= misses.len()).then_some(local))
    }
}

/// Fills each hidden layer up to the shape's width with neurons that do nothing.
fn widen(mut network: Network, shape: &Shape) -> Network {
    if network.layers.len() == shape.widths().len() - 1 {
        for (depth, &width) in shape.hidden().iter().enumerate() {
            network.resize(depth, width.max(network.layers[depth].outputs()), 0.0);
        }
    }
    network
}

/// A site on the victim's own inputs, with the stride that worked last.
struct Station {
    anchor: Anchor,
    stride: f64,
    /// See [`Lift::ration`].
    bits: Option<u64>,
}

/// The map from an input to the point of the slice that the victim cannot tell from it. It exists
/// where the slice has every direction that the victim responds to, whatever its depth.
fn projection(
    probe: &mut Probe,
    frame: &Frame,
    sites: &[Site],
    local: Option<&Network>,
    rank: usize,
    bits: Option<u64>,
) -> Result<Option<DMatrix<f64>>, Spent> {
    let mut sites = sites.to_vec();
    probe.within(frame, |probe| {
        // The model knows roomier places than the few pieces that the walk has measured.
        if let Some(local) = local.filter(|local| local.layers.len() == 2) {
            sites.extend(model_sites(local, &[], probe).into_iter().map(|(site, _)| site));
        }
        if let Some(walls) = &probe.walls {
            sites.iter_mut().for_each(|site| site.room = site.room.min(walls.room(&site.at)));
        }
    });
    let weighted: Vec<_> = sites.iter().map(|site| &site.normal * quality(site)).collect();
    let picked = most_independent(&weighted, rank, NEGLIGIBLE);
    let sites: Vec<_> = picked.iter().map(|&index| sites[index].clone()).collect();
    let Some(mut stations) = stations(probe, frame, &sites)? else { return Ok(None) };
    if probe.walls.is_some() {
        stations.iter_mut().for_each(|station| station.bits = bits);
    }
    let Some(normals) = slopes(probe, &mut stations, &frame.axes)? else { return Ok(None) };
    let Some(inverse) = right_inverse(&(&normals * &frame.basis)) else { return Ok(None) };
    let known = &inverse * normals;
    stations.iter_mut().for_each(|station| station.bits = bits);
    columns(
        probe,
        frame,
        &mut stations,
        &known,
        &inverse,
        local.map(|local| &local.layers[0].weight),
    )
}

/// The first layer's weights, for a network of one hidden layer whose neurons outnumber the slice's
/// inputs. Its own activation patterns give the combinations.
fn neurons(
    probe: &mut Probe,
    frame: &Frame,
    Candidate { network: local, doubts, .. }: &mut Candidate,
    known: &[Site],
    bits: Option<u64>,
) -> Result<Option<DMatrix<f64>>, Spent> {
    let first = &local.layers[0];
    let candidates = model_sites(local, known, probe);
    // A neuron with a small outgoing weight needs its sites as much as any other.
    let outgoing = DVector::from_iterator(
        first.outputs(),
        local.layers[1].weight.column_iter().map(|column| column.norm().max(f64::MIN_POSITIVE)),
    );
    let weighted =
        candidates.iter().map(|(site, effect)| effect.component_div(&outgoing) * quality(site));
    let picked = most_independent(&weighted.collect::<Vec<_>>(), first.outputs(), LEAST_NEW);
    if picked.len() < first.outputs() {
        doubts.push(Doubt::Lift);
    }
    let sites: Vec<_> = picked.iter().map(|&index| candidates[index].0.clone()).collect();
    let Some(mut stations) = stations(probe, frame, &sites)? else { return Ok(None) };
    let known = &first.weight * frame.basis.transpose() / (frame.gain() * frame.gain());
    let mut effects = DMatrix::zeros(picked.len(), first.outputs());
    for (row, (&index, station)) in picked.iter().zip(&stations).enumerate() {
        // Scaled so that the slope along the pivot is ±1, as the measured ones are.
        let (effect, pivot) =
            (&candidates[index].1, frame.axes.partition_point(|&axis| axis < station.anchor.pivot));
        effects.set_row(row, &(effect / effect.dot(&known.column(pivot)).abs()).transpose());
    }
    let Some(inverse) = right_inverse(&effects) else { return Ok(None) };
    stations.iter_mut().for_each(|station| station.bits = bits);
    columns(probe, frame, &mut stations, &known, &inverse, None)
}

fn stations(
    probe: &mut Probe,
    frame: &Frame,
    sites: &[Site],
) -> Result<Option<Vec<Station>>, Spent> {
    probe.step(Step::Lift);
    let mut stations = Vec::new();
    for site in sites {
        let start = &frame.basis * &site.at;
        let direction = &frame.basis * &site.normal * (site.room * FIRST_STEP);
        let line = Line::new(&frame.axes, &start, &direction);
        let Some(crossing) = probe.quietly(|probe| probe.shoot(&line, false))?.crossing else {
            return Ok(None);
        };
        let Some(anchor) = probe.anchor(&crossing, false)? else { return Ok(None) };
        let stride = (site.room * frame.gain()).min(LONGEST_STRIDE * size(start.as_slice()));
        stations.push(Station { anchor, stride, bits: None });
    }
    let points = stations.iter().map(|station| station.anchor.crossing.at.clone());
    probe.emit(Event::Sites { points: points.collect() });
    Ok(Some(stations))
}

/// Each station's normal along `axes`, scaled to ±1 on its pivot. The first search is an event.
fn slopes(
    probe: &mut Probe,
    stations: &mut [Station],
    axes: &[u32],
) -> Result<Option<DMatrix<f64>>, Spent> {
    let (mut slopes, mut is_first) = (DMatrix::zeros(stations.len(), axes.len()), true);
    for (row, Station { anchor, stride, bits }) in stations.iter_mut().enumerate() {
        // Fewer axes are a batch of columns, which is reported as a whole.
        if axes.len() == probe.width {
            probe.pulse(row, slopes.nrows());
        }
        let longest = LONGEST_STRIDE * size(anchor.crossing.at.values.as_slice());
        for (column, &axis) in axes.iter().enumerate() {
            slopes[(row, column)] = anchor.sign;
            if axis == anchor.pivot {
                continue;
            }
            if let Some(bits) = *bits {
                slopes[(row, column)] *= probe.rough_slope(anchor, axis, bits)?;
                continue;
            }
            let strides = Stride { first: *stride, longest: *stride };
            let show = std::mem::take(&mut is_first);
            let Some(slope) = probe.slope(anchor, axis, strides, show)? else { return Ok(None) };
            slopes[(row, column)] *= slope.ratio();
            let grown = *stride * if slope.stride == *stride { LONGER } else { SHORTER };
            *stride = grown.clamp(probe.tolerance.short_stride() * longest, longest);
        }
    }
    Ok(Some(slopes))
}

/// `inverse` times the slopes along every input off the slice, and `known` on it. The events show
/// `then` times these columns, which must be the first layer's weights.
fn columns(
    probe: &mut Probe,
    frame: &Frame,
    stations: &mut [Station],
    known: &DMatrix<f64>,
    inverse: &DMatrix<f64>,
    then: Option<&DMatrix<f64>>,
) -> Result<Option<DMatrix<f64>>, Spent> {
    let mut whole = DMatrix::zeros(inverse.nrows(), frame.width);
    for (column, &axis) in known.column_iter().zip(&frame.axes) {
        whole.set_column(axis as usize, &column);
    }
    let batch = frame.width.div_ceil(BATCHES);
    for from in (0..frame.width).step_by(batch) {
        let count = batch.min(frame.width - from);
        let off_slice = (from as u32..(from + count) as u32)
            .filter(|axis| frame.axes.binary_search(axis).is_err());
        let axes: Vec<_> = off_slice.collect();
        let Some(slopes) = slopes(probe, stations, &axes)? else { return Ok(None) };
        for (column, &axis) in (inverse * slopes).column_iter().zip(&axes) {
            whole.set_column(axis as usize, &column);
        }
        let part = whole.columns(from, count);
        let weights = then.map_or_else(|| part.into_owned(), |then| then * part);
        probe.emit(Event::Lifted {
            from,
            count,
            width: frame.width,
            weights: weights.as_slice().to_vec(),
        });
    }
    Ok(Some(whole))
}
