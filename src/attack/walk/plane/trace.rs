//! Tracing the whole boundary in the plane, edge by edge.

use std::f64::consts::TAU;

use nalgebra::{DMatrix, DVector};
use rand::RngExt;

use super::tiling::{Tiling, centre};
use crate::attack::event::{Asked, Event, Step};
use crate::attack::halt::Halt;
use crate::attack::probe::{Probe, mirror};
use crate::attack::walk::walker::{Edge, Sheet, Spot, Walker};
use crate::math::polygon::{Convex, Polygon};
use crate::network::Label;
use crate::oracle::range::HALF_WIDTH;
use crate::oracle::{OUTSIDE, Spent};

/// The boundary is traced while both coordinates are within this.
pub(super) const REACH: f64 = 1000.0;
/// A stand-in for more edges would pass the limits on a network's size.
const MOST_EDGES: usize = 1200;
/// Edges that the events hold probe by probe.
const EDGES_SHOWN: usize = 6;
/// Seeds that go into the event.
const SEEDS_SHOWN: usize = 1500;
/// Edges beside which strips are looked for, and the distances: 1/32 to 8, each 9% past the last.
const SCANNED_EDGES: usize = 4;
const SCAN: std::ops::RangeInclusive<i32> = -40..=24;
/// Seeds that may turn out to lie on an edge that is known or cannot be followed.
const MOST_DEAD_ENDS: usize = 60;
/// The scan doubles its distance in so many steps. It takes edges that come this near the origin,
/// and starts this far from their ends, since a strip may begin later than its edge.
const SCAN_STEPS: f64 = 8.0;
const SCAN_REACH: f64 = 16.0;
const SCAN_INSET: f64 = 6.0;
/// Most seeds follow a logistic curve in log₂ of the radius, with this middle and width: the scales
/// where inputs live. One in so many is spread evenly from this power of two, over so many, to the
/// window's corners.
const USUAL_RADII: (f64, f64) = (1.1, 0.9);
const FAR_EVERY: usize = 7;
const ALL_RADII: (f64, f64) = (-8.0, 18.4);
/// See [`Walker::longest_step`].
const LONGEST_STEP: f64 = 0.15;
/// An edge within so many slacks of an earlier cut repeats it.
const SAME_CUT: f64 = 32.0;
/// A smaller angle is the error of a stub, and no corner.
const LEAST_BEND: f64 = 1e-5;
/// A stub lies on an edge if their directions have this cosine, and it ends within this share of
/// the circle's radius.
const ALIKE: f64 = 0.9;
const ON_EDGE: f64 = 0.125;
/// Odd shares by which a tile's centre moves to its first two vertices, and their sum.
const PULL: [f64; 3] = [0.0137, 0.0071, 0.0208];

pub(super) struct Trace {
    sheet: Sheet,
    pub edges: Vec<Edge>,
    /// Where the boundary between two labels bends, which is on some neuron's line.
    pub corners: Vec<Spot>,
    pub tiling: Tiling,
    pub seeds: Vec<(Spot, Label)>,
    dead_ends: usize,
}

impl Trace {
    /// With one input, the sheet's second axis does nothing.
    pub fn new(probe: &Probe) -> Self {
        let walls = |axis: usize| probe.walls.as_ref().and_then(|walls| walls.0.get(axis).copied());
        let ends =
            |axis| walls(axis).unwrap_or([-REACH, REACH]).map(|end| end.clamp(-REACH, REACH));
        let (width, [left, right], [bottom, top]) = (probe.width, ends(0), ends(1));
        let tiling = Tiling::new([left, bottom, right, top]);
        let sheet = Sheet::new(DVector::zeros(width), DMatrix::identity(width, 2));
        let (edges, corners, seeds) = Default::default();
        Self { sheet, edges, corners, tiling, seeds, dead_ends: 0 }
    }

    /// Labels `count` more seeds, and walks what they give away.
    pub fn sow(&mut self, probe: &mut Probe, step: Step, count: usize) -> Result<(), Halt> {
        probe.step(step);
        let (far, turn) = (count / FAR_EVERY, probe.rng.random_range(0.0..TAU));
        // In a range, most cover it evenly.
        let has_range = probe.bounds.is_some();
        let common = spiral(count - far, turn, |share| match has_range {
            true => libm::log2(HALF_WIDTH * (2.0 * share).sqrt()),
            false => USUAL_RADII.0 + USUAL_RADII.1 * libm::log(share / (1.0 - share)),
        });
        // The first few stay near, so that the walk starts where inputs live.
        let far = if step == Step::Seeds { 0 } else { far };
        let spots =
            common.chain(spiral(far, turn + 1.0, |share| ALL_RADII.0 + ALL_RADII.1 * share));
        let known = self.seeds.len();
        let [left, bottom, right, top] = self.tiling.window;
        for spot in spots.filter(|spot| spot.amax() < REACH) {
            let spot = Spot::new(mirror(spot.x, [left, right]), mirror(spot.y, [bottom, top]));
            let label = self.ask(probe, spot)?;
            self.seeds.extend(label.map(|label| (spot, label)));
        }
        let new = &self.seeds[known..];
        let shown = new.iter().step_by(new.len().div_ceil(SEEDS_SHOWN));
        let sample = shown.map(|&(spot, label)| Asked { at: self.sheet.point(spot), label });
        probe.emit(Event::Seeds { sample: sample.collect(), count: new.len() });
        self.complete(probe).map(drop)
    }

    /// Asks across the longest edges, and walks what that gives away. Where a layer has one neuron
    /// on, all boundary is parallel, and a strip of it can be too thin for the seeds.
    pub fn scan(&mut self, probe: &mut Probe) -> Result<(), Halt> {
        let mut edges = self.edges.clone();
        edges.retain(|edge| edge.distance(Spot::zeros()) < SCAN_REACH);
        edges.sort_unstable_by(|a, b| b.length().total_cmp(&a.length()));
        for edge in edges.iter().take(SCANNED_EDGES) {
            let foot = edge.nearest_inside([(edge.length() / 2.0).min(SCAN_INSET); 2]);
            for offset in SCAN.map(|step| edge.normal() * libm::exp2(f64::from(step) / SCAN_STEPS))
            {
                self.ask(probe, foot + offset)?;
                self.ask(probe, foot - offset)?;
            }
        }
        self.complete(probe).map(drop)
    }

    /// How many of the sown seeds lie where a claim is made.
    pub fn searched(&self, probe: &Probe, reach: f64) -> u64 {
        let places = self.seeds.iter().map(|seed| self.sheet.point(seed.0));
        places.filter(|at| probe.inputs(reach).holds(at.entries())).count() as u64
    }

    pub fn add_seed(&mut self, spot: Spot, label: Label) {
        if spot.amax() < REACH
            && let Some(tile) = self.tiling.containing(spot)
        {
            tile.seeds.push((spot, label));
        }
    }

    /// Asks for the label at `spot`, as one more seed, unless that is outside the box.
    pub fn ask(&mut self, probe: &mut Probe, spot: Spot) -> Result<Option<Label>, Spent> {
        let label = probe.asked(self.sheet.point(spot))?.map(|asked| asked.label);
        Ok(label.inspect(|&label| self.add_seed(spot, label)))
    }

    /// Whether the limits cut the trace short.
    pub fn is_cut_short(&self) -> bool {
        self.edges.len() >= MOST_EDGES
    }

    /// Walks every part of the boundary that a seed gives away, by having another label than its
    /// tile. Returns whether there was any.
    pub fn complete(&mut self, probe: &mut Probe) -> Result<bool, Halt> {
        let (before, sheet, tolerance) = (self.edges.len(), self.sheet.clone(), probe.tolerance);
        let (width, slack) = (tolerance.bracket(), tolerance.slack());
        let mut walker =
            Walker { probe, sheet: &sheet, longest_step: LONGEST_STEP, width, slack, record: None };
        let mut announced = false;
        while let Some((seed, home)) = self.contradiction(&mut walker)? {
            if !std::mem::replace(&mut announced, true) {
                walker.probe.step(Step::Trace);
            }
            let known = self.edges.len();
            self.walk_between(&mut walker, seed, home)?;
            // A seed that led somewhere stays: it may lie between two parts, as in a thin strip.
            if self.edges.len() == known {
                self.dead_ends += 1;
                self.tiling.tiles.iter_mut().for_each(|tile| tile.seeds.retain(|&own| own != seed));
            }
        }
        if announced {
            let corners = self.corners.iter().map(|&corner| sheet.point(corner)).collect();
            let reach = self.tiling.window[2].max(-self.tiling.window[0]);
            probe.emit(Event::Traced { reach, edges: self.edges.len(), corners });
        }
        Ok(self.edges.len() > before)
    }

    /// Labels the new tiles, and finds a seed that disagrees with its tile's centre.
    #[allow(clippy::type_complexity, reason = "two labelled spots")]
    fn contradiction(
        &mut self,
        walker: &mut Walker,
    ) -> Result<Option<((Spot, Label), (Spot, Label))>, Spent> {
        walker.record = None;
        for tile in self.tiling.tiles.iter_mut().filter(|tile| tile.label.is_none()) {
            tile.label = Some(walker.label(inner_spot(&tile.polygon))?).filter(|&l| l != OUTSIDE);
        }
        if self.is_cut_short() || self.dead_ends >= MOST_DEAD_ENDS {
            return Ok(None);
        }
        for tile in &self.tiling.tiles {
            let home = (inner_spot(&tile.polygon), tile.label.unwrap_or_default());
            let odd = tile.seeds.iter().filter(|seed| seed.1 != home.1);
            if let Some(&seed) = odd.min_by(|a, b| a.0.norm().total_cmp(&b.0.norm())) {
                // A seed that agrees is nearer than the centre, and makes a shorter search.
                let agreeing = tile.seeds.iter().copied().filter(|other| other.1 == home.1);
                let distance = |other: &(Spot, Label)| ((other.0 - seed.0).norm() - 1.0).abs();
                return Ok(Some((
                    seed,
                    agreeing.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(home),
                )));
            }
        }
        Ok(None)
    }

    /// Finds the boundary between two spots, and walks all that is connected to it.
    fn walk_between(
        &mut self,
        walker: &mut Walker,
        near: (Spot, Label),
        far: (Spot, Label),
    ) -> Result<(), Halt> {
        let ends = [near, far].map(|(spot, label)| Asked { at: self.sheet.point(spot), label });
        let shown = self.edges.len() < EDGES_SHOWN;
        let crossing = walker.probe.join(ends, shown)?;
        let start = near.0 + (far.0 - near.0) * crossing;
        let stubs = walker.stubs(start, None, (far.0 - near.0).normalize())?;
        let mut pending: Vec<_> = stubs.into_iter().take(1).map(|stub| (stub, None)).collect();
        while let Some((stub, corner)) = pending.pop() {
            if self.is_cut_short() || self.knows(&stub, walker.radius(stub.to)) {
                continue;
            }
            walker.record = (self.edges.len() < EDGES_SHOWN).then(Vec::new);
            let ahead = walker.follow(stub, REACH)?;
            let mut ends = vec![(ahead.edge, ahead.cornered)];
            let edge = match corner {
                Some(corner) => {
                    let along = ahead.edge.direction();
                    Edge {
                        from: stub.from + along * along.dot(&(corner - stub.from)),
                        ..ahead.edge
                    }
                }
                // The first edge began somewhere in its middle.
                None => {
                    let behind = walker.follow(ahead.edge.reversed(), REACH)?;
                    ends.insert(0, (behind.edge, behind.cornered));
                    behind.edge.reversed()
                }
            };
            walker.announce(&edge);
            self.edges.push(edge);
            self.tiling.cut(&edge, SAME_CUT * walker.slack);
            for (edge, _) in
                ends.into_iter().filter(|&(edge, cornered)| cornered && edge.to.amax() < REACH)
            {
                let next = walker.stubs(edge.to, Some(-edge.direction()), Spot::x())?;
                let bends = |next: &Edge| {
                    next.same_sides(&edge)
                        && (next.direction() - edge.direction()).norm() > LEAST_BEND
                };
                let is_new = self
                    .corners
                    .iter()
                    .all(|known| (known - edge.to).norm() > walker.radius(edge.to));
                if is_new && next.iter().any(bends) {
                    self.corners.push(edge.to);
                }
                pending.extend(next.into_iter().map(|stub| (stub, Some(edge.to))));
            }
        }
        Ok(())
    }

    /// Whether `stub` lies on an edge that has been walked, in either direction.
    fn knows(&self, stub: &Edge, radius: f64) -> bool {
        let alike = |edge: &Edge| {
            (edge.left, edge.right) == (stub.left, stub.right)
                && edge.direction().dot(&stub.direction()) > ALIKE
        };
        let near = |edge: &&Edge| edge.distance(stub.to) < ON_EDGE * radius;
        self.edges.iter().filter(near).any(|edge| alike(edge) || alike(&edge.reversed()))
    }
}

/// A spot well inside the polygon, and off any symmetry that a drawn victim may have.
fn inner_spot(polygon: &Polygon) -> Spot {
    let mut vertices = polygon.vertices().map(Spot::from);
    let pull = vertices.next().unwrap_or_default() * PULL[0]
        + vertices.next().unwrap_or_default() * PULL[1];
    centre(polygon) * (1.0 - PULL[2]) + pull
}

/// A sunflower's spiral, which leaves smaller gaps than random points do. `log_radius` maps a
/// share between 0 and 1 to log₂ of the radius.
fn spiral(count: usize, turn: f64, log_radius: impl Fn(f64) -> f64) -> impl Iterator<Item = Spot> {
    const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
    (0..count).map(move |index| {
        let angle = turn + GOLDEN_ANGLE * index as f64;
        let radius = libm::exp2(log_radius((index as f64 + 0.5) / count as f64));
        Spot::new(libm::cos(angle), libm::sin(angle)) * radius
    })
}
