/** How a finished run is to be read. */
/** @import { Result, Run } from "../types.js" */

export const VERDICTS = {
  equivalent: "Recovered",
  "same-labels": "Same labels",
  partial: "Partly recovered",
  failed: "Not recovered",
};

/** @type {Record<string, string>} */
export const ATTACK_NAMES = { paper: "Paper’s attack", walk: "Boundary walk" };

/** @param {Result} result */
export const succeeded = ({ outcome }) => outcome === "equivalent" || outcome === "same-labels";

/** Whether the walk's last slice has two dimensions or fewer. @param {Run} run */
export const endsInAPlane = ({ events }) =>
  (events.filter((event) => event.type === "slice").at(-1)?.basis[0].length ?? 2) <= 2;

/** How the walk came by its last network. @param {Run} run */
export function methodOf(run) {
  const method = run.events.filter((event) => event.type === "fitted").at(-1)?.method;
  // In more dimensions a stand-in that fails gives way to the layers that were recovered.
  const isDropped = method === "stand-in" && run.result && !succeeded(run.result);
  return isDropped && !endsInAPlane(run) ? undefined : method;
}

/** Whether the labels match while the weights differ by more than the precision explains. @param {Run} run */
export function leavesWeightsOpen({ result, settings }) {
  if (result?.outcome !== "same-labels" || !result.found?.aligned) return false;
  const { functionError, parameterError, agreement } = result.found.audit;
  const difference = Math.max(functionError, parameterError ?? 0);
  return agreement.share >= 0.999 && difference > Math.max(1e-3, 1e3 * settings.precision);
}

/** @param {Run} run */
export const isTooLarge = ({ result }) =>
  result?.outcome === "failed" && result.reason.includes("too large to finish");

/** @param {Run} run */
export const needsOneOutput = ({ settings, victim }) =>
  settings.attack === "paper" && victim.shape.at(-1) !== 1;

/** A run that found no boundary, or could not start its search, has no story but only a reason. @param {Run} run */
export function isDeadEnd(run) {
  const { result, events } = run;
  if (!result) return false;
  const met = events.some((event) => event.type === "ray" && event.found);
  return isTooLarge(run) || methodOf(run) === "constant" || (result.outcome === "failed" && !met);
}
