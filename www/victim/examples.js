/** @import { Job, Layer, Network, Settings, Source } from "../types.js" */

/**
 * @typedef {object} About
 * @property {string} id What texts and links call it. It never changes.
 * @property {string} name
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

/** @type {(id: string, name: string, remark: string, source: Source) => Example} */
const forPaper = (id, name, remark, source) => ({
  ...{ id, name, remark, source },
  settings: DEFAULT_SETTINGS,
});

/** @param {string} id @param {string} name @param {string} remark @param {Layer[]} layers @returns {Example} */
const forWalk = (id, name, remark, ...layers) => ({
  ...{ id, name, remark, source: { layers } },
  settings: { ...DEFAULT_SETTINGS, attack: "walk" },
});

/** @type {(id: string, name: string, remark: string, shape: string, seed: number) => Example} */
const randomForWalk = (id, name, remark, shape, seed) => ({
  ...forWalk(id, `${name}, ${shape}`, remark),
  source: { random: { shape, seed, conditions: false } },
});

/** See docs/mnist.md. @type {(file: string, name: string, remark: string, labels: string[]) => Example} */
const mnist = (file, name, remark, labels) => ({
  ...forWalk(`mnist-${file}`, `MNIST ${name}`, remark),
  source: { example: `mnist-${file}` },
  file: `mnist/${file}.json`,
  labels,
});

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
  forPaper("line", "A straight line, 2-1", "No hidden layer: one point and one slope are enough.", {
    layers: [layer([0.8, 1.3, -0.9])],
  }),
  forPaper(
    "two-neurons",
    "Two neurons, 2-2-1",
    "Three pieces of boundary give away nine numbers.",
    TWO_NEURONS,
  ),
  forPaper(
    "two-layers",
    "Two hidden layers, 2-2-2-1",
    "The second layer’s lines bend, and are solved after the first’s.",
    { random: { shape: "2-2-2-1", seed: 1, conditions: true } },
  ),
  forPaper(
    "missing-piece",
    "Where the paper’s attack fails, 2-2-1",
    "One neuron pushes against the other, and a piece goes missing.",
    { layers: [TWO_NEURONS.layers[0], layer([1, -0.9, -0.8])] },
  ),
  forWalk(
    "star",
    "A star, 2-6-1",
    "Three neurons make the points, and three the notches.",
    layer(...fan(10), ...fan(40)),
    layer([-1.155, -1.155, -1.155, 0.667, 0.667, 0.667, 1]),
  ),
  forWalk(
    "ring",
    "A ring with an island, 2-3-3-1",
    "Three boundaries, one inside the other.",
    layer(...fan(10)),
    layer([1, 1, 1, 0.3], [1, 1, 1, -1.1], [1, 1, 1, -2]),
    layer([-1, 2, -2, 1]),
  ),
  forWalk(
    "heart",
    "A heart, 2-3-3-1",
    "The first layer folds the plane, and the second draws one lobe.",
    layer([1, 0, 0], [1, 1, 6], [-1, 1, 6]),
    layer([-2, 1, 0, -6.4], [2, -1, 0, 4.6], [2, 0, 1, -8.7]),
    layer([-1, -1, -1, 1]),
  ),
  forWalk(
    "twin-a",
    "Twin A, 2-2-1",
    "The very labels of twin B, from other neuron lines.",
    layer([0.6, 1, 2], [1.4, 0, 0]),
    layer([1, -1, -1]),
  ),
  forWalk(
    "twin-b",
    "Twin B, 2-2-1",
    "No question can tell it from twin A.",
    layer([0.6, 1, 3.5], [1, 0.5, 0.5]),
    layer([1, -1, -2.5]),
  ),
  // The rest were trained by src/network/train, and rounded.
  forWalk(
    "xor",
    "XOR, 2-4-1",
    "Trained on four squares.",
    layer([3.7, 3.86, 0.06], [-4.2, -4, -0.1], [3.39, -4.54, 0.3], [-4.82, 3.67, 0.04]),
    layer([6.07, 7.6, -6.51, -6.5, 0.07]),
  ),
  forWalk(
    "spiral",
    "A spiral, 2-8-1",
    "Trained on two arms that wind round each other.",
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
    "Three classes, 2-6-3",
    "Trained on a pinwheel. The largest output wins.",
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
  forPaper(
    "corner",
    "A corner, 3-3-1",
    "Seven flat pieces, of which four give away every weight.",
    {
      layers: [
        layer([1, 0.15, -0.1, 0.6], [-0.15, -1, 0.1, 0.8], [-0.1, 0.15, 1, 0.7]),
        layer([1, 0.9, 1.1, -2.9]),
      ],
    },
  ),
  forWalk(
    "gem",
    "A gem, 3-4-1",
    "Each neuron is a belt of ridges round it.",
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
    "A saddle, 3-5-1",
    "Two neurons fold it up, and two fold it down.",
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
    "An hourglass, 3-5-1",
    "Raise a slice through it, and watch the waist.",
    layer(
      [1, 0.17, 0.05, 0.1],
      [-0.64, 0.77, 0, 0.2],
      [-0.34, -0.94, -0.05, 0.15],
      [0.1, 0, 1, -0.5],
      [0, 0.1, -1, -0.6],
    ),
    layer([1, 1.05, 0.95, -0.7, -0.8, -1.1]),
  ),
  randomForWalk(
    "many-inputs",
    "Many inputs",
    "Solved on a slice of the inputs, then lifted to all.",
    "64-6-1",
    2,
  ),
  randomForWalk(
    "layers",
    "Layer after layer",
    "The first layer is peeled off the second.",
    "6-5-5-1",
    3,
  ),
  ...["01", "23", "45", "67", "89"].map(([no, yes]) =>
    mnist(
      `${no}vs${yes}-784-2-1`,
      `${no} vs ${yes}, 784-2-1`,
      "One of the paper’s five pairs, trained anew. Both attacks recover it.",
      [no, yes],
    ),
  ),
  mnist(
    "parity-784-32-1",
    "even or odd, 784-32-1",
    "Eight times as many neurons as any victim in the paper.",
    ["even", "odd"],
  ),
  mnist("parity-784-16-8-1", "even or odd, 784-16-8-1", "Two hidden layers.", ["even", "odd"]),
  mnist("digits-784-16-10", "ten digits, 784-16-10", "The largest of ten outputs wins.", [
    ..."0123456789",
  ]),
  mnist(
    "digits-784-16-16-16-16-10",
    "ten digits, 784-16×4-10",
    "Four hidden layers: the walk reads what it can, and trains the rest. It takes a while.",
    [..."0123456789"],
  ),
];

/** The Gallery's rows. Every example is in one. @type {[string, string[]][]} */
export const GROUPS = [
  ["Shapes", ["heart", "star", "ring", "xor", "spiral", "pinwheel"]],
  ["The paper’s attack", ["line", "two-neurons", "two-layers", "missing-piece"]],
  ["Three inputs, to turn", ["corner", "gem", "saddle", "hourglass"]],
  ["Twins, and more inputs", ["twin-a", "twin-b", "many-inputs", "layers"]],
  ["Digit readers", EXAMPLES.filter(({ file }) => file).map(({ id }) => id)],
];

/** The run that the page opens on. @type {Job} */
export const OPENING = { ...exampleNamed("heart"), frame: [-2.9, -2.9, 2.9, 2.9] };

/** @param {string} id */
export function exampleNamed(id) {
  const example = EXAMPLES.find((each) => each.id === id);
  if (!example) throw new Error(`This page has no example named ${id}.`);
  return example;
}

/** The example whose file a source names, if it names one. @param {Source} source */
export const exampleOf = (source) =>
  "example" in source ? EXAMPLES.find(({ id, file }) => file && id === source.example) : undefined;

/** Where a source's file lies. A link's text is never used as an address. @param {Source} source */
export function addressOf(source) {
  const file = exampleOf(source)?.file;
  return file && new URL(file, document.baseURI).href;
}
