/** The worker that cuts a picture too heavy for the page's thread, and makes it quick to paint. */
/** @import { Box, Network, Point, Regions, Segment } from "../types.js" */

import { measure } from "../lib/geometry.js";
import { disagreement, regions } from "../wasm/hardlabel.js";
import { post, serve } from "./serve.js";

/** Corners nearer than this share of the window are the same corner. */
const SAME = 1e-6;
/** Of each label. The page needs cells only to place the label's name. */
const KEPT_CELLS = 100;

/**
 * The outlines of the union of counter-clockwise polygons: an edge that two share cancels.
 * @param {Point[][]} polygons
 * @param {Box} window
 */
function outlines(polygons, [left, bottom, right, top]) {
  /** @param {Point} point */
  const keyOf = ([x, y]) =>
    Math.round((x - left) / (right - left) / SAME) * (2 / SAME) +
    Math.round((y - bottom) / (top - bottom) / SAME);
  /** @type {Map<number, { at: Point, next: number[] }>} */
  const corners = new Map();
  /** @param {Point} at */
  const cornerOf = (at) => {
    const corner = corners.get(keyOf(at)) ?? { at, next: [] };
    corners.set(keyOf(at), corner);
    return corner;
  };
  for (const polygon of polygons) {
    for (const [index, from] of polygon.entries()) {
      const to = polygon[(index + 1) % polygon.length];
      const { next } = cornerOf(to);
      const opposite = next.indexOf(keyOf(from));
      if (opposite >= 0) next.splice(opposite, 1);
      else cornerOf(from).next.push(keyOf(to));
    }
  }
  const loops = [];
  // As many edges leave a corner as reach it, so every path ends where it began.
  for (const start of corners.values()) {
    const loop = [];
    for (let corner = start; corner.next.length; ) {
      loop.push(corner.at);
      corner = corners.get(corner.next.pop() ?? 0) ?? start;
    }
    if (loop.length > 2) loops.push(loop);
  }
  return loops;
}

/** The parts of one straight line, as one. @param {Segment[]} segments @returns {Segment[]} */
function joined(segments) {
  const ends = segments.flat();
  /** @param {Point} from */
  const farthest = ([x, y]) =>
    ends.reduce((a, b) =>
      Math.hypot(b[0] - x, b[1] - y) > Math.hypot(a[0] - x, a[1] - y) ? b : a,
    );
  return ends.length ? [[farthest(ends[0]), farthest(farthest(ends[0]))]] : [];
}

/** @param {Network} network @param {Box} window @param {Box} view */
function cut(network, window, [left, bottom, right, top]) {
  /** @type {Regions} */
  const { cells, boundary, neurons } = regions(network, window);
  const areas = [...new Set(cells.map(({ label }) => label))].map((label) => {
    const own = cells.filter((cell) => cell.label === label).map(({ polygon }) => polygon);
    return { label, outlines: outlines(own, window) };
  });
  for (const neuron of neurons) if (neuron.layer === 0) neuron.segments = joined(neuron.segments);
  /** @param {Point} point */
  const isInView = ([x, y]) => left <= x && x <= right && bottom <= y && y <= top;
  const largest = areas.flatMap(({ label }) =>
    cells
      .filter((cell) => cell.label === label)
      .map((cell) => ({ cell, size: cell.polygon.some(isInView) ? measure(cell.polygon).area : 0 }))
      .sort((a, b) => b.size - a.size)
      .slice(0, KEPT_CELLS),
  );
  return { cells: largest.map(({ cell }) => cell), boundary, neurons, areas };
}

/** Answers with the first window that is not too dense. @param {{ networks: Network[], windows: Box[] }} task */
function work({ networks: [network, other], windows }) {
  for (const window of windows) {
    try {
      const shapes = other
        ? outlines(disagreement(network, other, window), window)
        : cut(network, window, windows[windows.length - 1]);
      return post({ window, shapes });
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) throw error;
    }
  }
  post({ window: windows.at(-1) });
}

serve(work);
