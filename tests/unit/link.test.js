import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { momentOf, positionOf } from "../../www/state/derive.js";
import { demoIn, fragmentOf } from "../../www/state/link.js";
import { exampleNamed } from "../../www/victim/examples.js";
import { begin, cachedRun, captionOf, emptyStore, serve, storeWith, throughLink } from "./demo.js";

const samples = (name) => readFileSync(`tests/samples/${name}`, "utf8").trim().split("\n");

test("a link made while the attack runs opens on the same sentence", () => {
  const star = exampleNamed("star");
  const { events } = cachedRun(star);
  const store = emptyStore();
  store.act.visit(star);
  begin(store, events.findIndex(({ type }) => type === "traced") + 1);
  for (let steps = 0; steps < 6; steps++) {
    store.act.step();
    const other = throughLink(store);
    assert.equal(captionOf(other), captionOf(store));
    assert.deepEqual(momentOf(other.state).scene, momentOf(store.state).scene);
    assert.equal(other.state.showing.playing, false);
  }
});

test("a link holds hide, zoom, a pause at the start and the comparison", () => {
  const store = storeWith("two-neurons");
  assert.equal(throughLink(store).state.showing.playing, true);
  store.act.adjust({ attack: "walk" });
  serve(store);
  store.act.show({ hidden: true, camera: [0.1, -2, 1e-5], playing: false });
  assert.equal(store.state.showing.compare, true);
  assert.deepEqual(throughLink(store).state.showing, store.state.showing);
});

test("a link holds the victim that is opening, or being drawn", () => {
  const store = storeWith("two-neurons");
  store.act.openDraw();
  const { source } = exampleNamed("twin-a");
  store.act.edit(source);
  assert.deepEqual(demoIn(fragmentOf(store.state)).job.source, source);
  assert.equal(throughLink(store).state.showing.playing, true);
  store.act.pick(exampleNamed("star"));
  assert.deepEqual(demoIn(fragmentOf(store.state)).job.source, exampleNamed("star").source);
});

test("every sample link opens, and is written again as the same demo", () => {
  const links = readdirSync("tests/samples").filter((name) => name.startsWith("link"));
  assert.ok(links.length >= 2);
  for (const link of links.flatMap(samples)) {
    const store = emptyStore();
    store.act.restore(1, demoIn(link));
    assert.deepEqual(demoIn(fragmentOf(store.state)), demoIn(link));
  }
});

test("a link holds the drawn digit, and whether it fools the victim", () => {
  const digit = { strokes: [128, 40, 120, 215, 0, 0, 255, 255], fooled: true };
  const store = storeWith("line");
  store.act.show({ digit });
  assert.deepEqual(throughLink(store).state.showing.digit, digit);
  assert.deepEqual(demoIn(samples("link-digit-1.txt")[0]).showing.digit, digit);
});

test("an old link's position is a share of the whole story", () => {
  const [link] = samples("links-1.txt");
  const store = emptyStore();
  store.act.restore(1, demoIn(link));
  serve(store);
  assert.deepEqual([positionOf(store.state), store.state.showing.playing], [0.25, false]);
});
