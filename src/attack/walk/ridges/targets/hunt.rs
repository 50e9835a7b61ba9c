//! Looking for neurons that switch only on the outskirts of the boundary.
//!
//! A network without them can pass any check on random inputs and still be another function.

use super::first_layer::FirstLayer;
use crate::attack::event::Asked;
use crate::attack::probe::Probe;
use crate::attack::probe::sampler::{Labeller, POOL, Pool};
use crate::network::{Forward, Layer, Network, Shape};
use crate::oracle::Spent;

/// A hunt takes as many queries as the run so far, up to this many.
const MOST_QUERIES: u64 = 600_000;
/// Probes lie this share of a segment from the boundary: far more than the network's errors.
const MARGIN: f64 = 1e-4;
/// The network's own boundary is bisected to this.
const WIDTH: f64 = MARGIN / 4.0;

/// Asks beside the network's boundary at lopsided inputs, and gives the queries on which it is
/// wrong. It stops when it has enough to start walks at.
pub fn hunt(
    probe: &mut Probe,
    network: &Network,
    first: &Layer,
    shape: &Shape,
) -> Result<Vec<Asked>, Spent> {
    let (mut copy, mut misses) = (Forward::new(network), Vec::new());
    let Some(first) = FirstLayer::new(first) else { return Ok(misses) };
    let pools = probe.queries().min(MOST_QUERIES) as usize / (2 * POOL);
    for round in 0..pools {
        probe.pulse(round, pools);
        let points = (0..POOL).map(|_| {
            let at = first.lopsided(&mut probe.rng);
            probe.dense_inside(at)
        });
        let pool = Pool::new(&mut copy, points);
        for _ in 0..POOL {
            let Some(cut) = pool.cut(&mut copy, &mut probe.rng, WIDTH) else { break };
            for at in cut.pair(MARGIN) {
                misses.extend(
                    probe.asked(at)?.filter(|asked| asked.label != copy.label_at(&asked.at)),
                );
            }
        }
        if misses.len() >= super::leads(shape) {
            break;
        }
    }
    Ok(misses)
}
