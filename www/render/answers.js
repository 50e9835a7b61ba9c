/** A defended victim's real answers, a pixel for each. Those that the defences changed stand out. */
/** @import { MarkOf, Raster } from "../story/scene.js" */
/** @import { Surface } from "./surface.js" */

import { contextOf, make } from "../lib/dom.js";
import { along } from "../lib/geometry.js";
import { drawLens, drawPower } from "./magnifier.js";
import { labelTone } from "./palette.js";

const REFUSED = 255;
/** Of 255. An answer that stands is as pale as a region. */
const OPACITY = { kept: 51, changed: 215, refused: 165 };

/** @param {Surface} surface @param {Raster} raster @param {number[]} box Its corner and its size. */
function drawRaster({ context, colour }, { width, height, given, own }, [x, y, across, down]) {
  const image = new ImageData(width, height);
  const tones = [...new Set(given)].map((label) => {
    const hex = Number.parseInt(
      colour(label === REFUSED ? "muted" : labelTone(label)).slice(1),
      16,
    );
    return /** @type {const} */ ([label, [hex >> 16, (hex >> 8) & 255, hex & 255]]);
  });
  const channels = Object.fromEntries(tones);
  for (const [pixel, label] of given.entries()) {
    const kind = label === REFUSED ? "refused" : label === own[pixel] ? "kept" : "changed";
    image.data.set(channels[label], 4 * pixel);
    image.data[4 * pixel + 3] = OPACITY[kind];
  }
  const canvas = make("canvas", { width, height });
  contextOf(canvas).putImageData(image, 0, 0);
  context.save();
  Object.assign(context, { globalAlpha: 1, imageSmoothingEnabled: false });
  context.drawImage(canvas, x, y, across, down);
  context.restore();
}

/** @param {Surface} surface @param {MarkOf<"raster">} mark */
export function drawAnswers(surface, { raster }) {
  const [left, bottom, right, top] = raster.window;
  const size = [right - left, top - bottom].map((side) => side * surface.scale);
  drawRaster(surface, raster, [...surface.toPixel([left, top]), ...size]);
}

/** @param {Surface} surface @param {MarkOf<"rasterLens">} mark */
export function drawAnswersLens(surface, { raster, direction }) {
  const [left, bottom, right, top] = raster.window;
  const { centre, radius } = drawLens(surface, [(left + right) / 2, (bottom + top) / 2]);
  surface.context.save();
  surface.circle(centre, radius - 0.7).context.clip();
  drawRaster(surface, raster, [centre[0] - radius, centre[1] - radius, 2 * radius, 2 * radius]);
  const ends = [-radius, radius].map((reach) => along(centre, surface.toward(direction), reach));
  surface.trace([ends]).stroke({ tone: "ink" });
  surface.context.restore();
  drawPower(surface, centre, radius, (2 * radius) / ((right - left) * surface.scale));
}
