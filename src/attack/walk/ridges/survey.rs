//! Collecting ridges: walks along the boundary in random sheets of the slice.

use std::collections::BTreeSet;

use nalgebra::{DMatrix, DVector};

use crate::attack::event::{Asked, Event};
use crate::attack::geometry::Point;
use crate::attack::halt::Halt;
use crate::attack::probe::{Crossing, Piece, Probe, Strides, size};
use crate::attack::walk::walker::{Edge, FINE, Sheet, Spot, Walker};
use crate::math::linalg::Span;
use crate::math::random;
use crate::network::{Forward, Label, Network};
use crate::oracle::Spent;

/// Edges walked in one sheet. Short walks in many sheets see more of the boundary.
const EDGES: usize = 10;
const FEW_EDGES: usize = 3;
/// A walk only has to tell one corner from another, and saves a third of its queries at this slack.
const COARSE: f64 = 1e-9;
/// That no longer holds once a corner is placed no better than this share of its size.
const VAGUE: f64 = 1e-3;
/// The middle of a shorter stretch, as only fine walks make, is too near a ridge to tell which side it is on.
const SHORTEST: f64 = 1e-5;
/// Walks that go into events.
const WALKS_SHOWN: usize = 12;
const RIDGES_SHOWN: usize = 400;
/// The oldest misses are dropped beyond this many.
const MOST_MISSES: usize = 2000;
/// Drafts are compared beside this many stretches, at these shares of their size.
const COMPARED: usize = 200;
const OFFSETS: [f64; 4] = [3e-2, 3e-3, 3e-4, 3e-5];
/// A walk may take long steps, since here pieces seldom line up. It ends so far out, and so many
/// times as far as it began.
const LONGEST_STEP: f64 = 2.0;
const REACH: f64 = 8.0;
const REACH_GROWTH: f64 = 4.0;
/// Two directions make a sheet if they differ by this much.
const LEAST_ANGLE: f64 = 1e-6;
/// A walked point is within so many slacks of the boundary, and a corner within one part in so many
/// of its circle.
const SLACKS: f64 = 16.0;
/// A corner that is placed worse than this share of its size says nothing of any neuron.
const USELESS: f64 = 1e-2;
/// Where two pieces meet more than so many errors from their corner, it is another ridge.
const MOST_MOVE: f64 = 4.0;
/// A stretch lies on a known piece if its middle does, and to so many slacks a point this share of
/// the way on to its end.
const FAR_SLACKS: f64 = 8.0;
const FAR: f64 = 0.9;
/// A piece that had no room for a longer stride than the first is mostly error. It is kept if its
/// error is this share of the first stride, or of the usual one.
const MOST_ERROR: f64 = 0.25;
const USUAL_STRIDE: f64 = 1e-4;

/// Where a walk begins.
pub(super) struct Start {
    pub crossing: Crossing,
    /// A direction in which the label changes there.
    pub across: DVector<f64>,
    /// The direction in which the walk sets out.
    pub along: DVector<f64>,
    pub is_miss: bool,
    /// Whether only the nearest corners are of interest.
    pub is_short: bool,
}

/// A walked edge.
pub(super) struct Stretch {
    pub from: DVector<f64>,
    pub to: DVector<f64>,
    pub labels: (Label, Label),
    /// A unit vector across it, towards the first label.
    pub across: DVector<f64>,
    /// The index of its piece, once that has been asked for.
    pub piece: Option<usize>,
    pub is_asked: bool,
}

/// A bend of the boundary between two labels, so a point where some neuron switches.
pub(super) struct Corner {
    pub at: DVector<f64>,
    pub stretches: [usize; 2],
    /// How far `at` may be from the neuron.
    pub error: f64,
}

#[derive(Default)]
pub(super) struct Survey {
    pub stretches: Vec<Stretch>,
    pub corners: Vec<Corner>,
    pub pieces: Vec<Piece>,
    /// Queries on which some network was wrong. Fresh ones would seldom find those spots again.
    pub misses: Vec<Asked>,
    /// Whether a bend has been too slight for coarse walks, as that of a neuron which training has
    /// all but switched off.
    is_fine: bool,
    walks: usize,
    shown: usize,
}

impl Survey {
    /// How far a walked point may be from the boundary.
    fn slack(&self, probe: &Probe) -> f64 {
        probe.tolerance.slack().max(if self.is_fine { 0.0 } else { COARSE })
    }

    /// Walks from a boundary point in the sheet of its two directions.
    pub fn walk(&mut self, probe: &mut Probe, start: &Start) -> Result<(), Halt> {
        let mut span = Span::default();
        if !(span.extend(&start.across, 0.0) && span.extend(&start.along, LEAST_ANGLE)) {
            return Ok(());
        }
        self.walks += 1;
        let edges = if start.is_short { FEW_EDGES } else { EDGES };
        let (origin, basis) = (&start.crossing.at.values, span.columns());
        if self.walks > WALKS_SHOWN {
            return probe.quietly(|probe| self.follow(probe, origin, basis, edges));
        }
        let [across, along] = [0, 1].map(|column| Point::dense(basis.column(column).into_owned()));
        probe.emit(Event::Sheet { origin: Point::dense(origin.clone()), across, along });
        self.follow(probe, origin, basis, edges)
    }

    fn follow(
        &mut self,
        probe: &mut Probe,
        origin: &DVector<f64>,
        basis: DMatrix<f64>,
        edges: usize,
    ) -> Result<(), Halt> {
        let (sheet, slack) = (Sheet::new(origin.clone(), basis), self.slack(probe));
        let width = FINE * slack;
        let mut walker =
            Walker { probe, sheet: &sheet, longest_step: LONGEST_STEP, width, slack, record: None };
        let reach = REACH + REACH_GROWTH * origin.norm();
        let mut next = walker.stubs(Spot::zeros(), None, Spot::x())?.into_iter().next();
        let mut last: Option<Edge> = None;
        for _ in 0..edges {
            let Some(stub) = next else { break };
            walker.record = (self.walks <= WALKS_SHOWN).then(Vec::new);
            let walked = walker.follow(stub, reach)?;
            let edge = walked.edge;
            walker.announce(&edge);
            if let Some(last) = last.filter(|last| last.same_sides(&edge)) {
                // Past a slight bend, the walker goes on until the edge has left its slack.
                let bend = last.direction().perp(&edge.direction()).abs();
                let error =
                    walker.radius(last.to) / SLACKS + SLACKS * slack * sheet.size(last.to) / bend;
                self.is_fine |= error > VAGUE * sheet.size(last.to);
                if error < USELESS * sheet.size(last.to) {
                    let stretches = [self.stretches.len() - 1, self.stretches.len()];
                    self.corners.push(Corner { at: sheet.place(last.to), stretches, error });
                }
            }
            self.stretches.push(Stretch {
                from: sheet.place(edge.from),
                to: sheet.place(edge.to),
                labels: (edge.left, edge.right),
                across: sheet.vector(edge.normal()),
                piece: None,
                is_asked: false,
            });
            if !walked.cornered {
                break;
            }
            let mut stubs = walker.stubs(edge.to, Some(-edge.direction()), Spot::x())?;
            next = (!stubs.is_empty())
                .then(|| stubs.swap_remove(random::index(&mut walker.probe.rng, stubs.len())));
            last = Some(edge);
        }
        Ok(())
    }

    pub fn keep(&mut self, misses: Vec<Asked>) {
        self.misses.extend(misses);
        self.misses.drain(..self.misses.len().saturating_sub(MOST_MISSES));
    }

    /// How many points beside the walked edges `network` gets wrong. It takes no queries.
    pub fn faults(&self, network: &Network) -> usize {
        let (mut forward, mut faults) = (Forward::new(network), 0);
        for stretch in self.stretches.iter().step_by(self.stretches.len() / COMPARED + 1) {
            let middle = stretch.middle();
            for offset in OFFSETS.map(|share| share * size(middle.as_slice())) {
                for (sign, label) in [(1.0, stretch.labels.0), (-1.0, stretch.labels.1)] {
                    let at = &middle + &stretch.across * (sign * offset);
                    faults += usize::from(forward.label(at.iter().copied().enumerate()) != label);
                }
            }
        }
        faults
    }

    /// The pieces on both sides of a corner, if they have been measured and differ.
    pub fn ridge(&self, corner: &Corner) -> Option<[usize; 2]> {
        let [a, b] = corner.stretches.map(|stretch| self.stretches[stretch].piece);
        Some([a?, b?]).filter(|[a, b]| a != b)
    }

    /// The first of some `corners` on each measured ridge.
    pub fn ridges(&self, corners: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
        let mut seen = BTreeSet::new();
        corners.filter(move |&corner| {
            let ridge = self.ridge(&self.corners[corner]);
            ridge.is_some_and(|[a, b]| seen.insert([a.min(b), a.max(b)]))
        })
    }

    /// Measures the pieces on both sides of a corner.
    pub fn measure_ridge(&mut self, probe: &mut Probe, corner: usize) -> Result<(), Spent> {
        let before = self.pieces.len();
        for stretch in self.corners[corner].stretches {
            self.measure(probe, stretch)?;
        }
        // The two pieces place the corner far better than the walk did.
        if let Some([a, b]) = self.ridge(&self.corners[corner]) {
            let Corner { at, error, .. } = &mut self.corners[corner];
            let exact = self.pieces[a].plane.nearest_with(&self.pieces[b].plane, at);
            if let Some(exact) = exact.filter(|exact| (exact - &*at).norm() < MOST_MOVE * *error) {
                *at = exact;
            }
        }
        if self.pieces.len() > before && self.shown < RIDGES_SHOWN {
            self.shown += 1;
            probe.emit(Event::Ridge {
                at: Point::dense(self.corners[corner].at.clone()),
                pieces: self.pieces.len(),
                wings: self.wings(&self.corners[corner]).unwrap_or_default(),
            });
        }
        Ok(())
    }

    /// For a picture in three dimensions: along a corner's ridge, and from it to its stretches' ends.
    fn wings(&self, corner: &Corner) -> Option<Vec<Point>> {
        let pieces = self.ridge(corner).filter(|_| corner.at.len() == 3)?;
        let [a, b] = pieces.map(|piece| &self.pieces[piece].plane.normal);
        let along = a.cross(b).try_normalize(0.0)?;
        let [before, after] = corner.stretches.map(|stretch| &self.stretches[stretch]);
        let [back, on] = [&before.from, &after.to].map(|end| {
            let arm = end - &corner.at;
            &arm - &along * along.dot(&arm)
        });
        Some([along, back, on].map(Point::dense).into())
    }

    /// Finds the piece of a stretch, among the known ones or by measuring it.
    pub fn measure(&mut self, probe: &mut Probe, index: usize) -> Result<(), Spent> {
        let stretch = &mut self.stretches[index];
        if std::mem::replace(&mut stretch.is_asked, true) {
            return Ok(());
        }
        if (&stretch.to - &stretch.from).norm() < SHORTEST * size(stretch.from.as_slice()) {
            return Ok(());
        }
        let Some(crossing) = stretch.pinpoint(probe)? else { return Ok(()) };
        let far = Point::dense(crossing.at.values.lerp(&stretch.to, FAR));
        stretch.piece = self.pieces.iter().position(|piece| {
            (piece.crossing.plus, piece.crossing.minus) == (crossing.plus, crossing.minus)
                && piece.holds(&crossing.at, probe.tolerance.slack())
                && piece.holds(&far, FAR_SLACKS * probe.tolerance.slack().max(COARSE))
        });
        if stretch.piece.is_none() {
            let piece = probe.measure(&crossing, &crossing.at.axes, Strides::Short)?;
            if let Some(piece) = piece.filter(|piece| {
                piece.error < MOST_ERROR * probe.tolerance.short().max(USUAL_STRIDE)
            }) {
                stretch.piece = Some(self.pieces.len());
                self.pieces.push(piece);
            }
        }
        Ok(())
    }
}

impl Stretch {
    /// Its middle, or a point one size from its start: far out, rounding grows and nothing else
    /// changes.
    pub fn middle(&self) -> DVector<f64> {
        self.from
            .lerp(&self.to, 0.5f64.min(size(self.from.as_slice()) / (&self.to - &self.from).amax()))
    }

    /// The exact boundary point at its middle.
    fn pinpoint(&self, probe: &mut Probe) -> Result<Option<Crossing>, Spent> {
        let size = size(self.to.as_slice()).max(size(self.from.as_slice()));
        let offset = &self.across * (SLACKS * probe.tolerance.slack().max(COARSE) * size);
        let (a, b) = self.labels;
        let crossing = probe.pinpoint(&Point::dense(self.middle()), &offset)?;
        Ok(crossing.filter(|crossing| (crossing.plus, crossing.minus) == (a.max(b), a.min(b))))
    }
}
