/** @import { Store } from "../../state/store.js" */

import { byId, make } from "../../lib/dom.js";
import { openDialog } from "../../widgets/dialogs.js";

/** Shows a modal dialog in place of the last one. Closing it removes it. @param {Store} store @param {string} title @param {HTMLElement[]} parts */
export function showDialog(store, title, parts) {
  const heading = make("h2", {}, title);
  const dialog = make("dialog", { className: "files", ariaLabel: title }, heading, ...parts);
  dialog.addEventListener("close", () => dialog.remove());
  byId("demo").append(dialog);
  openDialog(store, dialog);
  return dialog;
}
