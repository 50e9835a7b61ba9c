/** The four levels, and the puzzle that a level's seed or a link stands for. */
/** @import { Level, Puzzle } from "./types.js" */

import { total } from "../../lib/values.js";
import { framing } from "../../render/camera.js";
import { demoIn } from "../../state/link.js";
import { textOf } from "../../text/say.js";
import { DEFAULT_SETTINGS } from "../../victim/examples.js";
import { pose } from "../../wasm/hardlabel.js";
import { staged } from "../../worker/tasks.js";
import { say } from "./text.js";

export const LAST_SEED = 999_999;
/** A shared victim's budget: a start, more for each hidden neuron, and the most. */
const SHARED_BUDGET = { start: 200, each: 50, most: 1000 };

/** @type {Level[]} */
export const LEVELS = [
  {
    id: "point",
    secret: "line",
    shift: LAST_SEED + 1,
    goal: { kind: "near", limit: 0.01 },
    budget: 16,
    tools: ["halve"],
    copy: "point",
  },
  {
    id: "line",
    secret: "line",
    goal: { kind: "weights", limit: 0.02 },
    budget: 40,
    tools: ["halve", "bisect"],
    copy: "line",
  },
  {
    id: "neurons",
    secret: "two-neurons",
    goal: { kind: "weights", limit: 0.05 },
    budget: 150,
    tools: ["halve", "bisect", "slope"],
    copy: "neurons",
  },
  {
    id: "drawing",
    secret: "drawing",
    goal: { kind: "match", limit: 0.95 },
    budget: 300,
    tools: ["halve", "bisect", "slope"],
    copy: "outline",
  },
];

/** @param {Level["copy"]} copy */
const hintsFor = (copy) =>
  /** @type {const} */ ([1, 2, 3]).map((hint) => say(`challenge.${copy}-hint-${hint}`));

/** @param {Level} level @param {number} seed @returns {Puzzle} */
export function puzzleOf(level, seed) {
  const { board, name } = pose(level.secret, seed + (level.shift ?? 0));
  const { id, copy } = level;
  const attack = copy === "outline" ? "walk" : "paper";
  return {
    ...level,
    headline: [say(`challenge.${id}-setting`), say(`challenge.${id}-dare`)],
    task: say(`challenge.${id}-task`),
    grading: id === "point" ? undefined : say(`challenge.${id}-grading`),
    hints: [...hintsFor(copy), ...(id === "drawing" ? [say("challenge.mirror-hint")] : [])],
    ...{
      key: `${level.id}/${seed}`,
      level,
      seed,
      board,
      name: name && textOf(name),
      axes: ["x₁", "x₂"],
      notes: [],
    },
    job: { source: board.victim, settings: { ...DEFAULT_SETTINGS, attack }, frame: board.window },
  };
}

/** Rejects if the link cannot be read. @param {string} fragment @param {AbortSignal} signal @returns {Promise<Puzzle>} */
export async function puzzleIn(fragment, signal) {
  const { job } = demoIn(fragment);
  const { victim, picture, shape, unclamped } = await staged(job, signal);
  const [x, y, reach] = framing(job.frame ?? picture.window);
  const neurons = total(shape.slice(1, -1));
  const { start, each, most } = SHARED_BUDGET;
  const [inputs, notes] = [shape[0], [say("challenge.link-holds-weights-secret")]];
  if (inputs > 2) notes.push(say("challenge.board-one-plane-through", { inputs }));
  if (inputs < 2) notes.push(say("challenge.victim-one-input-height"));
  if (unclamped) notes.push(say("challenge.clamp-left-out-board"));
  return {
    headline: [
      say("challenge.someone-hidden-network", { shape: shape.join("-") }),
      say("challenge.can-you-copy"),
    ],
    task: say("challenge.shared-task"),
    grading: say("challenge.drawing-grading"),
    goal: { kind: "match", limit: 0.9 },
    budget: Math.min(most, job.settings.maxQueries ?? start + each * neurons),
    tools: ["halve", "bisect", "slope"],
    copy: "outline",
    hints: hintsFor("outline"),
    key: `#${fragment}`,
    board: { victim, window: [x - reach, y - reach, x + reach, y + reach] },
    job,
    axes: inputs > 2 ? ["u", "v"] : ["x₁", inputs > 1 ? "x₂" : ""],
    units: picture.axes,
    notes,
  };
}
