/** Marks for what the attacker asks and measures. */
/** @import { MarkOf } from "../story/scene.js" */
/** @import { Point, Segment } from "../types.js" */
/** @import { Surface } from "./surface.js" */

import { along, between, clipLine, diamond, distance, widened } from "../lib/geometry.js";
import { ARROWS } from "./gestures.js";
import { labelTone } from "./palette.js";

/**
 * Labels differ by shape as well as colour: even ones are hollow, and each pair has its own outline.
 * @param {Surface} surface @param {Point} at @param {number} label @param {number} radius @param {number} [opacity]
 */
export function drawAnswer(surface, at, label, radius, opacity = 1) {
  const pair = Math.floor(label / 2) % 5;
  // Six corners would pass for a circle, so the last pair is a triangle on its tip.
  const [corners, start] = [[0, 3, 4, 5, 3][pair], pair === 4 ? 0 : 1];
  if (corners) {
    const turns = Array.from(
      { length: corners + 1 },
      (_, index) => ((2 * index + start) * Math.PI) / corners,
    );
    surface.trace([
      turns.map((turn) => along(at, [Math.sin(turn), Math.cos(turn)], radius * 1.25)),
    ]);
  } else surface.circle(at, radius);
  const tone = labelTone(label);
  surface.fill(label % 2 ? tone : "panel", opacity).stroke({ tone, width: radius / 3, opacity });
}

/** @param {Surface} surface @param {MarkOf<"query">} mark */
export function drawQuery(surface, { at, label, strong, own, radius }) {
  const pixel = surface.toPixel(at);
  if (own) surface.circle(pixel, 8).fill("panel", 0.8).stroke({ tone: "ink", width: 1.2 });
  if (radius && strong) surface.reserve([pixel[0] - 5, pixel[1] - 5, pixel[0] + 5, pixel[1] + 5]);
  if (surface.shows(pixel, 6))
    drawAnswer(
      surface,
      pixel,
      label,
      (radius ?? (strong ? 4.2 : 2.6)) * surface.markSize,
      strong ? 1 : 0.75,
    );
}

/** @param {Surface} surface @param {MarkOf<"found">} mark @param {string} [tone] */
export function drawFound(surface, { at }, tone = "ink") {
  surface.trace([diamond(surface.toPixel(at), 4.5 * surface.markSize)]).fill(tone);
}

/** @param {Surface} surface @param {MarkOf<"ring">} mark */
export function drawRing(surface, { at, radius = 9, fill, pen }) {
  surface.circle(surface.toPixel(at), radius);
  if (fill) surface.fill(...fill);
  if (pen || !fill) surface.stroke(pen ?? { tone: "accent", width: 1.5 });
}

/** @param {Surface} surface @param {MarkOf<"pointer">} mark */
export function drawPointer(surface, { at }) {
  const centre = surface.toPixel(at);
  const arms = Object.values(ARROWS).map((arm = [0, 0]) => [
    along(centre, arm, 4),
    along(centre, arm, 11),
  ]);
  surface.trace(arms).stroke({ tone: "panel", width: 4 }).stroke({ tone: "ink", width: 1.6 });
}

/**
 * Places to either side of a segment, clear of it however it slants.
 * @param {Segment} segment In pixels.
 * @param {number[]} shares Where along it to try, in order.
 * @returns {(halfWidth: number, halfHeight: number) => Point[]}
 */
export function beside([from, to], shares) {
  const length = distance(from, to) || 1;
  /** @type {Point} */
  const normal = [(to[1] - from[1]) / length, (from[0] - to[0]) / length];
  return (halfWidth, halfHeight) => {
    const gap = Math.abs(normal[0]) * halfWidth + Math.abs(normal[1]) * halfHeight + 3;
    return shares.flatMap((share) =>
      [gap, -gap].map((side) => along(between(from, to, share), normal, side)),
    );
  };
}

/** Labels go near the ends of a long line, where other lines are far apart. */
export const NEAR_ENDS = [0.08, 0.16, 0.92, 0.84, 0.25, 0.75, 0.35, 0.65, 0.5];

/** The same along several segments, in their order. @param {Segment[]} segments @param {number[]} [shares] @returns {ReturnType<typeof beside>} */
export const besideAny =
  (segments, shares = NEAR_ENDS) =>
  (dx, dy) =>
    segments.flatMap((segment) => beside(segment, shares)(dx, dy));

/** Keeps labels off a line. @param {Surface} surface @param {Segment} segment In pixels. */
export function reserveSegment(surface, [from, to]) {
  const parts = Math.min(80, Math.ceil(distance(from, to) / 10));
  for (let part = 0; part <= parts; part++) {
    const [x, y] = between(from, to, part / Math.max(1, parts));
    surface.reserve([x - 1, y - 1, x + 1, y + 1]);
  }
}

/** @param {Surface} surface @param {MarkOf<"segment">} mark */
export function drawSegment(surface, { from, to, strong, text }) {
  surface
    .traceWorld([[from, to]])
    .stroke(strong ? { tone: "accent", width: 2 } : { tone: "ink", opacity: 0.12 });
  if (!text) return undefined;
  const places = beside([surface.toPixel(from), surface.toPixel(to)], [0.5]);
  return () => surface.label(text, places, { tone: "accent", size: 13, halo: true });
}

/** @param {Surface} surface @param {MarkOf<"line">} mark */
export function drawLine(surface, { plane, tone, text, short = text, near, faint, strong }) {
  const ends = clipLine(plane, surface.window);
  if (!ends) return undefined;
  if (near && distance(ends[1], near) < distance(ends[0], near)) ends.reverse();
  const segment = /** @type {Segment} */ (ends.map((end) => surface.toPixel(end)));
  const width = strong ? 4 : faint ? 1.2 : 1.8;
  surface.trace([segment]).stroke({ tone, width, opacity: faint ? 0.45 : 1 });
  if (!text) return undefined;
  reserveSegment(surface, segment);
  const label = (surface.cramped && short) || text;
  return () => surface.label(label, beside(segment, NEAR_ENDS), { tone, halo: true });
}

/** @param {Surface} surface @param {MarkOf<"wedge">} mark */
export function drawWedge(surface, { apex, ends, text }) {
  const centre = surface.toPixel(apex);
  const reach = 4 * (surface.width + surface.height);
  /** @type {(side: number) => Point[]} */
  const rim = (side) =>
    ends.map((end) =>
      between(centre, surface.toPixel(end), (side * reach) / (distance(apex, end) * surface.scale)),
    );
  surface.trace([1, -1].map((side) => [centre, ...rim(side), centre]));
  surface.fill("accent", 0.22).stroke({ tone: "accent", width: 1.2, opacity: 0.7 });
  const places = beside([centre, rim(1)[0]], [60 / reach, -60 / reach, 110 / reach]);
  return () => surface.label(text, places, { tone: "accent", halo: true });
}

/** @param {Surface} surface @param {MarkOf<"fan">} mark */
export function drawFan(surface, { planes, tone }) {
  // Cut far out, where no corner of the window spoils a blade.
  const wide = widened(widened(surface.window));
  const lines = planes.map((plane) => clipLine(plane, wide)).filter((ends) => ends !== undefined);
  const blades = lines.slice(1).map((ends, index) => [...lines[index], ...[...ends].reverse()]);
  surface.traceWorld(blades).fill(tone, 0.06);
  const ribs = lines.filter((_, index) => index % 3 === 0 || index === lines.length - 1);
  surface.traceWorld(ribs).stroke(blades.length ? { tone, opacity: 0.25 } : { tone, width: 2.2 });
}
