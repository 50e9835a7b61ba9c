/** @import { EventOf, Picture, Point, Segment } from "../../types.js" */
/** @import { Flanks, Mark, Scene } from "../scene.js" */

import { say } from "../../text/say.js";
import { Findings } from "../findings.js";
import { blankDiagram, tally } from "../parts.js";
import { Survey } from "./survey.js";

/** What the walker has charted so far, while the events are read in order. */
export class Chart extends Findings {
  /** @type {Mark[]} */
  seeds = [];
  /** Only ever appended to, so that a still needs to remember just its length. @type {Segment[]} */
  edges = [];
  /** A few pairs of answers beside each edge. Replaced whenever it grows. @type {Flanks[]} */
  flanks = [];
  /** Replaced whenever it grows. @type {Point[]} */
  corners = [];
  /** The network that stands in the recovered panel, once there is one. @type {Mark[] | undefined} */
  network;
  /** The hidden widths of that network, if the attack had to find them. @type {number[] | undefined} */
  hidden;
  /** Some of the boundary points that a copy is fitted to. Replaced whenever it grows. @type {Mark[]} */
  points = [];
  /** All of them. */
  pointCount = 0;
  /** The latest copy that was fitted to them. @type {EventOf<"refitted"> | undefined} */
  refitted;
  /** The changes of that copy which have had a sentence. @type {Set<string>} */
  topics = new Set();
  /** The later rounds of that fit, which share one sentence. */
  refits = 0;
  /** The scene in which that fit ended. @type {Scene | undefined} */
  resting;
  /** The work in a slice of more than two dimensions. @type {Survey | undefined} */
  survey;
  /** The inputs that the slice varies. @type {number[]} */
  varied = [];
  dimensions = 2;
  /** Whether more events of this step may come. */
  isOpen = false;
  /** The plane in the attack's slice, while that is drawn. @type {Picture | undefined} */
  picture;
  /** The network under test on the victim's own plane, where it is the run's result. @type {Mark[] | undefined} */
  whole;
  /** Whether the picture swaps the walker's left and right. */
  mirrored = false;

  get window() {
    return this.picture?.window ?? this.victim.picture.window;
  }

  /** Nothing that was charted in one slice holds in the next. */
  leaveSlice() {
    Object.assign(this, { seeds: [], edges: [], flanks: [], corners: [] });
    this.network = this.survey = this.picture = undefined;
  }

  /** @param {EventOf<"slice">} slice */
  enterSlice({ axes, basis, picture, mirrored = false, queries }) {
    Object.assign(this, { varied: axes, dimensions: basis[0].length, picture, mirrored, queries });
    if (this.dimensions > 2) this.survey = new Survey(this.isConcealed ? undefined : this.shape);
  }

  /** @param {Point} point */
  shows([x, y]) {
    const [left, bottom, right, top] = this.window;
    return x >= left && x <= right && y >= bottom && y <= top;
  }

  /** The scene as things stand now, unaffected by later events. @returns {() => Scene} */
  still() {
    const { queries, seeds, edges, flanks, corners, network, outline } = this;
    const { length } = edges;
    return () => {
      /** @type {Mark} */
      const traced = { kind: "traced", edges: edges.slice(0, length), corners, tone: "ink" };
      return {
        queries,
        figures: [
          tally(length, "story.tally-edges-walked"),
          tally(corners.length, "story.tally-corners-found"),
        ],
        attacker: [...seeds, { kind: "flanks", pairs: flanks, quiet: true }, traced],
        recovered: network ? [...network] : [traced, blankDiagram(outline)],
        note: say(length ? "story.n-edges-so-far" : "story.nothing-yet", { count: length }),
      };
    };
  }
}
