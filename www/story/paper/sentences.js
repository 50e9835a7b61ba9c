/** What the story and the worksheet say of one run's pieces, guesses and systems. */
/** @import { Working } from "../../types.js" */
/** @import { Piece } from "../scene.js" */

import { nouns, plural, subscript } from "../../text/format.js";
import { count, listOf } from "../../text/say.js";
import { figure, pieceName, tuple } from "./notation.js";

/** A sentence names this many numbers of a vector, or pieces of a list. */
const MOST = 3;

/** @param {Piece[]} pieces */
export function aboutMerging(pieces) {
  const points = pieces.reduce((sum, { seen }) => sum + seen, 0);
  return points > pieces.length
    ? `Points on the same piece are duplicates, and merge: ${count(points)} points make ${plural(pieces.length, "piece")}.`
    : `So far, each point has a piece of its own: there are ${count(points)}.`;
}

/** @param {number} pieces */
export const aboutSignature = (pieces) =>
  [
    "Without a piece of boundary, nothing is known of the normalized model signature.",
    "This piece, with its slope Γ and offset B, is what is known of the normalized model signature.",
  ][pieces] ??
  `These ${pieces} pieces, each with its slope Γ and offset B, are what is known of the normalized model signature.`;

/** @param {number[]} hidden The layers that are solved. @param {number} pieces */
export function aboutPatterns(hidden, pieces) {
  if (!hidden.length) return "There are no neurons to tell apart, so one piece is enough.";
  const needed = hidden.reduce((sum, width) => sum + width, 1);
  const alone = hidden.length > 1 ? "alone in its layer" : "on alone";
  const lack = pieces < needed ? ` It has ${plural(pieces, "piece")}.` : "";
  return `Each piece has its own activation pattern. The attack needs ${needed}: each neuron ${alone}, and all on.${lack}`;
}

/** @param {number[]} ids */
export function piecesNamed(ids) {
  const names = ids.slice(0, MOST).map(pieceName);
  if (ids.length > MOST) names.push(`${ids.length - MOST} more`);
  return `${nouns(ids.length, "piece")} ${listOf(names)}`;
}

/** Why the first filter that objects to a candidate does. @param {Working["checks"]} checks */
export function objection({ droppedBy, missing, contradicted, agreeing, asked }) {
  if (droppedBy === "signature") return `its signature lacks ${piecesNamed(missing)}`;
  if (droppedBy === "sign")
    return `on piece ${pieceName(contradicted ?? 0)} its signs contradict the guess`;
  return `it gets ${count(asked - agreeing)} of ${count(asked)} earlier answers wrong`;
}

/** The pieces that the first filter objects to. @param {Working["checks"]} checks */
export function offending({ droppedBy, missing, contradicted }) {
  if (droppedBy === "signature") return missing;
  return contradicted === undefined ? [] : [contradicted];
}

/** @type {(working: Working, isKept: boolean) => string} */
export const guessNote = ({ checks }, isKept) =>
  isKept ? "the best guess" : checks.droppedBy ? "a wrong guess" : "a guess that passes";

/** @param {Working} working @param {boolean} isKept */
export function aboutGuess({ roles, checks }, isKept) {
  const name = `piece ${pieceName(roles[roles.length - 1].piece)}`;
  const subject =
    roles.length > 1 ? `This guess, with all on along ${name},` : `The network of ${name}`;
  if (!checks.droppedBy) return `${subject} passes all three filters.`;
  return `${subject} ${isKept ? "is the best, though" : "fails:"} ${objection(checks)}.`;
}

/** @param {Working} working @param {number} layer @param {number[]} hidden All the victim's layers. @param {number} inputs */
export function aboutLayer({ layers }, layer, hidden, inputs) {
  const [{ piece, solution }] = layers[layer].neurons;
  const [name, isLast] = [`piece ${pieceName(piece)}`, layer === layers.length - 1];
  const weights = tuple(solution, MOST, layer ? solution.length : inputs);
  if (layers.length === 1) {
    const why = hidden.length
      ? "A layer of one neuron acts as a threshold, so"
      : "With no hidden layer,";
    return `${why} the slope of ${name} is the weights, up to a positive factor: ${weights}.`;
  }
  if (layer === 0) {
    const whose = layers.length > 2 ? "a neuron of layer 1" : "one neuron";
    return `With ${whose} on alone, the slope is its weights, up to the sign. So ${name} gives neuron 1 ${weights}.`;
  }
  if (isLast) {
    const mixed = layer > 1 ? `those of layer ${layer}` : "the neurons’ weights";
    const whose = hidden.length > layer ? "lone neuron’s" : "output’s";
    return `With all on, the slope of ${name} is a mix of ${mixed}. The shares are the ${whose} weights: ${weights}.`;
  }
  const number = hidden.slice(0, layer).reduce((sum, width) => sum + width, 1);
  return `Layer ${layer + 1} sees the inputs only through layer ${layer}, so ${name} mixes that layer’s slopes. The shares give neuron ${number} ${weights}.`;
}

/** @param {Working} working */
export const aboutEquations = ({ biases: { length } }) =>
  length === 1
    ? "On the boundary the output is zero, which is one equation for the one bias."
    : `On the boundary the output is zero, so the ${length} pieces of the guess give ${length} equations for the ${length} biases.`;

/** @param {Working} working @param {boolean} isInSpace */
export function aboutBiases({ biases }, isInSpace) {
  const values = biases.slice(0, MOST).map((b, index) => `b${subscript(index + 1)} = ${figure(b)}`);
  if (biases.length > MOST) values.push(`${biases.length - MOST} more`);
  if (biases.length === 1) return `Solving gives ${values}, and slides the boundary into place.`;
  return isInSpace
    ? `Solving gives ${listOf(values)}, and slides every neuron’s plane into place.`
    : `Solving gives ${listOf(values)}, and slides every line into place.`;
}

/** @param {number[]} left The candidates, and how many each filter left. */
export function aboutFilters([all, ...left]) {
  const [signature, sign, agreeing] = left.map(count);
  return all
    ? `The pieces allow ${plural(all, "candidate")}. With no new question, the signature filter leaves ${signature}, the sign filter ${sign}, and the prediction matching ratio ${agreeing}.`
    : "No guess about these pieces gives a complete network.";
}
