/** A visitor draws a digit, the victim and its copy both read it, and the copy fools the victim. */
/** @import { Digit } from "../../wasm/hardlabel.js" */
/** @import { Point } from "../../types.js" */

import { box, button, contextOf, make, note, pointerIn, setText } from "../../lib/dom.js";
import { clamp, distance } from "../../lib/geometry.js";
import { ARROWS } from "../../render/gestures.js";
import { readPalette } from "../../render/palette.js";
import { sentences } from "../../text/say.js";
import { digitPixels, Model } from "../../wasm/hardlabel.js";
import { fooling } from "./fooling.js";
import { say } from "./text.js";

/** The pad's own units, which a link holds in a byte each, a key's step in them, and the side of an MNIST image. */
const [SIZE, STEP, SIDE] = [255, 18, 28];
/** A link holds no more. */
const MOST_STROKES = 500;
/** A pointer draws a stroke once it has moved this far. */
const LEAST_STROKE = 4;

export class Pad {
  /** Four numbers to a stroke. @type {number[]} */
  #strokes = [];
  /** @type {Point} */
  #pen = [128, 64];
  #isDown = false;
  /** Read at the first stroke. @type {Model[] | undefined} */
  #models;
  #canvas = make("canvas", {
    className: "ink",
    width: SIZE,
    height: SIZE,
    tabIndex: 0,
    role: "application",
    ariaLabel: say("pad.hint"),
  });
  #seen = make("canvas", {
    width: SIDE,
    height: SIDE,
    role: "img",
    ariaLabel: say("pad.what-both-see"),
  });
  #answers = [make("dd"), make("dd")];
  #fool = button("", () => this.#report(true), { className: "primary" });
  #fooled = make("div", { className: "fooled", ariaLive: "polite" });
  #hint = note();
  /** What the state held when it was last shown. @type {Digit | undefined} */
  #digit;
  #files;
  #names;
  #sample;
  #keep;

  /**
   * @param {object} reader
   * @param {Uint8Array[]} reader.files The victim's and the recovered one's.
   * @param {string[]} reader.names Of the labels.
   * @param {number[]} [reader.sample] A real digit, which stands in while nothing is drawn.
   * @param {(digit: Digit | undefined) => void} keep
   */
  constructor({ files, names, sample }, keep) {
    this.#files = files;
    this.#names = names;
    this.#sample = sample;
    this.#keep = keep;
    const readers = [say("page.victim"), say("pad.recovered")].map((text, index) =>
      make("div", {}, make("dt", {}, text), this.#answers[index]),
    );
    const clear = button(say("pad.clear"), () => this.#clear());
    this.element = box(
      "pad",
      this.#canvas,
      make("dl", { className: "scores", ariaLive: "polite", ariaAtomic: "true" }, ...readers),
      box("seen", clear, this.#seen, say("pad.both-see")),
      this.#fool,
      this.#fooled,
      this.#hint,
    );
    this.#bind();
    this.#show();
  }

  /** @param {Digit | undefined} digit */
  follow(digit) {
    if (digit === this.#digit) return;
    [this.#digit, this.#strokes] = [digit, [...(digit?.strokes ?? [])]];
    this.#show();
    const image = this.#strokes.length
      ? [...digitPixels(new Float64Array(this.#strokes))]
      : this.#sample;
    this.#fooled.replaceChildren(
      ...(digit?.fooled && image ? fooling(image, this.#read(), this.#names) : []),
    );
    if (digit?.fooled) this.#fooled.scrollIntoView({ block: "nearest" });
  }

  /** @param {boolean} fooled */
  #report(fooled) {
    this.#keep(
      fooled || this.#strokes.length ? { strokes: [...this.#strokes], fooled } : undefined,
    );
  }

  #read() {
    this.#models ??= this.#files.map((file) => Model.read(file, say("pad.a-digit-reader")));
    return this.#models;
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
      const [u, v] = [x / canvas.clientWidth, y / canvas.clientHeight];
      return [clamp(Math.round(u * SIZE), 0, SIZE), clamp(Math.round(v * SIZE), 0, SIZE)];
    };
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      [this.#pen, this.#isDown] = [place(event), true];
      this.#move(this.#pen);
    };
    canvas.onpointermove = (event) => {
      const isFar = distance(this.#pen, place(event)) >= LEAST_STROKE;
      if (isFar && canvas.hasPointerCapture(event.pointerId)) this.#move(place(event));
    };
    canvas.onlostpointercapture = canvas.onblur = () => {
      if (this.#isDown) this.#report(false);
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
      if (this.#isDown) this.#report(false);
      event.preventDefault();
      event.stopPropagation();
    };
  }

  /** @param {Point} to */
  #move([x, y]) {
    const from = this.#pen;
    this.#pen = [clamp(x, 0, SIZE), clamp(y, 0, SIZE)];
    if (this.#isDown && !this.#isFull) this.#strokes.push(...from, ...this.#pen);
    this.#show();
  }

  get #isFull() {
    return this.#strokes.length >= 4 * MOST_STROKES;
  }

  #clear() {
    [this.#strokes, this.#isDown] = [[], false];
    this.#report(false);
    this.#show();
  }

  /** Draws the pad again, as a change of theme needs. */
  repaint() {
    this.#show();
  }

  #show() {
    const [ink, seen] = [this.#canvas, this.#seen].map((canvas) => {
      const context = contextOf(canvas);
      context.clearRect(0, 0, canvas.width, canvas.height);
      context.beginPath();
      return context;
    });
    const [strokes, colour] = [this.#strokes, readPalette(document.body)];
    Object.assign(ink, { lineWidth: 18, lineCap: "round", strokeStyle: colour("ink") });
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
    const [no, yes] = this.#names;
    const only = this.#names.length === 2 && say("pad.both-can-only-answer", { no, yes });
    setText(this.#hint, this.#isFull ? say("pad.full") : sentences(say("pad.hint"), only));
    setText(this.#fool, say(strokes.length ? "pad.fool-the-victim" : "pad.fool-mnist-digit"));
    this.#fool.hidden = !strokes.length && !this.#sample;
    for (const [index, answer] of this.#answers.entries()) {
      const model = strokes.length ? this.#read()[index] : undefined;
      setText(answer, model ? this.#names[model.label(pixels)] : "–");
    }
  }
}
