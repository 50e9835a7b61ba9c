import assert from "node:assert/strict";
import { test } from "node:test";
import { modelOf } from "../../tools/core.js";
import { readDecimal, readWhole } from "../../www/text/numbers.js";
import { exampleNamed } from "../../www/victim/examples.js";
import { regions, strikingSeed } from "../../www/wasm/hardlabel.js";
import { serve, storeWith } from "./demo.js";

test("the visitor's defences stay on for an example", () => {
  const store = storeWith("two-neurons");
  store.act.adjust({ defences: { float32: true } });
  store.act.pick(exampleNamed("star"));
  assert.deepEqual(store.state.asked.job.settings.defences, { float32: true });
});

test("a text's own settings last for its victim alone, and it says what it set aside", () => {
  const store = storeWith("two-neurons");
  store.act.adjust({ defences: { clamp: 2 } });
  const { source, settings } = exampleNamed("line");
  store.act.visit({ source, settings: { ...settings, maxQueries: 300 } });
  assert.match(store.state.notice.text, /sets your defences aside/);
  serve(store);
  store.act.adjust({ seed: 5 });
  assert.equal(store.state.asked.job.settings.maxQueries, 300);
  store.act.randomize([2, 2, 1], 1);
  const { maxQueries, defences, seed } = store.state.asked.job.settings;
  assert.deepEqual([maxQueries, defences, seed], [undefined, { clamp: 2 }, 5]);
});

test("attacks are compared only under the same settings", () => {
  const store = storeWith("two-neurons");
  const { queries } = store.state.run.result;
  store.act.adjust({ attack: "walk" });
  serve(store);
  assert.deepEqual(store.state.rival, { attack: "paper", outcome: "equivalent", queries });
  store.act.adjust({ seed: 1 });
  serve(store);
  assert.deepEqual([store.state.rival, store.state.showing.compare], [undefined, false]);
});

test("a whole number is read as people write it", () => {
  for (const text of ["1000", "1.000", "1,000", " 1 000 ", "1\u202f000", "1’000", "1e3"]) {
    assert.equal(readWhole(text, "It", 1, 1e9), 1000, text);
  }
  assert.equal(readWhole("1.234.567", "It", 1, 1e9), 1234567);
  for (const text of ["2.5", "1,000.000", "0", "0x10", "", "1e10", "ten"]) {
    assert.throws(() => readWhole(text, "It", 1, 1e9), /It must be a whole number/, text);
  }
});

test("a decimal comma is read, unless it may group thousands", () => {
  const read = (text) => readDecimal(text, "It");
  assert.deepEqual(["1,5", "−0,250", "1.000", ".5", "2e-3"].map(read), [1.5, -0.25, 1, 0.5, 0.002]);
  assert.throws(() => read("1,500"), /could mean 1.500 or 1500/);
  for (const text of ["", "1e999", "NaN", "1,2,3", "0b1"])
    assert.throws(() => read(text), /finite/);
});

test("a random victim gets an attack that suits it, unless the visitor chose one", () => {
  const store = storeWith("two-neurons");
  const attackFor = (widths) => {
    store.act.randomize(widths, 1);
    return store.state.asked.job.settings.attack;
  };
  assert.deepEqual(
    [
      [8, 3, 1],
      [2, 6, 1],
    ].map(attackFor),
    ["paper", "walk"],
  );
  store.act.adjust({ attack: "paper" });
  assert.equal(attackFor([2, 6, 1]), "paper");
});

test("a striking seed has more corners in view than the seeds as they come", () => {
  const edges = (seed) => {
    const network = modelOf({ random: { shape: "2-4-1", seed, conditions: false } }).layers();
    return regions(network, [-3.5, -3.5, 3.5, 3.5]).boundary.length;
  };
  const firsts = [0, 100, 200, 300, 400, 500, 600, 700];
  const striking = firsts.map((first) => strikingSeed("2-4-1", first));
  const total = (seeds) => seeds.reduce((sum, seed) => sum + edges(seed), 0);
  assert.ok(striking.every((seed) => edges(seed) >= 3));
  assert.ok(total(striking) > total(firsts));
});
