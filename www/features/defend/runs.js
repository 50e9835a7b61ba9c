/** One victim's runs: those on the plot, and the scores of all that have ended. */
/** @import { Job } from "../../types.js" */
/** @import { Defences, Scored } from "../../wasm/hardlabel.js" */
/** @import { Kind } from "./kinds.js" */

import { scoresOf } from "../../worker/defending.js";
import { kindsIn, only, written } from "./kinds.js";

/** @typedef {{ dial: Kind, defences: Defences }} Point A run, and the dial that was turned to get it. */
/** @typedef {{ dial: Kind, others: Defences, points: (Point & { scored: Scored })[] }} Curve Runs that differ in one dial alone, in its order. */

/** Older ones leave the plot. */
const [MOST_POINTS, MOST_CURVES] = [60, 6];
const WORKERS = 2;

/** @param {Point} point */
const othersOf = ({ dial, defences }) =>
  only(
    defences,
    kindsIn(defences).filter((kind) => kind !== dial),
  );

/** @param {Point} point */
const curveOf = (point) => `${point.dial}:${written(othersOf(point))}`;

export class Runs {
  /** @type {Point[]} */
  points = [];
  /** @type {Map<string, Scored>} */
  #scores = new Map();
  #job;

  /** @param {Job} job */
  constructor(job) {
    this.#job = job;
  }

  /** @param {Defences} defences @returns {Job} */
  jobWith(defences) {
    return { ...this.#job, settings: { ...this.#job.settings, defences } };
  }

  /** @param {Defences} defences */
  known(defences) {
    return this.#scores.get(written(defences));
  }

  /** @param {Defences} defences @param {AbortSignal} signal */
  async score(defences, signal) {
    const scored = this.known(defences) ?? (await scoresOf(this.jobWith(defences), signal));
    this.#scores.set(written(defences), scored);
    return scored;
  }

  /** @param {Point[]} points */
  add(points) {
    const named = [...this.points, ...points].map(
      (point) => /** @type {const} */ ([`${point.dial}:${written(point.defences)}`, point]),
    );
    const all = [...new Map(named).values()].slice(-MOST_POINTS);
    const curves = [...new Set([...points.map(curveOf), ...all.map(curveOf).reverse()])];
    this.points = all.filter((point) => curves.indexOf(curveOf(point)) < MOST_CURVES);
  }

  /** The points that have no score yet. */
  get waiting() {
    return this.points.filter(({ defences }) => !this.known(defences));
  }

  dropWaiting() {
    this.points = this.points.filter(({ defences }) => this.known(defences));
  }

  /** Scores them. @param {AbortSignal} signal @param {() => void} ended Hears of each. */
  async fill(signal, ended) {
    const queue = this.waiting.values();
    const work = async () => {
      for (const { defences } of queue) {
        await this.score(defences, signal);
        ended();
      }
    };
    await Promise.all(Array.from({ length: WORKERS }, work));
  }

  /** @returns {Curve[]} */
  get curves() {
    const ended = this.points.flatMap((point) => {
      const scored = this.known(point.defences);
      return scored ? [{ ...point, scored }] : [];
    });
    return [...new Set(ended.map(curveOf))].map((curve) => {
      const points = ended.filter((point) => curveOf(point) === curve);
      const { dial } = points[0];
      points.sort((a, b) => Number(a.defences[dial]) - Number(b.defences[dial]));
      return { dial, others: othersOf(points[0]), points };
    });
  }
}
