/** A tilted view of a panel. It has no perspective, so parallel things stay parallel. */
/** @import { Orbit } from "../../state/state.js" */
/** @import { Mark } from "../../story/scene.js" */
/** @import { Point } from "../../types.js" */
/** @import { Surface } from "../surface.js" */

import { clamp, mix } from "../../lib/geometry.js";

/** Each has its first orbit, the bounds of its tilt, and the zoom at which it fits however turned. */
const KINDS = {
  landscape: { start: [-0.4, 0.95], tilts: [0.1, 1.5], zoom: 0.72 },
  space: { start: [-0.55, 1.1], tilts: [0.05, 3.09], zoom: 0.65 },
};
/** For a drag across half the view. */
const RADIANS = 1.1;

/**
 * Paints a panel's marks, given what draws a flat one. Gives back what writes the labels.
 * @typedef {(surface: Surface, eye: Eye, marks: Mark[], draw: (mark: Mark) => unknown) => unknown[]} Painter
 */

/**
 * @typedef {object} Look
 * @property {keyof typeof KINDS} kind
 * @property {Painter} [painter]
 * @property {number[]} shape The victim's.
 * @property {Orbit} [orbit]
 * @property {number} [rise] How far it has come from straight above.
 * @property {boolean} [planes]
 * @property {number} [slice]
 */

export class Eye {
  #right;
  #up;

  /** @param {Look} look */
  constructor(look) {
    const { start, tilts, zoom } = KINDS[look.kind];
    const [rise, given] = [look.rise ?? 1, look.orbit ?? start];
    // The tilt takes the shortest way round.
    const around = given[0] - 2 * Math.PI * Math.round(given[0] / (2 * Math.PI));
    /** @type {Orbit} */
    this.orbit = [around, clamp(given[1], tilts[0], tilts[1])];
    const [turn, tilt] = this.orbit.map((angle) => angle * rise);
    const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
    this.#right = [cos, -sin, 0];
    this.#up = [sin * Math.cos(tilt), cos * Math.cos(tilt), Math.sin(tilt)];
    /** The direction from the picture to the visitor. */
    this.front = [-sin * Math.sin(tilt), -cos * Math.sin(tilt), Math.cos(tilt)];
    /** It shines over the visitor's left shoulder. */
    this.light = this.front.map(
      (front, axis) => 0.62 * front + 0.48 * this.#up[axis] - 0.62 * this.#right[axis],
    );
    this.look = look;
    this.rise = rise;
    this.zoom = mix(1, zoom, rise);
    this.key = JSON.stringify(look);
  }

  /** How far to the right and up a vector goes. @param {number} x @param {number} y @param {number} z @returns {Point} */
  project(x, y, z) {
    const [right, up] = [this.#right, this.#up];
    return [right[0] * x + right[1] * y, up[0] * x + up[1] * y + up[2] * z];
  }

  /** After the visitor has moved right and up, in halves of the view. @param {number} right @param {number} up */
  turned(right, up) {
    // Rounded, because a link holds short numbers in fewer letters.
    const moved = [right, up].map((by, angle) => +(this.orbit[angle] - RADIANS * by).toFixed(4));
    return new Eye({ ...this.look, orbit: /** @type {Orbit} */ (moved) });
  }
}
