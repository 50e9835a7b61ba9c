/** @import { EventOf, Network, Picture } from "../../types.js" */
/** @import { Bin } from "../../render/wide/cards.js" */
/** @import { Mark, Scene } from "../scene.js" */

import { total } from "../../lib/values.js";
import { say } from "../../text/say.js";
import { blankDiagram, grownTo, neuronsFound, tally } from "../parts.js";

/**
 * One walk, on its own plane.
 * @typedef {object} Walk
 * @property {Picture} picture
 * @property {((progress: number) => Scene)[]} frames One for each edge.
 * @property {Mark[]} marks All of it.
 * @property {import("../../types.js").Point[]} ridges The corners in view at which the same two labels go on.
 * @property {number} queries At its end.
 */

/** What the ridges of one slice have shown so far. */
export class Survey {
  rounds = 0;
  pieces = 0;
  /** Those in bins included. */
  ridges = 0;
  /** The layer that is being read. */
  layer = 0;
  /** @type {Walk[]} */
  walks = [];
  /** The one that is drawn. @type {Walk | undefined} */
  walk;
  /** @type {EventOf<"neurons">[]} */
  reports = [];
  /** By layer, a bin for each neuron of the shape. Replaced whenever it changes. @type {Bin[][]} */
  bins;
  /** The found neurons on the walk's plane. @type {Mark[]} */
  lines = [];

  /** @param {number[]} [shape] If it is hidden, each bin comes with its neuron. */
  constructor(shape) {
    let number = 0;
    this.isConcealed = !shape;
    this.bins = (shape ?? [])
      .slice(1, -1)
      .map((length) =>
        Array.from({ length }, () => ({ number: ++number, ridges: 0, isFound: false })),
      );
  }

  /** The neurons found in each layer. */
  get found() {
    return this.bins.map((layer) => layer.filter(({ isFound }) => isFound).length);
  }

  /** @param {EventOf<"neurons">} report */
  read(report) {
    const { reading, pieces, ridges } = report;
    this.reports.push(report);
    Object.assign(this, { pieces, ridges, walk: this.walks[reading?.sheet ?? -1] });
  }

  /** Fills the bins, as far as the `last` layer. @param {EventOf<"neurons">} report @param {number} last */
  sort({ first: network, bins, reading }, last) {
    const numbers = reading?.numbers.slice(0, last + 1) ?? [];
    this.lines = network && this.walk ? [{ kind: "neurons", network, numbers }] : [];
    if (this.isConcealed) {
      const read = bins.slice(0, last + 1).map((layer, depth) =>
        layer.map(({ ridges }, index) => {
          const number = numbers[depth]?.[index] ?? 0;
          return { number, ridges, isFound: true, isStray: !number };
        }),
      );
      this.bins = read.filter(({ length }) => length);
      return;
    }
    this.bins = this.bins.map((layer, depth) => {
      if (depth > last) return layer;
      const own = numbers[depth] ?? [];
      // A neuron that the victim lacks takes any free place.
      const strays = bins[depth]?.filter((_, index) => !own[index]) ?? [];
      return layer.map(({ number }) => {
        const index = own.indexOf(number);
        const bin = index < 0 ? strays.pop() : bins[depth][index];
        return {
          number,
          ridges: bin?.ridges ?? 0,
          isFound: Boolean(bin),
          isStray: bin && index < 0,
        };
      });
    });
  }

  /**
   * The scene as things stand now. With a `share` below 1, ridges still fall from the bins `before`.
   * @param {number} queries @param {Network} outline @returns {(share?: number, before?: Bin[][]) => Scene}
   */
  still(queries, outline) {
    const { pieces, ridges, bins, lines, walk, found } = this;
    const all = bins.flat();
    const loose = ridges - total(all.map((bin) => bin.ridges));
    const title = say("story.ridges-in-bins");
    const foot = this.isConcealed
      ? say("story.neurons-so-far", { count: all.length })
      : say("story.of-neurons-found", { count: all.length, found: total(found) });
    const neurons = neuronsFound(total(found), this.isConcealed ? undefined : all.length);
    /** @type {(share: number, before: Bin[][]) => number[]} */
    const grown = (share, before) =>
      this.isConcealed
        ? grownTo(
            before.map(({ length }) => length),
            found,
            share,
          )
        : found;
    return (share = 1, before = bins) => ({
      queries,
      figures: [tally(pieces, "story.tally-pieces-measured"), ...(all.length ? [neurons] : [])],
      onVictim: walk?.marks,
      attacker: [...lines, ...(walk?.marks ?? [])],
      recovered: [
        ...(all.length
          ? [/** @type {Mark} */ ({ kind: "bins", title, foot, bins, before, share, loose })]
          : []),
        blankDiagram(outline, grown(share, before)),
      ],
      note: say(total(found) ? "story.numbered-victim" : "story.nothing-yet"),
    });
  }
}
