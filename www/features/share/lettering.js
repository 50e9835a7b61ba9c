/** Sets text in a rectangle of a canvas. */
/** @import { Rect } from "./layouts.js" */

import { wrap } from "../../text/wrap.js";

/**
 * @typedef {object} Type
 * @property {number} size At most: it shrinks until the text fits.
 * @property {number} [weight]
 * @property {string} [style]
 * @property {string} [tone]
 * @property {string} [font] The theme's name for it.
 * @property {"left" | "center" | "right"} [align]
 * @property {boolean} [isCentred] Between top and bottom.
 */

const LEADING = 1.28;
const SMALLEST = 7;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {(tone: string) => string} colour
 * @param {string} text
 * @param {Rect} rect
 * @param {Type} type
 * @returns {number} The height that it took.
 */
export function letter(context, colour, text, [x, y, width, height], type) {
  const { weight = 400, style = "normal", tone = "ink", font = "font", align = "left" } = type;
  let [size, lines] = [type.size + 0.5, [text]];
  do {
    size -= 0.5;
    context.font = `${style} ${weight} ${size}px ${colour(font)}`;
    lines = wrap(text, (line) => context.measureText(line).width <= width);
  } while (lines.length * size * LEADING > height && size > SMALLEST);
  Object.assign(context, { fillStyle: colour(tone), textAlign: align, textBaseline: "middle" });
  const taken = lines.length * size * LEADING;
  const top = type.isCentred ? y + (height - taken) / 2 : y;
  const across = x + width * { left: 0, center: 0.5, right: 1 }[align];
  for (const [index, line] of lines.entries()) {
    context.fillText(line, across, top + (index + 0.5) * size * LEADING);
  }
  return taken;
}
