/** Plays back the walker's steps along one edge. */
/** @import { EventOf, Point } from "../../types.js" */
/** @import { Flanks, Mark } from "../scene.js" */

import { along, distance, ease, mix } from "../../lib/geometry.js";

/** @typedef {Flanks & { far: number, failed: boolean }} Footstep `far` is negative behind the start. */

/** The steps along an edge, with `shown` counting those made so far. */
export class Stride {
  /** @type {Footstep[]} */
  steps = [];

  /** @param {EventOf<"edge">} edge @param {Point} start Where on it the walker set out. @param {boolean} mirrored */
  constructor({ from, to, left, right, probes }, start, mirrored) {
    const length = distance(from, to) || 1;
    /** @type {Point} */
    const unit = [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
    this.start = start;
    this.unit = unit;
    for (let index = 0; index < probes.length; ) {
      const { at, label } = probes[index++];
      const far = (at[0] - start[0]) * unit[0] + (at[1] - start[1]) * unit[1];
      const [first, second, sign] = far < 0 ? [right, left, -1] : [left, right, 1];
      // The walker asks on its right only if the answer on its left was as expected.
      const other = label === first ? probes[index++]?.label : undefined;
      const labels = other === undefined ? [label] : [label, other];
      const heading = along([0, 0], unit, mirrored ? -sign : sign);
      this.steps.push({ at, heading, labels, far, failed: other !== second });
    }
  }

  /** The step under way. @param {number} shown */
  current(shown) {
    return this.steps[Math.max(0, Math.ceil(shown) - 1)];
  }

  /** The stretch that is confirmed, and the pairs of answers. @param {number} shown */
  #made(shown) {
    const made = this.steps.slice(0, Math.ceil(shown));
    const good = [0, ...made.filter((step) => !step.failed).map((step) => step.far)];
    const [from, to] = [Math.min(...good), Math.max(...good)].map((far) =>
      along(this.start, this.unit, far),
    );
    return { made, from, to };
  }

  /** @param {number} shown @returns {Mark[]} */
  marks(shown) {
    const { made, from, to } = this.#made(shown);
    return [
      { kind: "segment", from, to, strong: true },
      { kind: "flanks", pairs: made },
    ];
  }

  /** A lens that zooms out as the steps grow. @param {number} shown @returns {Mark} */
  closeup(shown) {
    const { made, from, to } = this.#made(shown);
    const now = Math.abs(this.current(shown).far);
    const before = shown > 1 ? Math.abs(this.current(shown - 1).far) : now;
    const zoom = ease((shown - Math.ceil(shown) + 1) * 1.6);
    const reach = Math.exp(mix(Math.log(before), Math.log(now), zoom));
    return { kind: "closeup", at: this.start, reach, edges: [[from, to]], pairs: made };
  }
}
