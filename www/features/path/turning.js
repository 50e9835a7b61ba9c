/** Figures in three dimensions, which turn like the demo's panels. */
/** @import { Look } from "../../render/solid/eye.js" */
/** @import { Figure } from "../../widgets/figure.js" */

import { bindGestures } from "../../render/gestures.js";
import { eyeFor } from "../../render/solid/paint.js";
import { say } from "./text.js";

/**
 * Lets a drag or the arrow keys turn a figure.
 * @param {Figure} figure
 * @param {Look} look
 * @returns {(changes: Partial<Look>) => void} Changes the look, for the next painting.
 */
export function turnable(figure, look) {
  const { canvas, surface } = figure;
  /** @param {Partial<Look>} changes */
  const change = (changes) => {
    look = { ...look, ...changes };
    surface.eye = eyeFor(look);
  };
  /** @param {Look["orbit"]} orbit */
  const turn = (orbit) => {
    change({ orbit });
    figure.repaint();
  };
  // With this role a screen reader passes the arrows on.
  Object.assign(canvas, { tabIndex: 0, role: "application" });
  const picture = canvas.ariaLabel ?? "";
  canvas.ariaLabel = say("path.turn-arrow-keys", { picture });
  canvas.classList.add("turns");
  // A figure keeps its size, so only a reset moves its camera.
  bindGestures(
    surface,
    (move) => move || turn(undefined),
    turn,
    () => false,
  );
  change({});
  return change;
}
