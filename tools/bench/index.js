// Measures native code and Chromium in one run, and prints Markdown. See docs/benchmark.md.

import { cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { fail } from "../run.js";
import { Rig } from "./rig.js";
import { deep, mnist, neurons, paper, wide } from "./sections/attacks.js";
import { clips } from "./sections/clips.js";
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
