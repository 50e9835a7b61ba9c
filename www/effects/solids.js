/** Fetches the views in three dimensions when they are first wanted, and works out what labels leave open of a copy. */
/** @import { Store } from "../state/store.js" */

import { bendable, wantsLandscape, wantsSpace } from "../state/solid.js";

/** @param {Store} store */
export function serveSolids(store) {
  const { act } = store;
  store.watch(
    (state) =>
      !state.solid && Boolean(wantsLandscape(state) || wantsSpace(state) || bendable(state)),
    (isWanted) => isWanted && import("../features/solid/solid.js").then(act.setSolid, act.complain),
  );
  store.workOn(
    (state) => (state.run?.ambiguity ? undefined : bendable(state)),
    async (copy, signal) => {
      const { ambiguityOf } = await import("../worker/tasks.js");
      act.setAmbiguity(await ambiguityOf(copy, signal));
    },
  );
}
