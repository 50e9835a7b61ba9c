/** What a run shows, in sentences. */
/** @import { Defences, Scored } from "../../wasm/hardlabel.js" */

import { beatsService, lostOf } from "../../story/trade-off.js";
import { percent, scientific } from "../../text/format.js";
import { sentences, textOf } from "../../text/say.js";
import { kindsIn } from "./kinds.js";
import { say } from "./text.js";

/** From this error on, the command's report also counts the weights as not recovered. */
const WRONG_WEIGHTS = 1e-3;

/** A defence speaks for a run only if it is alone. @param {Defences} defences @param {Scored} scored */
export function findingOf(defences, scored) {
  const [[kind, second], { gain }, lost] = [kindsIn(defences), scored, lostOf(scored)];
  const values = {
    value: Number(defences[kind]),
    lost: percent(lost),
    agreement: percent(gain.agreement),
    queries: gain.queries,
  };
  if (!gain.network) return say("defend.no-copy", { lost: values.lost });
  if (!kind) return textOf({ key: "defend.undefended", values });
  if (second) return textOf({ key: "defend.together", values });
  const isCaught = kind === "watchdog" && gain.stop === "cut-off";
  return sentences(
    textOf({ key: isCaught ? "defend.watchdog-caught" : `defend.${kind}-run`, values }),
    beatsService(scored) && say("defend.copy-beats-service"),
  );
}

/** A defence gets no credit for weights that are missed without it. @param {Scored} scored @param {Scored} bare */
export function weightsOf(scored, bare) {
  const [error, before] = [scored.gain.parameterError, bare.gain.parameterError];
  const isOpen = (before ?? Infinity) >= WRONG_WEIGHTS;
  return sentences(
    error == null
      ? say("defend.weights-unlike")
      : say("defend.weights-off", { error: scientific(error) }),
    scored !== bare &&
      (isOpen
        ? say("defend.weights-missed-anyway")
        : say("defend.weights-bare", { error: scientific(before ?? 0) })),
  );
}

/** @param {Scored} scored */
export const attackOf = ({ gain }) =>
  say(gain.attack === "train" ? "defend.by-training" : "defend.by-walk", { count: gain.queries });
