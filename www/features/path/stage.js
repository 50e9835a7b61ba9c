/** What a chapter fills: its pictures, the sentence under them, its controls and its links. */
/** @import { Job } from "../../types.js" */
/** @import { View } from "../../wasm/hardlabel.js" */

import { box, button, make, setText, tint } from "../../lib/dom.js";
import { messageOf } from "../../text/errors.js";
import { encodeLink } from "../../wasm/hardlabel.js";
import { Figure } from "../../widgets/figure.js";
import { say } from "./text.js";

/** The marks that a picture's key can explain: a sign like each, and its colour. */
const KEY = /** @type {const} */ ({
  yes: ["●", "label-1"],
  no: ["○", "label-0"],
  approved: ["●", "label-1"],
  refused: ["○", "label-0"],
  found: ["◆", "ink"],
  boundary: ["━", "ink"],
  hidden: ["╍", "muted"],
  gap: ["━", "accent"],
  piece: ["━", "accent"],
  measured: ["─", "muted"],
  fold: ["━", "neuron-0"],
  neuron: ["╍", "neuron-0"],
  bend: ["●", "neuron-1"],
  start: ["─", "muted"],
  positive: ["━", "label-1"],
  negative: ["╍", "label-0"],
  changed: ["■", "label-1"],
  silent: ["■", "muted"],
  wrong: ["▨", "danger"],
});

export class Stage {
  #pictures = box("pictures");
  #caption = make("p", { id: "caption", ariaLive: "polite" }, say("page.loading"));
  #key = box("key");
  #formula = make("p", { className: "formula" });
  #controls = box("controls");
  element = box("bench", this.#pictures, this.#key, this.#formula, this.#caption, this.#controls);
  /** Links for whoever wants more. */
  further = box("further");
  #frame = 0;
  #description;

  /** @param {string} description Of the picture, for those who cannot see it. @param {AbortSignal} signal Ends with the chapter. */
  constructor(description, signal) {
    this.#description = description;
    this.signal = signal;
    signal.addEventListener("abort", () => this.stop());
  }

  /** Adds a picture beside the others. @param {string} [kind] `square`, or `inset` for a network's diagram. */
  figure(kind = "") {
    const title = make("p", { className: "title" });
    const canvas = make("canvas", { role: "img", ariaLabel: this.#description });
    const element = box(`picture ${kind}`, title, box("view", canvas));
    element.dataset.thing = kind === "inset" ? "network,neuron" : "victim";
    this.#pictures.append(element);
    const figure = new Figure(element);
    if (kind === "inset") {
      figure.surface.isPlane = false;
      canvas.ariaLabel = say("path.the-network");
    }
    /** @param {string} text */
    const entitle = (text) => setText(title, text);
    return Object.assign(figure, { entitle });
  }

  /** Adds something that is no canvas beside the pictures. @param {HTMLElement} element */
  beside(element) {
    this.#pictures.append(element);
  }

  /** Says what the picture's marks mean. @param {(keyof typeof KEY)[]} marks */
  key(...marks) {
    /** @param {keyof typeof KEY} mark */
    const entry = (mark) => {
      const sign = tint(make("span", { ariaHidden: "true" }, KEY[mark][0]), KEY[mark][1]);
      return make("span", {}, sign, say(`path.key-${mark}`));
    };
    this.#key.replaceChildren(...marks.map(entry));
  }

  /** The arithmetic behind the picture. @param {string} text */
  formula(text) {
    setText(this.#formula, text);
  }

  /** @param {string} sentence */
  tell(sentence) {
    this.#caption.role = null;
    setText(this.#caption, sentence);
  }

  /** @param {string} sentence */
  complain(sentence) {
    this.tell(sentence);
    this.#caption.role = "alert";
  }

  /** Does some work unless the chapter has been left, and tells of its failure. @param {() => unknown} work */
  async attempt(work) {
    try {
      if (!this.signal.aborted) await work();
    } catch (error) {
      this.complain(say("page.did-not-work", { cause: messageOf(error) }));
    }
  }

  /** Any use of a control stops what is playing. @param {string} name @param {() => unknown} press @param {string} [className] */
  button(name, press, className = "") {
    const element = button(name, () => this.#use(press), { className });
    this.#controls.append(element);
    return element;
  }

  /** @param {string} name @param {[min: number, max: number, step: number]} range @param {number} value @param {(value: number) => unknown} change @param {(value: number) => string} [write] Its value, to show beside it. */
  slider(name, [min, max, step], value, change, write) {
    const input = make("input", { type: "range", min: `${min}`, max: `${max}`, step: `${step}` });
    input.valueAsNumber = value;
    const shown = make("span", { className: "value", ariaHidden: "true" });
    const note = () => {
      if (write) shown.textContent = input.ariaValueText = write(input.valueAsNumber);
    };
    input.oninput = () => {
      note();
      this.#use(() => change(input.valueAsNumber));
    };
    note();
    this.#controls.append(make("label", {}, make("span", {}, name), input, shown));
    return input;
  }

  /** A link to the demo. @param {string} name @param {Job} job @param {View} [view] */
  link(name, { source, settings }, view = {}) {
    if ("file" in source) return;
    const fragment = encodeLink({ victim: source, settings, view, position: 0 });
    this.further.append(make("a", { href: `${location.pathname}#${fragment}` }, name));
  }

  /** Calls `show` with a share that runs up to 1. With reduced motion, that is its only value. @param {number} seconds @param {(share: number) => void} show */
  play(seconds, show) {
    this.stop();
    if (this.signal.aborted) return;
    const [start, isCalm] = [
      performance.now(),
      matchMedia("(prefers-reduced-motion: reduce)").matches,
    ];
    const frame = () => {
      const share = isCalm ? 1 : Math.min(1, (performance.now() - start) / 1000 / seconds);
      if (share < 1) this.#frame = requestAnimationFrame(frame);
      show(share);
    };
    frame();
  }

  stop() {
    cancelAnimationFrame(this.#frame);
  }

  /** @param {() => unknown} work */
  #use(work) {
    this.stop();
    this.element.classList.add("tried");
    this.attempt(work);
  }
}
