/** The worker for one trial. The benchmark runs it too. */
/** @import { Task } from "../../types.js" */
/** @import { Status } from "./types.js" */

import { post, serve, weightsOf } from "../../worker/serve.js";
import { modelOf } from "../../worker/victim.js";

const PROGRESS_MILLISECONDS = 100;

/** @type {(status: Status) => void} */
const send = post;

/** @param {Task} trial @param {WebAssembly.Memory} memory */
async function measure({ source, settings, address }, memory) {
  const start = performance.now();
  const model = modelOf(source, await weightsOf(source, address));
  // An attack announces its first step at once, and its last events leave before the audit.
  const clock = { first: 0, last: 0, told: 0 };
  const { outcome, stop, summary, caveats, queries, found } = model.extract(settings, (events) => {
    clock.last = performance.now();
    clock.first ||= clock.last;
    if (clock.last - clock.told < PROGRESS_MILLISECONDS) return;
    clock.told = clock.last;
    send({ state: "running", queries: events[events.length - 1].queries });
  });
  const seconds = (clock.last - clock.first) / 1000;
  const totalSeconds = (performance.now() - start) / 1000;
  const bytes = memory.buffer.byteLength;
  const reasons = [summary, ...caveats];
  return { outcome, stop, reasons, queries, audit: found?.audit, seconds, totalSeconds, bytes };
}

serve(async (trial, memory) => send({ state: "done", measurement: await measure(trial, memory) }));
