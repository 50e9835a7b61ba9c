/** What a run's defences changed. The core compares the run with one against the bare victim. */
/** @import { Result, Run } from "../types.js" */

import { succeeded } from "../story/verdict.js";
import { percent } from "../text/format.js";
import { count } from "../text/say.js";

const COMPARING = "For comparison, the same attack is now running without the defences…";

/** @param {number} budget @param {Result} result */
function spending(budget, result) {
  const used = `${count(result.queries)} of the ${count(budget)} questions allowed`;
  if (result.stop === "budget")
    return `The budget stopped the attack before it could finish, at ${used}.`;
  return `The budget ${succeeded(result) ? "protected nothing" : "is not what stopped it"}: the attack ended after ${used}.`;
}

/** @param {Run} run @param {Result} result */
export function protection({ settings: { defences, maxQueries }, credits }, result) {
  const inside = result.found?.audit.insideBox;
  return [
    maxQueries !== undefined && spending(maxQueries, result),
    ...(credits?.map(({ sentence }) => sentence) ?? [COMPARING]),
    inside &&
      `The attack was told the box ±${defences?.clamp}, and asked only inside it. There the copy agrees on ${percent(inside.share)}, and a constant answer on ${percent(inside.constant)}.`,
    !result.found &&
      "That this run got no network is no proof of safety: the other attack or other settings may get one.",
  ].filter((point) => typeof point === "string");
}
