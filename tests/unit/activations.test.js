import assert from "node:assert/strict";
import { test } from "node:test";
import { activationShown } from "../../www/state/derive.js";
import { stepsOf, tell } from "../../www/story/index.js";
import { ACTIVATIONS, slopesOf, withActivation } from "../../www/victim/activations.js";
import { addNeuron, removeNeuron, setParameter } from "../../www/victim/edits.js";
import { DEFAULT_SETTINGS, exampleNamed, TWO_NEURONS } from "../../www/victim/examples.js";
import { blend, hiddenWidths, neuronCount } from "../../www/victim/network.js";
import { ownNetwork } from "../../www/victim/units.js";
import { Model } from "../../www/wasm/hardlabel.js";
import { cachedRun, captionOf, serve, storeWith, throughLink } from "./demo.js";

const randomRun = (shape, activation, changes) =>
  cachedRun({
    source: { random: { shape, seed: 1, conditions: false, activation } },
    settings: { ...DEFAULT_SETTINGS, attack: "walk", ...changes },
  });

/** The diagrams of the copy, from the story's start up to its result. */
const diagramsOf = (run, brief) =>
  tell(run, brief)
    .slice(0, -1)
    .flatMap(({ scene }) => Array.from({ length: 33 }, (_, part) => scene(part / 32).recovered))
    .flatMap((marks) => marks.filter(({ kind }) => kind === "diagram"));

test("the page's activations are the core's, with the slope of its random victims", () => {
  for (const activation of ACTIVATIONS) {
    const network = Model.random("2-3-1", 1, false, activation).layers();
    const [ours, theirs] = [withActivation(network, activation), network].map(JSON.stringify);
    assert.equal(ours, theirs);
  }
  assert.throws(
    () => Model.random("2-3-1", 1, false, "mish"),
    ({ message }) => message.endsWith(ACTIVATIONS.map((name) => `\`${name}\``).join(", ")),
  );
});

test("edits, units and blends keep a neuron's activation and its own leak", () => {
  const leaky = setParameter(withActivation(TWO_NEURONS, "leaky-relu"), [0, 1, 3], 0.4);
  const slopes = (network) => slopesOf(Model.fromLayers(network).layers().layers[0]);
  assert.deepEqual(slopes(addNeuron(leaky, 0)), [0.1, 0.4, 0.1]);
  assert.deepEqual(slopes(removeNeuron(leaky, 0, 0)), [0.4]);
  assert.deepEqual(slopes(blend(leaky, leaky, 0.5)), [0.1, 0.4]);
  assert.deepEqual(
    slopes(
      ownNetwork(leaky, [
        [5, 2],
        [1, 3],
      ]),
    ),
    [0.1, 0.4],
  );
});

test("the walk takes over from the paper's attack, which says why if the visitor insists", () => {
  for (const [change, why] of [
    [(act) => act.randomize([2, 2, 1], 1, "tanh"), /With tanh neurons the boundary is a curve/],
    [(act) => act.randomize([2, 2, 1], 1, "leaky-relu"), /always lets a little through/],
    [(act) => act.conceal(true), /must be told the shape/],
  ]) {
    const store = storeWith("two-neurons");
    change(store.act);
    assert.equal(store.state.asked.job.settings.attack, "walk");
    assert.equal(store.state.chosen.settings.attack, undefined);
    store.act.adjust({ attack: "paper" });
    serve(store);
    for (const text of [store.state.problem.text, captionOf(store)]) assert.match(text, why);
    assert.ok(store.state.problem.ways.includes("walk"));
    store.act.back();
    assert.equal(captionOf(throughLink(store)), captionOf(store));
  }
});

test("a link carries the activation and a hidden shape, which lasts until the Gallery", () => {
  const store = storeWith("line");
  store.act.conceal(true);
  store.act.randomize([4, 3, 1], 1, "leaky-relu");
  serve(store);
  const { state } = throughLink(store);
  assert.equal(activationShown(state), "leaky-relu");
  assert.equal(state.job.settings.hideShape, true);
  assert.equal(state.run.result.queries, store.state.run.result.queries);
  store.act.pick(exampleNamed("line"));
  assert.equal(store.state.asked.job.settings.hideShape, undefined);
});

test("a hidden shape is told nowhere before the result, and its diagram grows neuron by neuron", () => {
  for (const [shape, neurons] of [
    ["6-4-1", 4],
    ["3-3-1", 3],
  ]) {
    const run = randomRun(shape, "relu", { hideShape: true });
    const steps = ["victim", ...stepsOf(run).map(({ id }) => id), "result"];
    for (const brief of [false, true]) {
      const beats = tell(run, brief);
      assert.match(beats.pop().caption, new RegExp(`${shape}.*smallest.*not a proof`));
      for (const { caption, step } of beats) {
        assert.doesNotMatch(caption, /victim’s (own )?shape|know its shape/);
        assert.ok(steps.includes(step), step);
      }
      const sizes = diagramsOf(run, brief).map(
        ({ grown, network }) => grown ?? hiddenWidths(network)[0],
      );
      assert.deepEqual([...new Set(sizes)].slice(0, neurons + 1), [...Array(neurons + 1).keys()]);
    }
  }
});

test("in the plane, the copy of a hidden shape gains one neuron after another", () => {
  for (const brief of [false, true]) {
    const diagrams = diagramsOf(cachedRun(exampleNamed("mystery")), brief);
    const sizes = diagrams.map(({ grown, network }) => grown ?? neuronCount(network));
    assert.deepEqual([...new Set(sizes)], [0, 1, 2, 3, 4, 5]);
    // With reduced motion, the end of the step is all that shows of it.
    const fit = tell(cachedRun(exampleNamed("mystery")), brief).findLast(
      ({ step }) => step === "fit",
    );
    assert.equal(
      neuronCount(fit.scene(1).recovered.find(({ kind }) => kind === "diagram").network),
      5,
    );
  }
});

test("the story of a curve has no bends, and its copy closes in on the points and gets thinner", () => {
  for (const run of [cachedRun(exampleNamed("pebble")), randomRun("5-2-1", "silu")]) {
    const steps = ["victim", ...stepsOf(run).map(({ id }) => id), "result"];
    for (const brief of [false, true]) {
      const beats = tell(run, brief);
      assert.deepEqual([...new Set(beats.map(({ step }) => step))], steps);
      for (const { caption } of beats)
        assert.doesNotMatch(caption, /bend|piece|switches o|straight|NaN|undefined/);
      const counts = beats.map(({ scene }) => scene(1).queries);
      assert.deepEqual(
        counts,
        counts.toSorted((a, b) => a - b),
      );
      const thin = beats.filter(({ step }) => step === "thin");
      const [first, last] = [thin[0].scene(0), thin.at(-1).scene(1)];
      assert.ok(Number(last.figures[0].value) < Number(first.figures[0].value));
      assert.match(last.figures[1].value, /×10⁻/);
    }
  }
});
