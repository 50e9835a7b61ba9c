/** What a run's defences changed. The core compares the run with one against the bare victim. */
/** @import { Result, Run } from "../types.js" */

import { succeeded } from "../story/verdict.js";
import { percent } from "../text/format.js";
import { say, textOf } from "../text/say.js";

/** @param {number} budget @param {Result} result */
function spending(budget, result) {
  if (result.stop === "budget")
    return say("page.budget-stopped-attack", { queries: result.queries, budget });
  return say(succeeded(result) ? "page.budget-protected-nothing" : "page.budget-not-what-stopped", {
    queries: result.queries,
    budget,
  });
}

/** @param {Run} run @param {Result} result */
export function protection({ settings: { defences, maxQueries }, credits }, result) {
  const inside = result.found?.audit.insideBox;
  return [
    maxQueries !== undefined && spending(maxQueries, result),
    ...(credits?.map(({ sentence }) => textOf(sentence)) ?? [
      say("page.comparing-without-defences"),
    ]),
    inside &&
      say("page.agreement-inside-box", {
        clamp: String(defences?.clamp),
        share: percent(inside.share),
        constant: percent(inside.constant),
      }),
    !result.found && say("page.no-proof-of-safety"),
  ].filter((point) => typeof point === "string");
}
