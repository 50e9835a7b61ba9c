/** One slope of a wide victim's boundary, on the plane of the two inputs that it compares. */
/** @import { EventOf } from "../../types.js" */
/** @import { Mark, Scene } from "../scene.js" */

import { between, ease, mix } from "../../lib/geometry.js";
import { decimal, inputName } from "../../text/format.js";
import { say } from "../../text/say.js";
import { tally } from "../parts.js";
import { Replay } from "../search.js";

/** The stride, the search back, and the slope that they give. @param {EventOf<"slope">} slope @param {() => Scene} still @returns {(progress: number) => Scene} */
export function slopeFrame({ at, axis, pivot, search, checks, ratio, queries }, still) {
  const replay = new Replay(search);
  const [across, up] = [axis, pivot].map((input) => inputName(input));
  return (progress) => {
    const halved = replay.halving((progress - 0.4) / 0.45);
    const shown = progress < 0.4 ? mix(0, replay.flip, Math.max(0, progress * 5 - 1)) : halved;
    const to = between(at, search.start, ease(progress * 5));
    /** @type {Mark[]} */
    const marks = [
      { kind: "segment", from: at, to, strong: true, text: say("story.step-along", { across }) },
      { kind: "found", at },
      ...(shown > 0 ? replay.marks(shown, true) : []),
    ];
    const [bracket, isDone] = [replay.bracket(shown), shown === replay.length];
    if (bracket) {
      const to = replay.point(bracket[0]);
      marks.push({
        kind: "segment",
        from: search.start,
        to,
        strong: true,
        text: say("story.back-along", { up }),
      });
      if (isDone) marks.push({ kind: "found", at: to });
    }
    const ends = bracket?.map((t) => replay.point(t));
    /** @type {Mark[]} */
    const wedge = ends ? [{ kind: "wedge", apex: at, ends: [ends[0], ends[1]], text: "" }] : [];
    return {
      ...still(),
      queries: replay.counted(shown, queries - checks.length),
      figures: [tally(replay.halvings(shown), "story.tally-halvings")],
      formulas: isDone
        ? [say("story.counts-times-much", { across, ratio: decimal(Math.abs(ratio), 4), up })]
        : [],
      onVictim: marks,
      attacker: [...wedge, ...marks],
    };
  };
}
