/** A picture outside the demo, painted like the demo's panels. */
/** @import { Mark } from "../story/scene.js" */
/** @import { Box, Network } from "../types.js" */

import { part } from "../lib/dom.js";
import { framing } from "../render/camera.js";
import { withGlow } from "../render/glow.js";
import { paint } from "../render/paint.js";
import { Surface } from "../render/surface.js";
import { networkMarks } from "../story/parts.js";

/** @param {Network} network @returns {Mark[]} */
export const portrait = (network) => networkMarks(network).filter(({ kind }) => kind !== "diagram");

export class Figure {
  /** @type {Mark[]} */
  #marks = [];

  /** @param {ParentNode} parent Holds the canvas. */
  constructor(parent) {
    this.canvas = part(parent, "canvas", HTMLCanvasElement);
    this.surface = new Surface(this.canvas);
    const repaint = () => this.repaint();
    new ResizeObserver(repaint).observe(this.canvas);
    // The theme, the typeface and the term that is pointed at are attributes of the root.
    new MutationObserver(repaint).observe(document.documentElement, { attributes: true });
  }

  /** @param {Box} window */
  frame(window) {
    this.surface.camera = framing(window);
    return this;
  }

  /** @param {Mark[]} marks */
  show(marks) {
    this.#marks = marks;
    this.repaint();
  }

  repaint() {
    if (this.canvas.clientWidth) paint(this.surface, withGlow(this.surface, this.#marks));
  }
}
