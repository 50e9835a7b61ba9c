/** One game against one victim: its state, and the only ways to change it. */
/** @import { HandIn, Play, Progress, Puzzle } from "./types.js" */
/** @import { Grade, Notebook } from "../../wasm/hardlabel.js" */

import { messageOf } from "../../text/errors.js";
import { readDecimal } from "../../text/numbers.js";
import { Hidden } from "../../wasm/hardlabel.js";
import { keep, keepWin, progressOf } from "./progress.js";
import { say } from "./text.js";

/** What each kind of copy calls its numbers, in the order of `Progress.fields`. */
export const fieldNames = () => ({
  point: [say("challenge.field-x1"), say("challenge.field-x2")],
  line: [
    say("challenge.field-weight-x1"),
    say("challenge.field-weight-x2"),
    say("challenge.field-bias"),
  ],
  neurons: [1, 2]
    .flatMap((number) => [
      say("challenge.field-neuron-x1", { number }),
      say("challenge.field-neuron-x2", { number }),
      say("challenge.field-neuron-bias", { number }),
    ])
    .concat(
      say("challenge.field-output-h1"),
      say("challenge.field-output-h2"),
      say("challenge.field-output-bias"),
    ),
  outline: [],
});

/** @returns {Progress} */
const untouched = () => ({ moves: [], hints: 0, fields: [], loops: [[]] });

/** @param {number[]} numbers Rows of two weights and a bias. */
function layer(numbers) {
  const rows = [numbers.slice(0, 3), numbers.slice(3)].filter((row) => row.length);
  return { weight: rows.map((row) => row.slice(0, 2)), bias: rows.map((row) => row[2]) };
}

export class Round {
  progress = untouched();
  /** What the player knew before the latest move. @type {Notebook | undefined} */
  before;
  /** The copy as it stands, or why there is none. @type {{ answer?: HandIn, wrong: number[], why?: string }} */
  copy = { wrong: [] };
  /** @type {Grade | undefined} */
  grade;
  onchange = () => {};
  /** Another tab has played on, so this round is out of date and changes nothing more. */
  onstale = () => {};
  /** The record as this round last read or wrote it. */
  #record = "";

  /** Takes up where the player left off. @param {Puzzle} puzzle */
  constructor(puzzle) {
    this.puzzle = puzzle;
    this.hidden = new Hidden(puzzle.board, puzzle.budget);
    /** @type {Notebook} */
    this.notebook = this.hidden.notebook();
    const kept = progressOf(puzzle.key);
    this.#record = JSON.stringify(kept);
    try {
      for (const move of kept?.moves ?? []) this.#make(move);
      this.change({ ...kept });
    } catch {
      // A damaged record is good up to its first bad move.
      this.change({ ...untouched(), moves: this.progress.moves, ended: undefined });
    }
  }

  get left() {
    return this.puzzle.budget - this.notebook.asked.length;
  }

  get isStale() {
    const kept = progressOf(this.puzzle.key);
    return kept !== undefined && JSON.stringify(kept) !== this.#record;
  }

  /** Leaves a fresh game for the next round on this victim. */
  restart() {
    if (!this.isStale) keep(this.puzzle.key, { ...untouched(), isReplay: true });
  }

  /** Throws why a move is not made. @param {Play} move */
  play(move) {
    this.#make(move);
    this.change({});
  }

  /** Throws why the copy cannot be graded. */
  handIn() {
    if (!this.copy.answer) throw new Error(this.copy.why);
    this.change({ ended: "handed-in" });
  }

  /** @param {Partial<Progress>} changes */
  change(changes) {
    if (this.isStale) return this.onstale();
    const { key, goal, level } = this.puzzle;
    this.progress = { ...this.progress, ...changes };
    try {
      const answer = this.#answer();
      const wrong = answer.kind === "point" ? [] : this.hidden.contradicted(answer);
      this.copy = { answer, wrong };
    } catch (error) {
      this.copy = { wrong: [], why: messageOf(error) };
    }
    if (this.progress.ended === "handed-in" && this.copy.answer) {
      this.grade ??= this.hidden.grade(goal, this.copy.answer);
      if (level && this.grade.met && !this.progress.isReplay)
        keepWin(level, this.notebook.asked.length);
    }
    keep(key, this.progress);
    this.#record = JSON.stringify(this.progress);
    this.onchange();
  }

  /** @param {Play} move */
  #make(move) {
    this.hidden.play(move);
    [this.before, this.notebook] = [this.notebook, this.hidden.notebook()];
    this.progress = { ...this.progress, moves: [...this.progress.moves, move] };
  }

  /** @returns {HandIn} */
  #answer() {
    const [{ copy }, { fields, loops }] = [this.puzzle, this.progress];
    if (copy === "outline") {
      const isDrawn = loops.some((loop) => loop.length > 2);
      const sketch = isDrawn ? undefined : this.hidden.join();
      // With no boundary in hand, the copy gives the commonest answer everywhere.
      if (!sketch && !isDrawn && !this.notebook.asked.length)
        throw new Error(say("challenge.no-copy-yet"));
      return { kind: "sketch", sketch: sketch ?? this.hidden.fill(loops) };
    }
    const numbers = fieldNames()[copy].map((name, index) => {
      if (!fields[index]?.trim()) throw new Error(say("challenge.is-still-empty", { name }));
      return readDecimal(fields[index], name);
    });
    if (copy === "point") return { kind: "point", at: [numbers[0], numbers[1]] };
    const layers = copy === "line" ? [numbers] : [numbers.slice(0, 6), numbers.slice(6)];
    return { kind: "weights", network: { layers: layers.map(layer) } };
  }
}
