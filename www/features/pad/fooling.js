/** Why a copy matters: it finds the few pixels that change the victim's answer. */
/** @import { Model } from "../../wasm/hardlabel.js" */

import { contextOf, make } from "../../lib/dom.js";
import { digitImage } from "../../render/wide/images.js";
import { say } from "./text.js";

const [SIDE, ZOOM] = [28, 8];

/** @param {number[]} pixels @param {number[]} ringed @param {string} ariaLabel @param {string} words */
function figure(pixels, ringed, ariaLabel, words) {
  const size = SIDE * ZOOM;
  const canvas = make("canvas", { width: size, height: size, role: "img", ariaLabel });
  const context = contextOf(canvas);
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
 * Only the victim's own answers count, since a rough copy may have misread the digit.
 * @param {Model} victim @param {Float64Array[]} images Before and after the change. @param {string[]} names
 */
export function verdictOf(victim, images, names) {
  const [was, answer] = images.map((image) => names[victim.label(image)]);
  return say(answer === was ? "pad.not-fooled" : "pad.fooled", { answer, was });
}

/**
 * Searches with the copy alone, and then tries the result on the victim once.
 * @param {number[]} image @param {Model[]} models The victim and the copy. @param {string[]} names
 * @returns {HTMLElement[]}
 */
export function fooling(image, [victim, copy], names) {
  const found = copy.fool(Float64Array.from(image));
  if (!found) return [make("p", {}, say("pad.no-pixels-found"))];
  const changed = image.flatMap((value, pixel) => (value === found[pixel] ? [] : [pixel]));
  const images = [Float64Array.from(image), found];
  const [before, hoped] = images.map((input) => names[copy.label(input)]);
  const verdict = verdictOf(victim, images, names);
  return [
    figure(image, [], say("pad.the-digit"), say("pad.the-copy-says", { before })),
    figure(
      [...found],
      changed,
      say("pad.digit-pixels-changed", { count: changed.length }),
      say("pad.pixels-changed-says", { count: changed.length, hoped }),
    ),
    make("p", {}, make("strong", {}, verdict), " ", say("pad.pixels-were-chosen-copy")),
  ];
}
