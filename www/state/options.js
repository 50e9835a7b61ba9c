/** How the address says the page is shown: in a frame or a loop, as a challenge, a chapter, the lab or Defend it, or with controls hidden. */

import { isBeyondStory } from "../victim/defences.js";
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

export const isDefending = options.has("defend");

/** Nothing until the core has started. The demo says what is wrong with a link. */
function linked() {
  try {
    return decodeLink(location.hash);
  } catch {
    return undefined;
  }
}

export const isChallenge = () =>
  new URLSearchParams(location.search).has("challenge") || linked()?.view.challenge === true;

/** Whether the link has defences that only Defend it can show. */
export function needsDefending() {
  const settings = linked()?.settings;
  return settings !== undefined && isBeyondStory(settings);
}
