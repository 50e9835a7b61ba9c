import assert from "node:assert/strict";
import { test } from "node:test";
import { modelOf } from "../../tools/core.js";
import { wantsSpace } from "../../www/state/solid.js";
import { stepsOf, tell } from "../../www/story/index.js";
import { inSpace, spaceView } from "../../www/story/space/index.js";
import { exampleNamed } from "../../www/victim/examples.js";
import { cachedRun, storeWith, throughLink } from "./demo.js";

const random = (shape, seed) => ({ random: { shape, seed, conditions: false } });
const walk = exampleNamed("gem").settings;
const JOBS = [
  exampleNamed("corner"),
  exampleNamed("gem"),
  { source: random("3-3-1", 1), settings: { ...walk, attack: "paper", maxQueries: 9000 } },
  { source: random("3-6-1", 1), settings: { ...walk, maxQueries: 2000 } },
  ...["3-1", "3-2-1", "3-3-3", "3-3-3-1"].map((shape) => ({
    source: random(shape, 1),
    settings: walk,
  })),
];

function told(job, brief) {
  const run = inSpace(cachedRun(job));
  return { run, beats: tell(run, brief, spaceView(run)), model: modelOf(job.source) };
}

const scenesOf = (beats) => beats.flatMap(({ scene }) => [0, 0.3, 0.7, 1].map(scene));

test("a story in space keeps to its steps, has no hole, and counts up to the result", () => {
  for (const { run, beats } of JOBS.flatMap((job) => [told(job, false), told(job, true)])) {
    const steps = ["victim", ...stepsOf(run).map(({ id }) => id), "result"];
    for (const { step, seconds } of beats) assert.ok(steps.includes(step) && seconds > 0, step);
    assert.ok(beats.some(({ step }) => step === steps.at(-3)) || !run.result.found, steps.join());
    const counts = beats.map(({ scene }) => scene(1).queries);
    assert.deepEqual(
      counts,
      counts.toSorted((a, b) => a - b),
    );
    assert.equal(counts.at(-1), run.result.queries);
    const words = [beats.map(({ caption }) => caption), scenesOf(beats).map(({ note }) => note)];
    assert.doesNotMatch(words.join(), /NaN|undefined/);
  }
});

test("every answer drawn in space lies on its own label", () => {
  for (const { beats, model } of JOBS.map((job) => told(job, false))) {
    const asked = scenesOf(beats).flatMap(({ attacker }) =>
      attacker.filter(({ kind }) => kind === "query"),
    );
    assert.ok(asked.length > 100);
    for (const { at, label } of new Set(asked))
      assert.equal(model.label(Float64Array.from(at)), label);
  }
});

test("the two ridges that span a plane lie in the plane of the victim's neuron of that name", () => {
  const { scene } = told(exampleNamed("gem")).beats.find(({ caption }) =>
    /two bends/.test(caption),
  );
  const patches = scene(1).recovered.filter(({ kind }) => kind === "patch");
  const row = patches[0].text.match(/^neuron (\d)/)[1] - 1;
  const [{ weight, bias }] = exampleNamed("gem").source.layers;
  assert.deepEqual(
    patches.slice(1).map(({ text }) => text),
    ["bend 1", "bend 2"],
  );
  for (const corner of patches.flatMap(({ corners }) => corners)) {
    const value = corner.reduce((sum, own, axis) => sum + own * weight[row][axis], bias[row]);
    assert.ok(Math.abs(value) < 1e-4);
  }
});

test("each piece that is shown beside a neuron's plane is parallel to it", () => {
  const { scene } = told(exampleNamed("corner")).beats.find(({ step }) => step === "weights");
  const { weight } = exampleNamed("corner").source.layers[0];
  const rows = [0.1, 0.5, 0.9].map((progress) => {
    const [plane, { corners }] = scene(progress).recovered;
    const row = weight[plane.text.match(/\d/)[0] - 1];
    const heights = corners.map((at) => at.reduce((sum, own, axis) => sum + own * row[axis], 0));
    assert.ok(Math.max(...heights) - Math.min(...heights) < 1e-6);
    return row;
  });
  assert.equal(new Set(rows).size, 3);
});

test("two strides tilt a plane onto the piece", () => {
  const { beats } = told(exampleNamed("corner"));
  const { run } = told(exampleNamed("corner"));
  const strides = beats.filter(({ caption }) => /tilts our plane|second step/.test(caption));
  const miss = (beat, progress) => {
    const { corners } = beat.scene(progress).onVictim.find(({ kind }) => kind === "patch");
    const off = ({ plane }) =>
      Math.max(
        ...corners.map(([x, y, z]) =>
          Math.abs(plane[0] * x + plane[1] * y + plane[2] * z + plane[3]),
        ),
      );
    return Math.min(...run.events.filter(({ type }) => type === "piece").map(off));
  };
  assert.ok(miss(strides[0], 0) > 0.05 && miss(strides[0], 1) > 0.05);
  assert.ok(miss(strides[1], 1) < 1e-9);
});

test("the worksheet is shown on the slice, and closing it returns to 3-D", () => {
  const store = storeWith("corner");
  store.act.study("signature");
  assert.equal(wantsSpace(store.state), false);
  store.act.show({ worksheet: undefined });
  assert.equal(wantsSpace(store.state), true);
});

test("a link holds the view, and a new victim keeps its kind", () => {
  const store = storeWith("gem");
  const view = {
    landscape: true,
    flat: true,
    planes: true,
    orbit: [2.5, 0.7],
    slice: -0.2,
    bend: -3,
  };
  store.act.show({ ...view, playing: false });
  const { showing } = throughLink(store).state;
  assert.deepEqual(showing, { ...showing, ...view });
  store.act.pick(exampleNamed("star"));
  const { landscape, bend, slice } = store.state.asked.showing;
  assert.deepEqual([landscape, bend, slice], [true, undefined, undefined]);
});
