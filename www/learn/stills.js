/** Pictures of an attack's steps, taken from a run of their own. */
/** @import { Mark } from "../story/scene.js" */
/** @import { Box, Job, Picture } from "../types.js" */

import { tell } from "../story/index.js";
import { regionsOf } from "../views/regions.js";
import { cards } from "../wide/index.js";
import { finishedRun } from "../worker/jobs.js";
import { Figure } from "./figure.js";

/** Cards that would cover most of a small picture. */
const INSETS = ["diagram", "magnifier", "closeup", "compass"];

/** A victim's boundary and its corners, without the neurons. @param {Picture} picture @returns {Mark[]} */
function cornersOf({ network, window }) {
  // Cut far beyond the view, so that every end of an edge in view is a corner.
  const far = /** @type {Box} */ (window.map((edge, side) => 3 * edge - 2 * window[side ^ 2]));
  const ends = regionsOf({ window: far }, network).boundary.flat();
  return [
    { kind: "regions", network, named: true },
    { kind: "boundary", network, tone: "ink" },
    ...ends.map((at) => /** @type {Mark} */ ({ kind: "found", at })),
  ];
}

/** Paints each element's `data-panel` as its `data-step` leaves it. @param {Job} job @param {HTMLElement[]} elements */
export async function paintStills(job, elements) {
  const run = await finishedRun(job);
  const beats = tell(run);
  await cards.fetch();
  for (const element of elements) {
    const { step = "", panel } = element.dataset;
    const beat = beats.filter((each) => each.step === step).at(-1);
    if (!beat) throw new Error(`This run had no step named ${step}.`);
    const picture = beat.picture ?? run.victim.picture;
    const marks =
      panel === "attacker" || panel === "recovered" ? beat.scene(1)[panel] : cornersOf(picture);
    const figure = new Figure(element).frame(picture.window);
    if (run.victim.shape[0] > 2) figure.surface.axes = ["", ""];
    figure.show(marks.filter(({ kind }) => !INSETS.includes(kind)));
  }
}
