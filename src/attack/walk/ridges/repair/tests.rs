use super::Repair;
pub(super) fn note_run(_: Repair) -> bool {
    true
}
pub(super) fn note_win(_: Repair, _: bool) {}
