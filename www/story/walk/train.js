/** Training: a copy learns from the answers, round by round. */
/** @import { Asked, AttackEvent, EventOf } from "../../types.js" */
/** @import { Beat, Mark, Scene } from "../scene.js" */

import { isDrawn, mix } from "../../lib/geometry.js";
import { say } from "../../text/say.js";
import { montage, networkMarks, queryMarks, tally } from "../parts.js";

/** Rounds whose questions stay in the picture. */
const ROUNDS_KEPT = 12;

/** @type {import("./index.js").Teller} */
export function trainBeats(events, chart, step) {
  const beats = trainingBeats(events, chart.queries, step);
  // Training is drawn on the victim's own plane, and the test that follows lies over its last round.
  chart.leaveSlice();
  chart.network = beats.at(-1)?.scene(1).recovered;
  return beats;
}

/** A round's answers: in their places, or side by side if they lie in no drawn plane. @param {Asked[]} sample @param {number} shown @returns {Mark[]} */
function answerMarks(sample, shown) {
  if (sample.every(({ at }) => isDrawn(at))) return queryMarks(sample.slice(0, shown), true);
  const title = say("story.first-answers-round", { count: sample.length });
  return [{ kind: "answers", title, answers: sample.map(({ label }) => [label]), shown, foot: "" }];
}

/** @param {AttackEvent[]} events @param {number} start The questions before. @param {string} step @returns {Beat[]} */
function trainingBeats(events, start, step) {
  const rounds = events.filter((event) => event.type === "trained");
  if (!rounds.length) return [];
  /** @param {EventOf<"trained">} round @param {number} index @returns {(progress: number) => Scene} */
  const frame = (round, index) => {
    const earlier = rounds.slice(Math.max(0, index - ROUNDS_KEPT), index);
    const before = earlier.at(-1);
    const old = queryMarks(earlier.flatMap(({ sample }) => sample));
    /** @type {Mark[]} */
    const copy = before ? [{ kind: "boundary", network: before.network, tone: "accent-soft" }] : [];
    return (progress) => {
      const share = Math.min(1, progress * 2);
      const fresh = answerMarks(round.sample, Math.ceil(share * round.sample.length));
      const network = share < 1 ? before?.network : round.network;
      return {
        queries: Math.round(mix(before?.queries ?? start, round.queries, share)),
        figures: [
          tally(index + 1, "story.tally-rounds-of-training"),
          tally(round.steps, "story.tally-steps-of-descent"),
        ],
        attacker: [...old, ...copy, ...fresh],
        recovered: network ? networkMarks(network, true) : [],
        note: say(network ? "story.trained-lines-not-drawn" : "story.nothing-yet"),
      };
    };
  };
  const [first, ...later] = rounds.map(frame);
  const caption = say(start ? "story.walk-cannot-finish-train" : "story.ask-random-places-train");
  /** @type {Beat[]} */
  const beats = [{ step, seconds: 3.5, lead: "recovered", caption, scene: first }];
  if (!later.length) return beats;
  const again = say(
    rounds.some(({ pool }) => pool > 1)
      ? "story.ask-where-least-sure"
      : "story.ask-more-random-places",
  );
  const seconds = Math.min(10, 2 + 0.6 * later.length);
  return [...beats, montage({ step, seconds, lead: "recovered", caption: again }, later)];
}
