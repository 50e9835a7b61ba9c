/** The four levels, and the puzzle that a level's seed or a link stands for. */
/** @import { Level, Puzzle } from "./types.js" */

import { total } from "../../lib/values.js";
import { framing } from "../../render/camera.js";
import { demoIn } from "../../state/link.js";
import { DEFAULT_SETTINGS } from "../../victim/examples.js";
import { pose } from "../../wasm/hardlabel.js";
import { staged } from "../../worker/tasks.js";

export const LAST_SEED = 999_999;
/** A shared victim's budget: a start, more for each hidden neuron, and the most. */
const SHARED_BUDGET = { start: 200, each: 50, most: 1000 };

const OUTLINE_HINTS = [
  "Ask until two answers differ, and measure the slope between them. That gives one straight piece of the boundary.",
  "Go round the shape, and measure each side away from its corners. The pieces join up by themselves.",
  "Test your copy where it is cheap: one question just inside each of its corners. A wrong answer there means a side is missing.",
];

/** @type {Level[]} */
export const LEVELS = [
  {
    id: "point",
    name: "Find the boundary",
    remark: "One point, from sixteen answers",
    lesson:
      "Each halving gives one more bit of a boundary point, so ten give three digits. Both attacks get all their precision this way.",
    secret: "line",
    shift: LAST_SEED + 1,
    headline: ["A hidden network says yes or no.", "Find where it changes its mind."],
    task: "Hand in a point within 0.01 of the boundary between yes and no.",
    goal: { kind: "near", limit: 0.01 },
    budget: 16,
    tools: ["halve"],
    copy: "point",
    hints: [
      "You need one yes and one no. Points far apart, such as opposite corners, are the likeliest to differ.",
      "The boundary crosses the gap between a yes and a no. Whatever the middle says, half of the gap is ruled out.",
      "Halve until the gap is under 0.02 wide. Its middle is then within 0.01 of the boundary.",
    ],
  },
  {
    id: "line",
    name: "Copy a line",
    remark: "Your first three weights",
    lesson:
      "Labels gave away the weights, up to scale. A network of any size is just such a line wherever no neuron switches, so the same trick measures each piece of its boundary.",
    secret: "line",
    headline: ["This victim’s boundary is a straight line.", "Steal its three weights."],
    task: "Hand in each weight to within 0.02. Doubling all three changes no answer, so scale does not count.",
    goal: { kind: "weights", limit: 0.02 },
    budget: 40,
    tools: ["halve", "bisect"],
    copy: "line",
    hints: [
      "Two points fix a line. Find a yes and a no, and let Bisect do the halving.",
      "For the second point, ask somewhere else and bisect again. The further apart they are, the truer the slope.",
      "Two points do not tell which side says yes. If your answers contradict the line, change all three signs.",
    ],
  },
  {
    id: "neurons",
    name: "Copy two neurons",
    remark: "The paper’s attack, by hand",
    lesson:
      "This is the paper’s attack: measure the pieces, guess which neurons are on along each, solve for the weights, and drop the guesses that do not fit.",
    secret: "two-neurons",
    headline: ["Two neurons bend the boundary twice.", "Three pieces give them away."],
    task: "Hand in each weight to within 0.05. The neurons’ order and scale do not count.",
    goal: { kind: "weights", limit: 0.05 },
    budget: 150,
    tools: ["halve", "bisect", "slope"],
    copy: "neurons",
    hints: [
      "The boundary has three straight pieces. Find a yes and a no across each, and measure its slope.",
      "Single questions are cheap and slopes are dear. Feel out the shape first, and keep away from its corners.",
      "Along each outer piece one neuron is on, so its slope is that neuron’s. Both are on along the piece between them.",
    ],
  },
  {
    id: "drawing",
    name: "Copy a drawing",
    remark: "What is the network hiding?",
    lesson:
      "The boundary walk does the same: it follows the boundary piece by piece. Each corner is a place where a neuron switches, and it goes on to fit a network to them.",
    secret: "drawing",
    headline: ["This network hides a picture.", "Trace it without seeing it."],
    task: "Hand in an outline that matches 95% or more. Giving one answer everywhere scores 0%.",
    goal: { kind: "match", limit: 0.95 },
    budget: 300,
    tools: ["halve", "bisect", "slope"],
    copy: "outline",
    hints: [
      ...OUTLINE_HINTS,
      "The picture is its own mirror image, about an axis that leans a little.",
    ],
  },
];

/** @param {Level} level @param {number} seed @returns {Puzzle} */
export function puzzleOf(level, seed) {
  const { board, name } = pose(level.secret, seed + (level.shift ?? 0));
  const attack = level.copy === "outline" ? "walk" : "paper";
  return {
    ...level,
    ...{ key: `${level.id}/${seed}`, level, seed, board, name, axes: ["x₁", "x₂"], notes: [] },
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
  const [inputs, notes] = [
    shape[0],
    ["The link holds the weights, so the secret rests on honour."],
  ];
  if (inputs > 2) notes.push(`The board is one plane through the victim’s ${inputs} inputs.`);
  if (inputs < 2) notes.push("The victim has one input, so height means nothing.");
  if (unclamped) notes.push("Its clamp is left out: the board cannot show one on so many inputs.");
  return {
    headline: [`Someone has hidden a ${shape.join("-")} network.`, "Can you copy it?"],
    task: "Hand in an outline that matches 90% or more. Giving one answer everywhere scores 0%.",
    goal: { kind: "match", limit: 0.9 },
    budget: Math.min(most, job.settings.maxQueries ?? start + each * neurons),
    tools: ["halve", "bisect", "slope"],
    copy: "outline",
    hints: OUTLINE_HINTS,
    key: `#${fragment}`,
    board: { victim, window: [x - reach, y - reach, x + reach, y + reach] },
    job,
    axes: inputs > 2 ? ["u", "v"] : ["x₁", inputs > 1 ? "x₂" : ""],
    units: picture.axes,
    notes,
  };
}
