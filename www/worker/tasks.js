/** The work on files, each piece in a worker of its own. */
/** @import { Job } from "../types.js" */
/** @import { ModuleName } from "./modules.js" */

import { addressOf } from "../victim/examples.js";
import Converter from "./converter.js?worker";
import { spawn } from "./spawn.js";
import Attacker from "./worker.js?worker";

/**
 * @typedef {{ name: string, notes: string[], shape: string, queries?: number, bytes: Uint8Array }} Read
 * @typedef {{ read: Read } | { refused: { cause: string, lines?: string } }} Reading
 */

/** @param {new () => Worker} Script @param {ModuleName} module @param {unknown} task @param {AbortSignal} [signal] @returns {Promise<any>} */
function ask(Script, module, task, signal) {
  return new Promise((receive, reject) => {
    signal?.throwIfAborted();
    /** @param {string} cause */
    const fail = (cause) => reject(new Error(cause));
    const { end } = spawn(Script, { task, module, isLast: () => true, receive, fail });
    signal?.addEventListener("abort", () => {
      end();
      reject(signal.reason);
    });
  });
}

/** @param {File[]} files @param {AbortSignal} signal @returns {Promise<Reading>} */
export const readFiles = (files, signal) => ask(Converter, "files", { files }, signal);

/** @param {File} rows @param {number} inputs @param {AbortSignal} signal @returns {Promise<import("../wasm/files/hardlabel.js").Table>} */
export const readRows = (rows, inputs, signal) => ask(Converter, "files", { rows, inputs }, signal);

/** Our JSON in the format that `name` ends in. @param {Blob} json @param {string} name @param {AbortSignal} signal @returns {Promise<Blob>} */
export const convert = (json, name, signal) => ask(Converter, "files", { json, name }, signal);

/** @param {Job} job @param {AbortSignal} [signal] @returns {Promise<Blob>} */
export const victimJson = ({ source }, signal) =>
  ask(Attacker, "attacks", { source, address: addressOf(source), file: "victim" }, signal);

/** @param {Job} job @param {AbortSignal} signal @returns {Promise<import("../wasm/hardlabel.js").Staged>} */
export const staged = ({ source, settings }, signal) =>
  ask(Attacker, "attacks", { source, settings, address: addressOf(source), file: "stage" }, signal);

/** Repeats a run. @param {Job} job @param {AbortSignal} signal @returns {Promise<Blob>} */
export const queryLog = ({ source, settings }, signal) =>
  ask(Attacker, "attacks", { source, settings, address: addressOf(source), file: "log" }, signal);

/** @param {Job} job @param {AbortSignal} signal @returns {Promise<import("../wasm/hardlabel.js").Credit[]>} */
export const creditsOf = ({ source, settings }, signal) =>
  ask(
    Attacker,
    "attacks",
    { source, settings, address: addressOf(source), file: "credits" },
    signal,
  );
