/** Numbers as the chapters show them. */

import { note } from "../../lib/dom.js";
import { decimal } from "../../text/format.js";
import { table } from "../../widgets/table.js";
import { say } from "./text.js";

/** Like "1.2 x₁ − 0.2 x₂ + 0.5". @param {number[]} values @param {string[]} names What each multiplies, if anything. */
export const sumOf = (values, names) =>
  values
    .map((value, index) => {
      const number = decimal(index ? Math.abs(value) : value, 1);
      return [index ? (value < 0 ? "−" : "+") : "", number, names[index]]
        .filter(Boolean)
        .join("\u00a0");
    })
    .join(" ");

/** The victim's numbers beside the copy's. @param {[name: string, secret: number[], found?: number[]][]} rows Both stay hidden until one is found. */
export function ledger(rows) {
  /** @param {number[]} values */
  const written = (values) => values.map((value) => decimal(value)).join(", ");
  const cells = rows.map(([name, secret, found]) =>
    found ? [name, written(secret), written(found)] : [name, "?", "?"],
  );
  const numbers = table(["", say("page.victim"), say("path.copy")], cells);
  numbers.dataset.thing = "weight,copy";
  return rows.some(([, , found]) => found)
    ? [numbers, note(say("path.only-ratios-count"))]
    : [numbers];
}
