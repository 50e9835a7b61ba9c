/** The Paint tab: brushes, letters, data sets, and how training went. */
/** @import { Drawing, Painting } from "../../state/state.js" */
/** @import { Store } from "../../state/store.js" */
/** @import { DataSet } from "../../wasm/hardlabel.js" */

import { box, button, inlineNote, make, setText, tint } from "../../lib/dom.js";
import { labelTone } from "../../render/palette.js";
import { plural } from "../../text/format.js";
import { neuronCount } from "../../victim/network.js";
import { isPlain, NOTHING } from "../../victim/painting.js";
import { dataSet } from "../../wasm/hardlabel.js";
import { letter } from "./letter.js";

/** @type {[DataSet, string][]} */
const DATA_SETS = [
  ["circle", "Circle"],
  ["moons", "Moons"],
  ["xor", "XOR"],
  ["spiral", "Spiral"],
];

/** Each label's name and face. The faces have the shapes that `drawAnswer` gives the labels. @type {[number, string, string][]} */
const BRUSHES = [
  [1, "Paint yes", "● yes"],
  [0, "Erase", "Erase"],
  [2, "Paint class 2", "△ 2"],
  [3, "Paint class 3", "▲ 3"],
  [4, "Paint class 4", "□ 4"],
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
  if (training) return "Training…";
  if (!painting) return "The victim’s answers are painted in, so a stroke adds to them.";
  if (network === NOTHING && isPlain(painting)) return "Nothing is painted yet.";
  if (overlap === undefined)
    return isPlain(painting) ? "Nothing is painted yet. A stroke replaces the faded victim." : "";
  const neurons = neuronCount(network);
  const score = `${plural(neurons, "neuron")} learnt your painting: ${Math.floor(100 * overlap)}% overlap.`;
  return overlap < GOOD_OVERLAP ? `${score} Bolder, simpler shapes fit better.` : score;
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
    this.#brushes = BRUSHES.map(([brush, ariaLabel, face]) => {
      const element = button(face, () => act.setDraw({ brush }), { ariaLabel });
      return brush ? tint(element, `${labelTone(brush)}-text`) : element;
    });
    const typed = make("input", {
      type: "text",
      id: "letter",
      ariaLabel: "Type a letter",
      placeholder: "Type a letter",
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
    const sets = DATA_SETS.map(([id, name]) => button(name, () => replace(dataSet(id))));
    this.element = box(
      "easel",
      row("Brush", ...this.#brushes),
      row("Start from", typed, button("Clear", act.clear), ...sets),
      this.#status,
    );
  }

  /** @param {Drawing} drawing */
  show(drawing) {
    for (const [index, element] of this.#brushes.entries()) {
      element.ariaPressed = String(BRUSHES[index][0] === drawing.brush);
    }
    if (this.#lettered && drawing.now.painting !== this.#lettered)
      [this.#typed.value, this.#lettered] = ["", undefined];
    this.#status.ariaBusy = drawing.training ? "true" : null;
    setText(this.#status, statusOf(drawing));
  }
}
