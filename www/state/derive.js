/** What follows from the state. */
/** @import { Moment } from "../story/scene.js" */
/** @import { Run } from "../types.js" */
/** @import { Camera, Request, State } from "./state.js" */

import { framing } from "../render/camera.js";
import { tell } from "../story/index.js";
import { Timeline } from "../story/timeline.js";
import { activationOf } from "../victim/activations.js";
import { widthsOf } from "../victim/network.js";
import { PAINT_FRAME } from "../victim/painting.js";
import { wantsSpace } from "./solid.js";

/** The demo that is opening, or else the one on screen. @type {(state: State) => Pick<Request, "job" | "showing">} */
export const wanted = (state) => state.asked ?? state;

/** @param {State} state */
export const isBusy = ({ asked, run }) => asked !== undefined || run?.status === "running";

/** The run in the coordinates of the panels. @param {State} state */
export const runShown = (state) =>
  state.run && state.solid && wantsSpace(state) ? state.solid.inSpace(state.run) : state.run;

/** Those of the long telling, and of the brief. @type {WeakMap<Run, Timeline>[]} */
const timelines = [new WeakMap(), new WeakMap()];

/** @param {State} state */
export function timelineOf(state) {
  const [run, { brief }] = [runShown(state), state.showing];
  if (!run) return undefined;
  // A frame is in the victim's own units, and a picture with `axes` is not.
  const frame = run.victim.picture.axes ? undefined : run.frame;
  const timeline =
    timelines[+brief].get(run) ??
    new Timeline(tell(run, brief, run === state.run ? undefined : state.solid?.spaceView(run)), {
      home: frame ?? run.victim.picture.window,
      isFixed: brief || frame !== undefined,
      isComplete: run.status !== "running",
    });
  timelines[+brief].set(run, timeline);
  return timeline;
}

/** The place as a share of the story so far. @param {State} state */
export function positionOf(state) {
  const timeline = timelineOf(state);
  return timeline ? timeline.timeOf(state.showing.place) / timeline.seconds : 0;
}

/** @param {State} state */
export const isAtEnd = (state) =>
  timelineOf(state)?.isComplete === true && positionOf(state) === 1 && !state.drawing.isOpen;

/** The result, once the story has come to it. @param {State} state */
export const resultOf = (state) => (isAtEnd(state) && !state.asked ? state.run?.result : undefined);

/** @param {State} state @returns {Moment | undefined} */
export function momentOf(state) {
  const timeline = timelineOf(state);
  const moment = timeline?.[state.calm ? "still" : "at"](timeline.timeOf(state.showing.place));
  return moment && state.solid ? state.solid.retold(state, moment) : moment;
}

/** What the panels are seen through, unless they are flat. @param {State} state */
export const eyeOf = (state) => state.solid?.eyeOf(state);

/** The view follows the story until the visitor moves it. @param {State} state @param {Moment} [moment] @returns {Camera} */
export function cameraOf(state, moment = momentOf(state)) {
  const { drawing, showing } = state;
  if (drawing.isOpen && drawing.tab === "paint") return framing(PAINT_FRAME);
  return showing.camera ?? framing((!drawing.isOpen && moment?.window) || drawing.now.frame);
}

/** The victim's widths, the input's first. @param {State} state */
export const shapeOf = ({ drawing, job, run }) =>
  drawing.isOpen || job.source === drawing.now.network
    ? widthsOf(drawing.now.network)
    : run?.victim.shape;

/** The victim's activation. One without a hidden layer has the one that it would get. @param {State} state */
export function activationShown({ asked, drawing, job, run }) {
  const { source } = asked?.job ?? job;
  if (drawing.isOpen) return activationOf(drawing.now.network) ?? drawing.activation;
  if ("random" in source) return source.random.activation ?? "relu";
  return (run && activationOf(run.victim.picture.network)) ?? "relu";
}
