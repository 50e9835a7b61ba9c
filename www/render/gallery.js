/** A neuron's weights as a picture. They run from dark to light, so their signs need no colour. */
/** @import { MarkOf } from "../story/scene.js" */
/** @import { Box, Gallery, Pixels } from "../types.js" */
/** @import { Surface } from "./surface.js" */

import { contextOf } from "../lib/dom.js";
import { inputName, neuronName } from "../text/format.js";
import { say } from "../text/say.js";
import { neuronTone } from "./palette.js";

const FULL = 127;
/** The pixel of a neuron that has no counterpart. */
const BLANK = -128;
const GAP = 3;
const TALLEST_STRIP = 44;

/** All pictures one above another, at a pixel per weight. */
export class Atlas {
  #canvas = document.createElement("canvas");
  #side = 0;
  #height = 0;

  /**
   * @param {Gallery} gallery
   * @param {Pixels} pixels
   * @param {(tone: string) => string} colour
   * @param {number} [shown] How many inputs are known. The rest are blank.
   */
  constructor({ form, side, neurons }, pixels, colour, shown = Infinity) {
    [this.#side, this.#height] = [side, form === "strip" ? 1 : side];
    Object.assign(this.#canvas, { width: side, height: this.#height * neurons });
    const context = contextOf(this.#canvas);
    const [zero, negative, positive, unknown] = [
      "weight-zero",
      "weight-negative",
      "weight-positive",
      "panel",
    ].map((tone) => {
      // Reading it back gives any opaque colour as #rrggbb.
      context.fillStyle = colour(tone);
      return [1, 3, 5].map((at) => parseInt(String(context.fillStyle).slice(at, at + 2), 16));
    });
    const area = side * this.#height;
    const image = new ImageData(side, this.#canvas.height);
    const { data } = image;
    data.fill(255);
    for (let channel = 0; channel < 3; channel++) {
      for (let place = 0; place < area; place++) {
        const input = form === "colour" ? channel * area + place : place;
        for (let neuron = 0; neuron < neurons; neuron++) {
          const value = input < shown ? pixels[input * neurons + neuron] : BLANK;
          const end = (value < 0 ? negative : positive)[channel];
          const tinted = zero[channel] + ((end - zero[channel]) * Math.abs(value)) / FULL;
          data[4 * (neuron * area + place) + channel] =
            value === BLANK ? unknown[channel] : form === "colour" ? 128 + value : tinted;
        }
      }
    }
    context.putImageData(image, 0, 0);
  }

  /** @param {CanvasRenderingContext2D} context @param {number} neuron @param {Box} box */
  draw(context, neuron, [left, top, right, bottom]) {
    const [side, height] = [this.#side, this.#height];
    context.globalAlpha = 1;
    context.imageSmoothingEnabled = (right - left) * context.getTransform().a < side;
    const source = /** @type {const} */ ([0, neuron * height, side, height]);
    context.drawImage(this.#canvas, ...source, left, top, right - left, bottom - top);
  }
}

/** The largest equal tiles that fit. @param {Gallery} gallery @param {number} width @param {number} height @returns {Box[]} */
function tile({ form, neurons }, width, height) {
  let [columns, across, down] = [1, width, Math.min(TALLEST_STRIP, height / neurons)];
  if (form !== "strip") {
    across = 0;
    for (let tried = 1; tried <= neurons; tried++) {
      const side = Math.min(width / tried, height / Math.ceil(neurons / tried));
      if (side > across) [columns, across, down] = [tried, side, side];
    }
  }
  const left = (width - columns * across) / 2;
  const top = (height - Math.ceil(neurons / columns) * down) / 2;
  const inset = Math.min(GAP, down / 16);
  return Array.from({ length: neurons }, (_, neuron) => {
    const [x, y] = [left + (neuron % columns) * across, top + Math.floor(neuron / columns) * down];
    return [x + inset, y + inset, x + across - inset, y + down - inset];
  });
}

/** @type {WeakMap<Pixels, { key: string, atlas: Atlas }>} */
const atlases = new WeakMap();

/** Covers the panel. @param {Surface} surface @param {MarkOf<"gallery">} mark */
export function drawGallery(surface, { gallery, pixels, shown }) {
  const key = `${shown} ${surface.colour("panel")}`;
  let entry = atlases.get(pixels);
  if (entry?.key !== key) {
    entry = { key, atlas: new Atlas(gallery, pixels, surface.colour, shown) };
    atlases.set(pixels, entry);
  }
  const { width, height } = surface;
  surface.rounded([0, 0, width + 1, height + 1], 0).fill("panel");
  const margin = surface.cramped ? 4 : 10;
  const foot = surface.cramped || gallery.form === "colour" ? 0 : 20;
  const head = surface.cramped ? 0 : 26;
  const isNamed =
    !surface.cramped && gallery.form === "strip" && 16 * gallery.neurons < height - 70;
  const indent = margin + (isNamed ? 58 : 0);
  const boxes = tile(gallery, width - margin - indent, height - margin - foot - head);
  const title = say(
    gallery.form === "strip" ? "page.row-one-neuron-weights" : "page.picture-one-neuron-weights",
  );
  if (head) surface.text(title, [width / 2, 12], { tone: "ink", size: 13, bold: true });
  for (const [neuron, [left, top, right, bottom]] of boxes.entries()) {
    /** @type {Box} */
    const box = [left + indent, top + head, right + indent, bottom + head];
    entry.atlas.draw(surface.context, neuron, box);
    if (bottom - top > 8) surface.rounded(box, 0).stroke({ tone: "line" });
    const type = { tone: neuronTone(neuron + 1) };
    if (isNamed) surface.text(neuronName(neuron + 1), [indent / 2, (box[1] + box[3]) / 2], type);
  }
  const [left, top, right] = boxes[0];
  const column = (right - left) / gallery.side;
  for (let input = 0; isNamed && column > 20 && input < gallery.side; input++) {
    const x = indent + left + (input + 0.5) * column;
    surface.text(inputName(input), [x, top + head - 8], { tone: "muted" });
  }
  if (!foot) return;
  for (const [index, sign] of /** @type {const} */ (["negative", "zero", "positive"]).entries()) {
    const [x, y] = [width / 2 + [-108, -20, 44][index], height - 16];
    surface
      .rounded([x, y - 5, x + 10, y + 5], 2)
      .fill(`weight-${sign}`)
      .stroke({ tone: "muted" });
    surface.text(say(`page.weight-${sign}`), [x + 15, y], { tone: "muted", align: "left" });
  }
}
