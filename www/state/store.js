/** Holds the state. Named actions replace it, and watchers hear of it. */
/** @import { State } from "./state.js" */

import * as deck from "./deck.js";
import * as demo from "./demo.js";
import * as drawing from "./drawing.js";
import * as messages from "./messages.js";
import * as own from "./own.js";
import * as playback from "./playback.js";
import { withhold } from "./secret.js";
import * as solid from "./solid.js";

const ACTIONS = {
  ...demo.actions,
  ...playback.actions,
  ...drawing.actions,
  ...own.actions,
  ...solid.actions,
  ...messages.actions,
  ...deck.actions,
};

/**
 * @typedef {{ [Name in keyof typeof ACTIONS]: (typeof ACTIONS)[Name] extends
 *   (state: State, ...rest: infer Rest) => State ? (...rest: Rest) => void : never }} Acts
 */

export class Store {
  /** @type {Set<() => void>} */
  #watchers = new Set();

  /** @param {State} state */
  constructor(state) {
    this.state = state;
    /** @param {(state: State, ...rest: any[]) => State} action */
    const bind =
      (action) =>
      (/** @type {unknown[]} */ ...rest) => {
        this.state = withhold(action(this.state, ...rest));
        for (const watcher of this.#watchers) watcher();
      };
    const bound = Object.entries(ACTIONS).map(([name, action]) => [name, bind(action)]);
    this.act = /** @type {Acts} */ (Object.fromEntries(bound));
  }

  /**
   * Calls `react` now, and whenever the selected part of the state is replaced.
   * @template Part
   * @param {(state: State) => Part} select
   * @param {(part: Part) => void} react
   * @returns {() => void} Stops watching.
   */
  watch(select, react) {
    let seen = select(this.state);
    const watcher = () => {
      const part = select(this.state);
      if (part === seen) return;
      seen = part;
      react(part);
    };
    this.#watchers.add(watcher);
    react(seen);
    return () => this.#watchers.delete(watcher);
  }

  /**
   * Does some work for the selected part whenever there is one, and aborts it when that part is
   * replaced. The visitor is told of a failure.
   * @template Part
   * @param {(state: State) => Part | undefined} select
   * @param {(part: Part, signal: AbortSignal) => Promise<unknown>} work
   * @param {(error: unknown) => void} [fail]
   */
  workOn(select, work, fail = this.act.complain) {
    let working = new AbortController();
    this.watch(select, (part) => {
      working.abort();
      if (!part) return;
      working = new AbortController();
      const { signal } = working;
      work(part, signal).catch((error) => signal.aborted || fail(error));
    });
  }

  /** Waits until something holds of the state. @param {(state: State) => boolean} holds */
  async until(holds) {
    let stop = () => {};
    await new Promise((resolve) => {
      stop = this.watch(holds, (isSo) => isSo && resolve(undefined));
    });
    stop();
  }
}
