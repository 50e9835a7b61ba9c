/** The figure in which the map tilts into the landscape of the score. */
/** @import { Network } from "../../types.js" */

import { part } from "../../lib/dom.js";
import { widthsOf } from "../../victim/network.js";
import { Figure, portrait } from "../../widgets/figure.js";
import { turnable } from "./turning.js";

/** @param {HTMLElement} element @param {Network} network */
export function landscape(element, network) {
  const [figure, slider] = [new Figure(element), part(element, "input", HTMLInputElement)];
  const shape = widthsOf(network);
  const change = turnable(figure, { kind: "landscape", shape });
  const show = () => {
    change({ rise: slider.valueAsNumber });
    figure.show(portrait(network));
  };
  slider.oninput = show;
  show();
}
