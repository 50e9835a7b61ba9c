// What the unit tests share: a store with the real core in place of workers.

import { runOf } from "../../tools/core.js";
import { momentOf } from "../../www/state/derive.js";
import { initialState } from "../../www/state/initial.js";
import { demoIn, fragmentOf } from "../../www/state/link.js";
import { Store } from "../../www/state/store.js";
import { exampleNamed } from "../../www/victim/examples.js";

const runs = new Map();

export function cachedRun(job) {
  const key = JSON.stringify([job.source, job.settings]);
  if (!runs.has(key)) runs.set(key, runOf(job));
  return runs.get(key);
}

/** Opens what was asked for, and reports its first `count` events. Returns what reports the rest. */
export function begin({ state, act }, count = 0) {
  const { victim, events, result } = cachedRun(state.asked.job);
  act.opened(victim);
  act.heard(events.slice(0, count));
  return () => {
    act.heard(events.slice(count));
    act.finished(result);
  };
}

export const serve = (store) => begin(store)();

export const emptyStore = (calm = false) => new Store(initialState(exampleNamed("line"), calm));

export function storeWith(id, calm) {
  const store = emptyStore(calm);
  store.act.visit(exampleNamed(id));
  serve(store);
  return store;
}

/** Another page, in which this one's link has been opened and has run. */
export function throughLink({ state }) {
  const other = emptyStore();
  other.act.restore(1, demoIn(fragmentOf(state)));
  serve(other);
  return other;
}

export const captionOf = ({ state }) => momentOf(state).beat.caption;
