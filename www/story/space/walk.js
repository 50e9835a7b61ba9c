/** The walk in space: it crosses ridges, and two ridges span a neuron's plane. */
/** @import { Beat, Mark, Scene, Story } from "../scene.js" */
/** @import { AttackEvent, EventOf, Point } from "../../types.js" */
/** @import { Switch } from "../../wasm/hardlabel.js" */

import { along, between, ease, mix } from "../../lib/geometry.js";
import { plural } from "../../text/format.js";
import { montage, queryMarks, splitIntoSteps, tally, verifyBeat } from "../parts.js";
import { layerStep, solvedStep } from "../walk/neurons.js";
import { trainingBeats } from "../walk/train.js";
import { Findings, nameOf, rayBeats, tile, toneOf } from "./findings.js";

/** In cubes: half a drawn ridge, and how far apart a step's two answers are drawn. */
const [RIDGE, FLANK] = [0.17, 0.05];
/** More edges and ridges would hide each other. */
const MOST_MARKS = 400;
const ROUNDS = "Go on in rounds: cross more ridges, and read the neurons again.";

/** @typedef {(progress: number) => Scene} Frame */
/** @typedef {{ findings: Findings, ridges: EventOf<"ridge">[], rounds: number }} Survey */

/** @type {Story["beats"]} */
export function walkBeats(run, brief) {
  const findings = new Findings(run, brief);
  /** @type {Survey} */
  const survey = { findings, ridges: [], rounds: 0 };
  let [last, layer] = ["", 0];
  return splitIntoSteps(run.events).flatMap(({ step: own, events }) => {
    // As in the flat story, so that the rail does not go back.
    layer = Math.max(layer, events.find(({ reading }) => reading)?.reading?.layer ?? 0);
    const isLater =
      own === "neurons" ||
      (own === "fit" && survey.rounds > 0) ||
      (own === "ridges" && survey.rounds++ > 0);
    const step = isLater ? layerStep(layer) : own === "trace" && last === "islands" ? last : own;
    last = step;
    const beats = [
      ...trainBeats(events, findings, step),
      ...(own === "slice" ? rayBeats(events, findings, step) : []),
      ...walkingBeats(events, findings, step),
      ...ridgeBeats(events, survey, step),
      ...events.flatMap((event) => beatsOf(event, survey, step)),
    ];
    findings.queries = events.at(-1)?.queries ?? findings.queries;
    return beats;
  });
}

/** @param {AttackEvent[]} events @param {Findings} findings @param {string} step @returns {Beat[]} */
function trainBeats(events, findings, step) {
  const beats = trainingBeats(events, findings.queries, step);
  const last = beats.at(-1)?.scene(1);
  if (last) Object.assign(findings, { attacker: [], recovered: last.recovered, figures: [] });
  return beats;
}

/** @param {AttackEvent} event @param {Survey} survey @param {string} step @returns {Beat[]} */
function beatsOf(event, survey, step) {
  const { findings } = survey;
  if (event.type === "neurons") return neuronBeats(event, survey, step);
  if (event.type === "verified") {
    return [verifyBeat(event, { step, subject: "the network", still: findings.still() })];
  }
  const caption = apply(event, findings);
  if (!caption) return [];
  findings.queries = event.queries;
  const [still, lead] = [findings.still(), "network" in event ? "recovered" : "attacker"];
  if (event.type === "fitted" && survey.rounds) step = solvedStep(findings.shape);
  return [/** @type {Beat} */ ({ step, seconds: 4, caption, lead, scene: () => still() })];
}

/** Adds an event that is a still picture to the findings, and gives its sentence. @param {AttackEvent} event @param {Findings} findings */
function apply(event, findings) {
  switch (event.type) {
    case "slice": {
      const { length } = event.basis[0];
      return length < 3
        ? `The victim was seen to respond to ${plural(length, "direction")} only, so the walk keeps to ${length > 1 ? "their plane" : "that line"}.`
        : undefined;
    }
    case "seeds":
      findings.add(...queryMarks(event.sample));
      return `Ask about ${plural(event.count, "point")} there, near and far.`;
    case "sites":
      findings.add(...event.points.map((at) => /** @type {Mark} */ ({ kind: "ring", at })));
      return "Step off the slice at the ringed points, and halve back to the boundary: that gives the other weights.";
    case "fitted": {
      const isStandIn = event.method === "stand-in";
      findings.show(event, event.network, isStandIn);
      findings.note = isStandIn ? "a stand-in" : "not yet tested";
      return isStandIn
        ? "No network of the victim’s shape was found, so build a wider stand-in that copies the labels."
        : "This network has all the boundary that the walker saw.";
    }
    default:
      return undefined;
  }
}

/** @type {(edge: EventOf<"edge">, next?: EventOf<"edge">) => boolean} */
const leadsOn = ({ to }, next) =>
  next !== undefined && Math.hypot(...along(next.from, to, -1)) < 0.01;

/** @param {AttackEvent[]} events @param {Findings} findings @param {string} step @returns {Beat[]} */
function walkingBeats(events, findings, step) {
  const edges = events.filter((event) => event.type === "edge");
  if (!edges.length) return [];
  const isSlow = findings.isNew("walk");
  // The first walk is slow, up to its second bend.
  const slow = isSlow
    ? edges.slice(0, Math.min(3, edges.findIndex((edge, at) => !leadsOn(edge, edges[at + 1])) + 1))
    : [];
  const frames = edges.map((edge) => edgeFrame(edge, findings, slow.includes(edge)));
  const bends = slow.map(({ from }) => from);
  const first =
    "The walker follows the boundary, with a different answer on either side of it, and turns where it bends.";
  const rest = frames.slice(slow.length);
  const isLater = step === "neurons" || step.startsWith("layer");
  const caption = isLater ? ROUNDS : "Walk on, from bend to bend.";
  return [
    ...(isSlow
      ? [
          montage(
            { step, seconds: 7, caption: first, focus: findings.focus(bends) },
            frames.slice(0, slow.length),
          ),
        ]
      : []),
    ...(rest.length
      ? [montage({ step, seconds: isLater ? 0.5 : 3.5, caption, joins: true }, rest)]
      : []),
  ];
}

/** @param {EventOf<"edge">} edge @param {Findings} findings @param {boolean} isSlow @returns {Frame} */
function edgeFrame({ from, to, probes, queries }, findings, isSlow) {
  const still = findings.still();
  const length = Math.hypot(...along(to, from, -1));
  const pairs = (isSlow ? probes : []).flatMap((left, index) => {
    const right = probes[index + 1];
    if (index % 2 || !right || left.label === right.label) return [];
    const [middle, gap] = [between(left.at, right.at, 0.5), along(left.at, right.at, -1)];
    const spread = (FLANK * findings.half) / Math.hypot(...gap);
    const asked = [left, right].map(({ label }, side) => ({
      label,
      at: along(middle, gap, side ? -spread : spread),
    }));
    return [
      { share: Math.hypot(...along(middle, from, -1)) / length, marks: queryMarks(asked, true) },
    ];
  });
  if (findings.attacker.length < MOST_MARKS)
    findings.add({ kind: "segment", from, to, strong: isSlow });
  const path = isSlow
    ? findings.attacker.filter((mark) => mark.kind === "segment").slice(0, -1)
    : [];
  findings.queries = queries;
  // Far out of the cube, the walker is not seen.
  const seen = Math.min(1, (3 * findings.half) / length);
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

/** A ridge, and a patch of the piece on either side. @param {EventOf<"ridge">} ridge @param {Findings} findings @param {{ tone?: string, text?: string, size?: number }} [style] @returns {Mark[]} */
function ridgeMarks({ at, wings }, { half }, { tone = "ink", text, size = 1 } = {}) {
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

/** @param {AttackEvent[]} events @param {Survey} survey @param {string} step @returns {Beat[]} */
function ridgeBeats(events, survey, step) {
  const { findings } = survey;
  const ridges = events.filter((event) => event.type === "ridge");
  const near = ridges.find(({ at, wings }) => wings.length && findings.reach([at]) < 0.8);
  /** @type {Beat[]} */
  const beats = [];
  if (near && step === "ridges" && findings.isNew("ridge")) {
    const still = findings.still();
    const caption =
      "Each bend lies on a ridge, where two flat pieces meet. Measure both, and you have the whole line of the ridge.";
    /** @param {number} progress */
    const scene = (progress) => {
      const marks = ridgeMarks(near, findings, {
        text: "a ridge",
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
    survey.ridges.push(ridge);
    if (findings.reach([ridge.at]) < 1) findings.add(...ridgeMarks(ridge, findings));
    findings.queries = Math.max(findings.queries, ridge.queries);
    findings.figures = [tally(ridge.pieces, "piece", "measured"), ...findings.figures.slice(1)];
    const still = findings.still();
    return () => still({ attacker: [{ kind: "ring", at: ridge.at }] });
  });
  const pace =
    step === "ridges"
      ? { seconds: 3.5, caption: "Do the same at the other bends." }
      : { seconds: briskly(survey), caption: ROUNDS, joins: true };
  if (!beats.length && step === "ridges")
    pace.caption = "At each bend, measure the flat pieces on both sides.";
  return frames.length ? [...beats, montage({ step, ...pace }, frames)] : beats;
}

/** @param {Survey} survey */
const briskly = ({ rounds }) => 0.6 * Math.min(1, (8 / rounds) ** 2);

/** @param {Switch} neuron @param {Findings} findings @returns {import("../scene.js").MarkOf<"patch">} */
const planeMark = (neuron, { half }) => ({
  kind: "patch",
  corners: tile(neuron.plane, [0, 0, 0], half),
  tone: toneOf(neuron),
  text: nameOf(neuron),
  opacity: 0.55,
});

/** @param {EventOf<"neurons">} report @param {Survey} survey @param {string} step @returns {Beat[]} */
function neuronBeats(report, survey, step) {
  const [{ findings, ridges }, neurons] = [survey, report.solid?.switches ?? []];
  const [found, all] = [report.found, findings.hidden].map((widths) =>
    widths.reduce((sum, width) => sum + width, 0),
  );
  findings.queries = report.queries;
  findings.figures = [
    tally(report.pieces, "piece", "measured"),
    { value: `${Math.min(found, all)} of ${all}`, label: "neurons found" },
  ];
  findings.recovered = [];
  const [bare, beats] = [findings.still(), /** @type {Beat[]} */ ([])];
  /** @param {Switch} neuron */
  const nearRidges = (neuron) =>
    neuron.ridges.map((index) => ridges[index]).filter(({ at }) => findings.reach([at]) < 1);
  const spanned = neurons.find((neuron) => nearRidges(neuron).length > 1);
  if (spanned && findings.isNew("span")) {
    const two = nearRidges(spanned).slice(0, 2);
    const marks = two.flatMap((ridge, index) =>
      ridgeMarks(ridge, findings, { tone: toneOf(spanned), text: `ridge ${index + 1}`, size: 1.4 }),
    );
    const lines = marks.filter((mark) => mark.kind === "patch" && mark.text);
    const plane = {
      ...planeMark(spanned, findings),
      text: `${nameOf(spanned)} switches on this plane`,
    };
    /** @param {number} progress @returns {Scene} */
    const scene = (progress) => {
      const grown = { ...plane, opacity: ease(progress * 2.5) };
      const shown = bare({
        attacker: [{ kind: "fade" }, ...marks],
        recovered: [grown, ...lines],
        onVictim: lines,
      });
      return { ...shown, note: "one neuron" };
    };
    const caption =
      "These two ridges lie in one plane, and that is no accident: it is where one neuron switches. Its tilt is that neuron’s weights.";
    beats.push({ step, seconds: 8, caption, scene, lead: "recovered" });
  }
  findings.recovered = neurons.map((neuron) => planeMark(neuron, findings));
  findings.note = neurons.length
    ? `${plural(neurons.length, "plane")} of the first layer`
    : "nothing yet";
  const still = findings.still();
  const read = neurons.length
    ? "Each plane is where a neuron found so far switches."
    : "These ridges show no neuron yet.";
  const pace =
    survey.rounds > 1
      ? { seconds: briskly(survey), caption: ROUNDS, joins: true }
      : { seconds: 4, caption: read };
  return [...beats, { step, ...pace, lead: "recovered", scene: () => still() }];
}
