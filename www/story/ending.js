/** The last beat of any attack: its result, or why there is none. */
/** @import { Result, Run } from "../types.js" */
/** @import { Beat, Mark } from "./scene.js" */

import { percent, plural, scientific } from "../text/format.js";
import { count } from "../text/say.js";
import { queryMarks } from "./parts.js";
import { RESULT } from "./timeline.js";
import {
  hasCopy,
  hiddenMiss,
  isCaughtOut,
  isStandIn,
  leavesWeightsOpen,
  succeeded,
} from "./verdict.js";
import { roughScene, stopgapOf } from "./waiting.js";

/** @type {Record<Result["stop"], string>} */
const STOPS = {
  done: "the run is over",
  budget: "the budget ran out",
  "no-boundary": "no boundary showed where the attack looked",
  "too-large": "the victim is too large for this attack",
  stuck: "the attack found no way on",
  rough: "rounding blurs the boundary",
  tied: "the victim’s outputs tie on a whole region",
  cancelled: "the run was cancelled",
};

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
    const queries = run.events.at(-1)?.queries ?? 0;
    if (stopgapOf(run)) {
      const caption = "The attack was stopped before it finished. This is its rough copy so far.";
      return { ...ending, lead: "recovered", caption, scene: () => roughScene(run, queries) };
    }
    const caption = hasCopy(run)
      ? "The attack was stopped before it finished. Export, under More, has its best copy so far."
      : "The attack was stopped before it had a copy.";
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
  return {
    ...ending,
    lead: marks ? "recovered" : "attacker",
    caption,
    picture,
    scene: () => scene,
  };
}

/** The last questions that were drawn on the victim's own plane. @param {Run} run */
const homeQueries = ({ events }) =>
  queryMarks(events.filter((event) => event.type === "verified").at(-1)?.sample ?? []);

/** The plain thing. Its caveats are in the details. @param {Run} run @param {Result} result */
function sentenceOf(run, result) {
  const { settings, victim } = run;
  const questions = plural(result.queries, "question");
  if (succeeded(result) && isCaughtOut(result)) {
    const miss = hiddenMiss(result);
    const place =
      miss && miss.length <= 2
        ? `, near (${miss.map((value) => scientific(value)).join(", ")})`
        : "";
    return `After ${questions} the copy passed the attacker’s test, but it differs from the victim where the attacker did not look${place}.`;
  }
  if (result.outcome === "equivalent") {
    return `${questions} were enough to rebuild the network itself, up to the order and scale of its neurons.`;
  }
  if (succeeded(result)) {
    return `${questions} were enough for a copy that answers like the victim wherever it was tested.`;
  }
  const isRough = result.doubts.some(({ kind }) => kind === "trained" || kind === "rough-lift");
  const share = isRough && result.found && percent(result.found.audit.agreement.share);
  const whole = result.found ? "an unconfirmed copy" : "no copy";
  const copy = share ? `a rough copy, right on ${share} of test inputs` : whole;
  const isOutside = settings.attack === "paper" && !victim.diagnosis.meets;
  const why =
    result.stop === "stuck" && isOutside
      ? "this victim lacks what the paper’s attack needs"
      : STOPS[result.stop];
  return `${questions} gave ${copy}: ${why}.`;
}

/** @param {Run} run @param {boolean} brief */
function noteOf(run, brief) {
  const { result } = run;
  if (!result || !succeeded(result)) return "differences hatched";
  if (isCaughtOut(result))
    return hiddenMiss(result) ? "differs in a small place" : "differences hatched";
  if (result.outcome === "equivalent") return "the same network";
  if (result.scope?.region === "range") return "same answers in the range";
  return leavesWeightsOpen(run) && !brief
    ? "same answers · victim’s lines in grey"
    : "same answers";
}

/** The outline of the range, on a picture whose axes are inputs. Each interval is drawn from −3 to 3. @param {Run} run @returns {Mark[]} */
function rangeMarks({ victim: { picture } }) {
  if (!picture.axes || picture.axes.length > 2) return [];
  const isLine = picture.kind === "line";
  const height = isLine ? 30 : 3;
  /** @type {import("../types.js").Point[]} */
  const corners = [
    [-3, -height],
    [-3, height],
    [3, height],
    [3, -height],
  ];
  return corners.map((from, side) => {
    const text = side === (isLine ? 0 : 1) ? "the range" : undefined;
    return { kind: "segment", from, to: corners[(side + 1) % 4], strong: true, text };
  });
}

/** @param {Run} run @param {Result} result @returns {Mark[] | undefined} */
function overlay(run, { found, scope }) {
  if (!found) return undefined;
  const { picture } = found;
  const { network: victim } = run.victim.picture;
  /** @type {Mark[]} */
  const under = [
    { kind: "regions", network: picture, named: true },
    { kind: "boundary", network: victim, tone: "accent-soft", style: "wide" },
    { kind: "disagreement", networks: [victim, picture] },
    ...(scope?.region === "range" ? rangeMarks(run) : []),
  ];
  /** @type {Mark} */
  const boundary = { kind: "boundary", network: picture, tone: "ink" };
  if (isStandIn(run)) return [...under, boundary];
  if (leavesWeightsOpen(run)) under.push({ kind: "neurons", network: victim, ghost: true });
  return [
    ...under,
    { kind: "neurons", network: picture },
    boundary,
    { kind: "diagram", network: picture, known: true },
  ];
}

/** @param {Run} run @param {Result} result */
function figuresOf(run, { found, reach, rows }) {
  if (!found) return undefined;
  const { audit } = found;
  const figures = [{ value: percent(audit.agreement.share), label: "same answers" }];
  if (rows) {
    const value = `${count(rows.agreeing)} of ${count(rows.count)}`;
    return [{ value, label: "rows answered alike" }, ...figures];
  }
  if (audit.parameterError != null && !leavesWeightsOpen(run)) {
    return [{ value: scientific(audit.parameterError), label: "largest weight error" }, ...figures];
  }
  return reach && !run.victim.picture.axes
    ? [{ value: `±${count(reach)}`, label: "claimed this far" }, ...figures]
    : figures;
}
