import assert from "node:assert/strict";
import { test } from "node:test";
import { stepsOf, tell } from "../../www/story/index.js";
import { EXAMPLES, exampleNamed, GROUPS, OPENING } from "../../www/victim/examples.js";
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
  assert.deepEqual(GROUPS.flatMap(([, ids]) => ids).sort(), EXAMPLES.map(({ id }) => id).sort());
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
        assert.doesNotMatch(text, /NaN|undefined|Infinity|\b(black|white|[qQ]uer(y|ies))\b/);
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

/** Each sentence with its length, without the result, which stays. */
function sentencesOf(run, brief) {
  const sentences = [];
  for (const { caption, seconds, joins } of tell(run, brief).slice(0, -1)) {
    if (joins && caption === sentences.at(-1)?.caption) sentences.at(-1).seconds += seconds;
    else sentences.push({ caption, seconds });
  }
  return sentences;
}

const lengthOf = (sentences) => sentences.reduce((sum, { seconds }) => sum + seconds, 0);

test("every sentence stays under 200 words a minute, and repeated rounds are one", () => {
  for (const sentences of runs.flatMap((run) => [
    sentencesOf(run, false),
    sentencesOf(run, true),
  ])) {
    for (const { caption, seconds } of sentences) {
      assert.ok((60 * caption.split(" ").length) / seconds < 200, caption);
    }
    const rounds = sentences.filter(({ caption }) => /more lines|solve again/.test(caption));
    assert.ok(rounds.length <= 1);
  }
  const failing = sentencesOf(cachedRun(exampleNamed("missing-piece")), false);
  assert.equal(failing.filter(({ caption }) => /more lines/.test(caption)).length, 1);
});

test("the opening takes about twelve seconds, and a brief telling is far shorter than a long one", () => {
  assert.ok(Math.abs(lengthOf(sentencesOf(cachedRun(OPENING), true)) - 12) < 1);
  for (const run of runs) {
    const seconds = lengthOf(sentencesOf(run, true));
    const most = Math.min(22, lengthOf(sentencesOf(run, false)) / 4);
    assert.ok(seconds > 7 && seconds < most, `${seconds}`);
  }
});

test("in the key idea's beat, each piece slides onto its neuron's line", () => {
  const run = cachedRun(exampleNamed("two-neurons"));
  const { scene } = tell(run).find(({ caption }) => caption.includes("parallel"));
  const sliding = (progress) =>
    scene(progress)
      .onVictim.filter(({ kind, text }) => kind === "line" && !text)
      .map(({ plane: [a, , c] }) => c / a);
  const [{ weight, bias }] = run.source.layers;
  for (const [row, [a]] of weight.entries()) {
    assert.ok(Math.abs(sliding(0)[row] - bias[row] / a) > 1);
    assert.ok(Math.abs(sliding(1)[row] - bias[row] / a) < 1e-6);
  }
});

test("the walk starts from a few questions, and looks for islands afterwards", () => {
  const { events } = cachedRun(OPENING);
  const edge = events.findIndex(({ type }) => type === "edge");
  assert.ok(events[edge].queries < 500);
  assert.ok(events.findIndex(({ step }) => step === "islands") > edge);
});
