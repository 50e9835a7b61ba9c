/** Names a victim, with its rows, by its content. So the same one is kept only once. */
/** @import { Job } from "../types.js" */

import { memoized } from "../lib/values.js";

/** Two odd multipliers with well-mixed bits: the golden ratio's, and one of MurmurHash3's. */
const MULTIPLIERS = [0x9e3779b1, 0x85ebca6b];

/** 64 bits. The browser's own digests answer later, and only over HTTPS. */
const digestOf = memoized((/** @type {object} */ part) => {
  const bytes = part instanceof Uint8Array ? part : new TextEncoder().encode(JSON.stringify(part));
  const halves = MULTIPLIERS.map((multiplier) => {
    let hash = bytes.length;
    for (let at = 0; at < bytes.length; at++) {
      hash = Math.imul(hash ^ bytes[at], multiplier);
      hash ^= hash >>> 15;
    }
    return (hash >>> 0).toString(16).padStart(8, "0");
  });
  return halves.join("");
});

/** @param {Pick<Job, "source"> & { settings: Pick<Job["settings"], "data"> }} job */
export const idOf = ({ source, settings: { data } }) =>
  digestOf("file" in source ? source.file.bytes : source) + (data ? digestOf(data.rows) : "");
