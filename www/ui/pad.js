/** A visitor draws a digit, and the victim and the recovered network both read it. */
/** @import { Point } from "../types.js" */

import { clamp } from "../geometry.js";
import { ARROWS } from "../views/gestures.js";
import { readPalette } from "../views/palette.js";
import { digitPixels, Model } from "../wasm/hardlabel.js";
import { make, pointerIn, setText } from "./dom.js";

/** The pad's own units, a key's step in them, and the side of an MNIST image. */
const [SIZE, STEP, SIDE] = [280, 20, 28];

const HINT = "Draw a digit. By keyboard: arrows move the pen, Space lowers and lifts it.";

export class Pad {
  /** Four numbers to a stroke. @type {number[]} */
  #strokes = [];
  /** @type {Point} */
  #pen = [SIZE / 2, SIZE / 4];
  #isDown = false;
  /** Read at the first stroke. @type {Model[] | undefined} */
  #models;
  #canvas = make("canvas", {
    className: "ink",
    width: SIZE,
    height: SIZE,
    tabIndex: 0,
    role: "application",
    ariaLabel: HINT,
  });
  #seen = make("canvas", { width: SIDE, height: SIDE, role: "img", ariaLabel: "What both see" });
  #answers = [make("dd"), make("dd")];
  #files;
  #names;

  /** @param {Uint8Array[]} files The victim's and the recovered one's. @param {string[]} names Of the labels. */
  constructor(files, names) {
    this.#files = files;
    this.#names = names;
    const readers = ["Victim", "Recovered"].map((text, index) =>
      make("div", {}, make("dt", {}, text), this.#answers[index]),
    );
    const clear = make("button", { type: "button", onclick: () => this.#clear() }, "Clear");
    const only = names.length === 2 ? ` Both can only answer ${names.join(" or ")}.` : "";
    this.element = make(
      "div",
      { className: "pad" },
      this.#canvas,
      make("dl", { className: "scores", ariaLive: "polite", ariaAtomic: "true" }, ...readers),
      make("div", { className: "seen" }, clear, this.#seen, "as both see it"),
      make("p", { className: "note" }, HINT + only),
    );
    this.#bind();
    this.#show();
  }

  /** Gives back the networks' memory. */
  close() {
    for (const model of this.#models ?? []) model.free();
    this.#models = undefined;
  }

  #bind() {
    const canvas = this.#canvas;
    /** @param {PointerEvent} event @returns {Point} */
    const place = (event) => {
      const [x, y] = pointerIn(canvas, event);
      return [(x * SIZE) / canvas.clientWidth, (y * SIZE) / canvas.clientHeight];
    };
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      [this.#pen, this.#isDown] = [place(event), true];
      this.#move(this.#pen);
    };
    canvas.onpointermove = (event) => {
      if (canvas.hasPointerCapture(event.pointerId)) this.#move(place(event));
    };
    canvas.onlostpointercapture = canvas.onblur = () => {
      this.#isDown = false;
      this.#show();
    };
    canvas.onfocus = () => this.#show();
    canvas.onkeydown = (event) => {
      const [arrow, [x, y]] = [ARROWS[event.key], this.#pen];
      if (arrow) this.#move([x + STEP * arrow[0], y - STEP * arrow[1]]);
      else if (event.key === " " || event.key === "Enter") {
        this.#isDown = !this.#isDown;
        this.#move(this.#pen);
      } else if (event.key === "Delete" || event.key === "Backspace") this.#clear();
      else return;
      event.preventDefault();
      event.stopPropagation();
    };
  }

  /** @param {Point} to */
  #move([x, y]) {
    const from = this.#pen;
    this.#pen = [clamp(x, 0, SIZE), clamp(y, 0, SIZE)];
    if (this.#isDown) this.#strokes.push(...from, ...this.#pen);
    this.#show();
  }

  #clear() {
    [this.#strokes, this.#isDown] = [[], false];
    this.#show();
  }

  /** Draws the pad again, as a change of theme needs. */
  repaint() {
    this.#show();
  }

  #show() {
    const [ink, seen] = [this.#canvas, this.#seen].map((canvas) => {
      const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
      context.clearRect(0, 0, canvas.width, canvas.height);
      context.beginPath();
      return context;
    });
    const [strokes, colour] = [this.#strokes, readPalette(document.body)];
    Object.assign(ink, { lineWidth: 20, lineCap: "round", strokeStyle: colour("ink") });
    for (let at = 0; at < strokes.length; at += 4) {
      ink.moveTo(strokes[at], strokes[at + 1]);
      // A stroke of no length would leave no dot.
      ink.lineTo(strokes[at + 2] + 0.01, strokes[at + 3]);
    }
    ink.stroke();
    if (this.#canvas.matches(":focus-visible")) {
      Object.assign(ink, { lineWidth: this.#isDown ? 10 : 4, strokeStyle: colour("accent") });
      ink.beginPath();
      ink.arc(...this.#pen, 12, 0, 2 * Math.PI);
      ink.stroke();
    }

    const pixels = digitPixels(new Float64Array(strokes));
    seen.fillStyle = colour("ink");
    for (const [pixel, value] of pixels.entries()) {
      seen.globalAlpha = value;
      if (value) seen.fillRect(pixel % SIDE, Math.floor(pixel / SIDE), 1, 1);
    }
    if (strokes.length)
      this.#models ??= this.#files.map((file) => Model.read(file, "a digit reader"));
    for (const [index, answer] of this.#answers.entries()) {
      const model = strokes.length ? this.#models?.[index] : undefined;
      setText(answer, model ? this.#names[model.label(pixels)] : "–");
    }
  }
}
