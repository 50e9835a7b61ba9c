/** The choice of an activation, as a row of its graphs. */
/** @import { Activation } from "../types.js" */

import { make } from "../lib/dom.js";
import { svg } from "../lib/svg.js";
import { say } from "../text/say.js";
import { ACTIVATIONS, activationName } from "../victim/activations.js";
import GRAPHS from "../wasm/graphs.json";

/** @param {string} id Of the group. @param {(activation: Activation) => void} choose */
export function activationPicker(id, choose) {
  const radios = ACTIVATIONS.map((value) =>
    make("input", {
      type: "radio",
      name: id,
      value,
      ariaLabel: activationName(value),
      onchange: () => choose(value),
    }),
  );
  const choices = ACTIVATIONS.map((activation, index) => {
    const name = activationName(activation);
    const graph = svg(
      "svg",
      { viewBox: "0 0 100 100", "aria-hidden": "true" },
      svg("path", { d: GRAPHS[activation].axes, class: "axes" }),
      svg("path", { d: GRAPHS[activation].graph }),
    );
    const title = say("page.activation-named", { name });
    return make(
      "label",
      { title },
      radios[index],
      graph,
      make("span", { ariaHidden: "true" }, name),
    );
  });
  const group = { id, className: "activations", role: "radiogroup" };
  return {
    element: make("div", { ...group, ariaLabel: say("page.activation") }, ...choices),
    /** @param {Activation} activation */
    show(activation) {
      for (const radio of radios) radio.checked = radio.value === activation;
    },
  };
}
