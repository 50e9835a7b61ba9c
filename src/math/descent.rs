//! The loop of Gauss–Newton and of Levenberg–Marquardt (Marquardt, 1963).

/// Damped steps that are tried from one linearisation.
const TRIES: usize = 7;
/// The damping falls by this factor after a step that helps, down to the rounding of the system.
const FALL: f64 = 3.0;
const LEAST_DAMPING: f64 = 1e-15;
/// It rises by these after a step that does not, and after one that rounding swamped.
const RISE: f64 = 4.0;
const LEAP: f64 = 100.0;
/// One slow step may only have met a kink. So many in a row are a stall.
const SLOW_STEPS: usize = 3;

/// A sum of squares to be made small.
pub(crate) trait Problem {
    type Guess: Clone;

    /// Sets up the linear system at `guess`.
    fn linearise(&mut self, guess: &Self::Guess);

    /// Sets `trial` to one step from that `guess`, and returns what it costs. None if rounding
    /// swamped the damping.
    fn step(&mut self, guess: &Self::Guess, trial: &mut Self::Guess, damping: f64) -> Option<f64>;
}

#[derive(Clone, Copy)]
pub(crate) enum Damping {
    /// Gauss–Newton, for a guess that is close: every step is taken.
    Fixed(f64),
    /// Levenberg–Marquardt, from this damping: a step is taken once it lowers the cost.
    Adaptive(f64),
}

/// Takes steps from a `guess` that has this `cost`, and returns the last cost. Before each,
/// `goes_on` gets the costs so far, the first of them that of the start.
pub(crate) fn descend<P: Problem>(
    problem: &mut P,
    (guess, cost): (&mut P::Guess, f64),
    mut damping: Damping,
    mut goes_on: impl FnMut(&mut P, &mut P::Guess, &[f64]) -> bool,
) -> f64 {
    let (mut costs, mut trial) = (vec![cost], guess.clone());
    while goes_on(problem, guess, &costs) {
        problem.linearise(guess);
        let lower = damping
            .find_step(costs[costs.len() - 1], |damping| problem.step(guess, &mut trial, damping));
        let Some(lower) = lower else { break };
        std::mem::swap(guess, &mut trial);
        costs.push(lower);
    }
    costs[costs.len() - 1]
}

/// Whether each of the last few steps has left more than a `share` of the cost, which may depend
/// on the cost that it reached.
pub(crate) fn has_stalled(costs: &[f64], share: impl Fn(f64) -> f64) -> bool {
    let is_slow = |step: &&[f64]| step[1] > share(step[1]) * step[0];
    costs.windows(2).rev().take_while(is_slow).count() >= SLOW_STEPS
}

impl Damping {
    fn find_step(&mut self, cost: f64, mut trial: impl FnMut(f64) -> Option<f64>) -> Option<f64> {
        let damping = match self {
            Self::Fixed(damping) => return trial(*damping),
            Self::Adaptive(damping) => damping,
        };
        for _ in 0..TRIES {
            match trial(*damping) {
                Some(lower) if lower < cost => {
                    *damping = (*damping / FALL).max(LEAST_DAMPING);
                    return Some(lower);
                }
                Some(_) => *damping *= RISE,
                None => *damping *= LEAP,
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// atan(x)², on which undamped steps diverge from beyond x = 1.39.
    struct Arctangent;

    impl Problem for Arctangent {
        type Guess = f64;

        fn linearise(&mut self, _: &f64) {}

        fn step(&mut self, x: &f64, next: &mut f64, damping: f64) -> Option<f64> {
            let slope = 1.0 / (1.0 + x * x);
            *next = x - slope * x.atan() / (slope * slope + damping);
            Some(next.atan().powi(2))
        }
    }

    #[test]
    fn adaptive_damping_tames_a_step_that_overshoots() {
        let end = |mut x: f64, damping| {
            let cost = x.atan().powi(2);
            descend(&mut Arctangent, (&mut x, cost), damping, |_, _, costs| costs.len() <= 8);
            x.abs()
        };
        assert!(end(1.0, Damping::Fixed(0.0)) < 1e-12 && end(2.0, Damping::Fixed(0.0)) > 1e6);
        assert!(end(2.0, Damping::Adaptive(1e-4)) < 1e-9);
    }

    #[test]
    fn a_stall_takes_three_slow_steps_in_a_row() {
        let costs = [100.0, 99.0, 98.0, 10.0, 9.9, 9.8, 9.7];
        let stalled = [3, 4, 6, 7].map(|count| has_stalled(&costs[..count], |_| 0.9));
        assert_eq!(stalled, [false, false, false, true]);
    }
}
