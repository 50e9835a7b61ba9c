/** The weights change, and the boundary does not. */
/** @import { Network } from "../../types.js" */
/** @import { Stage } from "./stage.js" */

import { RESULT } from "../../story/timeline.js";
import { decimal } from "../../text/format.js";
import { sentences } from "../../text/say.js";
import { exampleNamed } from "../../victim/examples.js";
import { blend } from "../../victim/network.js";
import { disagreement } from "../../wasm/hardlabel.js";
import { portrait } from "../../widgets/figure.js";
import { say } from "./text.js";
import { turnable } from "./turning.js";

/** The labels are compared exactly, this far out. */
const REACH = 1000;

/** @param {Stage} stage */
export function twins(stage) {
  const [from, to] = ["twin-a", "twin-b"].map(
    (id) => /** @type {Network} */ (exampleNamed(id).source),
  );
  const [hills, map] = [stage.figure(), stage.figure()].map((figure) =>
    figure.frame([-3.6, -4.6, 3.6, 2.6]),
  );
  turnable(hills, { kind: "landscape", shape: [2, 2, 1] });
  hills.entitle(say("path.as-a-landscape"));
  map.entitle(say("path.from-above"));
  /** @param {number} share */
  const show = (share) => {
    const network = blend(from, to, share);
    hills.show(portrait(network));
    map.show([{ kind: "neurons", network: from, ghost: true }, ...portrait(network)]);
    const weights = network.layers[0].weight[1].map((weight) => decimal(weight));
    const isSame = !disagreement(from, network, [-REACH, -REACH, REACH, REACH]).length;
    stage.tell(
      sentences(
        say("path.twin-weights", { weights }),
        share > 0 && isSame && say("path.no-answer-changed"),
      ),
    );
  };
  stage.slider(say("path.change-the-weights"), [0, 1, 0.05], 0, show).dataset.thing = "weight";
  stage.link(say("path.attack-a-twin"), exampleNamed("twin-b"), { place: RESULT });
  stage.key("boundary", "neuron", "start");
  show(0);
}
