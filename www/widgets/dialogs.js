/** Dialogs and sheets. The store knows which one is open, so that Back or a new victim can close it. */
/** @import { Store } from "../state/store.js" */

import { button, byId, make } from "../lib/dom.js";
import { say } from "../text/say.js";

/** @param {HTMLElement} element */
const nameOf = (element) => element.ariaLabel ?? element.id;

/**
 * Opens a dialog or a popover, in place of any other.
 * @param {Store} store
 * @param {HTMLElement} element
 */
export function openDialog(store, element) {
  const modal = element instanceof HTMLDialogElement ? element : undefined;
  const isOpen = () => (modal ? modal.open : element.matches(":popover-open"));
  const dialog = { name: nameOf(element) };
  store.act.openDialog(dialog);
  if (modal) modal.showModal();
  else if (!isOpen()) element.showPopover();

  const event = modal ? "close" : "toggle";
  const report = () => isOpen() || store.act.closeDialog();
  element.addEventListener(event, report);
  const stop = store.watch(
    (state) => state.dialog === dialog,
    (isWanted) => {
      if (isWanted) return;
      stop();
      element.removeEventListener(event, report);
      if (modal) modal.close();
      else if (isOpen()) element.hidePopover();
    },
  );
}

/** Does the same for a popover that its own controls open. @param {Store} store @param {HTMLElement} sheet */
export function bindSheet(store, sheet) {
  sheet.addEventListener("toggle", () => {
    const isKnown = store.state.dialog?.name === nameOf(sheet);
    if (sheet.matches(":popover-open") && !isKnown) openDialog(store, sheet);
  });
}

/** A modal dialog, which is removed when it closes. @param {Store} store @param {string} title @param {string} className @param {Node[]} parts */
export function showDialog(store, title, className, parts) {
  const dialog = make("dialog", { className, ariaLabel: title }, ...parts);
  dialog.addEventListener("close", () => dialog.remove());
  byId("demo").append(dialog);
  openDialog(store, dialog);
  return dialog;
}

/** A title, and the button that closes its dialog. @param {Store} store @param {string} title @param {string} [id] */
export const dialogHeader = (store, title, id) =>
  make(
    "header",
    {},
    make("h2", id ? { id } : {}, title),
    button(say("page.close"), store.act.closeDialog),
  );
