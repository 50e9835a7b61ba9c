//! Step 1: collect decision boundary points (section 6.1).

use nalgebra::{DVector, Matrix2, Vector2};

use super::pieces::{Known, Signature};
use crate::attack::event::{Asked, Step};
use crate::attack::geometry::Point;
use crate::attack::probe::{Crossing, Line, Probe};
use crate::math::random;
use crate::oracle::Spent;

/// Rays that the events hold query by query.
const SHOWN: usize = 8;
/// Of each ray's queries, step 5 reuses every third of the first this many. Later ones are too
/// close to the boundary to judge a candidate that is right up to rounding.
const REUSED: usize = 20;

/// The rays so far.
#[derive(Default)]
pub(super) struct Survey {
    rounds: usize,
    labelled: Vec<Asked>,
}

impl Survey {
    /// One round: random rays at several scales, then rays at the corners of the known pieces.
    pub fn collect(
        &mut self,
        probe: &mut Probe,
        rays: usize,
        signature: &Signature,
    ) -> Result<Vec<Crossing>, Spent> {
        probe.step(Step::Boundary);
        let mut points = Vec::new();
        let spread = 1.0 + self.rounds as f64;
        for ray in 0..rays {
            let count = probe.ray_axes();
            let axes = random::axes(&mut probe.rng, probe.width, count);
            // Every other ray is as long as one on all inputs would be.
            let gain =
                if ray % 2 == 1 { (probe.width as f64 / axes.len() as f64).sqrt() } else { 1.0 };
            let scale = gain * random::scale(&mut probe.rng, -spread, spread);
            let start = random::normals(&mut probe.rng, axes.len()) * scale;
            let start = probe.inside(Point::new(&axes, start));
            let direction = random::normals(&mut probe.rng, axes.len()) * (scale / 2.0);
            let direction = probe.step_inside(&start, direction);
            let shown = self.rounds == 0 && ray < SHOWN;
            points.extend(self.shoot(
                probe,
                &Line::new(&axes, &start.values, &direction),
                shown,
            )?);
        }
        let pieces = &signature.pieces;
        for _ in 0..if pieces.len() < 2 { 0 } else { rays } {
            let a = random::index(&mut probe.rng, pieces.len());
            let b = (a + 1 + random::index(&mut probe.rng, pieces.len() - 1)) % pieces.len();
            if let Some((start, direction)) = towards_corner(probe, &pieces[a], &pieces[b]) {
                let line = Line::new(&start.axes, &start.values, &direction);
                points.extend(self.shoot(probe, &line, false)?);
            }
        }
        self.rounds += 1;
        Ok(points)
    }

    /// Counted queries, for the prediction matching ratio. A ray from a corner can run along a
    /// piece, where labels are rounding and would count against the right candidate.
    pub fn clear_labels(&self, signature: &Signature, slack: f64) -> Vec<Asked> {
        let is_clear = |asked: &&Asked| {
            signature.pieces.iter().all(|known| !known.piece.holds(&asked.at, slack))
        };
        self.labelled.iter().filter(is_clear).cloned().collect()
    }

    fn shoot(
        &mut self,
        probe: &mut Probe,
        line: &Line,
        shown: bool,
    ) -> Result<Option<Crossing>, Spent> {
        let shot = probe.shoot(line, shown)?;
        let reused = shot.probes.iter().take(REUSED).step_by(3);
        self.labelled.extend(reused.map(|&(t, label)| Asked { at: line.at(t), label }));

        Ok(shot.crossing)
    }
}

/// A ray from between two pieces to where their planes meet. A piece that random rays missed for
/// being small cuts such a corner off.
fn towards_corner(probe: &mut Probe, a: &Known, b: &Known) -> Option<(Point, DVector<f64>)> {
    let mut pick =
        |known: &Known| known.points[random::index(&mut probe.rng, known.points.len())].clone();
    let start = pick(a).midpoint(&pick(b));
    let normal = |known: &Known| {
        let values = start.axes.iter().map(|&axis| known.piece.plane.normal[axis as usize]);
        DVector::from_iterator(start.axes.len(), values)
    };
    let (m, n) = (normal(a), normal(b));
    let gram = Matrix2::new(m.dot(&m), m.dot(&n), m.dot(&n), n.dot(&n));
    let shares = gram.try_inverse()?
        * Vector2::new(a.piece.plane.value(&start), b.piece.plane.value(&start));
    // An odd fraction, so that no query lands on the corner itself.
    let direction = (m * shares[0] + n * shares[1]) * -0.7;
    (1e-9..1e4).contains(&direction.amax()).then_some((start, direction))
}
