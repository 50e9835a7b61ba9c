/** The defences and their dials. The words of each are `defend.NAME-…` in the catalogue. */
/** @import { Defences } from "../../wasm/hardlabel.js" */

import { count, textOf } from "../../text/say.js";

/** @typedef {keyof Defences} Kind */

/** Fifteen round values, from 3·10^power up. @param {number} power */
const stopsFrom = (power) =>
  Array.from({ length: 15 }, (_, stop) =>
    Number(`${[3, 5, 10, 20][stop % 4]}e${power + Math.floor(stop / 4)}`),
  );

const LENGTHS = stopsFrom(-4);

/** From the client to the network, each with the value that it is switched on at. @type {Record<Kind, { stops: number[], usual: number | true }>} */
export const KINDS = {
  budget: { stops: stopsFrom(1), usual: 100 },
  watchdog: { stops: LENGTHS, usual: 0.01 },
  clamp: { stops: stopsFrom(-2), usual: 2 },
  grid: { stops: LENGTHS, usual: 0.3 },
  refuse: { stops: LENGTHS, usual: 0.2 },
  noise: { stops: LENGTHS, usual: 0.2 },
  wobble: { stops: LENGTHS, usual: 0.01 },
  float32: { stops: [], usual: true },
};

export const NAMES = /** @type {Kind[]} */ (Object.keys(KINDS));

/** The eight values of a curve. @param {Kind} kind */
export const sweepOf = (kind) => KINDS[kind].stops.filter((_, stop) => stop % 2 === 0);

/** Those that are on, in their order. @param {Defences} defences */
export const kindsIn = (defences) =>
  /** @type {Kind[]} */ (Object.keys(defences)).filter((kind) => defences[kind]);

/** @param {Defences} defences @param {Kind[]} kinds @returns {Defences} */
export const only = (defences, kinds) =>
  Object.fromEntries(kinds.filter((kind) => defences[kind]).map((kind) => [kind, defences[kind]]));

/** A dial keeps its place in the order, and a switch restores the usual order. @param {Defences} defences @param {Kind} kind @param {number | boolean} value */
export function turned(defences, kind, value) {
  const next = { ...defences, [kind]: value };
  return only(next, defences[kind] ? kindsIn(next) : NAMES);
}

/** As the command takes them: `grid=0.1,float32`. @param {Defences} defences */
export const written = (defences) =>
  kindsIn(defences)
    .map((kind) => (kind === "float32" ? kind : `${kind}=${defences[kind]}`))
    .join();

/** @param {Kind} kind */
export const nameOf = (kind) => textOf({ key: `defend.${kind}-name` });

/** A name with its value. @param {Defences} defences @param {Kind} kind */
export const settingOf = (defences, kind) =>
  kind === "float32" ? nameOf(kind) : `${nameOf(kind)} ${count(Number(defences[kind]))}`;

/** @param {Kind} kind */
export const toneOf = (kind) => `neuron-${NAMES.indexOf(kind)}`;
