/** Screen geometry: just enough to place marks and handles. */
/** @import { Box, Plane, Point, Segment } from "../types.js" */

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** @type {(from: number, to: number, share: number) => number} */
export const mix = (from, to, share) => from + (to - from) * share;

/** Smooth from 0 to 1, and constant outside. @param {number} share */
export function ease(share) {
  const t = clamp(share, 0, 1);
  return t * t * (3 - 2 * t);
}

/** A point of a wide victim that lies off the plane in view has no coordinates. @param {Point} point */
export const isDrawn = (point) => point.length > 0;

/** In a plane or in space. @type {(start: Point, direction: Point, t: number) => Point} */
export const along = (start, direction, t) =>
  /** @type {Point} */ (start.map((value, axis) => value + t * direction[axis]));

/** @type {(from: Point, to: Point, share: number) => Point} */
export const between = (from, to, share) =>
  /** @type {Point} */ (from.map((value, axis) => mix(value, to[axis], share)));

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @type {(point: Point, segment: Segment) => number} */
export function distanceToSegment(point, [from, to]) {
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const share = ((point[0] - from[0]) * dx + (point[1] - from[1]) * dy) / (dx * dx + dy * dy || 1);
  return distance(point, between(from, to, clamp(share, 0, 1)));
}

/** The point of a line nearest to a given one. @type {(plane: Plane, point: Point) => Point} */
export const foot = ([a, b, c], [x, y]) =>
  along([x, y], [a, b], -(a * x + b * y + c) / (a * a + b * b));

/**
 * The part of a line inside a box, if any.
 * @param {Plane} plane
 * @param {Box} box
 * @returns {Segment | undefined}
 */
export function clipLine(plane, box) {
  const start = foot(plane, [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2]);
  /** @type {Point} */
  const direction = [-plane[1], plane[0]];
  let [low, high] = [-Infinity, Infinity];
  for (const axis of [0, 1]) {
    const ends = [box[axis], box[axis + 2]].map((edge) => (edge - start[axis]) / direction[axis]);
    low = Math.max(low, Math.min(...ends));
    high = Math.min(high, Math.max(...ends));
  }
  return low < high ? [along(start, direction, low), along(start, direction, high)] : undefined;
}

/** The smallest box that holds `box` and, with a margin, `points`. @type {(box: Box, points: Point[]) => Box} */
export function widen(box, points) {
  const xs = points.map((point) => point[0]);
  const ys = points.map((point) => point[1]);
  const width = Math.max(box[2], ...xs) - Math.min(box[0], ...xs);
  const height = Math.max(box[3], ...ys) - Math.min(box[1], ...ys);
  const margin = 0.07 * Math.max(width, height);
  return [
    Math.min(box[0], Math.min(...xs) - margin),
    Math.min(box[1], Math.min(...ys) - margin),
    Math.max(box[2], Math.max(...xs) + margin),
    Math.max(box[3], Math.max(...ys) + margin),
  ];
}

/** Three times as wide and as high. @param {Box} window */
export const widened = (window) =>
  /** @type {Box} */ (window.map((edge, side) => 2 * edge - window[side ^ 2]));

/** @type {(centre: Point, arm: number) => Point[]} */
export const diamond = ([x, y], arm) => [
  [x - arm, y],
  [x, y - arm],
  [x + arm, y],
  [x, y + arm],
];

/** @param {Point[]} polygon */
export function measure(polygon) {
  let [area, x, y] = [0, 0, 0];
  for (const [index, from] of polygon.entries()) {
    const to = polygon[(index + 1) % polygon.length];
    const cross = from[0] * to[1] - to[0] * from[1];
    area += cross / 2;
    x += (from[0] + to[0]) * cross;
    y += (from[1] + to[1]) * cross;
  }
  return { area: Math.abs(area), centre: /** @type {Point} */ ([x / (6 * area), y / (6 * area)]) };
}
