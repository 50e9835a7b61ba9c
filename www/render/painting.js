/** Marks of Draw's Paint tab. */
/** @import { MarkOf } from "../story/scene.js" */
/** @import { Surface } from "./surface.js" */

import { BRUSH_RADIUS, HALF, SIDE } from "../victim/painting.js";
import { labelTone } from "./palette.js";

/** @param {Surface} surface @param {MarkOf<"painting">} mark */
export function drawPainting(surface, { painting }) {
  const { context } = surface;
  const [[left, top], size] = [surface.toPixel([-HALF, HALF]), 2 * HALF * surface.scale];
  const cell = size / SIDE;
  for (const label of new Set(painting)) {
    if (!label) continue;
    context.beginPath();
    for (let end = 0; end < painting.length; end++) {
      const start = end;
      if (painting[start] !== label) continue;
      while ((end + 1) % SIDE && painting[end + 1] === label) end++;
      const [x, y] = [left + (start % SIDE) * cell, top + Math.floor(start / SIDE) * cell];
      context.rect(x, y, (end - start + 1) * cell, cell);
    }
    surface.fill(labelTone(label), 0.5);
  }
  surface.rounded([left, top, left + size, top + size], 0).stroke({ tone: "muted", opacity: 0.4 });
}

/** @param {Surface} surface @param {MarkOf<"brush">} mark */
export function drawBrush(surface, { at, label }) {
  const pen = label ? { tone: labelTone(label) } : { tone: "ink", dash: [3, 4] };
  surface.circle(surface.toPixel(at), BRUSH_RADIUS * surface.scale).stroke({ width: 2, ...pen });
}
