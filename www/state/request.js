/** How any action asks for a run. */
/** @import { Job } from "../types.js" */
/** @import { Request, Showing, State } from "./state.js" */

import { FROM_THE_START } from "./initial.js";
import { dismiss } from "./messages.js";

/**
 * @param {State} state
 * @param {Job} job
 * @param {Partial<Showing>} [showing]
 * @param {Partial<Request>} [rest]
 * @returns {State}
 */
export function ask(state, job, showing = {}, rest = {}) {
  const { hidden, landscape, flat, orbit } = state.showing;
  const title = job.source === state.job.source ? state.showing.title : undefined;
  const playing = (showing.playing ?? true) && !state.calm;
  const asked = {
    job,
    showing: { ...FROM_THE_START, hidden, landscape, flat, orbit, title, ...showing, playing },
    isNew: job.source !== state.job.source,
    ...rest,
  };
  // With nothing on screen yet, this is also the job that Run again repeats.
  return { ...dismiss(state), asked, job: state.run ? state.job : job };
}
