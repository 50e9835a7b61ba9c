/** What the browser keeps for a later visit: the visitor's own victims, and the site itself. */
/** @import { Store } from "../state/store.js" */

import { isEmbedded } from "../state/options.js";
import { say } from "../text/say.js";
import { NOTHING } from "../victim/painting.js";

/** The page's own first requests go first. */
const OFFLINE_DELAY_MILLISECONDS = 3000;

/** Notes each drawing as it changes, each model that is loaded, and each victim that gets rows. @param {Store} store */
export function keepOwnVictims(store) {
  /** The version that the next one replaces, once all before it are written. @type {Promise<string | undefined>} */
  let draft = Promise.resolve(undefined);
  /** The run that was noted last, unless a drawing was. @type {import("../types.js").Run | undefined} */
  let noted;
  /** @param {boolean} isRevision Whether it carries on from the last victim that was noted. */
  const note = (isRevision) => {
    const { state, act } = store;
    draft = draft
      .then(async (id) =>
        (await import("../storage/shelf.js")).keep(state, isRevision ? id : undefined),
      )
      .catch(() => void act.notify(say("page.victim-not-kept")));
  };

  /** The victim that Draw opened on is not yet the visitor's work. @type {{ found: unknown, entry: number, hasWork?: boolean } | undefined} */
  let sitting;
  store.watch(
    ({ drawing }) => drawing.isOpen && drawing.kept.at(-1)?.network,
    (network) => {
      const { entry } = store.state;
      if (!network) sitting = undefined;
      else if (sitting?.entry !== entry) sitting = { found: network, entry };
      else if (network !== sitting.found && network !== NOTHING) {
        note(sitting.hasWork === true);
        [sitting.hasWork, noted] = [true, undefined];
      }
    },
  );

  store.watch(
    ({ run }) => run?.settings,
    () => {
      const { run, drawing } = store.state;
      // A hidden victim from someone's link must not show up in the Gallery.
      const hasRows = run?.settings.data && !run.victim.isSecret;
      if (!run || drawing.isOpen || !("file" in run.source || hasRows)) return;
      const [{ range, data }, before] = [
        run.settings,
        noted?.source === run.source && noted.settings,
      ];
      if (before && before.range === range && before.data === data) return;
      noted = run;
      // Rows join a victim that had none. Other rows, or none again, make another victim.
      note(before && !before.data);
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
