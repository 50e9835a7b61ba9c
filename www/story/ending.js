/** The last beat of any attack: its result, or why there is none. */
/** @import { Result, Run } from "../types.js" */
/** @import { Beat, Mark } from "./scene.js" */

import { count, percent, plural, scientific } from "../format.js";
import { RESULT } from "../timeline.js";
import { queryMarks } from "./parts.js";
import { leavesWeightsOpen, methodOf, succeeded } from "./verdict.js";

/** The ending is a still picture: to reach it is to reach the end. */
const ending = { step: RESULT.step, seconds: 0.001 };

/**
 * @param {Run} run
 * @param {Beat} before
 * @param {boolean} brief
 * @returns {Beat}
 */
export function endingBeat(run, before, brief) {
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
    recovered: (brief ? marks?.filter(({ kind }) => kind !== "neurons") : marks) ?? last.recovered,
    note: marks ? noteOf(run, brief) : "no copy",
  };
  const caption = sentenceOf(run, result);
  return { ...ending, lead: marks ? "recovered" : "attacker", caption, picture, scene: () => scene };
}

/** The last questions that were drawn on the victim's own plane. @param {Run} run */
const homeQueries = ({ events }) =>
  queryMarks(events.filter((event) => event.type === "verified").at(-1)?.sample ?? []);

/** The plain thing. Its caveats are in the details. @param {Run} run @param {Result} result */
function sentenceOf(run, result) {
  const { settings, victim } = run;
  const questions = plural(result.queries, "question");
  if (succeeded(result) && isCaughtOut(result)) {
    return `After ${questions} the copy passed the attacker’s test, but it differs from the victim where the attacker did not look.`;
  }
  if (result.outcome === "equivalent") {
    return `${questions} were enough to rebuild the network itself, weights and all.`;
  }
  if (succeeded(result)) {
    return `${questions} were enough for a copy that answers like the victim wherever it was tested.`;
  }
  const copy = result.found ? "a copy that did not pass the test" : "no copy";
  const isOutside = settings.attack === "paper" && !victim.diagnosis.meets;
  return `${questions} gave ${copy}${isOutside ? ": this victim lacks what the paper’s attack needs" : ""}.`;
}

/** Whether the audit, which sees the victim, found what the attack could not. @param {Result} result */
const isCaughtOut = ({ found }) => found !== undefined && found.audit.agreement.share < 0.999;

/** @param {Run} run @param {boolean} brief */
function noteOf(run, brief) {
  const { result } = run;
  if (!result || !succeeded(result) || isCaughtOut(result)) return "differences hatched";
  if (result.outcome === "equivalent") return "the same network";
  return leavesWeightsOpen(run) && !brief ? "same answers · victim’s lines in grey" : "same answers";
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
  const figures = [{ value: percent(audit.agreement.share), label: "same answers" }];
  if (audit.parameterError != null && !leavesWeightsOpen(run)) {
    return [{ value: scientific(audit.parameterError), label: "largest weight error" }, ...figures];
  }
  return reach ? [{ value: `±${count(reach)}`, label: "traced this far" }, ...figures] : figures;
}
