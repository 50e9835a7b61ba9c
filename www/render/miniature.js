/** A network's regions as SVG paths in a square of 100. */
/** @import { Box, Network, Point } from "../types.js" */

import { regions } from "../wasm/hardlabel.js";

/** @param {Point[]} points @param {Box} window */
export function inSquare(points, [left, bottom, right, top]) {
  const shares = points.map(([x, y]) => [(x - left) / (right - left), (top - y) / (top - bottom)]);
  return `M${shares.map((pair) => pair.map((share) => Math.round(100 * share))).join(" ")}`;
}

/** One path for each label, and the boundary. @param {Network} network @param {Box} window */
export function miniature(network, window) {
  const { cells, boundary } = regions(network, window);
  /** @type {string[]} */
  const areas = [];
  for (const { label, polygon } of cells)
    areas[label] = (areas[label] ?? "") + inSquare(polygon, window);
  // The first label is the background.
  return {
    areas: areas.slice(1),
    boundary: boundary.map((ends) => inSquare(ends, window)).join(""),
  };
}
