/** Meeting the boundary of a wide victim, and choosing the few inputs on which it is solved. */
/** @import { EventOf } from "../../types.js" */
/** @import { Beat, Mark } from "../scene.js" */
/** @import { Chart } from "./chart.js" */

import { inputName, plural } from "../../text/format.js";
import { count } from "../../text/say.js";
import { tally } from "../parts.js";
import { imagesOf, quickRayBeat, slowRayBeats, tellable } from "../wide/ray.js";

/** A card holds this many directions, and this many inputs of each. */
const [MOST_DIRECTIONS, MOST_INPUTS] = [6, 12];

const MORE_RAYS = "Repeat along other rays, and measure which way the boundary faces there.";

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
        isFirst && !index ? slowRayBeats(ray, setting) : [quickRayBeat(ray, setting, MORE_RAYS)],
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
  const noun = imagesOf(chart.victim) ? "pixels" : "inputs";
  const first = axes.filter((_, row) => basis[row][0]);
  const title = `The first block: ${count(first.length)} of the ${count(axes.length)} ${noun}`;
  /** @type {Mark[]} */
  const attacker = [{ ...inputsCard(chart, first), title, foot: "they move together" }];
  const [still, figures] = [chart.still(), [tally(chart.dimensions, "direction")]];
  const caption = `Inside the box, a few ${noun} cannot move far enough to matter. So move them in ${count(chart.dimensions)} blocks, and work in those directions for now.`;
  return { step, seconds: 5, caption, scene: () => ({ ...still(), figures, attacker }) };
}

/** @param {EventOf<"slice">} slice @param {Chart} chart @param {string} step @param {boolean} isFirst @returns {Beat[]} */
function fewInputs({ axes }, chart, step, isFirst) {
  const [inputs, some] = [chart.shape[0], count(axes.length)];
  if (axes.length === inputs) return [];
  const noun = imagesOf(chart.victim) ? "pixels" : "inputs";
  const title = `${some} of the ${count(inputs)} ${noun} vary`;
  /** @type {Mark[]} */
  const attacker = [{ ...inputsCard(chart, axes), title, foot: "the rest are held still" }];
  const [still, figures] = [chart.still(), [tally(axes.length, "input", "varied")]];
  const caption = isFirst
    ? `Working in all ${count(inputs)} ${noun} at once would be slow. So vary only ${some} of them, and hold the rest still for now.`
    : `Those ${noun} did not show enough, so vary ${some}.`;
  return [{ step, seconds: 4, caption, scene: () => ({ ...still(), figures, attacker }) }];
}

/** @param {EventOf<"slice">} slice @param {Chart} chart @param {string} step @returns {Beat} */
function directions({ axes, basis }, chart, step) {
  const { dimensions } = chart;
  const shown = basis.slice(0, MOST_INPUTS);
  const rows = shown[0].slice(0, MOST_DIRECTIONS).map((_, way) => ({
    name: `direction ${way + 1}`,
    values: shown.map((row) => row[way]),
  }));
  const isPart = rows.length < dimensions || shown.length < axes.length;
  /** @type {Mark} */
  const card = {
    kind: "vectors",
    title: `The victim responds to ${plural(dimensions, "direction")}`,
    foot: `each is a mix of inputs${isPart ? " · the first few are shown" : ""}`,
    names: axes.slice(0, MOST_INPUTS).map((input) => inputName(input)),
    rows,
  };
  const [still, figures] = [chart.still(), [tally(dimensions, "direction")]];
  const caption = `Wherever it was measured, the boundary faces a mix of just ${plural(dimensions, "direction")}. So the walk needs only ${count(dimensions)} of these ${count(axes.length)} dimensions.`;
  return { step, seconds: 5, caption, scene: () => ({ ...still(), figures, attacker: [card] }) };
}
