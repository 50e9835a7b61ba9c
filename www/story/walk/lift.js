/** The lift: the first layer's weights, input by input. */
/** @import { Beat, Scene } from "../scene.js" */

import { mix } from "../../lib/geometry.js";
import { inputName, plural } from "../../text/format.js";
import { count } from "../../text/say.js";
import { blankDiagram, tally } from "../parts.js";
import { imagesOf } from "../wide/ray.js";
import { slopeFrame } from "../wide/slope.js";
import { inputsCard } from "./slice.js";

/** For all inputs. A lift that is still running plays at the same pace. */
const SECONDS = 9;

/** @type {import("./index.js").Teller} */
export function liftBeats(events, chart, step) {
  const sites = events.find((event) => event.type === "sites");
  const slope = events.filter((event) => event.type === "slope").find(({ picture }) => picture);
  const [{ varied, dimensions, outline, shape }, { gallery }] = [chart, chart.victim];
  if (!sites || !gallery || (!slope && chart.isOpen)) return [];
  const isFirst = chart.isNew("lift");
  const batches = events.filter((event) => event.type === "lifted");
  const [inputs, noun] = [shape[0], imagesOf(chart.victim) ? "pixel" : "input"];
  const points = tally(sites.points.length, "boundary point");
  const cells = {
    ...inputsCard(chart, varied.length < inputs ? varied : []),
    title: `One search per ${noun} and boundary point`,
  };
  const some = gallery.neurons < shape[1] ? `the first ${gallery.neurons} · ` : "";
  const diagram = blankDiagram(outline, chart.survey?.found ?? shape.slice(1));
  /** @type {Int8Array | undefined} */
  let joined;
  /** @param {number} done How many inputs are measured. @returns {Scene} */
  const after = (done) => {
    joined ??= join(batches.map((batch) => batch.pixels ?? []));
    const index = done ? batches.findIndex((batch) => batch.from + batch.count >= done) : -1;
    const [before, batch] = [batches[index - 1] ?? sites, batches[index]];
    const foot = `${count(done)} of ${plural(inputs, noun)} measured`;
    return {
      queries: batch
        ? Math.round(mix(before.queries, batch.queries, (done - batch.from) / batch.count))
        : sites.queries,
      figures: [points, { value: count(done), label: `of ${count(inputs)} inputs` }],
      attacker: [{ ...cells, done, foot }],
      victim: [{ kind: "gallery", gallery, pixels: gallery.pixels }],
      recovered: [
        { kind: "gallery", gallery, pixels: joined, shown: Math.ceil(done / gallery.stride) },
        diagram,
      ],
      note: `${some}in the victim’s order and signs`,
    };
  };
  /** @param {number} queries */
  const doneBy = (queries) =>
    batches.reduce((sum, batch) => sum + (batch.queries <= queries ? batch.count : 0), 0);
  /** @type {(from: number, to: number) => (progress: number) => Scene} */
  const filling = (from, to) => (progress) =>
    after(Math.ceil(mix(from, to, Math.min(1, progress * 1.1))));
  const shown = isFirst ? slope : undefined;
  const [pause, end] = [shown ? doneBy(shown.queries) : 0, doneBy(Infinity)];

  const known =
    varied.length < inputs
      ? `So far the network knows only ${count(varied.length)} of the ${count(inputs)} ${noun}s.`
      : `This network takes the ${plural(dimensions, "direction")}, and not yet the ${count(inputs)} inputs themselves.`;
  const opening = `${known} Start measuring every ${noun}, at ${plural(sites.points.length, "point")} of the boundary.`;
  /** @type {Beat[]} */
  const beats = chart.brief
    ? []
    : [{ step, seconds: isFirst ? 5 : 1.5, caption: opening, scene: filling(0, pause) }];
  if (shown) {
    const [across, up] = [shown.axis, shown.pivot].map((input) => inputName(input));
    const caption = `At one of them, step along ${across}, and search back to the boundary along ${up}. The two steps tell how much ${across} counts there.`;
    const scene = slopeFrame(shown, () => ({ ...after(pause), victim: undefined }));
    beats.push({ step, seconds: 7, caption, scene, picture: shown.picture });
  }
  if (end <= pause) return beats;
  const sampled = gallery.stride > 1 ? ` One input in ${count(gallery.stride)} is drawn.` : "";
  const caption = `Measure the boundary’s slope along every ${noun}, at each of those points. Together the slopes give the first layer’s weights.${sampled}`;
  const fill = filling(pause, end);
  /** @param {number} progress */
  const scene = (progress) => {
    const scene = fill(progress);
    return { ...scene, queries: Math.max(scene.queries, shown?.queries ?? 0) };
  };
  const seconds = ((isFirst ? SECONDS : 3) * (end - pause)) / inputs;
  return [...beats, { step, seconds, caption, scene, lead: "recovered" }];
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
