/**
 * Figures from Tables 1 and 2 of Chen et al., "Hard-Label Cryptanalytic Extraction of Neural Network
 * Models" (ASIACRYPT 2024), at the finest precision that they give for each victim.
 */

import { say } from "./text.js";

/**
 * @typedef {object} Published
 * @property {number} [low] The first digit of an MNIST pair.
 * @property {string} shape
 * @property {string} [example] Our victim, where it is not a random one.
 * @property {number} precision
 * @property {number} log2Queries
 * @property {number} log2Error Of max|θ − θ̂|.
 */

/** @type {(shape: string, precision: number, log2Queries: number, log2Error: number) => Published} */
const random = (shape, precision, log2Queries, log2Error) => ({
  shape,
  precision,
  log2Queries,
  log2Error,
});

/** @type {(low: number, log2Error: number) => Published} */
const pair = (low, log2Error) => ({
  ...random("784-2-1", 1e-14, 20.32, log2Error),
  low,
  example: `mnist-${low}vs${low + 1}-784-2-1`,
});

/** @param {Published} published */
export const victimName = ({ shape, low }) =>
  low === undefined ? shape : say("example.mnist-pair", { no: low, yes: low + 1 });

export const RANDOM = [
  random("512-2-1", 1e-14, 19.59, -24.62),
  random("2048-4-1", 1e-14, 23.51, -17.75),
  random("25120-4-1", 1e-16, 26.67, -23.19),
  random("50240-2-1", 1e-16, 26.31, -22.67),
  random("32-2-2-1", 1e-14, 17.56, -20.61),
  random("512-2-2-1", 1e-14, 21.59, -17.29),
  random("1024-2-2-1", 1e-14, 22.49, -20.38),
];

export const MNIST = [
  pair(0, -22.81),
  pair(2, -15.06),
  pair(4, -15.81),
  pair(6, -12.91),
  pair(8, -21.72),
];
