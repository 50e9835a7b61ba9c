/** Inputs as the images that they are. */
/** @import { MarkOf } from "../../story/scene.js" */
/** @import { Box, Pixels } from "../../types.js" */
/** @import { Surface } from "../surface.js" */

import { contextOf, make } from "../../lib/dom.js";
import { memoized } from "../../lib/values.js";
import { inputName } from "../../text/format.js";
import { say } from "../../text/say.js";
import { labelTone } from "../palette.js";
import { drawAnswer } from "../queries.js";
import { cells, cover, inset, isSmall, middle, nameOf, outline } from "./layout.js";

/** With more inputs, a cell stands for several. */
const MOST_CELLS = 4096;
const DIGIT_SIDE = 28;

/** @param {Surface} surface @param {MarkOf<"images">} mark */
export function drawImages(surface, mark) {
  const { gallery, inputs, images } = mark;
  const { side } = gallery;
  const [left, top, right, bottom] = cover(surface, mark);
  const label = isSmall(surface) ? 0 : 30;
  const frames = cells([left, top, right, bottom - label], images.length, {
    columns: images.length,
  });
  // One scale for both, so that equal pixels look equal. The root keeps faint ones visible.
  const largest = Math.max(...images.flatMap(({ values }) => values.map(Math.abs)));
  for (const [index, { values, label: answer }] of images.entries()) {
    const box = inset(frames.at(index), label ? 6 : 2);
    const pixels = cells(box, side * side, { columns: side });
    surface
      .rounded(box, 0)
      .fill("weight-zero")
      .stroke({ tone: labelTone(answer), width: 3 });
    for (const [slot, value] of values.entries()) {
      const pixel = inset(
        pixels.at(inputs[slot] % (side * side)),
        Math.min(0, pixels.width / 2 - 1.5),
      );
      surface
        .rounded(pixel, 0)
        .fill(value < 0 ? "pixel-dark" : "pixel-bright", Math.sqrt(Math.abs(value) / largest));
    }
    if (!label) continue;
    const [[x], text] = [middle(box), say("page.answer", { label: nameOf(surface, answer) })];
    surface.text(text, [x + 6, box[3] + 18], {
      tone: `${labelTone(answer)}-text`,
      size: 15,
      bold: true,
    });
    const half = surface.context.measureText(text).width / 2;
    drawAnswer(surface, [x - half - 6, box[3] + 18], answer, 5);
  }
}

/** @param {Surface} surface @param {MarkOf<"inputs">} mark */
export function drawInputs(surface, mark) {
  const { total, gallery, varied, done = 0 } = mark;
  const box = cover(surface, mark);
  const isSquare = gallery?.form === "square" && total <= MOST_CELLS;
  const each = Math.ceil(total / MOST_CELLS);
  const length = Math.ceil(total / each);
  const { at, width } = cells(box, length, {
    most: 64,
    columns: isSquare ? gallery.side : undefined,
  });
  const gap = width > 6 ? Math.min(3, width / 14) : 0;
  /** @param {number[]} indices */
  const trace = (indices) => surface.trace(indices.map((index) => outline(inset(at(index), gap))));
  const [all, measured] = [Array.from({ length }, (_, index) => index), Math.ceil(done / each)];
  trace(all.slice(measured)).fill("track");
  trace(all.slice(0, measured)).fill("accent-soft");
  trace(varied.map((input) => Math.floor(input / each))).fill("accent");
  if (done && done < total) surface.rounded(at(measured - 1), 0).stroke({ tone: "ink", width: 2 });
  for (const input of width >= 30 ? all : []) {
    const tone = varied.includes(input) ? "panel" : "ink";
    surface.text(inputName(input), middle(at(input)), {
      tone,
      size: width > 44 ? 15 : 12,
    });
  }
}

/** Of pixels from 0 to 1: bright ink on a dark ground in either theme, as MNIST is usually shown. */
export const digitImage = memoized((/** @type {Pixels} */ pixels) => {
  const canvas = make("canvas", { width: DIGIT_SIDE, height: DIGIT_SIDE });
  const image = new ImageData(DIGIT_SIDE, DIGIT_SIDE);
  image.data.set([...pixels].flatMap((value) => [255 * value, 255 * value, 255 * value, 255]));
  contextOf(canvas).putImageData(image, 0, 0);
  return canvas;
});

/** @param {Surface} surface @param {MarkOf<"landmarks">} mark */
export function drawLandmarks(surface, { landmarks, share }) {
  const { context } = surface;
  const room = Math.min(surface.width, surface.height);
  for (const { at, pixels } of landmarks) {
    const [[x, y], half] = [
      surface.toPixel(at),
      share ? (share * room) / 2 : isSmall(surface) ? 7 : 21,
    ];
    /** @type {Box} */
    const box = [x - half, y - half, x + half, y + half];
    Object.assign(context, { globalAlpha: 1, imageSmoothingEnabled: true });
    context.drawImage(digitImage(pixels), box[0], box[1], 2 * half, 2 * half);
    surface.rounded(box, 0).stroke({ tone: "panel", width: 1.5 });
  }
}
