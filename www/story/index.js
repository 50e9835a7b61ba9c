/** Turns a run into beats: an opening, the attack's own story, and an ending. */
/** @import { Run } from "../types.js" */
/** @import { Beat, Story, View } from "./scene.js" */

import { inPageWords } from "../text/format.js";
import { count } from "../text/say.js";
import { defencesOf } from "../victim/defences.js";
import { exampleOf } from "../victim/examples.js";
import { endingBeat } from "./ending.js";
import { homeBeats } from "./home.js";
import { condense, foldRounds, readable } from "./pace.js";
import { paperStory } from "./paper/index.js";
import { blankDiagram } from "./parts.js";
import { START } from "./timeline.js";
import { walkStory } from "./walk/index.js";

/** @type {Record<string, Story>} */
const STORIES = { paper: paperStory, walk: walkStory, train: walkStory };

/** @param {Run} run */
export const stepsOf = (run) => STORIES[run.settings.attack].steps(run);

/** @param {Run} run @param {boolean} [brief] In about ten seconds. @param {View} [view] If it is not the flat one. @returns {Beat[]} */
export function tell(run, brief = false, view = undefined) {
  const story = STORIES[run.settings.attack];
  const own = story.beats(run, brief, view).map((beat) => view?.place(beat) ?? beat);
  const steps = story.steps(run).map(({ id }) => id);
  const paced = brief
    ? condense(own, steps, story.phases(run))
    : foldRounds(own, steps, story.again);
  const beats = readable([...openingBeats(run, brief), ...homeBeats(run, brief), ...paced]);
  return run.status === "running"
    ? beats
    : [...beats, endingBeat(run, beats[beats.length - 1], brief)];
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
  const words = inPageWords(description);
  return isPartial ? `${words} With a clamp, that holds inside its box only.` : words;
}

/** @param {Run} run */
function longOpening(run) {
  const { shape, picture } = run.victim;
  const captions = [
    `${introduce(run)} The attacker knows its shape, ${shape.join("-")}, and may only ask for the label of a point.`,
  ];
  const defences = new Intl.ListFormat("en-GB").format(defencesOf(run.settings));
  if (defences) captions.push(`This victim ${defences}, which the paper does not allow for.`);
  if (picture.kind === "whole") return captions;
  if (picture.kind !== "slice") return [...captions, describePlane(run, picture)];
  const cut = picture.landmarks
    ? `Each point of this plane is an image of ${shape[0]} pixels. Three are real digits from MNIST, and the rest are mixes of them.`
    : `The panels show one flat cut through the ${count(shape[0])} inputs.`;
  return [...captions, `${cut} The cut will move to wherever the attacker asks.`];
}

/** @param {Run} run @param {boolean} brief @returns {Beat[]} */
function openingBeats(run, brief) {
  const { picture } = run.victim;
  const kind = defencesOf(run.settings).length ? "defended" : "secret";
  const captions = brief ? [`A ${kind} network.`] : longOpening(run);
  return captions.map((caption) => ({
    step: START.step,
    seconds: brief ? 0.9 : 3.5,
    lead: "victim",
    caption,
    scene: () => ({
      queries: 0,
      figures: [],
      attacker: [],
      recovered: [blankDiagram(picture.network)],
      note: "nothing yet",
    }),
  }));
}
