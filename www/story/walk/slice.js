/** Meeting the boundary of a wide victim, and choosing the few inputs on which it is solved. */
/** @import { EventOf } from "../../types.js" */
/** @import { Beat, Mark } from "../scene.js" */
/** @import { Chart } from "./chart.js" */

import { inputName } from "../../text/format.js";
import { say } from "../../text/say.js";
import { tally } from "../parts.js";
import { imagesOf, quickRayBeat, slowRayBeats, tellable } from "../wide/ray.js";

/** A card holds this many directions, and this many inputs of each. */
const [MOST_DIRECTIONS, MOST_INPUTS] = [6, 12];

/** The inputs as cells, of which the slice's vary. @param {Chart} chart @param {number[]} varied */
export const inputsCard = ({ shape, victim }, varied) => ({
  kind: /** @type {const} */ ("inputs"),
  total: shape[0],
  gallery: imagesOf(victim),
  varied,
});

/** @type {import("./index.js").Teller} */
export function sliceBeats(events, chart, step) {
  const slice = events.find((event) => event.type === "slice");
  chart.leaveSlice();
  if (!slice && chart.isOpen) return [];
  const isFirst = chart.isNew("slice");
  const setting = { step, victim: chart.victim, still: chart.still() };
  const rays = tellable(events.filter((event) => event.type === "ray"));
  const beats = [
    ...(slice && !chart.brief ? fewInputs(slice, chart, step, isFirst) : []),
    ...rays
      .slice(0, isFirst ? 3 : 1)
      .flatMap((ray, index) =>
        isFirst && !index
          ? slowRayBeats(ray, setting)
          : [quickRayBeat(ray, setting, say("story.repeat-along-other-rays"))],
      ),
  ].map((beat) => ({ picture: undefined, ...beat }));
  if (!slice) return beats;
  chart.enterSlice(slice);
  const isReduced = chart.dimensions < slice.axes.length;
  if (!isReduced || chart.brief) return beats;
  if (movesBlocks(slice)) return [...beats, blocks(slice, chart, step)];
  return rays.length ? [...beats, directions(slice, chart, step)] : beats;
}

/** Whether each direction of a slice moves its own inputs by ±1, as in a box. @param {EventOf<"slice">} slice */
const movesBlocks = ({ basis }) => basis.flat().every((entry) => [0, 1].includes(Math.abs(entry)));

/** @param {EventOf<"slice">} slice @param {Chart} chart @param {string} step @returns {Beat} */
function blocks({ axes, basis }, chart, step) {
  const isImage = imagesOf(chart.victim) !== undefined;
  const first = axes.filter((_, row) => basis[row][0]);
  const title = say(isImage ? "story.first-block-pixels" : "story.first-block-inputs", {
    first: first.length,
    axes: axes.length,
  });
  /** @type {Mark[]} */
  const attacker = [{ ...inputsCard(chart, first), title, foot: say("story.they-move-together") }];
  const [still, figures] = [chart.still(), [tally(chart.dimensions, "story.tally-directions")]];
  const caption = say(isImage ? "story.move-pixels-in-blocks" : "story.move-inputs-in-blocks", {
    dimensions: chart.dimensions,
  });
  return { step, seconds: 5, caption, scene: () => ({ ...still(), figures, attacker }) };
}

/** @param {EventOf<"slice">} slice @param {Chart} chart @param {string} step @param {boolean} isFirst @returns {Beat[]} */
function fewInputs({ axes }, chart, step, isFirst) {
  const [inputs, some] = [chart.shape[0], axes.length];
  if (axes.length === inputs) return [];
  const isImage = imagesOf(chart.victim) !== undefined;
  const title = say(isImage ? "story.pixels-vary" : "story.inputs-vary", { some, inputs });
  /** @type {Mark[]} */
  const attacker = [{ ...inputsCard(chart, axes), title, foot: say("story.rest-held-still") }];
  const [still, figures] = [chart.still(), [tally(axes.length, "story.tally-inputs-varied")]];
  const noun = isImage ? "pixels" : "inputs";
  const caption = say(`story.vary-${isFirst ? "some" : "more"}-${noun}`, { inputs, some });
  return [{ step, seconds: 4, caption, scene: () => ({ ...still(), figures, attacker }) }];
}

/** @param {EventOf<"slice">} slice @param {Chart} chart @param {string} step @returns {Beat} */
function directions({ axes, basis }, chart, step) {
  const { dimensions } = chart;
  const shown = basis.slice(0, MOST_INPUTS);
  const rows = shown[0].slice(0, MOST_DIRECTIONS).map((_, way) => ({
    name: say("story.direction", { number: way + 1 }),
    values: shown.map((row) => row[way]),
  }));
  const isPart = rows.length < dimensions || shown.length < axes.length;
  /** @type {Mark} */
  const card = {
    kind: "vectors",
    title: say("story.victim-responds-directions", { count: dimensions }),
    foot: say(isPart ? "story.mix-inputs-first-few" : "story.mix-inputs"),
    names: axes.slice(0, MOST_INPUTS).map((input) => inputName(input)),
    rows,
  };
  const [still, figures] = [chart.still(), [tally(dimensions, "story.tally-directions")]];
  const caption = say("story.few-directions-suffice", {
    count: dimensions,
    dimensions,
    axes: axes.length,
  });
  return { step, seconds: 5, caption, scene: () => ({ ...still(), figures, attacker: [card] }) };
}
