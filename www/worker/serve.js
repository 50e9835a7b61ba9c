/** The worker's side of `spawn`. */
/** @import { Source } from "../types.js" */

import init from "../wasm/hardlabel.js";

/** A message is passed on as it is, since only the page has the catalogue. @param {any} error */
const causeOf = (error) => (error?.key ? error : (error?.message ?? String(error)));

/**
 * Starts the core when the task arrives, and does the task. What it throws reaches `fail`.
 * @template Task
 * @param {(task: Task, memory: WebAssembly.Memory) => unknown} work
 */
export const serve = (work) => serveWith(init, work);

/**
 * The same for a module with bindings of its own.
 * @template Task
 * @param {(from: { module_or_path: WebAssembly.Module }) => Promise<{ memory: WebAssembly.Memory }>} start
 * @param {(task: Task, memory: WebAssembly.Memory) => unknown} work
 */
export function serveWith(start, work) {
  self.onmessage = ({ data }) =>
    start({ module_or_path: data.module })
      .then(({ memory }) => work(data.task, memory))
      .catch((error) => self.postMessage({ failure: causeOf(error) }));
}

/** @param {unknown} message */
export const post = (message) => self.postMessage({ message });

/** The file of an example that has one. @param {Source} source @param {string} [address] */
export async function weightsOf(source, address) {
  if (!("example" in source)) return undefined;
  const values = { name: source.example };
  if (!address) throw { key: "example.unknown", values };
  if (import.meta.env.MODE === "single") throw { key: "example.needs-the-site" };
  try {
    const response = await fetch(address);
    if (!response.ok) throw { key: "page.server-answered", values: { status: response.status } };
    return new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    throw { key: "example.not-fetched", values: { ...values, cause: causeOf(error) } };
  }
}
