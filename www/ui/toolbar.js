/** The header's ways to get a victim. */
/** @import { Store } from "../state/store.js" */

import { byId } from "../lib/dom.js";
import { shapeOf } from "../state/derive.js";
import { freshSeed, parseShape, strikingSeed } from "../wasm/hardlabel.js";

/** One neuron more or fewer in each hidden layer. A network with none gets its first. @param {number[]} widths @param {number} change */
function resized(widths, change) {
  const hidden = widths.length > 2 ? widths.slice(1, -1) : [0];
  const kept = hidden.map((width) => width + change).filter((width) => width > 0);
  return [widths[0], ...kept, widths[widths.length - 1]];
}

/** @param {Store} store @param {Promise<void>} core Has started. */
export function bindToolbar(store, core) {
  const [shape, menu] = [byId("shape", HTMLInputElement), byId("more")];
  const randomize = async (change = 0) => {
    try {
      await core;
      const widths = resized(parseShape(shape.value), change);
      store.act.randomize(widths, strikingSeed(widths.join("-"), freshSeed()));
    } catch (error) {
      store.act.complain(error);
    }
  };
  byId("randomize").onclick = () => randomize();
  byId("fewer").onclick = () => randomize(-1);
  byId("more-neurons").onclick = () => randomize(1);
  byId("shape-form").onsubmit = (event) => {
    event.preventDefault();
    menu.hidePopover();
    randomize();
  };
  // A shape that is being typed survives a change of attack or settings.
  store.watch(
    ({ run, job }) => run && job.source,
    () => {
      shape.value = shapeOf(store.state)?.join("-") ?? shape.value;
    },
  );
  // Where these lie in the menu, a choice closes it.
  for (const id of ["open-gallery", "load"])
    byId(id).addEventListener("click", () => menu.hidePopover(), true);
}
