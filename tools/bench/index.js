// Measures native code and Chromium in one run, and prints Markdown.
//
//     npm run bench                              # every section but deep
//     npm run bench -- wide page                 # these sections only
//
// Run it on an idle machine. Its options are:
//
// - `--shapes A,B`: Other shapes. In `mnist`, only the victims of these shapes.
// - `--seeds N`: Victims per shape, in `plane`, `activations`, `live`, `budgets` and `deep`.
// - `--runs N`: Runs per victim, in `wide`, `neurons`, `mnist` and `paper`.
// - `--no-build`: Uses the last build.
//
// Random victims and attacks use seed 1, or seeds from 1 where there are several, and precision
// 1e-14. Those of `wide` and `paper` meet the paper's conditions, and the others are unfiltered.
// `page` presses Randomize with a fixed seed of its own.
//
// Each native run is a new process, and each Chromium run a new worker on the production
// WebAssembly, so warming up is part of its time, though fetching and validating the module is not.
// The two take turns, and the best of three runs counts; a victim that has used six seconds is not
// repeated. The benchmark stops if their query counts differ. `plane`, `page` and `deep` run each
// victim once.
//
// What each figure includes:
//
// - Queries: Every query, verification included. Per weight counts biases as weights.
// - Native, Chromium: The attack and the victim's forward passes. In Chromium, also projecting its
//   events and handing them to JavaScript.
// - Whole job: Also making the victim, the audit, and handing over the result.
// - Native memory: The process's peak resident size when the attack ends. Linux only.
// - Wasm memory: The size of WebAssembly's memory after the whole job. It never shrinks.
// - Tab's memory: The peak resident size of the tab's process, with its workers. Chromium's files
//   are the part that is its own code and fonts, which tabs share. Linux only.
// - Frames: The time between animation frames, which is 16.7 ms at 60 a second. One over 25 ms is
//   late.
// - Scripts: The page's own code in a frame, without the browser's painting.
// - Runs in a row: After a garbage collection: the page's JavaScript heap, and the tab's resident
//   size at that moment.
// - Longest task: From the Long Tasks API, which reports none under 50 ms. Chromium runs without a
//   GPU.

import { cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { fail } from "../run.js";
import { Rig } from "./rig.js";
import { activations } from "./sections/activations.js";
import { deep, mnist, neurons, paper, wide } from "./sections/attacks.js";
import { clips } from "./sections/clips.js";
import { defend } from "./sections/defend.js";
import { letters, live } from "./sections/drawing.js";
import { forward } from "./sections/forward.js";
import { page } from "./sections/page.js";
import { plane } from "./sections/plane.js";
import { memory, playback, turning } from "./sections/playback.js";
import { budgets, training } from "./sections/training.js";

/**
 * @typedef {object} Options
 * @property {string[]} [shapes] In place of the section's own.
 * @property {number} [seeds] How many victims of each shape, where a section takes several.
 */
/** @typedef {(rig: Rig, options: Options) => Promise<void>} Section */

/** @type {Record<string, Section>} */
const USUAL = {
  forward,
  wide,
  neurons,
  mnist,
  paper,
  budgets,
  training,
  plane,
  activations,
  defend,
  live,
  letters,
  page,
  playback,
  turning,
  memory,
  clips,
};
/** @type {Record<string, Section>} */
const SECTIONS = { ...USUAL, deep };

const USAGE = `Usage: npm run bench -- [SECTION ...] [--shapes A,B] [--seeds N] [--runs N] [--no-build]
Sections: ${Object.keys(SECTIONS).join(", ")}. Without a name: ${Object.keys(USUAL).join(", ")}.`;

function readArguments() {
  const text = /** @type {const} */ ({ type: "string" });
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { shapes: text, seeds: text, runs: text, "no-build": { type: "boolean" } },
  });
  const unknown = positionals.find((name) => !Object.hasOwn(SECTIONS, name));
  if (unknown) throw new Error(`There is no section called "${unknown}".`);
  const [seeds, runs] = [values.seeds, values.runs].map((value) => {
    if (value === undefined) return undefined;
    if (!/^[1-9]\d*$/.test(value)) throw new Error(`"${value}" is not a count from 1.`);
    return Number(value);
  });
  const shapes = values.shapes?.split(",");
  const odd = shapes?.find((shape) => !/^\d+(-\d+)+$/.test(shape));
  if (odd !== undefined) throw new Error(`"${odd}" is not a shape like 2-4-1.`);
  const names = positionals.length ? positionals : Object.keys(USUAL);
  return { names, options: { shapes, seeds }, runs };
}

let request;
try {
  request = readArguments();
} catch (error) {
  fail(`${error instanceof Error ? error.message : error}\n${USAGE}`);
}

const load = loadavg()[0].toFixed(1);
const rig = await Rig.open(request.runs);
try {
  const machine = `${cpus()[0]?.model}, ${cpus().length} cores`;
  console.log(`${machine}, load ${load} at the start, Chromium ${rig.version}.`);
  for (const name of request.names) await SECTIONS[name](rig, request.options);
} finally {
  await rig.close();
}
