/** Ridges fall into bins, layer after layer, until they give a network of the slice. */
/** @import { AttackEvent, EventOf } from "../../types.js" */
/** @import { Straightened } from "../../wasm/hardlabel.js" */
/** @import { Beat, Mark, Scene } from "../scene.js" */
/** @import { Chart } from "./chart.js" */
/** @import { Survey } from "./survey.js" */

import { ease } from "../../lib/geometry.js";
import { neuronName } from "../../text/format.js";
import { say, sentences } from "../../text/say.js";
import { hiddenWidths } from "../../victim/network.js";
import { measuredPairBeats } from "./pairs.js";

/** The seconds of a later round, until there have been so many that they have to hurry. */
const BRISK = 0.8;
const UNHURRIED_ROUNDS = 8;

/** The rail's step for a hidden layer, from 0. Those of a hidden shape share one. @param {number} layer @param {boolean} [isConcealed] */
export const layerStep = (layer, isConcealed) =>
  layer && !isConcealed ? `layer-${layer + 1}` : "neurons";

/** The rail's step in which the ridges give a whole network. @param {Chart} chart */
export function solvedStep({ shape, isConcealed }) {
  if (shape[shape.length - 1] > 2) return "classes";
  if (isConcealed) return layerStep(0);
  return shape.length > 2 ? layerStep(shape.length - 3) : "ridges";
}

/** @param {number} layer */
const roundsCaption = (layer) =>
  say(layer ? "story.walk-on-in-later-layer" : "story.walk-on-in-other-planes", { layer });

/** @type {import("./index.js").Teller} */
export function neuronBeats(events, chart) {
  const [report, { survey, outline }] = [events.find((event) => event.type === "neurons"), chart];
  if (!report || !survey) return [];
  const { straightened = [], layer = 0 } = report.reading ?? {};
  survey.read(report);
  [chart.queries, chart.picture] = [report.queries, survey.walk?.picture];
  if (!survey.bins.length && !chart.isConcealed) return [];
  const brisk = BRISK * Math.min(1, (UNHURRIED_ROUNDS / survey.rounds) ** 2);
  const [from, to] = [survey.layer, Math.max(layer, survey.layer)];
  survey.layer = to;
  // A round that reaches a new layer is told once for each, so that later ones wait their turn.
  return Array.from({ length: to - from + 1 }, (_, turn) => from + turn).flatMap((depth) => {
    const [step, before] = [layerStep(depth, chart.isConcealed), survey.bins];
    const folds = straightened.filter((fold) => Math.max(fold.layer, from) === depth);
    const unsorted = survey.still(report.queries, outline);
    survey.sort(report, depth < to ? depth : Infinity);
    const still = survey.still(report.queries, outline);
    const isFirst = survey.found[0] > 0 && chart.isNew("neurons");
    /** @type {Beat} */
    const beat = {
      step,
      lead: "recovered",
      picture: chart.picture,
      seconds: isFirst ? 7 : folds.length ? 3 : brisk,
      caption: isFirst ? say("story.sort-ridges-into-bins") : roundsCaption(depth),
      joins: !isFirst,
      scene: (progress) => still(Math.min(1, progress * 1.3), before),
    };
    return [...folds.map((fold) => foldBeat(fold, report, unsorted(), step)), beat];
  });
}

/** @param {Straightened} straightened @param {EventOf<"neurons">} report @param {Scene} still @param {string} step @returns {Beat} */
function foldBeat({ layer, number, picture, fold }, { reading, first }, still, step) {
  const numbers = (first ? hiddenWidths(first) : [])
    .slice(0, layer)
    .flatMap((length, depth) =>
      Array.from({ length }, (_, row) => reading?.numbers[depth][row] ?? 0),
    );
  const card = { kind: /** @type {const} */ ("fold"), fold, number, numbers };
  const flat = {
    title: say("story.inputs-line-bent"),
    foot: say("story.bends-earlier-neuron-line"),
  };
  const turned = {
    title: say("story.layer-outputs-straight", { layer }),
    foot: say("story.axes-two-weighted-sums"),
  };
  /** @type {Mark[]} */
  const onVictim = [
    { kind: "spotlight", network: picture.network, number, text: neuronName(number) },
  ];
  /** @type {Mark[]} */
  const attacker = [{ ...card, ...flat, share: 0 }];
  const diagram = still.recovered.filter(({ kind }) => kind === "diagram");
  /** @param {number} progress @returns {Scene} */
  const scene = (progress) => {
    const share = ease((progress - 0.2) / 0.55);
    const words =
      share < 1 ? { title: say("story.turning-axes-layer-outputs", { layer }) } : turned;
    const recovered = [{ ...card, ...words, share }, ...diagram];
    return {
      ...still,
      onVictim,
      attacker,
      recovered,
      note: say("page.layer", { layer: layer + 1 }),
    };
  };
  const caption = say("story.line-straightens", { number, layer: layer + 1, before: layer });
  return { step, seconds: 9, caption, scene, picture, lead: "recovered" };
}

/** The network of the slice. A fit's hops in many dimensions are not shown. @param {AttackEvent[]} events @param {Chart} chart @returns {Beat[]} */
export function solvedBeats(events, chart) {
  const [fitted, { survey }] = [events.find((event) => event.type === "fitted"), chart];
  if (!fitted || !survey) return [];
  const pairs = measuredPairBeats(survey, chart);
  const { network, method, queries } = fitted;
  chart.queries = queries;
  const before = survey.still(queries, chart.outline)();
  /** @type {Mark[]} */
  const recovered = [
    { kind: "regions", network, named: true },
    ...(method === "stand-in" || chart.brief ? [] : survey.lines),
    { kind: "boundary", network, tone: "ink" },
    ...before.recovered.filter(({ kind }) => kind === "diagram"),
  ];
  const note = say(method === "stand-in" ? "story.stand-in-without-lines" : "story.same-plane");
  const step = solvedStep(chart);
  const scene = () => ({ ...before, recovered, note });
  const caption = solvedCaption(fitted, survey, chart);
  return [...pairs, { step, seconds: chart.brief ? 1.5 : 5, caption, scene, lead: "recovered" }];
}

/** @param {EventOf<"fitted">} fitted @param {Survey} survey @param {Chart} chart */
function solvedCaption({ method, network }, { reports, pieces }, { shape, isConcealed }) {
  if (method === "stand-in") {
    if (isConcealed) return say("story.stand-in-for-any-shape");
    return say("story.ridges-gave-no-network", {
      count: hiddenWidths(network)[1],
      shape: shape.join("-"),
    });
  }
  const how =
    method === "ridges"
      ? say("story.tilts-measured-pieces-give", { count: pieces })
      : say("story.ridges-did-not-settle", { corners: reports.at(-1)?.corners ?? 0 });
  return sentences(how, say("story.that-makes-a-network"));
}
