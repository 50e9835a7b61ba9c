//! Winning back the bits that reading a network off its ridges has lost.
//!
//! Each neuron comes from a few pieces, and passes its error on to the later layers and to the
//! lift. Gauss–Newton steps on fresh boundary points correct all parameters together. Where the
//! victim rounds, each point is a little off, and many of them average that out.

use nalgebra::DVector;

use super::correction::Correction;
use super::sites::Site;
use crate::attack::geometry::Point;
use crate::attack::probe::sampler::Pool;
use crate::attack::probe::{Crossing, Frame, Probe};
use crate::math::descent::Damping;
use crate::math::linalg::median;
use crate::math::random;
use crate::network::{Forward, Network};
use crate::oracle::Spent;

/// The work grows with the cube of the parameters, and takes about a second for this many.
const MOST_PARAMETERS: usize = 1500;
/// The victim's boundary is looked for within this share of a segment of the network's.
const REACH: f64 = 1e-6;
/// Just enough for a Cholesky factorisation.
const DAMPING: f64 = 1e-13;
/// A step is kept if it moves no parameter by this much, and the worst point this many times nearer.
const LONGEST_STEP: f64 = 100.0 * REACH;
const LEAST_GAIN: f64 = 4.0;
/// On a rough boundary: the points per parameter, if a step takes no more multiplications than this.
const ROUGH_POINTS: usize = 3;
const ROUGH_WORK: usize = 2_000_000_000;
/// A network starts further from a rough boundary, so it takes several steps. The later ones leave
/// out points that are this many times as far off as most: they lie on a part that it lacks.
const ROUGH_STEPS: usize = 6;
const STRAYING: f64 = 30.0;
/// A few points tell whether a faint neuron is missing. Allowing for it takes several steps.
const FEW_POINTS: usize = 24;
const FAINT_PARAMETERS: usize = 600;
/// A wide first layer is polished about this many weights at a time, on so many inputs at least.
const BLOCK_WEIGHTS: usize = 200;
const FEWEST_INPUTS: usize = 8;
/// An exact boundary gets this many points per parameter, and a few more. A rough one gets no
/// fewer.
const POINTS: usize = 2;
const SPARE_POINTS: usize = 40;
const SPARE_ROUGH_POINTS: usize = 200;
/// Many segments miss the boundary, so this many are tried for each point. A site gets a few.
const TRIES: usize = 8;
const TRIES_PER_SITE: usize = 4;
/// The network's own boundary is bisected to this share of the reach.
const AIM: f64 = 0.25;
/// The other segments end at the sizes that most tests use, as powers of two.
const SCALES: (f64, f64) = (-1.0, 3.0);

/// `network`, moved onto the victim's boundary. Takes about 70 queries per parameter.
pub(super) fn polish(
    probe: &mut Probe,
    network: &mut Network,
    sites: &[Site],
) -> Result<(), Spent> {
    let parameters = network.shape().parameters();
    if parameters > MOST_PARAMETERS || probe.tolerance.is_hopeless() {
        return Ok(());
    }
    if probe.tolerance.is_rough() {
        return average(probe, network, sites, parameters);
    }
    let points = boundary(probe, network, sites, POINTS * parameters + SPARE_POINTS, REACH)?;
    let (mut correction, mut moved) =
        (Correction::new(points, parameters, DAMPING), network.clone());
    correction.descend(&mut moved, Damping::Fixed(0.0), |_, _, costs| costs.len() == 1);
    // A long step is no correction of rounding, but a part of the boundary that is missing.
    if correction.stride < LONGEST_STEP
        && correction.worst(&moved) < correction.worst(network) / LEAST_GAIN
    {
        *network = moved;
    }
    Ok(())
}

/// The same for a small network of one hidden layer that lacks some neurons. Weight decay leaves
/// neurons that are too faint to show a ridge, and one that is mostly on adds a linear term. The
/// other weights would each be a little off to make up for it, which matters on large inputs. So
/// the fit gets such a term, and then leaves it out.
pub(super) fn despite_faint(probe: &mut Probe, network: &mut Network) -> Result<(), Spent> {
    let (mut wider, shape) = (network.clone(), network.shape());
    let (neurons, outputs) = (shape.neurons(), shape.outputs());
    wider.resize(0, neurons + outputs, 1.0);
    wider.output_mut().weight.columns_mut(neurons, outputs).fill_with_identity();
    wider.output_mut().bias.add_scalar_mut(-1.0);
    let parameters = wider.shape().parameters();
    if parameters > FAINT_PARAMETERS || probe.tolerance.is_blurred() {
        return Ok(());
    }
    let few = Correction::new(boundary(probe, network, &[], FEW_POINTS, REACH)?, 0, 0.0);
    if few.distances(network).all(|off| off < STRAYING * probe.tolerance.slack()) {
        return Ok(());
    }
    average(probe, &mut wider, &[], parameters)?;
    let [hidden, output] = &mut wider.layers[..] else { return Ok(()) };
    output.bias += output.weight.columns(neurons, outputs) * hidden.bias.rows(neurons, outputs);
    wider.resize(0, neurons, 0.0);
    if few.distances(&wider).all(|off| off < REACH / STRAYING) {
        *network = wider;
    }
    Ok(())
}

/// The same for a network that was lifted from `frame`, in which the `sites` lie. On a rough boundary
/// the lift's slopes have only a few digits. A wide network is polished a few inputs at a time.
pub(super) fn lifted(
    probe: &mut Probe,
    network: &mut Network,
    frame: &Frame,
    sites: &[Site],
) -> Result<(), Spent> {
    let (neurons, width) = network.layers[0].weight.shape();
    if network.shape().parameters() <= MOST_PARAMETERS {
        let whole = |local: &DVector<f64>| frame.point(&Point::dense(local.clone())).filled(width);
        let site = |Site { at, normal, room }: &Site| Site {
            at: whole(at),
            normal: whole(normal) / frame.gain(),
            room: *room,
        };
        return polish(probe, network, &sites.iter().map(site).collect::<Vec<_>>());
    }
    let count = (BLOCK_WEIGHTS / neurons).max(FEWEST_INPUTS);
    if neurons * count > MOST_PARAMETERS || probe.tolerance.is_hopeless() {
        return Ok(());
    }
    // Inputs that are far apart, since neighbouring pixels may all have no weight.
    let blocks = (width / count).max(1);
    for first in 0..blocks {
        probe.pulse(first, blocks);
        let axes: Vec<usize> = (first..width).step_by(blocks).collect();
        let block = Frame::on_axes(axes.iter().map(|&axis| axis as u32).collect(), width);
        let mut local = network.clone();
        local.layers[0].weight = network.layers[0].weight.select_columns(&axes) * block.gain();
        probe.within(&block, |probe| average(probe, &mut local, &[], neurons * axes.len()))?;
        for (column, &axis) in local.layers[0].weight.column_iter().zip(&axes) {
            network.layers[0].weight.set_column(axis, &(column / block.gain()));
        }
    }
    Ok(())
}

/// How many points of a rough boundary so many parameters are fitted to.
pub(super) fn rough_points(free: usize) -> usize {
    (ROUGH_WORK / (free * free)).clamp(POINTS * free, ROUGH_POINTS * free) + SPARE_ROUGH_POINTS
}

/// Fits the first `free` parameters to many points of a rough boundary.
fn average(
    probe: &mut Probe,
    network: &mut Network,
    sites: &[Site],
    free: usize,
) -> Result<(), Spent> {
    let count = rough_points(free);
    let points = boundary(probe, network, sites, count, probe.tolerance.short())?;
    let (mut moved, slack) = (network.clone(), probe.tolerance.slack());
    let mut correction = Correction::new(points, free, DAMPING.max(slack * slack));
    correction.descend(&mut moved, Damping::Fixed(0.0), |correction, moved, costs| {
        let (taken, off) = (costs.len() - 1, Vec::from_iter(correction.distances(moved)));
        if taken > 0 && off.iter().all(|&off| off < slack) {
            return false;
        }
        if let Some(usual) = median(off.iter().copied()).filter(|_| taken > 1) {
            let mut off = off.iter();
            correction.points.retain(|_| off.next().is_some_and(|&off| off < STRAYING * usual));
        }
        taken < ROUGH_STEPS
    });
    if median(correction.distances(&moved)) < median(correction.distances(network)) {
        *network = moved;
    }
    Ok(())
}

/// About `count` of the victim's boundary points, each within `reach` of a segment from the network's.
/// Up to half are round the `sites`, which include pieces too small to be met by chance.
pub(super) fn boundary(
    probe: &mut Probe,
    network: &Network,
    sites: &[Site],
    count: usize,
    reach: f64,
) -> Result<Vec<Crossing>, Spent> {
    let (mut forward, mut points) = (Forward::new(network), Vec::new());
    let mut sites = sites.iter().rev().cycle().take((TRIES_PER_SITE * sites.len()).min(count / 2));
    for _ in 0..TRIES * count {
        if points.len() == count {
            break;
        }
        let mut normals = || random::normals(&mut probe.rng, probe.width);
        let ends = match (sites.next(), [normals(), normals()]) {
            (Some(Site { at, normal, room }), [aside, _]) => {
                [1.0, -1.0].map(|side| at + (aside.normalize() + normal * (2.0 * side)) * *room)
            }
            (None, ends) => ends.map(|end| end * random::scale(&mut probe.rng, SCALES.0, SCALES.1)),
        };
        let pool = Pool::new(&mut forward, ends.map(|end| probe.dense_inside(end)));
        if let Some(cut) = pool.cut(&mut forward, &mut probe.rng, AIM * reach) {
            points.extend(probe.pinpoint(&cut.at, &(cut.segment * reach))?);
        }
    }
    Ok(points)
}
