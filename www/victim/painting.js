/** What the visitor paints: a grid of labels, in which unpainted means no. */
/** @import { Painting, Version } from "../state/state.js" */
/** @import { Box, Network, Point, Segment } from "../types.js" */

import { distanceToSegment } from "../lib/geometry.js";
import { memoized } from "../lib/values.js";
import { Model } from "../wasm/hardlabel.js";
import { shownNetwork } from "./units.js";

/** The cells along a side, and the part of the plane that they cover. The trainer has the same. */
export const [SIDE, HALF] = [96, 3.5];

/** @type {Box} */
export const PAINT_FRAME = [-HALF, -HALF, HALF, HALF];

/** @type {Painting} */
export const BLANK = new Uint8Array(SIDE * SIDE);

/** The victim of a blank painting, which says no everywhere. @type {Network} */
export const NOTHING = { layers: [{ weight: [[0, 0]], bias: [-1] }] };

export const BRUSH_RADIUS = 0.45;

/** @type {(cell: number) => Point} */
const centreOf = (cell) => [
  HALF * ((2 * (cell % SIDE) + 1) / SIDE - 1),
  HALF * (1 - (2 * Math.floor(cell / SIDE) + 1) / SIDE),
];

/** The same painting comes back if nothing changes. @type {(painting: Painting, path: Segment, label: number) => Painting} */
export function stroke(painting, path, label) {
  const painted = painting.map((old, cell) =>
    old !== label && distanceToSegment(centreOf(cell), path) <= BRUSH_RADIUS ? label : old,
  );
  return painted.some((now, cell) => now !== painting[cell]) ? painted : painting;
}

/** Whether nothing is painted. @param {Painting} painting */
export const isPlain = (painting) => painting.every((label) => label === 0);

const labelsOf = memoized((/** @type {Network} */ network) => {
  const model = Model.fromLayers(network);
  const labels = BLANK.map((_, cell) => model.label(Float64Array.from(centreOf(cell))));
  model.free();
  return labels;
});

/** What the brush adds to. A version that has no painting is painted with its victim's labels. @param {Version} version */
export const paintingOf = ({ network, axes, painting }) =>
  painting ?? labelsOf(shownNetwork(network, axes));
