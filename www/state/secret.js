/**
 * The one place that withholds a hidden victim's weights. The store passes each new state through
 * `withhold`, so a control that would show them, save them or edit them finds none in the run.
 */
/** @import { Result, Victim } from "../types.js" */
/** @import { State } from "./state.js" */

/** Makes each bare version once, and can go back from it. @template {object} Part */
class Redactor {
  /** @type {WeakMap<Part, Part>} */
  #bare = new WeakMap();
  /** @type {WeakMap<Part, Part>} */
  #whole = new WeakMap();
  #strip;

  /** @param {(whole: Part) => Part} strip */
  constructor(strip) {
    this.#strip = strip;
  }

  /** @param {Part} part @param {boolean} isSecret */
  set(part, isSecret) {
    const whole = this.#whole.get(part) ?? part;
    if (!isSecret) return whole;
    const bare = this.#bare.get(whole) ?? this.#strip(whole);
    this.#bare.set(whole, bare);
    this.#whole.set(bare, whole);
    return bare;
  }
}

const victims = new Redactor(
  /** @param {Victim} victim @returns {Victim} */
  ({ gallery, ...victim }) => ({
    ...victim,
    isSecret: true,
    network: undefined,
    // The story still needs the layout of these pictures, for the copy's.
    gallery: gallery && { ...gallery, pixels: new Int8Array(gallery.pixels.length) },
  }),
);

const results = new Redactor(
  /** @param {Result} result @returns {Result} */
  ({ found, worksheet, ...result }) => ({
    ...result,
    found: found && { ...found, aligned: undefined, pixels: undefined },
    worksheet: worksheet && { ...worksheet, scale: [] },
  }),
);

/** A link must hold even a hidden victim's weights. @param {Victim} victim */
export const weightsForLink = (victim) => victims.set(victim, false).network;

/** @type {(state: State) => State} */
export function withhold(state) {
  const { run, showing, hide, loops } = state;
  const isBarred = hide.includes("reveal");
  // Neither kind of page has the button that would close the weights and caveats again.
  if (showing.details && (isBarred || loops)) {
    return withhold({ ...state, showing: { ...showing, details: false } });
  }
  if (!run) return state;
  const isSecret = showing.hidden || isBarred;
  const victim = victims.set(run.victim, isSecret);
  const result = run.result && results.set(run.result, isSecret);
  const isSame = victim === run.victim && result === run.result;
  return isSame ? state : { ...state, run: { ...run, victim, result } };
}
