/** What the address says before its fragment: `embed`, `loop` and `hide`. */
/** @import { Store } from "../state/store.js" */

import { isAtEnd } from "../state/derive.js";
import { byId } from "./dom.js";

/** How long a loop rests on the result. */
const REST_MILLISECONDS = 4000;

const options = new URLSearchParams(location.search);

export const isEmbedded = options.has("embed") || options.has("loop");

/** The groups of controls that a teacher's link leaves out. @type {string[]} */
export const hiddenControls = options.get("hide")?.match(/[a-z]+/g) ?? [];

/** @param {Store} store */
export function bindEmbedding(store) {
  const root = document.documentElement;
  root.classList.toggle("embedded", isEmbedded);
  root.classList.toggle("looping", options.has("loop"));
  root.dataset.hide = hiddenControls.join(" ");
  const whole = byId("whole", HTMLAnchorElement);
  whole.onfocus = whole.onpointerdown = () => {
    const search = hiddenControls.length ? `?hide=${hiddenControls}` : "";
    whole.href = location.pathname + search + location.hash;
  };
  if (!options.has("loop")) return;
  byId("play").after(whole);
  let timer = 0;
  store.watch(
    (state) => isAtEnd(state) && !state.calm,
    (isOver) => {
      clearTimeout(timer);
      if (isOver) timer = window.setTimeout(store.act.toggle, REST_MILLISECONDS);
    },
  );
}
