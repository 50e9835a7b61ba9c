/** The story of the boundary walk. */
/** @import { AttackEvent, Run } from "../../types.js" */
/** @import { Beat, Story } from "../scene.js" */

import { say } from "../../text/say.js";
import { homeOf } from "../home.js";
import { blankDiagram, networkMarks, splitIntoSteps, stepsNamed, verifyBeat } from "../parts.js";
import { isStandIn, succeeded } from "../verdict.js";
import { Chart } from "./chart.js";
import { copyBeats, fitBeats } from "./fit.js";
import { liftBeats } from "./lift.js";
import { layerStep, neuronBeats, solvedBeats } from "./neurons.js";
import { ridgeBeats } from "./ridges.js";
import { islandBeats, seedBeats } from "./seeds.js";
import { sliceBeats } from "./slice.js";
import { isThinned, pointBeats, thinBeats } from "./thin.js";
import { traceBeats } from "./trace.js";
import { trainBeats } from "./train.js";

/**
 * Tells the events of one step, as part of the rail's `step`.
 * @typedef {(events: AttackEvent[], chart: Chart, step: string) => Beat[]} Teller
 */

/** In the order of the rail. @type {Record<string, Teller>} */
const TELLERS = {
  slice: sliceBeats,
  seeds: seedBeats,
  trace: traceBeats,
  islands: islandBeats,
  fit: fitBeats,
  ridges: ridgeBeats,
  neurons: neuronBeats,
  lift: liftBeats,
  points: pointBeats,
  thin: thinBeats,
  train: trainBeats,
  verify: verifyBeats,
};

const inAPlane = () => stepsNamed("seeds", "trace", "islands", "fit");

/** Each hidden layer is a step, and so are more than two classes. @param {number[]} shape @param {boolean} [isConcealed] */
function inSpace(shape, isConcealed) {
  const layers = shape.slice(1, -1).map((_, layer, { length }) => ({
    id: layerStep(layer),
    name: say(
      length > 1 ? (length > 3 ? "story.layer" : "story.read-layer") : "story.step-neurons",
      { layer: layer + 1 },
    ),
  }));
  const classes = shape[shape.length - 1] > 2 ? stepsNamed("classes") : [];
  return [...stepsNamed("ridges"), ...(isConcealed ? stepsNamed("neurons") : layers), ...classes];
}

/** A wide victim's steps depend on its slices, and until there is one on its shape. @param {Run} run */
function routeOf(run) {
  if (isThinned(run)) return stepsNamed("points", "thin", "verify");
  const [{ events, settings }, { shape }] = [run, run.victim];
  const steps = events.filter((event) => event.type === "step");
  const training = steps.findIndex(({ step }) => step === "train");
  if (settings.attack === "train" || training === 0) return stepsNamed("train", "verify");
  const ending = training > 0 ? stepsNamed("train", "verify") : stepsNamed("verify");
  if (shape[0] <= 2) return [...inAPlane(), ...ending];
  const slices = events
    .filter((event) => event.type === "slice")
    .map(({ basis }) => basis[0].length);
  if (!slices.length) slices.push(settings.hideShape ? shape[0] : Math.min(shape[0], shape[1]));
  return [
    ...stepsNamed("slice"),
    ...(Math.min(...slices) <= 2 ? inAPlane() : []),
    ...(Math.max(...slices) > 2 ? inSpace(shape, settings.hideShape) : []),
    ...(Math.min(...slices) < shape[0] ? stepsNamed("lift") : []),
    ...ending,
  ];
}

/** @type {Story} */
export const walkStory = {
  steps: routeOf,
  again: "story.solve-again",
  phases: ({ victim: { shape }, settings }) => [
    { steps: ["slice"], seconds: 1.5, caption: say("story.find-the-boundary") },
    {
      steps: ["seeds", "trace"],
      seconds: shape[0] > 2 ? 3 : 3.8,
      caption: say("story.follow-the-edge"),
    },
    { steps: ["islands"], seconds: 1, caption: say("story.look-for-islands") },
    settings.hideShape
      ? { steps: ["fit"], seconds: 5, caption: say("story.grow-network") }
      : { steps: ["fit"], seconds: 1.6, caption: say("story.build-network") },
    { steps: ["ridges"], seconds: 1.8, caption: say("story.walk-from-ridge-to-ridge") },
    { steps: ["neurons"], seconds: 2.2, caption: say("story.sort-ridges-neuron") },
    {
      steps: shape.slice(2, -1).map((_, layer) => layerStep(layer + 1)),
      seconds: 2.6,
      caption: say("story.read-later-layers"),
    },
    { steps: ["classes"], seconds: 1.6, caption: say("story.compare-classes-pairs") },
    { steps: ["lift"], seconds: 2.6, caption: say("story.measure-input-by-input") },
    { steps: ["points"], seconds: 3, caption: say("story.find-points") },
    { steps: ["thin"], seconds: 5, caption: say("story.fit-and-thin") },
    { steps: ["train"], seconds: 4, caption: say("story.train-copy-answers") },
    { steps: ["verify"], seconds: 1, caption: say("story.test-the-copy") },
  ],
  beats(run, brief, view) {
    const { chart = new Chart(run.victim, brief, run.settings.hideShape), tellers = {} } =
      view?.walk(brief) ?? {};
    chart.queries = homeOf(run)?.queries ?? 0;
    const thins = isThinned(run);
    let last = "";
    const lastTest = run.events.filter((event) => event.type === "verified").slice(-1)[0];
    return splitIntoSteps(run.events).flatMap(({ step, events }, index, { length }) => {
      chart.isOpen = run.status === "running" && index === length - 1;
      const isFinal = run.result && succeeded(run.result) && events.includes(lastTest);
      const whole = isFinal ? run.result?.found?.picture : undefined;
      chart.whole = whole && networkMarks(whole, isStandIn(run));
      // What the search for islands finds is walked as part of that step.
      const isIslet = step === "trace" && last === "islands";
      // So are the points that a fitted copy asks for, and the training that gives it its start.
      const isRefit = thins && step !== "verify" && (step !== "points" || chart.refitted);
      const shownAs = isIslet ? last : isRefit ? "thin" : step;
      last = shownAs;
      const tell = isRefit ? thinBeats : (tellers[step] ?? TELLERS[step]);
      const beats = step === "fit" && chart.survey ? [] : (tell?.(events, chart, shownAs) ?? []);
      beats.push(...solvedBeats(events, chart));
      beats.push(...copyBeats(events, chart, "fit"));
      chart.queries = events.at(-1)?.queries ?? chart.queries;
      return beats.map((beat) => ({ picture: chart.picture, ...beat }));
    });
  },
};

/** @type {Teller} */
function verifyBeats(events, chart, step) {
  const verified = events.find((event) => event.type === "verified");
  if (!verified) return [];
  const { resting, points } = chart;
  if (resting) {
    const still = () => ({ ...resting, attacker: points });
    return [verifyBeat(verified, { step, subject: "network", still })];
  }
  if (!chart.picture && !chart.survey) {
    return [verifyBeat(verified, { step, subject: "network", still: chart.still() })];
  }
  // These questions range over all inputs, so the panels go back to the victim's own plane.
  const before = chart.still();
  const recovered = chart.whole ?? [blankDiagram(chart.outline)];
  const still = () => ({ ...before(), attacker: [], recovered });
  return [{ ...verifyBeat(verified, { step, subject: "network", still }), picture: undefined }];
}
