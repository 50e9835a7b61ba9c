/** The shape of a network, and how its neurons are numbered. */

/** @param {import("../types.js").Network} network */
export const hiddenWidths = (network) =>
  network.layers.slice(0, -1).map((layer) => layer.bias.length);

/** Hidden neurons count from 1 through all layers. @type {(hidden: number[], layer: number, index: number) => number} */
export const neuronNumber = (hidden, layer, index) =>
  hidden.slice(0, layer).reduce((sum, width) => sum + width, index + 1);
