/** @import { EventOf, Network } from "../../types.js" */
/** @import { Mark, Scene } from "../scene.js" */

import { plural } from "../../format.js";
import { tally } from "../parts.js";

/** More labels than this would hide the lines that they name. */
const MOST_NAMED = 6;
/** The attacker's panel keeps this many of the latest marks. */
const MOST_MARKS = 1500;

/** @param {number} id */
export const pieceName = (id) => (id < 26 ? String.fromCharCode(65 + id) : String(id + 1));

/** What the attacker has gathered so far, while the events are read in order. */
export class Ledger {
  queries = 0;
  points = 0;
  round = 0;
  /** The latest event of each piece, by id. @type {EventOf<"piece">[]} */
  pieces = [];
  /** Only ever appended to, so that a still needs to remember just its length. @type {Mark[]} */
  trail = [];
  /** @type {Map<string, number>} */
  #told = new Map();

  /** @param {Network} outline Gives the diagram its shape. The attacker's side never shows its weights. @param {boolean} brief */
  constructor(outline, brief) {
    this.brief = brief;
    this.outline = outline;
  }

  /** How often a thing has been told before, so that only its first telling is slow. @param {string} topic */
  tell(topic) {
    const times = this.#told.get(topic) ?? 0;
    this.#told.set(topic, times + 1);
    return this.brief ? Infinity : times;
  }

  /** The scene as things stand now, unaffected by later events. @returns {() => Scene} */
  still() {
    const { queries, points, trail, outline } = this;
    const [length, pieces] = [trail.length, this.pieces.filter(Boolean)];
    return () => ({
      queries,
      figures: [tally(points, "boundary point"), tally(pieces.length, "piece", "found")],
      attacker: trail.slice(Math.max(0, length - MOST_MARKS), length),
      recovered: [
        ...pieces.map(({ id, plane, at, seen }) => {
          const text =
            pieces.length > MOST_NAMED ? undefined : `piece ${pieceName(id)} · seen ${seen}×`;
          return /** @type {Mark} */ ({ kind: "line", plane, tone: "ink", text, near: at });
        }),
        { kind: "diagram", network: outline, known: false },
      ],
      note: pieces.length ? `${plural(pieces.length, "piece")} so far` : "nothing yet",
    });
  }
}
