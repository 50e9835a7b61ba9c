/** Three goals. A level's words are `defend.ID-title`, `-goal` and `-lesson` in the catalogue. */
/** @import { Job } from "../../types.js" */
/** @import { Scored } from "../../wasm/hardlabel.js" */
/** @import { Kind } from "./kinds.js" */

import { lostOf } from "../../story/trade-off.js";
import { percent } from "../../text/format.js";
import { count, textOf } from "../../text/say.js";
import { exampleJob, OCTAGON } from "./victims.js";

/**
 * @typedef {object} Level
 * @property {string} id `?defend=` names it, so it never changes.
 * @property {Job} job
 * @property {Kind[]} kinds The defences that it allows.
 * @property {number} lost Honest users must lose less.
 * @property {number} [agreement] The copy must agree on less.
 * @property {number} [error] Its weights must be off by more.
 */

/** @type {Level[]} */
export const LEVELS = [
  {
    id: "weights",
    job: exampleJob("two-neurons"),
    kinds: ["grid", "float32"],
    lost: 0.003,
    error: 0.01,
  },
  {
    id: "answers",
    job: OCTAGON,
    kinds: ["refuse", "noise", "wobble"],
    lost: 0.02,
    agreement: 0.995,
  },
  {
    id: "questions",
    job: exampleJob("many-inputs"),
    kinds: ["budget"],
    lost: 0.01,
    agreement: 0.9,
  },
];

/** @param {Level} level @param {Scored} scored @returns {"won" | "too-weak" | "too-dear" | "weak-and-dear"} */
export function standing({ lost, agreement, error = 0 }, scored) {
  const { gain } = scored;
  const holds = agreement ? gain.agreement < agreement : (gain.parameterError ?? Infinity) > error;
  if (lostOf(scored) < lost) return holds ? "won" : "too-weak";
  return holds ? "too-dear" : "weak-and-dear";
}

/** @param {Level} level */
export const titleOf = (level) =>
  `${LEVELS.indexOf(level) + 1}. ${textOf({ key: `defend.${level.id}-title` })}`;

/** @param {Level} level */
export const goalOf = ({ id, lost, agreement = 0, error = 0 }) =>
  textOf({
    key: `defend.${id}-goal`,
    values: { lost: percent(lost), agreement: percent(agreement), error: count(error) },
  });
