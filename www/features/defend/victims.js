/** The victims on offer. */
/** @import { Job } from "../../types.js" */

import { DEFAULT_SETTINGS, exampleNamed, OPENING } from "../../victim/examples.js";
import { say } from "./text.js";

/** The seed is the first of `hardlabel sweep`, which therefore repeats these runs. @type {Job["settings"]} */
export const SETTINGS = { ...DEFAULT_SETTINGS, attack: "walk", seed: 0 };

/** Its labels fix its weights, so that a defence has both to protect. @type {Job} */
export const OCTAGON = {
  source: {
    layers: [
      {
        weight: [
          [1, 0.25],
          [-0.3, 1],
          [-0.95, -0.35],
          [0.35, -0.9],
        ],
        bias: [-0.9, -0.8, -1, -0.7],
      },
      { weight: [[-1, -1.1, -0.9, -1.05]], bias: [1.1] },
    ],
  },
  settings: SETTINGS,
  frame: [-3, -3, 3, 3],
};

/** @param {string} id @returns {Job} */
export const exampleJob = (id) => ({
  source: exampleNamed(id).source,
  settings: SETTINGS,
  frame: id === "heart" ? OPENING.frame : undefined,
});

/** @returns {{ name: string, job: Job }[]} */
export const offered = () => [
  {
    name: say("example.with-shape", { name: say("defend.octagon"), shape: "2-4-1" }),
    job: OCTAGON,
  },
  ...["two-neurons", "heart", "pinwheel", "many-inputs"].map((id) => ({
    name: exampleNamed(id).name,
    job: exampleJob(id),
  })),
];
