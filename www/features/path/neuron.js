/** One neuron, whose weights and bias the visitor sets. */
/** @import { Mark } from "../../story/scene.js" */
/** @import { Point } from "../../types.js" */
/** @import { Stage } from "./stage.js" */

import { neuronTone } from "../../render/palette.js";
import { decimal } from "../../text/format.js";
import { sentences } from "../../text/say.js";
import { inside } from "../../wasm/hardlabel.js";
import { AROUND } from "./island.js";
import { say } from "./text.js";

/** @type {{ name: string, at: Point, wanted: boolean }[]} */
const GOALS = [
  { name: "A", at: [-1.5, 2], wanted: true },
  { name: "B", at: [2, 1.2], wanted: true },
  { name: "C", at: [1, -1.8], wanted: false },
];

/** @param {Stage} stage */
export function neuron(stage) {
  const [figure, values, tone] = [stage.figure().frame(AROUND), [1, 0, 0], neuronTone(1)];
  const show = () => {
    const [across, up, bias] = values;
    const network = {
      layers: [
        { weight: [[across, up]], bias: [bias] },
        { weight: [[1]], bias: [1] },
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
            text: say(states[index] ? "path.point-on" : "path.point-off", { name }),
            tone: "ink",
          },
        ]),
    );
    figure.show([
      { kind: "shade", network, pattern: "1", tone },
      { kind: "neurons", network },
      ...points,
    ]);
    const [first, ...rest] = values.map((value) => decimal(value, 1));
    const [second, third] = rest.map((text) =>
      text[0] === "−" ? `− ${text.slice(1)}` : `+ ${text}`,
    );
    figure.entitle(say("path.neuron-total", { first, second, third }));
    const names = GOALS.filter((_, index) => states[index]).map(({ name }) => name);
    const isMet = GOALS.every(({ wanted }, index) => wanted === states[index]);
    stage.tell(
      sentences(
        say(names.length ? "path.neuron-on-at" : "path.neuron-on-nowhere", { names }),
        isMet && say("path.neuron-goal-met"),
      ),
    );
  };
  const names = [say("path.weight-of-x1"), say("path.weight-of-x2"), say("path.bias")];
  for (const [index, name] of names.entries()) {
    const slider = stage.slider(name, [-2, 2, 0.1], values[index], (value) => {
      values[index] = value;
      show();
    });
    slider.dataset.thing = index < 2 ? "weight" : "bias";
  }
  show();
}
