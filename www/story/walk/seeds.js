/** Questions at random places: a few to start from, and later many, to find what the walk missed. */
/** @import { EventOf } from "../../types.js" */
/** @import { Scene } from "../scene.js" */
/** @import { Chart } from "./chart.js" */

import { mix } from "../../lib/geometry.js";
import { say, sentences } from "../../text/say.js";
import { queryMarks } from "../parts.js";

/** @param {EventOf<"seeds">} seeds @param {Chart} chart @returns {(progress: number) => Scene} */
function scatter({ sample, queries }, chart) {
  const [still, marks] = [chart.still(), queryMarks(sample)];
  chart.queries = queries;
  return (progress) => {
    const [scene, share] = [still(), Math.min(1, progress * 1.25)];
    const attacker = [...marks.slice(0, Math.ceil(share * marks.length)), ...scene.attacker];
    return { ...scene, queries: Math.round(mix(scene.queries, queries, share)), attacker };
  };
}

/** @type {import("./index.js").Teller} */
export function seedBeats(events, chart, step) {
  const seeds = events.find((event) => event.type === "seeds");
  if (!seeds) return [];
  const scene = scatter(seeds, chart);
  chart.seeds = [...chart.seeds, ...queryMarks(seeds.sample)];
  const caption = say("story.start-asking-random-places", { count: seeds.count });
  return [{ step, seconds: 3, caption, scene }];
}

/** @type {import("./index.js").Teller} */
export const islandBeats = (events, chart, step) =>
  events
    .filter((event) => event.type === "seeds")
    .map((seeds) => {
      const caption = sentences(
        say("story.island-could-hide-anywhere", { count: seeds.count }),
        seeds.sample.length < seeds.count && say("story.sample-drawn"),
      );
      return { step, seconds: 4, caption, scene: scatter(seeds, chart) };
    });
