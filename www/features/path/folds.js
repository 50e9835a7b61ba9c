/** The score as a sheet, which each neuron folds. */
/** @import { Stage } from "./stage.js" */

import { clamp, ease, mix } from "../../lib/geometry.js";
import { neuronName } from "../../text/format.js";
import { widthsOf } from "../../victim/network.js";
import { portrait } from "../../widgets/figure.js";
import { AROUND, ISLAND } from "./island.js";
import { sumOf } from "./sums.js";
import { say } from "./text.js";
import { turnable } from "./turning.js";

/** The island with its first neurons only. The last may be part of the way in. @param {number} neurons */
function foldedBy(neurons) {
  const [[hidden, output], whole] = [ISLAND.layers, Math.ceil(neurons)];
  const weights = output.weight[0].map((weight, index) => weight * clamp(neurons - index, 0, 1));
  return {
    layers: [
      { weight: hidden.weight.slice(0, whole), bias: hidden.bias.slice(0, whole) },
      { weight: [weights.slice(0, whole)], bias: output.bias },
    ],
  };
}

/** @param {Stage} stage */
export function folds(stage) {
  const [figure, diagram] = [stage.figure().frame(AROUND), stage.figure("inset")];
  const look = turnable(figure, { kind: "landscape", shape: [] });
  let neurons = 1;
  const show = () => {
    const network = foldedBy(neurons);
    look({ shape: widthsOf(network) });
    figure.show(portrait(network));
    diagram.show([{ kind: "diagram", network, known: true }]);
  };
  /** @param {number} to */
  const fold = (to) => {
    const [from, [, { weight, bias }]] = [neurons, foldedBy(to).layers];
    const names = ["", ...weight[0].map((_, index) => `×\u00a0${neuronName(index + 1)}`)];
    stage.formula(say("path.score-is", { sum: sumOf([...bias, ...weight[0]], names) }));
    stage.tell(
      say(
        to === 3 ? "path.folded-into-island" : to === 2 ? "path.folded-twice" : "path.folded-once",
      ),
    );
    stage.play(0.8, (share) => {
      neurons = mix(from, to, ease(share));
      show();
    });
  };
  const slider = stage.slider(say("path.neurons"), [1, 3, 1], neurons, fold, String);
  stage.slider(say("path.tilt"), [0, 1, 0.05], 1, (rise) => {
    neurons = slider.valueAsNumber;
    look({ rise });
    show();
  });
  stage.key("boundary", "fold", "positive", "negative");
  fold(neurons);
}
