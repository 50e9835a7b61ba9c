/** The header's ways to get a victim. */
/** @import { Store } from "../state/store.js" */

import { EXAMPLES } from "../examples.js";
import { shapeOf } from "../state/derive.js";
import { freshSeed, parseShape } from "../wasm/hardlabel.js";
import { anchorMenu, byId, make } from "./dom.js";

/** @param {Store} store */
export function bindToolbar(store) {
  const shape = byId("shape", HTMLInputElement);
  const randomize = () => {
    try {
      store.act.randomize(parseShape(shape.value), freshSeed());
    } catch (error) {
      store.act.complain(error);
    }
  };
  byId("randomize").onclick = randomize;
  byId("shape-form").onsubmit = (event) => {
    event.preventDefault();
    randomize();
  };
  // A shape that is being typed survives a change of attack or settings.
  store.watch(
    ({ run, job }) => run && job.source,
    () => {
      shape.value = shapeOf(store.state)?.join("-") ?? shape.value;
    },
  );

  const menu = byId("examples");
  anchorMenu(menu);
  for (const example of EXAMPLES) {
    const onclick = () => {
      menu.hidePopover();
      store.act.pick(example);
    };
    const words = [
      make("strong", {}, example.name),
      make("span", { className: "note" }, example.remark),
    ];
    menu.append(make("button", { type: "button", className: "example", onclick }, ...words));
  }
}
