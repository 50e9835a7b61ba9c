/** Joins the state to the controls that change it, the workers that serve it, and the screen. */

import { startClock } from "./effects/clock.js";
import { followVictim, trainPaintings } from "./effects/easel.js";
import { History } from "./effects/history.js";
import { runJobs, runRivals } from "./effects/runner.js";
import { exampleNamed } from "./examples.js";
import { messageOf } from "./format.js";
import { mountLab } from "./lab/index.js";
import { initialState } from "./state/initial.js";
import { Store } from "./state/store.js";
import { bindFiles } from "./ui/files.js";
import { bindKeys } from "./ui/keys.js";
import { bindMessages } from "./ui/messages.js";
import { applyEmbedding, bindPresenting } from "./ui/presenting.js";
import { Screen } from "./ui/screen.js";
import { bindSettings } from "./ui/settings.js";
import { bindShare } from "./ui/share.js";
import { bindTheme } from "./ui/theme.js";
import { bindToolbar } from "./ui/toolbar.js";
import { bindTransport } from "./ui/transport.js";
import { startCore } from "./worker/modules.js";

const calm = matchMedia("(prefers-reduced-motion: reduce)");
const { source, settings } = exampleNamed("two-neurons");
const store = new Store(initialState({ source, settings }, calm.matches));
calm.addEventListener("change", () => store.act.setCalm(calm.matches));

bindTheme();
applyEmbedding();
bindMessages(store);
addEventListener("error", (event) => store.act.complain(event.error ?? event.message));

function start() {
  const redraw = startClock(store, (state) => screen.draw(state));
  const screen = new Screen(store, redraw);
  bindShare(store, new History(store));
  for (const effect of [runJobs, runRivals, trainPaintings, followVictim]) effect(store);
  for (const bind of [bindToolbar, bindSettings, bindFiles, bindPresenting, bindTransport]) {
    bind(store);
  }
  bindKeys();
  mountLab(store);
}

startCore().then(start, (error) =>
  store.act.complain(`The page could not load its WebAssembly: ${messageOf(error)}`),
);
