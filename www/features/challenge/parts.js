/** The elements that the challenge's screens share. */

import { make } from "../../lib/dom.js";
import { messageOf } from "../../text/errors.js";

/** @param {string} className @param {(Node | string)[]} children */
export const box = (className, ...children) => make("div", { className }, ...children);

/** @param {string} text */
export const note = (text = "") => make("p", { className: "note" }, text);

/** @param {string} className @param {string} title @param {Node | string} corner @param {Node[]} children */
export const panel = (className, title, corner, ...children) =>
  make(
    "section",
    { className: `panel ${className}`, ariaLabel: title },
    make("header", {}, make("h3", {}, title), make("span", { className: "note" }, corner)),
    ...children,
  );

/** The first cell of each row is its name. @param {string[]} columns @param {(Node | string)[][]} rows */
export function table(columns, rows) {
  const head = columns.map((name) => (name ? make("th", { scope: "col" }, name) : make("td")));
  const body = rows.map(([name, ...cells]) =>
    make(
      "tr",
      {},
      make("th", { scope: "row" }, name),
      ...cells.map((cell) => make("td", {}, cell)),
    ),
  );
  return make("table", {}, make("thead", {}, make("tr", {}, ...head)), make("tbody", {}, ...body));
}

/** No `inputMode`: a phone's decimal keys have no minus. @param {string} ariaLabel */
export const numberField = (ariaLabel) =>
  make("input", { type: "text", ariaLabel, autocomplete: "off", spellcheck: false });

/** @param {string} text */
export const math = (text) => make("span", { className: "math" }, text);

/** A double click is meant as one. @param {MouseEvent} event */
export const isSecondClick = ({ detail }) => detail > 1;

/** Where a refusal appears, beside the controls that can earn one. */
export function refusals() {
  const element = make("p", { className: "refusal", role: "alert" });
  /** @param {() => void} act */
  const attempt = (act) => {
    element.textContent = "";
    try {
      act();
    } catch (error) {
      element.textContent = messageOf(error);
    }
  };
  return { element, attempt };
}

/** @param {string} id A level's, or `homework`. @param {number} [seed] */
export const addressOf = (id, seed) =>
  `?challenge=${id}${seed === undefined ? "" : `&seed=${seed}`}`;

/** A link that looks like a button. @param {string} text @param {string} href @param {string} [kind] */
export const way = (text, href, kind = "") => make("a", { href, className: `way ${kind}` }, text);
