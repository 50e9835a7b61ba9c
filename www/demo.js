/** Joins the state to the controls that change it, the workers that serve it, and the screen. */
/** @import { Regions, Run } from "./types.js" */

import { startClock } from "./effects/clock.js";
import { History } from "./effects/history.js";
import { keepOffline, keepOwnVictims } from "./effects/keeping.js";
import { runJobs, runRivals, runUndefended } from "./effects/runner.js";
import { serveSolids } from "./effects/solids.js";
import { followVictim, trainPaintings } from "./features/draw/workers.js";
import { bindShare } from "./features/share/button.js";
import { byId } from "./lib/dom.js";
import { FROM_THE_START, initialState } from "./state/initial.js";
import {
  hiddenByQuery,
  isChallenge,
  isDefending,
  isLoop,
  needsDefending,
} from "./state/options.js";
import { Store } from "./state/store.js";
import { messageOf } from "./text/errors.js";
import { say } from "./text/say.js";
import { bindEmbedding } from "./ui/embedding.js";
import { bindEnding } from "./ui/ending.js";
import { bindFiles } from "./ui/files.js";
import { bindGallery } from "./ui/gallery.js";
import { bindKeys } from "./ui/keys.js";
import { bindMasthead } from "./ui/masthead.js";
import { bindMessages } from "./ui/messages.js";
import { bindPresenting } from "./ui/presenting.js";
import { Screen } from "./ui/screen.js";
import { bindSettings } from "./ui/settings.js";
import { bindToolbar } from "./ui/toolbar.js";
import { bindTransport } from "./ui/transport.js";
import { bindViews } from "./ui/views.js";
import { OPENING } from "./victim/examples.js";
import { bindSheet } from "./widgets/dialogs.js";
import { core } from "./worker/core.js";

const EFFECTS = [runJobs, runRivals, runUndefended, trainPaintings, followVictim, serveSolids];
const CONTROLS = [
  ...[bindEmbedding, bindPresenting, bindKeys, bindMessages, bindGallery],
  ...[bindEnding, bindSettings, bindFiles, bindTransport, bindViews],
];

/** Plays the build's recording of the opening, which needs no WebAssembly. @param {Store} store */
async function playOpening(store) {
  const { run, cuts } = /** @type {{ run: Run, cuts: [string, Regions][] }} */ (
    /** @type {unknown} */ ((await import("./wasm/opening.json")).default)
  );
  core.precut = new Map(cuts);
  if (!store.state.run && !store.state.asked) store.act.welcome(run);
}

/** @param {() => Promise<void>} startCore @param {unknown} [problem] Why the path or Defend it is not shown instead. */
export function startDemo(startCore, problem) {
  const isOpening = !location.hash && !history.state?.unlinked && !isChallenge();
  const calm = matchMedia("(prefers-reduced-motion: reduce)");
  const store = new Store({
    ...initialState(OPENING, calm.matches),
    showing: { ...FROM_THE_START, intro: isOpening },
    hide: hiddenByQuery,
    loops: isLoop,
  });
  calm.addEventListener("change", () => store.act.setCalm(calm.matches));
  addEventListener("error", (event) => store.act.complain(event.error ?? event.message));

  // The recording comes first, so that the core does not take its bandwidth. Without it, the core
  // runs the opening itself.
  const opening = isOpening ? playOpening(store).catch(() => {}) : Promise.resolve();
  const started = opening.then(startCore);

  /** @param {import("./state/state.js").State} state */
  const draw = (state) => screen.draw(state);
  const redraw = startClock(store, draw);
  const screen = new Screen(store, redraw);
  for (const bind of [...EFFECTS, ...CONTROLS]) bind(store);
  bindSheet(store, byId("settings"));
  bindToolbar(store, started);
  bindMasthead(store, started);
  bindShare(store, started, { draw, redraw });

  started.then(
    () => {
      // The challenge takes the page. The demo opens no victim then, since that would give it away.
      if (isChallenge()) {
        import("./features/challenge/index.js").then(({ mount }) => mount(), store.act.complain);
        return;
      }
      if (needsDefending() && !isDefending) {
        location.replace(`${location.search ? `${location.search}&` : "?"}defend${location.hash}`);
        return;
      }
      new History(store);
      keepOwnVictims(store);
      keepOffline();
      if (problem)
        store.act.complain(say(isDefending ? "page.defend-code-lost" : "page.path-code-lost"));
      redraw();
    },
    (error) => store.act.complain(say("page.wasm-not-loaded", { cause: messageOf(error) })),
  );
}
