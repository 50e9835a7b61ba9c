/** The ways on from a result. */
/** @import { State } from "../state/state.js" */
/** @import { Store } from "../state/store.js" */

import { byId } from "../lib/dom.js";
import { resultOf } from "../state/derive.js";
import { succeeded } from "../story/verdict.js";

/** @param {Store} store */
export function bindEnding(store) {
  const { act } = store;
  byId("try-walk").onclick = () => act.adjust({ attack: "walk" });
  byId("explain").onclick = () => act.retell(true);
  byId("details").onclick = () => act.show({ details: !store.state.showing.details });
  const long = byId("long", HTMLInputElement);
  long.onchange = () => act.retell(long.checked);
  store.watch(
    ({ chosen }) => chosen.long,
    (checked) => Object.assign(long, { checked }),
  );
}

/** @param {State} state */
export function showEnding(state) {
  const [result, { showing, job, drawing }] = [resultOf(state), state];
  const { intro, brief, details } = showing;
  const [{ classList }, focused] = [byId("demo"), document.activeElement];
  classList.toggle("intro", intro);
  classList.toggle("ended", result !== undefined);
  byId("punchline").classList.toggle("earned", result !== undefined && succeeded(result));
  byId("try-walk").hidden = !result || succeeded(result) || job.settings.attack !== "paper";
  byId("explain").hidden = !brief || intro || drawing.isOpen;
  byId("details").hidden = !result || (intro && !details);
  byId("defend").hidden = !result || intro || !succeeded(result);
  byId("details").ariaPressed = String(details);
  // A button that leads on goes away, and would take the keyboard's place with it.
  if (focused?.closest(".below") && !focused.getClientRects().length) {
    byId("demo").focus({ preventScroll: true });
  }
}
