/** What the sheet and its dialogs are made of. */
/** @import { Store } from "../../state/store.js" */

import { button, byId, make } from "../../lib/dom.js";
import { openDialog } from "../../widgets/dialogs.js";

/**
 * Radio buttons, drawn as one switch.
 * @template {string} Value
 * @param {string} name
 * @param {Partial<Record<Value, string>>} options The label of each value.
 * @param {NoInfer<Value>} first
 * @param {() => void} onchange
 */
export function choice(name, options, first, onchange) {
  const labels = Object.entries(options).map(([value, label]) => {
    const input = make("input", { type: "radio", name, value, checked: value === first, onchange });
    return make("label", {}, input, String(label));
  });
  const element = make("fieldset", { className: "switcher", ariaLabel: name }, ...labels);
  return {
    element,
    get value() {
      return /** @type {Value} */ (element.querySelector(":checked")?.getAttribute("value"));
    },
  };
}

/** @param {(Node | string)[]} parts */
export const row = (...parts) => make("div", { className: "row" }, ...parts);

/** A modal dialog, which is removed when it closes. @param {Store} store @param {string} title @param {string} kind @param {Node[]} parts */
export function showDialog(store, title, kind, parts) {
  const close = button("Close", () => dialog.close());
  const header = make("header", {}, make("h2", {}, title), close);
  const className = `sharing ${kind}`;
  const dialog = make("dialog", { className, ariaLabel: title }, header, ...parts);
  dialog.addEventListener("close", () => dialog.remove());
  // The sheet that opened it has gone, so this is where the focus returns.
  byId("share").focus({ preventScroll: true });
  byId("demo").append(dialog);
  openDialog(store, dialog);
  return dialog;
}
