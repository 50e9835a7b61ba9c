/** The play bar. */
/** @import { State } from "../state/state.js" */
/** @import { Store } from "../state/store.js" */

import { byId, setText } from "../lib/dom.js";
import { isBusy, positionOf, wanted } from "../state/derive.js";
import { say } from "../text/say.js";

const scrub = () => byId("scrub", HTMLInputElement);
const speed = () => byId("speed", HTMLSelectElement);

/** @param {Store} store */
export function bindTransport({ act }) {
  const { back, toggle: play, step, skip, cancel, again } = act;
  for (const [id, action] of Object.entries({ back, play, step, skip, cancel, again })) {
    byId(id).onclick = () => action();
  }
  scrub().oninput = () => act.scrub(+scrub().value / +scrub().max);
  speed().onchange = () => act.setSpeed(+speed().value);
}

/** @param {State} state */
export function showTransport(state) {
  const [{ run, asked, drawing }, position, busy] = [state, positionOf(state), isBusy(state)];
  const focused = document.activeElement;
  setText(byId("play"), say(wanted(state).showing.playing ? "page.pause" : "page.play"));
  scrub().value = String(position * +scrub().max);
  scrub().style.setProperty("--done", `${100 * position}%`);
  if (+speed().value !== state.speed) speed().value = String(state.speed);
  const [cancel, again] = [byId("cancel"), byId("again")];
  cancel.hidden = byId("work").hidden = !busy;
  again.hidden = busy || drawing.isOpen || run?.status === "done";
  setText(
    byId("work"),
    asked
      ? say("page.preparing-the-victim")
      : say(
          state.showing.cancelled === undefined
            ? "page.attacking-questions"
            : "page.restoring-cancelled-run-questions",
          { count: run?.events.at(-1)?.queries ?? 0 },
        ),
  );
  // Cancel and Run again take turns, and a hidden button would drop the keyboard's place.
  if ([cancel, again].some((each) => each === focused && each.hidden)) {
    ([cancel, again].find(({ hidden }) => !hidden) ?? byId("play")).focus();
  }
}
