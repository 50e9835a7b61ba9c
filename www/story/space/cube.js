/** The cube that a story in space is shown in. */
/** @import { Point, Victim } from "../../types.js" */
/** @import { MarkOf } from "../scene.js" */

import { neuronTone } from "../../render/palette.js";
import { neuronName } from "../../text/format.js";
import { say } from "../../text/say.js";
import { planeWithin } from "../../wasm/hardlabel.js";

/** The view widens to at most so many cubes. */
const FARTHEST = 4;
/** What lies within this share of the cube is near enough to be told slowly. */
export const NEAR = 0.8;

export class Cube {
  /** @param {Victim} victim */
  constructor({ picture }) {
    this.half = picture.window[2];
  }

  /** How far out some points lie, in cubes. @param {number[][]} points */
  reach(...points) {
    return Math.max(0, ...points.flat().map(Math.abs)) / this.half;
  }

  /** What widens the cube until it holds some points. @param {number[][]} points @returns {Point[]} */
  focus(points) {
    const half = this.half * Math.min(FARTHEST, this.reach(...points));
    return [-half, half].map((corner) => [corner, corner]);
  }

  /** The part of a plane round a point. @param {number[]} plane @param {number[]} [centre] @param {number} [size] In cubes. */
  tile(plane, centre = [0, 0, 0], size = 1) {
    return planeWithin(Float64Array.from(plane), Float64Array.from(centre), size * this.half);
  }

  /** Where a neuron switches. One that the victim lacks has the number 0. @param {{ plane: number[], number: number }} neuron @returns {MarkOf<"patch">} */
  neuronPlane({ plane, number }) {
    const text = number ? neuronName(number) : say("story.a-neuron");
    return {
      kind: "patch",
      corners: this.tile(plane),
      tone: neuronTone(number),
      text,
      opacity: 0.6,
    };
  }
}
