/** Actions of a deck: moments that were collected, each as the fragment of its link. */
/** @import { Job } from "../types.js" */
/** @import { State } from "./state.js" */

import { isStart } from "../story/timeline.js";
import { wanted } from "./derive.js";
import { demoIn } from "./link.js";
import { ask } from "./request.js";

const MOST_UNDONE = 100;

/** Changing a deck ends its presentation. Undo takes this back with the change before it. @type {(state: State, slides: string[]) => State} */
const amendSlides = (state, slides) => ({ ...state, deck: slides.length ? { slides } : undefined });

/** A change that Undo can take back. @type {(state: State, slides: string[]) => State} */
export function setSlides(state, slides) {
  const earlier = state.deck ? [...state.earlierSlides, state.deck.slides] : state.earlierSlides;
  return { ...amendSlides(state, slides), earlierSlides: earlier.slice(-MOST_UNDONE) };
}

/** @type {(state: State) => State} */
function undoSlides(state) {
  const slides = state.earlierSlides.at(-1);
  if (!slides) return state;
  return { ...amendSlides(state, slides), earlierSlides: state.earlierSlides.slice(0, -1) };
}

/** @type {(state: State) => State} */
const forgetSlides = (state) => ({ ...state, earlierSlides: [] });

/** @param {Job} job */
const keyOf = ({ source, settings, frame }) =>
  "file" in source ? undefined : JSON.stringify([source, settings, frame]);

/** Whether the deck is being presented, and the visitor has not gone on to another run. @param {State} state */
export function isOnSlide(state) {
  const { slides = [], at } = state.deck ?? {};
  if (at === undefined || (state.drawing.isOpen && !state.asked)) return false;
  return keyOf(demoIn(slides[at]).job) === keyOf(wanted(state).job);
}

/** Slides of one run follow each other at once. @type {(state: State, at: number) => State} */
function showSlide(state, at) {
  const slides = state.deck?.slides;
  if (!slides?.[at]) return state;
  const { job, showing } = demoIn(slides[at]);
  const next = { ...state, deck: { slides, at }, enlarged: undefined };
  // The opening's recording holds only what its brief telling needs.
  const isAtHand =
    state.run?.status !== "stopped" &&
    (showing.cancelled ?? state.showing.cancelled) === undefined &&
    !(state.asked || state.drawing.isOpen || state.showing.intro) &&
    keyOf(job) === keyOf(state.job);
  // Slides share one entry of the history, but none takes the place of the visitor's own victim.
  if (!isAtHand) return ask(next, job, showing, { isNew: state.asked?.isNew || !isOnSlide(state) });
  const playing = showing.playing && isStart(showing.place) && !state.calm;
  return { ...next, showing: { ...showing, playing } };
}

/** @type {(state: State, by: number) => State} */
const turnSlide = (state, by) => showSlide(state, (state.deck?.at ?? -1) + by);

export const actions = { setSlides, amendSlides, undoSlides, forgetSlides, showSlide, turnSlide };
