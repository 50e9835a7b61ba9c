/** How a finished run is to be read. */
/** @import { Result, Run } from "../types.js" */

import { isSmooth } from "../victim/activations.js";

/** A claim that names no reach was tested no further out than this. */
const FURTHEST = 1e6;

/** @param {Pick<Result, "outcome">} result */
export const succeeded = ({ outcome }) => outcome === "equivalent" || outcome === "same-labels";

/** Whether the walk's last slice has two dimensions or fewer. @param {Run} run */
export const endsInAPlane = ({ events }) =>
  (events.filter((event) => event.type === "slice").at(-1)?.basis[0].length ?? 2) <= 2;

/** Whether the copy is a wider network, whose neurons mean nothing. @param {Run} run */
export const isStandIn = ({ result }) =>
  result?.doubts.some(({ kind }) => kind === "stand-in" || kind === "trained") ?? false;

/** Whether the copy has the victim's widths. @param {Run} run */
export const hasOwnShape = ({ result, victim }) =>
  result?.found?.shape.join() === victim.shape.join();

/** The widths that an attack found for a hidden shape. A stand-in's say nothing of the victim. @param {Run} run */
export function foundShape(run) {
  const { result, settings } = run;
  const isFound = settings.hideShape && result && succeeded(result) && !isStandIn(run);
  return isFound ? result.found?.shape.join("-") : undefined;
}

/** An input within the claim at which the audit, which sees the victim, found the copy wrong. @param {Result} result */
export function hiddenMiss({ found, reach }) {
  const at = found?.audit.blindSpots.find(({ kind }) => kind === "missed-region")?.at;
  return at?.every((value) => Math.abs(value) <= (reach ?? FURTHEST)) ? at : undefined;
}

/** Whether the audit found a mistake that the attack could not. @param {Result} result */
export const isCaughtOut = (result) =>
  (result.found?.audit.agreement.share ?? 1) < 0.999 || hiddenMiss(result) !== undefined;

/** Whether a run that was stopped has a copy. The paper's attack has none until it tests one. @param {Run} run */
export const hasCopy = ({ settings, events }) =>
  settings.attack !== "paper" || events.some(({ type }) => type === "verified");

/** Whether the labels match while the weights differ by more than the precision explains. @param {Run} run */
export function leavesWeightsOpen(run) {
  const { result, settings } = run;
  if (result?.outcome !== "same-labels" || !result.found) return false;
  // Where the attack chooses the copy's shape, another shape is other weights.
  const isFree = Boolean(settings.hideShape) || isSmooth(result.found.picture);
  if (!result.found.aligned)
    return isFree && !isCaughtOut(result) && !isStandIn(run) && !hasOwnShape(run);
  const { functionError, parameterError } = result.found.audit;
  const difference = Math.max(functionError, parameterError ?? 0);
  return !isCaughtOut(result) && difference > Math.max(1e-3, 1e3 * settings.precision);
}

/** A run that found no boundary, or could not start its search, has no story but only a reason. @param {Run} run */
export function isDeadEnd({ result, events }) {
  if (result?.outcome !== "failed") return result?.stop === "no-boundary";
  return (
    result.stop === "too-large" || !events.some((event) => event.type === "ray" && event.found)
  );
}
