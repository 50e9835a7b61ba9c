import assert from "node:assert/strict";
import { test } from "node:test";
import { drawingPicture, drawingScene } from "../../www/features/draw/scene.js";
import { activationShown, shapeOf, timelineOf } from "../../www/state/derive.js";
import { activationsOf } from "../../www/victim/activations.js";
import { addNeuron } from "../../www/victim/edits.js";
import { exampleNamed } from "../../www/victim/examples.js";
import { BLANK, PAINT_FRAME, paintingOf, stroke } from "../../www/victim/painting.js";
import { ownNetwork } from "../../www/victim/units.js";
import { dataSet, Model, Training } from "../../www/wasm/hardlabel.js";
import { begin, emptyStore, serve, storeWith, throughLink } from "./demo.js";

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
  const { painting, activation } = state.drawing.training;
  const training = new Training(painting, activation);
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
  assert.deepEqual(shapeOf(store.state), [2, 4, 1]);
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

test("a drawing takes one entry of the history, and Undo stays within it", () => {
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
  const { source } = store.state.job;
  store.act.undo();
  assert.equal(store.state.job.source, source);
});

const labelOf = (network, at) => Model.fromLayers(network).label(Float64Array.from(at));

function dab(store, at) {
  store.act.paint(stroke(paintingOf(store.state.drawing.now), [at, at], 1));
  store.act.learn();
  train(store);
}

function drawOn(source, settings) {
  const store = emptyStore();
  store.act.visit({ source, settings: { ...exampleNamed("heart").settings, ...settings } });
  serve(store);
  store.act.openDraw();
  return store;
}

test("after a link, a dab adds to the drawn victim", () => {
  const first = drawn(bar(BLANK, -1.5, 1));
  train(first);
  const store = throughLink(first);
  store.act.openDraw();
  dab(store, [2, 0]);
  const says = (x) => labelOf(store.state.job.source, [x, 0]);
  assert.deepEqual([-1.5, 0.3, 2].map(says), [1, 0, 1]);
});

test("Clear takes the victim and its copy away, and Undo brings it back", () => {
  const store = drawn(bar(BLANK, 0, 1));
  train(store);
  const { source } = store.state.job;
  store.act.copied({ network: source, holds: true, pieces: [], queries: 9 });
  store.act.clear();
  assert.equal(labelOf(store.state.job.source, [0, 0]), 0);
  assert.deepEqual(drawingScene(store.state).scene.recovered, []);
  store.act.undo();
  assert.equal(store.state.job.source, source);
});

test("a victim is shown and changed where it lives, whether that was typed or found", () => {
  const axes = [
    [3000, 400],
    [120, 20],
  ];
  const source = ownNetwork(exampleNamed("heart").source, axes);
  const range = [
    [1800, 4200],
    [60, 180],
  ];
  for (const settings of [{ range }, {}]) {
    const store = drawOn(source, settings);
    const { picture } = store.state.run.victim;
    const shown = drawingPicture(store.state.drawing.now);
    assert.ok(picture.axes);
    assert.deepEqual([shown.axes, store.state.job.settings.range], [picture.axes, settings.range]);
    const labels = (network) => paintingOf({ network });
    assert.deepEqual(labels(shown.network), labels(picture.network));
    assert.ok(labels(shown.network).includes(1));

    const added = drawingPicture({ ...shown, network: addNeuron(source, 0, picture.axes) });
    assert.ok(Math.abs(added.network.layers[0].bias.at(-1) + 0.5) < 1e-9);

    store.act.clear();
    store.act.paint(bar(BLANK, 1, 1));
    store.act.learn();
    train(store);
    const at = (u) => picture.axes.map(([origin, unit]) => origin + unit * u);
    const says = (u) => labelOf(store.state.job.source, at(u));
    assert.deepEqual([-1, 1].map(says), [0, 1]);
    const { kept } = store.state.drawing;
    store.act.closeDraw();
    serve(store);
    store.act.openDraw();
    assert.equal(store.state.drawing.kept, kept);
  }
});

test("Draw says why it starts afresh, until the first change", () => {
  const store = drawOn({ random: { shape: "5-4-1", seed: 1, conditions: false } });
  assert.match(drawingScene(store.state).caption, /two inputs, and the victim was 5-4-1/);
  dab(store, [0, 0]);
  assert.match(drawingScene(store.state).caption, /^Paint where/);
});

test("another activation learns the painting anew, outlasts Clear, and is undone with its victim", () => {
  const store = drawn(bar(BLANK, 0, 1));
  const { act } = store;
  const kinds = () => [activationShown(store.state), ...activationsOf(store.state.job.source)];
  act.activate("tanh");
  train(store);
  assert.deepEqual(kinds(), ["tanh", "tanh"]);
  assert.ok(store.state.drawing.now.overlap > 0.9);
  act.undo();
  assert.deepEqual(kinds(), ["relu", "relu"]);
  act.activate("gelu");
  act.clear();
  act.paint(bar(BLANK, 1, 1));
  act.learn();
  train(store);
  assert.deepEqual(kinds(), ["gelu", "gelu"]);
});
