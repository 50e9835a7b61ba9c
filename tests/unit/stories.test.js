import assert from "node:assert/strict";
import { test } from "node:test";
import { EXAMPLES, exampleNamed } from "../../www/examples.js";
import { stepsOf, tell } from "../../www/story/index.js";
import { cachedRun } from "./demo.js";

const IDS = [
  "line",
  "two-neurons",
  "two-layers",
  "missing-piece",
  "star",
  "pinwheel",
  "many-inputs",
];
const runs = IDS.map((id) => cachedRun(exampleNamed(id)));

function wordsOf({ caption, scene }, progress) {
  const { figures, formulas = [], note } = scene(progress);
  return [caption, ...figures.map(({ value, label }) => `${value} ${label}`), ...formulas, note];
}

test("examples have ids of their own, which a link can hold", () => {
  assert.equal(new Set(EXAMPLES.map(({ id }) => id)).size, EXAMPLES.length);
  for (const { id } of EXAMPLES) assert.match(id, /^[a-z0-9-]{1,64}$/);
});

test("every story keeps to its steps, and counts questions up to the result's", () => {
  for (const run of runs) {
    const steps = ["victim", ...stepsOf(run).map(({ id }) => id), "result"];
    const beats = tell(run);
    for (const { step, seconds } of beats) assert.ok(steps.includes(step) && seconds > 0, step);
    const counts = beats.map(({ scene }) => scene(1).queries);
    assert.deepEqual(
      counts,
      counts.toSorted((a, b) => a - b),
    );
    assert.equal(counts.at(-1), run.result.queries);
  }
});

test("no sentence has a hole, a plural of one, or a colour that a theme changes", () => {
  for (const beat of runs.flatMap((run) => tell(run))) {
    for (let progress = 0; progress <= 1; progress += 1 / 32) {
      for (const text of wordsOf(beat, progress)) {
        assert.doesNotMatch(text, /NaN|undefined|Infinity|\b(black|white)\b/);
        assert.doesNotMatch(
          text,
          /(^|(?<!neuron|layer) )1 (\w+ )?(edge|corner|piece|point|question|halving)s/,
        );
      }
    }
  }
});

test("a finished search has all its bits", () => {
  const ends = runs.flatMap((run) => tell(run)).map(({ scene }) => scene(1).figures[0]);
  const bits = ends.filter((figure) => figure?.label === "bits of this slope");
  const done = bits.map(({ value }) => value.split(" / ")).filter(([have]) => have !== "0");
  assert.ok(done.length >= 4);
  for (const [have, all] of done) assert.equal(have, all);
});

test("a victim with no neurons has none to guess", () => {
  const mentions = (id) =>
    tell(cachedRun(exampleNamed(id))).some(({ caption }) => /guess/i.test(caption));
  assert.deepEqual(["line", "two-neurons"].map(mentions), [false, true]);
});
