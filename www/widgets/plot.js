/** What plots share. They stand in an element of the class `plot`. */

import { svg, svgText } from "../lib/svg.js";
import "./plot.css";

/** @type {(words: string, x: number, y: number, anchor?: string, kind?: string) => SVGElement} */
export const text = (words, x, y, anchor = "middle", kind = "") =>
  svgText(words, [x, y], kind, anchor);

/**
 * They need 44 pixels below the box.
 * @param {number[]} box
 * @param {{ across: string, up: string, columns: [string, number][], rows: [string, number][] }} labels
 */
export const axes = ([left, top, right, bottom], { across, up, columns, rows }) => [
  svg("path", { class: "axis", d: `M${left} ${top}V${bottom}H${right}` }),
  ...rows.flatMap(([words, y]) => [
    svg("path", { class: "rule", d: `M${left} ${y}H${right}` }),
    text(words, left - 6, y + 4, "end"),
  ]),
  ...columns.map(([words, x]) => text(words, x, bottom + 18)),
  text(across, (left + right) / 2, bottom + 38, "middle", "title"),
  svg(
    "g",
    { transform: `translate(12 ${(top + bottom) / 2}) rotate(-90)` },
    text(up, 0, 0, "middle", "title"),
  ),
];
