//! The stand-in in three or more dimensions: cells are laid over what is known, tested on fresh
//! queries, and mended where those went wrong.

use nalgebra::DMatrix;

use super::cover::Cover;
use crate::attack::event::{Asked, Event, Method, Step};
use crate::attack::evidence::{Best, Candidate, Doubt, check};
use crate::attack::geometry::{Plane, Point};
use crate::attack::halt::Halt;
use crate::attack::probe::sampler::{Labeller, POOL, Pool};
use crate::attack::probe::{Crossing, Probe, Strides, size};
use crate::attack::walk::Solver;
use crate::attack::walk::lift::Lift;
use crate::attack::walk::sites::Site;
use crate::network::Label;
use crate::oracle::Spent;
use crate::text::say;

/// A boundary with more pieces or cells than these, or that takes more queries, is given up.
/// A stand-in takes about a million queries in three dimensions, and several million in more.
const MOST_PLANES: usize = 300;
const MOST_CELLS: usize = 240;
const MOST_QUERIES: u64 = 6_000_000;

/// The cells are good once this many pools in a row show no more than one miss. That is some
/// 100,000 queries, twice what the check will ask.
const CLEAN_POOLS: usize = 800;
/// A test stops at this many misses.
const MOST_MISSES: usize = 200;
/// Up to this many points are kept even though the cells had them right.
const PLAIN_POINTS: usize = 20_000;
/// Probes lie this share of a segment from the cells' boundary: nearer than the check's.
const MARGIN: f64 = check::MARGIN / 1.5;
/// The cells' own boundary is bisected to this, and a point this near a known plane lies on it.
const WIDTH: f64 = MARGIN / 4.0;
const ON_PLANE: f64 = MARGIN / 20.0;

pub(in crate::attack::walk) struct Covering {
    cover: Cover,
    outputs: usize,
    /// Queries that the cells got wrong, and whose part of the boundary has not been looked at.
    misses: Vec<Asked>,
    /// Spreads a standard Gaussian as one on all inputs is spread in the slice.
    spread: DMatrix<f64>,
    last_query: u64,
}

impl Solver for Covering {
    /// A network that passed a long test, unless the boundary is too intricate.
    fn propose(&mut self, probe: &mut Probe, _: &mut Best) -> Result<Option<Candidate>, Halt> {
        probe.step(Step::Fit);
        let mut is_good = false;
        loop {
            probe.quietly(|probe| self.mend(probe))?;
            let Cover { planes, cells, .. } = &self.cover;
            if planes.len() > MOST_PLANES
                || cells.len() > MOST_CELLS
                || probe.queries() > self.last_query
            {
                break;
            }
            if is_good {
                let Some(network) = super::network(planes, cells, self.outputs) else { break };
                probe.emit(Event::Fitted { network: network.clone(), method: Method::StandIn });
                return Ok(Some(Candidate::new(network, Method::StandIn, vec![Doubt::StandIn])));
            }
            for round in 0..CLEAN_POOLS {
                probe.pulse(round, CLEAN_POOLS);
                if self.misses.len() < MOST_MISSES {
                    self.test(probe)?;
                }
            }
            is_good = self.misses.len() <= 1;
        }
        Err(Halt::Stuck(say!("walk.too-many-pieces")))
    }

    fn refute(&mut self, _: &mut Probe, misses: Vec<Asked>) -> Result<bool, Halt> {
        self.misses.extend(misses);
        Ok(true)
    }

    /// The slice's projection is known by now.
    fn sites(&self, _: &Probe) -> Vec<Site> {
        Vec::new()
    }
}

impl Covering {
    /// From the pieces that another solver has measured. None where it is of no use: a plane has
    /// its own stand-in, and cells need an exact boundary and all of the victim's directions.
    pub fn new(
        probe: &mut Probe,
        lift: &mut Lift,
        sites: Vec<Site>,
    ) -> Result<Option<Self>, Spent> {
        let is_space = lift.slice.is_whole && lift.slice.frame.dimensions() > 2;
        if !is_space || probe.tolerance.is_blurred() || !(1..=MOST_PLANES).contains(&sites.len()) {
            return Ok(None);
        }
        // With no first layer to show, the lift has no pictures.
        let projection = probe.quietly(|probe| lift.projection(probe, &sites, None))?;
        let Some(projection) = projection else { return Ok(None) };
        let spread = projection.transpose().qr().r().transpose();
        let plane = |Site { at, normal, .. }| Plane { offset: -normal.dot(&at), normal };
        let mut cover = Cover::default();
        cover.planes = sites.into_iter().map(plane).collect();
        let (outputs, last_query) = (lift.shape.outputs(), probe.queries() + MOST_QUERIES);
        Ok(Some(Self { cover, outputs, misses: Vec::new(), spread, last_query }))
    }

    /// Measures the pieces that the misses lead to, and lays the cells anew where they were wrong.
    fn mend(&mut self, probe: &mut Probe) -> Result<(), Spent> {
        for Asked { at, label } in std::mem::take(&mut self.misses) {
            if let Some(crossing) = probe.shoot_near(&at)? {
                self.add_piece(probe, &crossing)?;
            }
            self.cover.points.push((at.values, label));
        }
        for [a, b] in self.cover.mend(self.outputs.max(2)).into_iter().take(MOST_MISSES) {
            let [a, b] = [a, b].map(|point| &self.cover.points[point].0);
            if let Some(crossing) =
                probe.pinpoint(&Point::dense(a.lerp(b, 0.5)), &((b - a) / 2.0))?
            {
                self.add_piece(probe, &crossing)?;
            }
        }
        Ok(())
    }

    fn add_piece(&mut self, probe: &mut Probe, crossing: &Crossing) -> Result<(), Spent> {
        let at = &crossing.at;
        let near = ON_PLANE * size(at.values.as_slice());
        if self.cover.planes.iter().all(|plane| plane.value(at).abs() > near)
            && let Some(piece) = probe.measure(crossing, &at.axes, Strides::Short)?
        {
            self.cover.planes.push(unit(&piece.plane));
        }
        Ok(())
    }

    /// Asks at a pool of random inputs, and on both sides of the cells' boundary between them.
    fn test(&mut self, probe: &mut Probe) -> Result<(), Spent> {
        let (inputs, axes) = (probe.inputs(f64::MAX), Vec::from_iter(0..probe.width as u32));
        let points = (0..POOL).map(|index| probe.draw(inputs, &axes, index));
        let points = points.map(|at| Point::dense(&self.spread * at.values));
        let pool = Pool::new(&mut self.cover, points);
        for sample in &pool.0 {
            self.ask(probe, sample.at.clone(), sample.label)?;
            let cut = pool.cut(&mut self.cover, &mut probe.rng, WIDTH);
            for at in cut.iter().flat_map(|cut| cut.pair(MARGIN)) {
                let expected = self.cover.label_at(&at);
                self.ask(probe, at, expected)?;
            }
        }
        Ok(())
    }

    fn ask(&mut self, probe: &mut Probe, at: Point, expected: Label) -> Result<(), Spent> {
        let Some(Asked { at, label }) = probe.asked(at)? else { return Ok(()) };
        if label != expected {
            self.misses.push(Asked { at, label });
        } else if self.cover.points.len() < PLAIN_POINTS {
            self.cover.points.push((at.values, label));
        }
        Ok(())
    }
}

fn unit(plane: &Plane) -> Plane {
    let length = plane.normal.norm();
    Plane { normal: &plane.normal / length, offset: plane.offset / length }
}
