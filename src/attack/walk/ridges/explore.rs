//! One round of walks: how many there are, and which of their pieces are measured.

use super::Ridges;
use crate::attack::event::Step;
use crate::attack::halt::Halt;
use crate::attack::probe::Probe;

/// A round wants a corner per neuron and at least so many, and at most this many times those.
const FEWEST_CORNERS: usize = 8;
const LARGEST_ROUND: usize = 20;
/// Between those it adds one corner to every so many, which keeps down both the queries and the
/// work of reading.
const ROUND_SHARE: usize = 5;
/// A round aims one walk for every so many corners that it wants.
const CORNERS_PER_AIM: usize = 4;
/// The output layer gets so many new pieces in each round, and while it is loose in each walk.
const PIECES_PER_ROUND: usize = 2;
const LOOSE_PIECES: usize = 4;

impl Ridges {
    /// Only corners that no known neuron accounts for are measured.
    pub(super) fn explore(&mut self, probe: &mut Probe) -> Result<(), Halt> {
        probe.step(Step::Ridges);
        let (corners, pieces) = (self.survey.corners.len(), self.survey.pieces.len());
        let least = self.shape.neurons().max(FEWEST_CORNERS);
        let wanted = if self.lacks_only_rarities() {
            least
        } else {
            (corners / ROUND_SHARE).clamp(least, LARGEST_ROUND * least)
        };
        self.targets.plan(
            &mut probe.rng,
            &self.shape,
            &self.survey,
            &self.reading,
            wanted / CORNERS_PER_AIM,
        );
        while self.targets.has_leads() {
            probe.pulse(self.survey.corners.len() - corners, wanted);
            self.walk(probe, pieces)?;
        }
        // Leads stay near known corners, so alone they would never meet a neuron that has none.
        let enough = (corners + wanted).max(self.survey.corners.len() + wanted / 2);
        for _ in 0..wanted {
            if self.survey.corners.len() < enough {
                probe.pulse(self.survey.corners.len() - corners, enough - corners);
                self.walk(probe, pieces)?;
            }
        }
        Ok(())
    }

    /// One walk from the next target, in a round that began with so many `pieces`.
    fn walk(&mut self, probe: &mut Probe, pieces: usize) -> Result<(), Halt> {
        let Some(start) = self.targets.next(probe, &self.shape, &self.survey)? else {
            return Ok(());
        };
        let (first_corner, first_stretch) =
            (self.survey.corners.len(), self.survey.stretches.len());
        self.survey.walk(probe, &start)?;
        for corner in first_corner..self.survey.corners.len() {
            if !self.reading.explains(&self.survey.corners[corner]) {
                self.survey.measure_ridge(probe, corner)?;
            }
        }
        // The output layer needs pieces of every label, and most where it was wrong.
        let is_short =
            self.shape.outputs() > 1 || self.survey.pieces.len() < pieces + PIECES_PER_ROUND;
        let count = if self.reading.is_loose() {
            LOOSE_PIECES
        } else {
            usize::from(start.is_miss || is_short)
        };
        for stretch in (first_stretch..self.survey.stretches.len()).step_by(2).take(count) {
            self.survey.measure(probe, stretch)?;
        }
        Ok(())
    }
}
