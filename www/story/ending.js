/** The last beat of any attack: its result, or why there is none. */
/** @import { Result, Run } from "../types.js" */
/** @import { Beat, Mark } from "./scene.js" */

import { percent, scientific } from "../text/format.js";
import { count, say, sentences, textOf } from "../text/say.js";
import { isSmooth } from "../victim/activations.js";
import { queryMarks } from "./parts.js";
import { RESULT } from "./timeline.js";
import {
  foundShape,
  hasCopy,
  hasOwnShape,
  hiddenMiss,
  isCaughtOut,
  isStandIn,
  leavesWeightsOpen,
  succeeded,
} from "./verdict.js";
import { roughScene, stopgapOf } from "./waiting.js";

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
      const caption = say("story.stopped-with-rough-copy");
      return { ...ending, lead: "recovered", caption, scene: () => roughScene(run, queries) };
    }
    const caption = say(hasCopy(run) ? "story.stopped-with-copy" : "story.stopped-without-copy");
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
    note: marks ? noteOf(run, brief) : say("story.no-copy"),
  };
  const caption = sentences(sentenceOf(run, result), shapeSentence(run));
  return {
    ...ending,
    lead: marks ? "recovered" : "attacker",
    caption,
    picture,
    scene: () => scene,
  };
}

/** A hidden shape as it was found, beside the true one. @param {Run} run */
export function shapeSentence(run) {
  const [found, shape] = [foundShape(run), run.victim.shape.join("-")];
  if (!found) return undefined;
  return say(hasOwnShape(run) ? "story.found-the-shape" : "story.found-another-shape", {
    found,
    shape,
  });
}

/** The last questions that were drawn on the victim's own plane. @param {Run} run */
const homeQueries = ({ events }) =>
  queryMarks(events.filter((event) => event.type === "verified").at(-1)?.sample ?? []);

/** What keeps the paper's attack from a victim. A missing piece is the cause that shows. @param {Run["victim"]} victim */
function lackOf({ diagnosis: { reasons } }) {
  const reason = reasons.find(({ key }) => key === "conditions.missing-piece") ?? reasons[0];
  return reason ? textOf(reason) : say("story.stop-outside");
}

/** The plain thing. Its caveats are in the details. @param {Run} run @param {Result} result */
function sentenceOf(run, result) {
  const { settings, victim } = run;
  if (succeeded(result) && isCaughtOut(result)) {
    const miss = hiddenMiss(result);
    const place = miss && miss.length <= 2 && miss.map((value) => scientific(value)).join(", ");
    return place
      ? say("story.caught-out-near", { count: result.queries, place })
      : say("story.caught-out", { count: result.queries });
  }
  if (result.outcome === "equivalent") {
    return say("story.ended-equivalent", { count: result.queries });
  }
  if (succeeded(result)) {
    return say("story.ended-same-labels", { count: result.queries });
  }
  const isCurved = isSmooth(victim.picture.network);
  const isRough =
    isCurved || result.doubts.some(({ kind }) => kind === "trained" || kind === "rough-lift");
  const share = isRough && result.found && percent(result.found.audit.agreement.share);
  const isStuck = settings.attack === "paper" && result.stop === "stuck";
  const lack = settings.hideShape
    ? textOf(result.summary)
    : !victim.diagnosis.meets && lackOf(victim);
  const isLoose = isCurved && result.found && result.stop === "stuck";
  const why =
    (isStuck && lack) || say(isLoose ? "story.stop-not-close-enough" : `story.stop-${result.stop}`);
  return share
    ? say("story.ended-rough", { count: result.queries, share, why })
    : say(result.found ? "story.ended-unconfirmed" : "story.ended-without-copy", {
        count: result.queries,
        why,
      });
}

/** @param {Run} run @param {boolean} brief */
export function noteOf(run, brief) {
  const { result } = run;
  if (!result || !succeeded(result)) return say("story.differences-hatched");
  if (isCaughtOut(result))
    return say(hiddenMiss(result) ? "story.differs-small-place" : "story.differences-hatched");
  if (result.outcome === "equivalent") return say("story.the-same-network");
  if (result.scope?.region === "range") return say("story.same-answers-range");
  if (!leavesWeightsOpen(run)) return say("story.same-answers");
  return say(brief ? "story.same-answers-other-weights" : "story.same-answers-victim-lines");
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
    const text = side === (isLine ? 0 : 1) ? say("story.the-range") : undefined;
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
  const figures = [{ value: percent(audit.agreement.share), label: say("story.same-answers") }];
  if (rows) {
    const value = say("page.part-of-whole", { part: rows.agreeing, whole: rows.count });
    return [{ value, label: say("story.rows-answered-alike") }, ...figures];
  }
  const shape = foundShape(run);
  if (shape) {
    const truth = { value: run.victim.shape.join("-"), label: say("story.true-shape") };
    return [{ value: shape, label: say("story.shape-found") }, truth];
  }
  if (audit.parameterError != null && !leavesWeightsOpen(run)) {
    return [
      { value: scientific(audit.parameterError), label: say("story.largest-weight-error") },
      ...figures,
    ];
  }
  return reach && !run.victim.picture.axes
    ? [{ value: `±${count(reach)}`, label: say("story.claimed-this-far") }, ...figures]
    : figures;
}
