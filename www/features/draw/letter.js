/** @import { Painting } from "../../state/state.js" */

import { contextOf, make } from "../../lib/dom.js";
import { SIDE } from "../../victim/painting.js";

/** How much of the painting's side a letter takes, and how much its outline is thickened by. */
const [SIZE, THICKER] = [0.72, 0.045];

/** A character in bold, in the middle of a painting. @param {string} character @param {number} label @returns {Painting} */
export function letter(character, label) {
  const canvas = make("canvas", { width: SIDE, height: SIDE });
  const context = contextOf(canvas);
  context.font = `bold ${SIDE}px sans-serif`;
  const box = context.measureText(character);
  const [left, right] = [-box.actualBoundingBoxLeft, box.actualBoundingBoxRight];
  const [top, bottom] = [-box.actualBoundingBoxAscent, box.actualBoundingBoxDescent];
  const scale = (SIZE * SIDE) / Math.max(right - left, bottom - top, SIDE / 4);
  context.setTransform(scale, 0, 0, scale, SIDE / 2, SIDE / 2);
  Object.assign(context, { lineWidth: (THICKER * SIDE) / scale, lineJoin: "bevel" });
  for (const draw of /** @type {const} */ (["fillText", "strokeText"])) {
    context[draw](character, -(left + right) / 2, -(top + bottom) / 2);
  }
  const { data } = context.getImageData(0, 0, SIDE, SIDE);
  return Uint8Array.from({ length: SIDE * SIDE }, (_, cell) =>
    data[4 * cell + 3] > 127 ? label : 0,
  );
}
