/** How the address says the page is shown: in a frame or a loop, as a challenge, a chapter or the lab, or with controls hidden. */

import { decodeLink } from "../wasm/hardlabel.js";

const options = new URLSearchParams(location.search);

export const isLoop = options.has("loop");
export const isEmbedded = options.has("embed") || isLoop;

/** The groups of controls that `?hide=` leaves out. A link's fragment may name more. @type {string[]} */
export const hiddenByQuery = options.get("hide")?.match(/[a-z]{1,64}/g) ?? [];

export const LAB_TABS = /** @type {const} */ (["race", "experiments", "reproduce"]);

/** `?read=` names a part of the lab, or else a chapter of the path. */
export const chosenTab = LAB_TABS.find((tab) => tab === options.get("read"));

export const chosenChapter = () =>
  (!chosenTab && new URLSearchParams(location.search).get("read")) || undefined;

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
