/** @import { Victim } from "../types.js" */

import { outlineOf } from "./parts.js";

/** What an attack has found so far, and how much of that has been told. Each attack extends it. */
export class Findings {
  queries = 0;
  /** @type {Map<string, number>} */
  #told = new Map();

  /** @param {Victim} victim Gives the diagram its shape and the story its scale, and no more. @param {boolean} brief @param {boolean} [isConcealed] Whether the attack was not told the shape. */
  constructor(victim, brief, isConcealed = false) {
    this.isConcealed = isConcealed;
    this.victim = victim;
    this.brief = brief;
    this.shape = victim.shape;
    /** The attacker's side never shows its weights. */
    this.outline = outlineOf(victim, isConcealed);
  }

  /** Counts a telling of something, and gives how many came before. A brief story has no first ones. @param {string} topic */
  timesTold(topic) {
    const times = this.#told.get(topic) ?? 0;
    this.#told.set(topic, times + 1);
    return this.brief ? Infinity : times;
  }

  /** Only the first telling of a thing is slow. @param {string} topic */
  isNew(topic) {
    return this.timesTold(topic) === 0;
  }
}
