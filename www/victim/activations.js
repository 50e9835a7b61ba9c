/** The function that follows each hidden layer. */
/** @import { Activation, Layer, Network } from "../types.js" */

import { textOf } from "../text/say.js";

/** @type {Activation[]} */
export const ACTIVATIONS = ["relu", "leaky-relu", "tanh", "sigmoid", "silu", "gelu"];

/** That of the core's random victims. PyTorch's 0.01 could not be seen. */
const USUAL_SLOPE = 0.1;

/** @param {Activation} activation */
export const activationName = (activation) => textOf({ key: `function.${activation}` });

/** One for each hidden layer. @param {Network} network */
export const activationsOf = ({ layers }) =>
  layers.slice(0, -1).map(({ activation = "relu" }) => activation);

/** Whether it is a curve, so that a neuron is never just on or off. @param {Activation} activation */
export const isCurve = (activation) => activation !== "relu" && activation !== "leaky-relu";

/** Whether its boundary is a curve, with no pieces and no bends. @param {Network} network */
export const isSmooth = (network) => activationsOf(network).some(isCurve);

/** The one that says most of a network: a curve before a leak, and that before ReLU. @param {Network} network @returns {Activation | undefined} */
export function activationOf(network) {
  const all = activationsOf(network);
  return all.find(isCurve) ?? all.find((each) => each !== "relu") ?? all[0];
}

/** Each neuron's slope below zero, if the layer is leaky. @param {Layer} layer */
export const slopesOf = ({ bias, slope }) =>
  typeof slope === "number" ? bias.map(() => slope) : slope;

/** The same weights with another activation after every hidden layer. @type {(network: Network, activation: Activation) => Network} */
export const withActivation = ({ layers }, activation) => ({
  layers: layers.map(({ weight, bias }, depth) => {
    if (depth === layers.length - 1 || activation === "relu") return { weight, bias };
    return { weight, bias, activation, ...(activation === "leaky-relu" && { slope: USUAL_SLOPE }) };
  }),
});
