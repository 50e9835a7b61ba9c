/** A film as a looping GIF. It has one palette, and a frame holds only the pixels that changed. */
/** @import { Film } from "./reel.js" */

import { GIFEncoder, nearestColorIndex, quantize } from "gifenc";

/** The palette is chosen from this many frames, spread over the film. */
const SAMPLES = 8;
/** The last of the 256 colours stands for a pixel that stays as it was. */
const SAME = 255;
/** GIF's number for leaving a frame under the next. */
const KEEP = 1;

/** @param {CanvasRenderingContext2D} context */
const pixelsOf = (context) =>
  new Uint32Array(
    context.getImageData(0, 0, context.canvas.width, context.canvas.height).data.buffer,
  );

/** @param {Film} film */
async function choosePalette({ frames, context, draw }) {
  const area = context.canvas.width * context.canvas.height;
  const samples = new Uint32Array(SAMPLES * area);
  for (let sample = 0; sample < SAMPLES; sample++) {
    await draw(Math.round(((frames - 1) * (sample + 1)) / SAMPLES));
    samples.set(pixelsOf(context), sample * area);
  }
  return quantize(new Uint8Array(samples.buffer), SAME);
}

/** @param {Film} film */
export async function encode(film) {
  const { frames, rate, context, draw, passed } = film;
  const { width, height } = context.canvas;
  const colours = await choosePalette(film);
  const palette = Array.from({ length: SAME + 1 }, (_, index) => colours[index] ?? [0, 0, 0]);
  /** By the exact colour, so that a flat area never flickers. @type {Map<number, number>} */
  const nearest = new Map();
  /** @param {number} pixel */
  const indexOf = (pixel) => {
    let index = nearest.get(pixel);
    if (index === undefined) {
      index = nearestColorIndex(colours, [pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255]);
      nearest.set(pixel, index);
    }
    return index;
  };

  const gif = GIFEncoder();
  /** No pixel is transparent, so all of the first frame differs from this. */
  let before = new Uint32Array(width * height);
  /** A frame is written once it is known how long it stays. @type {{ indices: Uint8Array, from: number } | undefined} */
  let held;
  /** @param {number} until */
  const write = (until) => {
    if (!held) return;
    const delay = (1000 * (until - held.from)) / rate;
    const colouring = held.from ? { transparent: true, transparentIndex: SAME } : { palette };
    gif.writeFrame(held.indices, width, height, { delay, dispose: KEEP, ...colouring });
  };
  for (let frame = 0; frame < frames; frame++) {
    await draw(frame);
    const [pixels, indices] = [pixelsOf(context), new Uint8Array(width * height).fill(SAME)];
    let hasChanged = false;
    for (let at = 0; at < pixels.length; at++) {
      if (pixels[at] === before[at]) continue;
      indices[at] = indexOf(pixels[at]);
      hasChanged = true;
    }
    if (hasChanged) {
      write(frame);
      [held, before] = [{ indices, from: frame }, pixels];
    }
    passed(frame);
  }
  write(frames);
  gif.finish();
  return new Blob([gif.bytesView()], { type: "image/gif" });
}
