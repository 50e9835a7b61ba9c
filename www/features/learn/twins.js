/** The figure in which the weights change and the boundary does not. */
/** @import { Network } from "../../types.js" */

import { part } from "../../lib/dom.js";
import { blend } from "../../victim/network.js";
import { disagreement } from "../../wasm/hardlabel.js";
import { Figure, portrait } from "../../widgets/figure.js";
import { fillTerms } from "./pattern.js";
import { say } from "./text.js";
import { turnable } from "./turning.js";

/** The labels are compared exactly, this far out. */
const REACH = 1000;

/** @param {HTMLElement} element @param {Network} from @param {Network} to */
export function twins(element, from, to) {
  const [map, hills] = [".map", ".hills"].map((half) =>
    new Figure(part(element, half)).frame([-3.6, -4.6, 3.6, 2.6]),
  );
  turnable(hills, { kind: "landscape", shape: [2, 2, 1] });
  const slider = part(element, "input", HTMLInputElement);
  const show = () => {
    const { layers } = blend(from, to, slider.valueAsNumber);
    hills.show(portrait({ layers }));
    map.show([{ kind: "neurons", network: from, ghost: true }, ...portrait({ layers })]);
    const rows = layers[0].weight.flatMap((row, index) => [...row, layers[0].bias[index]]);
    fillTerms(element, [...rows, layers[1].bias[0]]);
    const changed = disagreement(from, { layers }, [-REACH, -REACH, REACH, REACH]).length;
    part(element, ".reading").textContent = say(
      changed ? "learn.regions-changed" : "learn.no-regions-changed",
      { reach: String(REACH), changed },
    );
  };
  slider.oninput = show;
  show();
}
