/** Parts of a real run, for a chapter to play. */
/** @import { Mark } from "../../story/scene.js" */
/** @import { Result, Run } from "../../types.js" */

import { mix } from "../../lib/geometry.js";
import { tell } from "../../story/index.js";
import { startOf, Timeline } from "../../story/timeline.js";
import { isCaughtOut, succeeded } from "../../story/verdict.js";
import { textOf } from "../../text/say.js";

/** These need a strip or a panel of their own. */
const INSETS = ["diagram", "bars", "compass", "fade"];

/** @param {Mark[]} marks */
export const plain = (marks) => marks.filter(({ kind }) => !INSETS.includes(kind));

/** Gives the moment at a share of the way through some steps. @param {Run} run */
export function filmOf(run) {
  const home = run.victim.picture.window;
  const timeline = new Timeline(tell(run, true), { home, isFixed: true, isComplete: true });
  /** @param {number} share @param {string} first @param {string} [last] */
  return (share, first, last = first) => {
    const [, end] = timeline.stepAround(timeline.timeOf(startOf(last)));
    return timeline.at(mix(timeline.timeOf(startOf(first)), end, share));
  };
}

/** A chapter's words for a success, unless the run was none. @param {Result} result @param {string} success */
export const verdictOf = (result, success) =>
  succeeded(result) && !isCaughtOut(result) ? success : textOf(result.summary);
