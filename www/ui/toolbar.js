/** The header's ways to get a victim. */
/** @import { Store } from "../state/store.js" */

import { byId } from "../lib/dom.js";
import { activationShown, shapeOf, wanted } from "../state/derive.js";
import { freshSeed, parseShape, strikingSeed } from "../wasm/hardlabel.js";
import { activationPicker } from "../widgets/activations.js";

/** One neuron more or fewer in each hidden layer. A network with none gets its first. @param {number[]} widths @param {number} change */
function resized(widths, change) {
  const hidden = widths.length > 2 ? widths.slice(1, -1) : [0];
  const kept = hidden.map((width) => width + change).filter((width) => width > 0);
  return [widths[0], ...kept, widths[widths.length - 1]];
}

/** @param {Store} store @param {Promise<void>} core Has started. */
export function bindToolbar(store, core) {
  const [shape, menu] = [byId("shape", HTMLInputElement), byId("more")];
  const randomize = async (change = 0, activation = activationShown(store.state)) => {
    try {
      await core;
      const widths = resized(parseShape(shape.value), change);
      const seed = strikingSeed(widths.join("-"), freshSeed(), activation);
      store.act.randomize(widths, seed, activation);
    } catch (error) {
      store.act.complain(error);
      picker.show(activationShown(store.state));
    }
  };
  const picker = activationPicker("activation", (activation) =>
    store.state.drawing.isOpen ? store.act.activate(activation) : randomize(0, activation),
  );
  byId("shape-form").after(picker.element);
  store.watch(activationShown, picker.show);
  const concealing = byId("hide-shape", HTMLInputElement);
  concealing.onchange = () => store.act.conceal(concealing.checked);
  store.watch(
    (state) => wanted(state).job.settings.hideShape === true,
    (checked) => Object.assign(concealing, { checked }),
  );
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
