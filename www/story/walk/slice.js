/** Choosing the few inputs on which a wide victim is solved. */
/** @import { Beat, Mark } from "../scene.js" */

import { count, plural } from "../../format.js";
import { montage, queryMarks, tally } from "../parts.js";

/** @type {import("./index.js").Teller} */
export function sliceBeats(events, chart, step) {
  const isFirst = chart.isNew("slice");
  chart.leaveSlice();
  const inputs = count(chart.shape[0]);
  const rays = events.filter((event) => event.type === "ray");
  const frames = rays.map(({ ends, found, queries }) => {
    /** @type {Mark[]} */
    const landing = found ? [{ kind: "found", at: found }] : [];
    chart.seeds = [...chart.seeds, ...queryMarks(ends), ...landing];
    const [still, { seeds }] = [chart.still(), chart];
    /** @type {Mark[]} */
    const ray =
      ends.length === 2
        ? [{ kind: "segment", from: ends[0].at, to: ends[1].at, strong: true }]
        : [];
    const attacker = [...seeds, ...ray, ...queryMarks(ends, true)];
    return () => ({ ...still(), queries, figures: [], attacker });
  });
  const caption = isFirst
    ? `${inputs} inputs are too many to walk in. Take a few that matter, and shoot rays through them: the boundary’s tilt at each ◆ shows a direction that the victim responds to.`
    : "That slice did not show enough, so try a wider one.";
  const focus = rays.flatMap(({ ends }) => ends.map(({ at }) => at));
  /** @type {Beat[]} */
  const beats = frames.length
    ? [montage({ step, seconds: isFirst ? 6 : 2.5, caption, focus, picture: undefined }, frames)]
    : [];

  const slice = events.find((event) => event.type === "slice");
  if (!slice) return beats;
  chart.enterSlice(slice);
  const [axes, dimensions] = [slice.axes.length, slice.basis[0].length];
  const held =
    axes < chart.shape[0]
      ? `Work in a slice: vary ${count(axes)} of the ${inputs} inputs and hold the rest at zero.`
      : `With only ${inputs} inputs, the slice can take them all.`;
  const span =
    dimensions < axes
      ? ` The victim was seen to respond to ${plural(dimensions, "direction")} of them.`
      : "";
  const moved = slice.picture ? " The panels now show a plane inside this slice." : "";
  const still = chart.still();
  const figures = [tally(axes, "input", "varied"), tally(dimensions, "dimension", "to walk")];
  const scene = () => ({ ...still(), figures });
  return [...beats, { step, seconds: isFirst ? 5 : 3, caption: held + span + moved, scene }];
}
