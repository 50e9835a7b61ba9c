/** A run on three inputs, told in space. Its steps are those of the flat story, so places carry over. */
/** @import { Story } from "../scene.js" */
/** @import { AttackEvent, Network, Picture, Run } from "../../types.js" */

import { cut } from "../../render/solid/faces.js";
import { STORIES } from "../index.js";
import { paperBeats } from "./paper.js";
import { walkBeats } from "./walk.js";

/** Half the cube's side. It grows until some boundary is in it. */
const HALVES = [3.5, 10, 30, 100];

/** @type {WeakMap<Network, Picture>} */
const cubes = new WeakMap();
/** @type {WeakMap<Run, Run>} */
const runs = new WeakMap();

/** @param {Network} network @param {Picture["axes"]} axes @returns {Picture} */
function cubeOf(network, axes) {
  const half = HALVES.find((half) => cut(network, [0, 0, half]).faces) ?? HALVES[0];
  /** @type {Picture["window"]} */
  const window = [-half, -half, half, half];
  return { kind: "whole", description: "", axes, network, window };
}

/** The same run with three numbers in each point, and networks on all three inputs. @param {Run} run @returns {Run} */
export function inSpace(run) {
  const [{ victim, result }, known] = [run, runs.get(run)];
  if (known || !victim.solid) return known ?? run;
  const picture = cubes.get(victim.solid) ?? cubeOf(victim.solid, victim.solidAxes);
  cubes.set(victim.solid, picture);
  /** @type {AttackEvent[]} */
  const events = run.events.flatMap(({ solid, queries, reading, solved }) =>
    solid ? [{ ...solid, solid, queries, reading, solved }] : [],
  );
  const found = result?.found?.solid && { ...result.found, picture: result.found.solid };
  /** @type {Run} */
  const placed = {
    ...run,
    frame: undefined,
    victim: { ...victim, picture },
    events,
    result: result && { ...result, found },
  };
  runs.set(run, placed);
  return placed;
}

/** @param {Run} run @returns {Story} */
export const storyOf = ({ settings: { attack } }) => ({
  ...STORIES[attack],
  beats: attack === "paper" ? paperBeats : walkBeats,
});
