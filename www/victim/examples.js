/** @import { Key } from "../text/say.js" */
/** @import { Activation, Job, Layer, Network, Settings, Source } from "../types.js" */

import { say, textOf } from "../text/say.js";
import { withActivation } from "./activations.js";

/**
 * @typedef {object} About
 * @property {string} id What texts and links call it. It never changes.
 * @property {string} title
 * @property {string} shape
 * @property {string} name Its title and its shape.
 * @property {string} remark
 * @property {string} [file] Its model file, relative to the page, which loads only when it is chosen.
 * @property {string[]} [labels] What each label means.
 */
/** @typedef {Job & About} Example */

/** @type {Settings} */
export const DEFAULT_SETTINGS = { attack: "paper", precision: 1e-14, seed: 13 };

/** A layer from rows that each end with their bias. @param {number[][]} rows @returns {Layer} */
const layer = (...rows) => ({
  weight: rows.map((row) => row.slice(0, -1)),
  bias: rows.map((row) => row[row.length - 1]),
});

/**
 * Its words are looked up when they are read, since the language may change.
 * @param {Job & Pick<About, "id" | "shape" | "file">} facts
 * @param {() => Pick<About, "title" | "remark" | "labels">} words
 * @returns {Example}
 */
const described = (facts, words) => ({
  ...facts,
  get title() {
    return words().title;
  },
  get name() {
    return say("example.with-shape", { name: words().title, shape: facts.shape });
  },
  get remark() {
    return words().remark;
  },
  get labels() {
    return words().labels;
  },
});

/** @type {(id: string, shape: string, source: Source, attack: Settings["attack"], own?: Partial<Settings>) => Example} */
const example = (id, shape, source, attack, own) =>
  described({ id, shape, source, settings: { ...DEFAULT_SETTINGS, attack, ...own } }, () => ({
    title: textOf({ key: `example.title-${id}` }),
    remark: textOf({ key: `example.remark-${id}` }),
  }));

/** @type {(id: string, shape: string, source: Source) => Example} */
const forPaper = (id, shape, source) => example(id, shape, source, "paper");

/** @type {(id: string, shape: string, ...layers: Layer[]) => Example} */
const forWalk = (id, shape, ...layers) => example(id, shape, { layers }, "walk");

/** @type {(id: string, shape: string, activation: Activation, ...layers: Layer[]) => Example} */
const activated = (id, shape, activation, ...layers) =>
  example(id, shape, withActivation({ layers }, activation), "walk");

/** The attack is not told its shape. @type {(id: string, shape: string, ...layers: Layer[]) => Example} */
const concealed = (id, shape, ...layers) =>
  example(id, shape, { layers }, "walk", { hideShape: true });

/** @type {(id: string, shape: string, seed: number) => Example} */
const randomForWalk = (id, shape, seed) =>
  example(id, shape, { random: { shape, seed, conditions: false } }, "walk");

/** examples/mnist.rs trains these. @param {string} task "parity", "digits" or a pair like "0vs1". @param {string} widths @param {string} [shape] */
function mnist(task, widths, shape = widths) {
  const [id, file] = [`mnist-${task}-${widths}`, `mnist/${task}-${widths}.json`];
  const [no, yes] = task.split("vs");
  /** @type {Settings} */
  const settings = { ...DEFAULT_SETTINGS, attack: "walk" };
  return described({ id, shape, file, source: { example: id }, settings }, () => {
    if (yes) {
      const title = say("example.mnist-pair", { no, yes });
      return { title, remark: say("example.remark-mnist-pair"), labels: [no, yes] };
    }
    const remark = textOf({ key: `example.remark-${id}` });
    return task === "digits"
      ? { title: say("example.mnist-digits"), remark, labels: [..."0123456789"] }
      : {
          title: say("example.mnist-parity"),
          remark,
          labels: [say("example.even"), say("example.odd")],
        };
  });
}

/** Three neurons whose lines cross at the origin, evenly turned. @param {number} degrees The first one's direction. */
const fan = (degrees) =>
  [0, 120, 240].map((turn) => {
    const angle = ((degrees + turn) * Math.PI) / 180;
    // Rounded, because browsers differ in the last bit of a sine.
    return [Math.cos(angle), Math.sin(angle), 0].map((value) => Math.round(value * 100) / 100 + 0);
  });

/** @type {Network} */
export const TWO_NEURONS = {
  layers: [layer([1.2, -0.2, 0.5], [-0.15, 1.1, 0.4]), layer([1, 0.9, -1.9])],
};

/** @type {Example[]} */
export const EXAMPLES = [
  forPaper("line", "2-1", {
    layers: [layer([0.8, 1.3, -0.9])],
  }),
  forPaper("two-neurons", "2-2-1", TWO_NEURONS),
  forPaper("two-layers", "2-2-2-1", { random: { shape: "2-2-2-1", seed: 1, conditions: true } }),
  forPaper("missing-piece", "2-2-1", { layers: [TWO_NEURONS.layers[0], layer([1, -0.9, -0.8])] }),
  forWalk(
    "star",
    "2-6-1",
    layer(...fan(10), ...fan(40)),
    layer([-1.155, -1.155, -1.155, 0.667, 0.667, 0.667, 1]),
  ),
  forWalk(
    "ring",
    "2-3-3-1",
    layer(...fan(10)),
    layer([1, 1, 1, 0.3], [1, 1, 1, -1.1], [1, 1, 1, -2]),
    layer([-1, 2, -2, 1]),
  ),
  forWalk(
    "heart",
    "2-3-3-1",
    layer([1, 0, 0], [1, 1, 6], [-1, 1, 6]),
    layer([-2, 1, 0, -6.4], [2, -1, 0, 4.6], [2, 0, 1, -8.7]),
    layer([-1, -1, -1, 1]),
  ),
  forWalk("twin-a", "2-2-1", layer([0.6, 1, 2], [1.4, 0, 0]), layer([1, -1, -1])),
  forWalk("twin-b", "2-2-1", layer([0.6, 1, 3.5], [1, 0.5, 0.5]), layer([1, -1, -2.5])),
  activated(
    "pebble",
    "2-4-1",
    "tanh",
    layer([1.1, 0.3, -1.9], [-1.2, 0.4, -2], [0.1, -1, -1.5], [0.2, 1.5, -1.2]),
    layer([-1.5, -1.4, -1.6, -0.9, -3.3]),
  ),
  activated(
    "kite",
    "2-4-1",
    "leaky-relu",
    layer([1, 0.1, 0], [-1, 0.1, -0.1], [0.1, 1, -0.9], [0.1, -1, 0.6]),
    layer([-0.62, -0.62, -0.7, -0.4, 1]),
  ),
  concealed(
    "mystery",
    "2-5-1",
    layer([1, 0.2, -0.3], [-1, 0.3, -0.4], [0.1, -1, -1.2], [-0.1, 1, -0.6], [0.05, 1, 0.4]),
    layer([-1, -1.1, -1.5, -2, 1, 0.6]),
  ),
  // The rest were trained by src/network/train, and rounded.
  forWalk(
    "xor",
    "2-4-1",
    layer([3.7, 3.86, 0.06], [-4.2, -4, -0.1], [3.39, -4.54, 0.3], [-4.82, 3.67, 0.04]),
    layer([6.07, 7.6, -6.51, -6.5, 0.07]),
  ),
  forWalk(
    "spiral",
    "2-8-1",
    layer(
      [5.62, -2.75, 3.09],
      [1.54, 3.76, -6.46],
      [5.24, -1.85, -4.68],
      [-3.36, -1.91, -4.22],
      [-1.8, 5.21, 2.97],
      [-0.43, -4.98, -2.23],
      [-1.8, -3.63, -5.56],
      [-1.84, 5.66, -2.26],
    ),
    layer([-5.28, 17.53, 14.88, -12.42, 5.29, 10.04, -13.66, -11.32, 1.27]),
  ),
  forWalk(
    "pinwheel",
    "2-6-3",
    layer(
      [2.67, 3.32, -2.33],
      [0.93, 3.52, 3.43],
      [-2.42, -1.97, 1.85],
      [3.34, -2.46, -2.07],
      [4.92, 0.16, 2.15],
      [2.91, -0.73, 1.89],
    ),
    layer(
      [-3.65, 2.02, -5.47, 4.84, 0.49, 0.17, -2.26],
      [4.89, 2.1, -0.2, -1.84, -5.24, -4.51, 4.21],
      [-4.69, -5.77, 2.5, -4.52, 3.39, 2.09, -1.19],
    ),
  ),
  forPaper("corner", "3-3-1", {
    layers: [
      layer([1, 0.15, -0.1, 0.6], [-0.15, -1, 0.1, 0.8], [-0.1, 0.15, 1, 0.7]),
      layer([1, 0.9, 1.1, -2.9]),
    ],
  }),
  forWalk(
    "gem",
    "3-4-1",
    layer(
      [0.9, 0.1, 0.5, 0.3],
      [-0.8, 0.2, 0.6, -0.2],
      [0.1, 0.9, -0.5, 0.1],
      [-0.2, -0.8, -0.6, 0.4],
    ),
    layer([1, 1.1, 0.9, 1, -3.3]),
  ),
  forWalk(
    "saddle",
    "3-5-1",
    layer(
      [1, 0.1, 0.1, -1],
      [-1, 0.2, 0, -1.2],
      [0.1, 1, -0.1, -1.1],
      [0.2, -1, 0.1, -0.9],
      [0.1, -0.1, 1, 3],
    ),
    layer([-0.7, -0.6, 0.6, 0.7, 1, -3]),
  ),
  forWalk(
    "hourglass",
    "3-5-1",
    layer(
      [1, 0.17, 0.05, 0.1],
      [-0.64, 0.77, 0, 0.2],
      [-0.34, -0.94, -0.05, 0.15],
      [0.1, 0, 1, -0.5],
      [0, 0.1, -1, -0.6],
    ),
    layer([1, 1.05, 0.95, -0.7, -0.8, -1.1]),
  ),
  randomForWalk("many-inputs", "64-6-1", 2),
  randomForWalk("layers", "6-5-5-1", 3),
  ...["0vs1", "2vs3", "4vs5", "6vs7", "8vs9"].map((pair) => mnist(pair, "784-2-1")),
  mnist("parity", "784-32-1"),
  mnist("parity", "784-16-8-1"),
  mnist("digits", "784-16-10"),
  mnist("digits", "784-16-16-16-16-10", "784-16×4-10"),
];

/** The Gallery's rows. Every example is in one. @type {[Key, string[]][]} */
export const GROUPS = [
  ["example.group-shapes", ["heart", "star", "ring", "xor", "spiral", "pinwheel"]],
  ["example.group-paper", ["line", "two-neurons", "two-layers", "missing-piece"]],
  ["example.group-assumptions", ["pebble", "kite", "mystery"]],
  ["example.group-space", ["corner", "gem", "saddle", "hourglass"]],
  ["example.group-more", ["twin-a", "twin-b", "many-inputs", "layers"]],
  ["example.group-digits", EXAMPLES.filter(({ file }) => file).map(({ id }) => id)],
];

const HEART = exampleNamed("heart");

/** The run that the page opens on. @type {Job} */
export const OPENING = {
  source: HEART.source,
  settings: HEART.settings,
  frame: [-2.9, -2.9, 2.9, 2.9],
};

/** @param {string} id */
export function exampleNamed(id) {
  const found = EXAMPLES.find((each) => each.id === id);
  if (!found) throw new Error(say("example.unknown", { name: id }));
  return found;
}

/** The example whose file a source names, if it names one. @param {Source} source */
export const exampleOf = (source) =>
  "example" in source ? EXAMPLES.find(({ id, file }) => file && id === source.example) : undefined;

/** Where a source's file lies. A link's text is never used as an address. @param {Source} source */
export function addressOf(source) {
  const file = exampleOf(source)?.file;
  return file && new URL(file, document.baseURI).href;
}
