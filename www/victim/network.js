/** The shape of a network, and how its neurons are numbered. */
/** @import { Network } from "../types.js" */

import { mix } from "../lib/geometry.js";
import { total } from "../lib/values.js";

/** @param {Network} network */
export const hiddenWidths = (network) =>
  network.layers.slice(0, -1).map((layer) => layer.bias.length);

/** Hidden neurons count from 1 through all layers. @type {(hidden: number[], layer: number, index: number) => number} */
export const neuronNumber = (hidden, layer, index) =>
  hidden.slice(0, layer).reduce((sum, width) => sum + width, index + 1);

/** The inputs, and then each layer's outputs. @param {Network} network */
export const widthsOf = ({ layers }) => [
  layers[0].weight[0].length,
  ...layers.map(({ bias }) => bias.length),
];

/** The hidden ones. @param {Network} network */
export const neuronCount = (network) => total(hiddenWidths(network));

/** One output gives two. @param {Network} network */
export const labelCount = ({ layers }) => Math.max(2, layers[layers.length - 1].bias.length);

/** Layer by layer and row by row, each row's bias after its weights. @param {Network} network */
export const parametersOf = ({ layers }) =>
  layers.flatMap(({ weight, bias }) => weight.flatMap((row, index) => [...row, bias[index]]));

/** A network of these widths, whose weights are all zero. @param {number[]} widths @returns {Network} */
export const skeleton = (widths) => ({
  layers: widths.slice(1).map((width, layer) => ({
    weight: Array(width).fill(Array(widths[layer]).fill(0)),
    bias: Array(width).fill(0),
  })),
});

/** The network part of the way from one to another of the same shape. @type {(from: Network, to: Network, share: number) => Network} */
export function blend(from, to, share) {
  if (share <= 0 || share >= 1) return share <= 0 ? from : to;
  /** @type {(ours: number[], theirs: number[]) => number[]} */
  const row = (ours, theirs) => ours.map((value, index) => mix(value, theirs[index], share));
  const layers = from.layers.map(({ weight, bias, ...activation }, layer) => ({
    ...activation,
    weight: weight.map((weights, index) => row(weights, to.layers[layer].weight[index])),
    bias: row(bias, to.layers[layer].bias),
  }));
  return { layers };
}
