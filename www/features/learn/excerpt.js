/** A figure that is one step of a real run. A slider plays it, and so does a drag if it lies flat. */
/** @import { Mark, Moment } from "../../story/scene.js" */
/** @import { Run } from "../../types.js" */

import { make, setText } from "../../lib/dom.js";
import { clamp, mix } from "../../lib/geometry.js";
import { cards } from "../../render/wide/index.js";
import { tell } from "../../story/index.js";
import { networkMarks } from "../../story/parts.js";
import { inSpace, spaceView } from "../../story/space/index.js";
import { startOf, Timeline } from "../../story/timeline.js";
import { Figure } from "../../widgets/figure.js";
import { say } from "./text.js";
import { turnable } from "./turning.js";

/** These would cover most of a small picture. */
const INSETS = ["diagram", "magnifier", "closeup", "compass"];

/** @param {Moment} moment @param {Run} run @param {string} panel @returns {Mark[]} */
function marksOf({ beat, scene }, { victim }, panel) {
  if (panel === "attacker" || panel === "recovered") return scene[panel];
  const { network } = beat.picture ?? victim.picture;
  return [...(scene.victim ?? networkMarks(network)), ...(scene.onVictim ?? [])];
}

/** @param {HTMLCanvasElement} canvas @param {HTMLInputElement} slider @param {() => void} show */
function scrubByDrag(canvas, slider, show) {
  canvas.classList.add("plays");
  canvas.onpointerdown = ({ pointerId }) => canvas.setPointerCapture(pointerId);
  canvas.onpointermove = ({ pointerId, offsetX }) => {
    if (!canvas.hasPointerCapture(pointerId)) return;
    slider.valueAsNumber = clamp(offsetX / canvas.clientWidth, 0, 1);
    show();
  };
}

/**
 * Shows the element's `data-panel` during its `data-step`, in 3-D if it has `data-space`.
 * A `.reading` in it gets the story's own sentence.
 * @param {HTMLElement} element
 * @param {Run} flat
 */
export async function excerpt(element, flat) {
  const { step = "", panel = "victim", space } = element.dataset;
  const run = space === undefined ? flat : inSpace(flat);
  const { shape, picture } = run.victim;
  const beats = tell(run, false, run === flat ? undefined : spaceView(run));
  const timeline = new Timeline(beats, { home: picture.window, isFixed: false, isComplete: true });
  if (!timeline.reaches(step)) throw new Error(say("learn.run-had-no-step", { step }));
  const start = timeline.timeOf(startOf(step));
  const [, end] = timeline.stepAround(start);
  if (shape[0] > 2) await cards.fetch();

  const figure = new Figure(element);
  const classes = Math.max(2, shape[shape.length - 1]);
  Object.assign(figure.surface, { inputs: shape[0], classes });
  if (shape[0] > 2) figure.surface.axes = ["", ""];
  const [slider, reading] = [sliderOf(element), element.querySelector(".reading")];
  const show = () => {
    const moment = timeline.at(mix(start, end, slider.valueAsNumber));
    const marks = marksOf(moment, run, panel).filter(({ kind }) => !INSETS.includes(kind));
    figure.frame(moment.window).show(marks);
    slider.ariaValueText = moment.beat.caption;
    if (reading instanceof HTMLElement) setText(reading, moment.beat.caption);
  };
  if (run === flat) scrubByDrag(figure.canvas, slider, show);
  else turnable(figure, { kind: "space", shape });
  Object.assign(slider, { oninput: show, disabled: false });
  show();
}

/** It is there before the run is, so that the text does not move. @param {HTMLElement} element */
export function sliderOf(element) {
  const [canvas, known] = [element.querySelector("canvas"), element.querySelector("input")];
  if (known) return known;
  const range = { type: "range", min: "0", max: "1", step: "0.005", disabled: true };
  const slider = make("input", {
    ...range,
    ariaLabel: say("learn.play", { picture: canvas?.ariaLabel ?? "" }),
  });
  slider.value = element.dataset.at ?? "1";
  canvas?.after(slider);
  return slider;
}
