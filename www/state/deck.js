/** Actions of a deck: moments that were collected, each as the fragment of its link. */
/** @import { Job } from "../types.js" */
/** @import { State } from "./state.js" */

import { isStart } from "../timeline.js";
import { demoIn } from "./link.js";
import { ask } from "./request.js";

/** Changing a deck ends its presentation. @type {(state: State, slides: string[]) => State} */
const setSlides = (state, slides) => ({ ...state, deck: slides.length ? { slides } : undefined });

/** @param {Job} job */
const keyOf = ({ source, settings, frame }) =>
  "file" in source ? undefined : JSON.stringify([source, settings, frame]);

/** Slides of one run follow each other at once. @type {(state: State, at: number) => State} */
function showSlide(state, at) {
  const slides = state.deck?.slides;
  if (!slides?.[at]) return state;
  const { job, showing } = demoIn(slides[at]);
  const next = { ...state, deck: { slides, at }, enlarged: undefined };
  // The opening's recording holds only what its brief telling needs.
  const isAtHand =
    state.run?.status !== "stopped" &&
    !(state.asked || state.drawing.isOpen || state.showing.intro) &&
    keyOf(job) === keyOf(state.job);
  if (!isAtHand) return ask(next, job, showing, { isNew: false });
  const playing = showing.playing && isStart(showing.place) && !state.calm;
  return { ...next, showing: { ...showing, playing } };
}

/** @type {(state: State, by: number) => State} */
const turnSlide = (state, by) => showSlide(state, (state.deck?.at ?? -1) + by);

export const actions = { setSlides, showSlide, turnSlide };
