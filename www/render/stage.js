/** For a clip or a figure, the page's own code draws a panel somewhere else, at another size. */
/** @import { Panel } from "../state/state.js" */

/**
 * Where a canvas of the page is drawn for now. Its sizes are as in `Surface`.
 * @typedef {object} Stage
 * @property {number} id Tells it from every other.
 * @property {CanvasRenderingContext2D} context
 * @property {number} width
 * @property {number} height
 * @property {number} density
 * @property {number} covered
 * @property {string} font The theme's name for it.
 */

/** Empty, except while share/picture-maker.js draws. @type {Map<HTMLCanvasElement, Stage>} */
export const stages = new Map();

/** @type {Panel[]} */
export const PANELS = ["victim", "attacker", "recovered"];
