/** Plays back one search along a line, query by query. */
/** @import { Search } from "../types.js" */
/** @import { Mark, Scene } from "./scene.js" */

import { along, clamp, ease, mix } from "../lib/geometry.js";
import { scientific } from "../text/format.js";
import { say } from "../text/say.js";
import { tally } from "./parts.js";

/** The magnifier shows this many of the latest queries; older ones lie outside its rim. */
const MAGNIFIED = 8;

/**
 * The bracket after each query: the closest two values of t with different labels, if any.
 * @param {Search} search
 */
function bracketsOf({ probes }) {
  /** @type {[number, number] | undefined} */
  let bracket;
  return probes.map(([t, label], index) => {
    const others = probes.slice(0, index).filter((probe) => probe[1] !== label);
    for (const [other] of others) {
      if (!bracket || Math.abs(other - t) < bracket[1] - bracket[0]) {
        bracket = [Math.min(other, t), Math.max(other, t)];
      }
    }
    return bracket;
  });
}

/** A search, with `shown` counting the queries made so far. Fractions fall between two queries. */
export class Replay {
  #search;
  #brackets;

  /** @param {Search} search */
  constructor(search) {
    this.#search = search;
    this.#brackets = bracketsOf(search);
    this.length = search.probes.length;
    /** How many queries it takes until the label flips. */
    this.flip = this.#brackets.findIndex(Boolean) + 1 || this.length;
  }

  /** @param {number} t */
  point(t) {
    return along(this.#search.start, this.#search.direction, t);
  }

  /** The points asked until the label flips. */
  get reach() {
    return this.#search.probes.slice(0, this.flip).map(([t]) => this.point(t));
  }

  /** @param {number} shown */
  bracket(shown) {
    return this.#brackets[Math.floor(shown) - 1];
  }

  /** @param {number} shown */
  halvings(shown) {
    return Math.max(0, Math.floor(shown) - this.flip);
  }

  /** The queries made on the way out to the flip. @param {number} progress */
  outward(progress) {
    return mix(1, this.flip, Math.min(1, progress * 1.25));
  }

  /** The run's count of queries, which is `total` once the search is over. @param {number} shown @param {number} total */
  counted(shown, total) {
    return total - this.length + Math.floor(shown);
  }

  /** The search over a scene, with its halvings and its gap. @param {Scene} scene @param {number} shown @param {number} total As in `counted`. @returns {Scene} */
  over(scene, shown, total) {
    const [low, high] = this.bracket(shown) ?? [0, 0];
    const gap = (high - low) * Math.hypot(...this.#search.direction);
    return {
      ...scene,
      queries: this.counted(shown, total),
      figures: [tally(this.halvings(shown), "story.tally-halvings")],
      attacker: [...scene.attacker, ...this.marks(shown, true), ...this.magnifier(shown)],
      formulas: gap ? [say("story.gap-between-two-answers", { gap: scientific(gap) })] : undefined,
    };
  }

  /** The first halvings are slow enough to follow, and the rest speed up. @param {number} progress */
  halving(progress) {
    if (progress >= 1) return this.length;
    const [total, slow] = [this.length - this.flip, Math.min(9, this.length - this.flip)];
    return (
      this.flip + slow * progress + (total - slow) * clamp((progress - 0.55) / 0.45, 0, 1) ** 2
    );
  }

  /** The line and its queries. @param {number} shown @param {boolean} strong @returns {Mark[]} */
  marks(shown, strong) {
    // Later queries fall within a pixel of each other.
    const probes = this.#search.probes.slice(
      0,
      Math.min(Math.floor(shown), this.flip + (strong ? 12 : 3)),
    );
    const ts = [0, ...probes.map(([t]) => t)];
    const next = this.#search.probes[Math.floor(shown)];
    if (next && shown < this.flip) ts.push(next[0] * ease(shown % 1));
    return [
      {
        kind: "segment",
        from: this.point(Math.min(...ts)),
        to: this.point(Math.max(...ts)),
        strong,
      },
      ...probes.map(
        ([t, label]) => /** @type {Mark} */ ({ kind: "query", at: this.point(t), label, strong }),
      ),
    ];
  }

  /** @param {number} shown @returns {Mark[]} */
  magnifier(shown) {
    const [now, before] = [this.bracket(shown), this.bracket(shown - 1)];
    if (!now || !before) return [];
    const zoom = shown >= this.length ? 1 : ease((shown % 1) * 1.5);
    const [low, high] = [mix(before[0], now[0], zoom), mix(before[1], now[1], zoom)];
    const middle = (low + high) / 2;
    const probes = this.#search.probes
      .slice(0, Math.floor(shown))
      .filter(([t], index) => index >= shown - MAGNIFIED || now.includes(t) || before.includes(t))
      .map(([t, label]) => ({ offset: (t - middle) / (high - low), label }));
    const { direction } = this.#search;
    const width = (high - low) * Math.hypot(...direction);
    return width > 0
      ? [{ kind: "magnifier", at: this.point(middle), direction, width, probes }]
      : [];
  }
}
