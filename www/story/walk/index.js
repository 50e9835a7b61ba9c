/** The story of the boundary walk. */
/** @import { AttackEvent, Run } from "../../types.js" */
/** @import { Beat, Story } from "../scene.js" */

import { networkMarks, splitIntoSteps, verifyBeat } from "../parts.js";
import { isStandIn, succeeded } from "../verdict.js";
import { Chart } from "./chart.js";
import { copyBeats, fitBeats } from "./fit.js";
import { liftBeats } from "./lift.js";
import { neuronBeats, ridgeBeats, solvedBeats } from "./ridges.js";
import { islandBeats, seedBeats } from "./seeds.js";
import { sliceBeats } from "./slice.js";
import { traceBeats } from "./trace.js";

/**
 * Tells the events of one step, as part of the rail's `step`.
 * @typedef {(events: AttackEvent[], chart: Chart, step: string) => Beat[]} Teller
 */

/** In the order of the rail. @type {Record<string, { name: string, tell: Teller }>} */
const STEPS = {
  slice: { name: "Choose a slice", tell: sliceBeats },
  seeds: { name: "Ask around", tell: seedBeats },
  trace: { name: "Walk the boundary", tell: traceBeats },
  islands: { name: "Look for islands", tell: islandBeats },
  fit: { name: "Fit neurons", tell: fitBeats },
  ridges: { name: "Collect ridges", tell: ridgeBeats },
  neurons: { name: "Read neurons", tell: neuronBeats },
  lift: { name: "Lift to all inputs", tell: liftBeats },
  verify: { name: "Verify", tell: verifyBeats },
};

const IN_A_PLANE = ["seeds", "trace", "islands", "fit"];
const IN_SPACE = ["ridges", "neurons"];

/** A wide victim's steps depend on its slices, and until there is one on its shape. @param {Run} run */
function routeOf({ victim: { shape }, events }) {
  if (shape[0] <= 2) return [...IN_A_PLANE, "verify"];
  const slices = events
    .filter((event) => event.type === "slice")
    .map(({ basis }) => basis[0].length);
  if (!slices.length) slices.push(Math.min(shape[0], shape[1]));
  const taken = slices.flatMap((dimensions) => (dimensions <= 2 ? IN_A_PLANE : IN_SPACE));
  if (slices.some((dimensions) => dimensions < shape[0])) taken.push("lift");
  return Object.keys(STEPS).filter((step) => ["slice", ...taken, "verify"].includes(step));
}

/** @type {Story} */
export const walkStory = {
  steps: (run) => routeOf(run).map((id) => ({ id, name: STEPS[id].name })),
  again: "That is not yet right everywhere, so gather more of the boundary and solve again.",
  phases: (run) => [
    { steps: ["slice"], seconds: 1.3, caption: "Pick a few inputs." },
    {
      steps: ["seeds", "trace", "ridges", "neurons"],
      seconds: run.victim.shape[0] > 2 ? 3.2 : 3.8,
      caption: "Ask, and follow the edge where the answer flips.",
    },
    { steps: ["islands"], seconds: 1, caption: "Look for islands." },
    { steps: ["fit"], seconds: 1.6, caption: "Build a network from it." },
    { steps: ["lift"], seconds: 3.2, caption: "Measure the other weights, input by input." },
    { steps: ["verify"], seconds: 1, caption: "Test the copy." },
  ],
  beats(run, brief) {
    const chart = new Chart(run.victim, brief);
    let last = "";
    const lastTest = run.events.filter((event) => event.type === "verified").slice(-1)[0];
    return splitIntoSteps(run.events).flatMap(({ step, events }) => {
      const isFinal = run.result && succeeded(run.result) && events.includes(lastTest);
      const whole = isFinal ? run.result?.found?.picture : undefined;
      chart.whole = whole && networkMarks(whole, isStandIn(run));
      // What the search for islands finds is walked as part of that step.
      const shownAs = step === "trace" && last === "islands" ? last : step;
      last = shownAs;
      const beats =
        step === "fit" && chart.survey.rounds
          ? solvedBeats(events, chart, "neurons")
          : (STEPS[step]?.tell(events, chart, shownAs) ?? []);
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
  if (!chart.picture) {
    return [verifyBeat(verified, { step, subject: "the network", still: chart.still() })];
  }
  // These questions range over all inputs, so they are drawn on the victim's own plane.
  const [before, recovered] = [chart.still(), chart.whole ?? []];
  const still = () => ({ ...before(), attacker: [], recovered });
  return [{ ...verifyBeat(verified, { step, subject: "the network", still }), picture: undefined }];
}
