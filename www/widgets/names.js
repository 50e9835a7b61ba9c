/** What tables and pictures call the parts of a network. */
/** @import { Network, Picture } from "../types.js" */

import { neuronTone } from "../render/palette.js";
import { inputName, neuronName, subscript } from "../text/format.js";
import { say } from "../text/say.js";
import { hiddenWidths, neuronNumber } from "../victim/network.js";

/** The name and colour of a row of weights. @param {Network} network @param {number} layer @param {number} row */
export function unitOf(network, layer, row) {
  const hidden = hiddenWidths(network);
  if (layer === hidden.length) {
    return {
      name: say(network.layers[layer].bias.length > 1 ? "page.class" : "page.output", {
        label: row,
      }),
      tone: "ink",
    };
  }
  const number = neuronNumber(hidden, layer, row);
  return { name: neuronName(number), tone: neuronTone(number) };
}

/** What a column of weights multiplies. @param {Network} network @param {number} layer @param {number} column */
export const columnName = (network, layer, column) =>
  layer
    ? `h${subscript(neuronNumber(hiddenWidths(network), layer - 1, column))}`
    : inputName(column);

/** @type {Record<Picture["kind"], number[]>} */
const INPUTS = { whole: [0, 1], line: [0], rows: [], slice: [] };

/** Only inputs are named and numbered. @param {Picture} picture @param {string[]} [names] */
export function axesOf({ kind, inputs }, names) {
  const [across = "", up = ""] = (inputs ?? INPUTS[kind]).map((input) => inputName(input, names));
  return [across, up, inputName(2, names)];
}
