/** The fit: neuron lines hop onto corners until the network has the traced boundary. */
/** @import { EventOf, Network } from "../../types.js" */
/** @import { Beat, Mark, Scene } from "../scene.js" */
/** @import { Chart } from "./chart.js" */

import { ease } from "../../lib/geometry.js";
import { scientific } from "../../text/format.js";
import { say } from "../../text/say.js";
import { blend, hiddenWidths, neuronCount, widthsOf } from "../../victim/network.js";
import { montage, networkMarks, tally } from "../parts.js";

/** The quick part shows this many hops at most. */
const MOST_HOPS = 12;

/** A network over the traced boundary that it should have. @param {Chart} chart @returns {(network: Network, standIn?: boolean) => Mark[]} */
function overTrace({ edges, corners, brief }) {
  const target = [...edges];
  return (network, standIn) => [
    { kind: "traced", edges: target, corners: [], tone: "accent-soft", wide: true },
    ...networkMarks(network, standIn).filter(({ kind }) => !brief || kind !== "neurons"),
    { kind: "traced", edges: [], corners, tone: "accent" },
  ];
}

/** The copy that the traced boundary gives at once. @type {import("./index.js").Teller} */
export function copyBeats(events, chart, step) {
  const copied = events.find((event) => event.type === "copied");
  // A brief story has no time for it before a shape that grows.
  if (!copied || !chart.edges.length || (chart.brief && chart.isConcealed)) return [];
  const [still, { network }] = [chart.still(), copied];
  /** @param {number} progress @returns {Scene} */
  const scene = (progress) => ({
    ...still(),
    recovered: [
      { kind: "regions", network, opacity: ease(progress * 2), named: progress > 0.5 },
      { kind: "boundary", network, tone: "ink" },
    ],
    note: say("story.traced"),
  });
  const caption = say(
    chart.isConcealed ? "story.outline-then-smallest" : "story.outline-already-gives-copy",
  );
  return [{ step, seconds: 4, lead: "recovered", caption, scene }];
}

/** @type {import("./index.js").Teller} */
export function fitBeats(events, chart, step) {
  const hops = events.filter((event) => event.type === "hop").filter((hop) => hop.kept);
  const fitted = events.find((event) => event.type === "fitted");
  const tell = chart.isConcealed ? growthBeats : chart.brief ? undefined : hopBeats;
  const beats = hops.length && tell ? tell(hops, chart, step) : [];
  if (fitted) beats.push(fittedBeat(fitted, chart, step));
  return beats.map((beat) => ({ ...beat, lead: "recovered" }));
}

/** A hidden shape: each hop is the best network of one guess. @param {EventOf<"hop">[]} hops @param {Chart} chart @param {string} step @returns {Beat[]} */
function growthBeats(hops, chart, step) {
  const [still, marks] = [chart.still(), overTrace(chart)];
  return hops.map(({ network, cost }, index) => {
    const figures = [
      {
        value: widthsOf(network).with(0, chart.shape[0]).join("-"),
        label: say("story.shape-tried"),
      },
      { value: scientific(cost), label: say("story.misfit") },
    ];
    const recovered = marks(network);
    const scene = { ...still(), figures, recovered, note: say("story.over-traced-boundary") };
    const isLess = index > 0 && neuronCount(network) < neuronCount(hops[index - 1].network);
    const caption = say(isLess ? "story.try-smaller-shapes" : "story.try-larger-shapes");
    return { step, seconds: 1.3, caption, joins: true, scene: () => scene };
  });
}

/** @param {EventOf<"hop">[]} hops @param {Chart} chart @param {string} step @returns {Beat[]} */
function hopBeats(hops, chart, step) {
  const [still, marks] = [chart.still(), overTrace(chart)];
  /** @type {(hop: EventOf<"hop">, network: Network) => Scene} */
  const show = (hop, network) => {
    const figures = [tally(hop.hop, "story.tally-attempts")];
    if (network === hop.network)
      figures.push({ value: scientific(hop.cost), label: say("story.misfit") });
    return {
      ...still(),
      figures,
      recovered: marks(network),
      note: say("story.over-traced-boundary"),
    };
  };
  /** The move, the descent and a rest. @param {EventOf<"hop">} hop @returns {(progress: number) => Scene} */
  const frame = (hop) => {
    const before = hops[hops.indexOf(hop) - 1]?.network ?? hop.start ?? hop.network;
    const { start, network } = hop;
    if (!start) return () => show(hop, network);
    // A flip or a fresh start has no states in between.
    const moved = (/** @type {number} */ share) =>
      hop.kind === "relocate" ? blend(before, start, ease(share)) : start;
    return (progress) =>
      show(
        hop,
        progress < 0.35
          ? moved(progress / 0.3)
          : blend(start, network, ease((progress - 0.35) * 2)),
      );
  };
  /** @type {Beat[]} */
  const beats = [];
  let told = 0;
  const [first] = hops;
  const { start } = first;
  if (start && chart.isNew("fit")) {
    const lay = say(
      hiddenWidths(start).length ? "story.start-through-corners" : "story.start-from-any-weights",
    );
    beats.push(
      { step, seconds: 4.5, caption: lay, scene: () => show(first, start) },
      {
        step,
        seconds: 4.5,
        caption: say("story.adjust-the-weights"),
        scene: (progress) => show(first, blend(start, first.network, ease(progress * 1.25))),
      },
    );
    for (told = 1; told < hops.length; told++) {
      const hop = hops[told];
      const { kind, start } = hop;
      if ((kind !== "relocate" && kind !== "flip") || !start || !chart.isNew(kind)) break;
      const caption = say(`story.hop-${kind}`);
      beats.push({ step, seconds: 4.5, caption, scene: frame(hop) });
    }
  }
  const rest = hops.slice(told);
  const stride = Math.ceil(rest.length / MOST_HOPS);
  const frames = rest.filter((_, index) => (rest.length - 1 - index) % stride === 0).map(frame);
  const caption = say("story.keep-hopping");
  const seconds = Math.min(told ? 8 : 4, 2 + frames.length);
  if (frames.length) beats.push(montage({ step, seconds, caption }, frames));
  return beats;
}

/** @param {EventOf<"fitted">} fitted @param {Chart} chart @param {string} step @returns {Beat} */
function fittedBeat({ network, method, queries }, chart, step) {
  const neurons = neuronCount(network);
  const standIn = method === "stand-in";
  const caption =
    standIn && chart.isConcealed
      ? say("story.stand-in-for-any-shape")
      : say(`story.fitted-${method}`, { shape: chart.shape.join("-"), neurons });
  if (chart.isConcealed) chart.hidden = standIn ? [] : hiddenWidths(network);
  chart.network = overTrace(chart)(network, standIn);
  chart.queries = queries;
  const still = chart.still();
  const note = say(standIn ? "story.stand-in-without-lines" : "story.over-traced-boundary");
  const scene = () => ({ ...still(), note });
  return { step, seconds: standIn ? 6 : 4, caption, scene };
}
