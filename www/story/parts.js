/** What the stories of both attacks are made of. */
/** @import { Key } from "../text/say.js" */
/** @import { Asked, AttackEvent, EventOf, Network, Outline, Victim } from "../types.js" */
/** @import { Beat, Figure, Mark, Scene } from "./scene.js" */

import { isDrawn, mix } from "../lib/geometry.js";
import { total } from "../lib/values.js";
import { count, say, sentences } from "../text/say.js";
import { skeleton, widthsOf } from "../victim/network.js";

/** @type {(all: Asked[], strong?: boolean) => Mark[]} */
export const queryMarks = (all, strong) =>
  all.filter(({ at }) => isDrawn(at)).map((asked) => ({ kind: "query", ...asked, strong }));

/** A count, over the words for so many. @type {(value: number, key: Key) => Figure} */
export const tally = (value, key) => ({ value: count(value), label: say(key, { count: value }) });

/** Of `all` that the shape has, if the attack was told it. @type {(found: number, all?: number) => Figure} */
export const neuronsFound = (found, all) =>
  all === undefined
    ? tally(found, "story.tally-neurons-found")
    : {
        value: say("page.part-of-whole", { part: Math.min(found, all), whole: all }),
        label: say("story.neurons-found"),
      };

/** @param {Network} network @returns {Mark[]} */
export function networkMarks(network, isStandIn = false) {
  /** @type {Mark[]} */
  const [regions, boundary] = [
    { kind: "regions", network, named: true },
    { kind: "boundary", network, tone: "ink" },
  ];
  // A stand-in's neurons mean nothing.
  if (isStandIn) return [regions, boundary];
  return [
    regions,
    { kind: "neurons", network },
    boundary,
    { kind: "diagram", network, known: true },
  ];
}

/** @param {AttackEvent[]} events */
export function splitIntoSteps(events) {
  /** @type {{ step: string, events: AttackEvent[] }[]} */
  const steps = [];
  for (const event of events) {
    if (event.type === "step") steps.push({ step: event.step, events: [] });
    else steps.at(-1)?.events.push(event);
  }
  return steps;
}

/**
 * Shows frames one after another, as one beat.
 * @param {Omit<Beat, "scene">} beat
 * @param {((progress: number) => Scene)[]} frames
 * @returns {Beat}
 */
export function montage(beat, frames) {
  /** @param {number} progress */
  const scene = (progress) => {
    const index = Math.min(Math.floor(progress * frames.length), frames.length - 1);
    return frames[index](progress * frames.length - index);
  };
  return { ...beat, scene };
}

/**
 * The test on fresh questions.
 * @param {EventOf<"verified">} verified
 * @param {{ step: string, subject: "network" | "survivor", still: () => Scene }} setting
 * @returns {Beat}
 */
export function verifyBeat(
  { sample, probes, disagreements, contradicted, queries },
  { step, subject, still },
) {
  const isOnPlane = sample.every(({ at }) => isDrawn(at));
  const answers = sample.map(({ label }) => [label]);
  const title = say("story.test-first-answers-fresh", { count: sample.length });
  const verdict = say(disagreements ? "story.copy-differs" : "story.copy-agrees-all", {
    disagreements,
    probes,
  });
  /** @param {number} progress */
  const scene = (progress) => {
    const share = Math.min(1, progress * 1.3);
    const scene = still();
    const shown = Math.ceil(share * sample.length);
    /** @type {Mark[]} */
    const marks = isOnPlane
      ? queryMarks(sample.slice(0, shown))
      : [{ kind: "answers", title, answers, shown, foot: share === 1 ? verdict : "" }];
    const figures = [tally(Math.round(share * probes), "story.tally-fresh-questions")];
    if (share === 1) figures.push(tally(disagreements, "story.tally-answers-not-the-same"));
    return {
      queries: Math.round(mix(scene.queries, queries, share)),
      figures,
      attacker: [...scene.attacker, ...marks],
      recovered: scene.recovered,
      note: say("story.under-test"),
    };
  };
  const caption = say(
    subject === "survivor" ? "story.test-the-survivor" : "story.test-the-network",
    { count: probes },
  );
  const earlier = contradicted ? say("story.contradicts-earlier-answer") : "";
  const miss = disagreements ? say("story.test-fails") : earlier;
  return { step, seconds: 3.5, caption: sentences(caption, miss), scene };
}

/** @param {Victim} victim @param {boolean} [isConcealed] Whether the attack was not told its shape. @returns {Outline} */
export function outlineOf({ picture: { network } }, isConcealed) {
  const widths = widthsOf(network);
  return isConcealed
    ? { ...skeleton([widths[0], widths[widths.length - 1]]), isConcealed }
    : network;
}

/** A network's nodes, with no weights. A hidden shape has only those that were `found`. @type {(outline: Outline, found?: number[]) => Mark} */
export function blankDiagram(outline, found) {
  if (!outline.isConcealed) return { kind: "diagram", network: outline, known: false, found };
  const [[inputs, outputs], hidden] = [widthsOf(outline), found?.filter(Boolean) ?? []];
  // One node stands for all that is unknown.
  const network = skeleton([inputs, ...(hidden.length ? hidden : [1]), outputs]);
  return { kind: "diagram", network, known: false, grown: total(hidden) };
}

/** The neurons of each layer, part of the way from one report to the next. So they come one by one. @type {(before: number[], now: number[], share: number) => number[]} */
export const grownTo = (before, now, share) =>
  now.map((found, layer) => Math.ceil(mix(before[layer] ?? 0, found, share)));

/** Whether the panels show all three inputs of a victim. @param {Victim} victim */
export const isInSpace = ({ picture }) => picture.network.layers[0].weight[0].length === 3;

/** Steps of the rail. @param {(EventOf<"step">["step"] | "classes")[]} ids */
export const stepsNamed = (...ids) => ids.map((id) => ({ id, name: say(`story.step-${id}`) }));
