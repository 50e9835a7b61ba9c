/** Changes to a network with two inputs. Each returns a new network and leaves the old one whole. */
/** @import { Network, Plane, Point } from "../types.js" */
/** @import { Axes } from "./units.js" */

import { slopesOf } from "./activations.js";
import { ownLine } from "./units.js";

export const MOST_NEURONS = 16;
export const MOST_HIDDEN_LAYERS = 3;

/** Successive new neurons turn by the golden angle, so that no two are parallel. */
const TURN = Math.PI * (3 - Math.sqrt(5));

/** Dragging gives more digits than anyone wants to read. @param {number} value */
const tidy = (value) => Number(value.toPrecision(4));

/** @param {number[]} shape */
export const canDraw = (shape) =>
  shape[0] === 2 && shape.length <= MOST_HIDDEN_LAYERS + 2 && Math.max(...shape) <= MOST_NEURONS;

/** The line on which a neuron of the first layer switches. @type {(network: Network, row: number) => Plane} */
export function lineOf({ layers: [{ weight, bias }] }, row) {
  return [weight[row][0], weight[row][1], bias[row]];
}

/** @param {Network} network @param {(layers: Network["layers"]) => void} change @returns {Network} */
function edited(network, change) {
  const copy = structuredClone(network);
  change(copy.layers);
  return copy;
}

/** Gives a neuron a line as the panels show it. @param {Network} network @param {number} row @param {Plane} line @param {Axes} axes */
export const setLine = (network, row, line, axes) =>
  edited(network, ([{ weight, bias }]) => {
    const [a, b, c] = ownLine(line, axes);
    [weight[row], bias[row]] = [[a, b], c];
  });

/** Puts a neuron's line through a point. @param {Network} network @param {number} row @param {Point} through */
export const moveLine = (network, row, [x, y]) =>
  edited(network, ([{ weight, bias }]) => {
    bias[row] = tidy(-(weight[row][0] * x + weight[row][1] * y));
  });

/** Turns a neuron's line about a point, so that it runs at `angle`. @param {Network} network @param {number} row @param {Point} about @param {number} angle */
export function turnLine(network, row, about, angle) {
  const turned = edited(network, ([{ weight }]) => {
    const length = Math.hypot(...weight[row]);
    weight[row] = [tidy(length * Math.sin(angle)), tidy(-length * Math.cos(angle))];
  });
  return moveLine(turned, row, about);
}

/** The inverse of `turnLine`'s angle. @param {Plane} line */
export const angleOf = ([a, b]) => Math.atan2(a, -b);

/** The column after the last weight is the bias, and the next a leaky neuron's slope. @param {Network} network @param {[layer: number, row: number, column: number]} place @param {number} value */
export const setParameter = (network, [layer, row, column], value) =>
  edited(network, (layers) => {
    const { weight, bias } = layers[layer];
    if (column < weight[row].length) weight[row][column] = value;
    else if (column === weight[row].length) bias[row] = value;
    else layers[layer].slope = slopesOf(layers[layer])?.with(row, value);
  });

/** Adds a neuron to a hidden layer; a network with none gets its first. @param {Network} network @param {number} layer @param {Axes} [axes] */
export const addNeuron = (network, layer, axes) =>
  edited(network, (layers) => {
    if (layers.length === 1) {
      // relu(f + 1) − 1 has the labels of f, so the boundary stays where it is.
      const [{ weight, bias }] = layers;
      layers.push({
        weight: weight.map((_, row) => weight.map((_, column) => +(row === column))),
        bias: bias.map(() => -1),
      });
      layers[0].bias = bias.map((value) => value + 1);
      return;
    }
    const { weight, bias, slope } = layers[layer];
    if (Array.isArray(slope)) slope.push(slope[0]);
    const angle = TURN * (bias.length + 2);
    const slopes = weight[0].map((_, column) => tidy(Math.cos(angle - (column * Math.PI) / 2)));
    const added = layer ? [...slopes, -0.5] : ownLine([slopes[0], slopes[1], -0.5], axes);
    weight.push(added.slice(0, -1));
    bias.push(added[added.length - 1]);
    for (const row of layers[layer + 1].weight) row.push(0.8);
  });

/** @param {Network} network @param {number} layer @param {number} row */
export const removeNeuron = (network, layer, row) =>
  edited(network, (layers) => {
    const { weight, bias, slope } = layers[layer];
    for (const list of [weight, bias, slope]) if (Array.isArray(list)) list.splice(row, 1);
    for (const weights of layers[layer + 1].weight) weights.splice(row, 1);
  });
