/** The last beat of any attack: its result, or why there is none. */
/** @import { Result, Run } from "../types.js" */
/** @import { Beat, Mark } from "./scene.js" */

import { count, percent, scientific } from "../format.js";
import { RESULT } from "../timeline.js";
import { queryMarks } from "./parts.js";
import { leavesWeightsOpen, methodOf, VERDICTS } from "./verdict.js";

/** The ending is a still picture: to reach it is to reach the end. */
const ending = { step: RESULT.step, seconds: 0.001 };

/**
 * @param {Run} run
 * @param {Beat} before
 * @returns {Beat}
 */
export function endingBeat(run, before) {
  const { result } = run;
  const last = before.scene(1);
  if (!result) {
    const caption =
      "The attack was stopped before it finished. The victim is unchanged: press Run again to start over.";
    const queries = run.events.at(-1)?.queries ?? 0;
    return { ...ending, picture: before.picture, caption, scene: () => ({ ...last, queries }) };
  }
  const marks = overlay(run, result);
  // A network is shown on the victim's own plane, which tests it off the attack's slice too.
  const picture = marks ? undefined : before.picture;
  const scene = {
    queries: result.queries,
    figures: figuresOf(run, result) ?? last.figures,
    attacker: picture === before.picture ? last.attacker : homeQueries(run),
    recovered: marks ?? last.recovered,
    note: marks ? noteOf(run) : "no network",
  };
  const caption = `${VERDICTS[result.outcome]}. ${result.reason}`;
  return { ...ending, caption, picture, scene: () => scene };
}

/** The last questions that were drawn on the victim's own plane. @param {Run} run */
const homeQueries = ({ events }) =>
  queryMarks(events.filter((event) => event.type === "verified").at(-1)?.sample ?? []);

/** @param {Run} run */
function noteOf(run) {
  if (methodOf(run) === "stand-in") return "a stand-in · differences hatched";
  return leavesWeightsOpen(run)
    ? "the victim’s neuron lines in grey"
    : "over the victim · differences hatched";
}

/** @param {Run} run @param {Result} result @returns {Mark[] | undefined} */
function overlay(run, { found }) {
  if (!found) return undefined;
  const { picture, aligned } = found;
  const { kind, network: victim } = run.victim.picture;
  /** @type {Mark[]} */
  const under = [
    { kind: "regions", network: picture, named: true },
    { kind: "boundary", network: victim, tone: "accent-soft", style: "wide" },
    { kind: "disagreement", networks: [victim, picture] },
  ];
  /** @type {Mark} */
  const boundary = { kind: "boundary", network: picture, tone: "ink" };
  if (methodOf(run) === "stand-in") return [...under, boundary];
  if (leavesWeightsOpen(run)) under.push({ kind: "neurons", network: victim, ghost: true });
  // In the victim's order, a neuron has the same colour in both panels.
  const network = kind === "whole" && aligned ? aligned.found : picture;
  return [
    ...under,
    { kind: "neurons", network },
    boundary,
    { kind: "diagram", network, known: true },
  ];
}

/** @param {Run} run @param {Result} result */
function figuresOf(run, { found, reach }) {
  if (!found) return undefined;
  const { audit } = found;
  const figures = [{ value: percent(audit.agreement.share), label: "same labels" }];
  if (audit.parameterError != null && !leavesWeightsOpen(run)) {
    return [{ value: scientific(audit.parameterError), label: "largest weight error" }, ...figures];
  }
  return reach ? [{ value: `±${count(reach)}`, label: "traced this far" }, ...figures] : figures;
}
