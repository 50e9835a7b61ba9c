// Trained copies: how good they are on a budget, and how fast the trainer is.
/** @import { Section } from "../index.js" */

import { join } from "node:path";
import { percent } from "../../../www/text/format.js";
import { count } from "../../../www/text/say.js";
import { runOf } from "../../core.js";
import { output, root } from "../../run.js";
import { heading, percentile, ratio, row, seconds, seedsUpTo } from "../table.js";

/** @type {Record<string, number[]>} */
const BUDGETS = {
  "2-4-1": [100, 1000, 3000],
  "8-4-1": [300, 6000, 20_000],
  "784-8-1": [10_000, 100_000],
};

/** @type {Section} */
export async function budgets(_rig, { shapes = Object.keys(BUDGETS), seeds = 5 }) {
  heading("Median agreement on a budget", "Victim", "Budget", "Walk", "Training at random");
  for (const shape of shapes) {
    for (const maxQueries of BUDGETS[shape] ?? [1000, 10_000, 100_000]) {
      const medians = /** @type {const} */ (["walk", "train"]).map((attack) => {
        const shares = seedsUpTo(seeds).map((seed) => {
          const source = { random: { shape, seed, conditions: false } };
          const { result } = runOf({
            source,
            settings: { attack, precision: 1e-14, seed, maxQueries },
          });
          return result?.found?.audit.agreement.share ?? 0;
        });
        return percent(percentile(shares, 0.5));
      });
      row(shape, count(maxQueries), ...medians);
    }
  }
}

/** Beside NumPy on as many steps of the same network. @type {Section} */
export async function training(rig, { shapes = ["2-8-1", "8-64-64-4", "784-16-10"] }) {
  const times = ["Native", "Chromium", "NumPy, steps alone", "Over native"];
  heading("Training a copy", "Victim", "Copy", "Queries", "Steps", ...times);
  for (const shape of shapes) {
    const { events } = runOf({
      source: { random: { shape, seed: 1, conditions: false } },
      settings: { attack: "train", precision: 1e-14, seed: 1 },
    });
    const rounds = events.filter((event) => event.type === "trained");
    const { network, steps } = rounds[rounds.length - 1];
    const copy = [shape.split("-")[0], ...network.layers.map(({ bias }) => bias.length)].join("-");
    const { native, chromium } = await rig.compare({ shape, attack: "train" });
    const numpy = Number(output(`python3 "${join(root, "tools/bench/adam.py")}" ${copy} ${steps}`));
    const own = [native, chromium].map((run) => seconds(run.seconds));
    const other = [numpy ? seconds(numpy) : "not installed", ratio(numpy, native.seconds)];
    row(shape, copy, count(native.queries), count(steps), ...own, ...other);
  }
}
