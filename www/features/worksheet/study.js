/** One finished run as a visitor studies it: its guesses, and a sentence and scene for any block. */
/** @import { Page, Scene } from "../../story/scene.js" */
/** @import { Role, Run, Solved, Worksheet } from "../../types.js" */

import { Ledger } from "../../story/paper/ledger.js";
import {
  aboutEquations,
  aboutFilters,
  aboutGuess,
  aboutLayer,
  aboutPatterns,
  aboutSignature,
  guessNote,
  offending,
} from "../../story/paper/sentences.js";
import { biasMarks, guessMarks, weightMarks } from "../../story/paper/solve.js";
import { messageOf } from "../../text/errors.js";
import { sentences } from "../../text/say.js";
import { hiddenWidths } from "../../victim/network.js";
import { Guesser } from "../../wasm/hardlabel.js";
import { bookmark, isSameGuess } from "./bookmark.js";
import { say } from "./text.js";

/** @typedef {{ solved?: Solved, failure?: string }} Attempt */

/** In the order in which they are applied. */
export const FILTERS = ["signature", "sign", "agreement"];

/** How many filters a candidate gets through. @param {{ checks: Solved["working"]["checks"] }} candidate */
export const passed = ({ checks }) =>
  checks.droppedBy ? FILTERS.indexOf(checks.droppedBy) : FILTERS.length;

export class Study {
  /** @type {Map<string, Attempt>} */
  #attempts = new Map();
  #guesser;
  #ledger;

  /** @param {Run} run @param {Worksheet} sheet Its result's. */
  constructor(run, sheet) {
    this.run = run;
    this.sheet = sheet;
    this.#guesser = run.result?.solver ? new Guesser(run.result.solver) : undefined;
    this.#ledger = new Ledger(run, false);
    for (const event of run.events) {
      if (event.type === "ray" && event.found) this.#ledger.points++;
      if (event.type === "piece" || event.type === "duplicate") this.#ledger.note(event);
      if (["piece", "duplicate", "filtered"].includes(event.type))
        this.#ledger.queries = event.queries;
    }
    const all = sheet.search?.sample ?? [];
    /** @param {(typeof all)[0]} fate */
    const turn = (fate) => all.filter((other) => passed(other) === passed(fate)).indexOf(fate);
    /** The one that was kept comes first, and then the filters take turns. */
    this.sample = [...all].sort(
      (a, b) => +b.kept - +a.kept || turn(a) - turn(b) || passed(b) - passed(a),
    );
    /** The guess to start from, if the attack came as far as guessing. @type {Role[] | undefined} */
    this.first =
      this.sample[0]?.roles ??
      (sheet.search &&
        sheet.needed.map(({ only, pattern }, piece) => ({ piece, only, sign: 1, pattern })));
  }

  close() {
    this.#guesser?.free();
  }

  /** @param {Role[]} [roles] */
  isKept(roles) {
    return roles !== undefined && isSameGuess(roles, this.sheet.solution?.roles);
  }

  /** @param {Role[]} [roles] */
  isFirst(roles) {
    return isSameGuess(roles, this.first);
  }

  /** @param {Role[]} roles @returns {Attempt} */
  attempt(roles) {
    const key = bookmark("", roles);
    let attempt = this.#attempts.get(key);
    try {
      attempt ??= { solved: this.#guesser?.solve(roles) };
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) throw error;
      attempt = { failure: messageOf(error) };
    }
    this.#attempts.set(key, attempt);
    return attempt;
  }

  /** Why there is nothing to solve. */
  get shortfall() {
    const [{ length: found }, { length: needed }] = [this.sheet.signature, this.sheet.needed];
    return say(
      found < needed
        ? "worksheet.attack-found-pieces-needs"
        : "worksheet.attack-finished-no-search",
      { count: found, needed },
    );
  }

  /**
   * A block with all that the run came to know.
   * @param {string} block
   * @param {Role[]} [chosen] The visitor's guess.
   * @returns {{ caption: string, scene: Scene & { page: Page }, roles?: Role[], failure?: string }}
   */
  tell(block, chosen) {
    const [ledger, roles] = [this.#ledger, chosen ?? this.first];
    const { solved, failure } = roles ? this.attempt(roles) : { failure: this.shortfall };
    const { caption, ...shown } = this.#about(block, solved, chosen !== undefined);
    const page = { block, pieces: ledger.pieces, solved, piece: shown.piece };
    const scene = { ...ledger.worked(block)(), ...shown.scene, page };
    return { caption: caption ?? failure ?? "", scene, roles, failure };
  }

  /** @param {string} block @param {Solved | undefined} solved @param {boolean} isChosen @returns {{ caption?: string, piece?: number, scene?: Partial<Scene> }} */
  #about(block, solved, isChosen) {
    const [{ sheet }, ledger] = [this, this.#ledger];
    const { pieces } = ledger;
    if (block === "signature") return { caption: aboutSignature(pieces.length), piece: 0 };
    if (block === "patterns") return { caption: aboutPatterns(sheet.hidden, pieces.length) };
    if (block === "scale") return { caption: say("worksheet.about-scale") };
    const filters = block === "filters" && !isChosen && sheet.search;
    if (!solved) return filters ? { caption: aboutFilters(filters.left) } : {};

    const { working } = solved;
    const [isKept, { piece }] = [
      this.isKept(working.roles),
      working.roles[working.roles.length - 1],
    ];
    const premise = working.checks.droppedBy && say("worksheet.guess-fails-filter");
    if (block === "weights") {
      const [last, hidden] = [working.layers.length - 1, hiddenWidths(ledger.outline)];
      const scene = {
        recovered: weightMarks(solved, pieces, last),
        note: say("story.weights-no-biases-yet"),
      };
      const caption = last
        ? say("worksheet.about-layers")
        : aboutLayer(working, last, hidden, sheet.inputs);
      return { caption: sentences(premise, caption), scene };
    }
    if (block === "biases") {
      const scene = {
        recovered: biasMarks(solved, ledger, 1),
        note: say("story.a-complete-candidate"),
      };
      return { caption: sentences(premise, aboutEquations(working)), scene };
    }
    const scene = { recovered: guessMarks(solved, pieces), note: guessNote(working, isKept) };
    if (filters) return { caption: aboutFilters(filters.left), scene };
    const verdict = aboutGuess(working, isKept);
    if (isChosen) return { caption: verdict, piece: offending(working.checks)[0] ?? piece, scene };
    return {
      caption: say("worksheet.about-guessing"),
      piece,
      scene,
    };
  }
}
