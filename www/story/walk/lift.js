/** The lift: the first layer's weights, input by input. */
/** @import { Beat, Mark, Scene } from "../scene.js" */

import { count, plural } from "../../format.js";
import { mix } from "../../geometry.js";
import { tally } from "../parts.js";

/** For all inputs. A lift that is still running plays at the same pace. */
const SECONDS = 10;
/** Up to this many boundary points are ringed, and kept in view. */
const FEW_SITES = 8;

const FORMS = {
  square: "Each picture is one neuron’s weights, a pixel per input",
  colour: "Each picture is one neuron’s weights, read as red, green and blue planes",
  strip: "Each strip is one neuron’s weights",
};

/** @type {import("./index.js").Teller} */
export function liftBeats(events, chart, step) {
  const sites = events.find((event) => event.type === "sites");
  const { gallery } = chart;
  if (!sites || !gallery) return [];
  const isFirst = chart.isNew("lift");
  chart.queries = sites.queries;
  const still = chart.still();
  /** @type {Mark[]} */
  const attacker = [
    ...still().attacker,
    { kind: "fade" },
    { kind: "traced", edges: [], corners: sites.points, tone: "accent" },
    ...(sites.points.length <= FEW_SITES ? sites.points : []).map(
      (at) => /** @type {Mark} */ ({ kind: "ring", at }),
    ),
  ];
  const focus = sites.points.length <= FEW_SITES ? sites.points : undefined;
  const points = tally(sites.points.length, "boundary point");
  /** @type {Beat[]} */
  const beats = [
    {
      step,
      seconds: isFirst ? 5 : 1.5,
      focus,
      caption: `The weights of the other inputs are still unknown. To lift the network to them, pick ${plural(sites.points.length, "point")} of the boundary, on pieces with different neurons on.`,
      scene: () => ({ ...still(), figures: [points], attacker, note: "within the slice" }),
    },
  ];

  const batches = events.filter((event) => event.type === "lifted");
  const last = batches.at(-1);
  if (!last) return beats;
  /** @type {Int8Array | undefined} */
  let joined;
  /** @param {number} progress @returns {Scene} */
  const scene = (progress) => {
    joined ??= join(batches.map((batch) => batch.pixels ?? []));
    const done = Math.ceil(Math.min(1, progress * 1.1) * (last.from + last.count));
    const index = batches.findIndex((batch) => batch.from + batch.count >= done);
    const { from, count: size, queries } = batches[index];
    const before = (batches[index - 1] ?? sites).queries;
    const shown = Math.ceil(done / gallery.stride);
    const some = gallery.neurons < chart.shape[1] ? `the first ${gallery.neurons} · ` : "";
    return {
      queries: Math.round(mix(before, queries, (done - from) / size)),
      figures: [points, { value: count(done), label: `of ${count(last.width)} inputs` }],
      attacker,
      victim: [{ kind: "gallery", gallery, pixels: gallery.pixels }],
      recovered: [{ kind: "gallery", gallery, pixels: joined, shown }],
      note: `${some}in the victim’s order and signs`,
    };
  };
  const sampled = gallery.stride > 1 ? `, for one input in ${count(gallery.stride)}` : "";
  const caption = `Step along one more input at each point, and halve back to the boundary: one search per weight. ${FORMS[gallery.form]}${sampled}.`;
  const seconds = ((isFirst ? SECONDS : 3) * (last.from + last.count)) / last.width;
  return [...beats, { step, seconds, caption, scene, focus, lead: "recovered" }];
}

/** @param {number[][]} parts */
function join(parts) {
  const whole = new Int8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let filled = 0;
  for (const part of parts) {
    whole.set(part, filled);
    filled += part.length;
  }
  return whole;
}
