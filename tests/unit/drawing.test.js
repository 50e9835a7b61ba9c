import assert from "node:assert/strict";
import { test } from "node:test";
import { BLANK, PAINT_FRAME, stroke } from "../../www/draw/painting.js";
import { exampleNamed } from "../../www/examples.js";
import { shapeOf, timelineOf } from "../../www/state/derive.js";
import { dataSet, Training } from "../../www/wasm/hardlabel.js";
import { begin, storeWith, throughLink } from "./demo.js";

const bar = (painting, x, label) =>
  stroke(
    painting,
    [
      [x, -3.5],
      [x, 3.5],
    ],
    label,
  );

function train({ state, act }) {
  const training = new Training(state.drawing.lesson);
  for (let done = false; !done; ) {
    const snapshot = training.advance();
    act.learnt(snapshot);
    ({ done } = snapshot);
  }
}

function drawn(painting) {
  const store = storeWith("two-neurons");
  store.act.openDraw();
  store.act.paint(painting);
  store.act.learn();
  return store;
}

test("Attack it waits for the painting to be learnt, and attacks that victim", () => {
  const store = drawn(bar(BLANK, 0, 1));
  store.act.closeDraw();
  assert.deepEqual([store.state.asked, store.state.drawing.isOpen], [undefined, true]);
  train(store);
  const { source, settings } = store.state.asked.job;
  assert.equal(source, store.state.drawing.now.network);
  assert.notEqual(source, exampleNamed("two-neurons").source);
  assert.deepEqual([settings.attack, store.state.drawing.isOpen], ["walk", false]);
});

test("Undo after a data set brings back every label, and the victim that had them", () => {
  const painting = bar(bar(bar(BLANK, -2, 1), 0, 2), 2, 3);
  const store = drawn(painting);
  train(store);
  const { source } = store.state.job;
  store.act.paint(dataSet("circle"));
  store.act.learn();
  train(store);
  assert.equal(shapeOf(store.state).at(-1), 1);
  store.act.undo();
  assert.equal(store.state.drawing.now.painting, painting);
  assert.deepEqual([store.state.job.source, shapeOf(store.state).at(-1)], [source, 4]);
});

test("the view stays on stripes whose edges meet far away, through a link too", () => {
  const store = drawn(bar(bar(BLANK, -1.5, 1), 1.5, 1));
  train(store);
  const timeline = timelineOf(throughLink(store).state);
  for (let time = 0; time <= timeline.seconds; time += 0.5) {
    assert.deepEqual(timeline.at(time).window, PAINT_FRAME);
  }
});

test("a drawing takes one entry of the history, and Undo finds it after another victim", () => {
  const store = storeWith("two-neurons");
  const { entry } = store.state;
  store.act.openDraw();
  for (const id of ["twin-a", "twin-b"]) {
    store.act.edit(exampleNamed(id).source);
    store.act.keep();
  }
  assert.equal(store.state.entry, entry + 1);
  store.act.randomize([2, 2, 1], 1);
  begin(store);
  assert.equal(store.state.entry, entry + 2);
  assert.match(store.state.notice.text, /Back button/);
  store.act.openDraw();
  store.act.undo();
  assert.equal(store.state.job.source, exampleNamed("twin-b").source);
});
