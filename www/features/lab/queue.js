/** @import { Status, Trial } from "./types.js" */

import { spawn } from "../../worker/spawn.js";
import Runner from "./trial.js?worker";

/**
 * Runs trials one at a time, so that their times compare, and each in a worker of its own, so that
 * a crash costs one trial and its memory is freed.
 * @param {Trial[]} trials
 * @param {(index: number, status: Status) => void} report Every trial ends as `done`, `error` or `cancelled`.
 * @param {AbortSignal} signal
 */
export async function runTrials(trials, report, signal) {
  for (const index of trials.keys()) report(index, { state: "waiting" });
  for (const [index, trial] of trials.entries()) {
    if (signal.aborted) report(index, { state: "cancelled" });
    else await runTrial(trial, (status) => report(index, status), signal);
  }
}

/** @param {Trial} trial @param {(status: Status) => void} report @param {AbortSignal} signal @returns {Promise<void>} */
function runTrial(trial, report, signal) {
  return new Promise((resolve) => {
    const cancel = () => pass({ state: "cancelled" });
    /** @param {Status} status */
    const pass = (status) => {
      report(status);
      if (status.state === "running") return;
      end();
      signal.removeEventListener("abort", cancel);
      resolve();
    };
    const { end } = spawn(Runner, {
      task: trial,
      isLast: ({ state }) => state === "done",
      receive: pass,
      fail: (message) => pass({ state: "error", message }),
    });
    signal.addEventListener("abort", cancel);
    pass({ state: "running", queries: 0 });
  });
}
