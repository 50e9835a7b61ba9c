/** What the blocks are made of. An element's `data-of` names the object that it stands for. */
/** @import { Worksheet } from "../../types.js" */

import { box, make, math, tint } from "../../lib/dom.js";
import { neuronTone } from "../../render/palette.js";
import { figure, pieceName } from "../../story/paper/notation.js";
import { neuronName, subscript } from "../../text/format.js";
import { table, tableRow } from "../../widgets/table.js";
import { say } from "./text.js";

/** @typedef {Node | string} Content */

/** @template {HTMLElement | SVGElement} Type @param {Type} element @param {string} [object] Like "piece:0". */
export function bound(element, object) {
  if (object) element.dataset.of = object;
  return element;
}

/** A formula on a line of its own. @type {(...content: Content[]) => HTMLElement} */
export const line = (...content) => make("p", { className: "line" }, math(...content));

/** Things side by side, where there is room. @type {(...content: Content[]) => HTMLElement} */
export const abreast = (...content) => box("abreast", ...content);

/** @param {number} id */
export const pieceTag = (id) => bound(make("b", {}, pieceName(id)), `piece:${id}`);

/** Like −Γ with its piece's name. @type {(piece: number, factor: number) => HTMLElement} */
export function gammaOf(piece, factor) {
  const times = figure(factor).replace(/^(−?)1$/, "$1");
  return bound(make("span", {}, `${times}Γ`, make("sub", {}, pieceName(piece))), `piece:${piece}`);
}

/** @type {(number: number, text: string) => HTMLElement} */
export const neuronTag = (number, text) =>
  bound(tint(make("span", { className: "tinted" }, text), neuronTone(number)), `neuron:${number}`);

/** Like b₂. The output is numbered after the neurons. @type {(letter: string, number: number, sheet: Worksheet) => Content} */
export function symbol(letter, number, { needed }) {
  const text = letter + subscript(number);
  return number < needed.length ? neuronTag(number, text) : text;
}

/** @type {(number: number, sheet: Worksheet) => Content} */
export const unitName = (number, { needed }) =>
  number < needed.length ? neuronTag(number, neuronName(number)) : say("page.output");

/** @param {boolean[][]} pattern */
export const digitsOf = (pattern) => pattern.map((states) => states.map(Number).join(""));

/** The neurons that are on, counted from `first`. @type {(states: boolean[], first?: number) => string[]} */
export const numbersOn = (states, first = 1) =>
  states.flatMap((on, index) => (on ? [String(first + index)] : []));

/** A dot for each neuron, filled if it is on. From layer `free` on, any state will do. @param {boolean[][]} pattern */
export function dots(pattern, free = pattern.length) {
  let number = 0;
  const layers = pattern.map((states, layer) => {
    /** @param {boolean} on */
    const dot = (on) => {
      const className = layer >= free ? "any" : on ? "on" : "off";
      return tint(make("i", { className }), neuronTone(++number));
    };
    return make("span", {}, ...states.map(dot));
  });
  const neurons = numbersOn(pattern.slice(0, free).flat());
  const later = free < pattern.length ? "free" : "fixed";
  const ariaLabel = say(`worksheet.dots-${neurons.length ? "on" : "none"}-${later}`, { neurons });
  const element = make("span", { className: "dots", role: "img", ariaLabel }, ...layers);
  const written = digitsOf(pattern).map((own, layer) =>
    layer < free ? own : own.replace(/./g, "*"),
  );
  element.dataset.text = written.join(" ");
  return element;
}

/** The keyboard can point at a row that stands for an object. @type {(object: string | undefined, head: Content, ...cells: Content[]) => HTMLElement} */
export function row(object, head, ...cells) {
  const element = tableRow(head, ...cells);
  if (object) element.tabIndex = 0;
  return bound(element, object);
}

/** A table that scrolls sideways if it must. @type {(name: string, heads: Content[], rows: HTMLElement[], feet?: HTMLElement[]) => HTMLElement} */
export function scrollingTable(name, heads, rows, feet) {
  const element = table(heads, rows, { ariaLabel: name });
  if (feet) element.append(make("tfoot", {}, ...feet));
  const className = feet ? "sideways system" : "sideways";
  return make(
    "div",
    { className, tabIndex: rows.some((each) => each.dataset.of) ? -1 : 0 },
    element,
  );
}
