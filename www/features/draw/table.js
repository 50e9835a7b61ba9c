/** Every weight of the draft as a text box, with buttons that add and remove neurons. */
/** @import { Store } from "../../state/store.js" */
/** @import { Network } from "../../types.js" */

import { button, make, numberField } from "../../lib/dom.js";
import { readDecimal } from "../../text/numbers.js";
import { slopesOf } from "../../victim/activations.js";
import { addNeuron, MOST_NEURONS, removeNeuron, setParameter } from "../../victim/edits.js";
import { Model } from "../../wasm/hardlabel.js";
import { columnName, unitOf } from "../../widgets/names.js";
import { table, tintedName } from "../../widgets/table.js";
import { say } from "./text.js";

/** Layer by layer and row by row: the weights, the bias, and a leaky neuron's slope. @param {Network} network */
const valuesOf = ({ layers }) =>
  layers.flatMap((layer) =>
    layer.weight.flatMap((weights, row) =>
      [...weights, layer.bias[row], slopesOf(layer)?.[row] ?? []].flat(),
    ),
  );

export class WeightTable {
  /** In the order of layers, rows and columns. @type {HTMLInputElement[]} */
  #boxes = [];
  #shape = "";
  element = make("div");
  /** The network in the boxes. @type {Network | undefined} */
  #shown;
  #store;
  #select;

  /** @param {Store} store @param {(row: number) => void} select Told of the first layer's row in focus. */
  constructor(store, select) {
    this.#store = store;
    this.#select = select;
  }

  /** @param {Network} network */
  show(network) {
    if (network === this.#shown) return;
    const before = this.#shown ? valuesOf(this.#shown) : [];
    this.#shown = network;
    const shape = network.layers.map(({ bias, activation }) => [bias.length, activation]).join();
    if (shape !== this.#shape) {
      const focused = this.element.contains(document.activeElement);
      this.#shape = shape;
      this.#boxes = [];
      this.element.replaceChildren(
        ...network.layers.flatMap((_, layer) => this.#layer(network, layer)),
      );
      if (focused) [...this.element.querySelectorAll("button")].at(-1)?.focus();
    }
    const values = valuesOf(network);
    for (const [index, box] of this.#boxes.entries()) {
      // A visitor may have moved on to this box, and be typing, before the last edit is drawn.
      const isInUse = box === document.activeElement && !box.ariaInvalid;
      if (isInUse && values[index] === before[index]) continue;
      box.value = String(values[index]);
      box.ariaInvalid = null;
    }
  }

  /** @param {(draft: Network) => Network} change @returns Whether it was made. */
  #apply(change) {
    const { state, act } = this.#store;
    try {
      const network = change(state.drawing.now.network);
      // The core refuses weights that are finite but would overflow.
      Model.fromLayers(network).free();
      act.edit(network);
      act.keep();
      return true;
    } catch (error) {
      act.complain(error);
      return false;
    }
  }

  /** @param {Network} network @param {number} layer */
  #layer(network, layer) {
    const { weight, slope } = network.layers[layer];
    const hidden = layer < network.layers.length - 1;
    const columns = [
      ...weight[0].map((_, column) => columnName(network, layer, column)),
      say("page.bias"),
      ...(slope === undefined ? [] : [say("page.leak")]),
    ];
    const rows = weight.map((_, row) => {
      const { name, tone } = unitOf(network, layer, row);
      /** @type {HTMLElement[]} */
      const cells = columns.map((part, column) =>
        this.#box(`${name}, ${part}`, [layer, row, column]),
      );
      /** The second click of two would land on the next neuron's button. @param {MouseEvent} event */
      const onclick = ({ detail }) => {
        if (detail < 2) this.#apply((draft) => removeNeuron(draft, layer, row));
      };
      const remove = {
        ariaLabel: say("draw.remove", { name }),
        disabled: weight.length < 2,
        onclick,
      };
      if (hidden) cells.push(make("button", { type: "button", ...remove }, "×"));
      return [tintedName(name, tone), ...cells];
    });
    const weights = table(["", ...columns], rows, { className: "weights" });
    if (!hidden && layer > 0) return [weights];
    const add = () =>
      this.#apply((draft) => addNeuron(draft, layer, this.#store.state.drawing.now.axes));
    const text = say(network.layers.length > 2 ? "draw.add-neuron-layer" : "draw.add-a-neuron", {
      layer: layer + 1,
    });
    return [
      weights,
      button(text, add, { className: "link", disabled: weight.length >= MOST_NEURONS }),
    ];
  }

  /** @param {string} name @param {[number, number, number]} place */
  #box(name, place) {
    const box = numberField(name);
    if (place[0] === 0) box.onfocus = () => this.#select(place[1]);
    box.onchange = () => {
      const read = () => readDecimal(box.value, say("draw.the-weight", { name }));
      box.ariaInvalid = this.#apply((draft) => setParameter(draft, place, read())) ? null : "true";
    };
    this.#boxes.push(box);
    return box;
  }
}
