/** One neuron as a panel shows it: finding it under a pointer, and lighting it up. */
/** @import { MarkOf } from "../story/scene.js" */
/** @import { Network, Point, Segment } from "../types.js" */
/** @import { Surface } from "./surface.js" */

import { distance, distanceToSegment } from "../lib/geometry.js";
import { isSmooth } from "../victim/activations.js";
import { hiddenWidths, neuronNumber } from "../victim/network.js";
import { neuronTone } from "./palette.js";
import { besideAny } from "./queries.js";
import { regionsOf } from "./regions.js";

/** Points that are this many pixels apart count as one. */
const SAME = 0.05;

/** @type {(pixel: Point, segments: Segment[]) => number} */
const gap = (pixel, segments) => Math.min(...segments.map((s) => distanceToSegment(pixel, s)));

/** The lines in view, in pixels. @param {Surface} surface @param {Network} network */
const linesOf = (surface, network) =>
  regionsOf(surface, network).neurons.map(({ layer, index, segments }) => ({
    number: neuronNumber(hiddenWidths(network), layer, index),
    segments: surface.inPixels(segments),
  }));

/** @type {(surface: Surface, network: Network, number: number) => Segment[]} */
const lineOf = (surface, network, number) =>
  linesOf(surface, network).find((line) => line.number === number)?.segments ?? [];

/** The neuron whose line is nearest to a pixel, within `reach`. @type {(surface: Surface, network: Network, pixel: Point, reach: number) => number | undefined} */
export function neuronNear(surface, network, pixel, reach) {
  const gaps = linesOf(surface, network).map((line) => [gap(pixel, line.segments), line.number]);
  return gaps.filter(([apart]) => apart <= reach).sort((a, b) => a[0] - b[0])[0]?.[1];
}

/** The neuron of `other` that has the same line, whatever its number. @type {(surface: Surface, neuron: { network: Network, number: number }, other: Network) => number | undefined} */
export function twinOf(surface, { network, number }, other) {
  const ends = lineOf(surface, network, number).flat();
  if (!ends.length) return undefined;
  return linesOf(surface, other).find(({ segments }) => ends.every((end) => gap(end, segments) < 1))
    ?.number;
}

/** Where the boundary bends on a line. @param {Segment[]} boundary @param {Segment[]} line */
export function cornersOn(boundary, line) {
  const arms = boundary
    .flatMap(([from, to]) => [
      { at: from, angle: Math.atan2(to[1] - from[1], to[0] - from[0]) },
      { at: to, angle: Math.atan2(from[1] - to[1], from[0] - to[0]) },
    ])
    .filter(({ at }) => gap(at, line) < SAME);
  return arms
    .filter((arm, index) =>
      arms
        .slice(index + 1)
        .some(
          ({ at, angle }) =>
            distance(at, arm.at) < SAME && Math.abs(Math.sin(angle - arm.angle)) > 1e-6,
        ),
    )
    .map(({ at }) => at);
}

/** @param {Surface} surface @param {MarkOf<"spotlight">} mark */
export function drawSpotlight(surface, { network, number, text, tone = neuronTone(number) }) {
  const line = lineOf(surface, network, number);
  surface.trace(line).stroke({ tone: "panel", width: 7, opacity: 0.8 }).stroke({ tone, width: 3 });
  // The corners of a curve are only those of its mesh.
  const boundary = isSmooth(network) ? [] : regionsOf(surface, network).boundary;
  for (const corner of cornersOn(surface.inPixels(boundary), line)) {
    surface.circle(corner, 7).fill("panel").stroke({ tone, width: 3 });
  }
  line.sort((a, b) => distance(...b) - distance(...a));
  surface.label(text, besideAny(line), { tone, bold: true, halo: true });
}
