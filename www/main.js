/** Joins the state to the controls that change it, the workers that serve it, and the screen. */
/** @import { Regions, Run } from "./types.js" */

import { startClock } from "./effects/clock.js";
import { History } from "./effects/history.js";
import { keepOffline, keepOwnVictims } from "./effects/keeping.js";
import { runJobs, runRivals, runUndefended } from "./effects/runner.js";
import { serveSolids } from "./effects/solids.js";
import { followVictim, trainPaintings } from "./features/draw/workers.js";
import { bindShare } from "./features/share/button.js";
import { byId, make } from "./lib/dom.js";
import { initialState } from "./state/initial.js";
import { hiddenByQuery, isChallenge, isLoop } from "./state/options.js";
import { Store } from "./state/store.js";
import { messageOf } from "./text/errors.js";
import { say } from "./text/say.js";
import { bindEmbedding } from "./ui/embedding.js";
import { bindEnding } from "./ui/ending.js";
import { bindFiles } from "./ui/files.js";
import { bindGallery } from "./ui/gallery.js";
import { bindKeys } from "./ui/keys.js";
import { bindMessages } from "./ui/messages.js";
import { bindPresenting } from "./ui/presenting.js";
import { Screen } from "./ui/screen.js";
import { mountLab } from "./ui/sections.js";
import { bindSettings } from "./ui/settings.js";
import { bindTheme } from "./ui/theme.js";
import { bindToolbar } from "./ui/toolbar.js";
import { bindTransport } from "./ui/transport.js";
import { bindViews } from "./ui/views.js";
import { OPENING } from "./victim/examples.js";
import { bindSheet } from "./widgets/dialogs.js";
import { core } from "./worker/core.js";
import { startCore } from "./worker/modules.js";

const calm = matchMedia("(prefers-reduced-motion: reduce)");
const store = new Store({
  ...initialState(OPENING, calm.matches),
  hide: hiddenByQuery,
  loops: isLoop,
});
calm.addEventListener("change", () => store.act.setCalm(calm.matches));
addEventListener("error", (event) => store.act.complain(event.error ?? event.message));

/** Plays the build's recording of the opening, which needs no WebAssembly. */
async function playOpening() {
  const { run, cuts } = /** @type {{ run: Run, cuts: [string, Regions][] }} */ (
    /** @type {unknown} */ ((await import("./wasm/opening.json")).default)
  );
  core.precut = new Map(cuts);
  if (!store.state.run && !store.state.asked) store.act.welcome(run);
}

const isOpening = !location.hash && !history.state?.unlinked && !isChallenge();

// The recording comes first, so that the core does not take its bandwidth. Without it, the core
// runs the opening itself.
const opening = isOpening ? playOpening().catch(() => {}) : Promise.resolve();
const started = opening.then(startCore);

bindTheme();
bindEmbedding(store);
bindPresenting();
bindKeys(store);
/** @param {import("./state/state.js").State} state */
const draw = (state) => screen.draw(state);
const redraw = startClock(store, draw);
const screen = new Screen(store, redraw);
for (const effect of [runJobs, runRivals, runUndefended, trainPaintings, followVictim, serveSolids])
  effect(store);
for (const bind of [
  bindMessages,
  bindGallery,
  bindEnding,
  bindSettings,
  bindFiles,
  bindTransport,
  bindViews,
]) {
  bind(store);
}
bindSheet(store, byId("settings"));
bindToolbar(store, started);
bindShare(store, started, { draw, redraw });

const href = import.meta.env.VITE_SOURCE;
if (href) byId("source").replaceWith(make("a", { href }, say("page.the-source")));

started.then(
  () => {
    // The challenge takes the page. The demo opens no victim then, since that would give it away.
    if (isChallenge()) {
      import("./features/challenge/index.js").then(({ mount }) => mount(), store.act.complain);
      return;
    }
    new History(store);
    mountLab(store);
    keepOwnVictims(store);
    keepOffline();
    redraw();
  },
  (error) => store.act.complain(say("page.wasm-not-loaded", { cause: messageOf(error) })),
);
