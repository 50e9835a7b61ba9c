/** @typedef {Node | string} Content */

import { make, tint } from "../lib/dom.js";

/** Cells that are no cells yet become some. @param {Content} name @param {Content[]} cells */
export const tableRow = (name, ...cells) =>
  make(
    "tr",
    {},
    name instanceof HTMLTableCellElement ? name : make("th", { scope: "row" }, name),
    ...cells.map((cell) => (cell instanceof HTMLTableCellElement ? cell : make("td", {}, cell))),
  );

/** A row's name in a colour of the theme. @param {string} name @param {string} tone */
export const tintedName = (name, tone) => tint(make("th", { scope: "row" }, name), tone);

/**
 * @param {Content[]} columns Their names. One that has none is no heading.
 * @param {(HTMLElement | Content[])[]} rows Each is a row, or its name and its cells.
 * @param {Partial<HTMLTableElement>} [properties]
 */
export function table(columns, rows, properties) {
  const head = columns.map((name) => (name ? make("th", { scope: "col" }, name) : make("td")));
  const body = rows.map((row) => (Array.isArray(row) ? tableRow(row[0], ...row.slice(1)) : row));
  return make(
    "table",
    properties,
    make("thead", {}, make("tr", {}, ...head)),
    make("tbody", {}, ...body),
  );
}
