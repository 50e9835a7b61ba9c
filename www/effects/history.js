/**
 * Keeps the address and the browser's history in step with the state. Each victim and attack has
 * an entry. An open dialog has a second one on top of it, a cover, so that Back closes the dialog.
 */
/** @import { Entry, State } from "../state/state.js" */
/** @import { Store } from "../state/store.js" */
/** @import { Stamp } from "./stamp.js" */

import { isChallenge, isEmbedded, needsDefending } from "../state/options.js";
import { entryAt, entryOf, partsOf, recall, stampOf } from "./stamp.js";

/** A drag is written once it has rested this long. Browsers list every address that a page had. */
const PAUSE_MILLISECONDS = 400;
/** As many as a browser keeps. */
const MOST_ENTRIES = 50;

export class History {
  /** Entries of this visit, which hold more than a link can. @type {Map<number, Entry>} */
  #visited = new Map();
  /** The entry that the browser is at. */
  #entry = 0;
  /** How many covers lie on that entry, up to the one that the browser is at. */
  #depth = 0;
  /** Whether this page put the top one there for a dialog. It steps back from no other. */
  #isCovered = false;
  /** What the page waits for before it writes again: its own step back, or a victim from storage. @type {"step" | Promise<unknown> | undefined} */
  #awaited;
  /** What the entry should hold. @type {State | undefined} */
  #latest;
  #isWritten = true;
  #timer = 0;
  #store;

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
    store.act.setSpeed(history.state?.speed ?? store.state.speed);
    this.#open();
    addEventListener("popstate", () => {
      history.scrollRestoration = "auto";
      if (history.state?.entry === this.#entry) this.#changeCover();
      else if (isChallenge() || needsDefending()) location.reload();
      else this.#open();
    });
    store.watch(
      (state) => state,
      (state) => this.#track(state),
    );
  }

  /** The browser has moved between an entry and a cover of it, which leaves the demo as it is. */
  #changeCover() {
    const [isOwnStep, wasCovered] = [this.#awaited === "step", this.#isCovered];
    const way = Math.sign((history.state.depth ?? 0) - this.#depth);
    [this.#depth, this.#isCovered, this.#isWritten] = [history.state.depth ?? 0, false, false];
    if (isOwnStep) this.#awaited = undefined;
    this.#flush();
    if (isOwnStep) this.#track(this.#store.state);
    else if (wasCovered) this.#store.act.closeDialog();
    // That cover's dialog had gone, as after a reload, so the visitor meant to go further.
    else if (way) history.go(way);
  }

  /** Opens the entry that the browser has come to. Without a good one, the current demo stays. */
  async #open() {
    const { act } = this.#store;
    /** @type {Stamp} */
    const stamp = history.state ?? { entry: this.#entry + 1 };
    const visited = history.state && this.#visited.get(stamp.entry);
    [this.#entry, this.#depth, this.#isCovered] = [stamp.entry, stamp.depth ?? 0, false];
    [this.#latest, this.#awaited] = [undefined, undefined];
    let kept;
    if (!visited && stamp.unlinked) {
      const awaited = recall(stamp.unlinked);
      this.#awaited = awaited;
      kept = await awaited;
      if (this.#awaited !== awaited) return;
      this.#awaited = undefined;
    }
    try {
      const known = visited || kept;
      const entry = known || entryAt(location.hash.slice(1));
      const isLink = !history.state;
      if (entry) act.restore(stamp.entry, { own: stamp.own, ...entry, isLink }, stamp.chosen);
      else this.#stay(stamp.entry);
      if (stamp.unlinked && !known) act.complain(stamp.unlinked.lost, ["load"]);
    } catch (error) {
      this.#stay(stamp.entry);
      act.complain(error);
    }
  }

  /** @param {number} entry */
  #stay(entry) {
    const { state, act } = this.#store;
    act.stay(entry);
    if (!state.run && !state.asked) act.welcome();
  }

  /** @param {State} state */
  #track(state) {
    if (this.#awaited || state.asked || !state.run) return;
    this.#visited.set(state.entry, entryOf(state));
    this.#visited.delete(state.entry - MOST_ENTRIES);
    if (state.entry === this.#entry) this.#update(state);
    else this.#add(state);
    // A frame shares its history with the page around it.
    const wantsCover = state.dialog !== undefined && !isEmbedded;
    if (wantsCover && !this.#isCovered) this.#cover();
    else if (!wantsCover && this.#isCovered) {
      this.#awaited = "step";
      history.back();
    }
  }

  /** A new job, a pause and a dialog are written at once, and a run of changes at its ends. @param {State} state */
  #update(state) {
    const before = this.#latest;
    this.#latest = state;
    const isUrgent =
      !before ||
      (state.job !== before.job && !state.drawing.isOpen) ||
      state.showing.playing !== before.showing.playing ||
      state.dialog !== before.dialog;
    if (!isUrgent) {
      const parts = partsOf(before);
      if (partsOf(state).every((part, index) => part === parts[index])) return;
    }
    this.#isWritten = false;
    if (isUrgent || !this.#timer) this.#flush();
    else this.#flushSoon();
  }

  /** A new entry takes the place of a cover. @param {State} state */
  #add(state) {
    this.#flush();
    const method = this.#isCovered ? "replaceState" : "pushState";
    [this.#entry, this.#latest, this.#depth, this.#isCovered] = [state.entry, state, 0, false];
    this.#write(method);
  }

  #cover() {
    // The visitor may scroll while a sheet is open, and closing it must not take that back.
    history.scrollRestoration = "manual";
    this.#isCovered = this.#write("pushState", this.#depth + 1);
    history.scrollRestoration = "auto";
  }

  #flushSoon() {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#flush(), PAUSE_MILLISECONDS);
  }

  #flush() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (!this.#isWritten && !this.#awaited) this.#write("replaceState");
  }

  /** @param {"pushState" | "replaceState"} method @returns {boolean} Whether the browser took it. */
  #write(method, depth = this.#depth) {
    if (!this.#latest) return false;
    const { stamp, address } = stampOf(this.#latest);
    this.#flushSoon();
    try {
      history[method]({ ...stamp, depth }, "", address);
      [this.#isWritten, this.#depth] = [true, depth];
    } catch {
      // Safari throws when it has had too many of these. The timer tries again.
      this.#isWritten = false;
    }
    return this.#isWritten;
  }
}
