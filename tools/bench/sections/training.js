// The trainer of `--attack train`, beside NumPy on as many steps of the same network.
/** @import { Section } from "../index.js" */

import { join } from "node:path";
import { count } from "../../../www/format.js";
import { runOf } from "../../core.js";
import { output, root } from "../../run.js";
import { heading, ratio, row, seconds } from "../table.js";

/** @type {Section} */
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
