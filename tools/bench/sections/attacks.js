// Whole attacks, natively and in Chromium.
/** @import { Section } from "../index.js" */
/** @import { Job, Rig } from "../rig.js" */

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { percent } from "../../../www/text/format.js";
import { count } from "../../../www/text/say.js";
import { root } from "../../run.js";
import { figure, heading, megabytes, ratio, row, seconds, seedsUpTo } from "../table.js";

/** Biases included. @param {string} shape */
function weightsOf(shape) {
  const widths = shape.split("-").map(Number);
  return widths.slice(1).reduce((sum, width, layer) => sum + width * (widths[layer] + 1), 0);
}

/** @param {Rig} rig @param {string} title @param {(Job & { name?: string })[]} jobs */
async function compare(rig, title, jobs) {
  const times = ["Native", "Chromium", "Ratio", "Chromium, whole job"];
  const memory = ["Native memory", "Wasm memory"];
  heading(title, "Victim", "Outcome", "Queries", "Per weight", ...times, ...memory);
  const runs = [];
  for (const job of jobs) {
    const { native, chromium } = await rig.compare(job);
    runs.push({ shape: job.shape, native, chromium });
    row(
      job.name ?? job.shape,
      native.outcome,
      count(native.queries),
      figure(native.queries / weightsOf(job.shape)),
      seconds(native.seconds),
      seconds(chromium.seconds),
      ratio(chromium.seconds, native.seconds),
      seconds(chromium.totalSeconds),
      megabytes(native.bytes),
      megabytes(chromium.bytes),
    );
  }
  return runs;
}

/** @type {Section} */
export async function wide(rig, { shapes = ["2512-4-1", "25120-4-1", "251200-4-1"] }) {
  const jobs = shapes.map((shape) => ({ shape, conditions: true }));
  const runs = await compare(rig, "The walk on wide inputs", jobs);
  const columns = ["Queries", "Native time", "Chromium time", "Native memory", "Wasm memory"];
  heading("Growth with the inputs", "From", "To", ...columns);
  for (const [index, to] of runs.slice(1).entries()) {
    const from = runs[index];
    row(
      from.shape,
      to.shape,
      ratio(to.native.queries, from.native.queries),
      ratio(to.native.seconds, from.native.seconds),
      ratio(to.chromium.seconds, from.chromium.seconds),
      ratio(to.native.bytes, from.native.bytes),
      ratio(to.chromium.bytes, from.chromium.bytes),
    );
  }
}

/** @type {Section} */
export async function neurons(rig, { shapes = ["784-32-1", "784-128-1"] }) {
  const jobs = shapes.map((shape) => ({ shape }));
  await compare(rig, "The walk on many neurons", jobs);
}

/** @type {Section} */
export async function mnist(rig, { shapes }) {
  const jobs = readdirSync(join(root, "dist/mnist")).map((file) => {
    const name = file.replace(".json", "");
    return { name, shape: name.slice(name.indexOf("-") + 1), file: `mnist/${file}` };
  });
  const chosen = jobs.filter(({ shape }) => shapes?.includes(shape) ?? true);
  await compare(rig, "The walk on the MNIST victims", chosen);
}

/** @type {Section} */
export async function paper(rig, { shapes = ["25120-4-1"] }) {
  const jobs = shapes.map((shape) => ({
    shape,
    conditions: true,
    attack: /** @type {const} */ ("paper"),
  }));
  await compare(rig, "The paper's attack", jobs);
}

/** These take long, so each runs once, natively. @type {Section} */
export async function deep(rig, { shapes = ["32-32-32-32-10"], seeds = 5 }) {
  const columns = ["Outcome", "Queries", "Per weight", "Agreement", "Constant answer"];
  heading("Deep and many-class victims, native", "Victim", "Seed", ...columns, "Time", "Memory");
  for (const shape of shapes) {
    for (const seed of seedsUpTo(seeds)) {
      const { outcome, queries, audit, ...cost } = rig.native({ shape, seed });
      const shares = [audit?.agreement.share, audit?.agreement.constant];
      row(
        shape,
        seed,
        outcome,
        count(queries),
        figure(queries / weightsOf(shape)),
        ...shares.map((share) => (share === undefined ? "–" : percent(share))),
        seconds(cost.seconds),
        megabytes(cost.bytes),
      );
    }
  }
}
