/** What the browser keeps for a later visit: the visitor's own victims, and the site itself. */
/** @import { Store } from "../state/store.js" */

import { isEmbedded } from "../ui/embedding.js";

/** The page's own first requests go first. */
const OFFLINE_DELAY_MILLISECONDS = 3000;

/** The page does as well without the list. @param {(code: typeof import("../share/own.js")) => void} use */
export const withOwnVictims = (use) => import("../share/own.js").then(use, () => {});

/** Notes each drawing as it changes, and each model that is loaded. @param {Store} store */
export function keepOwnVictims(store) {
  /** The victim that Draw opened on is not yet the visitor's work. @type {unknown} */
  let found;
  store.watch(
    ({ drawing }) => drawing.isOpen && drawing.kept.at(-1)?.network,
    (network) => {
      const { state } = store;
      found = network && (found || network);
      if (network !== found) withOwnVictims(({ keep }) => keep(state));
    },
  );
  store.watch(
    ({ run }) => run?.source,
    (source) => {
      const { state } = store;
      if (source && "file" in source) withOwnVictims(({ keep }) => keep(state));
    },
  );
}

/** A frame in someone's page fetches no more than it shows. */
export function keepOffline() {
  if (import.meta.env.MODE !== "production" || isEmbedded) return;
  // Plain HTTP and blocked storage refuse it. The site then needs its connection, and no more.
  const register = async () => navigator.serviceWorker.register("./offline.js");
  setTimeout(() => register().catch(() => {}), OFFLINE_DELAY_MILLISECONDS);
}
