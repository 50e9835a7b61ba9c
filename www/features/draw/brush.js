/** Paints on the victim's panel by mouse, touch or keyboard. */
/** @import { Store } from "../../state/store.js" */
/** @import { Point } from "../../types.js" */
/** @import { Surface } from "../../render/surface.js" */

import { along, clamp } from "../../lib/geometry.js";
import { ARROWS } from "../../render/gestures.js";
import { BRUSH_RADIUS, HALF, paintingOf, stroke } from "../../victim/painting.js";

export class Brush {
  /** Where it is, while it is over the panel. @type {Point | undefined} */
  tip;
  /** The pointer that is painting. @type {number | undefined} */
  #pointer;
  #store;
  #redraw;

  /** @param {Surface} surface @param {Store} store @param {() => void} redraw */
  constructor(surface, store, redraw) {
    this.#store = store;
    this.#redraw = redraw;
    /**
     * Capturing, so that the brush comes before other gestures.
     * @template {keyof HTMLElementEventMap} Type
     * @param {Type} type @param {(event: HTMLElementEventMap[Type]) => void} handle
     */
    const on = (type, handle) => {
      /** @param {HTMLElementEventMap[Type]} event */
      const listener = (event) => {
        const { isOpen, tab } = store.state.drawing;
        if (isOpen && tab === "paint") handle(event);
      };
      surface.canvas.addEventListener(type, listener, true);
    };
    on("pointerdown", (event) => {
      event.preventDefault();
      if (event.button !== 0 || !event.isPrimary) return;
      surface.canvas.setPointerCapture(event.pointerId);
      [this.#pointer, this.tip] = [event.pointerId, undefined];
      this.#move(surface.pointOf(event), true);
    });
    on("pointermove", (event) => {
      if (event.isPrimary) this.#move(surface.pointOf(event), event.pointerId === this.#pointer);
    });
    on("lostpointercapture", (event) => {
      if (event.pointerId !== this.#pointer) return;
      this.#pointer = undefined;
      store.act.learn();
    });
    on("pointerleave", (event) => event.isPrimary && this.#move(undefined, false));
    on("blur", () => this.#move(undefined, false));
    on("focus", () => this.#move(this.tip ?? [0, 0], false));
    on("keydown", (event) => this.#press(event));
  }

  /** @param {Point | undefined} to @param {boolean} isDown */
  #move(to, isDown) {
    const { now, brush } = this.#store.state.drawing;
    if (to && isDown) this.#store.act.paint(stroke(paintingOf(now), [this.tip ?? to, to], brush));
    this.tip = to;
    this.#redraw();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const arrow = ARROWS[event.key];
    const isDab = event.key === " " || event.key === "Enter";
    if ((!arrow && !isDab) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    const [x, y] = along(this.tip ?? [0, 0], arrow ?? [0, 0], BRUSH_RADIUS);
    const isDown = isDab || event.shiftKey;
    this.#move([clamp(x, -HALF, HALF), clamp(y, -HALF, HALF)], isDown);
    if (isDown) this.#store.act.learn();
  }
}
