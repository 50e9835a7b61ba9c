import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { demoIn, fragmentOf } from "../../www/state/link.js";
import { fragmentFor, withView } from "../../www/state/sharing.js";
import { exampleNamed } from "../../www/victim/examples.js";
import { decodeLink } from "../../www/wasm/hardlabel.js";
import { cachedRun, emptyStore, serve, storeWith, throughLink } from "./demo.js";

const sample = (name) => readFileSync(`tests/samples/link-${name}-1.txt`, "utf8").trim();
const { source, settings } = exampleNamed("two-neurons");

/** Every part of a run that holds the victim's weights as numbers or as pictures. */
const weightsIn = ({ run: { victim, result } }) =>
  [
    victim.network,
    victim.gallery?.pixels.some(Boolean),
    result.found.aligned,
    result.found.pixels,
    result.worksheet.scale.length,
  ].filter(Boolean).length;

test("a hidden victim's weights leave the run, and return when it is shown", () => {
  const store = emptyStore();
  store.act.visit({ source: { random: { shape: "64-2-1", seed: 1, conditions: true } }, settings });
  serve(store);
  const { victim, result } = store.state.run;
  assert.equal(weightsIn(store.state), 5);
  store.act.show({ hidden: true });
  assert.equal(weightsIn(store.state), 0);
  assert.equal(weightsIn(throughLink(store).state), 0);
  store.act.show({ hidden: false });
  assert.equal(store.state.run.victim, victim);
  assert.equal(store.state.run.result, result);
});

test("a teacher's link withholds the weights from its sheet and from Draw, by its fragment alone", () => {
  const store = storeWith("two-neurons");
  store.act.show({ details: true });
  const pupil = emptyStore();
  pupil.act.restore(1, demoIn(fragmentFor(store.state, "moment", { hide: ["reveal"] })));
  serve(pupil);
  assert.deepEqual([weightsIn(pupil.state), pupil.state.showing.details], [0, false]);
  assert.deepEqual(demoIn(fragmentOf(pupil.state)).hide, ["reveal"]);

  const drawer = emptyStore();
  const job = exampleNamed("twin-a");
  drawer.act.restore(1, { ...demoIn(sample("class")), job });
  serve(drawer);
  drawer.act.openDraw();
  assert.notDeepEqual(drawer.state.drawing.now.network, job.source);
});

test("a hidden victim is still hidden after a visit to another", () => {
  const store = emptyStore();
  store.act.restore(1, demoIn(sample("class")));
  serve(store);
  assert.deepEqual(store.state.hide, ["new", "reveal"]);
  store.act.visit(exampleNamed("line"));
  serve(store);
  store.act.goBack();
  serve(store);
  assert.deepEqual([store.state.job.source, store.state.showing.hidden], [source, true]);
});

test("a hidden model from a file still has its link", () => {
  const store = emptyStore();
  store.act.open({ file: { name: "model.json", bytes: new Uint8Array() } });
  store.act.opened(cachedRun({ source, settings }).victim);
  store.act.show({ hidden: true });
  assert.deepEqual(demoIn(fragmentOf(store.state)).job.source, source);
});

test("a challenge is part of the fragment, which is otherwise the plain link", () => {
  const { state } = storeWith("two-neurons");
  const link = fragmentFor(state, "challenge", { title: "Week 7" });
  assert.equal(link, sample("challenge"));
  assert.equal(decodeLink(link).view.challenge, true);
  assert.throws(() => withView(link, { hide: ["new,skip"] }), /malformed/);
  assert.equal(
    withView(link, { challenge: false }),
    fragmentFor(state, "start", { title: "Week 7" }),
  );
});

test("a loop never ends on the weights and caveats, which it has no room for", () => {
  const store = emptyStore();
  store.state = { ...store.state, loops: true };
  store.act.restore(
    1,
    demoIn(withView(sample("cancelled"), { details: true, cancelled: undefined })),
  );
  serve(store);
  assert.equal(store.state.showing.details, false);
});
