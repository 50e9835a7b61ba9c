/** What a defended victim's two scores say. */
/** @import { Scored } from "../wasm/hardlabel.js" */

/** The share of honest answers that were changed or withheld. @param {Scored} scored */
export const lostOf = ({ samples, loss }) =>
  Math.round((loss.changed + loss.refused) * samples) / samples;

/** Whether the copy has the bare victim's label more often than the service gives it. @param {Scored} scored */
export const beatsService = (scored) =>
  // Half a test keeps rounding out of it.
  1 - scored.gain.agreement + 0.5 / scored.samples < lostOf(scored);
