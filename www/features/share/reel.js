/** The frames of a clip, as states. They follow from the timeline alone, and from no clock. */
/** @import { State } from "../../state/state.js" */

import { timelineOf } from "../../state/derive.js";
import { say } from "./text.js";

/** @typedef {"sentence" | "step" | "run"} Part */

/** A clip rests on its last picture, and longer on a result, whose sentence is new. */
const REST_SECONDS = { sentence: 1, result: 3 };
/** A beat owns its last instant, so a part begins this much after the one before has ended. */
const NUDGE_SECONDS = 1e-5;
export const LONGEST_MINUTES = 10;

/** Throws if there is nothing to film. @param {State} state @param {Part} part @param {number} rate Frames a second. */
export function reelOf(state, part, rate) {
  const timeline = timelineOf(state);
  if (state.drawing.isOpen) throw new Error(say("share.no-clip-while-drawing"));
  if (!timeline) throw new Error(say("share.no-clip-without-attack"));
  const now = timeline.timeOf(state.showing.place);
  const spans = {
    sentence: timeline.sentenceAround(now),
    step: timeline.stepAround(now),
    run: [0, timeline.seconds],
  };
  const [start, end] = spans[part];
  const isLast = end === timeline.seconds;
  const rest = REST_SECONDS[isLast && timeline.isComplete ? "result" : "sentence"];
  const frames = Math.round(((end - start) / state.speed + rest) * rate);
  if (frames / rate > 60 * LONGEST_MINUTES) {
    throw new Error(say("share.clip-too-long", { minutes: LONGEST_MINUTES }));
  }
  return {
    frames,
    rate,
    /** Whether the attack has more to tell than the clip will. */
    isCutShort: isLast && !timeline.isComplete,
    /** @param {number} frame @returns {State} */
    stateAt(frame) {
      const time = Math.min(start + NUDGE_SECONDS + (frame / rate) * state.speed, end);
      const showing = { ...state.showing, place: timeline.placeAt(time), playing: false };
      return { ...state, showing, calm: false, asked: undefined };
    },
  };
}

/** @typedef {ReturnType<typeof reelOf>} Reel */

/**
 * A reel as an encoder sees it. `draw` puts a frame on `context`, and throws after Cancel.
 * @typedef {object} Film
 * @property {number} frames
 * @property {number} rate
 * @property {CanvasRenderingContext2D} context
 * @property {(frame: number) => Promise<void>} draw
 * @property {(frame: number) => void} passed Reports progress.
 */
