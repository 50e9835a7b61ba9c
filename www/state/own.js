/** Actions of a visitor who asks the victim. */
/** @import { Search } from "../types.js" */
/** @import { Own, Panel, State } from "./state.js" */

import { NOTHING_ASKED } from "./initial.js";

const MOST_SEARCHES = 300;
const QUESTIONS_PER_SECOND = 6;

/** Whether the latest search is still being shown. @param {Own} own */
export const isSearching = ({ searches, shown }) => shown < (searches.at(-1)?.probes.length ?? 0);

/** @type {(state: State, search: Search) => State} */
function inquire(state, search) {
  const [{ searches, count }, { length }] = [state.own, search.probes];
  const own = {
    searches: [...searches, search].slice(-MOST_SEARCHES),
    count: count + length,
    shown: state.calm ? length : Math.min(2, length),
  };
  return { ...state, own };
}

/** @type {(state: State, seconds: number) => State} */
export function searchOn(state, seconds) {
  const { own } = state;
  if (!isSearching(own)) return state;
  const { length } = own.searches[own.searches.length - 1].probes;
  const shown = Math.min(length, own.shown + seconds * QUESTIONS_PER_SECOND);
  return { ...state, own: { ...own, shown } };
}

/** @type {(state: State) => State} */
const forget = (state) => ({ ...state, own: NOTHING_ASKED });

/** @type {(state: State, enlarged: Panel) => State} */
const enlarge = (state, enlarged) => ({ ...state, enlarged });

export const actions = { inquire, forget, enlarge };
