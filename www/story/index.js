/** Turns a run into beats: an opening, the attack's own story, and an ending. */
/** @import { Run } from "../types.js" */
/** @import { Beat, Story, View } from "./scene.js" */

import { say, sentences, textOf } from "../text/say.js";
import { activationName, activationOf, isCurve } from "../victim/activations.js";
import { defencesOf } from "../victim/defences.js";
import { exampleOf } from "../victim/examples.js";
import { endingBeat } from "./ending.js";
import { homeBeats } from "./home.js";
import { condense, foldRounds, readable } from "./pace.js";
import { paperStory } from "./paper/index.js";
import { blankDiagram, outlineOf } from "./parts.js";
import { START } from "./timeline.js";
import { walkStory } from "./walk/index.js";

/** @type {Record<string, Story>} */
const STORIES = { paper: paperStory, walk: walkStory, train: walkStory };

/** @param {Run} run */
export const stepsOf = (run) => STORIES[run.settings.attack].steps(run);

/** @param {Run} run @param {boolean} [brief] In ten or twenty seconds. @param {View} [view] If it is not the flat one. @returns {Beat[]} */
export function tell(run, brief = false, view = undefined) {
  const story = STORIES[run.settings.attack];
  const own = story.beats(run, brief, view).map((beat) => view?.place(beat) ?? beat);
  const steps = story.steps(run).map(({ id }) => id);
  const paced = brief
    ? condense(own, steps, story.phases(run))
    : foldRounds(own, steps, say(story.again));
  const beats = readable([...openingBeats(run, brief), ...homeBeats(run, brief), ...paced]);
  if (run.status === "running") return beats;
  const ending = endingBeat(run, beats[beats.length - 1], brief);
  // An attack that refuses its victim has only its reason, which is where any link to it opens.
  return run.result?.queries === 0 ? [ending] : [...beats, ending];
}

/** @param {Run} run */
function introduce({ source, settings, victim: { diagnosis } }) {
  const names = exampleOf(source)?.labels;
  if (names) {
    const [no, yes] = names;
    return say(names.length > 2 ? "story.victim-reads-digits" : "story.victim-tells-two-apart", {
      no,
      yes,
    });
  }
  if (!("random" in source)) return say("story.victim-is-secret");
  if (settings.attack !== "paper") return say("story.victim-is-random");
  if (!diagnosis.meets) return say("story.random-victim-outside-paper");
  return say(
    source.random.conditions
      ? "story.random-victim-picked-meet"
      : "story.random-victim-happens-meet",
  );
}

/** @param {Run} run @param {Run["victim"]["picture"]} picture */
export function describePlane({ settings }, { kind, description }) {
  const isPartial = kind === "rows" && settings.defences?.clamp;
  const words = textOf(description);
  return sentences(words, isPartial && say("story.clamp-holds-inside-box"));
}

/** @param {Run} run */
function longOpening(run) {
  const { shape, picture } = run.victim;
  const told = run.settings.hideShape
    ? say("story.attacker-lacks-shape")
    : say("story.attacker-knows-shape", { shape: shape.join("-") });
  const captions = [sentences(introduce(run), told)];
  const activation = activationOf(picture.network) ?? "relu";
  if (activation !== "relu") {
    const key = isCurve(activation) ? "story.neurons-are-smooth" : "story.neurons-leak";
    captions.push(say(key, { activation: activationName(activation) }));
  }
  const defences = defencesOf(run.settings);
  if (defences.length) captions.push(say("story.victim-is-defended", { defences }));
  if (picture.kind === "whole") return captions;
  if (picture.kind !== "slice") return [...captions, describePlane(run, picture)];
  const cut = say(picture.landmarks ? "story.plane-of-images" : "story.plane-is-a-cut", {
    pixels: shape[0],
    inputs: shape[0],
  });
  return [...captions, sentences(cut, say("story.cut-will-move"))];
}

/** What sets this victim apart, in few words. @param {Run} run */
function briefOpening({ settings, victim }) {
  if (defencesOf(settings).length) return say("story.a-defended-network");
  if (settings.hideShape) return say("story.a-network-of-secret-shape");
  const activation = activationOf(victim.picture.network) ?? "relu";
  if (activation === "relu") return say("story.a-secret-network");
  return say(isCurve(activation) ? "story.a-smooth-network" : "story.a-leaky-network");
}

/** @param {Run} run @param {boolean} brief @returns {Beat[]} */
function openingBeats(run, brief) {
  const outline = outlineOf(run.victim, run.settings.hideShape);
  const captions = brief ? [briefOpening(run)] : longOpening(run);
  return captions.map((caption) => ({
    step: START.step,
    seconds: brief ? 0.9 : 3.5,
    lead: "victim",
    caption,
    scene: () => ({
      queries: 0,
      figures: [],
      attacker: [],
      recovered: [blankDiagram(outline)],
      note: say("story.nothing-yet"),
    }),
  }));
}
