/** With more than two classes, each stretch of boundary tells of one pair, and a matrix fills in. */
/** @import { AttackEvent } from "../../types.js" */
/** @import { Beat, Mark, Scene } from "../scene.js" */
/** @import { Chart } from "./chart.js" */
/** @import { Survey } from "./survey.js" */

import { count, say } from "../../text/say.js";

/** @typedef {[low: number, high: number, count: number][]} Pairs */

/** @param {Pairs} pairs @param {number} classes @param {string} title */
function matrixOf(pairs, classes, title) {
  const all = (classes * (classes - 1)) / 2;
  const foot = say("story.of-pairs-met", { count: all, pairs: pairs.length });
  /** @type {Mark} */
  const card = { kind: "pairs", title, foot, classes, pairs };
  const figures = [
    {
      value: say("page.part-of-whole", { part: pairs.length, whole: all }),
      label: say("story.pairs-met"),
    },
  ];
  return { recovered: [card], figures, note: say("story.pairs-of-classes") };
}

/** In the plane, edge by edge. @param {AttackEvent[]} events @param {Chart} chart @returns {Omit<Beat, "step">[]} */
export function tracedPairBeats(events, chart) {
  const [edges, classes] = [
    events.filter((event) => event.type === "edge"),
    chart.shape.at(-1) ?? 0,
  ];
  if (classes < 3 || !edges.length) return [];
  const still = chart.still();
  /** @param {number} progress @returns {Scene} */
  const scene = (progress) => {
    const shown = edges.slice(0, Math.ceil(progress * 1.2 * edges.length));
    /** @type {Pairs} */
    const pairs = [];
    for (const { left, right } of shown) {
      const [low, high] = [Math.min(left, right), Math.max(left, right)];
      const pair = pairs.find(([a, b]) => a === low && b === high);
      if (pair) pair[2]++;
      else pairs.push([low, high, 1]);
    }
    const scene = {
      ...still(),
      ...matrixOf(pairs, classes, say("story.edges-between-two-classes")),
    };
    const { from, to } = shown.at(-1) ?? edges[0];
    if (progress < 1)
      scene.attacker.push({ kind: "traced", edges: [[from, to]], corners: [], tone: "accent" });
    return scene;
  };
  const caption = say("story.edge-parts-two-classes");
  return [{ seconds: 6, caption, scene, lead: "recovered" }];
}

/** In more dimensions, a look back at the rounds. @param {Survey} survey @param {Chart} chart @returns {Beat[]} */
export function measuredPairBeats(survey, chart) {
  const [reports, classes] = [survey.reports.map(({ pairs }) => pairs), chart.shape.at(-1) ?? 0];
  if (classes < 3 || !reports.length) return [];
  const still = survey.still(chart.queries, chart.outline);
  /** @param {number} progress @returns {Scene} */
  const scene = (progress) => {
    const rounds = Math.min(1, progress * 1.25) * reports.length;
    const round = Math.max(0, Math.ceil(rounds) - 1);
    // A report lists its pairs in the order in which they were first met.
    const [before = [], now] = [reports[round - 1], reports[round]];
    const known = before.length + Math.round((rounds - round) * (now.length - before.length));
    return {
      ...still(),
      ...matrixOf(now.slice(0, known), classes, say("story.pieces-measured-between-two")),
    };
  };
  const caption = say("story.measured-piece-parts-two");
  return [{ step: "classes", seconds: 7, caption, scene, lead: "recovered" }];
}
