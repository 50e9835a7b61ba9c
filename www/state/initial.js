/** @import { Job } from "../types.js" */
/** @import { Showing, State } from "./state.js" */

import { START } from "../story/timeline.js";
import { TWO_NEURONS } from "../victim/examples.js";
import { BLANK, PAINT_FRAME } from "../victim/painting.js";

/** How a run is shown unless something else is asked for. @type {Showing} */
export const FROM_THE_START = {
  place: START,
  playing: true,
  hidden: false,
  compare: false,
  details: false,
  brief: false,
  intro: false,
  worksheet: undefined,
  landscape: false,
  flat: false,
  planes: false,
  orbit: undefined,
  slice: undefined,
  bend: undefined,
  cancelled: undefined,
};

/** @type {State["own"]} */
export const NOTHING_ASKED = { searches: [], count: 0, shown: 0 };

/** Before any victim has opened. @param {Job} job @param {boolean} calm @returns {State} */
export const initialState = (job, calm) => ({
  job,
  showing: FROM_THE_START,
  chosen: { settings: {}, long: false, conditions: true },
  drawing: {
    isOpen: false,
    tab: "paint",
    brush: 1,
    activation: "relu",
    now: { network: TWO_NEURONS, frame: PAINT_FRAME, painting: BLANK },
    kept: [],
  },
  own: NOTHING_ASKED,
  earlierSlides: [],
  hide: [],
  loops: false,
  entry: 0,
  speed: 1,
  rise: 0,
  calm,
});
