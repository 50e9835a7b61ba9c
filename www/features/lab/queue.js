/** @import { Task } from "../../types.js" */
/** @import { Status } from "./types.js" */

import { messageOf } from "../../text/errors.js";
import { inWorker } from "../../worker/spawn.js";
import Runner from "./trial.js?worker";

/**
 * Runs trials one at a time, so that their times compare, and each in a worker of its own, so that
 * a crash costs one trial and its memory is freed.
 * @param {Task[]} trials
 * @param {(index: number, status: Status) => void} report Every trial ends as `done`, `error` or `cancelled`.
 * @param {AbortSignal} signal
 */
export async function runTrials(trials, report, signal) {
  for (const index of trials.keys()) report(index, { state: "waiting" });
  for (const [index, trial] of trials.entries()) {
    /** @param {Status} status */
    const receive = (status) => report(index, status);
    if (!signal.aborted) receive({ state: "running", queries: 0 });
    await inWorker(Runner, trial, {
      signal,
      isLast: ({ state }) => state === "done",
      receive,
    }).catch((error) =>
      receive(
        signal.aborted ? { state: "cancelled" } : { state: "error", message: messageOf(error) },
      ),
    );
  }
}
