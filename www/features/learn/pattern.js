/** The figure in which a point shows its activation pattern and its piece. */
/** @import { Network, Point } from "../../types.js" */

import { part } from "../../lib/dom.js";
import { regionsOf } from "../../render/regions.js";
import { decimal } from "../../text/format.js";
import { Model } from "../../wasm/hardlabel.js";
import { Figure, portrait } from "../../widgets/figure.js";

/** @param {Point[]} points @returns {Point} */
const centreOf = (points) =>
  /** @type {Point} */ (
    [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length)
  );

/** Fills in a sum's numbers, and the sign before each but the first. @param {Element} math @param {number[]} values */
export function fillTerms(math, values) {
  for (const [index, number] of math.querySelectorAll("mn.term").entries()) {
    const sign = number.previousElementSibling;
    const isSigned = sign?.classList.contains("sign");
    if (sign && isSigned) sign.textContent = values[index] < 0 ? "−" : "+";
    number.textContent = decimal(isSigned ? Math.abs(values[index]) : values[index]);
  }
}

/** @param {HTMLElement} element @param {Network} network With one hidden layer. */
export function pattern(element, network) {
  const figure = new Figure(element);
  const [hidden, output] = network.layers;
  // A neuron on its own is a network whose label says whether it is on.
  const neurons = hidden.weight.map((row, index) =>
    Model.fromLayers({ layers: [{ weight: [row], bias: [hidden.bias[index]] }] }),
  );
  /** @param {Point} point */
  const patternAt = (point) => neurons.map((neuron) => neuron.label(Float64Array.from(point)));
  /** @type {Point} */
  let point = [2.2, -1.8];

  /** @param {Point} to */
  const move = (to) => {
    point = to;
    const states = patternAt(point);
    /** @param {Point[]} corners */
    const isHere = (corners) => patternAt(centreOf(corners)).join() === states.join();
    figure.show(portrait(network), (surface) => {
      const { cells, boundary } = regionsOf(surface, network);
      surface.traceWorld(cells.map((cell) => cell.polygon).filter(isHere)).fill("accent", 0.14);
      surface.traceWorld(boundary.filter(isHere)).stroke({ tone: "accent", width: 6 });
      surface.circle(surface.toPixel(point), 9).fill("accent").stroke({ tone: "panel", width: 3 });
    });
    /** @param {number[]} values */
    const sum = (values) =>
      values.reduce((all, value, j) => all + states[j] * output.weight[0][j] * value, 0);
    const slopes = [0, 1].map((axis) => sum(hidden.weight.map((row) => row[axis])));
    fillTerms(element, [...slopes, sum(hidden.bias) + output.bias[0]]);
    const words = states.map((on, index) => `${index + 1} is ${on ? "on" : "off"}`);
    const piece = states.includes(1) ? "The thick line is its piece." : "It has no piece.";
    const text = `Neuron ${words.join(", neuron ")}. ${piece}`;
    const reading = part(element, ".reading");
    if (reading.textContent !== text) reading.textContent = text;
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
