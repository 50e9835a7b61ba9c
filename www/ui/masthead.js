/** The header: what it holds at each width, and its ways to the path, the lab, Defend it and the manual. */
/** @import { Store } from "../state/store.js" */

import { byId } from "../lib/dom.js";
import { fragmentOf } from "../state/link.js";
import { chosenTab } from "../state/options.js";
import { say } from "../text/say.js";

/** The opening shows little. Each group has one place at a time, and More takes what has no room. @param {boolean} isOpening @param {boolean} isWide @param {boolean} isRoomy Whether the activations fit too. */
function arrange(isOpening, isWide, isRoomy) {
  const [more, tools, focused] = [byId("more"), byId("tools"), document.activeElement];
  const [victims, away, tour] = ["victims", "away", "tour"].map((id) => byId(id));
  more.hidePopover();
  (isWide && !isOpening ? tools : more).prepend(victims);
  if (isWide && !isOpening && !isRoomy) more.prepend(byId("activation"));
  else victims.append(byId("activation"));
  if (isWide && isOpening) tools.before(away);
  else more.append(away);
  if (isWide && !isOpening) tools.before(tour);
  else byId(isWide ? "hero" : "below").append(tour);
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
}

/** The single file has no manual beside it. */
function linkProject() {
  const source = import.meta.env.VITE_SOURCE;
  if (source) byId("source", HTMLAnchorElement).href = source;
  if (import.meta.env.MODE !== "single") return;
  if (source) byId("manual", HTMLAnchorElement).href = `${source}#manual`;
  else byId("away").hidden = true;
}

/** @param {Store} store @param {Promise<void>} started @param {typeof chosenTab} [tab] */
async function openLab(store, started, tab) {
  byId("more").hidePopover();
  // The race is run on the victim on screen.
  await Promise.allSettled([started, store.until(({ run }) => run !== undefined)]);
  import("../features/lab/index.js").then(
    ({ showLab }) => showLab(store, tab),
    () => store.act.complain(say("page.lab-code-lost")),
  );
}

/** It takes the victim on screen along, in a link. @param {Store} store @param {Promise<void>} started */
async function openDefend(store, started) {
  await Promise.allSettled([started]);
  try {
    location.assign(`?defend#${fragmentOf(store.state)}`);
  } catch {
    // Another victim in its place would pass for it.
    if (store.state.run) store.act.complain(say("page.too-large-to-defend"));
    else location.assign("?defend");
  }
}

/** @param {Store} store @param {Promise<void>} started The core has. */
export function bindMasthead(store, started) {
  const [wide, roomy] = [matchMedia("(width > 1100px)"), matchMedia("(width > 1340px)")];
  const update = () => arrange(store.state.showing.intro, wide.matches, roomy.matches);
  for (const query of [wide, roomy]) query.addEventListener("change", update);
  store.watch(({ showing }) => showing.intro, update);
  linkProject();
  byId("start").onclick = () => location.assign("?read=why");
  byId("open-lab").onclick = () => openLab(store, started);
  byId("open-defend").onclick = byId("defend").onclick = () => openDefend(store, started);
  if (!chosenTab) return;
  // The address goes on to follow the demo.
  const address = new URL(location.href);
  address.searchParams.delete("read");
  history.replaceState(history.state, "", address);
  openLab(store, started, chosenTab);
}
