/** The fit: neuron lines hop onto corners until the network has the traced boundary. */
/** @import { EventOf, Network } from "../../types.js" */
/** @import { Beat, Mark, Scene } from "../scene.js" */
/** @import { Chart } from "./chart.js" */

import { ease } from "../../lib/geometry.js";
import { scientific } from "../../text/format.js";
import { count } from "../../text/say.js";
import { blend, hiddenWidths, neuronCount } from "../../victim/network.js";
import { montage, networkMarks, tally } from "../parts.js";

/** The quick part shows this many hops at most. */
const MOST_HOPS = 12;

/** @type {Record<string, string | undefined>} */
const MOVES = {
  relocate:
    "That is not it yet, so hop: move a little-used neuron onto a corner that fits badly, and adjust again.",
  flip: "Another kind of hop swaps the side on which a neuron is on, and adjusts again.",
};

/** A network over the traced boundary that it should have. @param {Chart} chart @returns {(network: Network, standIn?: boolean) => Mark[]} */
function overTrace({ edges, corners }) {
  const target = [...edges];
  return (network, standIn) => [
    { kind: "traced", edges: target, corners: [], tone: "accent-soft", wide: true },
    ...networkMarks(network, standIn),
    { kind: "traced", edges: [], corners, tone: "accent" },
  ];
}

/** The copy that the traced boundary gives at once. @type {import("./index.js").Teller} */
export function copyBeats(events, chart, step) {
  const copied = events.find((event) => event.type === "copied");
  if (!copied || !chart.edges.length) return [];
  const [still, { network }] = [chart.still(), copied];
  /** @param {number} progress @returns {Scene} */
  const scene = (progress) => ({
    ...still(),
    recovered: [
      { kind: "regions", network, opacity: ease(progress * 2), named: progress > 0.5 },
      { kind: "boundary", network, tone: "ink" },
    ],
    note: "traced",
  });
  const caption =
    "The outline already gives a copy. Next, look for a network of the victim’s own shape that has it.";
  return [{ step, seconds: 4, lead: "recovered", caption, scene }];
}

/** @type {import("./index.js").Teller} */
export function fitBeats(events, chart, step) {
  const hops = events.filter((event) => event.type === "hop").filter((hop) => hop.kept);
  const fitted = events.find((event) => event.type === "fitted");
  const beats = hops.length && !chart.brief ? hopBeats(hops, chart, step) : [];
  if (fitted) beats.push(fittedBeat(fitted, chart, step));
  return beats.map((beat) => ({ ...beat, lead: "recovered" }));
}

/** @param {EventOf<"hop">[]} hops @param {Chart} chart @param {string} step @returns {Beat[]} */
function hopBeats(hops, chart, step) {
  const [still, marks] = [chart.still(), overTrace(chart)];
  /** @type {(hop: EventOf<"hop">, network: Network) => Scene} */
  const show = (hop, network) => {
    const figures = [tally(hop.hop, "attempt")];
    if (network === hop.network) figures.push({ value: scientific(hop.cost), label: "misfit" });
    return { ...still(), figures, recovered: marks(network), note: "over the traced boundary" };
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
    const lay = hiddenWidths(start).length
      ? "A boundary bends only where a neuron switches on or off, so start with neuron lines through the corners."
      : "With no hidden neurons the boundary is straight, so start from any weights.";
    beats.push(
      { step, seconds: 4.5, caption: lay, scene: () => show(first, start) },
      {
        step,
        seconds: 4.5,
        caption:
          "Adjust the weights to pull the thin boundary onto the traced one. This costs no questions.",
        scene: (progress) => show(first, blend(start, first.network, ease(progress * 1.25))),
      },
    );
    for (told = 1; told < hops.length; told++) {
      const hop = hops[told];
      const caption = MOVES[hop.kind];
      if (!caption || !hop.start || !chart.isNew(hop.kind)) break;
      beats.push({ step, seconds: 4.5, caption, scene: frame(hop) });
    }
  }
  const rest = hops.slice(told);
  const stride = Math.ceil(rest.length / MOST_HOPS);
  const frames = rest.filter((_, index) => (rest.length - 1 - index) % stride === 0).map(frame);
  const caption =
    "Keep hopping: lines jump from corner to corner, and a hop mostly stays only if the fit gets better.";
  const seconds = Math.min(told ? 8 : 4, 2 + frames.length);
  if (frames.length) beats.push(montage({ step, seconds, caption }, frames));
  return beats;
}

/** @param {EventOf<"fitted">} fitted @param {Chart} chart @param {string} step @returns {Beat} */
function fittedBeat({ network, method, queries }, chart, step) {
  const neurons = neuronCount(network);
  const captions = {
    constant: "Every question got the same answer, so a network that always gives it will do.",
    paper:
      "The edges are the very pieces that the paper’s equations need, so those give the weights with no search.",
    ridges: "The neurons were read off the corners.",
    trained: "The copy was trained on the answers.",
    fit: "The two boundaries coincide: this network has the edges and corners that the walker found.",
    "stand-in": `No ${chart.shape.join("-")} network that fits was found, so build a stand-in from the traced regions: ${count(neurons)} neurons, which copy the labels and not the weights.`,
  };
  const standIn = method === "stand-in";
  chart.network = overTrace(chart)(network, standIn || chart.brief);
  chart.queries = queries;
  const still = chart.still();
  const note = standIn ? "a stand-in · lines not drawn" : "over the traced boundary";
  const scene = () => ({ ...still(), note });
  return { step, seconds: standIn ? 6 : 4, caption: captions[method], scene };
}
