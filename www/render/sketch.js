/** Marks for what a visitor draws by hand, and for uncovering a victim. */
/** @import { Surface } from "./surface.js" */
/** @import { Point } from "../types.js" */
/** @import { Mark, MarkOf } from "../story/scene.js" */

import { ease } from "../lib/geometry.js";
import { drawGrid } from "./grid.js";
import { labelTone } from "./palette.js";

/** @param {Surface} surface @param {MarkOf<"sketch">} mark */
export function drawSketch(surface, { sketch: { outlines, outside } }) {
  const { context, width, height } = surface;
  if (outlines.length) surface.rounded([0, 0, width, height], 0).fill(labelTone(outside), 0.14);
  for (const { corners, label } of outlines) {
    context.save();
    // As the grade reads an outline that crosses itself.
    surface.traceWorld([corners]).context.clip("evenodd");
    surface.fill("panel").fill(labelTone(label), 0.14);
    drawGrid(surface);
    context.restore();
  }
}

/** @param {Surface} surface @param {MarkOf<"reveal">} mark @param {(mark: Mark) => unknown} draw */
export function drawReveal(surface, { share, marks }, draw) {
  const { context, width, height } = surface;
  context.save();
  surface.circle([width / 2, height / 2], 0.72 * Math.max(width, height) * ease(share));
  surface.fill("panel").context.clip();
  drawGrid(surface);
  const labels = marks.map(draw);
  context.restore();
  return share < 1 ? [] : labels;
}

/** @param {Surface} surface @param {MarkOf<"name">} mark */
export function drawName(surface, { at, text, tone }) {
  const [x, y] = surface.toPixel(at);
  /** @type {(dx: number, dy: number) => Point[]} */
  const around = (dx, dy) =>
    [14, 26].flatMap((gap) =>
      [1, -1].flatMap((side) =>
        [-1, 1].map(
          (up) => /** @type {Point} */ ([x + side * (dx + gap), y + up * (dy + gap - 8)]),
        ),
      ),
    );
  return () => surface.label(text, around, { tone, size: 14, bold: true, halo: true });
}

/** @param {Surface} surface @param {MarkOf<"prompt">} mark */
export function drawPrompt(surface, { text }) {
  const [x, y] = [surface.width / 2, surface.height / 2];
  surface.circle([x, y - 20], 44).fill("accent", 0.12);
  surface.text("?", [x, y - 17], { tone: "accent", size: 52, bold: true });
  surface.text(text, [x, y + 46], { tone: "muted", size: 16 });
}

/** @param {Surface} surface @param {MarkOf<"vacancy">} mark */
export function drawVacancy(surface, { text }) {
  const type = { tone: "muted", size: surface.cramped ? 12 : 15, halo: true };
  surface.text(text, [surface.width / 2, surface.height / 2 - 14], type);
}
