//! Step 2: recover the normalised model signature, and filter duplicates (section 6.2).

use crate::attack::event::{Event, Step};
use crate::attack::geometry::Point;
use crate::attack::probe::{Crossing, Piece, Probe, Strides};
use crate::math::order::Order;
use crate::oracle::Spent;

/// Pieces that the events hold query by query.
const SHOWN: usize = 4;
/// With more pieces than this, step 3 could not finish anyway.
const MOST_PIECES: usize = 64;
/// Points kept per piece, as starts for rays at its corners. The latest are the nearest to them.
const POINTS_KEPT: usize = 32;
/// A ray between two points takes the axes of both, and this keeps later ones sparse.
const MOST_AXES: usize = 64;

pub(super) struct Known {
    pub piece: Piece,
    /// How many boundary points lay on it, m in section 6.3.
    pub seen: usize,
    pub points: Vec<Point>,
}

/// The distinct pieces found so far.
#[derive(Default)]
pub(super) struct Signature {
    pub pieces: Vec<Known>,
}

impl Signature {
    pub fn is_full(&self) -> bool {
        self.pieces.len() >= MOST_PIECES
    }

    /// Finds the piece of each point. A point on a known plane needs no queries.
    pub fn add(&mut self, probe: &mut Probe, mut points: Vec<Crossing>) -> Result<(), Spent> {
        if points.is_empty() {
            return Ok(());
        }
        probe.step(Step::Pieces);
        let axes: Vec<u32> = (0..probe.width as u32).collect();
        // A piece is measured best from its point nearest the origin, where rounding is least.
        points.order_by(|a, b| a.at.values.amax().total_cmp(&b.at.values.amax()));
        for crossing in points {
            let slack = probe.tolerance.slack();
            let known = self.pieces.iter().position(|known| known.piece.holds(&crossing.at, slack));
            let id = match known {
                Some(id) => id,
                None if self.is_full() => continue,
                None => {
                    let strides = Strides::Long { shown: self.pieces.len() < SHOWN };
                    let Some(piece) = probe.measure(&crossing, &axes, strides)? else { continue };
                    self.insert(piece)
                }
            };
            let entry = &mut self.pieces[id];
            entry.seen += 1;
            if crossing.at.axes.len() <= MOST_AXES {
                entry.points.insert(0, crossing.at.clone());
                entry.points.truncate(POINTS_KEPT);
            }
            let (at, seen) = (crossing.at, entry.seen);
            probe.emit(match known {
                Some(_) => Event::Duplicate { id, at, seen },
                None => Event::Piece { id, plane: entry.piece.plane.clone(), at, seen },
            });
        }
        Ok(())
    }

    /// Merges a measured piece with its duplicate, if it has one, and returns its place.
    pub fn insert(&mut self, piece: Piece) -> usize {
        for (id, known) in self.pieces.iter_mut().enumerate() {
            let differing = differences(&known.piece, &piece);
            // The first filter: the same plane twice. The better measurement stays.
            if differing == Some(0) {
                if piece.error < known.piece.error {
                    known.piece = piece;
                }
                return id;
            }
            // The second: one of the two left its piece along a few axes. The paper keeps the
            // more frequent, so an old one that nothing has confirmed gives way.
            if differing.is_some_and(|count| count <= piece.plane.normal.len() / 100) {
                if known.seen == 1 {
                    known.piece = piece;
                }
                return id;
            }
        }
        let points = vec![piece.crossing.at.clone()];
        self.pieces.push(Known { piece, seen: 0, points });
        self.pieces.len() - 1
    }
}

/// On how many axes two pieces differ by more than their errors. None if they are different
/// planes even on the rest.
fn differences(a: &Piece, b: &Piece) -> Option<usize> {
    let (m, n) = (&a.plane.normal, &b.plane.normal);
    // Scaled on an axis that both trust: `a`'s pivot, where its normal is exactly ±1.
    let pivot = m.iter().position(|weight| weight.abs() == 1.0)?;
    let factor = m[pivot] / n[pivot];
    if !(factor > 0.0 && factor.is_finite()) {
        return None;
    }
    let error = a.error + factor * b.error;
    let differs = |axis: usize| (m[axis] - factor * n[axis]).abs() > error * (1.0 + m[axis].abs());
    // Planes that share their offset are the same; in sparse victims, others can share most weights.
    let reach = 1.0 + a.crossing.at.values.lp_norm(1) + b.crossing.at.values.lp_norm(1);
    let same_offset = (a.plane.offset - factor * b.plane.offset).abs() <= error * reach;
    same_offset.then(|| (0..m.len()).filter(|&axis| differs(axis)).count())
}

#[cfg(test)]
mod tests {
    use nalgebra::DVector;

    use super::*;
    use crate::attack::geometry::Plane;

    fn piece(factor: f64, offset: f64, spoiled: usize) -> Piece {
        let weight = |axis: usize| (1.0 + axis as f64) + f64::from(axis >= 300 - spoiled);
        let normal = DVector::from_fn(300, |axis, _| factor * weight(axis));
        let at = Point::new(&[0], DVector::from_element(1, -offset));
        let crossing = Crossing { at, plus: 1, minus: 0 };
        Piece { plane: Plane { normal, offset: factor * offset }, crossing, error: 1e-11 }
    }

    #[test]
    fn a_multiple_is_a_duplicate_but_its_negative_and_a_parallel_plane_are_not() {
        let mut signature = Signature::default();
        let pieces =
            [piece(1.0, 2.0, 0), piece(0.5, 2.0, 0), piece(-1.0, 2.0, 0), piece(1.0, 3.0, 0)];
        assert_eq!(pieces.map(|piece| signature.insert(piece)), [0, 0, 1, 2]);
    }

    #[test]
    fn a_partly_wrong_piece_gives_way_to_the_frequent_one() {
        let mut signature = Signature::default();
        signature.insert(piece(1.0, 2.0, 0));
        signature.pieces[0].seen = 5;
        assert_eq!(signature.insert(piece(1.0, 2.0, 3)), 0);
        assert_eq!(signature.pieces[0].piece.plane, piece(1.0, 2.0, 0).plane);
        assert_eq!(signature.insert(piece(1.0, 2.0, 30)), 1);
    }
}
