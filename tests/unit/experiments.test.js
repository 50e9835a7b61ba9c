import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { stored } from "../../tools/experiments.js";
import { SWEEPS, samplesOf, USUAL_SEEDS } from "../../www/features/lab/sweeps.js";

test("the stored experiments are this core's: if not, run npm run experiments", () => {
  const file = JSON.parse(readFileSync("www/features/lab/stored.json", "utf8"));
  for (const sweep of SWEEPS) {
    const samples = samplesOf(sweep, USUAL_SEEDS);
    assert.equal(file[sweep.id].length, samples.length);
    for (const index of [0, 1, 4, 5, samples.length - 1]) {
      const now = JSON.parse(JSON.stringify(stored(sweep, samples[index])));
      assert.deepEqual(file[sweep.id][index], now);
    }
  }
});
