/** Pointing at a word lights up the thing that it names. */
/** @import { Mark, MarkOf } from "../story/scene.js" */
/** @import { Point, Segment } from "../types.js" */
/** @import { Surface } from "./surface.js" */

import { distance } from "../lib/geometry.js";
import { cornersOn } from "./neuron.js";
import { regionsOf } from "./regions.js";

/** More would cover the picture, and take long to find. */
const MOST = 200;

/** The marks, with the light of the term that is pointed at. A cube has none. @param {Surface} surface @param {Mark[]} marks @returns {Mark[]} */
export function withGlow(surface, marks) {
  const term = document.documentElement.dataset.lit;
  const isLit = term && !surface.stage && surface.eye?.look.kind !== "space";
  return isLit ? [...marks, { kind: "glow", term, marks }] : marks;
}

/** @param {Surface} surface @param {Mark[]} marks */
const boundaryIn = (surface, marks) =>
  marks.flatMap((mark) => {
    if (mark.kind === "traced") return surface.inPixels(mark.edges);
    const isOwn = mark.kind === "boundary" && mark.style !== "wide";
    return isOwn ? surface.inPixels(regionsOf(surface, mark.network).boundary) : [];
  });

/** @type {(surface: Surface, marks: Mark[]) => Point[]} */
const questionsIn = (surface, marks) =>
  marks.flatMap((mark) => (mark.kind === "query" ? [surface.toPixel(mark.at)] : [])).slice(-MOST);

/** Each gives lines and points, in pixels. @type {Record<string, (surface: Surface, marks: Mark[]) => (Segment | Point)[]>} */
const THINGS = {
  boundary: boundaryIn,
  piece: (surface, marks) =>
    boundaryIn(surface, marks)
      .sort((a, b) => distance(...b) - distance(...a))
      .slice(0, 1),
  bend(surface, marks) {
    const boundary = boundaryIn(surface, marks).slice(0, MOST);
    return cornersOn(boundary, boundary);
  },
  neuron: (surface, marks) =>
    marks
      .flatMap((mark) => (mark.kind === "neurons" ? regionsOf(surface, mark.network).neurons : []))
      .flatMap(({ segments }) => (surface.eye ? [] : surface.inPixels(segments))),
  question: questionsIn,
  label: questionsIn,
  bisection: questionsIn,
};

/** @param {Surface} surface @param {MarkOf<"glow">} mark */
export function drawGlow(surface, { term, marks }) {
  const things = THINGS[term]?.(surface, marks) ?? [];
  // A point is a line of no length, so that all of it is one stroke of one shade.
  const runs = things.map((thing) => (typeof thing[0] === "number" ? [thing, thing] : thing));
  const width = typeof things[0]?.[0] === "number" ? 22 : 11;
  surface.trace(/** @type {Point[][]} */ (runs)).stroke({ tone: "accent", width, opacity: 0.4 });
}
