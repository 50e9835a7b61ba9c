/** The steps of drawing outlines by hand, and of taking them back. The last outline is the open one. */
/** @import { Point } from "../../types.js" */
/** @import { Progress } from "./types.js" */

import { distance } from "../../lib/geometry.js";

/** @typedef {Pick<Progress, "loops" | "dragged">} Outlines */

/** A stroke with more corners than this is a drag, and no click. */
const CLICK_CORNERS = 3;

/**
 * A drag is a whole outline. A click adds a corner to the open one, or closes it at its start.
 * @param {Outlines} outlines @param {Point[]} stroke @param {number} snap How near its start. @returns {Outlines}
 */
export function withStroke({ loops, dragged = [] }, stroke, snap) {
  const [closed, open, [at]] = [loops.slice(0, -1), loops[loops.length - 1], stroke];
  if (stroke.length > CLICK_CORNERS)
    return { loops: [...closed, stroke, open], dragged: [...dragged, closed.length] };
  const closes = open.length > 2 && distance(open[0], at) < snap;
  return { loops: closes ? [...loops, []] : [...closed, [...open, at]], dragged };
}

/** Takes back one click or one drag. @param {Outlines} outlines @returns {Outlines} */
export function undone({ loops, dragged = [] }) {
  const [closed, open] = [loops.slice(0, -1), loops[loops.length - 1]];
  if (open.length || !closed.length) return { loops: [...closed, open.slice(0, -1)], dragged };
  if (dragged.at(-1) !== closed.length - 1) return { loops: closed, dragged };
  return { loops: [...closed.slice(0, -1), []], dragged: dragged.slice(0, -1) };
}
