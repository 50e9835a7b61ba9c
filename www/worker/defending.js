/** The tasks of defended.js, each in a worker of its own. */
/** @import { Raster } from "../story/scene.js" */
/** @import { Job, Picture } from "../types.js" */
/** @import { Scored } from "../wasm/hardlabel.js" */
/** @import { Patch } from "./defended.js" */

import { addressOf } from "../victim/examples.js";
import Defended from "./defended.js?worker";
import { inWorker } from "./spawn.js";

/** @param {Job} job @param {unknown} wants @param {AbortSignal} signal @returns {Promise<any>} */
const ask = ({ source, settings }, wants, signal) =>
  inWorker(Defended, { source, settings, address: addressOf(source), wants }, { signal });

/** @type {(job: Job, signal: AbortSignal) => Promise<{ shape: number[], picture: Picture }>} */
export const planeOf = (job, signal) => ask(job, "plane", signal);

/** @type {(job: Job, signal: AbortSignal) => Promise<Scored>} */
export const scoresOf = (job, signal) => ask(job, "score", signal);

/** @type {(job: Job, patches: Patch[], signal: AbortSignal) => Promise<Raster[]>} */
export const answersOf = (job, patches, signal) => ask(job, patches, signal);
