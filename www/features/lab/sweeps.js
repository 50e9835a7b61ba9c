/** The experiments: what each one varies, and what it plots. */
/** @import { Sample } from "./series.js" */
/** @import { Measurement } from "./types.js" */

/**
 * @typedef {object} Sweep
 * @property {"error-against-precision" | "queries-against-inputs" | "queries-against-neurons"} id
 * @property {number[]} values In rising order.
 * @property {(value: number) => { shape: string, precision: number }} setUp
 * @property {"error" | "queries"} up What is measured.
 * @property {(measurement: Measurement) => number | null | undefined} measure
 * @property {boolean} [keepsMisses] Whether a run that fell short counts towards the median. Its
 * error does; its queries do not, because giving up is cheap.
 */

const FINE = 1e-14;
export const USUAL_SEEDS = 3;

/** Seed by seed, so that a cancelled experiment still spans its range. @type {(sweep: Sweep, seeds: number) => Sample[]} */
export const samplesOf = ({ values }, seeds) =>
  Array.from({ length: seeds }, (_, index) => index + 1).flatMap((seed) =>
    values.flatMap((value) =>
      /** @type {const} */ (["paper", "walk"]).map((attack) => ({
        attack,
        value,
        seed,
        status: { state: "waiting" },
      })),
    ),
  );

/** @param {Sweep} sweep @param {Sample} sample @param {boolean} conditions */
export function trialOf(sweep, { attack, value, seed }, conditions) {
  const { shape, precision } = sweep.setUp(value);
  return { source: { random: { shape, seed, conditions } }, settings: { attack, precision, seed } };
}

/** @param {Measurement} measurement */
const queries = (measurement) => measurement.queries;

/** @type {Sweep[]} */
export const SWEEPS = [
  {
    id: "error-against-precision",
    values: [1e-16, 1e-14, 1e-12, 1e-10, 1e-8, 1e-6],
    setUp: (precision) => ({ shape: "8-3-1", precision }),
    up: "error",
    measure: ({ audit }) => audit?.parameterError,
    keepsMisses: true,
  },
  {
    id: "queries-against-inputs",
    values: [4, 16, 64, 256, 1024],
    setUp: (inputs) => ({ shape: `${inputs}-3-1`, precision: FINE }),
    up: "queries",
    measure: queries,
  },
  {
    id: "queries-against-neurons",
    values: [2, 3, 4, 6, 8],
    setUp: (neurons) => ({ shape: `32-${neurons}-1`, precision: FINE }),
    up: "queries",
    measure: queries,
  },
];
