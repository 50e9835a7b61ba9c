// Each sentence at the end of a run is derived from what it describes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { tell } from "../../www/story/index.js";
import { hasCopy } from "../../www/story/verdict.js";
import { waiting } from "../../www/story/waiting.js";
import { exampleNamed } from "../../www/victim/examples.js";
import { ambiguity } from "../../www/wasm/hardlabel.js";
import { begin, cachedRun, emptyStore, serve } from "./demo.js";

const endOf = (run) => tell(run).at(-1);
const star = exampleNamed("star");

test("a stopped run promises a copy only if it has one", () => {
  const run = cachedRun(exampleNamed("two-neurons"));
  const tested = run.events.findIndex(({ type }) => type === "verified");
  const [early, late] = [tested, tested + 1].map((count) => ({
    ...run,
    events: run.events.slice(0, count),
    status: "stopped",
    result: undefined,
  }));
  assert.deepEqual([early, late].map(hasCopy), [false, true]);
  assert.match(endOf(early).caption, /before it had a copy/);
  assert.match(endOf(late).caption, /best copy so far/);
});

test("a mistake that only the audit sees is named by its place, unless it lies beyond the claim", () => {
  const run = cachedRun(star);
  const wrongAt = (at) => {
    const { found } = run.result;
    const audit = { ...found.audit, blindSpots: [{ kind: "missed-region", sentence: "", at }] };
    return endOf({ ...run, result: { ...run.result, found: { ...found, audit } } });
  };
  assert.match(wrongAt([-5e10, 2]).caption, /answers like the victim/);
  const near = wrongAt([-300, 40]);
  assert.match(near.caption, /differs from the victim near \(−3.0×10², 40\)/);
  assert.doesNotMatch(near.scene(1).note, /hatched/);
});

test("a claim for a range says so, and the picture marks the range", () => {
  const run = cachedRun({ ...star, settings: { ...star.settings, range: [[-3, 2]] } });
  const { note, recovered } = endOf(run).scene(1);
  assert.equal(note, "same answers in the range");
  assert.equal(recovered.filter(({ kind }) => kind === "segment").length, 4);
});

test("XOR can bend, but too little for a slider to show", () => {
  const { directions, stops } = ambiguity(cachedRun(exampleNamed("xor")).result.found.picture);
  assert.deepEqual([directions, stops.length], [1, 1]);
});

test("a run that ends badly after the next was asked for leaves no alert", () => {
  const store = emptyStore();
  const layers = [{ weight: [[0, 0]], bias: [1] }];
  store.act.visit({ source: { layers }, settings: star.settings });
  const finish = begin(store);
  store.act.visit(star);
  finish();
  serve(store);
  assert.deepEqual(
    [store.state.run.result.outcome, store.state.problem],
    ["same-labels", undefined],
  );
});

test("while a long walk goes on, its rough copy is shown and the counter follows it", () => {
  const run = cachedRun(star);
  const { network } = run.victim.picture;
  const tested = { spread: 480, spreadAgreeing: 477 };
  const stopgap = { type: "stopgap", queries: 50_000, network, sample: [], tested };
  const events = [...run.events.slice(0, 3), stopgap, { type: "progress", queries: 90_000 }];
  const { caption, scene } = waiting({ ...run, events }, tell(run)[0].scene(1));
  assert.match(caption, /477 of 480/);
  assert.deepEqual([scene.queries, scene.recovered[0].network], [90_000, network]);
});
