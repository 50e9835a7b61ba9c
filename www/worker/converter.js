/** Turns other frameworks' files into our JSON and back, with the module that holds no attack. */

import init, { convert, readFiles, readRows } from "../wasm/files/hardlabel.js";
import { post, serveWith } from "./serve.js";

/** @param {Blob} blob */
const bytesOf = async (blob) => new Uint8Array(await blob.arrayBuffer());

/** @param {{ files: File[], activation?: import("../types.js").Activation } | { rows: File, inputs: number } | { json: Blob, name: string }} task */
async function work(task) {
  if ("json" in task) {
    const bytes = convert(await bytesOf(task.json), task.name);
    return post(new Blob([/** @type {BlobPart} */ (bytes)]));
  }
  if ("rows" in task) return post(readRows(await bytesOf(task.rows), task.inputs));
  const names = task.files.map(({ name }) => name);
  const reading = readFiles(names, await Promise.all(task.files.map(bytesOf)), task.activation);
  if ("refused" in reading) return post(reading);
  const { json, ...rest } = reading.read;
  post({ read: { ...rest, bytes: new TextEncoder().encode(json) } });
}

serveWith(init, work);
