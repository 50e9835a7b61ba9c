//! Finding a hidden shape in the plane: the smallest whose fit has the trace.
//!
//! A fit cannot tell a shape that is too small from bad luck. So all guesses take turns, the small
//! ones first, and each round gives them more work.

use super::{Fitted, Planar};
use crate::attack::event::{Event, Move};
use crate::attack::probe::Probe;
use crate::attack::walk::fit::Fit;
use crate::network::Shape;

/// Hidden layers, each with the round in which it is first tried.
const GUESSES: [(&[usize], u32); 21] = [
    (&[], 0),
    (&[1], 0),
    (&[2], 0),
    (&[3], 0),
    (&[4], 0),
    (&[5], 0),
    (&[6], 0),
    (&[2, 2], 0),
    (&[7], 1),
    (&[8], 1),
    (&[3, 3], 1),
    (&[4, 4], 1),
    (&[10], 2),
    (&[3, 3, 3], 2),
    (&[12], 2),
    (&[6, 6], 3),
    (&[4, 4, 4], 3),
    (&[16], 3),
    (&[8, 8], 4),
    (&[6, 6, 6], 4),
    (&[24], 4),
];
/// The multiplications of the first round for each squared neuron, and their factor from round to round.
const FIRST_WORK: u64 = 1_000_000;
const GROWTH: u64 = 4;

impl Planar {
    /// A network of the smallest shape that was seen to have the trace, within about `total` work.
    pub(super) fn find_shape(&mut self, probe: &mut Probe, total: u64) -> Option<Fitted> {
        let (mut done, mut most_shown) = (0, None);
        for round in 0.. {
            let effort = FIRST_WORK * GROWTH.pow(round);
            for (hidden, _) in GUESSES.iter().filter(|(_, first)| *first <= round) {
                let shape = self.told.with_hidden(hidden);
                done += work(&shape, effort);
                if done > total || probe.is_cancelled() {
                    return None;
                }
                let is_new = most_shown < Some(shape.neurons());
                most_shown = most_shown.max(Some(shape.neurons()));
                if let Some(fitted) = self.try_shape(probe, shape, effort, is_new) {
                    return Some(self.shrink(probe, fitted, GROWTH * effort));
                }
                probe.emit(Event::Progress { done, total });
            }
        }
        None
    }

    /// Takes one neuron after another from the shape that `fitted` has, for as long as a fit is found.
    fn shrink(&mut self, probe: &mut Probe, mut fitted: Fitted, effort: u64) -> Fitted {
        let mut hidden = self.shape.hidden().to_vec();
        for depth in 0..hidden.len() {
            while hidden[depth] > 1 {
                hidden[depth] -= 1;
                let shape = self.told.with_hidden(&hidden);
                // One that has the trace less far out is not as good.
                match self.try_quietly(probe, shape, effort).filter(|other| other.1 >= fitted.1) {
                    Some(smaller) => fitted = smaller,
                    None => {
                        hidden[depth] += 1;
                        break;
                    }
                }
                self.show(probe);
            }
        }
        fitted
    }

    /// Shows the outcome if it is a fit, or else if it `is_shown` anyway.
    fn try_shape(
        &mut self,
        probe: &mut Probe,
        shape: Shape,
        effort: u64,
        is_shown: bool,
    ) -> Option<Fitted> {
        let fitted = self.try_quietly(probe, shape, effort);
        if is_shown || fitted.is_some() {
            self.show(probe);
        }
        fitted
    }

    fn try_quietly(&mut self, probe: &mut Probe, shape: Shape, effort: u64) -> Option<Fitted> {
        self.fit = Fit::of(&shape, work(&shape, effort), 1);
        self.shape = shape;
        probe.quietly(|probe| self.fit(probe))
    }

    /// One hop stands for all those of a shape.
    fn show(&mut self, probe: &mut Probe) {
        if let Some((hop, network, cost)) = self.fit.best.take() {
            probe.emit(Event::Hop {
                hop,
                kind: Move::Scatter,
                start: None,
                network,
                cost,
                kept: true,
            });
        }
    }
}

fn work(shape: &Shape, effort: u64) -> u64 {
    effort * (shape.neurons() as u64 + 1).pow(2)
}
