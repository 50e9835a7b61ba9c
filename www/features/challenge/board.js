/** The board's canvas: it takes pointers and keys, and lets answers arrive one at a time. */
/** @import { Point } from "../../types.js" */
/** @import { Round } from "./round.js" */

import { isSecondClick, make } from "../../lib/dom.js";
import { along, clamp, distance } from "../../lib/geometry.js";
import { framing } from "../../render/camera.js";
import { ARROWS } from "../../render/gestures.js";
import { paint } from "../../render/paint.js";
import { Surface } from "../../render/surface.js";
import { withStroke } from "./outlines.js";
import { boardMarks } from "./picture.js";
import { say } from "./text.js";

/** Milliseconds: for each of a tool's questions, for the last one's entrance, and for the reveal. */
const PACE = { question: 45, entrance: 350, reveal: 900 };
/** How far an arrow moves the cursor, as a share of the board: alone, and with Shift. */
const [STRIDE, FINE_STRIDE] = [1 / 24, 1 / 240];
/** Pixels between the corners of a stroke, and within which a click closes an outline. */
const [GRAIN, SNAP] = [6, 14];

const calm = matchMedia("(prefers-reduced-motion: reduce)");

export class Board {
  // With this role a screen reader passes the arrows on.
  canvas = make("canvas", { tabIndex: 0, role: "application" });
  /** Whether a click adds a corner to an outline, and asks nothing. */
  isDrawing = false;
  /** Corners under a pointer that is down. @type {Point[]} */
  #stroke = [];
  #time = 0;
  #request = 0;
  #round;
  #surface;
  #cursor;
  #shown;
  #reveal;

  /**
   * @param {Round} round
   * @param {{ ask: (at: Point) => void, moved: (at: Point) => void }} listener
   * @param {AbortSignal} signal Ends its life.
   */
  constructor(round, listener, signal) {
    const [{ canvas }, { board, axes, units }] = [this, round.puzzle];
    const camera = framing(board.window);
    this.#round = round;
    this.#surface = Object.assign(new Surface(canvas), { camera, axes, units });
    this.#cursor = /** @type {Point} */ ([camera[0], camera[1]]);
    this.#shown = round.notebook.asked.length;
    this.#reveal = round.progress.ended ? 1 : 0;

    const resizes = new ResizeObserver(() => this.show());
    resizes.observe(canvas);
    addEventListener("themechange", () => this.show(), { signal });
    signal.addEventListener("abort", () => resizes.disconnect());
    canvas.onfocus = canvas.onblur = () => this.show();

    canvas.onclick = (event) => {
      if (!this.isDrawing && !isSecondClick(event)) listener.ask(this.#pointAt(event));
    };
    canvas.onpointerdown = (event) => {
      if (!this.isDrawing || event.button) return;
      canvas.setPointerCapture(event.pointerId);
      this.#stroke = [this.#pointAt(event)];
    };
    canvas.onpointermove = (event) => {
      const [last, at] = [this.#stroke.at(-1), this.#pointAt(event)];
      if (!last || distance(last, at) * this.#surface.scale < GRAIN) return;
      this.#stroke.push(at);
      this.show();
    };
    canvas.onlostpointercapture = () => this.draw(this.#stroke.splice(0));
    canvas.onkeydown = (event) => {
      const arrow = ARROWS[event.key];
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      if (arrow) {
        const stride = 2 * camera[2] * (event.shiftKey ? FINE_STRIDE : STRIDE);
        this.#cursor = this.#within(along(this.#cursor, arrow, stride));
        listener.moved(this.#cursor);
        this.show();
      } else if (event.key !== "Enter" && event.key !== " ") return;
      else if (this.isDrawing) this.draw([this.#cursor]);
      else if (!event.repeat) listener.ask(this.#cursor);
      event.preventDefault();
    };
  }

  /** @param {Point[]} stroke */
  draw(stroke) {
    const [round, snap] = [this.#round, SNAP / this.#surface.scale];
    if (stroke.length) round.change(withStroke(round.progress, stroke, snap));
  }

  show() {
    const { notebook, progress, puzzle } = this.#round;
    const playing = say(`challenge.board-while-${this.isDrawing ? "drawing" : "asking"}`, {
      answers: say("challenge.n-answers", { count: notebook.asked.length }),
      pieces: say("challenge.n-measured-pieces", { count: notebook.pieces.length }),
    });
    const { name } = puzzle;
    const revealed = say(name ? "challenge.board-revealed-named" : "challenge.board-revealed", {
      name,
    });
    this.canvas.ariaLabel = progress.ended ? revealed : playing;
    this.canvas.classList.toggle("drawing", this.isDrawing);
    // A quick player's last move cuts short the one before.
    this.#shown = Math.max(this.#shown, this.#round.before?.asked.length ?? 0);
    if (this.#request) return;
    this.#time = performance.now();
    this.#request = requestAnimationFrame(() => this.#advance());
  }

  #advance() {
    const [round, { canvas }, now] = [this.#round, this, performance.now()];
    const [all, { ended, loops }] = [round.notebook.asked.length, round.progress];
    const passed = calm.matches ? Infinity : now - this.#time;
    const pace = this.#shown < all - 1 ? PACE.question : PACE.entrance;
    this.#shown = Math.min(all, this.#shown + passed / pace);
    if (ended) this.#reveal = Math.min(1, this.#reveal + passed / PACE.reveal);
    [this.#time, this.#request] = [now, 0];
    if (!canvas.clientWidth) return;
    const open = loops[loops.length - 1];
    const marks = boardMarks(round, {
      shown: this.#shown,
      reveal: this.#reveal,
      cursor: !ended && canvas.matches(":focus-visible") ? this.#cursor : undefined,
      stroke: ended ? [] : this.#stroke.length > 1 ? this.#stroke : open,
    });
    paint(this.#surface, marks);
    if (this.#shown < all || (ended && this.#reveal < 1))
      this.#request = requestAnimationFrame(() => this.#advance());
  }

  /** @param {MouseEvent} event */
  #pointAt(event) {
    return this.#within(this.#surface.pointOf(event));
  }

  /** @param {Point} at @returns {Point} */
  #within([x, y]) {
    const [left, bottom, right, top] = this.#round.puzzle.board.window;
    return [clamp(x, left, right), clamp(y, bottom, top)];
  }
}
