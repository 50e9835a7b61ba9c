/** Marks for the boundary walk. */
/** @import { Flanks, MarkOf } from "../story/scene.js" */
/** @import { Point } from "../types.js" */
/** @import { Surface } from "./surface.js" */

import { along, distance } from "../lib/geometry.js";
import { drawLens, drawPower } from "./magnifier.js";
import { drawAnswer, drawFound } from "./queries.js";

/** @param {Surface} surface @param {MarkOf<"traced">} mark */
export function drawTraced(surface, { edges, corners, tone, wide }) {
  surface.traceWorld(edges).stroke({ tone, width: wide ? 9 : 2.2 });
  for (const at of corners) drawFound(surface, { kind: "found", at }, tone);
}

/**
 * The two answers of a step lie a hair apart, so they are drawn spread out.
 * @param {Surface} surface @param {Flanks[]} pairs @param {(point: Point) => Point} toPixel
 * @param {boolean} [quiet]
 */
function drawPairs(surface, pairs, toPixel, quiet) {
  /** @type {Point | undefined} */
  let last;
  for (const { at, heading, labels } of [...pairs].reverse()) {
    const pixel = toPixel(at);
    if (!surface.shows(pixel, 12) || (last && distance(last, pixel) < (quiet ? 14 : 4))) continue;
    for (const [side, label] of labels.entries()) {
      const place = along(
        pixel,
        surface.toward([-heading[1], heading[0]]),
        (side ? -1 : 1) * (quiet ? 6 : 7),
      );
      drawAnswer(surface, place, label, quiet ? 2.6 : last ? 3.2 : 4.5);
    }
    last = pixel;
  }
}

/** @param {Surface} surface @param {MarkOf<"flanks">} mark */
export function drawFlanks(surface, { pairs, quiet }) {
  if (surface.markSize < 1) return;
  drawPairs(surface, pairs, (point) => surface.toPixel(point), quiet);
}

/** @param {Surface} surface @param {MarkOf<"closeup">} mark */
export function drawCloseup(surface, { at, reach, edges, pairs = [], probes = [], circle }) {
  if (!(reach > 0) || reach * surface.scale > 30) return;
  const { centre, radius } = drawLens(surface, at);
  const zoom = (radius * 0.68) / reach;
  /** Far points are drawn nearer on the same bearing: a canvas loses a line that long. @param {Point} point */
  const toPixel = (point) =>
    along(
      centre,
      [point[0] - at[0], at[1] - point[1]],
      Math.min(zoom, (2 * radius) / distance(point, at)),
    );
  surface.context.save();
  surface.circle(centre, radius - 1).context.clip();
  if (circle) surface.circle(centre, reach * zoom).stroke({ tone: "muted", dash: [2, 4] });
  surface.trace(edges.map((edge) => edge.map(toPixel))).stroke({ tone: "accent", width: 2 });
  surface.circle(centre, 3).fill("ink");
  drawPairs(surface, pairs, toPixel);
  for (const [index, probe] of probes.entries()) {
    // The first and last probes of a circle flank the known edge, too close to tell apart.
    const twin = probes.findIndex(
      (other) => other !== probe && distance(other.at, probe.at) * zoom < 8,
    );
    const [x, y] = toPixel(probe.at);
    const shift = twin < 0 ? 0 : (index < twin ? 6 : -6) / (reach * zoom);
    drawAnswer(surface, along([x, y], [y - centre[1], centre[0] - x], shift), probe.label, 4.5);
  }
  surface.context.restore();
  drawPower(surface, centre, radius, zoom / surface.scale);
}
