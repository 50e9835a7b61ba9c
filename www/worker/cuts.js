/** Cuts of heavy pictures, made in a worker one at a time. Panels ask again when one arrives. */
/** @import { Box, Network } from "../types.js" */

import { widened } from "../lib/geometry.js";
import { messageOf } from "../text/errors.js";
import Cutter from "./cutter.js?worker";
import { inWorker } from "./spawn.js";

/**
 * The regions of one network or the disagreement of two. It has no shapes if there were too many,
 * or if the worker failed.
 * @template Shapes
 * @typedef {{ window: Box, shapes?: Shapes, failure?: string }} Cut
 */

/** Each panel may see a network through a window of its own. */
const KEPT = 3;

/** The latest first. @type {WeakMap<Network | Network[], Cut<any>[]>} */
const made = new WeakMap();

/** How many have arrived, whom to tell, and the one under way. @type {{ count: number, changed(): void, pending?: Promise<void> }} */
export const cuts = { count: 0, changed: () => {} };

/** @type {(a: Box, b: Box) => boolean} */
export const equals = (a, b) => a.join() === b.join();

/** Whether a cut holds the view, and is not so much larger that it is coarse. @type {(cut: Box, view: Box) => boolean} */
export const covers = (cut, view) =>
  [0, 1].every((axis) => cut[axis] <= view[axis] && cut[axis + 2] >= view[axis + 2]) &&
  cut[2] - cut[0] < 100 * (view[2] - view[0]);

/**
 * The cut for a view. Until it arrives, the latest one of another view, if there is one.
 * @template Shapes
 * @param {Network | Network[]} subject
 * @param {Box} window
 * @returns {Cut<Shapes> | undefined}
 */
export function cutOf(subject, window) {
  const kept = made.get(subject) ?? [];
  const fitting = kept.find((cut) => (cut.shapes ? covers : equals)(cut.window, window));
  if (fitting || cuts.pending || !window.every(Number.isFinite)) return fitting ?? kept[0];
  cuts.pending = inWorker(Cutter, {
    networks: [subject].flat(),
    windows: [widened(window), window],
  })
    .catch((error) => ({ window, failure: messageOf(error) }))
    .then((cut) => {
      made.set(subject, [cut, ...kept].slice(0, KEPT));
      cuts.pending = undefined;
      cuts.count++;
      cuts.changed();
    });
  return kept[0];
}
