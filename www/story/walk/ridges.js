/** The walk in three or more dimensions: rounds of collecting ridges and reading neurons off them. */
/** @import { AttackEvent, EventOf, Point, Segment } from "../../types.js" */
/** @import { Beat, Mark, Scene } from "../scene.js" */
/** @import { Chart } from "./chart.js" */

import { count, hiddenWidths, plural } from "../../format.js";
import { between, mix } from "../../geometry.js";
import { neuronTone } from "../../views/palette.js";
import { montage, networkMarks, tally } from "../parts.js";

/** @typedef {(progress: number) => Scene} Frame */

/** The seconds of a later round's ridges, and of its neurons, until they have to hurry. */
const BRISK = 0.45;
const UNHURRIED_ROUNDS = 10;

const ROUNDS =
  "Go on in rounds: collect a fifth more corners, measure those that no known neuron explains, and read the neurons again.";

/** What the ridges have shown so far. Edges and ridges only grow; other lists are replaced. */
export class Survey {
  rounds = 0;
  corners = 0;
  pieces = 0;
  /** @type {Segment[]} */
  edges = [];
  /** @type {Point[]} */
  ridges = [];
  /** Neurons per hidden layer. @type {number[]} */
  found = [];
  /** The first layer's lines. @type {Mark[]} */
  lines = [];
}

/** @param {Chart} chart @returns {() => Scene} */
function still({ survey, queries, outline, shape }) {
  const { edges, ridges, found, lines, pieces } = survey;
  const neurons = found.reduce((sum, width) => sum + width, 0);
  const all = shape.slice(1, -1).reduce((sum, width) => sum + width, 0);
  const [walked, met] = [edges.length, ridges.length];
  /** Made when first shown: a running attack is retold often, and most stills never are. @type {Mark[] | undefined} */
  let traced;
  const trace = () => {
    traced ??= [
      { kind: "traced", edges: edges.slice(0, walked), corners: [], tone: "muted" },
      { kind: "traced", edges: [], corners: ridges.slice(0, met), tone: "ink" },
    ];
    return [...traced];
  };
  return () => ({
    queries,
    figures: [
      tally(pieces, "piece", "measured"),
      { value: `${neurons} of ${all}`, label: "neurons found" },
    ],
    attacker: trace(),
    recovered: [...lines, { kind: "diagram", network: outline, known: false, found }],
    note: lines.length ? `${plural(lines.length, "line")} of the first layer` : "nothing yet",
  });
}

/** @param {EventOf<"edge">} edge @param {Chart} chart @returns {Frame} */
function edgeFrame({ from, to, queries }, chart) {
  const before = still(chart);
  chart.survey.edges.push([from, to]);
  chart.queries = queries;
  return (progress) => {
    const scene = before();
    scene.attacker.push({ kind: "segment", from, to: between(from, to, progress), strong: true });
    return { ...scene, queries: Math.round(mix(scene.queries, queries, progress)) };
  };
}

/** @param {AttackEvent[]} events @param {Chart} chart @returns {Frame[]} */
const ridgeFrames = (events, chart) =>
  events
    .filter((event) => event.type === "ridge")
    .map(({ at, pieces, queries }) => {
      chart.survey.ridges.push(at);
      chart.survey.pieces = pieces;
      chart.queries = Math.max(chart.queries, queries);
      const after = still(chart);
      return () => {
        const scene = after();
        scene.attacker.push({ kind: "ring", at });
        return scene;
      };
    });

/** @param {Survey} survey */
const briskly = ({ rounds }) => BRISK * Math.min(1, (UNHURRIED_ROUNDS / rounds) ** 2);

/** @type {import("./index.js").Teller} */
export function ridgeBeats(events, chart, step) {
  const { survey } = chart;
  survey.rounds++;
  if (!chart.isNew("ridges")) {
    const frames = ridgeFrames(events, chart);
    const beat = { step: "neurons", seconds: briskly(survey), caption: ROUNDS, joins: true };
    return frames.length ? [montage({ ...beat, lead: "recovered" }, frames)] : [];
  }
  // The first walks are told before any of their corners is measured.
  const walks = events.flatMap((event) => (event.type === "edge" ? [edgeFrame(event, chart)] : []));
  const parts = [
    {
      frames: walks,
      caption:
        "Walk along the boundary within the slice, from corner to corner. The paths leave the plane that is drawn, so these are their shadows.",
    },
    {
      frames: ridgeFrames(events, chart),
      caption:
        "Each corner ◆ lies on a ridge, where one neuron switches on or off. Measure the flat pieces on both sides of it.",
    },
  ];
  return parts.flatMap(({ frames, caption }) =>
    frames.length ? [montage({ step, seconds: 5.5, caption }, frames)] : [],
  );
}

/** @type {import("./index.js").Teller} */
export function neuronBeats(events, chart, step) {
  const report = events.find((event) => event.type === "neurons");
  if (!report) return [];
  const { survey } = chart;
  const { weight = [], bias = [] } = report.first?.layers[0] ?? {};
  survey.lines = weight.map(([a, b], row) => ({
    kind: "line",
    plane: [a, b, bias[row]],
    tone: neuronTone(row + 1),
    faint: weight.length > 16,
  }));
  Object.assign(survey, { found: report.found, pieces: report.pieces, corners: report.corners });
  chart.queries = report.queries;
  const common = { step, scene: still(chart), lead: /** @type {const} */ ("recovered") };
  const caption =
    "Two ridges of one neuron have a direction in common, and that is its weights. Each line is where a neuron found so far switches.";
  /** @type {Beat[]} */
  const beats = chart.isNew("neurons")
    ? [{ ...common, seconds: 5.5, caption }]
    : [{ ...common, seconds: briskly(survey), caption: ROUNDS, joins: true }];
  return [...beats, ...solvedBeats(events, chart, step)];
}

/** The network of the slice. A fit's hops in many dimensions are not shown. @type {import("./index.js").Teller} */
export function solvedBeats(events, chart, step) {
  const fitted = events.find((event) => event.type === "fitted");
  if (!fitted) return [];
  chart.queries = fitted.queries;
  const isStandIn = fitted.method === "stand-in";
  chart.network = networkMarks(fitted.network, isStandIn);
  const [before, recovered] = [still(chart), chart.network];
  const note = isStandIn ? "a stand-in · lines not drawn" : "within the slice";
  const scene = () => ({ ...before(), recovered, note });
  chart.backdrop = before().attacker;
  return [{ step, seconds: 5, caption: solvedCaption(fitted, chart), scene, lead: "recovered" }];
}

/** @param {EventOf<"fitted">} fitted @param {Chart} chart */
function solvedCaption({ method, network }, { survey, shape }) {
  const [corners, widths] = [count(survey.corners), hiddenWidths(network)];
  if (method === "stand-in") {
    return `The ridges gave no ${shape.join("-")} network, so build a stand-in: ${plural(widths[1], "region")}, walled in by measured pieces. It copies the labels and not the weights.`;
  }
  const how =
    method === "fit"
      ? `The ridges at ${corners} corners did not settle every neuron, so fit the rest to the walked edges.`
      : `After ${corners} corners, the tilts of the pieces give the output’s weights too.`;
  const isWider = widths.some((width, layer) => width > shape[layer + 1]);
  const spare = isWider ? " It has more neurons than the victim." : "";
  return `${how} This network has the victim’s boundary within the slice.${spare}`;
}
