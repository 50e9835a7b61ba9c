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

thread_local!(static LEDGER: RefCell<RepairCounts> = RefCell::default());

impl RepairCounts {
    /// Runs `work` without the repair that is `off`.
    pub fn keep<T>(off: Option<Repair>, work: impl FnOnce() -> T) -> (T, Self) {
        LEDGER.set(Self { off, ..Self::default() });
        (work(), LEDGER.take())
    }
}

pub(super) fn note_run(repair: Repair) -> bool {
    LEDGER.with_borrow_mut(|ledger| {
        ledger.ran.insert(repair);
        ledger.off != Some(repair)
    })
}

pub(super) fn note_win(repair: Repair, has_won: bool) {
    LEDGER.with_borrow_mut(|ledger| ledger.won.extend(has_won.then_some(repair)));
}
