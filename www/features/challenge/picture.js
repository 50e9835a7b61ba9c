/** The marks on the board: what the player knows, their copy, and at the end the victim. */
/** @import { Mark } from "../../story/scene.js" */
/** @import { Point } from "../../types.js" */
/** @import { Answered, Notebook } from "../../wasm/hardlabel.js" */
/** @import { Round } from "./round.js" */
/** @import { HandIn, Puzzle } from "./types.js" */

import { along, between, clipLine, distance, widened } from "../../lib/geometry.js";
import { labelTone } from "../../render/palette.js";
import { networkMarks } from "../../story/parts.js";
import { say } from "./text.js";
import { pieceName } from "./words.js";

/**
 * @typedef {object} Frame
 * @property {number} shown How many answers have arrived. Its fraction is the newest one's entrance.
 * @property {number} reveal How far the victim is uncovered, from 0 to 1.
 * @property {Point} [cursor] Where the keyboard would ask.
 * @property {Point[]} stroke An outline that is being drawn.
 */

/** Half the length at which a measured piece is drawn, as a share of the board. */
const PIECE = 0.05;

const BOLD = { tone: "accent", width: 2.5 };

/** @param {Round} round @param {Frame} frame @returns {Mark[]} */
export function boardMarks(round, { shown, reveal, cursor, stroke }) {
  const { notebook, copy, puzzle, before } = round;
  // A tool's result waits for its questions.
  const isAsking = shown < notebook.asked.length - 1;
  const answer = isAsking && puzzle.copy === "outline" ? undefined : copy.answer;
  const asked = notebook.asked.slice(0, Math.ceil(shown));
  const { ended } = round.progress;
  const gap = ended ? undefined : isAsking ? gapSoFar(round, asked) : notebook.gap?.ends;
  const [fill, outline] = copyMarks(answer, Boolean(ended));

  const marks = reveal < 1 ? fill : [];
  for (const { at, label } of asked.filter(({ own }) => own && reveal < 1))
    marks.push({ kind: "ring", at, radius: 17, fill: [labelTone(label), 0.14] });
  if (reveal > 0) marks.push({ kind: "reveal", share: reveal, marks: victimMarks(round) });
  marks.push(...outline);
  if (gap) marks.push({ kind: "path", runs: [gap], pen: BOLD }, magnifier(gap, asked));
  for (const [index, { at, label, own }] of asked.entries()) {
    const age = Math.min(1, shown - index);
    const pen = { tone: labelTone(label), width: 2, opacity: 1 - age };
    if (age < 1) marks.push({ kind: "ring", at, radius: 6 + 22 * age, pen });
    marks.push({ kind: "query", at, label, strong: own, radius: own ? (ended ? 4 : 5.5) : 2.4 });
  }
  for (const index of answer && !ended ? copy.wrong : []) {
    const { at, own } = notebook.asked[index];
    if (own) marks.push({ kind: "ring", at, radius: 10, pen: { tone: "danger", width: 2 } });
  }
  if (!ended) marks.push(...findingMarks(isAsking && before ? before : notebook, puzzle));
  if (answer?.kind === "point") {
    marks.push({ kind: "ring", at: answer.at, radius: 13, pen: BOLD });
    marks.push({
      kind: "name",
      at: answer.at,
      text: say("challenge.your-point-on-board"),
      tone: "accent",
    });
  }
  marks.push({ kind: "path", runs: [stroke], pen: BOLD });
  if (stroke.length) marks.push({ kind: "ring", at: stroke[0], radius: 5, fill: ["accent", 1] });
  else if (!asked.length && !ended)
    marks.push({ kind: "prompt", text: say("challenge.ask-anywhere") });
  return cursor ? [...marks, { kind: "pointer", at: cursor }] : marks;
}

/** @param {Round} round */
function victimMarks({ puzzle, copy: { answer } }) {
  const network = puzzle.board.victim;
  const [regions, neurons, boundary] = networkMarks(network);
  const marks = puzzle.copy === "neurons" ? [regions, neurons] : [regions];
  if (answer?.kind === "weights")
    marks.push({ kind: "disagreement", networks: [network, answer.network] });
  return [...marks, boundary];
}

/** The copy's regions, and its boundary. @param {HandIn | undefined} answer @param {boolean} isOverVictim @returns {Mark[][]} */
function copyMarks(answer, isOverVictim) {
  const style = isOverVictim ? "dashed" : undefined;
  if (answer?.kind === "weights") {
    const { network } = answer;
    return [
      [{ kind: "regions", network, opacity: 0.7 }],
      [{ kind: "boundary", network, tone: "accent", style }],
    ];
  }
  if (answer?.kind !== "sketch") return [[], []];
  const runs = answer.sketch.outlines.map(({ corners }) => [...corners, corners[0]]);
  return [[answer], [{ kind: "path", runs, pen: { ...BOLD, dash: style && [7, 6] } }]];
}

/** @param {Notebook} notebook @param {Puzzle} puzzle */
function findingMarks({ points, pieces, bent }, { board: { window }, copy }) {
  const reach = PIECE * (window[2] - window[0]);
  /** @type {Mark[]} */
  const marks = [];
  for (const [index, { at, plane, twin }] of pieces.entries()) {
    const whole = twin === undefined && clipLine(plane, widened(window));
    const pen = { tone: "ink", dash: [4, 5], opacity: copy === "outline" ? 0.2 : 0.45 };
    if (whole) marks.push({ kind: "path", runs: [whole], pen });
    const ends = [reach, -reach].map((side) => along(at, [-plane[1], plane[0]], side));
    marks.push({ kind: "path", runs: [ends], pen: { tone: "ink", width: 3.5 } });
    marks.push({ kind: "name", at, text: pieceName(pieces, index), tone: "ink" });
  }
  for (const { at } of bent)
    marks.push({ kind: "name", at, text: say("challenge.corner"), tone: "muted" });
  for (const [index, at] of points.entries()) {
    marks.push({ kind: "found", at });
    if (!pieces.length && !bent.length)
      marks.push({
        kind: "name",
        at,
        text: say("challenge.point-numbered", { number: index + 1 }),
        tone: "ink",
      });
  }
  return marks;
}

/** The gap while a tool is halving it. @param {Round} round @param {Answered[]} asked @returns {Point[] | undefined} */
function gapSoFar({ before }, asked) {
  const made = asked.slice(before?.asked.length);
  if (!before?.gap || made.length > before.costs[0]) return undefined;
  const ends = [...before.gap.ends];
  for (const { at, label } of made) ends[Number(label === before.gap.labels[1])] = at;
  return ends;
}

/** @param {Point[]} gap @param {Answered[]} asked @returns {Mark} */
function magnifier([from, to], asked) {
  const [at, width] = [between(from, to, 0.5), distance(from, to)];
  const direction = along(to, from, -1);
  const probes = asked
    .filter((probe) => distance(probe.at, at) < 3 * width)
    .map(({ at: [x, y], label }) => ({
      offset: ((x - at[0]) * direction[0] + (y - at[1]) * direction[1]) / width ** 2,
      label,
    }));
  return { kind: "magnifier", at, direction, width, probes };
}
