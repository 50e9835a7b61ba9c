/** The pan and zoom that all panels share. Each change gives a new camera. */
/** @import { Camera } from "../state/state.js" */
/** @import { Box, Point } from "../types.js" */

import { clamp } from "../lib/geometry.js";

const [NEAREST, FARTHEST] = [1e-6, 1e9];

/** @type {(window: Box) => Camera} */
export const framing = ([left, bottom, right, top]) => [
  (left + right) / 2,
  (bottom + top) / 2,
  Math.max(right - left, top - bottom) / 2,
];

/** @type {(camera: Camera, dx: number, dy: number) => Camera} */
export const panned = ([x, y, radius], dx, dy) => [x + dx, y + dy, radius];

/** A factor above 1 moves in, and the `fixed` point stays put. @type {(camera: Camera, factor: number, fixed?: Point) => Camera} */
export function zoomed([x, y, before], factor, fixed) {
  const [u, v] = fixed ?? [x, y];
  const radius = clamp(before / factor, NEAREST, FARTHEST);
  const share = 1 - radius / before;
  return panned([x, y, radius], (u - x) * share, (v - y) * share);
}
