//! When the ridges turn to repairs, and when they give up.
//!
//! There is one rule. A walk spends corners, rounds and work, and each [`Stage`] begins once any of
//! the three passes its limit. News, which is a weight or a neuron that was not known, puts the
//! limits off. Work is counted and not timed, so that a seed gives one run.

/// Corners may double after the last news before repairs begin, and a small survey gets a few more.
const REPAIR_GROWTH: u64 = 2;
const SPARE_CORNERS: u64 = 29;
/// They may double once more before the walk gives up, and it takes at least so many per neuron.
const FINAL_GROWTH: u64 = 2 * REPAIR_GROWTH;
const CORNERS_PER_NEURON: u64 = 150;
/// Rounds without news before repairs begin, which they do no sooner than the earliest.
const IDLE_ROUNDS: u64 = 3;
const EARLIEST_REPAIR: u64 = 20;
/// The last rounds are kept for repairs, whatever news there is.
const MOST_ROUNDS: u64 = 60;
const REPAIR_ROUNDS: u64 = 8;
/// Reading without news, as corners times parameters in each round: some ten seconds. A walk that
/// has reached the last hidden layer gets as much again for its repairs.
const IDLE_WORK: u64 = 25_000_000;
/// That much is allowed up to the command's own patience, and more in proportion.
const USUAL_PATIENCE: u64 = 8;
/// So much work, or so many queries, take about a second.
const LONG_WORK: u64 = IDLE_WORK / 10;
const LONG_QUERIES: u64 = 1_000_000;

#[derive(Clone, Copy)]
pub(super) enum Stage {
    Repair,
    GiveUp,
}

/// How the walk stands.
#[derive(Clone, Copy, Default)]
pub(super) struct Outlook {
    pub corners: u64,
    /// What reading all layers once costs now.
    pub round_work: u64,
    /// The weights and neurons that are known, and the neurons of the shape, with its outputs but one.
    pub weights: usize,
    pub neurons: usize,
    pub all_neurons: u64,
    /// Whether the reading has reached the last hidden layer.
    pub has_last: bool,
    /// Whether the layers that are left are small enough to be fitted.
    pub can_fit: bool,
    /// Whether a repair has used some of its tries, and has more.
    pub is_repairing: bool,
}

#[derive(Default)]
pub(super) struct Patience {
    allowance: u64,
    rounds: u64,
    /// The most weights that were known, and the corners and the round in which they were.
    weights: usize,
    news: (u64, u64),
    /// The most neurons that were known, and the reading since.
    neurons: usize,
    idle_work: u64,
    all_work: u64,
    is_long: bool,
}

impl Patience {
    pub fn new(patience: u32) -> Self {
        let allowance = IDLE_WORK * u64::from(patience).max(USUAL_PATIENCE) / USUAL_PATIENCE;
        Self { allowance, ..Self::default() }
    }

    /// Notes what a round has read that is new, or else what it has cost, unless that `is_free`.
    pub fn note(&mut self, now: &Outlook, is_free: bool) {
        self.rounds += 1;
        self.idle_work += if is_free { 0 } else { now.round_work };
        if now.neurons > self.neurons || (now.has_last && now.weights > self.weights) {
            (self.neurons, self.idle_work) = (self.neurons.max(now.neurons), 0);
        }
        if now.weights > self.weights {
            (self.weights, self.news) = (now.weights, (now.corners, self.rounds));
        }
    }

    pub fn has_reached(&self, stage: Stage, now: &Outlook) -> bool {
        // Each round is dearer than the last, so news alone would keep a large victim going for
        // hours. Short of the last layer, a round that costs half again its allowance ends that.
        let dear_round = if now.has_last { 0 } else { now.round_work * 2 / 3 };
        let spent = [now.corners, self.rounds, self.idle_work.max(dear_round)];
        spent.into_iter().zip(self.limits(stage, now)).any(|(spent, most)| spent > most)
    }

    /// The most corners, rounds and idle work before a stage begins.
    fn limits(&self, stage: Stage, now: &Outlook) -> [u64; 3] {
        let (corners, round) = self.news;
        let unless = |is_lifted: bool, limit: u64| if is_lifted { u64::MAX } else { limit };
        match stage {
            Stage::Repair => [
                REPAIR_GROWTH * corners + SPARE_CORNERS,
                (round + IDLE_ROUNDS).clamp(EARLIEST_REPAIR, MOST_ROUNDS - REPAIR_ROUNDS),
                unless(!now.has_last, self.allowance),
            ],
            Stage::GiveUp => [
                unless(
                    now.is_repairing,
                    (FINAL_GROWTH * corners).max(CORNERS_PER_NEURON * now.all_neurons),
                ),
                MOST_ROUNDS - 1,
                unless(now.can_fit, self.allowance * (1 + u64::from(now.has_last))),
            ],
        }
    }

    /// Whether the last round has taken the walk past about a second. That is so only once.
    pub fn turns_long(&mut self, now: &Outlook, queries: u64) -> bool {
        self.all_work += now.round_work;
        let is_long = self.all_work > LONG_WORK || queries > LONG_QUERIES || now.is_repairing;
        is_long && !std::mem::replace(&mut self.is_long, true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first rounds in which repairs begin and the walk gives up.
    fn stages(patience: u32, outlook: impl Fn(u64) -> Outlook) -> [Option<u64>; 2] {
        [Stage::Repair, Stage::GiveUp].map(|stage| {
            let mut patience = Patience::new(patience);
            (1..100).find(|&round| {
                patience.note(&outlook(round), false);
                patience.has_reached(stage, &outlook(round))
            })
        })
    }

    #[test]
    fn whichever_runs_out_first_ends_a_stage() {
        let idle = Outlook {
            weights: 1,
            neurons: 1,
            all_neurons: 4,
            has_last: true,
            ..Outlook::default()
        };
        assert_eq!(stages(1, |_| idle), [Some(21), Some(60)]);
        assert_eq!(stages(1, |round| Outlook { corners: 100 * round, ..idle }), [Some(3), Some(7)]);
        let dear = Outlook { round_work: IDLE_WORK / 2, ..idle };
        assert_eq!(stages(1, |_| dear), [Some(4), Some(6)]);
        assert_eq!(stages(16, |_| dear), [Some(6), Some(10)]);
        assert_eq!(stages(1, |_| Outlook { has_last: false, ..dear })[1], Some(4));
    }

    #[test]
    fn news_puts_off_all_but_the_last_round() {
        let learning = |round| Outlook {
            corners: 1000 * round,
            round_work: IDLE_WORK,
            weights: round as usize,
            has_last: true,
            ..Outlook::default()
        };
        assert_eq!(stages(1, learning), [Some(53), Some(60)]);
    }
}
