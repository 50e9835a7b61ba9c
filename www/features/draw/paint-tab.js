/** The Paint tab: brushes, letters, data sets, and how training went. */
/** @import { Drawing, Painting } from "../../state/state.js" */
/** @import { Store } from "../../state/store.js" */
/** @import { DataSet } from "../../wasm/hardlabel.js" */

import { box, button, inlineNote, make, setText, tint } from "../../lib/dom.js";
import { labelTone } from "../../render/palette.js";
import { sentences } from "../../text/say.js";
import { neuronCount } from "../../victim/network.js";
import { isPlain, NOTHING } from "../../victim/painting.js";
import { dataSet } from "../../wasm/hardlabel.js";
import { letter } from "./letter.js";
import { say } from "./text.js";

/** @returns {[DataSet, string][]} */
const dataSets = () => [
  ["circle", say("draw.circle")],
  ["moons", say("draw.moons")],
  ["xor", say("draw.xor")],
  ["spiral", say("draw.spiral")],
];

/** Each label's name and face. The faces have the shapes that `drawAnswer` gives the labels. @returns {[number, string, string][]} */
const brushes = () => [
  [1, say("draw.paint-yes"), say("draw.brush-yes")],
  [0, say("draw.erase"), say("draw.erase")],
  [2, say("draw.paint-class-2"), "△ 2"],
  [3, say("draw.paint-class-3"), "▲ 3"],
  [4, say("draw.paint-class-4"), "□ 4"],
];

/** Below this, the painting has more detail than the largest victim can hold. */
const GOOD_OVERLAP = 0.85;

/** @param {string} name @param {HTMLElement[]} controls */
const row = (name, ...controls) =>
  make(
    "div",
    { className: "choices", role: "group", ariaLabel: name },
    inlineNote(name),
    make("div", {}, ...controls),
  );

/** @param {Drawing} drawing */
function statusOf({ now: { network, painting, overlap }, training }) {
  if (training) return say("draw.training");
  if (!painting) return say("draw.victim-answers-painted-stroke");
  if (network === NOTHING && isPlain(painting)) return say("draw.nothing-painted-yet");
  if (overlap === undefined) return isPlain(painting) ? say("draw.nothing-painted-yet-stroke") : "";
  const neurons = neuronCount(network);
  const score = say("draw.neurons-learnt-your-painting", {
    count: neurons,
    overlap: Math.floor(100 * overlap),
  });
  return sentences(score, overlap < GOOD_OVERLAP && say("draw.bolder-simpler-shapes-fit"));
}

export class PaintTab {
  #brushes;
  #typed;
  /** The painting of the letter in the field. @type {Painting | undefined} */
  #lettered;
  #status = make("p", { id: "training", role: "status" });

  /** @param {Store} store */
  constructor(store) {
    const { act } = store;
    /** @param {Painting} painting */
    const replace = (painting) => {
      act.paint(painting);
      act.learn();
    };
    this.#brushes = brushes().map(([brush, ariaLabel, face]) => {
      const element = button(face, () => act.setDraw({ brush }), { ariaLabel });
      return brush ? tint(element, `${labelTone(brush)}-text`) : element;
    });
    const typed = make("input", {
      type: "text",
      id: "letter",
      ariaLabel: say("draw.type-a-letter"),
      placeholder: say("draw.type-a-letter"),
      autocomplete: "off",
      autocapitalize: "characters",
      spellcheck: false,
    });
    typed.oninput = (event) => {
      const fresh = (event instanceof InputEvent && event.data) || typed.value;
      const character = [...fresh.trim()].at(-1) ?? "";
      if (!(event instanceof InputEvent && event.isComposing)) typed.value = character;
      if (!character) return;
      this.#lettered = letter(character, store.state.drawing.brush || 1);
      replace(this.#lettered);
    };
    // The browser's own Undo, from a menu or a shake, would type the last letter again.
    typed.onbeforeinput = (event) => {
      if (event.inputType.startsWith("history")) event.preventDefault();
      if (event.inputType === "historyUndo" && document.activeElement === typed) act.undo();
    };
    this.#typed = typed;
    const sets = dataSets().map(([id, name]) => button(name, () => replace(dataSet(id))));
    this.element = box(
      "easel",
      row(say("draw.brush"), ...this.#brushes),
      row(say("draw.start-from"), typed, button(say("draw.clear"), act.clear), ...sets),
      this.#status,
    );
  }

  /** @param {Drawing} drawing */
  show(drawing) {
    for (const [index, element] of this.#brushes.entries()) {
      element.ariaPressed = String(brushes()[index][0] === drawing.brush);
    }
    if (this.#lettered && drawing.now.painting !== this.#lettered)
      [this.#typed.value, this.#lettered] = ["", undefined];
    this.#status.ariaBusy = drawing.training ? "true" : null;
    setText(this.#status, statusOf(drawing));
  }
}
