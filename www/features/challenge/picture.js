/** Paints the board: what the player knows, their copy, and at the end the victim. */
/** @import { Point } from "../../types.js" */
/** @import { Surface } from "../../render/surface.js" */
/** @import { Answered, Notebook } from "../../wasm/hardlabel.js" */
/** @import { Round } from "./round.js" */
/** @import { HandIn } from "./types.js" */

import { along, between, clipLine, distance, ease } from "../../lib/geometry.js";
import { drawGrid } from "../../render/grid.js";
import { drawMagnifier } from "../../render/magnifier.js";
import { labelTone } from "../../render/palette.js";
import { drawAnswer, drawFound, drawPointer } from "../../render/queries.js";
import { drawBoundary, drawDisagreement, drawNeurons, drawRegions } from "../../render/regions.js";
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

/** @param {Surface} surface @param {Round} round @param {Frame} frame */
export function paintBoard(surface, round, { shown, reveal, cursor, stroke }) {
  const { notebook, copy, puzzle, before } = round;
  // A tool's result waits for its questions.
  const isAsking = shown < notebook.asked.length - 1;
  const known = isAsking && before ? before : notebook;
  const answer = isAsking && puzzle.copy === "outline" ? undefined : copy.answer;
  const asked = notebook.asked.slice(0, Math.ceil(shown));
  const { ended } = round.progress;

  surface.begin();
  if (reveal < 1) {
    if (answer) fillCopy(surface, answer);
    for (const { at, label } of asked.filter(({ own }) => own))
      surface.circle(surface.toPixel(at), 17).fill(labelTone(label), 0.14);
  }
  const names = reveal > 0 ? uncover(surface, round, reveal) : [];
  const writeAxes = drawGrid(surface);
  if (answer) outlineCopy(surface, answer, Boolean(ended));
  const gap = ended ? undefined : isAsking ? gapSoFar(round, asked) : notebook.gap?.ends;
  if (gap) surface.traceWorld([gap]).stroke({ tone: "accent", width: 2.5 });

  for (const [index, { at, label, own }] of asked.entries()) {
    const [pixel, age] = [surface.toPixel(at), Math.min(1, shown - index)];
    if (age < 1) {
      const pen = { tone: labelTone(label), width: 2, opacity: 1 - age };
      surface.circle(pixel, 6 + 22 * age).stroke(pen);
    }
    if (own) surface.reserve([pixel[0] - 5, pixel[1] - 5, pixel[0] + 5, pixel[1] + 5]);
    drawAnswer(surface, pixel, label, own ? (ended ? 4 : 5.5) : 2.4, own ? 1 : 0.7);
  }
  for (const index of answer && !ended ? copy.wrong : []) {
    const { at, own } = notebook.asked[index];
    if (own) surface.circle(surface.toPixel(at), 10).stroke({ tone: "danger", width: 2 });
  }
  if (!ended) drawFindings(surface, known, puzzle.copy !== "outline");
  if (answer?.kind === "point") {
    surface.circle(surface.toPixel(answer.at), 13).stroke({ tone: "accent", width: 2.5 });
    name(surface, "your point", answer.at, "accent");
  }
  surface.traceWorld([stroke]).stroke({ tone: "accent", width: 2.5 });
  if (stroke.length) surface.circle(surface.toPixel(stroke[0]), 5).fill("accent");
  for (const write of [...names, writeAxes]) write?.();
  if (gap) magnify(surface, gap, asked);
  if (cursor) drawPointer(surface, { kind: "pointer", at: cursor });
  if (!asked.length && !ended && !stroke.length) {
    const [x, y] = [surface.width / 2, surface.height / 2];
    surface.circle([x, y - 20], 44).fill("accent", 0.12);
    surface.text("?", [x, y - 17], { tone: "accent", size: 52, bold: true });
    surface.text("Ask anywhere", [x, y + 46], { tone: "muted", size: 16 });
  }
}

/** The victim, in a circle that grows. Returns what writes its names. @param {Surface} surface @param {Round} round @param {number} share */
function uncover(surface, { puzzle, copy }, share) {
  const [{ context, width, height }, network] = [surface, puzzle.board.victim];
  context.save();
  surface.circle([width / 2, height / 2], 0.72 * Math.max(width, height) * ease(share));
  surface.fill("panel").context.clip();
  const names = [drawRegions(surface, { kind: "regions", network, named: true })];
  if (puzzle.copy === "neurons") names.push(drawNeurons(surface, { kind: "neurons", network }));
  if (copy.answer?.kind === "weights")
    drawDisagreement(surface, { kind: "disagreement", networks: [network, copy.answer.network] });
  drawBoundary(surface, { kind: "boundary", network, tone: "ink" });
  context.restore();
  return share < 1 ? [] : names;
}

/** @param {Surface} surface @param {HandIn} answer */
function fillCopy(surface, answer) {
  if (answer.kind === "weights")
    drawRegions(surface, { kind: "regions", network: answer.network, opacity: 0.7 });
  if (answer.kind !== "sketch" || !answer.sketch.outlines.length) return;
  const { context, width, height } = surface;
  surface.rounded([0, 0, width, height], 0).fill(labelTone(answer.sketch.outside), 0.14);
  for (const { corners, label } of answer.sketch.outlines) {
    context.save();
    // As the grade reads an outline that crosses itself.
    surface.traceWorld([corners]).context.clip("evenodd");
    surface.fill("panel").fill(labelTone(label), 0.14);
    context.restore();
  }
}

/** @param {Surface} surface @param {HandIn} answer @param {boolean} isOverVictim */
function outlineCopy(surface, answer, isOverVictim) {
  const style = isOverVictim ? "dashed" : undefined;
  if (answer.kind === "weights")
    drawBoundary(surface, { kind: "boundary", network: answer.network, tone: "accent", style });
  if (answer.kind !== "sketch") return;
  const loops = answer.sketch.outlines.map(({ corners }) => [...corners, corners[0]]);
  surface.traceWorld(loops).stroke({ tone: "accent", width: 2.4, dash: style && [7, 6] });
}

/** @param {Surface} surface @param {string} text @param {Point} at @param {string} [tone] */
function name(surface, text, at, tone = "ink") {
  const [x, y] = surface.toPixel(at);
  /** @type {(dx: number, dy: number) => Point[]} */
  const around = (dx, dy) =>
    [14, 26].flatMap((gap) =>
      [1, -1].flatMap((side) =>
        [-1, 1].map(
          (up) => /** @type {Point} */ ([x + side * (dx + gap), y + up * (dy + gap - 8)]),
        ),
      ),
    );
  surface.label(text, around, { tone, size: 14, bold: true, halo: true });
}

/** @param {Surface} surface @param {Notebook} notebook @param {boolean} hasFewLines */
function drawFindings(surface, { points, pieces, bent }, hasFewLines) {
  const reach = 2 * PIECE * surface.camera[2];
  for (const { at, plane, twin } of pieces) {
    const whole = twin === undefined && clipLine(plane, surface.window);
    const pen = { tone: "ink", dash: [4, 5], opacity: hasFewLines ? 0.45 : 0.2 };
    if (whole) surface.traceWorld([whole]).stroke(pen);
    const ends = [reach, -reach].map((side) => along(at, [-plane[1], plane[0]], side));
    surface.traceWorld([ends]).stroke({ tone: "ink", width: 3.5 });
  }
  for (const at of points) drawFound(surface, { kind: "found", at });
  for (const [index, { at }] of pieces.entries()) name(surface, pieceName(pieces, index), at);
  for (const { at } of bent) name(surface, "corner", at, "muted");
  if (!pieces.length && !bent.length)
    for (const [index, at] of points.entries()) name(surface, `point ${index + 1}`, at);
}

/** The gap while a tool is halving it. @param {Round} round @param {Answered[]} asked @returns {Point[] | undefined} */
function gapSoFar({ before }, asked) {
  const made = asked.slice(before?.asked.length);
  if (!before?.gap || made.length > before.costs[0]) return undefined;
  const ends = [...before.gap.ends];
  for (const { at, label } of made) ends[Number(label === before.gap.labels[1])] = at;
  return ends;
}

/** @param {Surface} surface @param {Point[]} gap @param {Answered[]} asked */
function magnify(surface, [from, to], asked) {
  const [at, width] = [between(from, to, 0.5), distance(from, to)];
  const direction = along(to, from, -1);
  const probes = asked
    .filter((probe) => distance(probe.at, at) < 3 * width)
    .map(({ at: [x, y], label }) => ({
      offset: ((x - at[0]) * direction[0] + (y - at[1]) * direction[1]) / width ** 2,
      label,
    }));
  drawMagnifier(surface, { kind: "magnifier", at, direction, width, probes });
}
