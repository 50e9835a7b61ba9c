/** The figure in which each answer halves a gap. */
/** @import { Mark } from "../../story/scene.js" */
/** @import { Network, Point } from "../../types.js" */

import { part } from "../../lib/dom.js";
import { between, distance } from "../../lib/geometry.js";
import { scientific } from "../../text/format.js";
import { Model } from "../../wasm/hardlabel.js";
import { Figure } from "../../widgets/figure.js";
import { say } from "./text.js";

/** A "no" and a "yes" of the opening victim. @type {[Point, Point]} */
const [NO, YES] = [
  [-2.4, -1.7],
  [2.9, 0.9],
];

/** @param {HTMLElement} element @param {Network} network */
export function bisection(element, network) {
  const [figure, model] = [new Figure(element), Model.fromLayers(network)];
  const slider = part(element, "input", HTMLInputElement);
  /** @param {number} t */
  const ask = (t) => {
    const at = between(NO, YES, t);
    return { t, at, label: model.label(Float64Array.from(at)) };
  };
  const show = () => {
    const asked = [ask(0), ask(1)];
    const ends = [...asked];
    while (asked.length < 2 + slider.valueAsNumber) {
      const middle = ask((ends[0].t + ends[1].t) / 2);
      asked.push(middle);
      ends[middle.label] = middle;
    }
    const [centre, span] = [(ends[0].t + ends[1].t) / 2, ends[1].t - ends[0].t];
    const width = span * distance(NO, YES);
    figure.show([
      { kind: "regions", network, opacity: 0.5 },
      { kind: "boundary", network, tone: "muted", style: "dashed" },
      { kind: "segment", from: NO, to: YES },
      { kind: "segment", from: ends[0].at, to: ends[1].at, strong: true },
      ...asked.map(
        ({ at, label }) => /** @type {Mark} */ ({ kind: "query", at, label, strong: true }),
      ),
      {
        kind: "magnifier",
        at: between(NO, YES, centre),
        direction: [YES[0] - NO[0], YES[1] - NO[1]],
        width,
        probes: asked.map(({ t, label }) => ({ offset: (t - centre) / span, label })),
      },
    ]);
    part(element, ".reading").textContent = say("learn.after-halvings-boundary-lies", {
      count: slider.valueAsNumber,
      width: scientific(width),
    });
  };
  slider.oninput = show;
  show();
}
