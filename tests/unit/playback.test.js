import assert from "node:assert/strict";
import { test } from "node:test";
import { isAtEnd, momentOf, positionOf, resultOf } from "../../www/state/derive.js";
import { exampleNamed } from "../../www/victim/examples.js";
import { begin, captionOf, emptyStore, storeWith } from "./demo.js";

test("a story plays to its result, stops there, and plays again from the start", () => {
  const store = storeWith("two-neurons");
  for (let frame = 0; frame < 2000 && store.state.showing.playing; frame++) store.act.tick(0.25);
  assert.equal(resultOf(store.state).outcome, "equivalent");
  assert.equal(store.state.showing.playing, false);
  store.act.toggle();
  assert.deepEqual([positionOf(store.state), store.state.showing.playing], [0, true]);
});

test("the rail neither starts a paused story nor stops a playing one", () => {
  const store = storeWith("two-neurons");
  for (const playing of [true, false]) {
    store.act.jump("weights");
    assert.equal(momentOf(store.state).beat.step, "weights");
    assert.equal(store.state.showing.playing, playing);
    store.act.toggle();
  }
});

test("Skip holds for a victim that is still opening, and while it is attacked", () => {
  const store = storeWith("line");
  store.act.pick(exampleNamed("star"));
  store.act.skip();
  assert.equal(resultOf(store.state), undefined);
  const finish = begin(store, 5);
  assert.equal(isAtEnd(store.state), false);
  finish();
  assert.equal(resultOf(store.state), store.state.run.result);
});

test("a story that catches up with its attack waits, and goes on from there", () => {
  const store = emptyStore();
  store.act.visit(exampleNamed("star"));
  const finish = begin(store);
  const first = captionOf(store);
  store.act.tick(100);
  finish();
  assert.deepEqual([captionOf(store), store.state.showing.playing], [first, true]);
});

test("with reduced motion nothing plays unasked", () => {
  const store = storeWith("two-neurons", true);
  store.act.tick(1);
  assert.equal(positionOf(store.state), 0);
});

test("Cancel keeps what was told, and a refused victim changes nothing", () => {
  const store = storeWith("two-neurons");
  const before = store.state;
  store.act.pick(exampleNamed("star"));
  store.act.refused("no such victim");
  assert.equal(store.state.run, before.run);
  assert.deepEqual([store.state.entry, store.state.problem.text], [before.entry, "no such victim"]);
  store.act.pick(exampleNamed("star"));
  begin(store, 8);
  store.act.cancel();
  assert.match(captionOf(store), /stopped before it finished/);
});
