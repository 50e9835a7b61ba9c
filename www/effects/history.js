/** Keeps the address and the browser's history in step with the state. */
/** @import { Choices, Request, State } from "../state/state.js" */
/** @import { Store } from "../state/store.js" */

import { demoIn, fragmentOf } from "../state/link.js";
import { isStart } from "../timeline.js";

/** Browsers refuse a page that rewrites its address many times a second. */
const PAUSE_MILLISECONDS = 400;
/** As many as a browser keeps. */
const MOST_ENTRIES = 50;

/**
 * What an entry holds beside its address. It survives a reload.
 * @typedef {{ entry: number, chosen?: Choices, unlinked?: string }} Stamp `unlinked` names a model that no link can hold.
 */

/** @param {State} state @returns {{ stamp: Stamp, address: string }} */
function entryOf(state) {
  const { entry, chosen, job } = state;
  try {
    return { stamp: { entry, chosen }, address: `#${fragmentOf(state)}` };
  } catch {
    // No fragment is better than one for another victim. Share gives the reason.
    const unlinked = "file" in job.source ? `The model ${job.source.file.name}` : "The victim";
    return { stamp: { entry, chosen, unlinked }, address: location.pathname + location.search };
  }
}

export class History {
  /** Entries of this visit, which hold more than a link can. @type {Map<number, Omit<Request, "isNew">>} */
  #visited = new Map();
  /** The entry that the browser is at. */
  #entry = 0;
  /** What that entry should hold, until it is written. @type {State | undefined} */
  #unwritten;
  /** @type {State["notice"]} */
  #notice;
  #timer = 0;
  #store;

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
    this.#open();
    addEventListener("popstate", () => this.#open());
    store.watch(
      (state) => state,
      (state) => this.#track(state),
    );
  }

  /** Brings the address up to date now. */
  #flush() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (this.#unwritten) this.#write("replaceState", this.#unwritten);
  }

  /** Opens the entry that the browser has come to. Without a good one, the current demo stays. */
  #open() {
    const { state, act } = this.#store;
    /** @type {Stamp} */
    const stamp = history.state ?? { entry: this.#entry + 1 };
    const { entry, chosen, unlinked } = stamp;
    const visited = history.state && this.#visited.get(entry);
    [this.#entry, this.#unwritten] = [entry, undefined];
    try {
      const fragment = location.hash.slice(1);
      const demo = visited || (fragment && demoIn(fragment));
      if (demo) return act.restore(entry, demo, chosen);
      this.#stay(state, entry);
      const lost = `${unlinked} is too large for a link, so the address could not bring it back. Load it again.`;
      if (unlinked) act.complain(lost, ["load"]);
    } catch (error) {
      this.#stay(state, entry);
      act.complain(error);
    }
  }

  /** @param {State} state @param {number} entry */
  #stay(state, entry) {
    this.#store.act.stay(entry);
    if (!state.run && !state.asked) this.#store.act.welcome();
  }

  /** A new job is written at once, and a new place soon. @param {State} state */
  #track(state) {
    const { entry, job, showing, rival, drawing, notice } = state;
    if (state.asked || !state.run) return;
    // A notice may say that the link is in the address bar.
    const isUrgent =
      (job !== this.#visited.get(entry)?.job && !drawing.isOpen) || notice !== this.#notice;
    this.#notice = notice;
    const playing = showing.playing && isStart(showing.place);
    this.#visited.set(entry, { job, showing: { ...showing, playing }, rival, drawing });
    this.#visited.delete(entry - MOST_ENTRIES);
    if (entry !== this.#entry) {
      this.#flush();
      this.#entry = entry;
      return this.#write("pushState", state);
    }
    this.#unwritten = state;
    if (!this.#timer || isUrgent) this.#flush();
  }

  /** @param {"pushState" | "replaceState"} method @param {State} state */
  #write(method, state) {
    const { stamp, address } = entryOf(state);
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#flush(), PAUSE_MILLISECONDS);
    try {
      history[method](stamp, "", address);
      this.#unwritten = undefined;
    } catch {
      // Safari throws when it has had too many of these. The timer tries again.
      this.#unwritten = state;
    }
  }
}
