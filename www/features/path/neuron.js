/** One neuron, whose weights and bias the visitor sets. */
/** @import { Mark } from "../../story/scene.js" */
/** @import { Point } from "../../types.js" */
/** @import { Stage } from "./stage.js" */

import { neuronTone } from "../../render/palette.js";
import { decimal, inputName } from "../../text/format.js";
import { sentences } from "../../text/say.js";
import { inside } from "../../wasm/hardlabel.js";
import { AROUND } from "./island.js";
import { sumOf } from "./sums.js";
import { say } from "./text.js";

/** @type {{ name: string, at: Point, wanted: boolean }[]} */
const GOALS = [
  { name: "A", at: [-2, 2.2], wanted: true },
  { name: "B", at: [1.6, 1.8], wanted: true },
  { name: "C", at: [0.4, 0.6], wanted: false },
];

/** @param {Stage} stage */
export function neuron(stage) {
  const [figure, values, tone] = [stage.figure().frame(AROUND), [1, 0, 0], neuronTone(1)];
  const show = () => {
    const [across, up, bias] = values;
    const network = {
      layers: [
        { weight: [[across, up]], bias: [bias] },
        { weight: [[1]], bias: [0] },
      ],
    };
    const states = GOALS.map(({ at }) => inside(network, ...at).pattern[0]);
    const points = GOALS.flatMap(
      ({ name, at }, index) =>
        /** @type {Mark[]} */ ([
          {
            kind: "ring",
            at,
            radius: 8,
            fill: [states[index] ? tone : "panel", 1],
            pen: { tone: "ink", width: 1.5 },
          },
          {
            kind: "name",
            at,
            text: say(states[index] ? "path.point-on" : "path.point-off", {
              name,
              value: decimal(inside(network, ...at).scores[0], 1),
            }),
            tone: "ink",
          },
        ]),
    );
    figure.show([
      { kind: "shade", network, pattern: "1", tone },
      { kind: "neurons", network },
      ...points,
    ]);
    stage.formula(say("path.neuron-total", { sum: sumOf(values, [inputName(0), inputName(1)]) }));
    const names = GOALS.filter((_, index) => states[index]).map(({ name }) => name);
    const isMet = GOALS.every(({ wanted }, index) => wanted === states[index]);
    stage.tell(
      sentences(
        isMet && say("path.neuron-goal-met"),
        say(names.length ? "path.neuron-on-at" : "path.neuron-on-nowhere", { names }),
      ),
    );
  };
  stage.key("neuron");
  const names = [say("path.weight-of-x1"), say("path.weight-of-x2"), say("path.bias")];
  for (const [index, name] of names.entries()) {
    const slider = stage.slider(
      name,
      [-2, 2, 0.1],
      values[index],
      (value) => {
        values[index] = value;
        show();
      },
      (value) => decimal(value, 1),
    );
    slider.dataset.thing = index < 2 ? "weight" : "bias";
  }
  show();
}
