/** Opens one victim and attacks it. The page ends the worker when it has what it needs. */
/** @import { AttackEvent, Job, Reply, Source } from "../types.js" */

import { Model } from "../wasm/hardlabel.js";
import { fetchWeights, post, serve } from "./serve.js";
import { victimIn } from "./victim.js";

/** @type {(reply: Reply) => void} */
const send = post;

/**
 * Some shapes have no victim that meets the paper's conditions, and get any victim instead.
 * @param {Source} source
 * @param {string} [address]
 * @returns {Promise<{ model: Model, source: Source, bytes?: Uint8Array }>} With the source that really gave the model.
 */
async function open(source, address) {
  if ("example" in source) {
    if (!address) throw new Error(`This page has no example named ${source.example}.`);
    const bytes = await fetchWeights(address, `The example ${source.example}`);
    return { model: Model.read(bytes, source.example), source, bytes };
  }
  if ("file" in source) return { model: Model.read(source.file.bytes, source.file.name), source };
  if ("layers" in source) return { model: Model.fromLayers(source), source };
  const { shape, seed, conditions } = source.random;
  try {
    return { model: Model.random(shape, seed, conditions), source };
  } catch (error) {
    if (!conditions) throw error;
    return open({ random: { shape, seed, conditions: false } });
  }
}

/** @param {Job & { address?: string, file?: "victim" | "log" | "stage" | "credits" }} job With `file`, that is the only answer. */
async function work({ source: wanted, settings, address, file }) {
  const { model, source, bytes } = await open(wanted, address);
  if (file === "victim") return post(new Blob([/** @type {BlobPart} */ (model.json())]));
  if (file === "stage") return post(model.stage(settings));
  if (file === "credits") return post(model.credits(settings));
  if (file === "log") {
    const csv = /** @type {BlobPart} */ (model.queryLog(settings));
    return post(new Blob([csv], { type: "text/csv" }));
  }
  const victim = { ...victimIn(model, settings), bytes };
  send({ type: "opened", victim, substitute: source === wanted ? undefined : source });

  /** @param {AttackEvent[]} events */
  const report = (events) => send({ type: "events", events });
  send({ type: "done", result: model.extract(settings, report) });
}

serve(work);
