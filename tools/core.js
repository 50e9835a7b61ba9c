// The page's core in Node, for the build and the tests. tools/wasm.js must have run.
/** @import { AttackEvent, Job, Run } from "../www/types.js" */

import { readFileSync } from "node:fs";
import { initSync } from "../www/wasm/hardlabel.js";
import { modelOf, victimIn } from "../www/worker/victim.js";

initSync({ module: readFileSync(new URL("../www/wasm/hardlabel_bg.wasm", import.meta.url)) });

export { modelOf };

/** A whole run, as a worker would report it. @param {Job} job @returns {Run} */
export function runOf({ source, settings, frame }) {
  const model = modelOf(source);
  /** @type {AttackEvent[]} */
  const events = [];
  const result = model.extract(settings, (batch) => events.push(...batch));
  return {
    source,
    settings,
    frame,
    victim: victimIn(model, settings),
    events,
    status: "done",
    result,
  };
}
