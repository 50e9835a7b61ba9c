import assert from "node:assert/strict";
import { test } from "node:test";
import { modelOf } from "../../tools/core.js";
import { jobIn, pointsIn } from "../../www/features/defend/address.js";
import { KINDS } from "../../www/features/defend/kinds.js";
import { LEVELS, standing } from "../../www/features/defend/levels.js";
import { OCTAGON } from "../../www/features/defend/victims.js";
import { findingOf } from "../../www/features/defend/words.js";
import { encodeLink } from "../../www/wasm/hardlabel.js";

const scored = ({ source, settings }, defences) =>
  modelOf(source).tradeOff({ ...settings, defences });

const TRIES = {
  weights: [
    ["grid", 0.001, "too-weak"],
    ["grid", 0.03, "won"],
    ["grid", 0.3, "too-dear"],
  ],
  answers: [
    ["refuse", 0.05, "too-weak"],
    ["refuse", 0.1, "weak-and-dear"],
    ["wobble", 0.2, "won"],
  ],
  questions: [
    ["budget", 500, "too-dear"],
    ["budget", 1000, "won"],
    ["budget", 5000, "too-weak"],
  ],
};

for (const level of LEVELS) {
  test(`the level "${level.id}" is won at a stop of a dial, and lost at others`, () => {
    for (const [kind, value, expected] of TRIES[level.id]) {
      assert.ok(level.kinds.includes(kind) && KINDS[kind].stops.includes(value));
      assert.equal(standing(level, scored(level.job, { [kind]: value })), expected, `${value}`);
    }
  });
}

test("the watchdog is said to have stopped an attack only if it did", () => {
  const defences = { watchdog: 1 };
  const caught = scored(OCTAGON, defences);
  assert.match(findingOf(defences, caught), /watchdog stopped the better attack after \d+/);
  const gain = { ...caught.gain, stop: "stuck" };
  assert.match(findingOf(defences, { ...caught, gain }), /never stopped/);
});

test("a wide victim's answers lie on the plane of its picture", () => {
  const model = modelOf({ random: { shape: "8-3-1", seed: 1, conditions: true } });
  const { settings } = OCTAGON;
  const { network, window } = model.portrait(settings).picture;
  const pixels = model.answers(settings, window, 30, 30);
  assert.deepEqual(pixels, modelOf(network).answers(settings, window, 30, 30));
  assert.equal(new Set(pixels).size, 2);
  const refusing = model.answers({ ...settings, defences: { refuse: 0.5 } }, window, 30, 30);
  assert.ok(
    refusing.includes(255) && refusing.every((each, at) => [255, pixels[at]].includes(each)),
  );
});

test("an address gives its runs and the demo's budget, and bad runs are refused", () => {
  assert.deepEqual(pointsIn("noise:grid=0.1,noise=0.2;float32:float32"), [
    { dial: "noise", defences: { grid: 0.1, noise: 0.2 } },
    { dial: "float32", defences: { float32: true } },
  ]);
  for (const bad of ["noise", "noise:noise=x", "grid:noise=1", "moat:moat=1", "noise:noise=-1"])
    assert.throws(() => pointsIn(bad), /defence/, bad);
  const settings = { ...OCTAGON.settings, maxQueries: 300, defences: { clamp: 2 } };
  const link = encodeLink({ victim: OCTAGON.source, settings, view: {}, position: 0 });
  assert.deepEqual(jobIn(link).settings.defences, { clamp: 2, budget: 300 });
});
