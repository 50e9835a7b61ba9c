/** A picture in the text, painted like the demo's panels. */
/** @import { Mark } from "../story/scene.js" */
/** @import { Box, Network, Point } from "../types.js" */

import { part } from "../lib/dom.js";
import { clamp } from "../lib/geometry.js";
import { framing } from "../render/camera.js";
import { ARROWS } from "../render/gestures.js";
import { paint } from "../render/paint.js";
import { Surface } from "../render/surface.js";
import { networkMarks } from "../story/parts.js";

/** How far an arrow key moves a point, in pixels: alone, and with Shift. */
const [STRIDE, FINE_STRIDE] = [16, 2];

/** @param {Network} network @returns {Mark[]} */
export const portrait = (network) => networkMarks(network).filter(({ kind }) => kind !== "diagram");

/** A section's own markup, which never holds a visitor's text. @param {string} html */
export function fragmentOf(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return document.importNode(template.content, true);
}

export class Figure {
  /** @type {Mark[]} */
  #marks = [];

  /** @param {ParentNode} parent Holds the canvas. */
  constructor(parent) {
    this.canvas = part(parent, "canvas", HTMLCanvasElement);
    this.surface = new Surface(this.canvas);
    const repaint = () => this.repaint();
    new ResizeObserver(repaint).observe(this.canvas);
    // The theme is an attribute of the root.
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

  /** Lets the arrow keys move a point within the picture. @param {() => Point} get @param {(point: Point) => void} set */
  steer(get, set) {
    // With this role a screen reader passes the arrows on.
    Object.assign(this.canvas, { tabIndex: 0, role: "application" });
    this.canvas.addEventListener("keydown", (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      event.stopPropagation();
      const [[x, y], stride] = [this.surface.toPixel(get()), event.shiftKey ? FINE_STRIDE : STRIDE];
      set(this.pointAt([x + arrow[0] * stride, y - arrow[1] * stride]));
    });
  }

  /** The point at a pixel, or the nearest one in view. @param {Point} pixel */
  pointAt([x, y]) {
    const { surface } = this;
    return surface.toWorld([clamp(x, 2, surface.width - 2), clamp(y, 2, surface.height - 2)]);
  }

  repaint() {
    if (this.canvas.clientWidth) paint(this.surface, this.#marks);
  }
}
