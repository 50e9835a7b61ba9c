/** The search for where a victim lives, which comes before either attack. */
/** @import { Run } from "../types.js" */
/** @import { Beat, Mark } from "./scene.js" */

import { isDrawn } from "../lib/geometry.js";
import { inputName } from "../text/format.js";
import { say } from "../text/say.js";
import { blankDiagram, outlineOf, tally } from "./parts.js";
import { START } from "./timeline.js";

/** None if the victim lives round zero, or the attack was told its range. @param {Run} run */
export const homeOf = ({ events }) => events.find((event) => event.type === "home");

/** @param {Run} run @param {boolean} brief @returns {Beat[]} */
export function homeBeats(run, brief) {
  const home = homeOf(run);
  if (!home) return [];
  const { picture, shape } = run.victim;
  const shown = picture.inputs ?? [0, 1].slice(0, shape[0]);
  const places = shown.map((input) => {
    const [low, high] = home.range[input % home.range.length];
    return say("story.input-lives-between", {
      input: inputName(input),
      low: String(low),
      high: String(high),
    });
  });
  const caption = brief
    ? say("story.find-where-inputs-live")
    : say("story.inputs-live-elsewhere", { count: home.queries, places });
  /** @type {Mark[]} */
  const found = home.crossings.filter(isDrawn).map((at) => ({ kind: "found", at }));
  /** @type {Beat["scene"]} */
  const scene = (progress) => ({
    queries: Math.round(progress * home.queries),
    figures: [tally(home.crossings.length, "story.tally-boundary-points-measured")],
    attacker: found.slice(0, Math.ceil(progress * found.length)),
    recovered: [blankDiagram(outlineOf(run.victim, run.settings.hideShape))],
    note: say("story.nothing-yet"),
  });
  return [{ step: START.step, seconds: brief ? 1.2 : 4, caption, scene }];
}
