/** A lens on queries that lie too close together for the panel to show. */
/** @import { MarkOf } from "../story/scene.js" */
/** @import { Point } from "../types.js" */
/** @import { Surface } from "./surface.js" */

import { along, between, distance } from "../lib/geometry.js";
import { scientific } from "../text/format.js";
import { count, say } from "../text/say.js";
import { drawAnswer } from "./queries.js";

/**
 * Draws an empty lens in the upper corner away from `at`, tied to it by a line.
 * @param {Surface} surface @param {Point} at
 */
export function drawLens(surface, at) {
  const radius = Math.min(68, surface.height / 4.4);
  const target = surface.toPixel(at);
  const inset = radius + 12;
  /** @type {Point} */
  const right = [surface.width - inset, surface.covered + inset];
  /** @type {Point} */
  const centre = distance(right, target) > radius + 45 ? right : [inset, right[1]];
  const apart = distance(centre, target);
  const pen = { tone: "accent", width: 1.4 };
  surface.trace([[between(target, centre, 9 / apart), centre]]).stroke(pen);
  surface.circle(target, 9).stroke(pen);
  surface.circle(centre, radius).fill("panel").stroke(pen);
  return { centre, radius };
}

/** @param {Surface} surface @param {Point} centre @param {number} radius @param {number} power */
export function drawPower(surface, [x, y], radius, power) {
  const text = power < 1e6 ? count(Number(power.toPrecision(2))) : scientific(power);
  surface.text(say("page.zoom", { power: text }), [x, y + radius + 11], {
    tone: "accent",
    halo: true,
  });
}

/** @param {Surface} surface @param {MarkOf<"magnifier">} mark */
export function drawMagnifier(surface, { at, direction, width, probes }) {
  if (width * surface.scale > 12) return;
  const { centre, radius } = drawLens(surface, at);
  const span = radius * 0.42;
  const unit = surface.toward(direction);
  /** @param {number} reach */
  const chord = (reach) =>
    surface.trace([[along(centre, unit, -reach), along(centre, unit, reach)]]);
  chord(span / 2).stroke({ tone: "accent", width: 20, opacity: 0.16 });
  chord(radius).stroke({ tone: "accent", width: 1.4 });
  for (const { offset, label } of probes) {
    if (Math.abs(offset * span) < radius - 5)
      drawAnswer(surface, along(centre, unit, offset * span), label, 4.5);
  }
  drawPower(surface, centre, radius, span / (width * surface.scale));
}

/** @param {Surface} surface @param {MarkOf<"compass">} mark */
export function drawCompass(surface, { at, probes }) {
  const { centre, radius } = drawLens(surface, at);
  const steps = probes.map((probe) => along(probe.at, at, -1));
  const reach = Math.max(...steps.map((step) => Math.hypot(...step)));
  if (reach > 0) {
    const zoom = (radius * 0.62) / reach;
    for (const [index, probe] of probes.entries()) {
      const end = along(centre, surface.toward(steps[index]), Math.hypot(...steps[index]) * zoom);
      surface.trace([[centre, end]]).stroke({ tone: "accent", width: 1.4 });
      drawAnswer(surface, end, probe.label, 4.5);
    }
    drawPower(surface, centre, radius, zoom / surface.scale);
  }
  surface.circle(centre, 3.5).fill("ink");
}
