/** A switch for each defence, and a dial for each that is on. */
/** @import { Defences } from "../../wasm/hardlabel.js" */
/** @import { Kind } from "./kinds.js" */

import { box, make, tint } from "../../lib/dom.js";
import { count, textOf } from "../../text/say.js";
import { KINDS, nameOf, toneOf } from "./kinds.js";
import { say } from "./text.js";

/** @typedef {(kind: Kind, value: number | boolean) => void} Turn */

/** @param {Kind} kind @param {Turn} turn */
function row(kind, turn) {
  const { stops, usual } = KINDS[kind];
  let last = usual;
  const toggle = make("input", { type: "checkbox" });
  const meaning = stops.length ? textOf({ key: `defend.${kind}-dial` }) : "";
  const ariaLabel = say("defend.dial-of", { name: nameOf(kind), meaning });
  const slider = make("input", { type: "range", max: `${stops.length - 1}`, ariaLabel });
  const [reading, dial] = [make("b"), box("dial", slider)];
  toggle.onchange = () => turn(kind, toggle.checked && last);
  slider.oninput = () => turn(kind, stops[slider.valueAsNumber]);
  dial.append(make("span", { className: "note", ariaHidden: "true" }, meaning, " ", reading));
  const element = box("defence", make("label", {}, toggle, nameOf(kind)), dial);

  /** @param {Defences} defences @param {Kind} [chosen] */
  const show = (defences, chosen) => {
    const value = defences[kind];
    last = value || last;
    toggle.checked = Boolean(value);
    element.classList.toggle("chosen", kind === chosen);
    dial.hidden = typeof value !== "number";
    if (typeof value !== "number") return;
    // A link may hold a value between two stops, or beyond them.
    slider.valueAsNumber = Math.min(stops.filter((stop) => stop < value).length, stops.length - 1);
    slider.ariaValueText = reading.textContent = count(value);
  };
  return { element: tint(element, toneOf(kind)), show };
}

/** @param {Kind[]} kinds @param {Turn} turn */
export function dials(kinds, turn) {
  const rows = kinds.map((kind) => row(kind, turn));
  const legend = make("legend", {}, say("defend.your-defences"));
  return {
    element: make("fieldset", {}, legend, ...rows.map(({ element }) => element)),
    /** @param {Defences} defences @param {Kind} [chosen] The one that was last touched. */
    show(defences, chosen) {
      for (const each of rows) each.show(defences, chosen);
    },
  };
}
