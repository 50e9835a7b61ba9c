/** What the sheet and its dialogs are made of. */
/** @import { Store } from "../../state/store.js" */

import { box, byId, make } from "../../lib/dom.js";
import { dialogHeader, showDialog } from "../../widgets/dialogs.js";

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
export const row = (...parts) => box("row", ...parts);

/** @param {Store} store @param {string} title @param {string} kind @param {Node[]} parts */
export function showSharing(store, title, kind, parts) {
  // The sheet that opened it has gone, so this is where the focus returns.
  byId("share").focus({ preventScroll: true });
  const className = `sharing ${kind}`;
  return showDialog(store, title, className, [dialogHeader(store, title), ...parts]);
}

/** Lines that a screen reader hears as they change. */
export const statusLine = () => make("p", { className: "status", role: "status" });
export const warningLine = (text = "") => make("p", { className: "warning", role: "alert" }, text);
