/** The figure in which a point shows its activation pattern and its piece. */
/** @import { Box, Network, Point } from "../../types.js" */

import { part, setText } from "../../lib/dom.js";
import { between } from "../../lib/geometry.js";
import { patternAt } from "../../render/patterns.js";
import { decimal } from "../../text/format.js";
import { sentences } from "../../text/say.js";
import { regions } from "../../wasm/hardlabel.js";
import { Figure, portrait } from "../../widgets/figure.js";
import { say } from "./text.js";

/** More than the figure shows. @type {Box} */
const EVERYWHERE = [-20, -20, 20, 20];

/** Fills in a sum's numbers, and the sign before each but the first. @param {Element} math @param {number[]} values */
export function fillTerms(math, values) {
  for (const [index, number] of math.querySelectorAll("mn.term").entries()) {
    const sign = number.previousElementSibling;
    const isSigned = sign?.classList.contains("sign");
    if (sign && isSigned) sign.textContent = values[index] < 0 ? "−" : "+";
    number.textContent = decimal(isSigned ? Math.abs(values[index]) : values[index]);
  }
}

/** @param {HTMLElement} element @param {Network} network With two hidden neurons. */
export function pattern(element, network) {
  const figure = new Figure(element);
  const [hidden, output] = network.layers;
  /** @type {Point} */
  let point = [2.2, -1.8];

  /** @param {Point} to */
  const move = (to) => {
    point = to;
    const pattern = patternAt(network, point);
    const states = [...pattern].map(Number);
    const runs = regions(network, EVERYWHERE).boundary.filter(
      ([from, to]) => patternAt(network, between(from, to, 0.5)) === pattern,
    );
    figure.show([
      ...portrait(network),
      { kind: "shade", network, pattern },
      { kind: "path", runs, pen: { tone: "accent", width: 6 } },
      { kind: "ring", at: point, fill: ["accent", 1], pen: { tone: "panel", width: 3 } },
    ]);
    /** @param {number[]} values */
    const sum = (values) =>
      values.reduce((all, value, j) => all + states[j] * output.weight[0][j] * value, 0);
    const slopes = [0, 1].map((axis) => sum(hidden.weight.map((row) => row[axis])));
    fillTerms(element, [...slopes, sum(hidden.bias) + output.bias[0]]);
    const [first, second] = states.map((on) => say(on ? "learn.on" : "learn.off"));
    const piece = say(states.includes(1) ? "learn.thick-line-piece" : "learn.no-piece");
    const text = sentences(say("learn.neuron-states", { first, second }), piece);
    setText(part(element, ".reading"), text);
  };

  const { canvas, surface } = figure;
  /** @param {MouseEvent} event */
  const follow = (event) => move(figure.pointAt(surface.pixelOf(event)));
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    follow(event);
  };
  canvas.onpointermove = (event) => canvas.hasPointerCapture(event.pointerId) && follow(event);
  figure.steer(() => point, move);
  move(point);
}
