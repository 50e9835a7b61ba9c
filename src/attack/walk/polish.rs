//! Winning back the bits that reading a network off its ridges has lost.
//!
//! Each neuron comes from a few pieces, and passes its error on to the later layers and to the
//! lift. Gauss–Newton steps on fresh boundary points correct all parameters together. Where the
//! victim rounds, each point is a little off, and many of them average that out.

use itertools::izip;
use nalgebra::{DMatrix, DVector};

use super::sites::Site;
use crate::attack::geometry::Point;
use crate::attack::probe::sampler::Pool;
use crate::attack::probe::{Crossing, Frame, Probe, size};
use crate::math::linalg::median;
use crate::math::random;
use crate::network::tangent::Sloped;
use crate::network::{Forward, Network};
use crate::oracle::Spent;

/// The work grows with the cube of the parameters, and takes about a second for this many.
const MOST_PARAMETERS: usize = 1500;
/// The victim's boundary is looked for within this share of a segment of the network's.
const REACH: f64 = 1e-6;
/// Added to the diagonal, relative to its own and to a usual entry. What the points leave open stays as it is.
const DAMPING: f64 = 1e-13;
/// Points whose derivatives are held at a time.
const BATCH: usize = 32;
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
    let points = boundary(probe, network, sites, 2 * parameters + 40, REACH)?;
    let worst = |network| distances(network, &points).fold(0.0, f64::max);
    // A long step is no correction of rounding, but a part of the boundary that is missing.
    if let Some((moved, length)) = step(network, &points, parameters, DAMPING)
        && length < 100.0 * REACH
        && worst(&moved) < worst(network) / 4.0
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
    let few = boundary(probe, network, &[], FEW_POINTS, REACH)?;
    if distances(network, &few).all(|off| off < STRAYING * probe.tolerance.slack()) {
        return Ok(());
    }
    average(probe, &mut wider, &[], parameters)?;
    let [hidden, output] = &mut wider.layers[..] else { return Ok(()) };
    output.bias += output.weight.columns(neurons, outputs) * hidden.bias.rows(neurons, outputs);
    wider.resize(0, neurons, 0.0);
    if distances(&wider, &few).all(|off| off < REACH / STRAYING) {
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
    (ROUGH_WORK / (free * free)).clamp(2 * free, ROUGH_POINTS * free) + 200
}

/// Fits the first `free` parameters to many points of a rough boundary.
fn average(
    probe: &mut Probe,
    network: &mut Network,
    sites: &[Site],
    free: usize,
) -> Result<(), Spent> {
    let count = rough_points(free);
    let mut points = boundary(probe, network, sites, count, probe.tolerance.short())?;
    let usual = |network: &Network, points: &[Crossing]| median(distances(network, points));
    let (mut moved, slack) = (network.clone(), probe.tolerance.slack());
    for round in 0..ROUGH_STEPS {
        let Some((next, _)) = step(&moved, &points, free, DAMPING.max(slack * slack)) else {
            break;
        };
        moved = next;
        let off: Vec<_> = distances(&moved, &points).collect();
        if off.iter().all(|&off| off < slack) {
            break;
        }
        if let Some(usual) = median(off.iter().copied()).filter(|_| round > 0) {
            let mut off = off.iter();
            points.retain(|_| off.next().is_some_and(|&off| off < STRAYING * usual));
        }
    }
    if usual(&moved, &points) < usual(network, &points) {
        *network = moved;
    }
    Ok(())
}

/// How far each point is from the network's boundary, as a share of its size.
pub(super) fn distances(network: &Network, points: &[Crossing]) -> impl Iterator<Item = f64> {
    points.iter().map(|point| {
        let margin = margin(network, &point.at.values, point);
        margin.value.abs() / unit(point, margin.gradient())
    })
}

/// The network after one step of its first `parameters` towards the points, and the largest change.
pub(super) fn step(
    network: &Network,
    points: &[Crossing],
    parameters: usize,
    damping: f64,
) -> Option<(Network, f64)> {
    let mut gram = DMatrix::<f64>::zeros(parameters, parameters);
    let mut pull = DVector::zeros(parameters);
    for batch in points.chunks(BATCH) {
        let rows: Vec<_> = batch.iter().map(|point| linearised(network, point)).collect();
        rows.iter().for_each(|(distance, row)| pull.axpy(*distance, &row.rows(0, parameters), 1.0));
        // Only the lower triangle is read, and a neuron that is off adds nothing.
        for (index, column) in gram.as_mut_slice().chunks_exact_mut(parameters).enumerate() {
            let rows = rows.iter().map(|(_, row)| &row.as_slice()[index..parameters]);
            let rows: Vec<_> = rows.filter(|row| row[0] != 0.0).collect();
            // Four at a time, since loading and storing the sums costs more than the products.
            let (fours, rest) = rows.as_chunks();
            for [a, b, c, d] in fours {
                for (sum, p, q, r, s) in izip!(&mut column[index..], *a, *b, *c, *d) {
                    *sum = *sum + a[0] * p + b[0] * q + c[0] * r + d[0] * s;
                }
            }
            for row in rest {
                izip!(&mut column[index..], *row).for_each(|(sum, value)| *sum += row[0] * value);
            }
        }
    }
    let floor: f64 = points.iter().map(|point| point.at.values.norm_squared().min(1.0)).sum();
    gram.set_diagonal(&gram.diagonal().map(|entry| entry + damping * (entry + floor)));
    let step = gram.cholesky()?.solve(&pull);
    let mut moved = network.clone();
    moved.parameters_mut().zip(&step).for_each(|(value, step)| *value -= step);
    Some((moved, step.amax()))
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
    let mut sites = sites.iter().rev().cycle().take((4 * sites.len()).min(count / 2));
    for _ in 0..8 * count {
        if points.len() == count {
            break;
        }
        let mut normals = || random::normals(&mut probe.rng, probe.width);
        let ends = match (sites.next(), [normals(), normals()]) {
            (Some(Site { at, normal, room }), [aside, _]) => {
                [1.0, -1.0].map(|side| at + (aside.normalize() + normal * (2.0 * side)) * *room)
            }
            (None, ends) => ends.map(|end| end * random::scale(&mut probe.rng, -1.0, 3.0)),
        };
        let pool = Pool::new(&mut forward, ends.map(|end| probe.dense_inside(end)));
        if let Some(cut) = pool.cut(&mut forward, &mut probe.rng, reach / 4.0) {
            points.extend(probe.pinpoint(&cut.at, &(cut.segment * reach))?);
        }
    }
    Ok(points)
}

/// The network's margin between the labels of `point`.
fn margin(network: &Network, at: &DVector<f64>, point: &Crossing) -> Sloped {
    network.tangent(at).margin((point.plus, point.minus))
}

/// How much margin makes a distance of one size.
fn unit(point: &Crossing, gradient: &DVector<f64>) -> f64 {
    (gradient.norm() * size(point.at.values.as_slice())).max(1e-9)
}

/// The point's distance with a sign, and the derivatives of that by each layer's weights, column by
/// column, and biases.
fn linearised(network: &Network, point: &Crossing) -> (f64, DVector<f64>) {
    let here = margin(network, &point.at.values, point);
    let (distance, gradient) = (here.value, here.gradient());
    // Taken on the network's own boundary: anywhere else, shrinking the outputs seems to help.
    let at = &point.at.values - gradient * (distance / gradient.norm_squared().max(1e-18));
    let (tangent, unit) = (network.tangent(&at), unit(point, gradient));
    (distance / unit, tangent.by_parameters(&tangent.margin((point.plus, point.minus))) / unit)
}
