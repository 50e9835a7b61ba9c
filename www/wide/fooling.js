/** Why a copy matters: it finds the few pixels that change the victim's answer. */
/** @import { Model } from "../wasm/hardlabel.js" */

import { plural } from "../format.js";
import { make } from "../ui/dom.js";
import { digitImage } from "./images.js";

const [SIDE, ZOOM] = [28, 8];

/** @param {number[]} pixels @param {number[]} ringed @param {string} ariaLabel @param {string} words */
function figure(pixels, ringed, ariaLabel, words) {
  const size = SIDE * ZOOM;
  const canvas = make("canvas", { width: size, height: size, role: "img", ariaLabel });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const strokeStyle = getComputedStyle(document.body).getPropertyValue("--pixel-changed");
  Object.assign(context, { imageSmoothingEnabled: false, lineWidth: 2.5, strokeStyle });
  context.drawImage(digitImage(pixels), 0, 0, size, size);
  for (const pixel of ringed) {
    context.strokeRect(
      (pixel % SIDE) * ZOOM - 1,
      Math.floor(pixel / SIDE) * ZOOM - 1,
      ZOOM + 2,
      ZOOM + 2,
    );
  }
  return make("figure", {}, canvas, make("figcaption", {}, words));
}

/**
 * Searches with the copy alone, and then asks the victim once.
 * @param {number[]} image @param {Model[]} models The victim and the copy. @param {string[]} names
 * @returns {HTMLElement[]}
 */
export function fooling(image, [victim, copy], names) {
  const found = copy.fool(Float64Array.from(image));
  if (!found)
    return [make("p", {}, "The copy found no few pixels that change its answer for this image.")];
  const changed = image.flatMap((value, pixel) => (value === found[pixel] ? [] : [pixel]));
  const [before, hoped] = [Float64Array.from(image), found].map(
    (input) => names[copy.label(input)],
  );
  const answer = names[victim.label(found)];
  const pixels = plural(changed.length, "pixel");
  const verdict =
    answer === hoped
      ? `Fooled: asked once, the victim says ${answer}.`
      : `It did not work: asked once, the victim says ${answer}, where the copy says ${hoped}.`;
  return [
    figure(image, [], "The digit", `The copy says ${before}`),
    figure(
      [...found],
      changed,
      `The digit with ${pixels} changed`,
      `${pixels} changed: it says ${hoped}`,
    ),
    make("p", {}, make("strong", {}, verdict), " The pixels were chosen with the copy alone."),
  ];
}
