//! For tests: which repairs a walk ran and won with, and a switch for one of them.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::Repair;

#[derive(Default)]
pub(crate) struct RepairCounts {
    off: Option<Repair>,
    pub ran: BTreeSet<Repair>,
    pub won: BTreeSet<Repair>,
}

thread_local!(static COUNTS: RefCell<RepairCounts> = RefCell::default());

impl RepairCounts {
    /// Whether a repair may have helped. Three only steer walks or nudge a bias, and cannot tell by
    /// themselves: just a run without them can.
    pub fn may_have_won(&self, repair: Repair) -> bool {
        let cannot_tell =
            matches!(repair, Repair::AimAtWeight | Repair::AlongRidge | Repair::BreakTies);
        if cannot_tell { &self.ran } else { &self.won }.contains(&repair)
    }

    /// Runs `work` without the repair that is `off`.
    pub fn keep<T>(off: Option<Repair>, work: impl FnOnce() -> T) -> (T, Self) {
        COUNTS.set(Self { off, ..Self::default() });
        (work(), COUNTS.take())
    }
}

pub(super) fn note_run(repair: Repair) -> bool {
    COUNTS.with_borrow_mut(|counts| {
        counts.ran.insert(repair);
        counts.off != Some(repair)
    })
}

pub(super) fn note_win(repair: Repair, has_won: bool) {
    COUNTS.with_borrow_mut(|counts| counts.won.extend(has_won.then_some(repair)));
}
