/** The worker for one trial. The benchmark runs it too. */
/** @import { Status, Trial } from "./types.js" */

import { Model } from "../../wasm/hardlabel.js";
import { fetchWeights, post, serve } from "../../worker/serve.js";

const PROGRESS_MILLISECONDS = 100;

/** @type {(status: Status) => void} */
const send = post;

/** @param {Trial["victim"]} victim */
async function open(victim) {
  if ("shape" in victim) return Model.random(victim.shape, victim.seed, victim.conditions);
  return Model.read(await fetchWeights(victim.url, "The victim’s weights"), "the victim’s file");
}

/** @param {Trial} trial @param {WebAssembly.Memory} memory */
async function measure({ victim, settings }, memory) {
  const start = performance.now();
  const model = await open(victim);
  // An attack announces its first step at once, and its last events leave before the audit.
  const clock = { first: 0, last: 0, told: 0 };
  const { outcome, reason, queries, found } = model.extract(settings, (events) => {
    clock.last = performance.now();
    clock.first ||= clock.last;
    if (clock.last - clock.told < PROGRESS_MILLISECONDS) return;
    clock.told = clock.last;
    send({ state: "running", queries: events[events.length - 1].queries });
  });
  const seconds = (clock.last - clock.first) / 1000;
  const totalSeconds = (performance.now() - start) / 1000;
  const bytes = memory.buffer.byteLength;
  return { outcome, reason, queries, audit: found?.audit, seconds, totalSeconds, bytes };
}

serve(async (trial, memory) => send({ state: "done", measurement: await measure(trial, memory) }));
