/** What tables call the parts of a network. */
/** @import { Network } from "../types.js" */

import { neuronTone } from "../render/palette.js";
import { inputName, subscript } from "../text/format.js";
import { hiddenWidths, neuronNumber } from "../victim/network.js";

/** The name and colour of a row of weights. @param {Network} network @param {number} layer @param {number} row */
export function unitOf(network, layer, row) {
  const hidden = hiddenWidths(network);
  if (layer === hidden.length) {
    return { name: network.layers[layer].bias.length > 1 ? `class ${row}` : "output", tone: "ink" };
  }
  const number = neuronNumber(hidden, layer, row);
  return { name: `neuron ${number}`, tone: neuronTone(number) };
}

/** What a column of weights multiplies. @param {Network} network @param {number} layer @param {number} column */
export const columnName = (network, layer, column) =>
  layer
    ? `h${subscript(neuronNumber(hiddenWidths(network), layer - 1, column))}`
    : inputName(column);
