/** All the visitor's own victims as one file, and back. docs/formats.md describes it. */
/** @import { Kept } from "./shelf.js" */

import { say } from "../text/say.js";
import { idOf } from "./identity.js";
import { jobOf, keptNamed, labels, put } from "./shelf.js";

const FORMAT = "hardlabel-victims/1";

export async function backup() {
  const lines = [];
  for (const { id } of await labels()) {
    const { label, content } = await keptNamed(id);
    const [{ name, shape, window, link }, { file, settings }] = [label, content];
    // The bytes name the victim, so even a byte order mark stays.
    const model = file && new TextDecoder("utf-8", { ignoreBOM: true }).decode(file.bytes);
    const victim = { name, shape, window, link, model, notes: file?.notes, ...settings };
    lines.push(lines.length ? ",\n" : "\n", JSON.stringify(victim));
  }
  const parts = [`{"format": "${FORMAT}", "victims": [`, ...lines, "\n]}\n"];
  return new Blob(parts, { type: "application/json" });
}

/** The core checks a model, its range and its rows when the victim is opened. @param {any} victim @param {number} time @returns {Kept} */
function keptOf({ name, shape, window, link, model, notes, attack, range, data }, time) {
  if (typeof name !== "string" || typeof shape !== "string") {
    throw new Error(say("page.victim-lacks-name-shape"));
  }
  const file = model && { name, bytes: new TextEncoder().encode(model), notes };
  const content = { file, settings: { attack, range, data } };
  const id = idOf(jobOf({ label: { link }, content }));
  return { label: { id, name, shape, rows: data?.rows.length ?? 0, window, link, time }, content };
}

/** Adds a file's victims to those that are here, all or none. @param {Blob} file @returns {Promise<number>} How many it held. */
export async function restore(file) {
  const text = await file.text();
  let saved;
  try {
    saved = JSON.parse(text);
  } catch {
    throw new Error(say("page.file-victims-cut-short"));
  }
  if (saved.format !== FORMAT) throw new Error(say("page.file-victims-newer-release"));
  if (!Array.isArray(saved.victims)) throw new Error(say("page.file-no-list-victims"));
  const now = Date.now();
  const victims = [...saved.victims].map((victim, at) => keptOf(victim ?? {}, now - at));
  await put(victims);
  return victims.length;
}
