/** A plane of inputs as a sheet, which folds along the known neurons until a later one's line is straight. */
/** @import { MarkOf } from "../../story/scene.js" */
/** @import { Point } from "../../types.js" */
/** @import { Surface } from "../surface.js" */

import { between, distance } from "../../lib/geometry.js";
import { neuronName } from "../../text/format.js";
import { neuronTone } from "../palette.js";
import { beside } from "../queries.js";
import { cover, isSmall, middle } from "./layout.js";

/** @param {Surface} surface @param {MarkOf<"fold">} mark */
export function drawFold(surface, mark) {
  const { fold, share, number, numbers } = mark;
  const box = cover(surface, mark);
  /** @param {[Point, Point][][]} paths */
  const moved = (paths) => paths.map((path) => path.map(([from, to]) => between(from, to, share)));
  const [xs, ys] = [0, 1].map((axis) =>
    moved(fold.grid).flatMap((path) => path.map((at) => at[axis])),
  );
  const [left, bottom, right, top] = [
    Math.min(...xs),
    Math.min(...ys),
    Math.max(...xs),
    Math.max(...ys),
  ];
  const scale = Math.min((box[2] - box[0]) / (right - left), (box[3] - box[1]) / (top - bottom));
  const [[x, y], [u, v]] = [middle(box), middle([left, bottom, right, top])];
  /** @param {[Point, Point][][]} paths @returns {Point[][]} */
  const placed = (paths) =>
    moved(paths).map((path) =>
      path.map((at) => [x + (at[0] - u) * scale, y - (at[1] - v) * scale]),
    );

  surface.trace(placed(fold.grid)).stroke({ tone: "ink", opacity: 0.16 });
  for (const [index, crease] of fold.creases.entries()) {
    const pen = { tone: neuronTone(numbers[index] ?? 0), width: 1.3, dash: [5, 5] };
    surface.trace(placed(crease)).stroke({ ...pen, opacity: fold.creases.length > 8 ? 0.5 : 0.9 });
  }
  const [line, tone] = [placed(fold.line), neuronTone(number)];
  surface.trace(line).stroke({ tone: "panel", width: 7, opacity: 0.8 }).stroke({ tone, width: 3 });
  if (isSmall(surface)) return;
  // Each dot keeps to its bend, so the eye can follow them onto one line.
  for (const end of line.flatMap((path) => [path[0], path[path.length - 1]])) {
    surface.circle(end, 3.5).fill(tone);
  }
  const parts = line.map(
    (path) => /** @type {[Point, Point]} */ ([path[0], path[path.length - 1]]),
  );
  const [longest] = parts.sort((a, b) => distance(...b) - distance(...a));
  const [place] = beside(longest, [0.5])(34, 9);
  surface.text(neuronName(number), place, { tone, bold: true, halo: true });
}
