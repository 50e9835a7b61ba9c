// Runs the page's experiments with the real core, for the results that they open on.
/** @import { Sample } from "../www/features/lab/series.js" */

import { writeFileSync } from "node:fs";
import { SWEEPS, samplesOf, trialOf, USUAL_SEEDS } from "../www/features/lab/sweeps.js";
import { modelOf } from "./core.js";

/** One run, with as much of its result as the page shows. @param {(typeof SWEEPS)[number]} sweep @param {Sample} sample */
export function stored(sweep, sample) {
  const { source, settings } = trialOf(sweep, sample, true);
  const { outcome, stop, summary, caveats, queries, found } = modelOf(source).extract(
    settings,
    () => {},
  );
  const audit = found && { parameterError: found.audit.parameterError };
  const isSuccess = outcome === "equivalent" || outcome === "same-labels";
  const measurement = {
    outcome,
    ...(!isSuccess && { stop }),
    reasons: isSuccess ? [] : [summary, ...caveats],
    queries,
    audit,
  };
  return { ...sample, status: { state: "done", measurement } };
}

if (process.argv.includes("--write")) {
  const sweeps = SWEEPS.map((sweep) => {
    const lines = samplesOf(sweep, USUAL_SEEDS).map((each) => JSON.stringify(stored(sweep, each)));
    return `"${sweep.id}": [\n${lines.join(",\n")}\n]`;
  });
  writeFileSync(
    new URL("../www/features/lab/stored.json", import.meta.url),
    `{\n${sweeps.join(",\n")}\n}\n`,
  );
}
