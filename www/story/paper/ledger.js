/** @import { EventOf, Run } from "../../types.js" */
/** @import { Mark, Page, Piece, Scene } from "../scene.js" */

import { plural } from "../../text/format.js";
import { hiddenWidths } from "../../victim/network.js";
import { tally } from "../parts.js";
import { pieceName } from "./notation.js";

/** More labels than this would hide the lines that they name. */
const MOST_NAMED = 6;
/** The attacker's panel keeps this many of the latest marks. */
const MOST_MARKS = 1500;

/** What the attacker has gathered so far, while the events are read in order. */
export class Ledger {
  queries = 0;
  points = 0;
  round = 0;
  /** Rounds between the first and the one that ends the search pass too quickly for a worksheet. */
  isPassing = false;
  /** Whether a later search replaces this round's, and so has the worksheet's candidates. */
  isRepeated = false;
  /** By id. It is replaced whenever it changes. @type {Piece[]} */
  pieces = [];
  /** Only ever appended to, so that a still needs to remember just its length. @type {Mark[]} */
  trail = [];
  /** @type {Map<string, number>} */
  #told = new Map();

  /** @param {Run} run @param {boolean} brief */
  constructor({ victim: { picture, shape }, result }, brief) {
    this.brief = brief;
    this.inputs = shape[0];
    /** Gives the diagram its shape. The attacker's side never shows its weights. */
    this.outline = picture.network;
    /** Whether the panels show the inputs themselves, with their zero at the origin. */
    this.isWhole = picture.kind === "whole" && !picture.axes;
    /** A shape that the attack refuses has none. */
    this.hasWorksheet = !brief && (!result || result.worksheet !== undefined);
    const hidden = hiddenWidths(this.outline);
    /** From a layer of one neuron on, labels show only a threshold. */
    this.solvedLayers = hidden.slice(0, [...hidden, 1].indexOf(1));
  }

  /** @param {EventOf<"piece" | "duplicate">} event */
  note(event) {
    const { id, at, seen } = event;
    const { plane } = event.type === "piece" ? event : this.pieces[id];
    this.pieces = [...this.pieces];
    this.pieces[id] = { id, name: pieceName(id), plane, at, seen };
    return this.pieces[id];
  }

  /** How often a thing has been told before, so that only its first telling is slow. @param {string} topic */
  tell(topic) {
    const times = this.#told.get(topic) ?? 0;
    this.#told.set(topic, times + 1);
    return this.brief ? Infinity : times;
  }

  /** The scene as things stand now, unaffected by later events. @returns {() => Scene} */
  still() {
    const { queries, points, trail, outline, pieces } = this;
    const { length } = trail;
    return () => ({
      queries,
      figures: [tally(points, "boundary point"), tally(pieces.length, "piece", "found")],
      attacker: trail.slice(Math.max(0, length - MOST_MARKS), length),
      recovered: [
        ...pieces.map(({ name, plane, at, seen }) => {
          const text = pieces.length > MOST_NAMED ? undefined : `piece ${name} · seen ${seen}×`;
          return /** @type {Mark} */ ({ kind: "line", plane, tone: "ink", text, near: at });
        }),
        { kind: "diagram", network: outline, known: false },
      ],
      note: pieces.length ? `${plural(pieces.length, "piece")} so far` : "nothing yet",
    });
  }

  /** The same, with the worksheet open at a block. @param {string} block @returns {(more?: Partial<Page>) => Scene} */
  worked(block) {
    const [still, { outline: network, pieces }] = [this.still(), this];
    if (!this.hasWorksheet || this.isPassing || (block === "filters" && this.isRepeated))
      return still;
    /** @type {Mark[]} */
    const onVictim = [{ kind: "pieces", network, pieces }];
    if (block !== "signature") onVictim.unshift({ kind: "patterns", network });
    return (more) => ({ ...still(), onVictim, page: { block, pieces, ...more } });
  }
}
