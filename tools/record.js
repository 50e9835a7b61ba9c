// Runs the real core on the examples, for what the page shows before its WebAssembly has arrived:
// the opening's run, a thumbnail of each example, and the graph of each activation.
/** @import { Activation, Box, Network, Point } from "../www/types.js" */

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { inSquare, miniature } from "../www/render/miniature.js";
import { Eye } from "../www/render/solid/eye.js";
import { cut, dot, facesOf } from "../www/render/solid/faces.js";
import { ACTIVATIONS, withActivation } from "../www/victim/activations.js";
import { EXAMPLES, OPENING } from "../www/victim/examples.js";
import { inside, regions } from "../www/wasm/hardlabel.js";
import { modelOf, runOf } from "./core.js";
import { root } from "./run.js";

/** Wide enough for a panel of any shape. @type {Box} */
const AROUND = [-8, -8, 8, 8];

/** @param {string} name @param {unknown} content */
const write = (name, content) =>
  writeFileSync(join(root, "www/wasm", name), JSON.stringify(content));

/** A miniature for three inputs: the facets whose side of the second label shows. @param {Network} network */
function solidThumbnail(network) {
  const [eye, { tree }] = [new Eye({ kind: "space", shape: [] }), cut(network, [0, 0, 3.5])];
  /** @param {number[]} corner */
  const place = ([x, y, z]) =>
    eye.project(x, y, z).map((value, axis) => Math.round(50 + (axis ? -11 : 11) * value));
  const paths = (tree ? facesOf(tree) : [])
    .filter(({ part, normal }) => part.kind === "facet" && dot(normal, eye.front) < 0)
    .map(({ corners }) => `M${corners.map(place).join(" ")}Z`);
  return { areas: [paths.join("")], boundary: paths.join("") };
}

const thumbnails = EXAMPLES.filter(({ file }) => !file).map(({ id, source, frame }) => {
  const { picture, solid } = modelOf(source).portrait();
  return [id, solid ? solidThumbnail(solid) : miniature(picture.network, frame ?? picture.window)];
});
write("thumbnails.json", Object.fromEntries(thumbnails));

/** What one neuron gives for each sum, and the axes. @param {Activation} activation */
function graphOf(activation) {
  const layers = [
    { weight: [[1, 0]], bias: [0] },
    { weight: [[1]], bias: [0] },
  ];
  /** @param {number} sum */
  const output = (sum) => inside(withActivation({ layers }, activation), sum, 0).scores[0];
  // Those that rise for ever differ below zero, so that side gets the room.
  const window = /** @type {Box} */ (output(9) > 2 ? [-3.2, -0.5, 1.4, 1.1] : [-4, -1.2, 4, 1.2]);
  const [left, bottom, right, top] = window;
  const sums = Array.from({ length: 33 }, (_, step) => step / 4 - 4);
  const curve = sums.filter((sum) => sum > left && sum < right).map((sum) => [sum, output(sum)]);
  const paths = /** @type {Point[][]} */ ([
    curve,
    [
      [left, 0],
      [right, 0],
    ],
    [
      [0, bottom],
      [0, top],
    ],
  ]);
  const [graph, ...axes] = paths.map((path) => inSquare(path, window));
  return { graph, axes: axes.join("") };
}

write("graphs.json", Object.fromEntries(ACTIVATIONS.map((each) => [each, graphOf(each)])));

const { victim, events, result } = runOf(OPENING);
// The brief telling shows no attempt of the fit, and the long one runs the attack itself.
const told = events.filter(({ type }) => type !== "hop" && type !== "progress");
const drawn = [victim.picture, ...told].flatMap((each) =>
  "network" in each ? [each.network] : [],
);
const cuts = [...new Set([...drawn, result?.found?.picture].map((each) => JSON.stringify(each)))];
write("opening.json", {
  run: { victim, events: told, result },
  cuts: cuts.map((text) => [text, regions(JSON.parse(text), AROUND)]),
});
