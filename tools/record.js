// Runs the real core on the examples, for what the page shows before its WebAssembly has arrived:
// the opening's run, and a thumbnail of each example.
/** @import { Box, Network, Point } from "../www/types.js" */

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { EXAMPLES, OPENING } from "../www/examples.js";
import { regions } from "../www/wasm/hardlabel.js";
import { modelOf, runOf } from "./core.js";
import { root } from "./run.js";

/** Wide enough for a panel of any shape. @type {Box} */
const AROUND = [-8, -8, 8, 8];

/** @param {string} name @param {unknown} content */
const write = (name, content) =>
  writeFileSync(join(root, "www/wasm", name), JSON.stringify(content));

/** SVG paths in a square of 100: one for each label, and the boundary. @param {Network} network @param {Box} window */
function thumbnail(network, window) {
  const [left, bottom, right, top] = window;
  /** @param {Point[]} points */
  const path = (points) =>
    `M${points.map(([x, y]) => [(x - left) / (right - left), (top - y) / (top - bottom)].map((share) => Math.round(100 * share))).join(" ")}`;
  const { cells, boundary } = regions(network, window);
  /** @type {string[]} */
  const areas = [];
  for (const { label, polygon } of cells) areas[label] = `${areas[label] ?? ""}${path(polygon)}`;
  // The first label is the background.
  return { areas: areas.slice(1), boundary: boundary.map(path).join("") };
}

const thumbnails = EXAMPLES.filter(({ file }) => !file).map(({ id, source, frame }) => {
  const { network, window } = modelOf(source).portrait().picture;
  return [id, thumbnail(network, frame ?? window)];
});
write("thumbnails.json", Object.fromEntries(thumbnails));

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
