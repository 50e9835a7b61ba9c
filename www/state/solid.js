/** Which of the views in three dimensions a state has, and the actions that serve them. */
/** @import { Run } from "../types.js" */
/** @import { State } from "./state.js" */

import { clamp } from "../lib/geometry.js";
import { isCaughtOut, isStandIn, succeeded } from "../story/verdict.js";

const TILT_SECONDS = 0.9;

/** The view that this victim has beside the flat one. A clamp bends what 3-D would show. @param {State} state */
export function otherView({ run, drawing, showing }) {
  if (!run || drawing.isOpen || showing.intro) return undefined;
  if (run.victim.shape[0] === 2) return "landscape";
  return run.victim.solid && !run.settings.defences?.clamp ? "space" : undefined;
}

/** @param {State} state */
export const wantsLandscape = (state) =>
  otherView(state) === "landscape" && state.showing.landscape;

/** The worksheet's pictures lie on the slice. @param {State} state */
export const wantsSpace = (state) =>
  otherView(state) === "space" &&
  !state.showing.flat &&
  [undefined, "off"].includes(state.showing.worksheet);

/** The copy whose ambiguity is worth showing, if there is one. @param {State} state */
export function bendable(state) {
  const { run } = state;
  if (!run?.result || otherView(state) !== "landscape") return undefined;
  const isGood = succeeded(run.result) && !isCaughtOut(run.result) && !isStandIn(run);
  return isGood ? run.result.found?.picture : undefined;
}

/** @param {State} state */
const restOf = (state) => Number(state.solid !== undefined && wantsLandscape(state));

/** @param {State} state */
export const isRising = (state) => state.rise !== restOf(state);

/** @type {(state: State, seconds: number) => State} */
export function riseOn(state, seconds) {
  if (!isRising(state)) return state;
  const stride = state.calm || otherView(state) !== "landscape" ? 1 : seconds / TILT_SECONDS;
  return { ...state, rise: clamp(restOf(state), state.rise - stride, state.rise + stride) };
}

/** @type {(state: State, solid: State["solid"]) => State} */
const setSolid = (state, solid) => ({ ...state, solid });

/** @type {(state: State, ambiguity: Run["ambiguity"]) => State} */
const setAmbiguity = (state, ambiguity) => ({
  ...state,
  run: state.run && { ...state.run, ambiguity },
});

export const actions = { setSolid, setAmbiguity };
