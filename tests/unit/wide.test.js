// The stories of wide, deep and many-class victims: what is drawn and said must be true of the run.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { stepsOf, tell } from "../../www/story/index.js";
import { DEFAULT_SETTINGS, exampleNamed } from "../../www/victim/examples.js";
import { Model } from "../../www/wasm/hardlabel.js";
import { cachedRun } from "./demo.js";

const random = (shape, seed, attack = "walk", more = {}) =>
  cachedRun({
    source: { random: { shape, seed, conditions: attack === "paper" } },
    settings: { ...DEFAULT_SETTINGS, attack, ...more },
  });

const weightsOf = (file) => ({
  layers: JSON.parse(readFileSync(`www/public/mnist/${file}.json`, "utf8")).layers,
});
const reader = (file, attack = "walk") =>
  cachedRun({ source: weightsOf(file), settings: { ...DEFAULT_SETTINGS, attack } });

const runs = {
  "3-3-1": random("3-3-1", 1),
  "3-3-1, paper": random("3-3-1", 1, "paper"),
  "8-3-1": random("8-3-1", 1),
  "8-3-1, paper": random("8-3-1", 1, "paper"),
  "6-5-5-1": cachedRun(exampleNamed("layers")),
  "2-6-3": cachedRun(exampleNamed("pinwheel")),
  "5-4-4": random("5-4-4", 2),
  "6-5": random("6-5", 1),
  "20-2-1": random("20-2-1", 1),
  "40-12-1": random("40-12-1", 1),
  "in a range": random("4-3-1", 2, "walk", { range: [[0, 10]] }),
  "on a budget": random("8-4-4-1", 1, "walk", { maxQueries: 30_000 }),
  "trained from the start": random("2-4-1", 1, "walk", { maxQueries: 300 }),
  clamped: random("4-2-1", 1, "paper", { defences: { clamp: 2 }, maxQueries: 20_000 }),
  "in a box": random("90-4-1", 1, "walk", { defences: { clamp: 2 } }),
  "784-2-1, paper": reader("0vs1-784-2-1", "paper"),
  "784-16-10": reader("digits-784-16-10"),
};

/** A forward pass of the test's own: each layer's values before the ReLU. */
function valuesOf({ layers }, input) {
  const all = [];
  for (const { weight, bias } of layers) {
    const below = all.at(-1)?.map((value) => Math.max(0, value)) ?? input;
    all.push(
      weight.map((row, neuron) => row.reduce((sum, w, at) => sum + w * below[at], bias[neuron])),
    );
  }
  return all;
}

/** Whether a label wins at a point, but for rounding. */
function wins(network, at, label) {
  const outputs = valuesOf(network, at).at(-1);
  const scores = outputs.length > 1 ? outputs : [0, outputs[0]];
  return scores[label] >= Math.max(...scores) - 1e-10 * (1 + Math.hypot(...at));
}

function* scenesOf(run) {
  for (const beat of [...tell(run), ...tell(run, true)]) {
    for (let step = 0; step <= 8; step++) {
      yield { beat, scene: beat.scene(step / 8), picture: beat.picture ?? run.victim.picture };
    }
  }
}

const marksOf = ({ victim = [], onVictim = [], attacker, recovered }) => [
  ...victim,
  ...onVictim,
  ...attacker,
  ...recovered,
];

/** The answers that a mark draws, each with the places of which one must have its label. */
function answersOf(mark) {
  if (mark.kind === "query") return [{ places: [mark.at], label: mark.label }];
  // A step's first answer is at its place. The second is drawn spread out to its right.
  return (mark.kind === "flanks" ? mark.pairs : []).flatMap(({ at, heading, labels, failed }) => {
    const hairs = [1e-8, 1e-6, 1e-4, 1e-3].map((hair) => hair * (1 + Math.hypot(...at)));
    const right = hairs.map((hair) => [at[0] + hair * heading[1], at[1] - hair * heading[0]]);
    return labels
      .slice(0, failed ? 1 : 2)
      .map((label, side) => ({ places: side ? right : [at], label }));
  });
}

test("every drawn answer lies on its own label", () => {
  for (const [name, run] of Object.entries(runs)) {
    const seen = new Set();
    for (const { beat, scene, picture } of scenesOf(run)) {
      const clamped = beat.picture ? picture.clamped : run.events[0].clamped;
      const network = clamped?.network ?? picture.network;
      for (const { places, label } of marksOf(scene).flatMap(answersOf)) {
        assert.ok(
          places.some((at) => wins(network, at, label)),
          `${name}: ${beat.caption}`,
        );
        seen.add(places[0].join());
      }
    }
    assert.ok(seen.size > 20, `${name} draws ${seen.size} answers`);
  }
});

test("every story keeps to its steps, counts upwards, and has no hole in its words", () => {
  for (const [name, run] of Object.entries(runs)) {
    const steps = ["victim", ...stepsOf(run).map(({ id }) => id), "result"];
    for (const { beat, scene } of scenesOf(run)) {
      assert.ok(steps.includes(beat.step) && beat.seconds > 0, `${name}: ${beat.step}`);
      const words = marksOf(scene).flatMap(({ title = "", foot = "" }) => [title, foot]);
      const text = [beat.caption, scene.note, scene.queries, ...words].join(" ");
      assert.doesNotMatch(text, /NaN|undefined|Infinity|shadow/, name);
    }
    const counts = tell(run).flatMap(({ scene }) => [0, 1].map((end) => scene(end).queries));
    assert.deepEqual(
      counts,
      counts.toSorted((a, b) => a - b),
      name,
    );
    assert.equal(counts.at(-1), run.result.queries);
  }
});

test("a story can be told while its run is under way", () => {
  for (const run of [runs["8-3-1"], runs["8-3-1, paper"], runs["5-4-4"]]) {
    for (let length = 0; length < run.events.length; length += 3) {
      for (const status of ["running", "stopped"]) {
        const part = { ...run, events: run.events.slice(0, length), status, result: undefined };
        for (const { scene } of tell(part)) assert.ok(scene(0).queries <= scene(1).queries);
      }
    }
  }
});

test("captions say which inputs are left out only if some are", () => {
  const text = (name) =>
    tell(runs[name])
      .map(({ caption }) => caption)
      .join(" ");
  for (const name of ["3-3-1", "8-3-1", "6-5-5-1"])
    assert.doesNotMatch(text(name), /vary only|knows only/);
  assert.match(text("8-3-1"), /slice of 3 of these 8 dimensions.*takes the 3 directions/);
  assert.match(text("40-12-1"), /vary only a slice of 8.*knows only 8 of the 40 inputs/);
});

test("no diagram has more neurons than the victim", () => {
  const run = runs["40-12-1"];
  const { network } = run.events.find(({ type }) => type === "fitted");
  assert.ok(network.layers[0].bias.length >= 12);
  for (const { scene } of scenesOf(run)) {
    for (const mark of marksOf(scene).filter(({ kind }) => kind === "diagram")) {
      assert.equal(mark.network.layers[0].bias.length, 12);
    }
  }
});

test("each bin has ridges, and its neuron's line is the victim's of that number", () => {
  for (const name of ["3-3-1", "6-5-5-1", "40-12-1"]) {
    const scenes = [...scenesOf(runs[name])].filter(
      ({ scene }) => scene.recovered[0]?.kind === "bins",
    );
    const { scene, picture } = scenes.at(-1);
    assert.ok(
      scene.recovered[0].bins.flat().every(({ isFound, ridges }) => isFound && ridges),
      name,
    );
    const { network, numbers } = scene.attacker.find(({ kind }) => kind === "neurons");
    const places = [
      [0.3, -1],
      [2, 0.7],
      [-1.1, 0.2],
    ];
    for (const [index, number] of numbers.flat().entries()) {
      const ratios = places.map(
        (at) =>
          valuesOf(network, at).flat()[index] / valuesOf(picture.network, at).flat()[number - 1],
      );
      for (const ratio of ratios)
        assert.ok(Math.abs(ratio / ratios[0] - 1) < 1e-3, `${name}: ${number}`);
    }
  }
});

test("each layer is a step, in which a bent line of the victim's becomes straight", () => {
  const run = runs["6-5-5-1"];
  const names = stepsOf(run).map(({ name }) => name);
  assert.ok(names.includes("Read layer 1") && names.includes("Read layer 2"));
  const { step, scene, picture } = tell(run).find(
    ({ scene }) => scene(1).recovered[0]?.kind === "fold",
  );
  const [{ fold, number, share }] = scene(1).recovered;
  assert.deepEqual([step, share, number > 5], ["layer-2", 1, true]);
  const points = fold.line.flat();
  for (const [at] of points)
    assert.ok(Math.abs(valuesOf(picture.network, at).flat()[number - 1]) < 1e-4);
  const area = (side) => {
    const [[x, y], ...rest] = points.map((both) => both[side]);
    return Math.max(
      ...rest.flatMap(([a, b]) => rest.map(([c, d]) => (a - x) * (d - y) - (b - y) * (c - x))),
    );
  };
  assert.ok(area(0) > 0.1 && area(1) < 1e-6);
});

test("the matrix fills in with the pairs that the run met", () => {
  for (const name of ["2-6-3", "784-16-10"]) {
    const { events } = runs[name];
    const { scene } = tell(runs[name]).find(({ scene }) => scene(1).recovered[0]?.kind === "pairs");
    const [start, end] = [0, 1].map((progress) => scene(progress).recovered[0].pairs);
    const measured = events.findLast(({ type }) => type === "neurons")?.pieces;
    const total = end.reduce((sum, [, , times]) => sum + times, 0);
    assert.equal(total, measured ?? events.find(({ type }) => type === "traced").edges);
    assert.ok(start.length === 0 && end.length >= 3, name);
  }
});

test("two images that are all but identical get the two answers shown", () => {
  for (const name of ["784-16-10", "784-2-1, paper"]) {
    const run = runs[name];
    const cards = tell(run).flatMap(({ scene }) => scene(1).attacker);
    const { inputs, images } = cards.findLast((mark) => mark.images?.length === 2);
    const victim = Model.fromLayers(run.source);
    for (const { values, label } of images) {
      const image = new Float64Array(784);
      for (const [slot, input] of inputs.entries()) image[input] = values[slot];
      assert.ok(wins(run.source, image, label));
    }
    assert.notEqual(images[0].label, images[1].label);
    assert.ok(images[0].values.every((value, at) => Math.abs(value - images[1].values[at]) < 1e-9));
    for (const { at, pixels } of run.victim.picture.landmarks) {
      assert.ok(wins(run.victim.picture.network, at, victim.label(Float64Array.from(pixels))));
    }
  }
});

test("a few pixels that the copy picks change the victim's answer", () => {
  const { source, victim, result } = runs["784-16-10"];
  const [real, copy] = [
    Model.fromLayers(source),
    Model.read(new TextEncoder().encode(result.found.json), "copy"),
  ];
  for (const { pixels } of victim.picture.landmarks) {
    const image = Float64Array.from(pixels);
    const fooled = copy.fool(image);
    assert.notEqual(real.label(fooled), real.label(image));
    assert.ok(fooled.every((value) => value >= 0 && value <= 1));
    assert.ok(fooled.filter((value, at) => value !== image[at]).length < 60);
  }
  assert.throws(() => copy.fool(new Float64Array(3)), /core.input-width/);
});
