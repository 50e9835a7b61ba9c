/** What 3-D adds to the walk's story: it crosses ridges, and two ridges span a neuron's plane. */
/** @import { SpaceChart } from "./chart.js" */
/** @import { Teller } from "../walk/index.js" */
/** @import { Beat, Mark, Scene } from "../scene.js" */
/** @import { AttackEvent, EventOf, Point } from "../../types.js" */
/** @import { Switch } from "../../wasm/hardlabel.js" */

import { along, between, ease, mix } from "../../lib/geometry.js";
import { total } from "../../lib/values.js";
import { neuronTone } from "../../render/palette.js";
import { say } from "../../text/say.js";
import { neuronCount } from "../../victim/network.js";
import {
  blankDiagram,
  grownTo,
  montage,
  networkMarks,
  neuronsFound,
  queryMarks,
  tally,
} from "../parts.js";
import { layerStep, solvedStep } from "../walk/neurons.js";
import { NEAR } from "./cube.js";

/** In cubes: half a drawn ridge, and how far apart a step's two answers are drawn. */
const [RIDGE, FLANK] = [0.17, 0.05];
/** More edges and ridges would hide each other. */
const MOST_MARKS = 400;

/** @typedef {(progress: number) => Scene} Frame */

/** @param {SpaceChart} chart */
export function walkInSpace(chart) {
  /** @type {Teller} */
  const tell = (events, _, own) => {
    chart.layer = Math.max(chart.layer, events.find(({ reading }) => reading)?.reading?.layer ?? 0);
    // Later rounds count to the layer that is being read, so that the rail does not go back.
    const isLater =
      own === "neurons" ||
      (own === "fit" && chart.rounds > 0) ||
      (own === "ridges" && chart.rounds++ > 0);
    const step = isLater ? layerStep(chart.layer, chart.isConcealed) : own;
    return [
      ...walkingBeats(events, chart, step),
      ...ridgeBeats(events, chart, step),
      ...events.flatMap((event) => {
        if (event.type === "neurons") return neuronBeats(event, chart, step);
        if (event.type === "sites") return [sitesBeat(event, chart, step)];
        return event.type === "fitted" ? [fittedBeat(event, chart, step)] : [];
      }),
    ];
  };
  return { chart, tellers: { trace: tell, fit: tell, ridges: tell, neurons: tell, lift: tell } };
}

/** @param {EventOf<"sites">} sites @param {SpaceChart} chart @param {string} step @returns {Beat} */
function sitesBeat({ points, queries }, chart, step) {
  chart.add(...points.map((at) => /** @type {Mark} */ ({ kind: "ring", at })));
  chart.queries = queries;
  const still = chart.still();
  const caption = say("story.step-off-the-slice");
  return { step, seconds: 4, caption, scene: () => still() };
}

/** @param {EventOf<"fitted">} fitted @param {SpaceChart} chart @param {string} own @returns {Beat} */
function fittedBeat({ network, method, queries, solid }, chart, own) {
  const isStandIn = method === "stand-in";
  const numbers = isStandIn
    ? Array(neuronCount(network)).fill(0)
    : solid?.switches.map(({ number }) => number);
  chart.network = [
    { kind: "regions", network, numbers },
    ...networkMarks(network, isStandIn).slice(1),
  ];
  [chart.queries, chart.note] = [
    queries,
    say(isStandIn ? "story.a-stand-in" : "story.not-yet-tested"),
  ];
  const [still, step] = [chart.still(), chart.rounds ? solvedStep(chart) : own];
  const lack = chart.isConcealed ? "story.stand-in-for-any-shape" : "story.stand-in-in-space";
  const caption = say(isStandIn ? lack : "story.network-has-the-boundary");
  return { step, seconds: 4, caption, lead: "recovered", scene: () => still() };
}

/** @type {(edge: EventOf<"edge">, next?: EventOf<"edge">) => boolean} */
const leadsOn = ({ to }, next) =>
  next !== undefined && Math.hypot(...along(next.from, to, -1)) < 0.01;

/** @param {AttackEvent[]} events @param {SpaceChart} chart @param {string} step @returns {Beat[]} */
function walkingBeats(events, chart, step) {
  const edges = events.filter((event) => event.type === "edge");
  if (!edges.length) return [];
  const isSlow = chart.isNew("walk");
  // The first walk is slow, up to its second bend.
  const slow = isSlow
    ? edges.slice(0, Math.min(3, edges.findIndex((edge, at) => !leadsOn(edge, edges[at + 1])) + 1))
    : [];
  const frames = edges.map((edge) => edgeFrame(edge, chart, slow.includes(edge)));
  const bends = slow.map(({ from }) => from);
  const first = say("story.walker-follows-boundary");
  const rest = frames.slice(slow.length);
  const isLater = step === "neurons" || step.startsWith("layer");
  const caption = say(isLater ? "story.go-on-in-rounds" : "story.walk-from-bend-to-bend");
  return [
    ...(isSlow
      ? [montage({ step, seconds: 7, caption: first, focus: bends }, frames.slice(0, slow.length))]
      : []),
    ...(rest.length
      ? [montage({ step, seconds: isLater ? 0.5 : 3.5, caption, joins: true }, rest)]
      : []),
  ];
}

/** @param {EventOf<"edge">} edge @param {SpaceChart} chart @param {boolean} isSlow @returns {Frame} */
function edgeFrame({ from, to, probes, queries }, chart, isSlow) {
  const still = chart.still();
  const length = Math.hypot(...along(to, from, -1));
  const pairs = (isSlow ? probes : []).flatMap((left, index) => {
    const right = probes[index + 1];
    if (index % 2 || !right || left.label === right.label) return [];
    const [middle, gap] = [between(left.at, right.at, 0.5), along(left.at, right.at, -1)];
    const spread = (FLANK * chart.cube.half) / Math.hypot(...gap);
    const asked = [left, right].map(({ label }, side) => ({
      label,
      at: along(middle, gap, side ? -spread : spread),
    }));
    return [
      { share: Math.hypot(...along(middle, from, -1)) / length, marks: queryMarks(asked, true) },
    ];
  });
  if (chart.marks.length < MOST_MARKS) chart.add({ kind: "segment", from, to, strong: isSlow });
  const path = isSlow ? chart.marks.filter((mark) => mark.kind === "segment").slice(0, -1) : [];
  chart.queries = queries;
  // Far out of the cube, the walker is not seen.
  const seen = Math.min(1, (3 * chart.cube.half) / length);
  return (progress) => {
    const share = progress < 1 ? progress * seen : 1;
    const flanks = pairs.flatMap((pair) =>
      pair.share <= share && pair.share * length > 0.1 ? pair.marks : [],
    );
    /** @type {Mark[]} */
    const marks = [
      { kind: "segment", from, to: between(from, to, share), strong: true },
      ...flanks,
    ];
    // The path lies in the facets, so it is drawn over them.
    const onVictim = [...path, { from, to: between(from, to, Math.min(share, seen)) }].map(
      (edge) =>
        /** @type {Mark} */ ({ kind: "patch", corners: [edge.from, edge.to], tone: "accent" }),
    );
    const scene = still({ attacker: marks, onVictim: isSlow ? onVictim : [] });
    return { ...scene, queries: Math.round(mix(scene.queries, queries, progress)) };
  };
}

/** A ridge, and a patch of the piece on either side. @param {EventOf<"ridge">} ridge @param {SpaceChart} chart @param {{ tone?: string, text?: string, size?: number }} [style] @returns {Mark[]} */
function ridgeMarks({ at, wings }, { cube: { half } }, { tone = "ink", text, size = 1 } = {}) {
  if (!wings.length) return [{ kind: "found", at }];
  const reach = size * RIDGE * half;
  const [ends, arms] = [
    [-1, 1].map((side) => along(at, wings[0], (side * reach) / Math.hypot(...wings[0]))),
    wings.slice(1),
  ];
  /** @type {(arm: Point) => Mark} */
  const wing = (arm) => {
    const far = ends.map((end) => along(end, arm, Math.min(1, (1.2 * reach) / Math.hypot(...arm))));
    return {
      kind: "patch",
      corners: [...ends, far[1], far[0]],
      tone: "accent",
      opacity: size > 1 ? 0.9 : 0.4,
    };
  };
  return [
    ...arms.map(wing),
    { kind: "patch", corners: ends, tone, text, opacity: size > 1 ? 1 : 0.7 },
  ];
}

/** @param {AttackEvent[]} events @param {SpaceChart} chart @param {string} step @returns {Beat[]} */
function ridgeBeats(events, chart, step) {
  const ridges = events.filter((event) => event.type === "ridge");
  const near = ridges.find(({ at, wings }) => wings.length && chart.cube.reach(at) < NEAR);
  /** @type {Beat[]} */
  const beats = [];
  if (near && step === "ridges" && chart.isNew("ridge")) {
    const still = chart.still();
    const caption = say("story.bend-lies-on-ridge");
    /** @param {number} progress */
    const scene = (progress) => {
      const marks = ridgeMarks(near, chart, {
        text: say("story.a-ridge"),
        size: 1.01 + 0.6 * ease(progress * 2),
      });
      return still({
        attacker: [{ kind: "fade" }, ...marks, { kind: "found", at: near.at }],
        onVictim: marks,
      });
    };
    beats.push({ step, seconds: 6, caption, scene });
  }
  const frames = ridges.map((ridge) => {
    chart.ridges.push(ridge);
    if (chart.cube.reach(ridge.at) < 1) chart.add(...ridgeMarks(ridge, chart));
    chart.queries = Math.max(chart.queries, ridge.queries);
    chart.figures = [tally(ridge.pieces, "story.tally-pieces-measured"), ...chart.figures.slice(1)];
    const still = chart.still();
    return () => still({ attacker: [{ kind: "ring", at: ridge.at }] });
  });
  const pace =
    step === "ridges"
      ? { seconds: 3.5, caption: say("story.do-same-other-bends") }
      : { seconds: briskly(chart), caption: say("story.go-on-in-rounds"), joins: true };
  if (!beats.length && step === "ridges") pace.caption = say("story.bend-measure-flat-pieces");
  return frames.length ? [...beats, montage({ step, ...pace }, frames)] : beats;
}

/** @param {SpaceChart} chart */
const briskly = ({ rounds }) => 0.6 * Math.min(1, (8 / rounds) ** 2);

/** @param {EventOf<"neurons">} report @param {SpaceChart} chart @param {string} step @returns {Beat[]} */
function neuronBeats(report, chart, step) {
  const [{ cube, ridges }, neurons] = [chart, report.solid?.switches ?? []];
  const before = chart.found ?? [];
  chart.queries = report.queries;
  chart.figures = [
    tally(report.pieces, "story.tally-pieces-measured"),
    neuronsFound(
      total(report.found),
      chart.isConcealed ? undefined : total(chart.shape.slice(1, -1)),
    ),
  ];
  chart.network = [];
  const [bare, beats] = [chart.still(), /** @type {Beat[]} */ ([])];
  /** @param {Switch} neuron */
  const nearRidges = (neuron) =>
    neuron.ridges.map((index) => ridges[index]).filter(({ at }) => chart.cube.reach(at) < 1);
  const spanned = neurons.find((neuron) => nearRidges(neuron).length > 1);
  if (spanned && chart.isNew("span")) {
    const two = nearRidges(spanned).slice(0, 2);
    const marks = two.flatMap((ridge, index) =>
      ridgeMarks(ridge, chart, {
        tone: neuronTone(spanned.number),
        text: say("story.ridge", { number: index + 1 }),
        size: 1.4,
      }),
    );
    const lines = marks.filter((mark) => mark.kind === "patch" && mark.text);
    const plane = {
      ...cube.neuronPlane(spanned),
      text: spanned.number
        ? say("story.neuron-switches-plane", { number: spanned.number })
        : say("story.unknown-neuron-switches-plane"),
    };
    /** @param {number} progress @returns {Scene} */
    const scene = (progress) => {
      const grown = { ...plane, opacity: ease(progress * 2.5) };
      const shown = bare({
        attacker: [{ kind: "fade" }, ...marks],
        recovered: [grown, ...lines],
        onVictim: lines,
      });
      return { ...shown, note: say("story.one-neuron") };
    };
    const caption = say("story.two-ridges-span-plane");
    beats.push({ step, seconds: 8, caption, scene, lead: "recovered" });
  }
  chart.network = neurons.map((neuron) => cube.neuronPlane(neuron));
  chart.note = neurons.length
    ? say("story.n-planes-first-layer", { count: neurons.length })
    : say("story.nothing-yet");
  if (chart.isConcealed) chart.found = report.found;
  const still = chart.still();
  /** @param {number} progress @returns {Scene} */
  const scene = (progress) => {
    if (!chart.isConcealed) return still();
    const diagram = blankDiagram(chart.outline, grownTo(before, report.found, progress));
    const { recovered, ...rest } = still();
    return {
      ...rest,
      recovered: recovered.map((mark) => (mark.kind === "diagram" ? diagram : mark)),
    };
  };
  const read = say(
    neurons.length ? "story.plane-where-neuron-found" : "story.ridges-show-no-neuron",
  );
  const pace =
    chart.rounds > 1
      ? { seconds: briskly(chart), caption: say("story.go-on-in-rounds"), joins: true }
      : { seconds: 4, caption: read };
  return [...beats, { step, ...pace, lead: "recovered", scene }];
}
