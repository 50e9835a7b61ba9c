/** @import { Job, Reply, Result, Run } from "../types.js" */

import { addressOf, exampleOf } from "../victim/examples.js";
import { inWorker } from "./spawn.js";
import Attacker from "./worker.js?worker";

/**
 * Runs a job in a worker of its own.
 * @param {Job} job
 * @param {AbortSignal} [signal]
 * @param {(reply: Reply) => void} [listen] Hears of the run as it grows.
 * @returns {Promise<Run & { result: Result }>}
 */
export async function runJob(job, signal, listen) {
  const { source, settings } = job;
  // A reader of two digits is drawn with examples of those two.
  const digits = exampleOf(source)?.labels?.map(Number).filter(Number.isInteger);
  const task = { source, settings: { ...settings, digits }, address: addressOf(source) };
  /** @type {any} */
  const run = { ...job, events: [], status: "done" };
  /** @param {Reply} reply */
  const receive = (reply) => {
    if (reply.type === "opened") run.victim = reply.victim;
    else if (reply.type === "events") run.events.push(...reply.events);
    else run.result = reply.result;
    listen?.(reply);
  };
  await inWorker(Attacker, task, { signal, isLast: ({ type }) => type === "done", receive });
  return run;
}
