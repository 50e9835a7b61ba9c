/** Fetches the views in three dimensions when they are first wanted, and works out a copy's leeway. */
/** @import { Store } from "../state/store.js" */

import { bendable, wantsLandscape, wantsSpace } from "../state/solid.js";

/** @param {Store} store */
export function serveSolids(store) {
  const { act } = store;
  store.watch(
    (state) =>
      !state.solid && Boolean(wantsLandscape(state) || wantsSpace(state) || bendable(state)),
    (isWanted) => isWanted && import("../features/solid/solid.js").then(act.equip, act.complain),
  );
  let working = new AbortController();
  store.watch(
    (state) => (state.run?.leeway ? undefined : bendable(state)),
    (copy) => {
      working.abort();
      if (!copy) return;
      working = new AbortController();
      const { signal } = working;
      import("../features/solid/ask.js")
        .then(({ leewayOf }) => leewayOf(copy, signal))
        .then(act.loosen, act.complain);
    },
  );
}
