/** @import { EventOf, Run } from "../../types.js" */
/** @import { Mark, Page, Piece, Scene } from "../scene.js" */

import { say } from "../../text/say.js";
import { hiddenWidths } from "../../victim/network.js";
import { Findings } from "../findings.js";
import { blankDiagram, isInSpace, tally } from "../parts.js";
import { pieceName } from "./notation.js";

/** More labels than this would hide the lines that they name. */
const MOST_NAMED = 6;
/** The attacker's panel keeps this many of the latest marks. */
const MOST_MARKS = 1500;

/** What the attacker has gathered so far, while the events are read in order. */
export class Ledger extends Findings {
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

  /** @param {Run} run @param {boolean} brief */
  constructor({ victim, result }, brief) {
    super(victim, brief);
    const isFlat = !isInSpace(victim);
    /** Whether the panels show two inputs themselves, with their zero at the origin. */
    this.isWhole = isFlat && victim.picture.kind === "whole" && !victim.picture.axes;
    /** A shape that the attack refuses has none, and its pictures are flat. */
    this.hasWorksheet = isFlat && !brief && (!result || result.worksheet !== undefined);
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

  /** The scene as things stand now, unaffected by later events. @returns {() => Scene} */
  still() {
    const { queries, points, trail, outline, pieces } = this;
    const { length } = trail;
    return () => ({
      queries,
      figures: [
        tally(points, "story.tally-boundary-points"),
        tally(pieces.length, "story.tally-pieces-found"),
      ],
      attacker: trail.slice(Math.max(0, length - MOST_MARKS), length),
      recovered: [
        ...pieces.map(({ name, plane, at, seen }) => {
          const text =
            pieces.length > MOST_NAMED ? undefined : say("story.piece-seen", { name, seen });
          const short = `${name} · ${seen}×`;
          return /** @type {Mark} */ ({ kind: "line", plane, tone: "ink", text, short, near: at });
        }),
        blankDiagram(outline),
      ],
      note: pieces.length
        ? say("story.n-pieces-so-far", { count: pieces.length })
        : say("story.nothing-yet"),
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
