/** The state as the fragment of an address, and back. */
/** @import { Entry, State } from "./state.js" */

import { isStart, START } from "../story/timeline.js";
import { say } from "../text/say.js";
import { isBeyondStory } from "../victim/defences.js";
import { decodeLink, encodeLink } from "../wasm/hardlabel.js";
import { wanted } from "./derive.js";
import { FROM_THE_START } from "./initial.js";
import { weightsForLink } from "./secret.js";

/** Throws if no link can hold the victim. @param {State} state */
export function fragmentOf(state) {
  const { job, showing } = wanted(state);
  const { source, settings, frame } = job;
  const known = state.run?.source === source ? weightsForLink(state.run.victim) : undefined;
  const victim = "file" in source ? known : source;
  if (!victim) throw new Error(say("page.too-large-for-link"));
  const { place, playing, ...switches } = showing;
  // Whoever gets a victim from Draw should see it attacked.
  const paused = !playing && isStart(place) && !state.drawing.isOpen;
  const cancelled = state.drawing.isOpen && !state.asked ? undefined : showing.cancelled;
  const view = { ...switches, frame, paused, cancelled, deck: state.deck, hide: state.hide };
  if ("position" in place) return encodeLink({ victim, settings, view, position: place.position });
  return encodeLink({
    victim,
    settings,
    view: isStart(place) ? view : { ...view, place },
    position: 0,
  });
}

/** Throws if the link cannot be read. @param {string} fragment @returns {Entry & Pick<State, "hide">} */
export function demoIn(fragment) {
  const { victim, settings, position, view } = decodeLink(fragment);
  if (isBeyondStory(settings)) throw new Error(say("page.only-in-defend-it"));
  const { frame, paused, place: given, deck, hide = [], challenge, ...switches } = view;
  const place = given ?? (position ? { position } : START);
  const playing = isStart(place) && !paused;
  return {
    job: { source: victim, settings, frame },
    showing: { ...FROM_THE_START, ...switches, place, playing },
    deck,
    hide,
  };
}
