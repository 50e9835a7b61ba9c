/** Actions that move along the story, and change how it is shown. */
/** @import { Timeline } from "../story/timeline.js" */
/** @import { Showing, State, Whereabouts } from "./state.js" */

import { RESULT, START, startOf } from "../story/timeline.js";
import { isAtEnd, timelineOf } from "./derive.js";
import { closeDraw } from "./drawing.js";
import { searchOn } from "./own.js";
import { riseOn } from "./solid.js";

/** A victim that is still opening follows too, so that no move is lost. @type {(state: State, changes: Partial<Showing>) => State} */
function show(state, changes) {
  const { asked } = state;
  const { place, camera, bend, ...lasting } = changes;
  const carried = place ? { ...lasting, place: place === RESULT ? RESULT : START } : lasting;
  return {
    ...state,
    showing: { ...state.showing, ...changes },
    asked: asked && { ...asked, showing: { ...asked.showing, ...carried } },
  };
}

/** A story that moves takes the worksheet along again. @type {(state: State) => State} */
const resume = (state) =>
  closeDraw(state.showing.worksheet === "off" ? state : show(state, { worksheet: undefined }));

/** @type {(state: State, place: Whereabouts, playing?: boolean) => State} */
const goTo = (state, place, playing = false) => ({
  ...show(resume(state), { place, playing }),
  enlarged: undefined,
});

/** Holds the worksheet open at a block. @type {(state: State, worksheet: string) => State} */
const study = (state, worksheet) => ({
  ...show(state, { worksheet, playing: false, details: false }),
  enlarged: undefined,
});

/** @type {(state: State, find: (timeline: Timeline, time: number) => number) => State} */
function seek(state, find) {
  const timeline = timelineOf(state);
  const time = timeline && find(timeline, timeline.timeOf(state.showing.place));
  return goTo(state, timeline?.placeAt(time ?? 0) ?? START);
}

/** @type {(state: State) => State} */
const step = (state) => seek(state, (timeline, time) => timeline.next(time));

/** @type {(state: State) => State} */
const back = (state) => seek(state, (timeline, time) => timeline.previous(time));

/** @type {(state: State, share: number) => State} */
const scrub = (state, share) => seek(state, ({ seconds }) => share * seconds);

/** It stays with the end while the attack is still running. @type {(state: State) => State} */
const skip = (state) => goTo(state, RESULT);

/** A paused story stays paused. @type {(state: State, step: string) => State} */
const jump = (state, step) => goTo(state, startOf(step), state.showing.playing);

/** @type {(state: State) => State} */
function toggle(state) {
  const playing = !state.showing.playing;
  return playing && isAtEnd(state) ? goTo(state, START, true) : show(resume(state), { playing });
}

/** @type {(state: State, seconds: number) => State} */
function tick(before, seconds) {
  const state = riseOn(searchOn(before, seconds), seconds);
  const [timeline, { place, playing }] = [timelineOf(state), state.showing];
  if (!playing || !timeline?.has(place)) return state;
  const time = timeline.timeOf(place) + seconds * state.speed;
  const isOver = timeline.isComplete && time >= timeline.seconds;
  return {
    ...state,
    showing: { ...state.showing, place: timeline.placeAt(time), playing: !isOver },
  };
}

/** @type {(state: State, speed: number) => State} */
const setSpeed = (state, speed) => ({ ...state, speed });

/** @type {(state: State, calm: boolean) => State} */
const setCalm = (state, calm) => ({ ...state, calm });

export const actions = {
  show,
  study,
  step,
  back,
  scrub,
  skip,
  jump,
  toggle,
  tick,
  setSpeed,
  setCalm,
};
