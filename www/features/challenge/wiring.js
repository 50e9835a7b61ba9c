/** A small network as wires, each with its weight or a question mark. */
/** @import { Network, Point } from "../../types.js" */

import { box, tint } from "../../lib/dom.js";
import { between } from "../../lib/geometry.js";
import { svg, svgText } from "../../lib/svg.js";
import { neuronTone } from "../../render/palette.js";
import { decimal } from "../../text/format.js";
import { say } from "./text.js";

const [WIDTH, HEIGHT, RADIUS] = [340, 190, 17];

/** @param {number} neurons In the one hidden layer, if it has one. @param {Network} [network] */
export function wiring(neurons, network) {
  const names = [["x₁", "x₂"], ["h₁", "h₂"].slice(0, neurons), ["f"]].filter(
    ({ length }) => length,
  );
  /** @type {(column: number, row: number) => Point} */
  const at = (column, row) => [
    20 + (column * (WIDTH - 115)) / (names.length - 1),
    names[column].length > 1 ? 42 + row * (HEIGHT - 84) : HEIGHT / 2,
  ];
  // The fields and tables beside it say the same.
  const picture = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-hidden": "true" });
  /** @type {(text: string, at: Point, kind: string) => void} */
  const write = (text, at, kind) => picture.append(svgText(text, at, kind));
  /** @param {number} [value] */
  const number = (value) => (value === undefined ? "?" : decimal(value));
  const nodes = names.flatMap((all, column) => all.map((name, row) => ({ name, column, row })));

  for (const { column, row } of nodes.filter(({ column }) => column)) {
    const [layer, [x, y]] = [network?.layers[column - 1], at(column, row)];
    for (const from of names[column - 1].keys()) {
      const start = at(column - 1, from);
      picture.prepend(svg("path", { d: `M${start} ${x},${y}` }));
      const crosses = names[column].length > 1 && from !== row;
      write(
        number(layer?.weight[row][from]),
        between(start, [x, y], crosses ? 0.7 : 0.5),
        "weight",
      );
    }
    const isLast = column === names.length - 1;
    const place = /** @type {Point} */ (isLast ? [x + 34, y + 32] : [x, y + (row ? 30 : -30)]);
    write(say("challenge.bias-on-wire", { bias: number(layer?.bias[row]) }), place, "weight");
    if (isLast) write(say("challenge.positive-is-yes"), [x + 56, y], "");
  }
  for (const { name, column, row } of nodes) {
    const [x, y] = at(column, row);
    const node = svg("circle", { cx: x, cy: y, r: RADIUS });
    picture.append(name.startsWith("h") ? tint(node, neuronTone(row + 1)) : node);
    write(name, [x, y], "");
  }
  return box("wiring", picture);
}
