/** The lift: the first layer's weights, input by input. */
/** @import { Beat, Scene } from "../scene.js" */

import { mix } from "../../lib/geometry.js";
import { inputName } from "../../text/format.js";
import { count, say, sentences } from "../../text/say.js";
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
  const [inputs, isImage] = [shape[0], imagesOf(chart.victim) !== undefined];
  const points = tally(sites.points.length, "story.tally-boundary-points");
  const cells = {
    ...inputsCard(chart, varied.length < inputs ? varied : []),
    title: say(isImage ? "story.one-search-per-pixel" : "story.one-search-per-input"),
  };
  const diagram = blankDiagram(outline, chart.survey?.found ?? chart.hidden ?? shape.slice(1));
  /** @type {Int8Array | undefined} */
  let joined;
  /** @param {number} done How many inputs are measured. @returns {Scene} */
  const after = (done) => {
    joined ??= join(batches.map((batch) => batch.pixels ?? []));
    const index = done ? batches.findIndex((batch) => batch.from + batch.count >= done) : -1;
    const [before, batch] = [batches[index - 1] ?? sites, batches[index]];
    const foot = say(isImage ? "story.of-pixels-measured" : "story.of-inputs-measured", {
      done,
      inputs,
    });
    return {
      queries: batch
        ? Math.round(mix(before.queries, batch.queries, (done - batch.from) / batch.count))
        : sites.queries,
      figures: [points, { value: count(done), label: say("story.of-inputs", { inputs }) }],
      attacker: [{ ...cells, done, foot }],
      victim: [{ kind: "gallery", gallery, pixels: gallery.pixels }],
      recovered: [
        { kind: "gallery", gallery, pixels: joined, shown: Math.ceil(done / gallery.stride) },
        diagram,
      ],
      note:
        gallery.neurons < shape[1]
          ? say("story.first-victim-order-signs", { neurons: gallery.neurons })
          : say("story.victim-order-signs"),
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
      ? say(isImage ? "story.knows-only-some-pixels" : "story.knows-only-some-inputs", {
          varied: varied.length,
          inputs,
        })
      : say("story.takes-only-directions", { count: dimensions, inputs });
  const opening = sentences(
    known,
    say(isImage ? "story.start-measuring-every-pixel" : "story.start-measuring-every-input", {
      count: sites.points.length,
    }),
  );
  /** @type {Beat[]} */
  const beats = chart.brief
    ? []
    : [{ step, seconds: isFirst ? 5 : 1.5, caption: opening, scene: filling(0, pause) }];
  if (shown) {
    const [across, up] = [shown.axis, shown.pivot].map((input) => inputName(input));
    const caption = say("story.lift-one-slope", { across, up });
    const scene = slopeFrame(shown, () => ({ ...after(pause), victim: undefined }));
    beats.push({ step, seconds: 7, caption, scene, picture: shown.picture });
  }
  if (end <= pause) return beats;
  const caption = sentences(
    say(isImage ? "story.lift-every-pixel" : "story.lift-every-input"),
    gallery.stride > 1 && say("story.one-input-drawn", { stride: gallery.stride }),
  );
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
