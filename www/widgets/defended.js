/** Two pictures of a defended victim: what it answers, and the attacker's copy. */
/** @import { Mark } from "../story/scene.js" */
/** @import { Box, Job, Picture, Segment } from "../types.js" */
/** @import { Scored } from "../wasm/hardlabel.js" */
/** @import { Figure } from "./figure.js" */

import { along, between, distance } from "../lib/geometry.js";
import { regionsOf } from "../render/regions.js";
import { networkMarks } from "../story/parts.js";
import { answersOf } from "../worker/defending.js";
import { axesOf } from "./names.js";

/** A blur of fewer pixels gets a lens, whose radius is so many blurs. */
const [FINEST_PIXELS, LENS_BLURS] = [4, 5];
const LENS_PIXELS = 136;
/** About how far float32 moves a boundary, for inputs of size 1. */
const FLOAT32_BLUR = 2e-7;

/** Where to magnify, if the defences blur too little to see. @param {Figure} figure @param {Job} job @param {Picture} picture */
function lensOn({ surface }, { settings }, { network, axes }) {
  const { grid = 0, noise = 0, wobble = 0, refuse = 0, float32 } = settings.defences ?? {};
  const length = Math.max(grid, noise, wobble, refuse) / (axes?.[0][1] ?? 1);
  const blur = Math.max(length, float32 ? FLOAT32_BLUR : 0);
  if (!blur || blur * surface.scale >= FINEST_PIXELS) return undefined;
  // A long piece has no bend in the lens, and a low one is not covered by it.
  const low = surface.toWorld([0.4 * surface.width, 0.7 * surface.height]);
  /** @param {Segment} piece */
  const merit = ([from, to]) => distance(from, to) / distance(between(from, to, 0.5), low) ** 2;
  const [piece] = [...regionsOf(surface, network).boundary].sort((a, b) => merit(b) - merit(a));
  if (!piece) return undefined;
  const [[x, y], half] = [between(...piece, 0.5), LENS_BLURS * blur];
  /** @type {Box} */
  const window = [x - half, y - half, x + half, y + half];
  const direction = along(piece[1], piece[0], -1);
  return { direction, patch: { window, width: LENS_PIXELS, height: LENS_PIXELS } };
}

export class DefendedPair {
  #answers;
  #copy;
  #fail;
  /** @type {{ job: Job, picture: Picture, signal: AbortSignal } | undefined} */
  #shown;
  #drawing = new AbortController();

  /** @param {Figure} answers @param {Figure} copy @param {(error: unknown) => void} fail */
  constructor(answers, copy, fail) {
    this.#answers = answers;
    this.#copy = copy;
    this.#fail = fail;
    new ResizeObserver(() => this.#draw()).observe(answers.canvas);
  }

  /** Turns both to a victim's plane. @param {Picture} picture @param {Box} [frame] @param {string[]} [names] Of its labels. */
  open(picture, frame = picture.window, names = undefined) {
    for (const figure of [this.#answers, this.#copy])
      Object.assign(figure.frame(frame).surface, {
        units: picture.axes,
        axes: axesOf(picture),
        names,
      });
    this.clear();
  }

  clear() {
    for (const figure of [this.#answers, this.#copy]) figure.show([]);
  }

  /** @param {Job} job @param {Picture} picture @param {AbortSignal} signal */
  showAnswers(job, picture, signal) {
    this.#shown = { job, picture, signal };
    signal.addEventListener("abort", () => this.#drawing.abort());
    return this.#draw();
  }

  /** @param {Scored} scored @param {Picture} picture */
  showCopy({ drawn }, { network }) {
    /** @type {Mark} */
    const truth = { kind: "boundary", network, tone: "muted", style: "dashed" };
    if (!drawn) return this.#copy.show([truth]);
    const own = networkMarks(drawn, true);
    this.#copy.show([{ kind: "disagreement", networks: [network, drawn] }, truth, ...own]);
  }

  /** The pixels cover what is in view, so they are asked again when that changes. */
  async #draw() {
    this.#drawing.abort();
    this.#drawing = new AbortController();
    const [figure, { signal }] = [this.#answers, this.#drawing];
    if (!this.#shown || this.#shown.signal.aborted || !figure.canvas.clientWidth) return;
    const { job, picture } = this.#shown;
    figure.repaint();
    const { window, width, height } = figure.surface;
    const lens = lensOn(figure, job, picture);
    const patches = [{ window, width, height }, ...(lens ? [lens.patch] : [])];
    try {
      const [raster, near] = await answersOf(job, patches, signal);
      const runs = regionsOf(figure.surface, picture.network).boundary;
      /** @type {Mark[]} */
      const marks = [
        { kind: "raster", raster },
        { kind: "path", runs, pen: { tone: "ink", width: 1.2 } },
        { kind: "regions", network: picture.network, opacity: 0, named: true },
      ];
      if (lens) marks.push({ kind: "rasterLens", raster: near, direction: lens.direction });
      figure.show(marks);
    } catch (error) {
      if (!signal.aborted) this.#fail(error);
    }
  }
}
