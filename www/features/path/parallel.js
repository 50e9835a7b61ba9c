/** Where one neuron is on alone, the piece turns with that neuron's line. */
/** @import { Stage } from "./stage.js" */

import { between } from "../../lib/geometry.js";
import { neuronTone } from "../../render/palette.js";
import { patternAt } from "../../render/patterns.js";
import { decimal, inputName } from "../../text/format.js";
import { TWO_NEURONS } from "../../victim/examples.js";
import { regions } from "../../wasm/hardlabel.js";
import { portrait } from "../../widgets/figure.js";
import { sumOf } from "./sums.js";
import { say } from "./text.js";

/** Only neuron 1 is on. */
const ALONE = "10";

/** @param {Stage} stage */
export function parallel(stage) {
  const figure = stage.figure().frame([-3, -3.6, 3.6, 3]);
  const [[hidden, output], tone] = [TWO_NEURONS.layers, neuronTone(1)];
  const [[across, start], other] = hidden.weight;
  /** @param {number} up */
  const show = (up) => {
    const network = { layers: [{ ...hidden, weight: [[across, up], other] }, output] };
    const runs = regions(network, [-20, -20, 20, 20]).boundary.filter(
      ([from, to]) => patternAt(network, between(from, to, 0.5)) === ALONE,
    );
    figure.show([
      { kind: "shade", network, pattern: ALONE, tone },
      ...portrait(network),
      { kind: "path", runs, pen: { tone: "accent", width: 7 } },
      { kind: "name", at: [3, -2], text: say("path.only-neuron-1"), tone },
    ]);
    const sum = sumOf([across, up, hidden.bias[0] + output.bias[0]], [inputName(0), inputName(1)]);
    stage.formula(say("path.score-there-is", { sum }));
    // What the attacker would measure: the piece's own direction.
    const [[from, to]] = runs;
    const ratio = decimal((from[0] - to[0]) / (to[1] - from[1]));
    stage.tell(
      say("path.piece-gives-ratio", { ratio, up: decimal(up, 1), across: decimal(across, 1) }),
    );
  };
  stage.slider(say("path.second-weight"), [-0.8, 0.8, 0.1], start, show, (value) =>
    decimal(value, 1),
  ).dataset.thing = "weight";
  stage.key("boundary", "piece", "neuron");
  show(start);
}
