/** Ridges fall into bins, layer after layer, until they give a network of the slice. */
/** @import { AttackEvent, EventOf } from "../../types.js" */
/** @import { Straightened } from "../../wasm/hardlabel.js" */
/** @import { Beat, Mark, Scene } from "../scene.js" */
/** @import { Chart } from "./chart.js" */
/** @import { Survey } from "./survey.js" */

import { ease } from "../../lib/geometry.js";
import { plural } from "../../text/format.js";
import { count } from "../../text/say.js";
import { hiddenWidths } from "../../victim/network.js";
import { measuredPairBeats } from "./pairs.js";

/** The seconds of a later round, until there have been so many that they have to hurry. */
const BRISK = 0.8;
const UNHURRIED_ROUNDS = 8;

const SORTING =
  "All ridges of one neuron lie in one flat plane, where it switches. So sort the ridges by plane: each bin gives one neuron’s weights, and its line.";

/** The rail's step for a hidden layer, from 0. @param {number} layer */
export const layerStep = (layer) => (layer ? `layer-${layer + 1}` : "neurons");

/** The rail's step in which the ridges give a whole network. @param {number[]} shape */
export function solvedStep(shape) {
  if (shape[shape.length - 1] > 2) return "classes";
  return shape.length > 2 ? layerStep(shape.length - 3) : "ridges";
}

/** @param {number} layer */
const roundsCaption = (layer) =>
  layer
    ? `Walk on. Ridges that the earlier layers do not explain are sorted in the same way, in the outputs of layer ${layer}.`
    : "Walk on, in planes that are not drawn. Each corner that no known neuron explains is measured and sorted too.";

/** @type {import("./index.js").Teller} */
export function neuronBeats(events, chart) {
  const [report, { survey, outline }] = [events.find((event) => event.type === "neurons"), chart];
  if (!report || !survey) return [];
  const { straightened = [], layer = 0 } = report.reading ?? {};
  survey.read(report);
  [chart.queries, chart.picture] = [report.queries, survey.walk?.picture];
  if (!survey.bins.length) return [];
  const brisk = BRISK * Math.min(1, (UNHURRIED_ROUNDS / survey.rounds) ** 2);
  const [from, to] = [survey.layer, Math.max(layer, survey.layer)];
  survey.layer = to;
  // A round that reaches a new layer is told once for each, so that later ones wait their turn.
  return Array.from({ length: to - from + 1 }, (_, turn) => from + turn).flatMap((depth) => {
    const [step, before] = [layerStep(depth), survey.bins];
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
      caption: isFirst ? SORTING : roundsCaption(depth),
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
    title: "In the inputs, its line is bent",
    foot: "it bends at each earlier neuron’s line",
  };
  const turned = {
    title: `In layer ${layer}’s outputs, it is straight`,
    foot: `the axes are two weighted sums of those outputs`,
  };
  /** @type {Mark[]} */
  const onVictim = [
    { kind: "spotlight", network: picture.network, number, text: `neuron ${number}` },
  ];
  /** @type {Mark[]} */
  const attacker = [{ ...card, ...flat, share: 0 }];
  const diagram = still.recovered.filter(({ kind }) => kind === "diagram");
  /** @param {number} progress @returns {Scene} */
  const scene = (progress) => {
    const share = ease((progress - 0.2) / 0.55);
    const words = share < 1 ? { title: `Turning the axes into layer ${layer}’s outputs…` } : turned;
    const recovered = [{ ...card, ...words, share }, ...diagram];
    return { ...still, onVictim, attacker, recovered, note: `layer ${layer + 1}` };
  };
  const caption = `Neuron ${number} is in layer ${layer + 1}, so its line is bent. But the attacker can now compute layer ${layer}’s outputs, and with those as the axes the line is straight.`;
  return { step, seconds: 9, caption, scene, picture, lead: "recovered" };
}

/** The network of the slice. A fit's hops in many dimensions are not shown. @param {AttackEvent[]} events @param {Chart} chart @returns {Beat[]} */
export function solvedBeats(events, chart) {
  const [fitted, { survey, shape }] = [events.find((event) => event.type === "fitted"), chart];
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
  const note = method === "stand-in" ? "a stand-in · lines not drawn" : "on the same plane";
  const step = solvedStep(shape);
  const scene = () => ({ ...before, recovered, note });
  const caption = solvedCaption(fitted, survey, chart);
  return [...pairs, { step, seconds: chart.brief ? 1.5 : 5, caption, scene, lead: "recovered" }];
}

/** @param {EventOf<"fitted">} fitted @param {Survey} survey @param {Chart} chart */
function solvedCaption({ method, network }, { reports, pieces }, { shape }) {
  if (method === "stand-in") {
    return `The ridges gave no ${shape.join("-")} network, so build a stand-in: ${plural(hiddenWidths(network)[1], "region")}, walled in by measured pieces. It copies the labels and not the weights.`;
  }
  const how =
    method === "ridges"
      ? `The tilts of the ${plural(pieces, "measured piece")} give the output’s weights.`
      : `The ridges at ${count(reports.at(-1)?.corners ?? 0)} corners did not settle every neuron, so fit the rest to the walked edges.`;
  return `${how} That makes a network: here it is, cut on the same plane as the victim.`;
}
