/** Turns a run into beats: an opening, the attack's own story, and an ending. */
/** @import { Run } from "../types.js" */
/** @import { Beat, Story } from "./scene.js" */

import { defencesOf } from "../defences.js";
import { exampleOf } from "../examples.js";
import { START } from "../timeline.js";
import { endingBeat } from "./ending.js";
import { paperStory } from "./paper/index.js";
import { walkStory } from "./walk/index.js";

/** @type {Record<string, Story>} */
const STORIES = { paper: paperStory, walk: walkStory };

/** @param {Run} run */
export const stepsOf = (run) => STORIES[run.settings.attack].steps(run);

/** @param {Run} run @returns {Beat[]} */
export function tell(run) {
  const story = STORIES[run.settings.attack];
  const beats = [...openingBeats(run), ...story.beats(run)];
  return run.status === "running" ? beats : [...beats, endingBeat(run, beats[beats.length - 1])];
}

/** @param {Run} run */
function introduce({ source, settings, victim: { diagnosis } }) {
  const names = exampleOf(source)?.labels;
  if (names) {
    const task = names.length > 2 ? "read them" : `tell ${names.join(" from ")}`;
    return `The victim was trained on MNIST’s handwritten digits to ${task}.`;
  }
  if (!("random" in source)) return "The victim is a neural network with secret weights.";
  if (settings.attack !== "paper") return "The victim is a random network with secret weights.";
  if (!diagnosis.meets) return "This random victim is outside the paper’s conditions.";
  return `This random victim ${source.random.conditions ? "was picked" : "happens"} to meet the paper’s conditions.`;
}

/** @param {Run} run @param {Run["victim"]["picture"]} picture */
export function describePlane({ settings }, { kind, description }) {
  const isPartial = kind === "rows" && settings.defences?.clamp;
  return isPartial ? `${description} With a clamp, that holds inside its box only.` : description;
}

/** @param {Run} run @returns {Beat[]} */
function openingBeats(run) {
  const { shape, picture } = run.victim;
  const captions = [
    `${introduce(run)} The attacker knows its shape, ${shape.join("-")}, and may only ask for the label of a point.`,
  ];
  const defences = new Intl.ListFormat("en-GB").format(defencesOf(run.settings));
  if (defences) captions.push(`This victim ${defences}, which neither attack was designed for.`);
  if (picture.kind !== "whole") captions.push(describePlane(run, picture));
  return captions.map((caption) => ({
    step: START.step,
    seconds: 3.5,
    lead: "victim",
    caption,
    scene: () => ({
      queries: 0,
      figures: [],
      attacker: [],
      recovered: [{ kind: "diagram", network: picture.network, known: false }],
      note: "nothing yet",
    }),
  }));
}
