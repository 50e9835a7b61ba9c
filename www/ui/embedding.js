/** The page in a frame or a loop, and with controls hidden. */
/** @import { Store } from "../state/store.js" */

import { byId } from "../lib/dom.js";
import { isAtEnd } from "../state/derive.js";
import { isEmbedded, isLoop } from "../state/options.js";

/** How long a loop rests on the result. */
const REST_MILLISECONDS = 4000;

/** @param {Store} store */
export function bindEmbedding(store) {
  const root = document.documentElement;
  root.classList.toggle("embedded", isEmbedded);
  root.classList.toggle("looping", isLoop);
  store.watch(
    ({ hide }) => hide,
    (hide) => Object.assign(root.dataset, { hide: hide.join(" ") }),
  );
  const whole = byId("whole", HTMLAnchorElement);
  whole.onfocus = whole.onpointerdown = () => {
    const address = new URL(location.href);
    for (const option of ["embed", "loop"]) address.searchParams.delete(option);
    whole.href = address.href;
  };
  if (!isLoop) return;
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
