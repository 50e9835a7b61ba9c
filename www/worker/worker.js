/** Opens one victim and attacks it. The page ends the worker when it has what it needs. */
/** @import { AttackEvent, Reply, Source, Task } from "../types.js" */

import { post, serve, weightsOf } from "./serve.js";
import { modelOf, victimIn } from "./victim.js";

/** @type {(reply: Reply) => void} */
const send = post;

/**
 * Some shapes have no victim that meets the paper's conditions, and get any victim instead.
 * @param {Source} source
 * @param {string} [address]
 * @returns {Promise<{ model: ReturnType<typeof modelOf>, source: Source, bytes?: Uint8Array }>} With the source that really gave the model.
 */
async function open(source, address) {
  const bytes = await weightsOf(source, address);
  try {
    return { model: modelOf(source, bytes), source, bytes };
  } catch (error) {
    if (!("random" in source && source.random.conditions)) throw error;
    return open({ random: { ...source.random, conditions: false } });
  }
}

/** @param {Task & { file?: "victim" | "log" | "stage" | "credits" }} job With `file`, that is the only answer. */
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
