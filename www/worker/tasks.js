/** Tasks with one answer, each in a worker of its own. */
/** @import { Message } from "../text/say.js" */
/** @import { Activation, Job, Network, Run } from "../types.js" */

import { addressOf } from "../victim/examples.js";
import Ambiguity from "./ambiguity.js?worker";
import Converter from "./converter.js?worker";
import { inWorker } from "./spawn.js";
import Attacker from "./worker.js?worker";

/**
 * @typedef {{ name: string, notes: Message[], shape: string, queries?: number, namesActivation: boolean, bytes: Uint8Array }} Read
 * @typedef {{ read: Read } | { refused: { cause: Message, lines?: string } }} Reading
 */

/** @param {unknown} task @param {AbortSignal} signal @returns {Promise<any>} */
const converted = (task, signal) => inWorker(Converter, task, { module: "files", signal });

/** @param {File[]} files @param {AbortSignal} signal @param {Activation} [activation] For a file that names none. @returns {Promise<Reading>} */
export const readFiles = (files, signal, activation) => converted({ files, activation }, signal);

/** @param {File} rows @param {number} inputs @param {AbortSignal} signal @returns {Promise<import("../wasm/files/hardlabel.js").Table>} */
export const readRows = (rows, inputs, signal) => converted({ rows, inputs }, signal);

/** Our JSON in the format that `name` ends in. @param {Blob} json @param {string} name @param {AbortSignal} signal @returns {Promise<Blob>} */
export const convert = (json, name, signal) => converted({ json, name }, signal);

/** @param {string} file @param {Job} job @param {AbortSignal} [signal] @returns {Promise<any>} */
const fileOf = (file, { source, settings }, signal) =>
  inWorker(Attacker, { source, settings, address: addressOf(source), file }, { signal });

/** @param {Job} job @param {AbortSignal} [signal] @returns {Promise<Blob>} */
export const victimJson = (job, signal) => fileOf("victim", job, signal);

/** @param {Job} job @param {AbortSignal} signal @returns {Promise<import("../wasm/hardlabel.js").Staged>} */
export const staged = (job, signal) => fileOf("stage", job, signal);

/** Repeats a run. @param {Job} job @param {AbortSignal} signal @returns {Promise<Blob>} */
export const queryLog = (job, signal) => fileOf("log", job, signal);

/** @param {Job} job @param {AbortSignal} signal @returns {Promise<Run["credits"]>} */
export const creditsOf = (job, signal) => fileOf("credits", job, signal);

/** @param {Network} network @param {AbortSignal} signal @returns {Promise<Run["ambiguity"]>} */
export const ambiguityOf = (network, signal) => inWorker(Ambiguity, network, { signal });
