/** What the game says, in the numbers of the board's axes. */
/** @import { Plane, Point } from "../../types.js" */
/** @import { Measured } from "../../wasm/hardlabel.js" */
/** @import { Round } from "./round.js" */
/** @import { Puzzle } from "./types.js" */

import { distance } from "../../lib/geometry.js";
import { decimal, labelName, scientific } from "../../text/format.js";
import { sentences } from "../../text/say.js";
import { labelCount } from "../../victim/network.js";
import { say } from "./text.js";

/** @type {(puzzle: Puzzle, axis: number) => [number, number]} */
const unitOf = ({ units }, axis) => units?.[axis] ?? [0, 1];

/** A place on the board as the axes number it. @type {(puzzle: Puzzle, at: Point) => Point} */
export const numbered = (puzzle, at) =>
  /** @type {Point} */ (
    at.map((value, axis) => unitOf(puzzle, axis)[0] + unitOf(puzzle, axis)[1] * value)
  );

/** The reverse. @type {(puzzle: Puzzle, numbers: number[]) => Point} */
export const placeOf = (puzzle, numbers) =>
  /** @type {Point} */ (
    numbers.map((value, axis) => (value - unitOf(puzzle, axis)[0]) / unitOf(puzzle, axis)[1])
  );

/** With so many decimals on a board of the usual size. @type {(puzzle: Puzzle, at: Point, digits?: number) => string[]} */
export function coordinates(puzzle, at, digits = 2) {
  const [left, , right] = puzzle.board.window;
  return numbered(puzzle, at).map((value, axis) => {
    const size = Math.floor(Math.log10((right - left) * unitOf(puzzle, axis)[1] * 0.5));
    return value.toFixed(Math.min(20, Math.max(0, digits - size))).replace(/^-(?=[0.]*$)/, "");
  });
}

/** @type {(puzzle: Puzzle, at: Point, digits?: number) => string} */
export const place = (puzzle, at, digits) =>
  `(${coordinates(puzzle, at, digits).join(", ").replaceAll("-", "−")})`;

/** Like 0.6 x₁ − 0.8 x₂ + 1.2. @param {number[]} factors @param {string[]} names @param {number} [digits] */
export const sum = (factors, names, digits = 3) =>
  factors
    .map((factor, index) => `${decimal(factor, digits)} ${names[index] ?? ""}`.trim())
    .join(" + ")
    .replaceAll("+ −", "− ");

/** The left side of a line's equation. @type {(puzzle: Puzzle, plane: Plane) => string} */
export function formula(puzzle, [a, b, c]) {
  const [[x, across], [y, up]] = [unitOf(puzzle, 0), unitOf(puzzle, 1)];
  const factors = [a / across, b / up, c - (a * x) / across - (b * y) / up];
  const length = Math.hypot(factors[0], factors[1]);
  const unit = factors.map((factor) => factor / length);
  return sum(unit, [puzzle.axes[0], puzzle.axes[1] || say("challenge.height")]);
}

/** A line's equation, which breaks only before a sign. @type {(puzzle: Puzzle, plane: Plane) => string} */
export const equationOf = (puzzle, plane) =>
  `${formula(puzzle, plane)} = 0`.replace(/ (?![+−] )/g, "\u00a0");

/** A to Z, and then A2. @param {number} index */
export const letter = (index) =>
  String.fromCharCode(65 + (index % 26)) + (index < 26 ? "" : Math.floor(index / 26) + 1);

/** Pieces on one line share a letter. @type {(pieces: Measured[], index: number) => string} */
export const pieceName = (pieces, index) =>
  letter(
    pieces.slice(0, pieces[index].twin ?? index).filter(({ twin }) => twin === undefined).length,
  );

/** @type {(puzzle: Puzzle, label: number) => string} */
export const answerName = (puzzle, label) => labelName(label, labelCount(puzzle.board.victim));

/** @param {number} value */
export const size = (value) =>
  value < 1e-4 || value >= 99 ? scientific(value) : value.toPrecision(2);

/** How near the boundary the player's point is sure to be: it crosses the gap somewhere. @param {Round} round */
export function promise({ notebook: { gap }, copy: { answer } }) {
  if (!gap) return "";
  // Rounded up, so that it is a promise.
  const within = (/** @type {Point} */ at) =>
    size(1.05 * Math.max(...gap.ends.map((end) => distance(end, at))));
  const middle = say("challenge.middle-is-within", { distance: within(gap.middle) });
  if (answer?.kind !== "point") return middle;
  const isMiddle = distance(answer.at, gap.middle) < gap.width / 10;
  return isMiddle
    ? say("challenge.point-is-within", { distance: within(answer.at) })
    : sentences(say("challenge.your-point-not-middle", { distance: within(answer.at) }), middle);
}

/** What the latest move showed. @param {Round} round */
export function narration({ puzzle, notebook, before, progress }) {
  const [move, last] = [progress.moves.at(-1), notebook.asked.at(-1)];
  if (!move || !last || !before)
    return sentences(say("challenge.click-tap-board-victim"), puzzle.task);
  const [{ gap, points, pieces }, answer] = [notebook, answerName(puzzle, last.label)];
  const cost = notebook.asked.length - before.asked.length;
  if (move.kind === "slope") {
    if (pieces.length === before.pieces.length)
      return say("challenge.slope-hit-corner", { count: cost });
    const { plane, twin } = pieces[pieces.length - 1];
    const name = pieceName(pieces, pieces.length - 1);
    const equation = equationOf(puzzle, plane);
    return say(
      twin === undefined ? "challenge.slope-measured-piece" : "challenge.slope-found-known-piece",
      { count: cost, name, equation },
    );
  }
  const said = say("challenge.at-it-says", { place: place(puzzle, last.at), answer });
  if (!gap) return sentences(said, say("challenge.now-look-different-answer"));
  const width = size(distance(numbered(puzzle, gap.ends[0]), numbered(puzzle, gap.ends[1])));
  if (move.kind === "ask") {
    const other = answerName(puzzle, gap.labels[Number(gap.labels[0] === last.label)]);
    return sentences(said, say("challenge.your-nearest-away-boundary", { other, width }));
  }
  const found = say("challenge.point-is-on-boundary", {
    number: points.length,
    place: place(puzzle, gap.middle, 3),
  });
  const isFound = points.length > before.points.length;
  return move.kind === "halve"
    ? sentences(say("challenge.middle-says-gap-now", { answer, width }), isFound && found)
    : sentences(
        say("challenge.after-questions-gap-wide", { count: cost, width }),
        isFound ? found : say("challenge.point-known-already"),
      );
}
