/** Fit and thin: a wide copy closes in on points of the boundary, and loses the neurons that it does not need. */
/** @import { AttackEvent, EventOf, Network, Run } from "../../types.js" */
/** @import { Beat, Mark, Scene } from "../scene.js" */
/** @import { Chart } from "./chart.js" */

import { isDrawn, mix } from "../../lib/geometry.js";
import { scientific } from "../../text/format.js";
import { say } from "../../text/say.js";
import { isSmooth } from "../../victim/activations.js";
import { blend, hiddenWidths, neuronCount } from "../../victim/network.js";
import { blankDiagram, montage, networkMarks, tally } from "../parts.js";
import { slowRayBeats, tellable } from "../wide/ray.js";
import { slowRay } from "./trace.js";

/** Of a batch of points, and of all, so many are drawn. More would merge into a line. */
const [BATCH_POINTS, MOST_POINTS] = [60, 120];
/** Each copy has to be cut anew, so a sentence shows this many at most, and a descent this many on its way. */
const [MOST_COPIES, BETWEEN] = [16, 6];
/** After so many rounds of fitting, later ones have to hurry. */
const UNHURRIED = 3;

/** Whether the walk takes this way: round a curve, or a boundary that is blurred. @param {Run} run */
export function isThinned({ settings, victim, events }) {
  if (settings.attack !== "walk") return false;
  const steps = events.filter((event) => event.type === "step");
  return steps.length
    ? steps.some(({ step }) => step === "points" || step === "thin")
    : isSmooth(victim.picture.network);
}

/** @param {EventOf<"refitted">} refitted */
export const fitFigures = ({ network, off }) => [
  tally(neuronCount(network), "story.tally-neurons-in-copy"),
  { value: scientific(off), label: say("story.distance-from-points") },
];

/** The scene as things stand now. @param {Chart} chart @returns {(copy?: Network, shown?: number) => Scene} */
function stillOf({ queries, points, pointCount, refitted, outline, brief }) {
  const text = say("story.points-off-this-plane", { count: pointCount });
  return (copy = refitted?.network, shown = points.length) => {
    const drawn = points.slice(0, shown);
    const marks = copy ? networkMarks(copy) : [blankDiagram(outline)];
    return {
      queries,
      figures: refitted ? fitFigures(refitted) : [tally(pointCount, "story.tally-boundary-points")],
      attacker: points.length || !pointCount ? drawn : [{ kind: "vacancy", text }],
      recovered: [
        ...marks.filter(({ kind }) => !brief || kind !== "neurons"),
        ...(copy ? drawn : []),
      ],
      note: say(
        !copy
          ? "story.nothing-yet"
          : points.length
            ? "story.over-the-points"
            : "story.not-yet-tested",
      ),
    };
  };
}

/** Notes a batch of points, and gives their appearing. @param {EventOf<"points">} batch @param {Chart} chart @returns {(progress: number) => Scene} */
function gather({ points, count, queries }, chart) {
  const [before, { length }] = [chart.queries, chart.points];
  /** @type {Mark[]} */
  const marks = points
    .filter((at) => isDrawn(at) && chart.shows(at))
    .slice(0, BATCH_POINTS)
    .map((at) => ({ kind: "found", at }));
  chart.points = [...chart.points, ...marks].slice(0, MOST_POINTS);
  [chart.pointCount, chart.queries] = [chart.pointCount + count, queries];
  const still = stillOf(chart);
  return (progress) => {
    const share = Math.min(1, progress * 1.25);
    const scene = still(undefined, length + Math.ceil(share * marks.length));
    return { ...scene, queries: Math.round(mix(before, queries, share)) };
  };
}

/** @type {import("./index.js").Teller} */
export function pointBeats(events, chart, step) {
  if (chart.isOpen) return [];
  const [ray] = tellable(events.filter((event) => event.type === "ray"));
  /** @type {Beat[]} */
  const beats = [];
  if (ray?.search && !chart.pointCount) {
    const setting = { step, victim: chart.victim, still: stillOf(chart) };
    // A ray that has a plane of its own is told as in any wide victim.
    if (ray.picture) beats.push(...slowRayBeats(ray, setting));
    else beats.push(...slowRay(ray, ray.search, setting.still).map((beat) => ({ ...beat, step })));
    chart.queries = ray.queries;
  }
  for (const batch of events.filter((event) => event.type === "points")) {
    const caption = say("story.find-many-points", { count: batch.count });
    beats.push({ step, seconds: 5, caption, scene: gather(batch, chart) });
  }
  return beats;
}

/** Notes a copy, and gives the way to it. @param {EventOf<"refitted">} refitted @param {Chart} chart @param {boolean} isSlow @returns {(progress: number) => Scene} */
function refit(refitted, chart, isSlow) {
  const [from, to] = [chart.refitted?.network, refitted.network];
  [chart.refitted, chart.queries] = [refitted, refitted.queries];
  const still = stillOf(chart);
  if (!isSlow || !from || hiddenWidths(from).join() !== hiddenWidths(to).join())
    return () => still();
  const way = Array.from({ length: BETWEEN }, (_, index) => blend(from, to, (index + 1) / BETWEEN));
  return (progress) => still(way[Math.min(BETWEEN - 1, Math.floor(progress * BETWEEN))]);
}

/** What a sentence tells. The first of each kind has its own, and the rest share one. @param {AttackEvent} event @param {string} last @param {Set<string>} told */
function topicOf(event, last, told) {
  const topic = event.type === "refitted" ? event.change : "points";
  if (topic === "descend" && last !== "start" && last) return last;
  return topic === last || !told.has(topic) ? topic : "more";
}

/** @type {import("./index.js").Teller} */
export function thinBeats(events, chart, step) {
  // How a sentence is paced depends on all its copies.
  if (chart.isOpen) return [];
  /** @type {{ topic: string, neurons: number, frames: ((progress: number) => Scene)[] }[]} */
  const parts = [];
  for (const event of events) {
    if (event.type !== "refitted" && event.type !== "points") continue;
    const topic = topicOf(
      event,
      parts.at(-1)?.topic ?? (chart.refitted ? "more" : ""),
      chart.topics,
    );
    chart.topics.add(topic);
    const neurons = event.type === "refitted" ? neuronCount(event.network) : 0;
    if (topic !== parts.at(-1)?.topic) parts.push({ topic, neurons, frames: [] });
    const { frames } = parts[parts.length - 1];
    frames.push(
      event.type === "points"
        ? gather(event, chart)
        : refit(event, chart, topic === "descend" && !frames.length),
    );
  }
  /** @type {Beat[]} */
  const beats = parts.map(({ topic, neurons, frames }) => {
    const stride = Math.ceil(frames.length / MOST_COPIES);
    const shown = frames.filter((_, index) => !index || (frames.length - 1 - index) % stride === 0);
    const caption = say(`story.thin-${/** @type {"more"} */ (topic)}`, { count: neurons });
    const haste = topic === "more" ? Math.min(1, (UNHURRIED / ++chart.refits) ** 2) : 0;
    const seconds = haste ? 0.25 * shown.length * haste : 5;
    return montage({ step, seconds, caption, lead: "recovered", joins: true }, shown);
  });
  const fitted = events.find((event) => event.type === "fitted");
  if (!fitted) return beats;
  chart.queries = fitted.queries;
  const scene = stillOf(chart)(fitted.network);
  chart.resting = scene;
  const caption = say("story.fitted-thinned", { count: neuronCount(fitted.network) });
  return [...beats, { step, seconds: 4, caption, lead: "recovered", scene: () => scene }];
}
