/** From the runs of an experiment to what is plotted and listed. */
/** @import { Attack } from "./card.js" */
/** @import { Sweep } from "./sweeps.js" */
/** @import { Status } from "./types.js" */

import { isRecovered } from "./controls.js";

/** @typedef {{ attack: Attack, value: number, seed: number, status: Status }} Sample */
/**
 * @typedef {object} Group One attack's ended runs at one value.
 * @property {number} value
 * @property {number} runs
 * @property {number} misses
 * @property {{ height: number, recovered: boolean }[]} points Runs that a logarithmic axis can show.
 * @property {number} [median]
 */

/** @param {number[]} values */
function median(values) {
  const [sorted, middle] = [[...values].sort((a, b) => a - b), (values.length - 1) / 2];
  return values.length ? (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2 : undefined;
}

/** @param {Sample} sample */
export const hasEnded = ({ status }) => status.state === "done" || status.state === "error";

/** @param {Sweep} sweep @param {Sample[]} samples @param {Attack} attack @returns {Group[]} */
export const groupsOf = (sweep, samples, attack) =>
  sweep.values.map((value) => {
    const own = samples.filter((each) => each.attack === attack && each.value === value);
    const ended = own.filter(hasEnded).map(({ status }) => status);
    const points = ended.flatMap((status) => {
      const height = status.state === "done" && sweep.measure(status.measurement);
      return height ? [{ height, recovered: isRecovered(status) }] : [];
    });
    const counted = points.filter(({ recovered }) => recovered || sweep.keepsMisses);
    const misses = ended.filter((status) => !isRecovered(status)).length;
    const heights = counted.map(({ height }) => height);
    return { value, runs: ended.length, misses, points, median: median(heights) };
  });

/** The least-squares slope of the medians on logarithmic axes, given three or more. @param {Group[]} groups */
export function slopeOf(groups) {
  const points = groups.flatMap(({ value, median }) =>
    median ? [[Math.log(value), Math.log(median)]] : [],
  );
  if (points.length < 3) return undefined;
  /** @param {(point: number[]) => number} term */
  const mean = (term) => points.reduce((sum, point) => sum + term(point), 0) / points.length;
  const centre = mean(([x]) => x);
  return mean(([x, y]) => (x - centre) * y) / mean(([x]) => (x - centre) ** 2);
}
