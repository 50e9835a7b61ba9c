/** A run on three inputs, shown in space. The story is the flat view's, with the marks of 3-D. */
/** @import { View } from "../scene.js" */
/** @import { AttackEvent, Network, Picture, Run } from "../../types.js" */

import { cut } from "../../render/solid/faces.js";
import { SpaceChart } from "./chart.js";
import { Cube } from "./cube.js";
import { asPlanes, paperTellers } from "./paper.js";
import { walkInSpace } from "./walk.js";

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
  return { kind: "whole", description: { key: "plane.whole" }, axes, network, window };
}

/** The same run with three numbers in each point, and networks on all three inputs. @param {Run} run @returns {Run} */
export function inSpace(run) {
  const [{ victim, result }, known] = [run, runs.get(run)];
  if (known || !victim.solid) return known ?? run;
  const picture = cubes.get(victim.solid) ?? cubeOf(victim.solid, victim.solidAxes);
  cubes.set(victim.solid, picture);
  /** @type {AttackEvent[]} */
  const events = run.events.flatMap(({ solid, queries, reading, solved: flat }) => {
    const solved = flat && solid?.guessed && { ...flat, picture: solid.guessed };
    return solid ? [{ ...solid, solid, queries, reading, solved }] : [];
  });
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

/** @param {Run} run From `inSpace`. @returns {View} */
export function spaceView(run) {
  const cube = new Cube(run.victim);
  const withPlanes = run.settings.attack === "paper" ? asPlanes(run, cube) : undefined;
  return {
    paper: (tellers) => paperTellers(tellers, cube),
    walk: (brief) => walkInSpace(new SpaceChart(run.victim, brief, cube, run.settings.hideShape)),
    place(flat) {
      const beat = withPlanes?.(flat) ?? flat;
      return { ...beat, focus: beat.focus && cube.focus(beat.focus) };
    },
  };
}
