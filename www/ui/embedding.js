/** How the address says the page is shown: in a frame, in a loop, as a challenge, or with controls hidden. */
/** @import { Store } from "../state/store.js" */

import { isAtEnd } from "../state/derive.js";
import { decodeLink } from "../wasm/hardlabel.js";
import { byId } from "../lib/dom.js";

/** How long a loop rests on the result. */
const REST_MILLISECONDS = 4000;

const options = new URLSearchParams(location.search);

export const isLoop = options.has("loop");
export const isEmbedded = options.has("embed") || isLoop;

/** The groups of controls that `?hide=` leaves out. A link's fragment may name more. @type {string[]} */
export const hiddenByQuery = options.get("hide")?.match(/[a-z]{1,64}/g) ?? [];

/** Until the core has started, only `?challenge` is seen. */
export function isChallenge() {
  if (new URLSearchParams(location.search).has("challenge")) return true;
  try {
    return decodeLink(location.hash).view.challenge === true;
  } catch {
    // The demo says what is wrong with the link.
    return false;
  }
}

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
