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
  const isSame = job.source === state.job.source;
  const title = isSame ? state.showing.title : undefined;
  const playing = (showing.playing ?? true) && !state.calm;
  const asked = {
    job,
    showing: { ...FROM_THE_START, hidden, landscape, flat, orbit, title, ...showing, playing },
    isNew: !isSame,
    ...rest,
  };
  // A dialog speaks of the victim that it was opened on.
  const dialog = job.source === (state.asked ?? state).job.source ? state.dialog : undefined;
  // With nothing on screen yet, this is also the job that Run again repeats.
  return { ...dismiss(state), asked, dialog, job: state.run ? state.job : job };
}
