/** @import { EventOf, Picture, Point, Segment, Victim } from "../../types.js" */
/** @import { Flanks, Mark, Scene } from "../scene.js" */

import { plural } from "../../format.js";
import { tally } from "../parts.js";
import { Survey } from "./ridges.js";

/** What the walker has charted so far, while the events are read in order. */
export class Chart {
  queries = 0;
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
  survey = new Survey();
  /** What the attacker's panel keeps of a walk in more than two dimensions. @type {Mark[] | undefined} */
  backdrop;
  /** The plane in the attack's slice, while that is drawn. @type {Picture | undefined} */
  picture;
  /** The network under test on the victim's own plane, where it is the run's result. @type {Mark[] | undefined} */
  whole;
  /** Whether the picture swaps the walker's left and right. */
  mirrored = false;
  #home;
  /** @type {Set<string>} */
  #told = new Set();

  /** @param {Victim} victim Gives the diagram its shape and the story its scale, and no more. @param {boolean} brief */
  constructor({ shape, picture, gallery }, brief) {
    this.brief = brief;
    this.shape = shape;
    this.outline = picture.network;
    this.gallery = gallery;
    this.#home = picture.window;
  }

  get window() {
    return this.picture?.window ?? this.#home;
  }

  /** Nothing that was charted in one slice holds in the next. */
  leaveSlice() {
    Object.assign(this, { seeds: [], edges: [], flanks: [], corners: [], survey: new Survey() });
    this.network = this.backdrop = this.picture = undefined;
  }

  /** @param {EventOf<"slice">} slice */
  enterSlice({ picture, mirrored = false, queries }) {
    if (picture) this.seeds = [];
    Object.assign(this, { picture, mirrored, queries });
  }

  /** Only the first telling of a thing is slow. @param {string} topic */
  isNew(topic) {
    return !this.brief && !this.#told.has(topic) && Boolean(this.#told.add(topic));
  }

  /** @param {Point} point */
  shows([x, y]) {
    const [left, bottom, right, top] = this.window;
    return x >= left && x <= right && y >= bottom && y <= top;
  }

  /** The scene as things stand now, unaffected by later events. @returns {() => Scene} */
  still() {
    const { queries, seeds, edges, flanks, corners, network, outline, backdrop } = this;
    const { length } = edges;
    return () => {
      /** @type {Mark} */
      const traced = { kind: "traced", edges: edges.slice(0, length), corners, tone: "ink" };
      return {
        queries,
        figures: [tally(length, "edge", "walked"), tally(corners.length, "corner", "found")],
        attacker: backdrop
          ? [...backdrop]
          : [...seeds, { kind: "flanks", pairs: flanks, quiet: true }, traced],
        recovered: network
          ? [...network]
          : [traced, { kind: "diagram", network: outline, known: false }],
        note: length ? `${plural(length, "edge")} so far` : "nothing yet",
      };
    };
  }
}
